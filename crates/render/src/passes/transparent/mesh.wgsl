#define TRANSPARENT
#import lighting
#import material
#import transparent_layer

@fragment
fn shade_fragment(in: MeshVaryings, @builtin(front_facing) is_front: bool) -> LayerOutput {
    var point = evaluate_material(in, is_front);
#if DOUBLE_SIDED
    if (in.material.z >> 30u) != select(u32(BACK_FACES), u32(FRONT_FACES), is_front) {
        discard;
    }
#endif
#if UNLIT
    let fog = get_fog_amount(in.position);
    let color = (point.color.rgb + point.emissive) * (1.0 - fog);
    // The unlit target ends at 1.
    return create_layer_output(lighting.fog_color * fog + max(color - 1.0, vec3f()), saturate(color), point.color.a);
#else
    point.normal = normalize_or_zero(point.normal);
    return create_layer_output(shade_surface(point, vec2u(in.pixel.xy)), vec3f(), point.color.a);
#endif
}
