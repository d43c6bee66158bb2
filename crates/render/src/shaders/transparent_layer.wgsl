// The targets of the transparent pass. Both are premultiplied, and both alphas are the fragment's opacity.
// Blending keeps the total coverage in the first, and the coverage by unlit surfaces in the second.
#import math

struct LayerOutput {
    @location(0) radiance: vec4f,
    // Colour that bypasses exposure and tone mapping.
    @location(1) unlit: vec4f,
}

// NaN counts as 0.
fn sanitize_alpha(alpha: f32) -> f32 {
    return min(sanitize_color(vec3f(alpha)).x, 1.0);
}

fn create_layer_output(radiance: vec3f, unlit: vec3f, opacity: f32) -> LayerOutput {
    let alpha = sanitize_alpha(opacity);
    return LayerOutput(vec4f(sanitize_color(radiance), 1.0) * alpha, vec4f(saturate(sanitize_color(unlit)), 1.0) * alpha);
}
