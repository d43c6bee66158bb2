//! Properties of the character controller on random geometry, at 30, 60 and 144 Hz.

use std::f32::consts::TAU;

use camshaft_assets::Shape;
use camshaft_math::{Quat, Transform, Vec3, vec3};
use camshaft_physics::{Body, CastFilter, Character, Collider, Primitive};
use camshaft_scene::Entity;
use fastrand::Rng;

use crate::{BOX_KINDS, BoxKind, Lab, STEP_RATES, create_model, sample_range};

const SEED_COUNT: u64 = 24;
/// A cylinder on uneven tiles, and a capsule at the diagonal of a steep face.
const REGRESSION_SEEDS: [u64; 2] = [35, 83];

/// One random trial. Its geometry is built in a frame with a random position and heading.
struct Trial {
    lab: Lab,
    random: Rng,
    frame: Transform,
    kind: BoxKind,
    hero: Entity,
    radius: f32,
    label: String,
}

fn run_trials(run_trial: impl Fn(&mut Trial)) {
    for (seed, step_rate) in (0..SEED_COUNT)
        .chain(REGRESSION_SEEDS)
        .flat_map(|seed| STEP_RATES.map(|rate| (seed, rate)))
    {
        let mut random = Rng::with_seed(seed);
        let mut sample = |min, max| sample_range(&mut random, min, max);
        let position = vec3(
            sample(-200.0, 200.0),
            sample(-20.0, 20.0),
            sample(-200.0, 200.0),
        );
        let frame = Transform::from_position(position).with_euler(sample(0.0, TAU), 0.0, 0.0);
        let radius = sample(0.2, 0.5);
        let collider = match seed % 5 {
            0 => Collider::cylinder(radius, 1.8),
            _ => Collider::capsule(radius, 1.8),
        };
        let mut lab = Lab {
            step_rate: Some(step_rate),
            ..Lab::default()
        };
        let hero = lab
            .scene
            .spawn((Character::default(), collider.at(0.0, 0.9, 0.0), frame));
        let kind = BOX_KINDS[seed as usize % BOX_KINDS.len()];
        let label = format!("seed {seed}, {step_rate} Hz, {kind:?}, radius {radius}");
        run_trial(&mut Trial {
            lab,
            random,
            frame,
            kind,
            hero,
            radius,
            label,
        });
    }
}

impl Trial {
    fn sample(&mut self, min: f32, max: f32) -> f32 {
        sample_range(&mut self.random, min, max)
    }

    fn spawn_boxes(&mut self, boxes: &[[Vec3; 2]]) {
        self.lab.spawn_boxes(self.kind, self.frame, boxes);
    }

    fn get_character(&mut self) -> &mut Character {
        self.lab.get_character(self.hero)
    }

    fn set_walk(&mut self, velocity: Vec3) {
        self.get_character().walk = self.frame.rotation * velocity;
    }

    fn get_position(&self) -> Vec3 {
        self.frame.rotation.inverse() * (self.lab.position(self.hero) - self.frame.position)
    }

    /// Walks for `seconds`, and asserts that it is grounded after each step. Returns the displacement.
    fn walk_grounded(&mut self, velocity: Vec3, seconds: f32) -> Vec3 {
        self.set_walk(velocity);
        let start = self.get_position();
        for _ in 0..(seconds / self.lab.get_delta()).round() as u32 {
            self.lab.step();
            let (label, position) = (self.label.clone(), self.get_position());
            assert!(
                self.get_character().is_grounded(),
                "{label}: airborne at {position}, walking at {velocity}"
            );
        }
        self.get_position() - start
    }

    #[track_caller]
    fn assert_close(&self, actual: Vec3, expected: Vec3, tolerance: f32) {
        assert!(
            actual.distance(expected) <= tolerance,
            "{}: got {actual}, expected {expected}",
            self.label
        );
    }
}

const FLOOR: [Vec3; 2] = [vec3(-40.0, -1.0, -40.0), vec3(40.0, 0.0, 40.0)];

/// Returns a duration that is a whole number of steps at every rate, and at least `seconds`.
fn round_duration(seconds: f32) -> f32 {
    (seconds * 6.0).ceil() / 6.0
}

#[test]
fn stairs_up_to_step_height_are_walked_at_full_speed_and_grounded() {
    run_trials(|trial| {
        let step_height = trial.sample(0.15, 1.0);
        trial.get_character().step_height = step_height;
        let (mut boxes, mut x, mut height) = (vec![FLOOR], 1.0, 0.0);
        for index in 0..6 {
            let riser = if index == 2 {
                step_height
            } else {
                trial.sample(0.02, step_height)
            };
            boxes.push([vec3(x, height, -40.0), vec3(40.0, height + riser, 40.0)]);
            (x, height) = (x + trial.sample(0.25, 0.7).max(riser * 0.6), height + riser);
        }
        trial.spawn_boxes(&boxes);
        let (speed, angle) = (trial.sample(0.5, 10.0), trial.sample(-1.0, 1.0));
        let velocity = Quat::from_rotation_y(angle) * Vec3::X * speed;
        let seconds = round_duration((x + 1.0) / velocity.x);
        trial.walk_grounded(Vec3::ZERO, 1.0 / 6.0);
        let displacement = trial.walk_grounded(velocity, seconds);
        trial.assert_close(
            displacement,
            (velocity * seconds).with_y(height),
            0.02 * speed * seconds,
        );
        let displacement = trial.walk_grounded(-velocity, seconds);
        trial.assert_close(
            displacement,
            -(velocity * seconds).with_y(height),
            0.02 * speed * seconds,
        );
    });
}

#[test]
fn a_ledge_above_step_height_is_a_wall_to_slide_along() {
    run_trials(|trial| {
        let step_height = trial.sample(0.2, 1.0);
        trial.get_character().step_height = step_height;
        let height = step_height + trial.sample(0.02, 0.3);
        trial.spawn_boxes(&[FLOOR, [vec3(1.0, 0.0, -40.0), vec3(9.0, height, 40.0)]]);
        let velocity = vec3(trial.sample(1.0, 10.0), 0.0, trial.sample(-5.0, 5.0));
        let displacement = trial.walk_grounded(velocity, 1.5);
        trial.assert_close(
            displacement.with_x(0.0),
            vec3(0.0, 0.01, velocity.z * 1.5),
            0.02,
        );
        assert!(displacement.x < 1.0 - trial.radius / 2.0, "{}", trial.label);
    });
}

#[test]
fn stairs_are_climbed_while_pressing_against_a_wall() {
    run_trials(|trial| {
        let mut boxes = vec![FLOOR, [vec3(-9.0, 0.0, 0.6), vec3(40.0, 9.0, 2.0)]];
        for index in (1..=5).map(|index| index as f32) {
            boxes.push([
                vec3(1.0 + 0.3 * index, 0.0, -9.0),
                vec3(40.0, 0.25 * index, 0.6),
            ]);
        }
        trial.spawn_boxes(&boxes);
        let velocity = vec3(trial.sample(2.0, 6.0), 0.0, trial.sample(1.0, 5.0));
        let displacement = trial.walk_grounded(velocity, 2.0);
        trial.assert_close(
            displacement,
            vec3(2.0 * velocity.x, 1.26, 0.59 - trial.radius),
            0.15,
        );
    });
}

#[test]
fn speed_along_a_walkable_slope_is_constant_and_a_still_character_stays() {
    run_trials(|trial| {
        let tilt = Quat::from_rotation_z(trial.sample(0.0, 45.0).to_radians());
        let slope = trial.frame.with_rotation(trial.frame.rotation * tilt);
        trial.lab.spawn_boxes(trial.kind, slope, &[FLOOR]);
        trial.lab.run(0.5);
        let speed = trial.sample(0.5, 10.0);
        for _ in 0..3 {
            let heading = Quat::from_rotation_y(trial.sample(0.0, TAU)) * Vec3::X;
            let displacement = trial.walk_grounded(heading * speed, 1.0);
            let normal = tilt * Vec3::Y;
            let direction = heading.with_y(-heading.dot(normal) / normal.y).normalize();
            trial.assert_close(displacement, direction * speed, 0.005 + 0.002 * speed);
        }
        let displacement = trial.walk_grounded(Vec3::ZERO, 1.0);
        trial.assert_close(displacement, Vec3::ZERO, 1e-3);
    });
}

#[test]
fn a_steep_slope_is_not_climbed_by_walking_or_by_jumping() {
    run_trials(|trial| {
        let tilt = Quat::from_rotation_z(trial.sample(48.0, 85.0).to_radians());
        let position = trial.frame.transform_point(Vec3::X);
        let slope = Transform::from_position(position).with_rotation(trial.frame.rotation * tilt);
        trial.lab.spawn_boxes(trial.kind, slope, &[FLOOR]);
        trial.spawn_boxes(&[FLOOR]);
        let velocity = vec3(trial.sample(1.0, 10.0), 0.0, trial.sample(-4.0, 4.0));
        let displacement = trial.walk_grounded(velocity, 1.5);
        trial.assert_close(
            displacement.with_x(0.0),
            vec3(0.0, 0.01, velocity.z * 1.5),
            0.02,
        );
        for _ in 0..(3.0 / trial.lab.get_delta()) as u32 {
            trial.get_character().jump(4.0);
            trial.lab.step();
            // A jump at 4 m/s rises 0.82 m.
            assert!(
                trial.get_position().y < 0.85,
                "{}: {}",
                trial.label,
                trial.get_position()
            );
        }
    });
}

#[test]
fn seams_in_floors_and_walls_do_not_change_the_velocity() {
    run_trials(|trial| {
        let (size, mut boxes) = (trial.sample(0.5, 1.5), Vec::new());
        let gap = vec3(1.0, 0.0, 1.0) * trial.sample(0.0, 0.002);
        for (column, row) in (-2..12).flat_map(|column| (-2..3).map(move |row| (column, row))) {
            let corner = vec3(column as f32, 0.0, row as f32) * size;
            let top = if row == 2 {
                3.0
            } else {
                trial.sample(-0.002, 0.002)
            };
            boxes.push([corner.with_y(-1.0) + gap, corner + vec3(size, top, size)]);
        }
        trial.spawn_boxes(&boxes);
        let velocity = vec3(trial.sample(2.0, 10.0), 0.0, trial.sample(2.0, 4.0)) * size;
        let displacement = trial.walk_grounded(velocity, 1.0);
        let expected = vec3(velocity.x, 0.01, 2.0 * size - trial.radius - 0.01);
        trial.assert_close(displacement, expected, 0.01 + 0.005 * velocity.x);
    });
}

#[test]
fn a_rider_moves_relative_to_its_platform_as_it_would_on_the_ground() {
    run_trials(|trial| {
        let deck = (
            Body::kinematic(),
            Collider::cuboid(12.0, 0.2, 12.0).at(0.0, -0.1, 0.0),
        );
        let platform = trial.lab.scene.spawn((deck.0, deck.1, trial.frame));
        if trial.random.bool() {
            trial
                .lab
                .scene
                .set_parent_in_place(trial.hero, platform)
                .unwrap();
        }
        trial.walk_grounded(Vec3::X * 2.0, 1.0);
        let amplitude = Vec3::from_array([(); 3].map(|()| trial.sample(-8.0, 8.0)));
        let (frequency, spin) = (trial.sample(0.5, 3.0), trial.sample(-2.0, 2.0));
        let walk = vec3(trial.sample(-2.0, 1.0), 0.0, trial.sample(-2.0, 2.0));
        let (delta, mut transform) = (trial.lab.get_delta(), trial.frame);
        for index in 1..=(2.0 / delta).round() as u32 {
            let time = index as f32 * delta;
            transform.position = trial.frame.position + amplitude * (frequency * time).sin();
            transform.rotation = trial.frame.rotation * Quat::from_rotation_y(spin * time);
            *trial.lab.scene.transform_mut(platform).unwrap() = transform;
            trial.get_character().walk = transform.rotation * walk;
            trial.lab.step();
            assert_eq!(
                trial.get_character().ground(),
                Some(platform),
                "{}",
                trial.label
            );
            let expected = transform.transform_point(vec3(2.0, 0.01, 0.0) + walk * time);
            trial.assert_close(trial.lab.position(trial.hero), expected, 0.02);
        }
        let heading = trial
            .lab
            .scene
            .world_transform(trial.hero)
            .unwrap()
            .forward();
        trial.assert_close(heading, transform.forward(), 0.01);
    });
}

#[test]
fn rolling_terrain_is_walked_grounded_at_constant_speed() {
    run_trials(|trial| {
        let (height, frequency) = (trial.sample(0.2, 1.0), trial.sample(0.2, 0.6));
        let terrain = Shape::terrain(40.0, 40, |x, z| {
            height * (frequency * x).sin() * (frequency * z).cos()
        });
        let collider = if trial.random.bool() {
            Collider::mesh()
        } else {
            Collider::heightfield()
        };
        trial
            .lab
            .scene
            .spawn((collider, create_model(terrain), trial.frame));
        trial.lab.run(0.5);
        let velocity =
            Quat::from_rotation_y(trial.sample(0.0, TAU)) * Vec3::X * trial.sample(2.0, 9.0);
        let path_length: f32 = (0..12)
            .map(|_| trial.walk_grounded(velocity, 1.0 / 6.0).length())
            .sum();
        let ratio = path_length / (2.0 * velocity.length());
        assert!((0.98..1.02).contains(&ratio), "{}: {ratio}", trial.label);
    });
}

#[test]
fn random_input_among_random_obstacles_never_penetrates_or_gets_stuck_falling() {
    run_trials(|trial| {
        trial.spawn_boxes(&[FLOOR]);
        for _ in 0..25 {
            let direction = Quat::from_rotation_y(trial.sample(0.0, TAU)) * Vec3::X;
            let offset = (direction * trial.sample(2.2, 5.0)).with_y(trial.sample(-0.5, 1.5));
            let [yaw, pitch, roll] = [(); 3].map(|()| trial.sample(0.0, TAU));
            let transform = Transform::from_position(trial.frame.position + offset)
                .with_euler(yaw, pitch, roll);
            let half = Vec3::from_array([(); 3].map(|()| trial.sample(0.05, 1.0)));
            trial
                .lab
                .spawn_boxes(trial.kind, transform, &[[-half, half]]);
        }
        let (core, delta) = (
            Primitive::Capsule {
                radius: trial.radius - 0.02,
                height: 1.76,
            },
            trial.lab.get_delta(),
        );
        for _ in 0..12 {
            let heading = Quat::from_rotation_y(trial.sample(0.0, TAU)) * Vec3::X;
            let velocity =
                heading * trial.sample(0.0, 9.0) - trial.get_position().with_y(0.0) * 0.5;
            trial.set_walk(velocity);
            if trial.random.bool() {
                trial.get_character().jump(5.0);
            }
            for _ in 0..(0.5 / delta) as u32 {
                let (previous, rise) = (trial.get_position(), trial.get_character().rise);
                trial.lab.step();
                let center = trial.lab.position(trial.hero) + Vec3::Y * 0.9;
                let filter = CastFilter::except(trial.hero);
                let overlaps = trial
                    .lab
                    .physics
                    .overlaps(core, center, Quat::IDENTITY, filter);
                let (label, position) = (&trial.label, trial.get_position());
                assert!(
                    overlaps.is_empty() && position.y > 0.0,
                    "{label}: inside at {position}"
                );
                let max_distance = (velocity.length() + rise.abs() + 1.0) * delta + 0.03;
                assert!(
                    (position - previous).with_y(0.0).length() < max_distance,
                    "{label}: jumped to {position}"
                );
                assert!(rise > -14.0, "{label}: falls at {rise} m/s at {position}");
            }
        }
    });
}

#[test]
fn the_edges_in_a_finely_triangulated_steep_slope_give_no_foothold() {
    run_trials(|trial| {
        let gradient = trial.sample(48.0, 55.0).to_radians().tan();
        let terrain = Shape::terrain(12.0, 24, |x, _| (x - 1.0).max(0.0) * gradient);
        (trial.lab.scene).spawn((Collider::mesh(), create_model(terrain), trial.frame));
        let velocity = vec3(trial.sample(1.0, 8.0), 0.0, trial.sample(-2.0, 2.0));
        trial.set_walk(velocity);
        for index in 0..(2.5 / trial.lab.get_delta()) as u32 {
            if index > 30 {
                trial.get_character().jump(4.0);
            }
            trial.lab.step();
            let (is_grounded, position) =
                (trial.get_character().is_grounded(), trial.get_position());
            assert!(
                position.y < if is_grounded { 0.02 } else { 0.85 },
                "{}: {position}",
                trial.label
            );
        }
    });
}
