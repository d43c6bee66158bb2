// Ambient light and image-based lighting from the sky, by the split-sum approximation.
#import brdf

// The share of uniform light that a specular layer reflects, with multiple scattering.
fn get_specular_albedo(f0: vec3f, dfg: vec2f) -> vec3f {
    let single_scattering = f0 * dfg.x + dfg.y;
    let scattered_again = (1.0 - dfg.x - dfg.y) * mix(f0, vec3f(1.0), 1.0 / 21.0);
    return single_scattering / (1.0 - scattered_again);
}

fn sample_sky_light(direction: vec3f, roughness: f32) -> vec3f {
    return lighting.sky_strength * textureSampleLevel(sky_light, lighting_sampler, direction, lighting.sky_max_level * roughness).rgb;
}

fn evaluate_ibl(point: Surface, to_eye: vec3f) -> vec3f {
    var diffuse = lighting.ambient;
    var specular = lighting.ambient;
    if lighting.sky_strength > 0.0 {
        // The roughest level of the GGX filter is the cosine lobe.
        diffuse += sample_sky_light(point.normal, 1.0);
        specular += sample_sky_light(mix(reflect(-to_eye, point.normal), point.normal, pow5(point.roughness)), point.roughness);
    }
    let dfg = textureSampleLevel(dfg_lut, lighting_sampler, vec2f(abs(dot(point.normal, to_eye)), point.roughness), 0.0).xy;
    let dielectric = mix(diffuse * point.color.rgb, specular, get_specular_albedo(vec3f(DIELECTRIC_F0), dfg).x);
    let metal = specular * get_specular_albedo(point.color.rgb, dfg);
    return mix(dielectric, metal, point.metallic) * point.occlusion;
}
