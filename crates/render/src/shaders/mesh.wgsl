// The vertex stage of every mesh pipeline. Each variant passes on only what its fragment stage reads.
// The pass defines SHADOW or TRANSPARENT before it imports this.
#import camera
#import tangent_frame

#if !SHADOW || CUSTOM_SHADER
#define READS_SURFACE
#endif
#if READS_SURFACE && !FLAT_NORMALS
#define HAS_NORMAL
#endif
#if READS_SURFACE || MASKED
#define HAS_MATERIAL
#endif
#if TRANSPARENT || CUSTOM_SHADER || FLAT_NORMALS || NORMAL_MAP && !VERTEX_TANGENTS
#define HAS_POSITION
#endif
#if SLOT_UVS || CUSTOM_SHADER
#define HAS_MESH_UVS
#endif

struct MeshVertex {
    // A `DrawInstance`.
    @location(0) instance: vec4u,
    @location(1) position: vec3f,
#if HAS_NORMAL
    @location(2) normal: vec4f,
#endif
#if TEXTURED || CUSTOM_SHADER
    @location(3) uvs: vec4f,
#endif
#if VERTEX_COLORS
    @location(4) color: vec4f,
#endif
#if VERTEX_TANGENTS
    @location(5) tangent: vec4f,
#endif
#if DEFORMED
    @location(6) index: u32,
#endif
}

struct MeshVaryings {
    @builtin(position) pixel: vec4f,
#if HAS_MATERIAL
    // The colour in half floats (XY); metallic, roughness, the LOD error and the face selection in a
    // byte each (Z); and the material's index (W).
    @location(0) @interpolate(flat) material: vec4u,
#endif
#if HAS_NORMAL
    @location(1) normal: vec3f,
#endif
#if HAS_MESH_UVS
    @location(2) uvs: vec4f,
#else
#if TEXTURED
    // After the transform that all the textures share.
    @location(2) uv: vec2f,
#endif
#endif
#if HAS_POSITION
    @location(3) position: vec3f,
#endif
#if VERTEX_COLORS
    @location(4) color: vec4f,
#endif
#if VERTEX_TANGENTS
    @location(5) tangent: vec4f,
#endif
}

fn transform_uv(uvs: vec4f, material_index: u32, slot: u32) -> vec2f {
    let rows = materials[material_index].uv_transforms[slot];
    let uv = vec3f(select(uvs.xy, uvs.zw, rows[0].w > 0.0), 1.0);
    return vec2f(dot(rows[0].xyz, uv), dot(rows[1].xyz, uv));
}

fn pack_material(instance: vec4u, tint: vec2u) -> vec4u {
    let color = materials[instance.y].color * vec4f(unpack2x16float(tint.x), unpack2x16float(tint.y));
    let factors = vec2u(saturate(vec2f(materials[instance.y].metallic, materials[instance.y].roughness)) * 255.0 + 0.5);
    // The top 8 bits of a positive half float, rounded up.
    let lod_error = (pack2x16float(vec2f(min(bitcast<f32>(instance.w), 1e3), 0.0)) + 127u) >> 7u;
    let bytes = factors.x | (factors.y << 8u) | (lod_error << 16u) | (instance.x & 0xC0000000u);
    return vec4u(pack2x16float(color.rg), pack2x16float(color.ba), bytes, instance.y);
}

@vertex
fn transform_vertex(vertex: MeshVertex) -> MeshVaryings {
    var frame = TangentFrame(vertex.position, vec3f(), vec4f());
#if HAS_NORMAL
    // W is 0 for lines and points without normals.
    frame.normal = (vertex.normal.xyz * 2.0 - 1.0) * vertex.normal.w;
#endif
#if VERTEX_TANGENTS
    frame.tangent = vertex.tangent * 2.0 - 1.0;
#endif
#if DEFORMED
    if vertex.instance.z != 0u {
        let deformed = deformed_vertices[vertex.instance.z + vertex.index];
        frame.position = bitcast<vec3f>(deformed.xyz);
#if HAS_NORMAL
        frame.normal = unpack_direction(deformed.w).xyz * vertex.normal.w;
#endif
#if VERTEX_TANGENTS
        frame.tangent = unpack_direction(deformed_vertices[vertex.instance.z - 1u - vertex.index].x);
#endif
    }
#endif
    let slot = vertex.instance.x & 0x3FFFFFFFu;
    let rows = instances[slot].rows;
    frame = transform_frame(frame, mat3x4f(rows[0], rows[1], rows[2]));
#if CUSTOM_SHADER
    frame.position += run_displace(Vertex(frame.position, frame.normal, vertex.uvs.xy, vertex.position, camera.time), vertex.instance.y);
#endif

    var out: MeshVaryings;
    out.pixel = project_position(frame.position);
#if HAS_MATERIAL
    out.material = pack_material(vertex.instance, instances[slot].tint);
#endif
#if HAS_NORMAL
    out.normal = frame.normal;
#endif
#if HAS_MESH_UVS
    out.uvs = vertex.uvs;
#else
#if TEXTURED
    out.uv = transform_uv(vertex.uvs, vertex.instance.y, 0u);
#endif
#endif
#if HAS_POSITION
    out.position = frame.position;
#endif
#if VERTEX_COLORS
    out.color = vertex.color;
#endif
#if VERTEX_TANGENTS
    out.tangent = frame.tangent;
#endif
    return out;
}
