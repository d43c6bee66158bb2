#import gbuffer
#import lighting
#import sky

struct Shaded {
    radiance: vec3f,
    // Colour that bypasses exposure and tone mapping, and in alpha its coverage.
    unlit: vec4f,
}

// A G-buffer sample, or the mean of similar ones.
struct Sample {
    // In pixels.
    position: vec2f,
    // The value of the depth buffer, and the view depth.
    depths: vec2f,
    // The base colour, and the kind.
    color: vec4f,
    surface: vec4u,
    emissive: vec3f,
}

fn shade_sky(pixel: vec2u) -> Shaded {
    var shaded = Shaded(vec3f(), vec4f(sky.color, 1.0));
    if sky.kind != SKY_COLOR {
        // An orthographic camera would see one point of the sky, so it is given a field of view too.
        let spread = select(camera.lens.xy, camera.lens.zw * 0.5 / camera.lens.w, is_orthographic());
        let offset = ((vec2f(pixel) + 0.5) / camera.size * 2.0 - 1.0) * spread;
        let direction = normalize(camera.forward + camera.right * offset.x - camera.up * offset.y);
        let pixel_angle = spread.y / camera.size.y;
        var radiance = get_sky_radiance(direction, pixel_angle * pixel_angle);
        if sky.kind != SKY_CUBEMAP && sky.kind != SKY_PANORAMA {
            radiance += get_sun_and_stars(direction);
        }
        shaded = Shaded(sanitize_color(radiance), vec4f());
    }
    return shaded;
}

fn shade_sample(in: Sample, pixel: vec2u) -> Shaded {
    var shaded: Shaded;
    let position = unproject_pixel(in.position, in.depths.y);
    if in.depths.x == 0.0 {
        shaded = shade_sky(pixel);
    } else if in.color.a > 0.5 {
        let fog = get_fog_amount(position);
        shaded = Shaded(lighting.fog_color * fog, vec4f(in.color.rgb + in.emissive, 1.0) * (1.0 - fog));
    } else {
        var point: Surface;
        point.normal = decode_normal(in.surface.xy);
        // A LOD can lie inside the finer one that casts its shadow, so it is lit from just outside.
        point.position = position + point.normal * unpack2x16float((in.surface.w >> 8u) << 7u).x;
        point.color = in.color;
        point.metallic = f32(in.surface.z & 0xFFu) / 255.0;
        point.roughness = f32(in.surface.z >> 8u) / 255.0;
        point.occlusion = f32(in.surface.w & 0xFFu) / 255.0;
        point.emissive = in.emissive;
        shaded.radiance = shade_surface(point, pixel);
    }
    return shaded;
}

fn load_color(pixel: vec2u, sample_index: i32) -> vec4f {
    let texel = textureLoad(gbuffer_color, pixel, sample_index);
    return vec4f(texel.rgb * texel.rgb, texel.a);
}

fn load_emissive(pixel: vec2u, sample_index: i32, kind: f32) -> vec3f {
    return select(vec3f(), decode_emissive(textureLoad(gbuffer_emissive, pixel, sample_index).xy), kind > 0.0);
}

#if MSAA
// Equal for samples that are shaded once: the top 5 bits of the normal's and the factors' fields, and the kind.
fn get_similarity_key(surface: vec4u, kind: f32, depth: f32) -> u32 {
    let lit_key = (surface.x >> 11u) | ((surface.y >> 11u) << 5u) | ((surface.z & 0xF8F8u) << 7u) | ((surface.w & 0xF8u) << 20u);
    return select(select(lit_key, 1u << 30u, kind > 0.5), 1u << 31u, depth == 0.0);
}

// `weights` is how much each sample counts.
fn shade_opaque(pixel: vec2u, weights: vec4f) -> Shaded {
    let depths = vec4f(
        textureLoad(gbuffer_depth, pixel, 0), textureLoad(gbuffer_depth, pixel, 1),
        textureLoad(gbuffer_depth, pixel, 2), textureLoad(gbuffer_depth, pixel, 3),
    );
    let colors = mat4x4f(load_color(pixel, 0), load_color(pixel, 1), load_color(pixel, 2), load_color(pixel, 3));
    let kinds = vec4f(colors[0].a, colors[1].a, colors[2].a, colors[3].a);
    var emissives = mat4x3f();
    if any(kinds > vec4f()) {
        emissives = mat4x3f(
            load_emissive(pixel, 0, kinds.x), load_emissive(pixel, 1, kinds.y),
            load_emissive(pixel, 2, kinds.z), load_emissive(pixel, 3, kinds.w),
        );
    }
    let surface0 = textureLoad(gbuffer_surface, pixel, 0);
    let surface1 = textureLoad(gbuffer_surface, pixel, 1);
    let surface2 = textureLoad(gbuffer_surface, pixel, 2);
    let surface3 = textureLoad(gbuffer_surface, pixel, 3);
    let keys = vec4u(
        get_similarity_key(surface0, kinds.x, depths.x), get_similarity_key(surface1, kinds.y, depths.y),
        get_similarity_key(surface2, kinds.z, depths.z), get_similarity_key(surface3, kinds.w, depths.w),
    );
    let view_depths = linearize_depths(depths);

    var total: Shaded;
    var clamped_radiance = vec3f();
    var min_peak = 3e38;
    var pending = weights;
    while any(pending > vec4f()) {
        // A one-hot vector for the first sample that is left.
        var leader = select(vec4f(0.0, 0.0, 0.0, 1.0), vec4f(0.0, 0.0, 1.0, 0.0), pending.z > 0.0);
        leader = select(select(leader, vec4f(0.0, 1.0, 0.0, 0.0), pending.y > 0.0), vec4f(1.0, 0.0, 0.0, 0.0), pending.x > 0.0);
        let selector = vec4u(leader);
        var merged: Sample;
        // The standard 4x pattern of Direct3D and Vulkan.
        merged.position = vec2f(pixel) + vec2f(dot(leader, vec4f(0.375, 0.875, 0.125, 0.625)), dot(leader, vec4f(0.125, 0.375, 0.625, 0.875)));
        merged.depths = vec2f(dot(leader, depths), dot(leader, view_depths));
        merged.surface = surface0 * selector.x + surface1 * selector.y + surface2 * selector.z + surface3 * selector.w;

        let masked_keys = keys * selector;
        let key = masked_keys.x | masked_keys.y | masked_keys.z | masked_keys.w;
        // 8 pixels' width, which keeps a floor at a grazing angle in one piece.
        let depth_tolerance = 16.0 * abs(get_half_extent(merged.depths.y).y) / camera.size.y;
        let is_similar = vec4f(keys == vec4u(key)) * vec4f(abs(view_depths - merged.depths.y) <= vec4f(depth_tolerance));
        let members = pending * max(is_similar, leader);
        let weight = dot(members, vec4f(1.0));
        pending -= members;
        merged.color = colors * members / weight;
        merged.emissive = emissives * members / weight;

        let shaded = shade_sample(merged, pixel);
        let peak = max_component(shaded.radiance + shaded.unlit.rgb);
        min_peak = min(min_peak, peak);
        total.radiance += shaded.radiance * weight;
        total.unlit += shaded.unlit * weight;
        clamped_radiance += shaded.radiance * (weight * saturate(resolve.edge_radiance_limit / max(peak, 1.0e-6)));
    }
    total.radiance = select(total.radiance, clamped_radiance, min_peak <= resolve.edge_radiance_limit);
    return total;
}

fn shade_pixel(pixel: vec2u) -> Shaded {
    var layer: Shaded;
    var weights = vec4f(0.25);
    if resolve.has_layer != 0u {
        let samples = mat4x4f(
            textureLoad(layer_radiance, pixel, 0), textureLoad(layer_radiance, pixel, 1),
            textureLoad(layer_radiance, pixel, 2), textureLoad(layer_radiance, pixel, 3),
        );
        let coverages = vec4f(samples[0].a, samples[1].a, samples[2].a, samples[3].a);
        layer.radiance = (samples * weights).rgb;
        if any(coverages > vec4f()) {
            layer.unlit = 0.25 * (textureLoad(layer_unlit, pixel, 0) + textureLoad(layer_unlit, pixel, 1)
                + textureLoad(layer_unlit, pixel, 2) + textureLoad(layer_unlit, pixel, 3));
        }
        weights *= saturate(1.0 - coverages);
    }
    let opaque = shade_opaque(pixel, weights);
    return Shaded(layer.radiance + opaque.radiance, layer.unlit + opaque.unlit);
}
#else
fn shade_pixel(pixel: vec2u) -> Shaded {
    var in: Sample;
    let depth = textureLoad(gbuffer_depth, pixel, 0);
    in.position = vec2f(pixel) + 0.5;
    in.depths = vec2f(depth, linearize_depths(vec4f(depth)).x);
    in.color = load_color(pixel, 0);
    in.surface = textureLoad(gbuffer_surface, pixel, 0);
    if in.color.a > 0.0 {
        in.emissive = load_emissive(pixel, 0, 1.0);
    }
    var shaded = shade_sample(in, pixel);
    if resolve.has_layer != 0u {
        let layer = textureLoad(layer_radiance, pixel, 0);
        let transmittance = saturate(1.0 - layer.a);
        shaded = Shaded(layer.rgb + shaded.radiance * transmittance, textureLoad(layer_unlit, pixel, 0) + shaded.unlit * transmittance);
    }
    return shaded;
}
#endif

@compute @workgroup_size(WORKGROUP_SIZE, WORKGROUP_SIZE)
fn shade_pixels(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2f(id.xy) < camera.size) {
        let shaded = shade_pixel(id.xy);
        let color = sanitize_color(shaded.radiance + shaded.unlit.rgb);
        let unlit_fractions = select(vec3f(shaded.unlit.a), shaded.unlit.rgb / color, color > vec3f());
        textureStore(scene_color, id.xy, vec4f(color, 1.0));
        textureStore(unlit_mask, id.xy, saturate(vec4f(unlit_fractions, shaded.unlit.a)));
    }
}
