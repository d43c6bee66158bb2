//! The table of how much even light a rough surface reflects: the second half of the split-sum method.

use std::f32::consts::TAU;

use camshaft_assets::{Image, PixelFormat};
use camshaft_math::{Vec2, Vec3};
use half::f16;

const SIZE: u32 = 32;
const SAMPLES: u32 = 64;

/// The cosine of the view angle runs across and roughness down. Reflectance is `f0 * red + green`.
pub fn generate_dfg_lut() -> Image {
    let middle = |index: u32| (index as f32 + 0.5) / SIZE as f32;
    let texels = (0..SIZE * SIZE).flat_map(|texel| {
        let sums = integrate(middle(texel % SIZE), middle(texel / SIZE));
        [sums.x, sums.y, 0.0, 1.0].map(f16::from_f32)
    });
    Image {
        format: PixelFormat::Rgba16Float,
        ..Image::rgba(SIZE, SIZE, texels.flat_map(f16::to_le_bytes).collect())
    }
}

/// Samples the facets that the eye can see, as a spherical cap, which leaves little noise.
fn integrate(n_v: f32, roughness: f32) -> Vec2 {
    let alpha = roughness * roughness;
    let stretch = Vec3::new(alpha, alpha, 1.0);
    let to_eye = Vec3::new((1.0 - n_v * n_v).sqrt(), 0.0, n_v);
    let stretched = (to_eye * stretch).normalize();
    let slope = |cosine: f32| (alpha * alpha + (1.0 - alpha * alpha) * cosine * cosine).sqrt();
    let sample = |index: u32| {
        let z = 1.0 - (index as f32 + 0.5) / SAMPLES as f32 * (1.0 + stretched.z);
        let around =
            Vec2::from_angle(TAU * 0.618_034 * index as f32) * (1.0 - z * z).max(0.0).sqrt();
        let halfway = ((around.extend(z) + stretched) * stretch).normalize();
        let v_h = to_eye.dot(halfway);
        let n_l = (2.0 * v_h * halfway.z - n_v).max(0.0);
        let unshadowed = n_l * (n_v + slope(n_v)) / (n_l * slope(n_v) + n_v * slope(n_l));
        let grazing = (1.0 - v_h).powi(5);
        Vec2::new(1.0 - grazing, grazing) * unshadowed
    };
    (0..SAMPLES).map(sample).sum::<Vec2>() / SAMPLES as f32
}
