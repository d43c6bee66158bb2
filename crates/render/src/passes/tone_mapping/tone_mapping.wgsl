#import math
#import screen

// Khronos PBR Neutral.
fn apply_neutral_curve(radiance: vec3f) -> vec3f {
    let lowest = min(radiance.r, min(radiance.g, radiance.b));
    var color = radiance - select(0.04, lowest - 6.25 * lowest * lowest, lowest < 0.08);
    let peak = max_component(color);
    if peak > 0.76 {
        let compressed = 1.0 - 0.24 * 0.24 / (peak + 0.24 - 0.76);
        color = mix(vec3f(compressed), color * compressed / peak, 1.0 / (0.15 * (peak - compressed) + 1.0));
    }
    return color;
}

// Krzysztof Narkowicz's fit of the ACES curve.
fn apply_filmic_curve(radiance: vec3f) -> vec3f {
    let color = radiance * 0.8;
    return color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14);
}

// Interleaved gradient noise, from -0.5 to 0.5: Jimenez, "Next Generation Post Processing in Call of Duty".
fn get_dither_noise(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715)))) - 0.5;
}

@fragment
fn write_output(in: ScreenVaryings) -> @location(0) vec4f {
    let color = textureSampleLevel(scene_color, scene_sampler, in.uv, 0.0).rgb;
    let mask = textureSampleLevel(unlit_mask, scene_sampler, in.uv, 0.0);
    let unlit = color * mask.rgb;
    var radiance = color - unlit;
    if settings.bloom_strength > 0.0 {
        radiance += textureSampleLevel(bloom, scene_sampler, in.uv, 0.0).rgb * settings.bloom_strength;
    }
    radiance *= settings.exposure;
    // The curve applies to the lit part of the pixel. Light that is added to unlit colour makes that part larger.
    let coverage = clamp(max(1.0 - mask.a, max_component(radiance)), 1e-4, 1.0);
    var mapped = radiance / coverage;
    if settings.curve == NEUTRAL_CURVE {
        mapped = apply_neutral_curve(mapped);
    } else if settings.curve == FILMIC_CURVE {
        mapped = apply_filmic_curve(mapped);
    }
    mapped = max(mapped * coverage, vec3f());
    // One step of 8-bit sRGB is about `2 * sqrt(value) / 255` in linear light.
    return vec4f(unlit + mapped + sqrt(mapped) * (get_dither_noise(in.pixel.xy) * 2.0 / 255.0), 1.0);
}
