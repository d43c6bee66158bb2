// Shadow lookups. A map has a cached layer of static casters and a layer of dynamic ones.
#import camera

// Whether each of 4 x 4 texels is lit, as four gathers. `corner` is the middle of the top left 2 x 2.
fn gather_texels(map: texture_depth_2d_array, page: u32, corner: vec2f, step: f32, depth: f32) -> mat4x4f {
    return mat4x4f(
        textureGatherCompare(map, shadow_sampler, corner, page, depth),
        textureGatherCompare(map, shadow_sampler, corner + vec2f(step, 0.0), page, depth),
        textureGatherCompare(map, shadow_sampler, corner + vec2f(0.0, step), page, depth),
        textureGatherCompare(map, shadow_sampler, corner + step, page, depth),
    );
}

// The weights of 2 x 2 texels, in the order of a gather.
fn get_gather_weights(x: vec2f, y: vec2f) -> vec4f {
    return x.xyyx * y.yyxx;
}

// Percentage-closer filtering with a box of 3 x 3 texels. `position` is in texels, with its depth in Z.
// The layers are combined for each texel, so that two half shadows that meet leave no seam.
fn filter_shadow(
    static_map: texture_depth_2d_array, dynamic_map: texture_depth_2d_array, layers: u32,
    page: u32, page_size: f32, position: vec3f, static_offset: vec2f,
) -> f32 {
    let texel = floor(position.xy - 0.5);
    let fraction = position.xy - 0.5 - texel;
    let corner = texel / page_size;
    let step = 2.0 / page_size;
    var lit = mat4x4f(vec4f(1.0), vec4f(1.0), vec4f(1.0), vec4f(1.0));
    if (layers & STATIC_LAYER) != 0u {
        lit = gather_texels(static_map, page, corner + static_offset, step, position.z);
    }
    if (layers & DYNAMIC_LAYER) != 0u {
        let other = gather_texels(dynamic_map, page, corner, step, position.z);
        lit = mat4x4f(lit[0] * other[0], lit[1] * other[1], lit[2] * other[2], lit[3] * other[3]);
    }
    let left = vec2f(1.0 - fraction.x, 1.0);
    let right = vec2f(1.0, fraction.x);
    let top = vec2f(1.0 - fraction.y, 1.0);
    let bottom = vec2f(1.0, fraction.y);
    return (dot(lit[0], get_gather_weights(left, top)) + dot(lit[1], get_gather_weights(right, top))
        + dot(lit[2], get_gather_weights(left, bottom)) + dot(lit[3], get_gather_weights(right, bottom))) / 9.0;
}

// Where to look a surface up, in texels from it. The casters' slope-scaled bias, which knows the true
// facet, does the rest.
fn get_shadow_offset(normal: vec3f, to_light: vec3f) -> vec3f {
    let cosine = dot(normal, to_light);
    return normal * sqrt(saturate(1.0 - cosine * cosine)) + to_light;
}

// Each cascade fades into the next over its last fifth, and the last into full light.
fn get_sun_visibility(position: vec3f, normal: vec3f) -> f32 {
    let depth = get_view_depth(position);
    var shadow = 0.0;
    if depth < lighting.shadow_distance {
        let ends = lighting.shadow_distance * vec3f(0.125, 0.25, 0.5);
        var cascade = u32(dot(step(ends, vec3f(depth)), vec3f(1.0)));
        let end = lighting.shadow_distance * 0.125 * f32(1u << cascade);
        let fade = saturate((depth / end - 0.8) * 5.0);
        let last = min(cascade + u32(fade > 0.0), 3u);
        let offset = get_shadow_offset(normal, lighting.to_sun);
        var weight = 1.0 - fade;
        for (; cascade <= last; cascade++) {
            let terms = lighting.cascade_terms[cascade];
            let texel = (lighting.cascades[cascade] * vec4f(position + offset * terms.z, 1.0)).xyz;
            shadow += weight * (1.0 - filter_shadow(static_cascades, dynamic_cascades, u32(terms.w), cascade, lighting.cascade_size, texel, terms.xy));
            weight = fade;
        }
    }
    return 1.0 - shadow;
}

fn get_light_visibility(light: GpuLight, position: vec3f) -> f32 {
    var index = light.shadow_index;
    if shadow_maps[index].is_cube != 0u {
        let ray = position - light.position;
        let size = abs(ray);
        let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
        index += 2u * axis + u32(ray[axis] < 0.0);
    }
    let map = shadow_maps[index];
    let texel = map.texel_from_world * vec4f(position, 1.0);
    return filter_shadow(static_atlas, dynamic_atlas, map.layers, map.page, lighting.atlas_size, texel.xyz / texel.w, vec2f());
}
