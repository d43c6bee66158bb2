//! The level. Its model holds only shapes and names; this module gives the names their meaning.

use camshaft::{
    ai::{NavMesh, NavPath, PathSettings},
    prelude::*,
};

use crate::{
    content::{Content, loaded},
    daylight::AfterDark,
    people,
};

/// What a car can knock over, with its mass.
const LOOSE: [(&str, f32); 5] = [
    ("Lamp post", 70.0),
    ("Bench", 40.0),
    ("Crate", 18.0),
    ("Bin", 12.0),
    ("Cone", 3.0),
];

/// A component of ground that is slow and dusty.
pub struct Unpaved;

pub struct Town {
    /// The centre line of the closed road, from the start line.
    pub circuit: Vec<Vec3>,
    /// The corners of the loop that each patrol drives.
    pub beats: Vec<Vec<Vec3>>,
    /// The X and Z that the map's picture covers.
    pub map_area: Rect,
    root: Entity,
    roads: Handle<NavMesh>,
}

impl Town {
    /// Replaces the scene with a fresh town and its people.
    pub fn spawn(cx: &mut Context, content: &Content) -> Result<Self> {
        let scene = &mut cx.scene;
        scene.clear();
        let root = scene.spawn(content.town.clone());
        let mut beats = Vec::new();
        for node in scene.model_nodes(root).to_vec() {
            furnish(scene, node)?;
            if scene.name(node) == Some("Beat") {
                beats.push(points_of(scene, node)?);
            }
        }
        let map = scene.transform(scene.find_in(root, "Map")?)?;
        let circuit = points_of(scene, scene.find_in(root, "Circuit")?)?;
        people::populate(cx, content)?;
        Ok(Self {
            circuit,
            beats,
            map_area: Rect::centered(map.position.xz(), map.scale.xz()),
            root,
            roads: content.roads.clone(),
        })
    }

    /// A place to stop at, with its door on the right.
    pub fn address(&self, scene: &Scene, name: &str) -> Result<Transform> {
        Ok(scene.transform(scene.find_in(self.root, name)?)?)
    }

    pub fn nearest_road(&self, point: Vec3) -> Vec3 {
        let level = point.with_y(0.0);
        loaded(&self.roads)
            .nearest_point(level, &from_anywhere())
            .unwrap_or(Vec3::ZERO)
    }

    /// The shortest way by road, between the points of it that are nearest to the two ends.
    pub fn find_route(&self, from: Vec3, to: Vec3, route: &mut NavPath) {
        // With no road in reach the route is left empty, and nobody follows it.
        _ = loaded(&self.roads).find_path(
            from.with_y(0.0),
            to.with_y(0.0),
            &from_anywhere(),
            route,
        );
    }
}

fn from_anywhere() -> PathSettings {
    PathSettings::default().with_snap_distance(1000.0)
}

/// Gives one node of the model the components that its name calls for.
fn furnish(scene: &mut Scene, node: Entity) -> Result {
    let at_rest = Body::dynamic().with_damping(0.1, 0.6).asleep();
    match scene.name(node).unwrap_or_default() {
        "Ground" | "Lawn" => scene.add_all(node, (Collider::mesh(), Unpaved, NoShadow))?,
        "Road" => scene.add_all(node, (Collider::mesh(), NoShadow))?,
        "Pavement" => scene.add_all(node, (Collider::hull(), NoShadow))?,
        "Ramp" => scene.add(node, Collider::hull().with_friction(0.1))?,
        "Ball" => scene.add_all(
            node,
            (
                Collider::sphere(1.0).with_mass(40.0).with_bounce(0.7),
                at_rest,
            ),
        )?,
        "Bulb" => {
            let light = Light::point(Color::hex(0xFFD9A0), 26.0).with_range(20.0);
            scene.add_all(node, (light, AfterDark))?;
        }
        "Spout" => scene.add(node, spray())?,
        // A unit box that is scaled to the shape of its parent.
        "Solid" => {
            let mut collider = Collider::cube(1.0);
            if let Some(parent) = scene.parent(node)
                && let Some(&(_, mass)) = LOOSE
                    .iter()
                    .find(|(name, _)| scene.name(parent) == Some(name))
            {
                collider = collider.with_mass(mass);
                scene.add(parent, at_rest)?;
            }
            scene.add(node, collider)?;
        }
        _ => {}
    }
    Ok(())
}

fn spray() -> Emitter {
    let mut spray = Emitter::dust().with_rate(90.0);
    (spray.direction, spray.spread, spray.radius) = (Vec3::Y, 0.35, 0.05);
    (spray.acceleration, spray.drag) = (Vec3::NEG_Y * 9.8, 0.0);
    (spray.speed, spray.lifetime) = (4.5..5.5, 1.2..1.4);
    spray.size = vec![0.15, 0.5];
    spray.color = [0.9, 0.3]
        .map(|alpha| Color::hex(0xDDF2FF).with_alpha(alpha))
        .into();
    spray
}

fn points_of(scene: &Scene, line: Entity) -> Result<Vec<Vec3>> {
    scene
        .children(line)
        .map(|point| Ok(scene.world_position(point)?))
        .collect()
}
