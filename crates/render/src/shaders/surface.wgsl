// One point of a surface, in world space and linear light. Games' shaders see this struct too.
struct Surface {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    color: vec4f,
    metallic: f32,
    roughness: f32,
    emissive: vec3f,
    occlusion: f32,
    time: f32,
}
