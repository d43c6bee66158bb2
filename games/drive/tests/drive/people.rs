use camshaft::{ai::Agent, prelude::*};

use crate::session::Session;

#[test]
fn pedestrians_walk_with_moving_legs_and_run_from_the_car() -> Result {
    let (mut game, car) = Session::free_drive()?;
    let people = game.all_named("Pedestrian");
    let poses = |game: &Session| -> Result<Vec<(Vec3, Quat)>> {
        let pose = |&person: &Entity| {
            let knee = game
                .scene
                .transform(game.scene.find_in(person, "Left thigh")?)?;
            Ok((game.scene.world_position(person)?, knee.rotation))
        };
        people.iter().map(pose).collect()
    };
    game.skip(10)?;
    let before = poses(&game)?;
    game.skip(24)?;
    let walking = (before.iter().zip(poses(&game)?))
        .filter(|(then, now)| then.0.distance(now.0) > 0.3 && then.1.angle_between(now.1) > 0.05);
    assert!(people.len() >= 100 && walking.count() > people.len() * 2 / 3);

    // The clothes follow the bones: in a stride, the trousers are far longer than wide.
    let mut striding = 0;
    for &person in &people {
        let upright = game.scene.transform(person)?.with_euler(0.0, 0.0, 0.0);
        game.scene.teleport(person, upright)?;
        let trousers = game.scene.find_in(person, "Trousers")?;
        striding += usize::from(game.scene.tight_bounds(trousers)?.size().z > 0.6);
    }
    assert!(striding > people.len() / 4, "{striding} are in a stride");

    // On a zebra crossing, a little to the left of the car's line.
    let (person, spot) = (people[0], vec3(-50.3, 0.0, -8.4));
    game.scene.get_mut::<Agent>(person)?.teleport(spot);
    game.scene.get_mut::<Agent>(person)?.stop();
    game.put(car, -50.0, -28.0, 180.0, 20.0)?;
    for _ in 0..80 {
        game.skip(1)?;
        let offset = game.scene.world_position(person)? - game.scene.world_position(car)?;
        assert!(
            offset.x.abs() > 1.5 || offset.z.abs() > 2.5,
            "run over at {offset}"
        );
    }
    assert!(game.scene.world_position(car)?.z > spot.z);
    Ok(())
}
