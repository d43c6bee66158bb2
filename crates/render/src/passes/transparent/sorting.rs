//! Orders transparent meshes and particle groups from far to near.
//!
//! The depth of an item's centre says little about a large flat one, such as water. Where that order
//! puts something on the wrong side of such a plane, the items are partitioned by the plane.

use camshaft_math::Vec3;
use camshaft_scene::changes::Changes;

use crate::{
    frame::{OrientedBox, ViewVolume},
    gpu_scene::PartInstance,
};

/// Only this many of the largest flat parts are tested.
const MAX_PLANE_COUNT: usize = 8;
/// A part is flat if it is thinner than this fraction of its next smallest side.
const MAX_RELATIVE_THICKNESS: f32 = 0.1;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    /// An index into the parts.
    Part(usize),
    /// An index into [`Changes::particle_groups`].
    Particles(usize),
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub item: Item,
    center: Vec3,
    radius: f32,
    depth: f32,
    /// Breaks ties in the same way in every frame.
    slot: u32,
}

struct Plane {
    item: Item,
    center: Vec3,
    /// From the centre to two adjacent edges.
    half_axes: [Vec3; 2],
}

impl Plane {
    fn new(item: Item, bounds: &OrientedBox) -> Option<Self> {
        let mut axes = [0, 1, 2].map(|index| Vec3::from(bounds.half_axes.col(index)));
        axes.sort_unstable_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        (axes[0].length() < MAX_RELATIVE_THICKNESS * axes[1].length()).then_some(Self {
            item,
            center: bounds.center,
            half_axes: [axes[1], axes[2]],
        })
    }

    fn get_radius(&self) -> f32 {
        self.half_axes[1].length()
    }

    /// Returns the direction from `point` to the camera, and how far along it the plane is.
    fn cast_towards_camera(&self, point: Vec3, volume: &ViewVolume) -> (Vec3, f32) {
        let normal = self.half_axes[0].cross(self.half_axes[1]);
        let direction = volume.get_direction_to_eye(point);
        (
            direction,
            (self.center - point).dot(normal) / direction.dot(normal),
        )
    }

    /// Returns true if `point` is on the side of the plane away from the camera.
    fn is_in_front_of(&self, point: Vec3, volume: &ViewVolume) -> bool {
        let normal = self.half_axes[0].cross(self.half_axes[1]);
        (point - self.center).dot(normal) * volume.get_direction_to_eye(self.center).dot(normal)
            < 0.0
    }

    /// Returns true if `point` and the plane overlap on the screen.
    fn overlaps(&self, point: Vec3, volume: &ViewVolume) -> bool {
        let (direction, distance) = self.cast_towards_camera(point, volume);
        let offset = point + direction * distance - self.center;
        self.half_axes
            .iter()
            .all(|axis| offset.dot(*axis).abs() <= axis.length_squared())
    }
}

#[derive(Default)]
pub struct Sorter {
    entries: Vec<Entry>,
    planes: Vec<Plane>,
    partitioned: Vec<Entry>,
}

impl Sorter {
    /// Returns `parts`, and the particle groups that `volume` sees, in drawing order.
    pub fn sort_items(
        &mut self,
        volume: &ViewVolume,
        parts: &[PartInstance],
        changes: &Changes,
    ) -> &[Entry] {
        let create_entry = |item, center, radius, slot| Entry {
            item,
            center,
            radius,
            depth: volume.get_depth(center),
            slot,
        };
        self.entries.clear();
        self.planes.clear();
        for (index, part) in parts.iter().enumerate() {
            let (item, radius) = (
                Item::Part(index),
                part.bounds.get_aabb().size().length() / 2.0,
            );
            self.entries.push(create_entry(
                item,
                part.bounds.center,
                radius,
                part.draw_instance.slot_and_face,
            ));
            self.planes.extend(Plane::new(item, &part.bounds));
        }
        for (index, group) in changes.particle_groups.iter().enumerate() {
            let particles =
                &changes.particles[group.particles.start as usize..group.particles.end as usize];
            if particles
                .iter()
                .any(|particle| volume.intersects_sphere(particle.position, particle.size))
            {
                self.entries.push(create_entry(
                    Item::Particles(index),
                    group.center,
                    0.0,
                    u32::MAX,
                ));
            }
        }
        (self.entries).sort_unstable_by(|a, b| {
            b.depth
                .total_cmp(&a.depth)
                .then((a.slot, a.item).cmp(&(b.slot, b.item)))
        });

        let compare_sizes = |a: &Plane, b: &Plane| {
            b.get_radius()
                .total_cmp(&a.get_radius())
                .then(a.item.cmp(&b.item))
        };
        if self.planes.len() > MAX_PLANE_COUNT {
            self.planes
                .select_nth_unstable_by(MAX_PLANE_COUNT, compare_sizes);
            self.planes.truncate(MAX_PLANE_COUNT);
        }
        self.planes.sort_unstable_by(compare_sizes);
        // The largest comes last, so that its partition holds.
        while let Some(plane) = self.planes.pop() {
            if self.has_misordered_item(&plane, volume) {
                self.partition_entries(&plane, volume);
            }
        }
        &self.entries
    }

    fn has_misordered_item(&self, plane: &Plane, volume: &ViewVolume) -> bool {
        let mut is_before_plane = true;
        self.entries.iter().any(|entry| {
            is_before_plane &= entry.item != plane.item;
            entry.radius < plane.get_radius() / 2.0
                && plane.is_in_front_of(entry.center, volume) != is_before_plane
                && plane.overlaps(entry.center, volume)
        })
    }

    /// Orders the entries as behind the plane, the plane, and before it. Each side keeps its order.
    fn partition_entries(&mut self, plane: &Plane, volume: &ViewVolume) {
        let get_side = |entry: &Entry| match entry.item == plane.item {
            true => 1,
            false => 2 * u8::from(!plane.is_in_front_of(entry.center, volume)),
        };
        self.partitioned.clear();
        for side in 0..3 {
            self.partitioned
                .extend(self.entries.iter().filter(|entry| get_side(entry) == side));
        }
        std::mem::swap(&mut self.entries, &mut self.partitioned);
    }
}
