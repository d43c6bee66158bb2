#import math

struct TangentFrame {
    position: vec3f,
    normal: vec3f,
    // W is the sign of the bitangent.
    tangent: vec4f,
}

// Normals go through the cofactor matrix, which keeps them perpendicular to the surface under any scale.
fn transform_frame(frame: TangentFrame, rows: mat3x4f) -> TangentFrame {
    let a = rows[0].xyz;
    let b = rows[1].xyz;
    let c = rows[2].xyz;
    let cofactors = mat3x3f(cross(b, c), cross(c, a), cross(a, b));
    let handedness = select(1.0, -1.0, dot(a, cofactors[0]) < 0.0);
    return TangentFrame(
        vec4f(frame.position, 1.0) * rows,
        normalize_or_zero(frame.normal * cofactors) * handedness,
        vec4f(normalize_or_zero(frame.tangent.xyz * mat3x3f(a, b, c)), frame.tangent.w * handedness),
    );
}

// A unit vector and a sign, in the vertex format `Unorm10_10_10_2`.
fn pack_direction(direction: vec4f) -> u32 {
    let fields = vec3u(normalize_or_zero(direction.xyz) * 511.5 + 512.0);
    return fields.x | (fields.y << 10u) | (fields.z << 20u) | select(0u, 3u << 30u, direction.w > 0.0);
}

fn unpack_direction(bits: u32) -> vec4f {
    let fields = (vec4u(bits) >> vec4u(0u, 10u, 20u, 30u)) & vec4u(1023u);
    return vec4f(fields) * vec4f(vec3f(2.0 / 1023.0), 2.0 / 3.0) - 1.0;
}
