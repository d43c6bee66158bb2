//! The inner loop: band-limited resampling of one block of one sound.

use std::array;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::{
    BLOCK, MAX_STEP,
    kernel::{Kernel, LANE_COUNT, get_decimation_factor},
};

/// Source positions are fixed-point numbers with this many fraction bits.
pub const FRACTION_BITS: u32 = 32;
/// One source frame as a fixed-point number.
pub const FIXED_ONE: u64 = 1 << FRACTION_BITS;
/// An upper bound on the source frames that contribute to one mixed frame.
pub const MAX_FILTER_LENGTH: usize = 64 * MAX_STEP as usize;
/// An upper bound on [`Resampler::get_input_length`].
pub const MAX_INPUT_LENGTH: usize = BLOCK * MAX_STEP as usize + MAX_FILTER_LENGTH;
/// An upper bound on a decimated block: its step is below 3, with a kernel of at most 160 taps.
const MAX_DECIMATED_LENGTH: usize = 3 * BLOCK + 160;

/// The samples of one channel of one block.
pub type Plane = [f32; BLOCK];

/// The parameters for resampling one block.
pub struct Resampler {
    /// Lowers the rate at a large step, where a single kernel would be too long.
    decimator: Option<Stage>,
    /// `None` if every mixed frame falls on a source frame, so that samples are copied.
    interpolator: Option<Stage>,
    step: u64,
    frame_count: usize,
}

impl Resampler {
    /// The block has `frame_count` frames, `step` source frames apart, and starts `fraction` past
    /// the source frame at the playhead.
    pub fn new(fraction: u64, step: f32, frame_count: usize) -> Self {
        let fixed_step = (f64::from(step) * FIXED_ONE as f64) as u64;
        let factor = get_decimation_factor(step);
        let divisor = factor.unwrap_or(1) as u64;
        let interpolator = (step != 1.0 || fraction != 0).then(|| Stage {
            kernel: Kernel::for_step(step / divisor as f32),
            fraction: fraction / divisor,
            step: fixed_step / divisor,
            frame_count,
        });
        let decimator = factor
            .zip(interpolator)
            .map(|(factor, interpolator)| Stage {
                kernel: Kernel::for_decimation(factor),
                fraction: 0,
                step: divisor * FIXED_ONE,
                frame_count: interpolator.get_input_length(),
            });
        Self {
            decimator,
            interpolator,
            step: fixed_step,
            frame_count,
        }
    }

    /// Returns how many input samples precede the source frame at the playhead.
    pub fn get_history_length(&self) -> usize {
        let stages = self.interpolator.iter().chain(&self.decimator);
        stages.fold(0, |output_length, stage| {
            output_length * (stage.step >> FRACTION_BITS) as usize
                + stage.kernel.get_history_length()
        })
    }

    /// Returns how many samples of each channel [`resample`](Self::resample) reads.
    pub fn get_input_length(&self) -> usize {
        let first_stage = self.decimator.or(self.interpolator);
        first_stage.map_or(self.frame_count, |stage| stage.get_input_length())
    }

    /// Returns the fixed-point distance that the playhead moves in the block.
    pub fn get_distance(&self) -> u64 {
        self.frame_count as u64 * self.step
    }

    /// Fills each of the one or two planes of `output` from the same channel of `input`.
    pub fn resample(&self, input: [&[f32]; 2], output: &mut [Plane]) {
        match (self.decimator, self.interpolator) {
            (Some(decimator), Some(interpolator)) => {
                let mut decimated = [[0.0; MAX_DECIMATED_LENGTH]; 2];
                decimator.filter_planes(input, &mut decimated[..output.len()]);
                interpolator.filter_planes([&decimated[0], &decimated[1]], output);
            }
            (None, Some(interpolator)) => interpolator.filter_planes(input, output),
            (_, None) => {
                for (plane, samples) in output.iter_mut().zip(input) {
                    plane[..self.frame_count].copy_from_slice(&samples[..self.frame_count]);
                }
            }
        }
    }
}

/// Evaluates `kernel` at `frame_count` positions, `step` apart from `fraction`.
#[derive(Clone, Copy)]
struct Stage {
    kernel: &'static Kernel,
    fraction: u64,
    step: u64,
    frame_count: usize,
}

impl Stage {
    fn get_input_length(&self) -> usize {
        let last_position = self.fraction + self.frame_count.saturating_sub(1) as u64 * self.step;
        (last_position >> FRACTION_BITS) as usize + self.kernel.tap_count
    }

    fn filter_planes<const LENGTH: usize>(&self, input: [&[f32]; 2], output: &mut [[f32; LENGTH]]) {
        match output {
            [left, right] => self.filter_channels(input, [left, right]),
            mono => self.filter_channels([input[0]], [&mut mono[0]]),
        }
    }

    fn filter_channels<const CHANNELS: usize>(
        &self,
        input: [&[f32]; CHANNELS],
        output: [&mut [f32]; CHANNELS],
    ) {
        dispatch!(Level::new(), simd => self.convolve(simd, input, output));
    }

    /// Interpolates linearly between the two nearest phases of `kernel`, once for all channels.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "indices inline at opt-level 1")]
    fn convolve<S: Simd, const CHANNELS: usize>(
        &self,
        simd: S,
        input: [&[f32]; CHANNELS],
        output: [&mut [f32]; CHANNELS],
    ) {
        let kernel = self.kernel;
        let vector_count = kernel.tap_count / LANE_COUNT;
        let mut position = self.fraction;
        for frame in 0..self.frame_count {
            let phase = (position % FIXED_ONE) * kernel.phase_count as u64;
            let blend = f32x16::splat(simd, phase as u32 as f32 / FIXED_ONE as f32);
            let rows = &kernel.coefficients[(phase >> FRACTION_BITS) as usize * vector_count..];
            let (row, next_row) = rows[..2 * vector_count].split_at(vector_count);
            let first_index = (position >> FRACTION_BITS) as usize;
            let samples: [&[[f32; LANE_COUNT]]; CHANNELS] = array::from_fn(|channel| {
                &input[channel][first_index..].as_chunks().0[..vector_count]
            });

            let mut sums = [f32x16::splat(simd, 0.0); CHANNELS];
            for index in 0..vector_count {
                let lower = f32x16::load_array_ref(simd, &row[index].0);
                let upper = f32x16::load_array_ref(simd, &next_row[index].0);
                let coefficients = (upper - lower).mul_add(blend, lower);
                for channel in 0..CHANNELS {
                    let samples = f32x16::load_array_ref(simd, &samples[channel][index]);
                    sums[channel] = samples.mul_add(coefficients, sums[channel]);
                }
            }
            for channel in 0..CHANNELS {
                output[channel][frame] = sums[channel].reduce_sum();
            }
            position += self.step;
        }
    }
}
