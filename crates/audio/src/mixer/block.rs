//! Sums one block of a bus's voices.
//!
//! A voice is split between the dry mix and two filtered sends. The filters are linear, so they
//! run once for the bus and not once for each voice.

use std::f32::consts::TAU;

use camshaft_math::{Vec2, Vec4, glam::Vec4Swizzles};
use kira::Frame;

use super::{
    BLOCK, Levels,
    resample::{MAX_INPUT_LENGTH, Plane},
};
use crate::MIX_RATE;

/// The cutoff in hertz of the first-order low-pass for sounds behind the listener.
const REAR_CUTOFF: f32 = 2500.0;
/// The cutoff in hertz of both first-order low-passes for occluded sounds.
const OCCLUSION_CUTOFF: f32 = 1000.0;
/// Filter states below this are flushed to zero, before they become subnormal.
const SILENCE_THRESHOLD: f32 = 1e-12;

/// The buffers of the block that is being mixed.
pub struct Block {
    frame_count: usize,
    /// Source samples that are not contiguous in the sound, as at a loop point.
    pub gathered: [Vec<f32>; 2],
    /// The current voice at the mix rate.
    pub resampled: [Plane; 2],
    dry: Accumulator,
    rear: FilteredSend<1>,
    occluded: FilteredSend<2>,
}

impl Block {
    pub fn new() -> Self {
        Self {
            frame_count: 0,
            gathered: [(); 2].map(|()| Vec::with_capacity(MAX_INPUT_LENGTH)),
            resampled: [[0.0; _]; _],
            dry: Accumulator::EMPTY,
            rear: FilteredSend::new(REAR_CUTOFF),
            occluded: FilteredSend::new(OCCLUSION_CUTOFF),
        }
    }

    pub fn get_frame_count(&self) -> usize {
        self.frame_count
    }

    /// Starts a block of `frame_count` frames.
    pub fn clear(&mut self, frame_count: usize) {
        self.frame_count = frame_count;
        for accumulator in [
            &mut self.dry,
            &mut self.rear.input,
            &mut self.occluded.input,
        ] {
            if accumulator.has_input {
                *accumulator = Accumulator::EMPTY;
            }
        }
    }

    /// Adds `channel_count` planes of `resampled`, ramping from the first `levels` to the second.
    pub fn add_resampled(&mut self, channel_count: usize, levels: [Levels; 2]) {
        let [from, to] = levels.map(|Levels { gains, sends, .. }| {
            [1.0 - sends.element_sum(), sends.x, sends.y].map(|weight| gains * weight)
        });
        let accumulators = [
            &mut self.dry,
            &mut self.rear.input,
            &mut self.occluded.input,
        ];
        for (index, accumulator) in accumulators.into_iter().enumerate() {
            let gains = [from[index], to[index]];
            let channel_gains = [gains.map(Vec4::xy), gains.map(Vec4::zw)];
            for (plane, gains) in self.resampled[..channel_count].iter().zip(channel_gains) {
                if gains != [Vec2::ZERO; 2] {
                    accumulator.add_plane(plane, self.frame_count, gains);
                }
            }
        }
    }

    pub fn write_output(&mut self, output: &mut [Frame]) {
        for (index, frame) in output.iter_mut().enumerate() {
            *frame = self.dry.get_frame(index);
        }
        self.rear.add_output(output);
        self.occluded.add_output(output);
    }
}

struct Accumulator {
    left: [Vec4; BLOCK / 4],
    right: [Vec4; BLOCK / 4],
    has_input: bool,
}

impl Accumulator {
    const EMPTY: Self = Self {
        left: [Vec4::ZERO; _],
        right: [Vec4::ZERO; _],
        has_input: false,
    };

    /// Adds `plane` with left and right gains that ramp between `from` and `to`.
    fn add_plane(&mut self, plane: &Plane, frame_count: usize, [from, to]: [Vec2; 2]) {
        self.has_input = true;
        let slope = (to - from) / frame_count as f32;
        let offsets = Vec4::new(1.0, 2.0, 3.0, 4.0);
        let mut gains = [from.x + slope.x * offsets, from.y + slope.y * offsets];
        let increments = [Vec4::splat(4.0 * slope.x), Vec4::splat(4.0 * slope.y)];
        let sums = self.left.iter_mut().zip(&mut self.right);
        for ((left, right), &samples) in sums.zip(&plane.as_chunks().0[..frame_count.div_ceil(4)]) {
            let samples = Vec4::from_array(samples);
            *left += samples * gains[0];
            *right += samples * gains[1];
            gains = [gains[0] + increments[0], gains[1] + increments[1]];
        }
    }

    fn get_frame(&self, index: usize) -> Frame {
        let (vector, lane) = (index / 4, index % 4);
        Frame::new(self.left[vector][lane], self.right[vector][lane])
    }
}

/// An accumulator followed by `ORDER` one-pole low-pass filters.
struct FilteredSend<const ORDER: usize> {
    input: Accumulator,
    coefficient: f32,
    states: [Frame; ORDER],
}

impl<const ORDER: usize> FilteredSend<ORDER> {
    fn new(cutoff: f32) -> Self {
        Self {
            input: Accumulator::EMPTY,
            coefficient: 1.0 - (-TAU * cutoff / MIX_RATE as f32).exp(),
            states: [Frame::ZERO; _],
        }
    }

    fn add_output(&mut self, output: &mut [Frame]) {
        if !self.input.has_input && self.states == [Frame::ZERO; _] {
            return;
        }
        for (index, frame) in output.iter_mut().enumerate() {
            let mut value = self.input.get_frame(index);
            for state in &mut self.states {
                *state += (value - *state) * self.coefficient;
                value = *state;
            }
            *frame += value;
        }
        let states = self.states.iter_mut();
        for state in states.flat_map(|frame| [&mut frame.left, &mut frame.right]) {
            if state.abs() < SILENCE_THRESHOLD {
                *state = 0.0;
            }
        }
    }
}
