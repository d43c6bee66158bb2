use wgpu::{BufferUsages as Usage, TextureFormat as Format, *};

use crate::rig::*;

conformance!(
    new_textures_are_zero,
    random_writes_to_an_array_match_a_model,
    a_read_back_leaves_row_padding_alone,
    read_back_texels_can_be_used_in_the_same_submission,
    compressed_levels_round_trip_and_decode,
    a_cube_is_drawn_face_by_face_and_level_by_level,
    a_level_is_drawn_from_the_one_above,
    srgb_and_plain_views_share_their_texels,
    a_storage_texture_is_written_and_then_sampled,
    a_cleared_layer_is_zero_again,
);
conformance_beyond_wine!(
    random_writes_to_a_volume_match_a_model,
    a_level_smaller_than_its_block_can_be_read_back
);

fn new_textures_are_zero(rig: &Rig) {
    for format in [
        Format::Rgba8UnormSrgb,
        Format::Rgba16Float,
        Format::Depth32Float,
        Format::Bc3RgbaUnorm,
    ] {
        let texture = rig.device.create_texture(&TextureDescriptor {
            mip_level_count: 2,
            ..describe(format, [8, 8, 2])
        });
        for level in 0..2 {
            assert!(
                rig.read_place::<u8>(at(&texture, level, [0; 3]))
                    .iter()
                    .all(|&byte| byte == 0),
                "{format:?}"
            );
        }
    }
    let unwritten = view(&rig.texture(Format::Rgba8Unorm, 4, 4));
    let read = rig.evaluate(
        "@group(0) @binding(1) var t: texture_2d<f32>;",
        &[BindingResource::TextureView(&unwritten)],
        &["textureLoad(t, vec2(3), 0)"],
    );
    assert_eq!(read, [[0.0; 4]]);
}

fn random_writes_to_an_array_match_a_model(rig: &Rig) {
    random_writes_and_copies_match_a_model(rig, TextureDimension::D2);
}

fn random_writes_to_a_volume_match_a_model(rig: &Rig) {
    random_writes_and_copies_match_a_model(rig, TextureDimension::D3);
}

fn random_writes_and_copies_match_a_model(rig: &Rig, dimension: TextureDimension) {
    const SIZE: [u32; 3] = [7, 5, 3];
    let cells = |origin: [u32; 3], size: [u32; 3]| {
        let all = (0..size[2]).flat_map(move |z| {
            (0..size[1]).flat_map(move |y| (0..size[0]).map(move |x| [x, y, z]))
        });
        all.map(move |[x, y, z]| {
            (
                [x, y, z],
                (((origin[2] + z) * SIZE[1] + origin[1] + y) * SIZE[0] + origin[0] + x) as usize,
            )
        })
    };
    let mut random = fastrand::Rng::with_seed(5);
    let desc = TextureDescriptor {
        dimension,
        usage: TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
        ..describe(Format::R32Uint, SIZE)
    };
    let textures = [(); 2].map(|()| rig.device.create_texture(&desc));
    let mut model = [[0u32; 105]; 2];
    for _ in 0..30 {
        let (target, size) = (random.usize(..2), SIZE.map(|side| random.u32(1..=side)));
        let [to, from] =
            [(); 2].map(|()| [0, 1, 2].map(|axis| random.u32(..=SIZE[axis] - size[axis])));
        let (place, extent) = (
            at(&textures[target], 0, to),
            extent(size[0], size[1], size[2]),
        );
        let way = random.u8(..3);
        if way == 0 {
            rig.submit(|encoder| {
                encoder.copy_texture_to_texture(at(&textures[1 - target], 0, from), place, extent)
            });
            for ((_, to), (_, from)) in cells(to, size).zip(cells(from, size)) {
                model[target][to] = model[1 - target][from];
            }
            continue;
        }
        // In words. Only a copy from a buffer needs an aligned pitch.
        let (skip, rows) = (random.u32(..3) * 128, size[1] + random.u32(..2));
        let pitch = if way == 1 {
            size[0] + random.u32(..3)
        } else {
            64
        };
        let length = skip + ((size[2] - 1) * rows + size[1] - 1) * pitch + size[0];
        let words: Vec<u32> = (0..length).map(|_| random.u32(..)).collect();
        let layout = rows_of(u64::from(skip) * 4, pitch * 4, rows);
        if way == 1 {
            rig.queue
                .write_texture(place, bytemuck::cast_slice(&words), layout, extent);
        } else {
            let buffer = &rig.buffer(&words, Usage::empty());
            rig.submit(|encoder| {
                encoder.copy_buffer_to_texture(
                    TexelCopyBufferInfo { buffer, layout },
                    place,
                    extent,
                )
            });
        }
        for ([x, y, z], index) in cells(to, size) {
            model[target][index] = words[(skip + (z * rows + y) * pitch + x) as usize];
        }
    }
    assert_eq!(
        textures
            .each_ref()
            .map(|texture| rig.texels::<u32>(texture)),
        model
    );
    let corner: Vec<_> = cells([4, 2, 1], [3, 3, 2])
        .map(|(_, index)| model[0][index])
        .collect();
    assert_eq!(
        rig.read_place::<u32>(at(&textures[0], 0, [4, 2, 1])),
        corner
    );
}

fn two_by_two(rig: &Rig) -> Texture {
    let texture = rig.texture(Format::R32Float, 2, 2);
    rig.queue.write_texture(
        texture.as_image_copy(),
        bytemuck::cast_slice(&[1f32, 2.0, 3.0, 4.0]),
        rows_of(0, 8, 2),
        texture.size(),
    );
    texture
}

fn a_read_back_leaves_row_padding_alone(rig: &Rig) {
    let (texture, buffer) = (two_by_two(rig), &rig.buffer(&[9f32; 260], Usage::empty()));
    let place = TexelCopyBufferInfo {
        buffer,
        layout: rows_of(512, 512, 2),
    };
    rig.submit(|encoder| {
        encoder.copy_texture_to_buffer(texture.as_image_copy(), place, texture.size())
    });
    // A later write must not be undone by a read-back that arrives late.
    rig.queue
        .write_buffer(buffer, 516, bytemuck::bytes_of(&5f32));
    let mut expected = [9.0; 260];
    (expected[128], expected[129], expected[256], expected[257]) = (1.0, 5.0, 3.0, 4.0);
    assert_eq!(rig.read::<f32>(buffer), expected);
}

fn read_back_texels_can_be_used_in_the_same_submission(rig: &Rig) {
    let (texture, buffer) = (two_by_two(rig), &rig.buffer(&[0f32; 66], Usage::STORAGE));
    let sum = rig.compute("@group(0) @binding(0) var<storage, read_write> w: array<f32>; @compute @workgroup_size(1) fn main() { w[0] += w[65]; }");
    rig.submit(|encoder| {
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            TexelCopyBufferInfo {
                buffer,
                layout: rows_of(0, 256, 2),
            },
            texture.size(),
        );
        rig.dispatch(
            &mut encoder.begin_compute_pass(&Default::default()),
            &sum,
            &[buffer.as_entire_binding()],
        );
    });
    assert_eq!(rig.read::<f32>(buffer)[..2], [5.0, 2.0]);
}

// BC1 blocks of one colour.
const RED: u64 = 0xf800;
const GREEN: u64 = 0x07e0;
const BLUE: u64 = 0x001f;

fn compressed_levels(rig: &Rig) -> Texture {
    let texture = rig.device.create_texture(&TextureDescriptor {
        mip_level_count: 4,
        ..describe(Format::Bc1RgbaUnorm, [8, 8, 1])
    });
    for (level, origin, block) in [(0, [4, 4, 0], RED), (2, [0; 3], GREEN), (3, [0; 3], BLUE)] {
        rig.queue.write_texture(
            at(&texture, level, origin),
            &block.to_le_bytes(),
            Default::default(),
            extent(4, 4, 1),
        );
    }
    texture
}

fn a_level_smaller_than_its_block_can_be_read_back(rig: &Rig) {
    assert_eq!(
        rig.read_place::<u64>(at(&compressed_levels(rig), 2, [0; 3])),
        [GREEN]
    );
}

fn compressed_levels_round_trip_and_decode(rig: &Rig) {
    let texture = compressed_levels(rig);
    assert_eq!(rig.texels::<u64>(&texture), [0, 0, 0, RED]);
    let read = rig.evaluate(
        "@group(0) @binding(1) var t: texture_2d<f32>;",
        &[BindingResource::TextureView(&view(&texture))],
        &[
            "textureLoad(t, vec2(5), 0)",
            "textureLoad(t, vec2(1), 2)",
            "textureLoad(t, vec2(0), 3)",
        ],
    );
    assert_eq!(
        read,
        [
            [1.0, 0.0, 0.0, 1.0],
            [0.0, 1.0, 0.0, 1.0],
            [0.0, 0.0, 1.0, 1.0]
        ]
    );
}

fn a_cube_is_drawn_face_by_face_and_level_by_level(rig: &Rig) {
    let texture = rig.device.create_texture(&TextureDescriptor {
        mip_level_count: 2,
        ..describe(Format::Rgba16Float, [4, 4, 6])
    });
    rig.submit(|encoder| {
        for (level, face) in (0..2).flat_map(|level| (0..6).map(move |face| (level, face))) {
            begin(
                encoder,
                &layer_view(&texture, level, face),
                LoadOp::Clear(Color {
                    r: face.into(),
                    g: level.into(),
                    b: 0.0,
                    a: 1.0,
                }),
            );
        }
    });
    let cube = texture.create_view(&TextureViewDescriptor {
        dimension: Some(TextureViewDimension::Cube),
        ..Default::default()
    });
    let read = rig.evaluate(
        "@group(0) @binding(1) var t: texture_cube<f32>; @group(0) @binding(2) var s: sampler;",
        &[
            BindingResource::TextureView(&cube),
            BindingResource::Sampler(&rig.device.create_sampler(&Default::default())),
        ],
        &[
            "textureSampleLevel(t, s, vec3(-1, 0, 0), 0)",
            "textureSampleLevel(t, s, vec3(0, 1, 0), 1)",
            "textureSampleLevel(t, s, vec3(0, 0, -1), 1)",
        ],
    );
    assert_eq!(
        read,
        [
            [1.0, 0.0, 0.0, 1.0],
            [2.0, 1.0, 0.0, 1.0],
            [5.0, 1.0, 0.0, 1.0]
        ]
    );
}

fn a_level_is_drawn_from_the_one_above(rig: &Rig) {
    let texture = rig.device.create_texture(&TextureDescriptor {
        mip_level_count: 3,
        ..describe(Format::R32Float, [4, 4, 1])
    });
    let pipeline = rig.render(Drawing {
        source: "@group(0) @binding(0) var above: texture_2d<f32>;
            @fragment fn add() -> @location(0) f32 { return textureLoad(above, vec2(1), 0).r + 10; }",
        targets: &[Some(texture.format().into())],
        ..Default::default()
    });
    // Twice, so that a level that has been read is drawn to and read again.
    for start in [1.0, 2.0] {
        rig.submit(|encoder| {
            begin(
                encoder,
                &layer_view(&texture, 0, 0),
                LoadOp::Clear(Color {
                    r: start,
                    ..Color::BLACK
                }),
            );
            for level in 1..3 {
                let above = layer_view(&texture, level - 1, 0);
                let mut pass = begin(encoder, &layer_view(&texture, level, 0), LoadOp::Load);
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(
                    0,
                    &rig.group(
                        &pipeline.get_bind_group_layout(0),
                        &[BindingResource::TextureView(&above)],
                    ),
                    &[],
                );
                pass.draw(0..3, 0..1);
            }
        });
    }
    assert_eq!(rig.read_place::<f32>(at(&texture, 2, [0; 3])), [22.0]);
}

fn srgb_and_plain_views_share_their_texels(rig: &Rig) {
    let texture = rig.device.create_texture(&TextureDescriptor {
        view_formats: &[Format::Rgba8Unorm],
        texture_binding_view_dimension: None,
        ..describe(Format::Rgba8UnormSrgb, [1, 1, 1])
    });
    let (srgb, plain) = (
        view(&texture),
        texture.create_view(&TextureViewDescriptor {
            format: Some(Format::Rgba8Unorm),
            ..Default::default()
        }),
    );
    let grey = LoadOp::Clear(Color {
        r: 0.5,
        g: 0.5,
        b: 0.5,
        a: 0.5,
    });
    for (view, expected) in [(&plain, [128; 4]), (&srgb, [188, 188, 188, 128])] {
        rig.submit(|encoder| drop(begin(encoder, view, grey)));
        assert_near(&rig.texels(&texture), &[expected]);
    }
    let read = rig.evaluate(
        "@group(0) @binding(1) var srgb: texture_2d<f32>; @group(0) @binding(2) var plain: texture_2d<f32>;",
        &[&srgb, &plain].map(BindingResource::TextureView),
        &["round(textureLoad(srgb, vec2(0), 0) * 20)", "round(textureLoad(plain, vec2(0), 0) * 20)"],
    );
    assert_eq!(read, [[10.0; 4], [15.0, 15.0, 15.0, 10.0]]);
}

fn a_storage_texture_is_written_and_then_sampled(rig: &Rig) {
    let usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING;
    let image = view(&rig.device.create_texture(&TextureDescriptor {
        usage,
        ..describe(Format::Rgba16Float, [2, 1, 2])
    }));
    let resources = [BindingResource::TextureView(&image)];
    let write = rig.compute(
        "@group(0) @binding(0) var t: texture_storage_2d_array<rgba16float, write>;
        @compute @workgroup_size(1) fn main() { textureStore(t, vec2(1, 0), 1, vec4(1, 2, 3, 4)); }",
    );
    rig.submit(|encoder| {
        rig.dispatch(
            &mut encoder.begin_compute_pass(&Default::default()),
            &write,
            &resources,
        )
    });
    let read = rig.evaluate(
        "@group(0) @binding(1) var t: texture_2d_array<f32>;",
        &resources,
        &[
            "textureLoad(t, vec2(1, 0), 1, 0)",
            "textureLoad(t, vec2(0), 1, 0)",
        ],
    );
    assert_eq!(read, [[1.0, 2.0, 3.0, 4.0], [0.0; 4]]);
}

fn a_cleared_layer_is_zero_again(rig: &Rig) {
    let texture = rig
        .device
        .create_texture(&describe(Format::R8Uint, [1, 1, 3]));
    rig.queue.write_texture(
        texture.as_image_copy(),
        &[1, 2, 3],
        rows_of(0, 1, 1),
        texture.size(),
    );
    let middle = ImageSubresourceRange {
        base_array_layer: 1,
        array_layer_count: Some(1),
        ..Default::default()
    };
    rig.submit(|encoder| encoder.clear_texture(&texture, &middle));
    assert_eq!(rig.texels::<u8>(&texture), [1, 0, 3]);
}
