//! The patrol cars. In each step they sense the player, tick their tree, and drive where it says.

mod officer;

use std::f32::consts::TAU;

use camshaft::{ai::*, bail, prelude::*};

use officer::Suspect;
pub use officer::{Duty, Officer, leaves};

use crate::{
    car::{Car, Make, Pilot},
    content::{Content, loaded},
    player::Player,
    town::Town,
};

/// In metres a second: 60 km/h.
pub const SPEED_LIMIT: f32 = 60.0 / 3.6;
/// Seconds that a chasing patrol must stay beside a stopped player.
const ARREST_TIME: f32 = 3.0;
/// Seconds for which anyone who sees the player still blames them for a crash.
const BLAME_TIME: f32 = 2.5;
const EYE: Vec3 = vec3(0.0, 1.3, 0.0);
const WALLS: CastFilter = CastFilter {
    dynamic: false,
    ..CastFilter::SOLIDS
};

pub struct Patrols {
    /// Rises from 0 to 1 while the player is cornered.
    pub arrest: f32,
    units: Vec<Patrol>,
    stimuli: Stimuli<Entity>,
    blame: f32,
}

struct Patrol {
    car: Car,
    officer: Officer,
    pilot: Pilot,
    route: NavPath,
    siren: Entity,
    beacons: [Entity; 2],
}

impl Patrols {
    pub fn spawn(scene: &mut Scene, content: &Content, town: &Town) -> Result<Self> {
        let units = town
            .beats
            .iter()
            .map(|beat| Patrol::spawn(scene, content, beat));
        Ok(Self {
            arrest: 0.0,
            units: units.collect::<Result<_>>()?,
            stimuli: Stimuli::new(),
            blame: 0.0,
        })
    }

    /// The most alarmed of their duties.
    pub fn alert(&self) -> Duty {
        self.units
            .iter()
            .map(|unit| unit.officer.duty)
            .max()
            .unwrap_or_default()
    }

    pub fn whereabouts(&self) -> impl Iterator<Item = (Vec3, Duty)> {
        self.units
            .iter()
            .map(|unit| (unit.officer.position, unit.officer.duty))
    }

    /// Call it in each fixed step.
    pub fn update(
        &mut self,
        cx: &mut Context,
        content: &Content,
        town: &Town,
        player: &Player,
    ) -> Result {
        let (suspect, delta) = (self.expose(cx, player)?, cx.time.delta());
        let (tree, position) = (
            loaded(&content.patrol_tree),
            player.car.place(&cx.scene)?.position,
        );
        let mut cornered = false;
        for unit in &mut self.units {
            unit.sense(cx, &self.stimuli, suspect)?;
            tree.tick(cx.scene.get_mut(unit.car.body)?, &mut unit.officer, delta);
            unit.drive(cx, town)?;
            unit.signal(cx)?;
            cornered |= unit.officer.duty == Duty::Chasing
                && unit.officer.position.distance(position) < 9.0;
        }
        let change = if cornered && suspect.speed < 3.0 {
            delta
        } else {
            -2.0 * delta
        };
        self.arrest = (self.arrest + change / ARREST_TIME).clamp(0.0, 1.0);
        Ok(())
    }

    /// Publishes what can be seen and heard of the player.
    fn expose(&mut self, cx: &Context, player: &Player) -> Result<Suspect> {
        let car = &player.car;
        let (position, speed) = (car.place(&cx.scene)?.position, car.speed(&cx.scene)?.abs());
        let crash = car
            .impact(&cx.physics)
            .is_some_and(|impact| impact.speed > 5.0 && impact.normal.y.abs() < 0.7);
        self.blame = if crash {
            BLAME_TIME
        } else {
            self.blame - cx.time.delta()
        };

        // How many metres each noise carries. Loudness 1 carries 10.
        let carry = match () {
            _ if player.controls.horn => 90.0,
            _ if crash => 60.0,
            _ => 5.0 * (speed - SPEED_LIMIT),
        };
        if carry > 0.0 {
            self.stimuli
                .sound(car.body, position, (carry / 10.0).powi(2));
        }
        self.stimuli.show(car.body, position + EYE);
        self.stimuli.publish();
        Ok(Suspect {
            speed,
            is_offending: speed > SPEED_LIMIT || self.blame > 0.0,
        })
    }
}

impl Patrol {
    fn spawn(scene: &mut Scene, content: &Content, beat: &[Vec3]) -> Result<Self> {
        let &[next, .., last] = beat else {
            bail!("a beat of the town has fewer than two corners");
        };
        let place = Transform::from_position(last.move_towards(next, 15.0)).looking_at(next);
        let car = Car::spawn(scene, content, Make::Patrol, place)?;
        // As a component, its state shows in the F3 overlay.
        scene.add(car.body, TreeState::new())?;
        let siren = SoundEmitter::looping(&content.sounds.siren).with_volume(0.0);
        let siren = scene.spawn_child(car.body, siren.with_reach(Reach::inverse(14.0, 220.0)))?;
        let mut beacon = |name, color| -> Result<Entity> {
            let beacon = scene.find_in(car.body, name)?;
            let light = Light::point(Color::hex(color), 22.0).with_range(24.0);
            scene.spawn_child(beacon, (light, Transform::at(0.0, 2.2, 0.0)))?;
            scene.set_visible(beacon, false)?;
            Ok(beacon)
        };
        Ok(Self {
            beacons: [
                beacon("Red beacon", 0xFF2818)?,
                beacon("Blue beacon", 0x3068FF)?,
            ],
            officer: Officer::new(car.body, beat.to_vec()),
            pilot: Pilot::default(),
            route: NavPath::new(),
            siren,
            car,
        })
    }

    fn sense(&mut self, cx: &Context, stimuli: &Stimuli<Entity>, suspect: Suspect) -> Result {
        let (place, officer) = (self.car.place(&cx.scene)?, &mut self.officer);
        (officer.position, officer.suspect) = (place.position, suspect);
        // In a pursuit they use their mirrors too.
        officer.perception.senses.field_of_view = if officer.is_pursuing() {
            TAU
        } else {
            TAU / 2.5
        };
        let eye = place.position + EYE;
        officer
            .perception
            .update(stimuli, eye, place.forward(), cx.time.delta(), |seen| {
                let ray = Ray::new(eye, seen.position - eye);
                cx.physics
                    .cast_ray(ray, eye.distance(seen.position), WALLS)
                    .is_none()
            });
        Ok(())
    }

    fn drive(&mut self, cx: &mut Context, town: &Town) -> Result {
        let (place, officer) = (self.car.place(&cx.scene)?, &self.officer);
        if self.car.is_wrecked(&cx.scene)? {
            return self
                .car
                .put_at(&mut cx.scene, town.nearest_road(place.position));
        }
        let gap = officer
            .sighting()
            .map_or(f32::MAX, |seen| seen.distance(place.position));
        let side = (place.position - officer.goal).dot(place.right()).signum();
        let straight = [place.position, officer.goal + place.right() * side * 2.6];
        let (route, top_speed) = if officer.duty == Duty::Chasing && gap < 18.0 {
            // At close quarters it pulls alongside, on the road or off it.
            (&straight[..], officer.top_speed)
        } else {
            town.find_route(place.position, officer.goal, &mut self.route);
            let in_its_lane = officer
                .sighting()
                .is_some_and(|seen| (seen - place.position).dot(place.right()).abs() < 2.2);
            (
                self.route.points(),
                if in_its_lane && gap < 12.0 {
                    0.0
                } else {
                    officer.top_speed
                },
            )
        };
        let controls = self.pilot.follow(
            route,
            place,
            self.car.speed(&cx.scene)?,
            top_speed,
            cx.time.delta(),
        );
        self.car.drive(cx, controls)
    }

    /// Beacons for any alarm, and the siren for a chase.
    fn signal(&self, cx: &mut Context) -> Result {
        let (duty, lit) = (self.officer.duty, (cx.time.elapsed() * 4.0) as usize % 2);
        for (index, beacon) in self.beacons.into_iter().enumerate() {
            cx.scene
                .set_visible(beacon, duty != Duty::Patrolling && index == lit)?;
        }
        cx.scene.get_mut::<SoundEmitter>(self.siren)?.volume = (duty == Duty::Chasing).into();
        Ok(())
    }
}
