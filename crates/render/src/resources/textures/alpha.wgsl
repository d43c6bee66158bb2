// Alpha coverage preservation and colour dilation for a mip chain. See `alpha.rs`.

// A copy of the uncorrected mip chain.
@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var trilinear: sampler;

// Element 0 holds the alpha cutoff, and element `level` the factor for that level's alpha.
@group(0) @binding(2) var<storage, read_write> measured_scales: array<f32>;
@group(0) @binding(3) var<storage, read> scales: array<f32>;
// The corrected level below the one that is being written.
@group(0) @binding(4) var coarser_level: texture_2d<f32>;

const BIN_COUNT = 256u;
const SAMPLES_PER_THREAD = 64u;
// A level whose coverage is this close to that of level 0, in samples, is left unscaled.
const COVERAGE_TOLERANCE = 32u;

var<workgroup> histogram: array<atomic<u32>, BIN_COUNT>;
var<workgroup> base_coverage: atomic<u32>;

// Returns the threshold with the least coverage that is not below `expected_coverage`. Of equal ones,
// it is the nearest to `cutoff_bin`.
fn find_threshold_bin(cutoff_bin: u32, expected_coverage: u32) -> u32 {
    var coverage = 0u;
    var threshold_bin = 1u;
    for (var bin = BIN_COUNT - 1u; bin >= 1u; bin--) {
        let count = atomicLoad(&histogram[bin]);
        // Empty bins above the cutoff bring the threshold closer to it at the same coverage.
        if coverage + COVERAGE_TOLERANCE >= expected_coverage && (count > 0u || bin < cutoff_bin) {
            break;
        }
        coverage += count;
        threshold_bin = bin;
    }
    return threshold_bin;
}

// One workgroup for each level from 1. Coverage is measured with bilinear samples, as it is drawn.
@compute @workgroup_size(BIN_COUNT)
fn measure_coverage(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let level = group.x + 1u;
    let cutoff = measured_scales[0];
    var covered_count = 0u;
    for (var index = 0u; index < SAMPLES_PER_THREAD; index++) {
        // The R2 low-discrepancy sequence, in 32-bit fixed point.
        let fixed_point = (thread * SAMPLES_PER_THREAD + index) * vec2u(3242174889u, 2447445414u);
        let uv = vec2f(fixed_point >> vec2u(8u)) / 16777216.0;
        covered_count += u32(textureSampleLevel(source, trilinear, uv, 0.0).a >= cutoff);
        let alpha = textureSampleLevel(source, trilinear, uv, f32(level)).a;
        atomicAdd(&histogram[u32(alpha * 255.0 + 0.5)], 1u);
    }
    atomicAdd(&base_coverage, covered_count);
    workgroupBarrier();
    if thread == 0u {
        let cutoff_bin = u32(ceil(cutoff * 255.0));
        let expected_coverage = atomicLoad(&base_coverage);
        let threshold_bin = find_threshold_bin(cutoff_bin, expected_coverage);
        let is_unscaled = threshold_bin == cutoff_bin || expected_coverage <= COVERAGE_TOLERANCE;
        // One more step of alpha allows for the rounding of the scaled value.
        let scale = (f32(cutoff_bin) + 1.0) / f32(threshold_bin);
        measured_scales[level] = select(scale, 1.0, is_unscaled);
    }
}

struct LevelVaryings {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) level: u32,
}

@vertex
fn cover_level(@builtin(vertex_index) corner: u32, @builtin(instance_index) level: u32) -> LevelVaryings {
    let uv = vec2f(vec2u(corner & 2u, (corner << 1u) & 2u));
    return LevelVaryings(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv, level);
}

@fragment
fn correct_level(in: LevelVaryings) -> @location(0) vec4f {
    let texel = vec2i(in.pixel.xy);
    let color = textureLoad(source, texel, in.level);
    if color.a > 0.0 {
        return vec4f(color.rgb, color.a * select(scales[in.level], 1.0, in.level == 0u));
    }
    // The coarser level counts only where no neighbour is visible.
    var sum = vec4f(textureSampleLevel(coarser_level, trilinear, in.uv, 0.0).rgb, 1.0) * 1e-5;
    let last_texel = vec2i(textureDimensions(source, in.level)) - 1;
    for (var index = 0u; index < 9u; index++) {
        let offset = vec2i(vec2u(index % 3u, index / 3u)) - 1;
        let neighbor = textureLoad(source, clamp(texel + offset, vec2i(), last_texel), in.level);
        sum += vec4f(neighbor.rgb, 1.0) * neighbor.a;
    }
    return vec4f(sum.rgb / sum.a, 0.0);
}
