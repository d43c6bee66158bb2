use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use camshaft::{ai::*, prelude::*};

fn has_ground(game: &Harness, x: f32) -> bool {
    let point = Vec3::X * x - game.scene.origin().as_vec3();
    let settings = PathSettings::default().with_snap_distance(0.1);
    game.navigation
        .mesh()
        .unwrap()
        .nearest_point(point, &settings)
        .is_some()
}

#[test]
fn a_dynamic_mesh_is_rebaked_when_its_level_changes_and_only_then() -> Result {
    let mut game = Harness::new(|_| Ok(()))?;
    let floor = Handle::new(Shape::plane(40.0, 10.0));
    let level = game.scene.spawn(Model::solid(floor.clone(), Color::GRAY));
    let cube = game
        .assets
        .add(Model::solid(Shape::cuboid(4.0, 6.0, 4.0), Color::RED));
    let bake_count = Arc::new(AtomicUsize::new(0));
    let counter = bake_count.clone();
    let mesh = game.bake_dynamic_navmesh(level, BakeSettings::default(), move |layout| {
        counter.fetch_add(1, Relaxed);
        layout.add_door("gate", &Volume::cuboid(Vec3::ZERO, vec3(1.0, 2.0, 12.0)))
    })?;
    game.navigation.set_mesh(mesh);
    game.navigation.set_open("gate", false)?;
    let check_ground = |game: &mut Harness, expected: [bool; 3], expected_bake_count| -> Result {
        game.skip(40)?;
        assert_eq!([-10.0, 0.0, 10.0].map(|x| has_ground(game, x)), expected);
        assert_eq!(bake_count.load(Relaxed), expected_bake_count);
        Ok(())
    };
    check_ground(&mut game, [true, false, true], 1)?;

    let obstacle = game
        .scene
        .spawn_child(level, (cube.clone(), Transform::at(-10.0, 0.0, 0.0)))?;
    check_ground(&mut game, [false, false, true], 2)?;

    let agent = Agent::new(Vec3::X * 10.0, AgentSettings::default());
    game.scene
        .spawn_child(level, (cube.clone(), agent, Transform::at(10.0, 0.0, 0.0)))?;
    game.scene.spawn((cube, Transform::at(10.0, 0.0, 0.0)));
    game.scene.shift_origin(vec3(700.3, 0.0, 11.7));
    check_ground(&mut game, [false, false, true], 2)?;

    game.scene.transform_mut(obstacle)?.position.x = 10.0;
    check_ground(&mut game, [true, false, false], 3)?;
    game.scene.despawn(obstacle)?;
    check_ground(&mut game, [true, false, true], 4)?;
    floor.set(Shape::plane(20.0, 10.0).moved(7.0, 0.0, 0.0));
    check_ground(&mut game, [false, false, true], 5)
}
