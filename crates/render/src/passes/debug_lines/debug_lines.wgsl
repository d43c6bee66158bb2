#import camera
#import transparent_layer

struct LineVaryings {
    @builtin(position) pixel: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn transform_line_end(@location(0) position: vec3f, @location(1) srgb: vec4f) -> LineVaryings {
    let color = select(pow((srgb.rgb + 0.055) / 1.055, vec3f(2.4)), srgb.rgb / 12.92, srgb.rgb <= vec3f(0.04045));
    // Moved a little towards the camera, to show on the surface that it outlines.
    return LineVaryings(project_position(mix(position, camera.eye, 0.002)), vec4f(color, srgb.a));
}

@fragment
fn shade_line(in: LineVaryings) -> LayerOutput {
    return create_layer_output(vec3f(), in.color.rgb, in.color.a);
}
