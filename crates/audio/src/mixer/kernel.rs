//! Polyphase Kaiser-windowed sinc filters, one for each range of resampling steps.
//!
//! The design formulas are Kaiser's, as given in Oppenheim and Schafer, "Discrete-Time Signal
//! Processing".

use std::{f64::consts::PI, sync::OnceLock};

use super::MAX_STEP;

/// Coefficients in one SIMD vector. Every tap count is a multiple of it.
pub const LANE_COUNT: usize = 16;
/// The tap count for a step of at most 1. It grows in proportion to a larger step.
const BASE_TAP_COUNT: usize = 48;
/// The phase count for a step of at most 1. A longer kernel is smoother and needs fewer.
const BASE_PHASE_COUNT: f64 = 64.0;
/// In decibels. The margin over 60 covers phase interpolation and images that coincide.
const STOPBAND_ATTENUATION: f64 = 70.0;
/// The width of the transition band, in cycles per source frame, times the tap count.
const TRANSITION_FACTOR: f64 = (STOPBAND_ATTENUATION - 7.95) / 14.36;
/// A step is rounded up to the next kernel, which narrows the passband by at most 9%.
const KERNELS_PER_OCTAVE: usize = 8;
/// Covers steps up to 8. Larger ones are decimated first.
const KERNEL_COUNT: usize = 3 * KERNELS_PER_OCTAVE + 1;
/// The smallest step that remains after decimation. The margin over 1 is the decimator's transition
/// band, which the next kernel removes.
const MIN_DECIMATED_STEP: f32 = 1.5;
/// Decimation by less is slower than one long kernel.
const MIN_DECIMATION_FACTOR: usize = 4;
const DECIMATOR_COUNT: usize = (MAX_STEP as usize / MIN_DECIMATION_FACTOR).ilog2() as usize;

static KERNELS: [OnceLock<Kernel>; KERNEL_COUNT] = [const { OnceLock::new() }; _];
static DECIMATORS: [OnceLock<Kernel>; DECIMATOR_COUNT] = [const { OnceLock::new() }; _];

/// One SIMD vector of coefficients, in one cache line.
#[repr(align(64))]
pub struct Coefficients(pub [f32; LANE_COUNT]);

/// A linear-phase low-pass filter.
pub struct Kernel {
    pub tap_count: usize,
    pub phase_count: usize,
    /// `phase_count + 1` rows of `tap_count` coefficients, for fractions from 0 to 1 inclusive.
    pub coefficients: Vec<Coefficients>,
}

impl Kernel {
    /// Returns the kernel for `step` source frames per mixed frame. Its stopband starts at or below
    /// the Nyquist frequencies of both the source and the mix.
    pub fn for_step(step: f32) -> &'static Self {
        Self::for_index(get_kernel_index(step))
    }

    /// Returns the kernel for decimating by `factor`, a result of [`get_decimation_factor`].
    pub fn for_decimation(factor: usize) -> &'static Self {
        DECIMATORS[(factor / MIN_DECIMATION_FACTOR).ilog2() as usize].get_or_init(|| {
            let transition_width = (1.0 - 1.0 / f64::from(MIN_DECIMATED_STEP)) / factor as f64;
            let tap_count = (TRANSITION_FACTOR / transition_width).ceil() as usize;
            Self::new(
                tap_count.next_multiple_of(LANE_COUNT),
                1,
                0.5 / factor as f64,
            )
        })
    }

    /// Builds every kernel that a ramp to `step` can select, so that the mixer never allocates.
    pub fn build_up_to(step: f32) {
        // The step's whole octave, and at least the first, so that Doppler shifts find theirs.
        let last_index = (get_kernel_index(step).max(1)).next_multiple_of(KERNELS_PER_OCTAVE);
        if KERNELS[last_index].get().is_some() {
            return;
        }
        if last_index == KERNEL_COUNT - 1 {
            for index in 0..DECIMATOR_COUNT {
                Self::for_decimation(MIN_DECIMATION_FACTOR << index);
            }
        }
        for index in 0..=last_index {
            Self::for_index(index);
        }
    }

    /// Returns how many taps precede the source frame at the playhead.
    pub fn get_history_length(&self) -> usize {
        self.tap_count / 2 - 1
    }

    fn for_index(index: usize) -> &'static Self {
        KERNELS[index].get_or_init(|| {
            let max_step = (index as f64 / KERNELS_PER_OCTAVE as f64).exp2();
            let tap_count =
                ((BASE_TAP_COUNT as f64 * max_step) as usize).next_multiple_of(LANE_COUNT);
            let cutoff = 0.5 / max_step - TRANSITION_FACTOR / tap_count as f64 / 2.0;
            Self::new(
                tap_count,
                (BASE_PHASE_COUNT / max_step).ceil() as usize,
                cutoff,
            )
        })
    }

    /// `cutoff` is the middle of the transition band, in cycles per source frame.
    fn new(tap_count: usize, phase_count: usize, cutoff: f64) -> Self {
        let beta = 0.1102 * (STOPBAND_ATTENUATION - 8.7);
        let half_length = (tap_count / 2) as f64;
        let evaluate_kernel = |offset: f64| {
            let angle = 2.0 * PI * cutoff * offset;
            let sinc = if angle == 0.0 {
                1.0
            } else {
                angle.sin() / angle
            };
            sinc * evaluate_bessel_i0(beta * (1.0 - (offset / half_length).powi(2)).sqrt())
        };

        let mut coefficients = Vec::with_capacity((phase_count + 1) * tap_count);
        for phase in 0..=phase_count {
            let center = half_length - 1.0 + phase as f64 / phase_count as f64;
            let row = (0..tap_count).map(|tap| evaluate_kernel(tap as f64 - center));
            let row: Vec<f64> = row.collect();
            // Unit gain at 0 Hz in every phase.
            let sum: f64 = row.iter().sum();
            coefficients.extend(row.iter().map(|value| (value / sum) as f32));
        }
        Self {
            tap_count,
            phase_count,
            coefficients: coefficients
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(Coefficients)
                .collect(),
        }
    }
}

/// Returns the power of two by which the source is decimated at `step`, if it is.
pub fn get_decimation_factor(step: f32) -> Option<usize> {
    let factor = 1 << ((step / MIN_DECIMATED_STEP) as usize).checked_ilog2()?;
    (factor >= MIN_DECIMATION_FACTOR).then_some(factor)
}

fn get_kernel_index(step: f32) -> usize {
    ((step.log2() * KERNELS_PER_OCTAVE as f32).ceil() as usize).min(KERNEL_COUNT - 1)
}

/// The modified Bessel function of the first kind and order 0, by its power series, for `x` below 8.
fn evaluate_bessel_i0(x: f64) -> f64 {
    (1..=16).rev().fold(1.0, |sum, order| {
        1.0 + sum * (x * x / f64::from(4 * order * order))
    })
}
