#define SHADOW
#import mesh

#if HAS_MATERIAL
#import material
#endif

#if MASKED
@fragment
fn test_alpha(in: MeshVaryings) {
    if is_masked_out(in, evaluate_material(in, true)) {
        discard;
    }
}
#endif
