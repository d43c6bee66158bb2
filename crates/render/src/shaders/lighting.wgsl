// The light that leaves a surface towards the camera, for both deferred and forward shading.
#import fog
#import ibl
#import punctual_lights

fn shade_surface(point: Surface, pixel: vec2u) -> vec3f {
    let to_eye = select(normalize(camera.eye - point.position), -camera.forward, is_orthographic());
    var radiance = point.emissive + evaluate_ibl(point, to_eye);
    if dot(point.normal, lighting.to_sun) > 0.0 {
        radiance += lighting.sun_color * get_sun_visibility(point.position, point.normal) * evaluate_brdf(point, to_eye, lighting.to_sun);
    }
    if lighting.light_count > 0u {
        radiance += evaluate_punctual_lights(point, to_eye, pixel);
    }
    return apply_fog(sanitize_color(radiance), point.position);
}
