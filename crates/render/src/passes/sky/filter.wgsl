// Prefilters the sky into the cubemap that lights surfaces.
#import screen
#import sky

fn get_cube_direction(face: u32, uv: vec2f) -> vec3f {
    let at = uv * 2.0 - 1.0;
    let side = select(1.0, -1.0, face % 2u == 1u);
    if face < 2u {
        return normalize(vec3f(side, -at.y, -side * at.x));
    }
    if face < 4u {
        return normalize(vec3f(at.x, side, side * at.y));
    }
    return normalize(vec3f(side * at.x, -at.y, side));
}

// One texel of the lighting cube: the sky as a surface of this level's roughness reflects it.
// `filter_target` is `6 * level + face`.
@fragment
fn filter_sky(in: ScreenVaryings) -> @location(0) vec4f {
    let normal = get_cube_direction(sky.filter_target % 6u, in.uv);
    let level = sky.filter_target / 6u;
    let texel = 2.0 * dpdx(in.uv.x);
    if level == 0u {
        return vec4f(clamp(get_sky_radiance(normal, texel * texel / 2.0), vec3f(), vec3f(MAX_RADIANCE)), 1.0);
    }
    let roughness = f32(level) / sky.max_level;
    let a2 = roughness * roughness * roughness * roughness;
    let tangent = normalize(cross(select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.99), normal));
    let basis = mat3x3f(tangent, cross(normal, tangent), normal);
    // Smaller levels have wider lobes, and can afford more samples.
    let count = 8u << level;
    var sum = vec4f();
    for (var index = 0u; index < count; index++) {
        let share = (f32(index) + 0.5) / f32(count);
        let cos2 = (1.0 - share) / (1.0 + (a2 - 1.0) * share);
        let angle = f32(index) * 2.39996323;
        let halfway = basis * vec3f(sqrt(1.0 - cos2) * vec2f(cos(angle), sin(angle)), sqrt(cos2));
        let facing = 2.0 * cos2 - 1.0;
        if facing > 0.0 {
            let lobe = cos2 * (a2 - 1.0) + 1.0;
            let solid_angle = 4.0 * PI * lobe * lobe / (a2 * f32(count));
            sum += vec4f(clamp(get_sky_radiance(reflect(-normal, halfway), solid_angle), vec3f(), vec3f(MAX_RADIANCE)), 1.0) * facing;
        }
    }
    // The eye takes daylight for white, so a matt surface gets little of the painted sky's blue.
    let adapted = select(0.0, 0.65 * roughness * smoothstep(0.0, 0.3, sky.to_sun.y), sky.kind != SKY_CUBEMAP && sky.kind != SKY_PANORAMA);
    let light = sum.rgb / sum.a;
    return vec4f(mix(light, vec3f(dot(light, vec3f(0.2126, 0.7152, 0.0722))), adapted), 1.0);
}
