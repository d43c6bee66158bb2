//! Runs `pile.wgsl` and `lay.wgsl`.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use camshaft_gpu::{
    Gpu,
    shorthand::{
        Resource, Slot, bind_group, bind_layout, compute_pipeline, flat_pipeline, pipeline_layout,
        shader_module,
    },
};
use camshaft_math::UVec2;
use wgpu::{BufferUsages, ShaderStages};

use super::pipelines::Pipelines;
use crate::{drawing::MAX_QUADS, pile::FEWEST_SPRITES};

// These mirror `pile.wgsl`.
const TILE: u32 = 16;
const PIECE_SPRITES: u32 = 2048 * 32;
const STAMP_BYTES: u32 = 96;
/// Dynamic offsets are multiples of this.
const PIECE_STRIDE: u32 = 256;

/// Sprites of one image that are blended at once.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Piece {
    first: u32,
    count: u32,
    size: UVec2,
    is_top: u32,
    padding: [u32; 3],
}

pub(super) struct Piles {
    steps: [wgpu::ComputePipeline; 3],
    lay: wgpu::RenderPipeline,
    /// For the steps, and for laying.
    layouts: [wgpu::BindGroupLayout; 2],
    /// The bind groups of those layouts, for a frame of this size.
    room: Option<(UVec2, [wgpu::BindGroup; 2])>,
    pieces: wgpu::Buffer,
}

impl Piles {
    pub fn new(gpu: &Gpu, pipelines: &Pipelines) -> Self {
        let device = gpu.device();
        let steps = [Slot::Uniform, Slot::Write, Slot::Write, Slot::Write];
        let lay = [Slot::Uniform, Slot::Read];
        let layouts = [
            bind_layout(gpu, "pile", ShaderStages::COMPUTE, &steps),
            bind_layout(gpu, "pile", ShaderStages::FRAGMENT, &lay),
        ];
        let source = [&pipelines.source, include_str!("pile.wgsl")].concat();
        let module = shader_module(device, "pile", &source);
        let groups = [
            &pipelines.shared_layout,
            &pipelines.source_layout,
            &layouts[0],
        ];
        let layout = pipeline_layout(gpu, &groups);
        let step = |entry| compute_pipeline(gpu, &module, entry, &layout);
        let most_pieces = (MAX_QUADS / FEWEST_SPRITES) as u32;
        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        Self {
            steps: ["prepare", "mark", "blend"].map(step),
            lay: flat_pipeline(
                gpu,
                &shader_module(device, "pile", include_str!("lay.wgsl")),
                ["cover", "lay"],
                &pipeline_layout(gpu, &[&layouts[1]]),
                wgpu::ColorTargetState {
                    blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    ..gpu.format().into()
                },
            ),
            layouts,
            room: None,
            pieces: buffer(device, most_pieces * PIECE_STRIDE, usage),
        }
    }

    /// Adds sprites below those added so far, or starts a new pile with them. Groups 0 and 1 of the
    /// pass must hold the quads and the image.
    pub fn add_below(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::ComputePass<'_>,
        (size, quads): (UVec2, Range<u32>),
        mut is_top: bool,
    ) {
        let tiles = (size + TILE - 1) / TILE;
        let group = self.make_room(gpu, size, tiles)[0].clone();
        let length = quads
            .len()
            .div_ceil(quads.len().div_ceil(PIECE_SPRITES as usize));
        for first in quads.clone().step_by(length).rev() {
            let count = (quads.end - first).min(length as u32);
            let piece = Piece {
                first,
                count,
                size,
                is_top: std::mem::take(&mut is_top).into(),
                padding: [0; 3],
            };
            (gpu.queue()).write_buffer(
                &self.pieces,
                offset(first).into(),
                bytemuck::bytes_of(&piece),
            );
            pass.set_bind_group(2, &group, &[offset(first)]);
            let workgroups = [
                UVec2::new(count.div_ceil(256), 1),
                UVec2::new(tiles.element_sum().div_ceil(64), count.div_ceil(32)),
                tiles,
            ];
            for (step, workgroups) in self.steps.iter().zip(workgroups) {
                pass.set_pipeline(step);
                pass.dispatch_workgroups(workgroups.x, workgroups.y, 1);
            }
        }
    }

    /// Draws the pile, whose lowest batch starts at `first_quad`.
    pub fn lay(&self, pass: &mut wgpu::RenderPass<'_>, first_quad: u32) {
        if let Some((_, [_, group])) = &self.room {
            pass.set_pipeline(&self.lay);
            pass.set_bind_group(0, group, &[offset(first_quad)]);
            pass.draw(0..3, 0..1);
        }
    }

    fn make_room(&mut self, gpu: &Gpu, size: UVec2, tiles: UVec2) -> &[wgpu::BindGroup; 2] {
        self.room.take_if(|(held, _)| *held != size);
        let make = || {
            let bytes = [
                PIECE_SPRITES * STAMP_BYTES,
                tiles.element_sum() * PIECE_SPRITES / 8,
                size.element_product() * 8,
            ];
            let storage = |bytes| buffer(gpu.device(), bytes, BufferUsages::STORAGE);
            let [stamps, lines, pile] = bytes.map(storage).map(Resource::Buffer);
            let piece = Resource::Uniform(self.pieces.clone(), size_of::<Piece>());
            let [steps, lay] = &self.layouts;
            let steps = bind_group(gpu, steps, &[piece.clone(), stamps, lines, pile.clone()]);
            (size, [steps, bind_group(gpu, lay, &[piece, pile])])
        };
        &self.room.get_or_insert_with(make).1
    }
}

/// No piece is shorter than `FEWEST_SPRITES`, so each has a place of its own.
fn offset(first_quad: u32) -> u32 {
    first_quad / FEWEST_SPRITES as u32 * PIECE_STRIDE
}

fn buffer(device: &wgpu::Device, bytes: u32, usage: BufferUsages) -> wgpu::Buffer {
    camshaft_gpu::shorthand::buffer(device, "pile", usage, bytes.into())
}
