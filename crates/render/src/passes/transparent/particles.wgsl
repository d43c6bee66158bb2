#import fog
#import ibl
#import shadows
#import transparent_layer

struct ParticleVaryings {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat) flags: u32,
}

@vertex
fn transform_particle(
    @builtin(vertex_index) corner: u32,
    @location(0) position_and_size: vec4f,
    @location(1) color: vec4f,
    @location(2) angle: f32,
    @location(3) flags: u32,
) -> ParticleVaryings {
    let uv = vec2f(vec2u(corner & 1u, corner >> 1u));
    let rotation = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle));
    let offset = rotation * vec2f(uv.x - 0.5, 0.5 - uv.y) * position_and_size.w;
    let position = position_and_size.xyz + camera.right * offset.x + camera.up * offset.y;

    var radiance = color.rgb * (1.0 - get_fog_amount(position));
    if (flags & IS_ADDITIVE) == 0u {
        // Smoke scatters light in all directions, so it takes half the sun from any side.
        let sun = lighting.sun_color * get_sun_visibility(position_and_size.xyz, lighting.to_sun);
        radiance = apply_fog(color.rgb * (lighting.ambient + sample_sky_light(vec3f(0.0, 1.0, 0.0), 1.0) + sun / 2.0), position);
    }
    return ParticleVaryings(project_position(position), uv, vec4f(sanitize_color(radiance), sanitize_alpha(color.a)), flags);
}

@fragment
fn shade_particle(in: ParticleVaryings) -> LayerOutput {
    let disc = 1.0 - smoothstep(0.0, 0.5, distance(in.uv, vec2f(0.5)));
    let texel = textureSample(particle_image, particle_sampler, in.uv);
    let color = in.color * select(vec4f(1.0, 1.0, 1.0, disc), texel, (in.flags & HAS_IMAGE) != 0u);
    let coverage = select(color.a, 0.0, (in.flags & IS_ADDITIVE) != 0u);
    return LayerOutput(vec4f(color.rgb * color.a, coverage), vec4f(0.0, 0.0, 0.0, coverage));
}
