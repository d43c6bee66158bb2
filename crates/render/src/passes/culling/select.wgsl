// Finds the parts, or with CHUNKS the mesh chunks, that one view sees, and the LOD of each.
// Microsoft's FXC takes `&` of two bools in a loop to be always true, so flags use `&&` and `||`.
#import depth_pyramid
#import math

struct Box {
    center: vec3f,
    // Each column goes from the centre to the middle of a face.
    half_axes: mat3x3f,
}

// A shader may move vertices by `margin` along any axis of the world.
fn transform_box(center: vec3f, half_size: vec3f, rows: mat3x4f, margin: f32) -> Box {
    let axes = get_axes(rows);
    var half_axes = mat3x3f(axes[0] * half_size.x, axes[1] * half_size.y, axes[2] * half_size.z);
    if margin > 0.0 {
        let grown = abs(half_axes[0]) + abs(half_axes[1]) + abs(half_axes[2]) + margin;
        half_axes = mat3x3f(grown.x, 0.0, 0.0, 0.0, grown.y, 0.0, 0.0, 0.0, grown.z);
    }
    return Box(vec4f(center, 1.0) * rows, half_axes);
}

fn get_axes(rows: mat3x4f) -> mat3x3f {
    return transpose(mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz));
}

fn get_max_scale(rows: mat3x4f) -> f32 {
    return sqrt(max_component(rows[0].xyz * rows[0].xyz + rows[1].xyz * rows[1].xyz + rows[2].xyz * rows[2].xyz));
}

fn get_extent_along(bounds: Box, direction: vec3f) -> f32 {
    return dot(abs(direction * bounds.half_axes), vec3f(1.0));
}

// Whether the box overlaps a selected tile of an orthographic view.
fn overlaps_tiles(bounds: Box) -> bool {
    let matrix = transpose(view.clip_from_world);
    let half_grid = f32(TILE_GRID_SIZE) / 2.0;
    let center = (vec2f(dot(matrix[0], vec4f(bounds.center, 1.0)), -dot(matrix[1], vec4f(bounds.center, 1.0))) + 1.0) * half_grid;
    let extent = vec2f(get_extent_along(bounds, matrix[0].xyz), get_extent_along(bounds, matrix[1].xyz)) * half_grid + 0.01;
    let start = vec2u(clamp(floor(center - extent), vec2f(), vec2f(2.0 * half_grid)));
    let end = vec2u(clamp(ceil(center + extent), vec2f(), vec2f(2.0 * half_grid)));
    var selected_columns = 0u;
    for (var row = start.y; row < end.y; row++) {
        selected_columns |= view.tile_rows[row / 8u][row / 2u % 4u] >> (16u * (row % 2u));
    }
    return (selected_columns & ((1u << end.x) - (1u << start.x))) != 0u;
}

// `zero` hides that the plane count is uniform. Mesa 22's software driver would otherwise compile the
// shader for its value at every dispatch, and never free the result.
fn is_in_view(bounds: Box, zero: u32) -> bool {
    var is_inside = true;
    for (var index = 0u; index < view.plane_count + zero; index++) {
        let plane = view.planes[index];
        is_inside = is_inside && dot(plane.xyz, bounds.center) + plane.w + get_extent_along(bounds, plane.xyz) >= 0.0;
    }
    if is_inside && view.has_tiles + zero != 0u {
        is_inside = overlaps_tiles(bounds);
    }
    return is_inside;
}

// Whether a rectangle of the cells of one level holds anything at `depth` or beyond.
fn reaches_depth(level: u32, low: vec2u, high: vec2u, depth: f32) -> bool {
    let grid = get_pyramid_level(vec2u(view.size), level);
    var is_found = false;
    for (var y = low.y; y <= high.y && !is_found; y++) {
        for (var x = low.x; x <= high.x; x++) {
            is_found = is_found || pyramid[get_pyramid_index(grid, vec2u(x, y))] <= depth;
        }
    }
    return is_found;
}

// Whether all that a box could cover has been covered by something nearer.
fn is_occluded(bounds: Box, pixel_margin: f32) -> bool {
    var low = vec3f(3e38);
    var high = vec3f(-3e38);
    var is_ahead = true;
    for (var corner = 0u; corner < 8u; corner++) {
        let side = vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) * 2.0 - 1.0;
        let clip = view.clip_from_world * vec4f(bounds.center + bounds.half_axes * side, 1.0);
        is_ahead = is_ahead && clip.w > max(clip.z, 0.0);
        let point = vec3f((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.size, clip.z / clip.w);
        low = min(low, point);
        high = max(high, point);
    }
    if !is_ahead {
        return false;
    }
    // The pixels whose samples the box can cover.
    let margin = pixel_margin + view.sample_spread;
    let first = max(ceil(low.xy - 0.5 - margin), vec2f());
    let last = min(floor(high.xy - 0.5 + margin), view.size - 1.0);
    if any(first > last) {
        return true;
    }
    // A little nearer, so that rounding does not hide what lies flat on a wall.
    let depth = high.z * 1.001;
    let fine_level = u32(any(last - first > vec2f(64.0)));
    let start = vec2u(first) >> vec2u(3u * fine_level);
    let end = vec2u(last) >> vec2u(3u * fine_level);
    let coarse = get_pyramid_level(vec2u(view.size), fine_level + 1u);
    var is_visible = false;
    for (var y = start.y / 8u; y <= end.y / 8u && !is_visible; y++) {
        for (var x = start.x / 8u; x <= end.x / 8u && !is_visible; x++) {
            let cell = vec2u(x, y);
            if pyramid[get_pyramid_index(coarse, cell)] <= depth {
                is_visible = reaches_depth(fine_level, max(8u * cell, start), min(8u * cell + 7u, end), depth);
            }
        }
    }
    return !is_visible;
}

fn get_nearest_depth(bounds: Box) -> f32 {
    return max(dot(view.depth_plane, vec4f(bounds.center, 1.0)) - get_extent_along(bounds, view.depth_plane.xyz), 0.0);
}

fn select_level(batch_index: u32, bounds: Box, scale: f32) -> u32 {
    let tolerance = view.lod_tolerance.x * get_nearest_depth(bounds) + view.lod_tolerance.y;
    var level = 0u;
    for (var index = 1u; index < batches[batch_index].level_count; index++) {
        level += u32(batches[batch_index].level_errors[index] * scale < tolerance);
    }
    return level;
}

// `draw_offset` is among the batch's draws. The bucket and rank of `instance` are filled in here.
fn add_survivor(instance: Survivor, batch_index: u32, draw_offset: u32, rows: mat3x4f, bounds: Box) {
    let index = atomicAdd(&counters[SURVIVOR_COUNTER + view.run_parity], 1u);
    if index < view.capacity {
        let mirrored_offset = select(0u, batches[batch_index].mirrored_offset, determinant(get_axes(rows)) < 0.0);
        let band = min(u32(2.0 * log2(1.0 + get_nearest_depth(bounds) / 4.0)), BAND_COUNT - 1u);
        var survivor = instance;
        survivor.bucket = (batches[batch_index].first_draw + mirrored_offset + draw_offset) * BAND_COUNT + band;
        survivor.rank = atomicAdd(&counters[FIRST_BUCKET + 2u * survivor.bucket], 1u);
        survivors[index] = survivor;
    }
}

fn is_in_mask(slot: u32) -> bool {
    return ((instances[slot].model_and_mask >> MODEL_INDEX_BITS) & view.mask) != 0u;
}

fn was_visible(index: u32, phase: u32) -> bool {
    var result = false;
    if phase != 0u {
        result = visibility[index] != 0u;
    }
    return result;
}

#if CHUNKS
@compute @workgroup_size(WORKGROUP_SIZE)
fn select_chunks(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= view.chunk_count {
        return;
    }
    let zero = id.x >> 31u;
    let phase = view.phase + zero;
    let chunk = chunks[id.x];
    let batch_index = select(chunk.batches.x, chunk.batches.y, view.is_shadow != 0u);
    let was_drawn = was_visible(view.slot_count + id.x, phase);
    if (phase == EARLY_PHASE && !was_drawn) || batch_index == NO_INDEX || !is_in_mask(chunk.slot) {
        return;
    }
    let columns = instances[chunk.slot].rows;
    let rows = mat3x4f(columns[0], columns[1], columns[2]);
    let mesh_bounds = transform_box(batches[batch_index].center, batches[batch_index].half_size, rows, 0.0);
    let bounds = transform_box(chunk.center, chunk.half_size, rows, 0.0);
    var is_visible = select_level(batch_index, mesh_bounds, get_max_scale(rows)) == 0u && is_in_view(bounds, zero);
    if phase == LATE_PHASE {
        is_visible = is_visible && !is_occluded(bounds, 0.0);
        visibility[view.slot_count + id.x] = u32(is_visible);
        is_visible = is_visible && !was_drawn;
    }
    if is_visible {
        let survivor = Survivor(chunk.slot, chunk.material_index, 0u, 0.0, 0u, 0u);
        add_survivor(survivor, batch_index, batches[batch_index].level_count + chunk.index, rows, bounds);
    }
}
#else
@compute @workgroup_size(WORKGROUP_SIZE)
fn select_instances(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= view.slot_count {
        return;
    }
    let zero = id.x >> 31u;
    let phase = view.phase + zero;
    let was_drawn = was_visible(id.x, phase);
    if (phase == EARLY_PHASE && !was_drawn) || !is_in_mask(id.x) {
        return;
    }
    let instance = instances[id.x];
    let rows = mat3x4f(instance.rows[0], instance.rows[1], instance.rows[2]);
    var has_visible_part = false;
    var part_index = 2u * (instance.model_and_mask & ((1u << MODEL_INDEX_BITS) - 1u));
    while part_index != NO_INDEX {
        let part = parts[part_index];
        part_index = part.next;
        let batch_index = select(part.batches.x, part.batches.y, view.is_shadow != 0u);
        if batch_index == NO_INDEX || batches[batch_index].level_count == 0u {
            continue;
        }
        var center = batches[batch_index].center;
        var half_size = batches[batch_index].half_size;
        var scale = get_max_scale(rows);
        var vertex_index = 0u;
        let is_chunked = batches[batch_index].is_chunked != 0u;
        if instance.pose_index != 0u && !is_chunked {
            let header = bitcast<vec4f>(poses[instance.pose_index]);
            let posed_half_size = bitcast<vec3f>(poses[instance.pose_index + 1u].xyz);
            // Joints can scale a mesh, and its LOD errors with it.
            let joint_scale = select(0.0, length(bitcast<vec3f>(poses[instance.pose_index + POSE_HEADER_LENGTH].xyz)), header.w > 0.0);
            scale *= max(joint_scale, length(posed_half_size) / max(length(half_size), 1e-20));
            center = header.xyz;
            half_size = posed_half_size;
            vertex_index = poses[instance.pose_index + 2u].x;
        }
        let bounds = transform_box(center, half_size, rows, batches[batch_index].margin);
        var is_visible = is_in_view(bounds, zero);
        if is_visible && phase == LATE_PHASE {
            is_visible = !is_occluded(bounds, batches[batch_index].pixel_margin);
            has_visible_part = has_visible_part || is_visible;
            is_visible = is_visible && !was_drawn;
        }
        if is_visible {
            let level = select_level(batch_index, bounds, scale);
            if level > 0u || !is_chunked {
                let deformed_vertex_index = select(vertex_index + part.deformed_vertex_offset, 0u, vertex_index == 0u);
                let lod_error = batches[batch_index].level_errors[level] * scale;
                add_survivor(Survivor(id.x, part.material_index, deformed_vertex_index, lod_error, 0u, 0u), batch_index, level, rows, bounds);
            }
        }
    }
    if phase == LATE_PHASE && has_visible_part != was_drawn {
        visibility[id.x] = u32(has_visible_part);
    }
}
#endif
