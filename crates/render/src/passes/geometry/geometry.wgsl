#import gbuffer
#import material

struct GBufferOutput {
    @location(0) color: vec4f,
    @location(1) surface: vec4u,
#if EMISSIVE
    @location(2) emissive: vec2u,
#endif
}

@fragment
fn write_gbuffer(in: MeshVaryings, @builtin(front_facing) is_front: bool) -> GBufferOutput {
    let point = evaluate_material(in, is_front);
#if MASKED
    if is_masked_out(in, point) {
        discard;
    }
#endif
    var out: GBufferOutput;
    out.color = vec4f(sqrt(saturate(point.color.rgb)), GBUFFER_LIT);
#if METALLIC_ROUGHNESS_MAP || CUSTOM_SHADER
    let factors = vec2u(vec2f(point.metallic, point.roughness) * 255.0 + 0.5);
    let packed_factors = factors.x | (factors.y << 8u);
#else
    let packed_factors = in.material.z & 0xFFFFu;
#endif
    let occlusion = u32(saturate(point.occlusion) * 255.0 + 0.5);
    out.surface = vec4u(encode_normal(point.normal), packed_factors, occlusion | ((in.material.z >> 8u) & 0xFF00u));
#if UNLIT
    out.color.a = GBUFFER_UNLIT;
    out.emissive = encode_emissive(point.emissive + max(point.color.rgb - 1.0, vec3f()));
#else
#if EMISSIVE
    out.color.a = GBUFFER_EMISSIVE;
    out.emissive = encode_emissive(point.emissive);
#endif
#endif
    return out;
}
