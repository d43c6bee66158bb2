// Turns the survivors of culling into indirect draws and their instances.

@compute @workgroup_size(WORKGROUP_SIZE)
fn allocate_instances(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= view.draw_count {
        return;
    }
    if id.x == 0u {
        atomicStore(&counters[SURVIVOR_COUNTER + 1u - view.run_parity], 0u);
        atomicStore(&counters[ALLOCATION_COUNTER + 1u - view.run_parity], 0u);
    }
    let order_index = view.first_draw + id.x;
    let draw_id = draw_order[order_index];
    let draw = draws[draw_id];
    let first_bucket = FIRST_BUCKET + 2u * draw_id * BAND_COUNT;
    var count = 0u;
    for (var band = 0u; band < BAND_COUNT; band++) {
        count += atomicLoad(&counters[first_bucket + 2u * band]);
    }
    var start = 0u;
    if count > 0u {
        start = atomicAdd(&counters[ALLOCATION_COUNTER + view.run_parity], count);
        atomicAdd(&counters[TRIANGLE_COUNTER], count * (draw.index_count / 3u));
        var next = start;
        for (var band = 0u; band < BAND_COUNT; band++) {
            atomicStore(&counters[first_bucket + 2u * band + 1u], next);
            next += atomicExchange(&counters[first_bucket + 2u * band], 0u);
        }
        atomicAdd(&counters[VISIBLE_COUNTER], count * (1u - view.is_shadow));
    }
    indirect_draws[5u * order_index] = select(0u, draw.index_count, count > 0u);
    indirect_draws[5u * order_index + 1u] = count;
    indirect_draws[5u * order_index + 2u] = draw.first_index;
    indirect_draws[5u * order_index + 3u] = draw.base_vertex;
    indirect_draws[5u * order_index + 4u] = start;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn write_instances(@builtin(global_invocation_id) id: vec3u) {
    if id.x < min(atomicLoad(&counters[SURVIVOR_COUNTER + view.run_parity]), view.capacity) {
        let survivor = survivors[id.x];
        let index = atomicLoad(&counters[FIRST_BUCKET + 2u * survivor.bucket + 1u]) + survivor.rank;
        draw_instances[index] = DrawInstance(survivor.slot, survivor.material_index, survivor.deformed_vertex_index, survivor.lod_error);
    }
}
