use camshaft::prelude::*;

#[test]
fn headless_runs_mix_in_step_with_the_frames_and_the_camera_listens() -> Result {
    let mut game = Harness::new(|cx| {
        let steady = cx.assets.add(Sound::from_fn(0.1, |_| 0.5));
        let emitter = SoundEmitter::looping(&steady).with_reach(Reach::linear(0.0, 10.0));
        cx.scene.spawn((emitter,));
        Ok(())
    })?;
    for (eye, expected) in [(Vec3::X * 5.0, [0.25, 0.0]), (Vec3::X * -8.0, [0.0, 0.1])] {
        game.scene.set_camera(Camera::fixed(eye, eye + Vec3::NEG_Z));
        game.audio.start_recording();
        game.skip(3)?;
        let heard = game.audio.take_recording();
        assert_eq!(heard.len(), 3 * 800);
        assert!(Vec2::from(heard[2399]).abs_diff_eq(expected.into(), 1e-4));
    }
    Ok(())
}

#[test]
fn reverb_zones_and_occlusion_scales_are_saved() -> Result {
    let mut game = Harness::new(|_| Ok(()))?;
    let mut emitter =
        SoundEmitter::looping(&game.assets.add_named("hum", Sound::from_fn(0.1, |_| 0.5)));
    emitter.occlusion = 0.25;
    let zone = ReverbZone::cuboid(1.0, 2.0, 3.0).with_reverb(0.5, 4.0);
    game.scene.spawn((emitter, zone));
    let saved = game.capture_scene()?;
    game.restore_scene(&saved)?;
    let restored = game.scene.query::<(&SoundEmitter, &ReverbZone)>();
    let restored: Vec<_> = restored
        .map(|(emitter, &zone)| (emitter.occlusion, zone))
        .collect();
    assert_eq!(restored, [(0.25, zone)]);
    Ok(())
}

#[cfg(feature = "physics")]
mod occlusion {
    use super::*;

    const LISTENER: Vec3 = vec3(0.0, 1.0, 0.0);
    const SOURCE: Vec3 = vec3(0.0, 1.0, -10.0);
    const FULL: f32 = 0.35;
    const PARTIAL: f32 = 1.0 - 0.4 * (1.0 - FULL);

    /// Checks the gain of an emitter at `SOURCE`. `setup` receives the emitter's object.
    #[track_caller]
    fn assert_gain(expected: f32, setup: impl FnOnce(&mut Context, Entity) -> Result) -> Result {
        let mut game = Harness::new(|_| Ok(()))?;
        game.physics.gravity = Vec3::ZERO;
        game.scene.set_camera(Camera::fixed(LISTENER, SOURCE));
        let sound = game.assets.add(Sound::from_fn(0.1, |_| 0.5));
        let emitter = SoundEmitter::looping(&sound).with_reach(Reach::linear(50.0, 60.0));
        let source = game
            .scene
            .spawn((Transform::from_position(SOURCE), emitter));
        setup(&mut game, source)?;
        game.audio.start_recording();
        game.skip(20)?;
        let gain = Vec2::from(game.audio.take_recording()[20 * 800 - 1]).length() / 0.5;
        assert!(
            (gain - expected).abs() < 1e-3,
            "gain {gain}, expected {expected}"
        );
        Ok(())
    }

    /// Spawns a wall 0.4 m thick across the path.
    fn spawn_wall(cx: &mut Context, z: f32, width: f32) -> Entity {
        cx.scene.spawn((
            Transform::at(0.0, 1.0, z),
            Collider::cuboid(width, 8.0, 0.4),
        ))
    }

    #[test]
    fn a_wall_occludes_fully_and_a_pillar_partly() -> Result {
        for (z, width, expected) in [(-5.0, 20.0, FULL), (-5.0, 0.5, PARTIAL), (-11.0, 20.0, 1.0)] {
            assert_gain(expected, |cx, _| {
                spawn_wall(cx, z, width);
                Ok(())
            })?;
        }
        Ok(())
    }

    #[test]
    fn a_sound_on_a_wall_is_occluded_only_on_the_far_side() -> Result {
        for (z, expected) in [(-10.19, 1.0), (-10.0, 1.0), (-9.8, FULL)] {
            assert_gain(expected, |cx, _| {
                spawn_wall(cx, z, 20.0);
                Ok(())
            })?;
        }
        Ok(())
    }

    #[test]
    fn owners_and_characters_do_not_occlude_or_hide_a_wall() -> Result {
        for (wall_z, expected) in [(-20.0, 1.0), (-6.0, FULL)] {
            assert_gain(expected, |cx, source| {
                let eye = Transform::from_position(LISTENER);
                cx.scene.spawn((eye, Collider::sphere(0.5)));
                cx.scene
                    .spawn((Transform::at(0.0, 0.0, -3.0), Character::default()));
                // The emitter is behind the body that carries it, and outside its collider.
                let truck = (
                    Transform::at(0.0, 1.0, -8.0),
                    Collider::cuboid(4.0, 4.0, 1.0),
                );
                let truck = cx.scene.spawn(truck);
                cx.scene.add(truck, Body::kinematic())?;
                cx.scene.set_parent_in_place(source, truck)?;
                spawn_wall(cx, wall_z, 20.0);
                Ok(())
            })?;
        }
        Ok(())
    }

    #[test]
    fn the_target_of_the_camera_does_not_occlude() -> Result {
        assert_gain(1.0, |cx, _| {
            let player = cx.scene.spawn((
                Transform::at(0.0, 0.0, -2.0),
                Collider::cuboid(9.0, 9.0, 1.0),
            ));
            cx.scene.set_camera(Camera::third_person(player, 4.0));
            Ok(())
        })
    }

    #[test]
    fn a_static_parent_occludes_unless_it_is_the_housing() -> Result {
        for (z, expected) in [(-9.5, 1.0), (-5.0, FULL)] {
            assert_gain(expected, |cx, source| {
                let parent = spawn_wall(cx, z, 20.0);
                Ok(cx.scene.set_parent_in_place(source, parent)?)
            })?;
        }
        Ok(())
    }

    #[test]
    fn layers_select_the_colliders_that_occlude() -> Result {
        assert_gain(1.0, |cx, _| {
            spawn_wall(cx, -5.0, 20.0);
            cx.audio.occlusion.layers = CollisionLayers::only(1).0;
            Ok(())
        })
    }
}
