fn get_fog_amount(position: vec3f) -> f32 {
    return saturate((distance(position, camera.eye) - lighting.fog_terms.x) * lighting.fog_terms.y);
}

fn apply_fog(radiance: vec3f, position: vec3f) -> vec3f {
    return mix(radiance, lighting.fog_color, get_fog_amount(position));
}
