//! Replacing a game's scene, and the errors that a scene defers to the game loop.

use camshaft::prelude::*;

fn start_game() -> Result<Harness> {
    Harness::with(App::new("Scenes").size(32, 32), |_| Ok(()))
}

fn create_cube_scene(color: Color) -> Scene {
    let mut scene = Scene::new();
    let material = Material {
        unlit: true,
        ..Material::solid(color)
    };
    scene.spawn(Model::new(Shape::cube(4.0), material));
    scene.set_camera(Camera::fixed(Vec3::Z * 5.0, Vec3::ZERO));
    scene
}

#[test]
fn a_scene_that_is_swapped_back_in_is_drawn() -> Result {
    let mut game = start_game()?;
    game.scene = create_cube_scene(Color::rgb(0.0, 0.0, 1.0));
    let mut other_scene = create_cube_scene(Color::rgb(1.0, 0.0, 0.0));
    for (frame_count, channel) in [(1, 0), (1, 2), (2, 0), (1, 2), (1, 0)] {
        std::mem::swap(&mut game.scene, &mut other_scene);
        game.step(frame_count)?;
        let pixel = game.picture()?.pixel(16, 16);
        assert!(pixel[channel] > 250 && pixel[2 - channel] < 5, "{pixel:?}");
    }
    Ok(())
}

#[test]
fn old_ids_name_nothing_after_a_scene_is_replaced_or_restored() -> Result {
    let mut game = start_game()?;
    let ids = [(); 3].map(|()| game.scene.spawn(()));
    game.scene.despawn(ids[0])?;
    let saved = game.capture_scene()?;
    game.scene = create_cube_scene(Color::RED);
    assert!(ids.iter().all(|&id| !game.scene.contains(id)));

    let mut game = start_game()?;
    game.restore_scene(&saved)?;
    game.scene.spawn(());
    assert!(ids.iter().all(|&id| !game.scene.contains(id)));
    Ok(())
}

#[test]
fn a_nested_tuple_in_spawn_ends_the_frame_with_an_error() -> Result {
    let mut game = start_game()?;
    game.scene.spawn(((Name::new("enemy"), Hidden), NoShadow));
    let message = game.skip(1).err().map(|error| format!("{error:#}"));
    assert!(message.is_some_and(|message| message.contains("Group::new")));
    Ok(())
}

#[test]
#[cfg(feature = "physics")]
fn an_optional_physics_component_is_unwrapped() -> Result {
    let mut game = start_game()?;
    let object = game.scene.spawn((Some(Collider::cube(1.0)), None::<Body>));
    game.skip(1)?;
    assert!(game.scene.has::<Collider>(object) && !game.scene.has::<Body>(object));
    Ok(())
}
