//! The level file of `peers/SCENES.md`. `peers/bevy` compiles this module too.

use std::{fs, path::Path};

use serde::Deserialize;

#[derive(Clone, Deserialize)]
pub struct LevelDescription {
    pub models: Vec<ModelEntry>,
    pub lights: Vec<LightEntry>,
    pub sun_direction: [f32; 3],
    /// Radians a second about Y.
    pub sun_speed: f32,
    pub shadow_distance: f32,
    eye: [f32; 3],
    pub target: [f32; 3],
    orbit_radius: f32,
}

#[derive(Clone, Deserialize)]
pub struct ModelEntry {
    pub path: String,
    /// The index of a clip that every instance loops.
    pub clip: Option<usize>,
    /// x, y, z, yaw and scale.
    pub instances: Vec<[f32; 5]>,
}

#[derive(Clone, Deserialize)]
pub struct LightEntry {
    pub position: [f32; 3],
    pub color: [f32; 3],
    pub strength: f32,
    pub range: f32,
    pub shadows: bool,
}

impl LevelDescription {
    pub fn read_file(path: &Path) -> Result<Self, String> {
        let format_error = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
        let bytes = fs::read(path).map_err(|error| format_error(&error))?;
        serde_json::from_slice(&bytes).map_err(|error| format_error(&error))
    }

    pub fn get_eye_position(&self, seconds: f32) -> [f32; 3] {
        let ((sin, cos), [x, y, z]) = ((0.5 * seconds).sin_cos(), self.eye);
        [x + self.orbit_radius * cos, y, z + self.orbit_radius * sin]
    }
}

/// The time in seconds at which an instance starts its clip.
pub fn get_clip_offset(instance_index: usize) -> f32 {
    (instance_index % 50) as f32 / 100.0
}
