//! Decides what a character can stand on: walkable slopes, the edges of steps, and grooves.

use camshaft_math::DVec3;

use super::controller::{Controller, Hit, clip_to_planes};
use crate::convex::Convex;

/// Surfaces within this distance support a character, in metres.
const SUPPORT_DISTANCE: f64 = 0.003;
const MAX_SUPPORT_COUNT: usize = 8;
/// How far a snap may slide sideways at a time to settle between steep surfaces, in metres.
const MAX_SNAP_SLIDE: f64 = 0.01;
/// Probes are small spheres and not rays, so that they cannot pass between adjacent triangles.
const PROBE_RADIUS: f64 = 0.002;
/// How far outside an edge a probe starts, in metres.
const PROBE_OUTSET: f64 = 0.03;
/// How far inside an edge its top is probed, in metres. The larger distances pass bevels.
const PROBE_INSETS: [f64; 3] = [0.02, 0.08, 0.2];
/// The free length that the top of a step needs, in metres. A narrower ledge is part of a wall.
const MIN_TREAD_LENGTH: f64 = 0.14;
const STEP_HEIGHT_TOLERANCE: f64 = 0.005;

/// What a character stands on.
#[derive(Clone, Copy)]
pub struct Ground {
    /// The contact with the character's shape.
    pub contact: Hit,
    /// The normal of the plane that it walks in. On an edge, that of the surface behind the edge.
    pub normal: DVec3,
    /// The height of that surface.
    pub height: f64,
}

impl Ground {
    pub fn from_hit(contact: Hit) -> Self {
        Self {
            contact,
            normal: contact.normal,
            height: contact.point.y,
        }
    }
}

/// The height of the ground that a character comes from, and its horizontal motion.
pub type Approach = Option<(f64, DVec3)>;

impl Controller<'_> {
    /// Moves down by at most `distance` onto the ground. Does not move if there is none.
    pub fn snap_to_ground(&mut self, distance: f64, approach: Approach) -> Option<Ground> {
        let start = self.shape.position;
        let mut hit = self.advance(DVec3::NEG_Y * distance);
        for _ in 0..3 {
            let Some(contact) = hit else {
                break;
            };
            let ground = self.classify_ground(contact, approach);
            let downhill = match ground.map_or_else(|| self.find_support(approach), Ok) {
                Ok(ground) => return Some(ground),
                Err(downhill) => downhill,
            };
            let remaining = distance - (start.y - self.shape.position.y);
            let scale = (MAX_SNAP_SLIDE / downhill.with_y(0.0).length()).min(remaining);
            hit = self.advance(downhill * scale);
        }
        self.shape.position = start;
        None
    }

    /// Returns the ground among the surfaces that touch the shape, or else the vector along which
    /// gravity slides it. Steep surfaces are ground if together they hold it as a walkable slope would.
    pub fn find_support(&self, approach: Approach) -> Result<Ground, DVec3> {
        let (mut normals, mut normal_count) = ([DVec3::ZERO; MAX_SUPPORT_COUNT], 0);
        let mut flattest: Option<Hit> = None;
        let contacts = self.find_contacts(SUPPORT_DISTANCE, |_| true);
        for contact in contacts.filter(|&contact| !self.is_internal_edge(contact)) {
            if let Some(ground) = self.classify_ground(contact, approach) {
                return Ok(ground);
            }
            let is_known = normals.iter().any(|n| n.dot(contact.normal) > 0.99999);
            if !is_known && normal_count < MAX_SUPPORT_COUNT {
                normals[normal_count] = contact.normal;
                normal_count += 1;
            }
            if flattest.is_none_or(|flattest| flattest.normal.y < contact.normal.y) {
                flattest = Some(contact);
            }
        }
        let downhill = clip_to_planes(DVec3::NEG_Y, &normals[..normal_count]);
        let normal = (downhill + DVec3::Y).normalize_or_zero();
        let contact = flattest.filter(|_| self.is_walkable(normal));
        let ground = Ground::from_hit(contact.ok_or(downhill)?);
        Ok(Ground { normal, ..ground })
    }

    /// Returns true if `contact` is with an edge that lies in a surface which is closer to the shape. Its
    /// normal is tilted, and could make a steep slope seem walkable.
    fn is_internal_edge(&self, contact: Hit) -> bool {
        let covers = |other: Hit| {
            (0.9..0.99999).contains(&other.normal.dot(contact.normal))
                && (contact.point - other.point).dot(other.normal) < 1e-4
                && (other.point - contact.point).dot(contact.normal) > 1e-6
        };
        !self.obstacles[contact.obstacle_index]
            .shape
            .is_face_normal(contact.normal)
            && self.find_contacts(SUPPORT_DISTANCE, |_| true).any(covers)
    }

    /// Returns the ground that one contact gives.
    ///
    /// A round shape touches the edge of a step at a steep angle. Such a contact is ground if the top
    /// of the step is walkable and at most `step_height` above the floor before it.
    pub fn classify_ground(&self, contact: Hit, approach: Approach) -> Option<Ground> {
        let obstacle = &self.obstacles[contact.obstacle_index];
        if self.is_walkable(contact.normal) {
            let is_face =
                contact.normal.y > 0.99999 || obstacle.shape.is_face_normal(contact.normal);
            let top = (!is_face).then(|| self.probe_top(contact, PROBE_INSETS[0]));
            let normal = top.flatten().map_or(contact.normal, |top| top.normal);
            let ground = Ground::from_hit(contact);
            return Some(Ground { normal, ..ground });
        }
        if contact.normal.y < 0.005 || obstacle.is_light {
            return None;
        }
        let top = (PROBE_INSETS.iter()).find_map(|&inset| self.probe_top(contact, inset))?;
        let inward = -get_outward_direction(contact);
        let tread = (inward * self.max_slope.cos()).with_y(self.max_slope.sin()) * MIN_TREAD_LENGTH;
        let step = Ground {
            contact,
            normal: top.normal,
            height: top.point.y,
        };
        let floor_height = approach.filter(|(_, motion)| motion.dot(inward) > 0.0);
        let is_step = self.is_within_step_height(step, floor_height.map(|(height, _)| height))
            && self.probe(top.point + DVec3::Y * 0.01, tread).is_none();
        is_step.then_some(step)
    }

    /// Returns true if `step` is at most `step_height` above `floor_height`, or above a walkable
    /// surface that is beside its edge or under the character.
    pub fn is_within_step_height(&self, step: Ground, floor_height: Option<f64>) -> bool {
        let min_height = step.height - self.step_height - STEP_HEIGHT_TOLERANCE;
        let edge = step.contact.point;
        let beside_edge = edge + get_outward_direction(step.contact) * PROBE_OUTSET;
        let is_floor = |start: DVec3| {
            let start = start.with_y(edge.y + 2.0 * PROBE_RADIUS);
            let motion = DVec3::Y * (min_height - start.y).min(0.0);
            (self.probe(start, motion)).is_some_and(|hit| self.is_walkable(hit.normal))
        };
        floor_height.is_some_and(|height| height >= min_height)
            || is_floor(beside_edge)
            || is_floor(self.shape.position)
    }

    /// Returns the walkable surface that is `inset` behind the point of `contact`.
    fn probe_top(&self, contact: Hit, inset: f64) -> Option<Hit> {
        let outward = get_outward_direction(contact);
        let height = (2.5 * inset).min(self.step_height) + 0.02;
        let start = contact.point + DVec3::Y * height + outward * PROBE_OUTSET;
        let across = -outward * (PROBE_OUTSET + inset);
        if self.probe(start, across).is_some() {
            return None;
        }
        self.probe(start + across, DVec3::NEG_Y * (height + 0.03))
            .filter(|top| top.fraction > 0.0 && self.is_walkable(top.normal))
    }

    fn probe(&self, start: DVec3, motion: DVec3) -> Option<Hit> {
        self.cast(&Convex::new_sphere(start, PROBE_RADIUS), motion)
    }
}

/// Returns the horizontal unit vector from the obstacle of `contact` towards the character.
fn get_outward_direction(contact: Hit) -> DVec3 {
    contact.normal.with_y(0.0).normalize_or_zero()
}
