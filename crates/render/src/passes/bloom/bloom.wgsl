// The source has no NaN or infinity: every pass that writes the scene colour sanitises it.
#import math
#import screen

fn sample_source(uv: vec2f) -> vec3f {
    return textureSampleLevel(source, source_sampler, uv, 0.0).rgb;
}

fn sample_diagonal(uv: vec2f, corner: u32) -> vec3f {
    return sample_source(uv + (vec2f(vec2u(corner & 1u, corner >> 1u)) * 2.0 - 1.0) * bloom.texel_size);
}

// Keeps the light above the threshold. Bright taps count for less, so that single bright pixels do not flicker.
@fragment
fn apply_threshold(in: ScreenVaryings) -> @location(0) vec4f {
    var sum = vec4f();
    for (var corner = 0u; corner < 4u; corner++) {
        let color = sample_diagonal(in.uv, corner);
        let peak = max_component(color);
        let excess = max(peak - bloom.threshold, 0.0);
        sum += vec4f(color * excess / max(peak, 1e-4), 1.0) / (1.0 + excess / 8.0);
    }
    return sum / sum.a;
}

@fragment
fn blur_source(in: ScreenVaryings) -> @location(0) vec4f {
    let corners = sample_diagonal(in.uv, 0u) + sample_diagonal(in.uv, 1u) + sample_diagonal(in.uv, 2u) + sample_diagonal(in.uv, 3u);
    // When upsampling, alpha is this level's weight against the larger one.
    return vec4f((corners + sample_source(in.uv)) / 5.0, 0.65);
}
