// Marks the lights that reach each cluster of the view.
#import camera
#import clusters

// Right, up and ahead.
fn to_view_space(direction: vec3f) -> vec3f {
    return direction * mat3x3f(camera.right, camera.up, camera.forward);
}

fn get_slice_depth(slice: u32) -> f32 {
    return exp2((f32(slice) - grid.slicing.y) / grid.slicing.x);
}

// `sides` holds the tile's least X and Y, then its most, from -1 to 1.
fn intersects_cluster(index: u32, center: vec3f, extent: vec3f, sides: vec4f) -> bool {
    let position = to_view_space(lights[index].position - camera.eye);
    let range = lights[index].range;
    let offset = center - position;
    let gap = max(abs(offset) - extent, vec3f());
    if dot(gap, gap) > range * range {
        return false;
    }
    // Away from the middle of the screen a cluster leans, and is much smaller than its box.
    let slopes = sides * camera.lens.xyxy;
    let outside = (sides * get_half_extent(position.z).xyxy - position.xyxy) * vec4f(1.0, 1.0, -1.0, -1.0);
    if any(outside > range * sqrt(1.0 + slopes * slopes)) {
        return false;
    }
    let light = lights[index];
    let along = dot(offset, to_view_space(light.direction));
    let across = sqrt(max(dot(offset, offset) - along * along, 0.0));
    let sin_outer = sqrt(1.0 - light.cos_outer * light.cos_outer);
    return light.cos_outer < 0.0 || across * light.cos_outer - along * sin_outer <= length(extent);
}

@compute @workgroup_size(8, 8, 1)
fn assign_lights(@builtin(global_invocation_id) cell: vec3u) {
    if any(cell >= grid.counts) {
        return;
    }
    let tile = vec2f(2.0, -2.0) * f32(CLUSTER_SIZE) / camera.size;
    let corner = vec2f(cell.xy) * tile + vec2f(-1.0, 1.0);
    let low = vec2f(corner.x, corner.y + tile.y);
    let high = vec2f(corner.x + tile.x, corner.y);
    let near = select(get_slice_depth(cell.z), 0.0, cell.z == 0u);
    let far = get_slice_depth(cell.z + 1u);
    let box_min = vec3f(min(low * get_half_extent(near), low * get_half_extent(far)), near);
    let box_max = vec3f(max(high * get_half_extent(near), high * get_half_extent(far)), far);

    let start = get_cluster_start(cell, grid.counts, grid.light_count);
    let words = get_cluster_word_counts(grid.light_count);
    var summary = 0u;
    for (var word = 0u; word < words.y - words.x; word++) {
        var bits = 0u;
        for (var index = 32u * word; index < min(32u * word + 32u, grid.light_count); index++) {
            bits |= u32(intersects_cluster(index, (box_min + box_max) / 2.0, (box_max - box_min) / 2.0, vec4f(low, high))) << (index % 32u);
        }
        clusters[start + words.x + word] = bits;
        summary = select(summary, 0u, word % 32u == 0u) | (u32(bits != 0u) << (word % 32u));
        clusters[start + word / 32u] = summary;
    }
}
