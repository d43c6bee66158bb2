//! Entity ids across scenes.

use std::collections::HashSet;

use camshaft_scene::{Emitter, Entity, Scene};

use crate::support::{Mirror, Outcome};

#[test]
fn scenes_that_are_used_in_turn_never_issue_the_same_id() -> Outcome {
    let mut scenes = [Scene::create_initial(), Scene::new(), Scene::default()];
    let survivors = scenes.each_mut().map(|scene| scene.spawn(()));
    let mut issued_ids = HashSet::from(survivors);
    // One slot is reused often enough to exhaust several blocks of generations.
    for _ in 0..7000 {
        for scene in &mut scenes {
            let entity = scene.spawn(());
            assert!(issued_ids.insert(entity), "{entity:?} was issued twice");
            scene.despawn(entity)?;
        }
    }
    for (scene, own_id) in scenes.iter().zip(survivors) {
        let valid_ids = issued_ids.iter().filter(|&&id| scene.contains(id));
        assert_eq!(Vec::from_iter(valid_ids), [&own_id]);
    }
    Ok(())
}

#[test]
fn ids_from_another_process_are_not_issued_after_they_are_reserved() {
    // An id of an initial scene, and one that this process would reach 50 scenes later.
    let later_id = Scene::new().spawn(()).to_bits() + ((50 * 4096) << 32);
    let saved_ids = [1 << 32, later_id].map(Entity::from_bits);
    let mut scene = Scene::create_initial();
    scene.reserve_ids(saved_ids);
    assert!(!saved_ids.contains(&scene.spawn(())));
    assert!((0..100).all(|_| !saved_ids.contains(&Scene::new().spawn(()))));
}

#[test]
fn initial_scenes_issue_the_same_ids_in_every_run() {
    Scene::new().spawn(());
    assert_eq!(Scene::create_initial().spawn(()).to_bits(), 1 << 32);
}

#[test]
fn unseeded_particles_are_the_same_in_every_scene() {
    let [first, second, third] =
        [Scene::create_initial(), Scene::new(), Scene::new()].map(|mut scene| {
            scene.spawn(Emitter::sparks());
            (0..10).for_each(|_| scene.advance(0.02));
            let mut mirror = Mirror::default();
            let particles = &mirror.follow(&mut scene).changes.particles;
            Vec::from_iter(particles.iter().map(|particle| particle.position))
        });
    assert!(!first.is_empty() && first == second && first == third);
}
