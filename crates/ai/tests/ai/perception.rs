use camshaft_ai::glam::{Vec3, vec3};
use camshaft_ai::*;

use crate::support::at;

const ME: u32 = 0;

fn watcher() -> Perception<u32> {
    Perception::new(ME, Senses::default())
}

/// One second at the origin, facing -Z, with a wall that hides everything beyond x = 5.
fn step(perception: &mut Perception<u32>, report: impl FnOnce(&mut Stimuli<u32>)) {
    let mut stimuli = Stimuli::new();
    report(&mut stimuli);
    stimuli.publish();
    perception.update(&stimuli, Vec3::ZERO, Vec3::NEG_Z, 1.0, |s| {
        s.position.x < 5.0
    });
}

#[test]
fn sight_needs_range_cone_and_a_clear_line() {
    let cases = [
        (at(0.0, -19.9), true),
        (at(0.0, -20.1), false),
        (at(-1.7, -1.0), true),
        (at(-1.8, -1.0), false),
        (at(0.0, 1.0), false),
        (at(6.0, -10.0), false),
        (Vec3::ZERO, true),
        (Vec3::NAN, false),
    ];
    for (position, seen) in cases {
        let mut perception = watcher();
        step(&mut perception, |stimuli| {
            stimuli.show(1, position);
            stimuli.show(ME, Vec3::ZERO);
        });
        assert_eq!(perception.sees(1), seen, "{position}");
        assert!(!perception.sees(ME));
    }
}

#[test]
fn sound_falls_with_the_square_of_distance() {
    let mut perception = watcher();
    step(&mut perception, |stimuli| {
        stimuli.sound(1, at(0.0, 5.0), 1.0);
        stimuli.sound(2, at(0.0, 10.1), 1.0);
        stimuli.sound(3, at(900.0, 0.0), 10_000.0);
    });
    let heard = [1, 2, 3].map(|id| perception.last_known(id).map(|m| m.strength));
    assert_eq!(heard, [Some(0.04), None, Some(1.0 / 81.0)]);
    assert_eq!(perception.latest(Sense::Sound).unwrap().source, 1);
}

#[test]
fn only_the_victim_feels_damage_and_hits_add_up() {
    let mut perception = watcher();
    step(&mut perception, |stimuli| {
        stimuli.damage(ME, 1, at(500.0, 0.0), 3.0);
        stimuli.damage(7, 2, at(1.0, 0.0), 9.0);
        stimuli.damage(ME, 1, at(500.0, 0.0), 4.0);
    });
    let [hit] = perception.memories() else {
        panic!()
    };
    assert_eq!(
        (hit.source, hit.sense, hit.strength),
        (1, Sense::Damage, 7.0)
    );
    assert_eq!(hit.position, at(500.0, 0.0));
}

#[test]
fn a_memory_keeps_the_last_known_position_fades_and_survives_a_save() {
    let mut perception = watcher();
    step(&mut perception, |stimuli| {
        _ = stimuli.show(1, at(0.0, -3.0))
    });
    step(&mut perception, |stimuli| {
        _ = stimuli.show(1, at(0.0, -4.0))
    });
    for age in 1..5 {
        step(&mut perception, |stimuli| {
            _ = stimuli.show(1, at(9.0, -9.0))
        });
        perception = serde_json::from_str(&serde_json::to_string(&perception).unwrap()).unwrap();
        let memory = perception.last_known(1).unwrap();
        assert_eq!((memory.position, memory.age), (at(0.0, -4.0), age as f32));
        assert!((memory.confidence - (1.0 - 0.2 * age as f32)).abs() < 1e-6);
        assert!(!perception.sees(1));
    }
    step(&mut perception, |_| ());
    assert_eq!(perception.last_known(1), None);
}

#[test]
fn a_full_memory_keeps_the_nearest_of_the_groups_that_matter() {
    let mut perception = watcher();
    (perception.senses.max_memories, perception.senses.groups) = (3, 0b01);
    step(&mut perception, |stimuli| {
        for id in (1..15).rev() {
            stimuli.show(id, at(0.0, -(id as f32))).groups = 1 << (id % 2);
        }
    });
    let seen: Vec<_> = (1..15).filter(|&id| perception.sees(id)).collect();
    assert_eq!(seen, [2, 4, 6, 8, 10, 12, 14]);
    step(&mut perception, |_| ());
    let remembered: Vec<_> = (1..15)
        .filter(|&id| perception.last_known(id).is_some())
        .collect();
    assert_eq!(remembered, [2, 4, 6]);
}

#[test]
fn a_crowd_evicts_nothing_that_is_in_sight() {
    const PLAYER: u32 = 1000;
    for crowd_size in [16, 200] {
        let mut perception = watcher();
        for _ in 0..3 {
            step(&mut perception, |stimuli| {
                for id in 1..=crowd_size {
                    let position = at(id as f32 * 0.01, -5.0);
                    stimuli.show(id, position);
                    stimuli.sound(id, position, 0.5);
                }
                stimuli.show(PLAYER, at(0.0, -8.0));
                stimuli.show(PLAYER, at(0.0, -8.1));
                stimuli.damage(ME, PLAYER, at(0.0, -8.0), 1.0);
            });
            assert!(
                (1..=crowd_size)
                    .chain([PLAYER])
                    .all(|id| perception.sees(id))
            );
            assert_eq!(perception.latest(Sense::Damage).unwrap().source, PLAYER);
            let expected_count = (crowd_size + 1) + (crowd_size + 1).min(32);
            assert_eq!(perception.memories().len(), expected_count as usize);
        }
    }
}

#[test]
fn queries_by_radius_agree_with_brute_force() {
    let mut stimuli = Stimuli::new();
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (count, extent) = (rng.usize(..400), 10f32.powi(rng.i32(-1..6)));
        let mut point = || (vec3(rng.f32(), 0.5 + 0.1 * rng.f32(), rng.f32()) - 0.5) * extent;
        let points: Vec<_> = (0..count).map(|_| point()).collect();
        for (id, &position) in points.iter().enumerate() {
            match id % 3 {
                0 => stimuli.sound(id, position, id as f32),
                _ => stimuli.show(id, position),
            };
        }
        stimuli.publish();
        for radius in [0.0, 3.0, 20.0, 0.1 * extent, f32::INFINITY] {
            let (center, mut found) = (point(), Vec::new());
            stimuli.visit_near(center, radius, |stimulus| found.push(stimulus.source));
            found.sort_unstable();
            let near = (0..count).filter(|&id| points[id].distance(center) <= radius);
            assert_eq!(found, near.collect::<Vec<_>>(), "seed {seed}");
        }
    }
}
