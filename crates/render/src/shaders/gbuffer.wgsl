// The encoding of the G-buffer.
//
// Color:    the square root of the base colour, and the kind of sample in alpha.
// Surface:  the octahedral normal (XY); metallic and roughness (Z); occlusion and the LOD error (W).
// Emissive: 9-bit mantissas and a shared exponent. Samples of the kind LIT leave it undefined.
#import math

const GBUFFER_LIT = 0.0;
const GBUFFER_EMISSIVE = 0.34;
const GBUFFER_UNLIT = 1.0;

fn fold_octahedron(point: vec2f) -> vec2f {
    return (1.0 - abs(point.yx)) * select(vec2f(-1.0), vec2f(1.0), point >= vec2f());
}

// Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", about the Y axis.
// The vector can have any length. Axis-aligned normals land in the middle of the top 5 bits' intervals.
fn encode_normal(normal: vec3f) -> vec2u {
    let point = normal.xz / max(dot(abs(normal), vec3f(1.0)), 1e-30);
    return vec2u(select(point, fold_octahedron(point), normal.y < 0.0) * 30720.0 + 31744.5);
}

fn decode_normal(bits: vec2u) -> vec3f {
    let folded = (vec2f(bits) - 31744.0) / 30720.0;
    let height = 1.0 - abs(folded.x) - abs(folded.y);
    let point = select(folded, fold_octahedron(folded), height < 0.0);
    return normalize(vec3f(point.x, height, point.y));
}

fn encode_emissive(radiance: vec3f) -> vec2u {
    let color = sanitize_color(radiance);
    // The biased exponent of the largest component, from 2^-16 up.
    let exponent = max(bitcast<u32>(max_component(color) * 1.002) >> 23u, 111u);
    let mantissas = vec3u(color * bitcast<f32>((262u - exponent) << 23u) + 0.5);
    let bits = mantissas.r | (mantissas.g << 9u) | (mantissas.b << 18u) | ((exponent - 111u) << 27u);
    return vec2u(bits & 0xFFFFu, bits >> 16u);
}

fn decode_emissive(halves: vec2u) -> vec3f {
    let bits = halves.x | (halves.y << 16u);
    return vec3f((vec3u(bits) >> vec3u(0u, 9u, 18u)) & vec3u(511u)) * bitcast<f32>(((bits >> 27u) + 103u) << 23u);
}
