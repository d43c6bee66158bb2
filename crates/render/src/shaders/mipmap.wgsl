@group(0) @binding(0) var larger: texture_2d_array<f32>;

// A box filter over the texels under this one: 2 a side, or 3 where the larger level's size is odd.
// Colour is weighted by opacity, so that transparent texels leave no fringe.
// The instance index holds the face, plus 8 for a data map.
@fragment
fn shrink(in: ScreenVaryings) -> @location(0) vec4f {
    let source_size = textureDimensions(larger);
    let footprint = vec2f(source_size) / vec2f(max(source_size / 2u, vec2u(1u)));
    let texel = vec2u(in.pixel.xy);
    let start = vec2f(texel) * footprint;
    let tap_counts = min(2u + source_size % 2u, source_size);
    var color_sum = vec4f();
    var alpha_sum = 0.0;
    for (var index = 0u; index < tap_counts.x * tap_counts.y; index++) {
        let tap = 2u * texel + vec2u(index % tap_counts.x, index / tap_counts.x);
        let overlap = min(vec2f(tap) + 1.0, start + footprint) - max(vec2f(tap), start);
        let weight = max(overlap.x, 0.0) * max(overlap.y, 0.0);
        let color = textureLoad(larger, tap, in.instance % 8u, 0);
        color_sum += vec4f(color.rgb, 1.0) * weight * select(color.a + 1e-6, 1.0, in.instance >= 8u);
        alpha_sum += color.a * weight;
    }
    return vec4f(color_sum.rgb / color_sum.a, alpha_sum / (footprint.x * footprint.y));
}
