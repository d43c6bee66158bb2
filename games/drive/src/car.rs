//! A car, whoever drives it: a body with four child wheels, its lamps, its sounds and its dust.

mod headlights;
mod pilot;
mod sounds;

use camshaft::prelude::*;

pub use pilot::Pilot;

use self::{headlights::Headlights, sounds::Sounds};
use crate::{content::Content, town::Unpaved};

const WHEELS: [&str; 4] = [
    "Front left wheel",
    "Front right wheel",
    "Rear left wheel",
    "Rear right wheel",
];

/// What a driver asks of a car.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    /// From -1 to 1. Against the way that the car rolls, it brakes.
    pub pedals: f32,
    /// From -1, left, to 1.
    pub steer: f32,
    /// Locks the rear wheels.
    pub handbrake: bool,
    /// Whether it is sounding.
    pub horn: bool,
}

impl Controls {
    pub(crate) const PARKED: Self = Self {
        pedals: 0.0,
        steer: 0.0,
        handbrake: true,
        horn: false,
    };
}

pub enum Make {
    Courier,
    Patrol,
}

pub struct Car {
    pub body: Entity,
    headlights: Headlights,
    brake_lights: Entity,
    /// The dark patch underneath, which seats it on the road where no sun casts a shadow.
    shade: Entity,
    /// One emitter behind each rear wheel.
    plumes: Vec<Entity>,
    sounds: Sounds,
}

impl Car {
    pub fn spawn(
        scene: &mut Scene,
        content: &Content,
        make: Make,
        place: Transform,
    ) -> Result<Self> {
        let (name, model, acceleration) = match make {
            Make::Courier => ("Car", &content.car, 8.0),
            Make::Patrol => ("Patrol", &content.patrol_car, 10.0),
        };
        let hull = panel(Collider::cuboid(1.86, 0.62, 4.2).at(0.0, 0.6, 0.0), 1150.0);
        let motion = Body::dynamic().with_damping(0.0, 1.5);
        let body = scene.spawn((Name::new(name), model.clone(), place, motion, hull));
        let cabin = Collider::cuboid(1.25, 0.45, 1.4).at(0.0, 1.14, 0.3);
        scene.spawn_child(body, panel(cabin, 50.0))?;

        let (mut vehicle, mut plumes) = (Vehicle::default(), Vec::new());
        for name in WHEELS {
            let node = scene.find_in(body, name)?;
            let hub = scene.transform(node)?.position;
            vehicle.wheels.push(Wheel::new(hub, hub.y).shown_by(node));
            if hub.z > 0.0 {
                let mut dust = Emitter::dust().with_rate(0.0);
                // It keeps up for long enough to be seen from the chase view.
                dust.inherit_velocity = 0.8;
                plumes
                    .push(scene.spawn_child(body, (dust, Transform::at(hub.x, 0.2, hub.z + 0.3)))?);
            }
        }
        vehicle.acceleration = acceleration;
        scene.add(body, vehicle)?;

        let brake_lights = scene.find_in(body, "Brake lights")?;
        scene.set_visible(brake_lights, false)?;
        Ok(Self {
            body,
            headlights: Headlights::spawn(scene, body)?,
            brake_lights,
            shade: scene.find_in(body, "Shade")?,
            plumes,
            sounds: Sounds::spawn(scene, content, body)?,
        })
    }

    pub fn place(&self, scene: &Scene) -> Result<Transform> {
        Ok(scene.transform(self.body)?)
    }

    /// Negative in reverse.
    pub fn speed(&self, scene: &Scene) -> Result<f32> {
        Ok(scene.get::<Vehicle>(self.body)?.speed())
    }

    /// Call it in each fixed step.
    pub fn drive(&self, cx: &mut Context, controls: Controls) -> Result {
        let mut treads = cx
            .scene
            .get::<Vehicle>(self.body)?
            .wheels
            .iter()
            .filter_map(Wheel::tread);
        let paved = !treads.any(|tread| cx.scene.has::<Unpaved>(tread.ground));

        let vehicle = cx.scene.get_mut::<Vehicle>(self.body)?;
        let braking = controls.pedals * vehicle.speed() < -0.5;
        (vehicle.throttle, vehicle.brake) = if braking {
            (0.0, controls.pedals.abs())
        } else {
            (controls.pedals, 0.0)
        };
        (vehicle.steer, vehicle.handbrake) = (controls.steer, controls.handbrake);
        (vehicle.grip, vehicle.top_speed) = if paved { (1.7, 45.0) } else { (1.2, 28.0) };

        let on_all_wheels = vehicle.wheels.iter().all(|wheel| wheel.tread().is_some());
        cx.scene.set_visible(self.shade, on_all_wheels)?;
        cx.scene.set_visible(self.brake_lights, braking)?;
        self.headlights.follow(cx, self.body)?;
        self.raise_dust(&mut cx.scene, paved)?;
        self.sounds.follow(cx, self.body, paved, controls.horn)?;
        if let Some(impact) = self.impact(&cx.physics) {
            self.sounds.knock(cx, &impact);
            if impact.speed > 5.0 {
                let sparks = Emitter::sparks().once(impact.speed as u32 * 2);
                cx.scene
                    .spawn((sparks, Transform::from_position(impact.point)));
            }
        }
        Ok(())
    }

    /// The hardest knock that the car has just taken.
    pub fn impact(&self, physics: &Physics) -> Option<Contact> {
        let own = physics
            .contacts()
            .filter(|contact| contact.other(self.body).is_some());
        let knocks = own.filter(|contact| contact.began && !contact.trigger);
        knocks.max_by(|a, b| a.speed.total_cmp(&b.speed))
    }

    /// Whether it lies still on its side or its roof, or has left the world.
    pub fn is_wrecked(&self, scene: &Scene) -> Result<bool> {
        let (place, motion) = (self.place(scene)?, scene.get::<Body>(self.body)?);
        Ok(place.position.y < -10.0 || (place.up().y < 0.3 && motion.velocity.length() < 0.2))
    }

    /// Sets it down upright and standing still, with the same heading.
    pub fn put_at(&self, scene: &mut Scene, position: Vec3) -> Result {
        let (yaw, ..) = self.place(scene)?.euler();
        let motion = scene.get_mut::<Body>(self.body)?;
        (motion.velocity, motion.spin) = (Vec3::ZERO, Vec3::ZERO);
        let place = Transform::from_position(position + Vec3::Y * 0.3);
        Ok(scene.teleport(self.body, place.with_euler(yaw, 0.0, 0.0))?)
    }

    /// Smoke from tyres that slide on a road, and dust from any that roll off it.
    fn raise_dust(&self, scene: &mut Scene, paved: bool) -> Result {
        for (side, &plume) in self.plumes.iter().enumerate() {
            let vehicle = scene.get::<Vehicle>(self.body)?;
            let churn = if paved {
                -2.5
            } else {
                vehicle.speed().abs() / 4.0
            };
            let amount = vehicle.wheels[2 + side]
                .tread()
                .map_or(0.0, |tread| tread.slip + churn);
            let emitter = scene.get_mut::<Emitter>(plume)?;
            emitter.rate = (amount * 12.0).clamp(0.0, 70.0);
            if emitter.rate > 0.0 {
                let tone = Color::hex(if paved { 0xF0F0F0 } else { 0xC9B08A });
                emitter
                    .color
                    .iter_mut()
                    .for_each(|key| *key = tone.with_alpha(key.a));
            }
        }
        Ok(())
    }
}

/// Slippery, so that the car glances off walls and lands without digging in.
fn panel(collider: Collider, mass: f32) -> Collider {
    collider.with_mass(mass).with_friction(0.0)
}
