//! Single numbers.

use std::f32::consts::{PI, TAU};

/// The same direction as `angle`, from -π to π: the shortest turn that reaches it.
#[inline]
pub fn wrap_angle(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}

/// `value` within `low..=high`. Unlike [`f32::clamp`], it never panics, and NaN becomes `low`.
#[inline]
pub fn bounded(value: f32, low: f32, high: f32) -> f32 {
    value.max(low).min(high)
}
