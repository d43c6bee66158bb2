// Half the width and height of what the camera sees, `depth` metres ahead.
fn get_half_extent(depth: f32) -> vec2f {
    return camera.lens.xy * depth + camera.lens.zw;
}

fn get_view_depth(position: vec3f) -> f32 {
    return dot(position - camera.eye, camera.forward);
}

fn is_orthographic() -> bool {
    return camera.lens.x == 0.0;
}

fn project_position(position: vec3f) -> vec4f {
    return camera.clip_from_world * vec4f(position, 1.0);
}

// From values of the depth buffer to metres ahead of the camera.
fn linearize_depths(depths: vec4f) -> vec4f {
    let perspective = camera.depth_offset / max(depths + camera.depth_scale, vec4f(1e-12));
    return select(perspective, (camera.depth_offset - depths) / max(camera.depth_scale, 1e-30), is_orthographic());
}

// The world position at a view depth, for `pixel` from the top left corner of the view.
fn unproject_pixel(pixel: vec2f, depth: f32) -> vec3f {
    let offset = (pixel / camera.size * 2.0 - 1.0) * get_half_extent(depth);
    return camera.eye + (camera.forward * depth + camera.right * offset.x - camera.up * offset.y);
}
