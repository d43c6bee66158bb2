// One vertex, in world space.
struct Vertex {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    // Before the instance's transform and pose.
    local_position: vec3f,
    time: f32,
}
