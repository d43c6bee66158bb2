// Evaluates a material at a fragment.
#import mesh
#import surface

// For games' shaders: the material's colour map at any coordinates.
fn sample_color_map(uv: vec2f) -> vec4f {
#if COLOR_MAP
    return textureSample(color_map, color_map_sampler, uv);
#else
    return vec4f(1.0);
#endif
}

#if TEXTURED
fn get_slot_uv(in: MeshVaryings, slot: u32) -> vec2f {
#if HAS_MESH_UVS
    return transform_uv(in.uvs, in.material.w, slot);
#else
    return in.uv;
#endif
}
#endif

#if NORMAL_MAP
fn apply_normal_map(in: MeshVaryings, normal: vec3f, side: f32) -> vec3f {
    let uv = get_slot_uv(in, NORMAL_SLOT);
    let decoding = materials[in.material.w].normal_decoding;
    var slope = textureSample(normal_map, normal_map_sampler, uv).xy * decoding.x + decoding.y;
    let height = sqrt(max(1.0 - dot(slope, slope), 1e-6));
    slope *= materials[in.material.w].normal_scale;
#if VERTEX_TANGENTS
    let frame = materials[in.material.w].normal_frame;
    slope = frame.xy * slope.x + frame.zw * slope.y;
    let tangent = in.tangent.xyz * side;
    let bitangent = cross(normal, in.tangent.xyz) * sign(in.tangent.w);
#else
    // Follows the texture coordinates across the screen. Green points to lower V.
    let du = vec2f(dpdx(uv.x), dpdy(uv.x));
    let dv = vec2f(dpdx(uv.y), dpdy(uv.y));
    let screen = mat2x3f(dpdx(in.position), dpdy(in.position)) * sign(du.x * dv.y - du.y * dv.x) * side;
    let tangent = screen * vec2f(dv.y, -dv.x);
    let bitangent = screen * vec2f(du.y, -du.x);
#endif
    return normalize_or_zero(tangent) * slope.x + normalize_or_zero(bitangent) * slope.y + normal * height;
}
#endif

// The normal of the result is not of unit length.
fn evaluate_material(in: MeshVaryings, is_front: bool) -> Surface {
    let index = in.material.w;
    var point: Surface;
    point.color = vec4f(unpack2x16float(in.material.x), unpack2x16float(in.material.y));
    point.metallic = f32(in.material.z & 0xFFu) / 255.0;
    point.roughness = f32((in.material.z >> 8u) & 0xFFu) / 255.0;
    point.occlusion = 1.0;
#if DOUBLE_SIDED
    let side = select(-1.0, 1.0, is_front);
#else
    let side = 1.0;
#endif
#if HAS_POSITION
    point.position = in.position;
#endif
#if HAS_NORMAL
    point.normal = in.normal * side;
#endif
#if FLAT_NORMALS
    point.normal = normalize_or_zero(cross(dpdy(in.position), dpdx(in.position)));
#endif
#if VERTEX_COLORS
    point.color *= in.color;
#endif
#if COLOR_MAP
    point.color *= sample_color_map(get_slot_uv(in, COLOR_SLOT));
#endif
#if NORMAL_MAP
    point.normal = apply_normal_map(in, normalize_or_zero(point.normal), side);
#endif
#if EMISSIVE
    point.emissive = materials[index].emissive;
#endif
#if EMISSIVE_MAP
    point.emissive *= textureSample(emissive_map, emissive_map_sampler, get_slot_uv(in, EMISSIVE_SLOT)).rgb;
#endif
#if CUSTOM_SHADER
    point.metallic = materials[index].metallic;
    point.roughness = materials[index].roughness;
#endif
#if METALLIC_ROUGHNESS_MAP
    let factors = textureSample(metallic_roughness_map, metallic_roughness_map_sampler, get_slot_uv(in, METALLIC_ROUGHNESS_SLOT));
    point.roughness *= factors.g;
    point.metallic *= factors.b;
#endif
#if OCCLUSION_MAP
    let occlusion = textureSample(occlusion_map, occlusion_map_sampler, get_slot_uv(in, OCCLUSION_SLOT)).r;
    point.occlusion = mix(1.0, occlusion, materials[index].occlusion_strength);
#endif
#if CUSTOM_SHADER
    point.normal = normalize_or_zero(point.normal);
    point.uv = in.uvs.xy;
    point.time = camera.time;
    point = run_surface(point, index);
    point.metallic = saturate(point.metallic);
    point.roughness = saturate(point.roughness);
#endif
    return point;
}

fn is_masked_out(in: MeshVaryings, point: Surface) -> bool {
    return point.color.a < materials[in.material.w].alpha_cutoff;
}
