// One pixel of the scene colour, in linear light.
struct Pixel {
    color: vec3f,
    uv: vec2f,
    size: vec2f,
    time: f32,
}
