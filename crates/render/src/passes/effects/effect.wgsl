// `run_effect` and `Pixel` are linked in with the game's shader.
#import math
#import screen
#import surface

// For games' shaders: the scene colour at any point, from (0, 0) at the top left to (1, 1).
fn sample_screen(uv: vec2f) -> vec3f {
    return textureSampleLevel(scene_color, scene_sampler, uv, 0.0).rgb;
}

@fragment
fn apply_effect(in: ScreenVaryings) -> @location(0) vec4f {
    return vec4f(sanitize_color(run_effect(Pixel(sample_screen(in.uv), in.uv, camera.size, camera.time), 0u)), 1.0);
}
