use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::NavError;
use super::geometry::{edges, fan};
use super::layout::Piece;

/// A cut that passes nearer than this to a corner goes through it, and leaves no sliver.
const SNAP: f32 = 0.01;
/// A volume that stands on a floor must hold it, though baking moves floors a little.
const HEIGHT_MARGIN: f32 = 0.2;

/// An upright convex shape that picks out part of a layout.
#[derive(Debug, Clone, PartialEq)]
pub struct Volume {
    center: Vec3,
    height: f32,
    /// Each side's outward normal and distance from the centre.
    sides: Vec<(Vec2, f32)>,
}

impl Volume {
    /// A box of the given full size.
    pub fn cuboid(center: Vec3, size: Vec3) -> Self {
        let normals = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y];
        let sides = normals.map(|normal| (normal, 0.5 * normal.abs().dot(size.xz())));
        Self {
            center,
            height: size.y,
            sides: sides.to_vec(),
        }
    }

    /// The eight-sided prism that encloses a cylinder.
    pub fn cylinder(center: Vec3, radius: f32, height: f32) -> Self {
        let sides = (0..8).map(|i| (Vec2::from_angle(i as f32 * TAU / 8.0), radius));
        Self {
            center,
            height,
            sides: sides.collect(),
        }
    }

    /// The same shape turned about the vertical through its centre.
    #[must_use]
    pub fn rotated_y(mut self, angle: f32) -> Self {
        for (normal, _) in &mut self.sides {
            *normal = (Quat::from_rotation_y(angle) * normal.extend(0.0).xzy()).xz();
        }
        self
    }

    /// Cuts `pieces` along the sides, moved out by `margin`, and calls `mark` on those inside.
    pub(super) fn cut(
        &self,
        pieces: &mut Vec<Piece>,
        margin: f32,
        mut mark: impl FnMut(&mut Piece),
    ) -> Result<(), NavError> {
        let mut result = Err(NavError::EmptyVolume(self.center));
        for index in 0..pieces.len() {
            if let Some((mut inside, outside)) = self.divide(&pieces[index], margin) {
                mark(&mut inside);
                pieces[index] = inside;
                pieces.extend(outside);
                result = Ok(());
            }
        }
        result
    }

    /// The part of a piece that is inside, if there is one, and the parts that are left.
    fn divide(&self, piece: &Piece, margin: f32) -> Option<(Piece, Vec<Piece>)> {
        let beyond = self.sides.iter().map(|&(normal, distance)| {
            move |point: Vec3| normal.dot((point - self.center).xz()) - distance - margin
        });
        let reaches = |piece: &Piece, depth: &dyn Fn(Vec3) -> f32| {
            piece.corners.iter().any(|&c| depth(c) > SNAP)
        };
        if !beyond.clone().all(|out| reaches(piece, &|p| -out(p))) {
            return None;
        }
        let (mut inside, mut outside) = (piece.clone(), Vec::new());
        for out in beyond {
            if !reaches(&inside, &|p| -out(p)) {
                return None;
            }
            if reaches(&inside, &out) {
                outside.push(clip_piece(&inside, &out));
                inside = clip_piece(&inside, &|p| -out(p));
            }
        }
        let reach = 0.5 * self.height + HEIGHT_MARGIN;
        // On uneven ground, the corners that a cut makes are not at the height of the surface.
        let ground = match inside.surface.as_flattened() {
            [] => &inside.corners[..],
            surface => surface,
        };
        let holds = ground.iter().any(|point| point.y <= self.center.y + reach)
            && ground.iter().any(|point| point.y >= self.center.y - reach);
        holds.then_some((inside, outside))
    }
}

fn clip_piece(piece: &Piece, depth: &dyn Fn(Vec3) -> f32) -> Piece {
    let mut surface = Vec::new();
    for triangle in &piece.surface {
        surface.extend(fan(&clip(triangle, depth)));
    }
    Piece {
        corners: clip(&piece.corners, depth),
        surface,
        area: piece.area,
        doors: piece.doors.clone(),
    }
}

/// The part of a convex ring where `depth` is not negative.
fn clip(ring: &[Vec3], depth: &dyn Fn(Vec3) -> f32) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (a, b) in edges(ring) {
        let (at_a, at_b) = (depth(a), depth(b));
        if at_a >= -SNAP {
            kept.push(a);
        }
        if at_a.min(at_b) < -SNAP && at_a.max(at_b) > SNAP {
            kept.push(a + (b - a) * (at_a / (at_a - at_b)));
        }
    }
    kept
}
