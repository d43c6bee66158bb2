// Fills the depth pyramid from the depth buffer.
#import depth_pyramid

#if MSAA
const SAMPLE_COUNT = MSAA_SAMPLE_COUNT;
#else
const SAMPLE_COUNT = 1;
#endif

var<workgroup> squares: array<f32, 64>;

@compute @workgroup_size(8, 8)
fn build_depth_pyramid(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let size = textureDimensions(depth);
    var square = 1.0;
    for (var index = 0u; index < 64u; index++) {
        let pixel = 8u * id.xy + vec2u(index % 8u, index / 8u);
        if all(pixel < size) {
            var farthest = 1.0;
            for (var sample_index = 0; sample_index < SAMPLE_COUNT; sample_index++) {
                farthest = min(farthest, textureLoad(depth, pixel, sample_index));
            }
            pyramid[get_pyramid_index(get_pyramid_level(size, 0u), pixel)] = farthest;
            square = min(square, farthest);
        }
    }
    if all(8u * id.xy < size) {
        pyramid[get_pyramid_index(get_pyramid_level(size, 1u), id.xy)] = square;
    }
    squares[lane] = square;
    workgroupBarrier();
    if lane == 0u {
        for (var index = 1u; index < 64u; index++) {
            square = min(square, squares[index]);
        }
        pyramid[get_pyramid_index(get_pyramid_level(size, 2u), id.xy / 8u)] = square;
    }
}
