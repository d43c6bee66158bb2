// Applies morph targets and linear blend skinning.
//
// A vertex of `deforms` is: the position and the packed normal; four 16-bit joint indices and the packed
// tangent; four weights; then a position offset and a normal offset for each morph target.
// Vertex `i` of `deformed_vertices` has its position and packed normal at `target_index + i`, and its
// packed tangent at `target_index - 1 - i`.
#import tangent_frame

fn load_pose(index: u32) -> vec4f {
    return bitcast<vec4f>(poses[index]);
}

fn load_joint(first_joint: u32, joint: u32) -> mat3x4f {
    let index = first_joint + 3u * joint;
    return mat3x4f(load_pose(index), load_pose(index + 1u), load_pose(index + 2u));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn deform_vertices(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let job = jobs[group.y * JOB_ROW_LENGTH + group.x];
    let joint_count = u32(load_pose(job.pose_index).w);
    let target_count = min((job.source_stride - DEFORM_HEADER_LENGTH) / 2u, u32(load_pose(job.pose_index + 1u).w));
    let first_joint = job.pose_index + POSE_HEADER_LENGTH;
    for (var vertex = job.first_vertex + lane; vertex < job.end_vertex; vertex += WORKGROUP_SIZE) {
        let source = job.source_index + vertex * job.source_stride;
        let core = deforms[source];
        let extra = deforms[source + 1u];
        var frame = TangentFrame(bitcast<vec3f>(core.xyz), unpack_direction(core.w).xyz, unpack_direction(extra.z));
        for (var index = 0u; index < target_count; index++) {
            let weight = bitcast<f32>(poses[first_joint + 3u * joint_count + index / 4u][index % 4u]);
            if weight != 0.0 {
                frame.position += weight * bitcast<vec3f>(deforms[source + DEFORM_HEADER_LENGTH + 2u * index].xyz);
                frame.normal += weight * bitcast<vec3f>(deforms[source + DEFORM_HEADER_LENGTH + 2u * index + 1u].xyz);
            }
        }
        // The weights add up to 1, or to 0 in a mesh with no skin.
        let weights = bitcast<vec4f>(deforms[source + 2u]);
        if joint_count > 0u && dot(weights, vec4f(1.0)) > 0.5 {
            let joints = min(vec4u(extra.x, extra.x >> 16u, extra.y, extra.y >> 16u) & vec4u(0xFFFFu), vec4u(joint_count - 1u));
            var rows = load_joint(first_joint, joints.x) * weights.x + load_joint(first_joint, joints.y) * weights.y;
            if weights.z != 0.0 || weights.w != 0.0 {
                rows += load_joint(first_joint, joints.z) * weights.z + load_joint(first_joint, joints.w) * weights.w;
            }
            frame = transform_frame(frame, rows);
        }
        deformed_vertices[job.target_index + vertex] = vec4u(bitcast<vec3u>(frame.position), pack_direction(vec4f(frame.normal, 1.0)));
        if job.has_tangents != 0u {
            deformed_vertices[job.target_index - 1u - vertex] = vec4u(pack_direction(frame.tangent));
        }
    }
}
