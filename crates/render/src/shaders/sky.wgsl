// The radiance of the sky.
#import math

// A painted sky, not a simulated one: gradients for day, dusk and night, chosen by the sun's height.
fn get_procedural_sky(direction: vec3f) -> vec3f {
    let sun = sky.to_sun;
    let day = smoothstep(-0.12, 0.25, sun.y);
    let dusk = smoothstep(-0.22, -0.02, sun.y) * (1.0 - smoothstep(0.03, 0.35, sun.y));
    let towards_sun = dot(direction, sun) * 0.5 + 0.5;
    let zenith = mix(vec3f(0.006, 0.010, 0.028), vec3f(0.13, 0.28, 0.66), day);
    let haze = mix(vec3f(0.022, 0.032, 0.060), vec3f(0.60, 0.70, 0.82), day);
    let horizon = mix(haze, vec3f(1.05, 0.42, 0.14), dusk * (0.12 + 0.88 * towards_sun * towards_sun * towards_sun));
    let halo = mix(vec3f(1.0, 0.45, 0.15), vec3f(0.35, 0.32, 0.26), day) * pow(towards_sun, 40.0) * max(day, dusk);
    let above = mix(zenith, horizon, exp(-5.0 * max(direction.y, 0.0))) + halo;
    let ground = mix(vec3f(0.008, 0.009, 0.014), vec3f(0.20, 0.19, 0.17), day);
    return mix(above, ground, smoothstep(0.0, 0.3, -direction.y));
}

// The sky's light in a direction, blurred over `solid_angle`.
fn get_sky_radiance(direction: vec3f, solid_angle: f32) -> vec3f {
    let share = solid_angle / (4.0 * PI);
    if sky.kind == SKY_CUBEMAP {
        let size = vec2f(textureDimensions(sky_cubemap));
        // Cubemaps are laid out for a left-handed space.
        let lookup = direction * vec3f(1.0, 1.0, -1.0);
        return textureSampleLevel(sky_cubemap, sky_sampler, lookup, 0.5 * log2(share * 6.0 * size.x * size.y)).rgb;
    }
    if sky.kind == SKY_PANORAMA {
        let size = vec2f(textureDimensions(sky_panorama));
        let uv = vec2f(0.5 + atan2(direction.x, -direction.z) / (2.0 * PI), acos(clamp(direction.y, -1.0, 1.0)) / PI);
        return textureSampleLevel(sky_panorama, sky_sampler, uv, 0.5 * log2(share * size.x * size.y)).rgb;
    }
    return get_procedural_sky(direction);
}

fn hash_cell(cell: vec3u) -> f32 {
    var bits = cell.x * 0x9E3779B1u + cell.y * 0x85EBCA77u + cell.z * 0xC2B2AE3Du;
    bits = (bits ^ (bits >> 15u)) * 0x2C1B3C6Du;
    return f32(((bits ^ (bits >> 13u)) * 0x297A2D39u) >> 8u) / 16777216.0;
}

// The sun's disc and the stars: too small to light anything, so only the background has them.
fn get_sun_and_stars(direction: vec3f) -> vec3f {
    let sun = sky.to_sun;
    let disc = smoothstep(0.99982, 0.99990, dot(direction, sun)) * vec3f(12.0, 10.0, 7.0);
    let grid = direction * 160.0 + 200.0;
    let brightness = saturate(hash_cell(vec3u(grid)) * 60.0 - 59.0);
    let star = brightness * (1.0 - smoothstep(0.1, 0.35, distance(fract(grid), vec3f(0.5))));
    return (disc + star * (1.0 - smoothstep(-0.2, 0.0, sun.y))) * smoothstep(-0.01, 0.02, direction.y);
}
