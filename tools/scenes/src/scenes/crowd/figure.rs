//! The walking figure of the crowd, as plain numbers. The Bevy program includes this file too.

use std::f32::consts::{PI, TAU};

use super::{Quat, Vec3};

const SECTORS: u32 = 8;
const STACKS: u32 = 6;
/// The walk lasts one second, with a key at each end and between these spans.
const SPANS: u8 = 30;

/// Parent, start, end, radius, swing and phase.
type Row = (usize, [f32; 3], [f32; 3], f32, f32, f32);

/// The first is the root, and has no parent.
const TRUNK: [Row; 4] = [
    (0, [0.0, 0.9, 0.0], [0.0, 1.15, 0.0], 0.16, 0.05, 0.0),
    (0, [0.0, 1.05, 0.0], [0.0, 1.35, 0.0], 0.15, 0.05, 0.25),
    (1, [0.0, 1.22, 0.0], [0.0, 1.55, 0.0], 0.19, 0.05, 0.5),
    (2, [0.0, 1.53, 0.0], [0.0, 1.83, 0.0], 0.12, 0.1, 0.75),
];

/// The right arm and leg. The left ones are their mirror image, half a cycle later.
const SIDE: [Row; 8] = [
    (2, [0.05, 1.45, 0.0], [0.3, 1.45, 0.0], 0.07, 0.1, 0.5),
    (4, [0.25, 1.47, 0.0], [0.28, 1.13, 0.0], 0.06, 0.5, 0.5),
    (5, [0.28, 1.17, 0.0], [0.28, 0.9, -0.1], 0.05, 0.3, 0.4),
    (6, [0.28, 0.92, -0.1], [0.28, 0.78, -0.14], 0.04, 0.2, 0.3),
    (0, [0.1, 1.0, 0.0], [0.1, 0.5, 0.0], 0.09, 0.5, 0.0),
    (8, [0.1, 0.55, 0.0], [0.1, 0.07, 0.05], 0.07, 0.4, 0.75),
    (9, [0.1, 0.08, 0.1], [0.1, 0.06, -0.12], 0.05, 0.2, 0.5),
    (10, [0.1, 0.05, -0.08], [0.1, 0.05, -0.2], 0.04, 0.2, 0.25),
];

/// A joint and the ellipsoid that it carries, in the figure's space.
pub struct Limb {
    pub parent: Option<usize>,
    pub start: Vec3,
    /// From the parent's start to this one's.
    pub offset: Vec3,
    end: Vec3,
    radius: f32,
    swing: f32,
    phase: f32,
}

impl Limb {
    pub fn rotation(&self, time: f32) -> Quat {
        Quat::from_rotation_x(self.swing * (TAU * (time + self.phase)).sin())
    }

    /// Only the root's position is animated.
    pub fn bob(&self, time: f32) -> Vec3 {
        self.offset + Vec3::Y * 0.03 * (2.0 * TAU * time).cos()
    }
}

pub fn key_times() -> impl Iterator<Item = f32> {
    (0..=SPANS).map(|key| f32::from(key) / f32::from(SPANS))
}

pub fn limbs() -> Vec<Limb> {
    let right = TRUNK.iter().chain(&SIDE).map(|row| (row, false));
    let mut limbs = Vec::<Limb>::new();
    for (row, left) in right.chain(SIDE.iter().map(|row| (row, true))) {
        let &(parent, start, end, radius, swing, phase) = row;
        let shift = if left && parent >= TRUNK.len() {
            SIDE.len()
        } else {
            0
        };
        let parent = (!limbs.is_empty()).then_some(parent + shift);
        let mirror = Vec3::new(if left { -1.0 } else { 1.0 }, 1.0, 1.0);
        let start = Vec3::from(start) * mirror;
        limbs.push(Limb {
            parent,
            start,
            offset: start - parent.map_or(Vec3::ZERO, |parent| limbs[parent].start),
            end: Vec3::from(end) * mirror,
            radius,
            swing,
            phase: phase + if left { 0.5 } else { 0.0 },
        });
    }
    limbs
}

#[derive(Default)]
pub struct Surface {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub joints: Vec<[u16; 4]>,
    pub weights: Vec<[f32; 4]>,
    pub indices: Vec<u32>,
}

pub fn surface(limbs: &[Limb]) -> Surface {
    let mut surface = Surface::default();
    for (joint, limb) in limbs.iter().enumerate() {
        let first = surface.positions.len() as u32;
        let (axis, length) = (limb.end - limb.start).normalize_and_length();
        let u = axis.cross(Vec3::ONE).normalize();
        let parent = limb.parent.unwrap_or(joint);
        for (ring, sector) in (0..=STACKS).flat_map(|ring| (0..SECTORS).map(move |m| (ring, m))) {
            let along = ring as f32 / STACKS as f32;
            let (width, height) = (PI * along).sin_cos();
            let (sin, cos) = (TAU * sector as f32 / SECTORS as f32).sin_cos();
            let out = (u * cos + axis.cross(u) * sin) * width;
            let centre = limb.start + axis * length * (1.0 - height) / 2.0;
            let normal = out / limb.radius - axis * height * 2.0 / length;
            let shared = (0.5 - along).max(0.0);
            surface.positions.push(centre + out * limb.radius);
            surface.normals.push(normal.normalize());
            surface.joints.push([joint as u16, parent as u16, 0, 0]);
            surface.weights.push([1.0 - shared, shared, 0.0, 0.0]);

            let [a, b] = [sector, (sector + 1) % SECTORS].map(|m| first + ring * SECTORS + m);
            if (1..STACKS).contains(&ring) {
                surface
                    .indices
                    .extend([a, b, b + SECTORS, b, a, a - SECTORS]);
            }
        }
    }
    surface
}
