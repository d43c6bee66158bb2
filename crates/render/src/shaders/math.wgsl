const PI = 3.14159265;
// Half floats end at 65,504.
const MAX_RADIANCE = 6e4;

fn normalize_or_zero(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}

fn pow5(x: f32) -> f32 {
    let square = x * x;
    return square * square * x;
}

fn max_component(vector: vec3f) -> f32 {
    return max(vector.x, max(vector.y, vector.z));
}

// Clamps to what a half float holds, and turns NaN into 0. It tests bits, since compilers assume that there is no NaN.
fn sanitize_color(color: vec3f) -> vec3f {
    return select(vec3f(), min(color, vec3f(MAX_RADIANCE)), bitcast<vec3u>(color) <= vec3u(0x7F800000u));
}
