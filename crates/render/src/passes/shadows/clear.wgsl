// Resets a rectangle of a shadow map to the far plane. `bounds` holds two opposite corners in clip space.
@vertex
fn cover_rectangle(@builtin(vertex_index) corner: u32, @location(0) bounds: vec4f) -> @builtin(position) vec4f {
    return vec4f(select(bounds.x, bounds.z, (corner & 1u) != 0u), select(bounds.y, bounds.w, corner >= 2u), 0.0, 1.0);
}
