#import brdf
#import camera
#import clusters
#import shadows

fn evaluate_punctual_light(index: u32, point: Surface, to_eye: vec3f) -> vec3f {
    let offset = lights[index].position - point.position;
    let distance2 = max(dot(offset, offset), 1e-4);
    let range = lights[index].range;
    var radiance = vec3f();
    if distance2 < range * range && dot(point.normal, offset) > 0.0 {
        let light = lights[index];
        let inverse_distance = inverseSqrt(distance2);
        let to_light = offset * inverse_distance;
        let range_fraction2 = distance2 / (range * range);
        let spot = saturate(dot(-to_light, light.direction) * light.spot_terms.x + light.spot_terms.y);
        let amplitude = (1.0 - range_fraction2 * range_fraction2) * spot * inverse_distance;
        var attenuation = amplitude * amplitude;
        if light.shadow_index != NO_INDEX && attenuation > 0.0 {
            let offset_size = light.shadow_texel_size / inverse_distance;
            attenuation *= get_light_visibility(light, point.position + get_shadow_offset(point.normal, to_light) * offset_size);
        }
        radiance = light.color * attenuation * evaluate_brdf(point, to_eye, to_light);
    }
    return radiance;
}

fn evaluate_punctual_lights(point: Surface, to_eye: vec3f, pixel: vec2u) -> vec3f {
    let slicing = lighting.cluster_slicing;
    let slice = u32(max(log2(max(get_view_depth(point.position), 1e-6)) * slicing.x + slicing.y, 0.0));
    var total = vec3f();
    if slice < lighting.cluster_counts.z {
        let start = get_cluster_start(vec3u(pixel / CLUSTER_SIZE, slice), lighting.cluster_counts, lighting.light_count);
        // Adding 0 hides that the count is uniform, or Mesa 22 would compile the shader for each value.
        let summary_count = get_cluster_word_counts(lighting.light_count).x + (pixel.x >> 31u);
        for (var summary = 0u; summary < summary_count; summary++) {
            for (var words = clusters[start + summary]; words != 0u; words &= words - 1u) {
                let word = 32u * summary + firstTrailingBit(words);
                for (var bits = clusters[start + summary_count + word]; bits != 0u; bits &= bits - 1u) {
                    total += evaluate_punctual_light(32u * word + firstTrailingBit(bits), point, to_eye);
                }
            }
        }
    }
    return total;
}
