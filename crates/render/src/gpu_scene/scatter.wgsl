// Writes one frame's tightly packed changes into the instance table.
// `updates` holds the count of moves, the count of attribute updates, the moves, then the updates.

@compute @workgroup_size(WORKGROUP_SIZE)
fn scatter_updates(@builtin(global_invocation_id) id: vec3u) {
    let move_count = updates[0];
    if id.x < move_count {
        let start = 2u + id.x * MOVE_WORDS;
        let slot = updates[start + 12u];
        for (var row = 0u; row < 3u; row++) {
            let first = start + row;
            instances[slot].rows[row] = bitcast<vec4f>(vec4u(updates[first], updates[first + 3u], updates[first + 6u], updates[first + 9u]));
        }
    }
    if id.x < updates[1] {
        let start = 2u + move_count * MOVE_WORDS + id.x * ATTRIBUTE_WORDS;
        let slot = updates[start];
        instances[slot].model_and_mask = updates[start + 1u];
        instances[slot].pose_index = updates[start + 2u];
        instances[slot].tint = vec2u(updates[start + 3u], updates[start + 4u]);
    }
}
