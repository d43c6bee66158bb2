// The farthest depth in each pixel, in each square of 8 x 8 pixels, and in each of 64 x 64.

// Where a level starts, and its width.
fn get_pyramid_level(size: vec2u, level: u32) -> vec2u {
    let middle = (size + 7u) / 8u;
    let start = select(0u, size.x * size.y, level > 0u) + select(0u, middle.x * middle.y, level > 1u);
    return vec2u(start, ((size.x - 1u) >> (3u * level)) + 1u);
}

fn get_pyramid_index(level: vec2u, cell: vec2u) -> u32 {
    return level.x + cell.y * level.y + cell.x;
}
