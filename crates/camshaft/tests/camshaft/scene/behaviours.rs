use camshaft::prelude::*;

/// Flies while W is down, and is replaced by a marker when it has gone 1 m.
struct Rocket;

impl Behaviour for Rocket {
    fn update(&mut self, me: Entity, cx: &mut Context) -> Result {
        let position = &mut cx.scene.transform_mut(me)?.position;
        position.y += 0.25 * cx.input.value(Key::W);
        if position.y >= 1.0 {
            cx.scene.retain::<&Rocket>(|_| false);
            cx.scene.despawn(me)?;
            cx.scene.spawn(Name::new("crater"));
        }
        Ok(())
    }
}

/// Counts down fixed steps.
struct Fuse(u32);

impl Behaviour for Fuse {
    const FIXED: bool = true;

    fn update(&mut self, _: Entity, _: &mut Context) -> Result {
        self.0 -= 1;
        Ok(())
    }

    fn is_finished(&self) -> bool {
        self.0 == 0
    }
}

#[test]
fn behaviours_run_once_a_frame_or_step_and_may_change_anything() -> Result {
    let mut game = Harness::new(|_| Ok(()))?;
    game.add_behaviour::<Rocket>();
    game.add_behaviour::<Rocket>();
    game.add_behaviour::<Fuse>();
    game.time.set_fixed_rate(120);
    let [rocket, _] = [(); 2].map(|()| game.scene.spawn((Rocket,)));
    let bomb = game.scene.spawn((Fuse(9),));
    game.press(Key::W).skip(3)?;
    game.time.set_paused(true);
    game.skip(3)?;
    assert_eq!(game.scene.transform(rocket)?.position.y, 0.75);
    assert!((3..=4).contains(&game.scene.get::<Fuse>(bomb)?.0));

    game.time.set_paused(false);
    game.skip(4)?;
    assert_eq!(Vec::from_iter(game.scene.entities()).len(), 2);
    assert!(game.scene.find("crater").is_ok() && game.scene.contains(bomb));
    assert!(!game.scene.has::<Fuse>(bomb));
    Ok(())
}

#[test]
fn an_attached_behaviour_runs_and_so_does_a_restored_one() -> Result {
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    struct FrameCounter(u32);

    impl Behaviour for FrameCounter {
        fn update(&mut self, _: Entity, _: &mut Context) -> Result {
            self.0 += 1;
            Ok(())
        }
    }

    let mut game = Harness::new(|_| Ok(()))?;
    let object = game.scene.spawn(());
    game.attach_behaviour(object, FrameCounter(0))?;
    game.skip(3)?;
    game.register_behaviour::<FrameCounter>("FrameCounter");
    let saved = game.capture_scene()?;

    let mut game = Harness::new(|_| Ok(()))?;
    game.register_behaviour::<FrameCounter>("FrameCounter");
    let restored = game.restore_scene(&saved)?.get(object);
    game.skip(2)?;
    assert_eq!(game.scene.get::<FrameCounter>(restored)?.0, 5);
    Ok(())
}

#[test]
fn a_behaviour_that_swaps_its_scene_out_is_there_when_the_scene_returns() -> Result {
    struct Door(std::sync::mpsc::Sender<Scene>);

    impl Behaviour for Door {
        fn update(&mut self, _: Entity, cx: &mut Context) -> Result {
            _ = self.0.send(std::mem::take(&mut cx.scene));
            Ok(())
        }
    }

    let mut game = Harness::new(|_| Ok(()))?;
    let (sender, receiver) = std::sync::mpsc::channel();
    let door = game.scene.spawn(());
    game.attach_behaviour(door, Door(sender))?;
    for _ in 0..3 {
        game.skip(2)?;
        game.scene = receiver.try_recv()?;
    }
    // Dropping the scene drops the behaviour, and with it the sender.
    game.skip(1)?;
    drop(receiver.try_recv()?);
    game.skip(1)?;
    let expected = std::sync::mpsc::TryRecvError::Disconnected;
    assert_eq!(receiver.try_recv().err(), Some(expected));
    Ok(())
}
