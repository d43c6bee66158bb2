mod agents;
mod entity_trees;
mod rebaking;
mod stories;

use std::{fs, thread, time::Duration};

use camshaft::{ai::*, assets::AssetSettings, prelude::*};

/// A floor of 12 by 6 m, seen from straight above with -Z at the top.
fn floor(cx: &mut Context, transform: Transform) -> Entity {
    let camera = Camera::fixed(vec3(0.0, 8.0, 0.01), Vec3::ZERO);
    cx.scene.set_camera(camera);
    let model = Model::solid(Shape::plane(12.0, 6.0), Color::BLACK);
    cx.scene.spawn((cx.assets.add(model), transform))
}

fn with_gate(cx: &mut Context) -> Result {
    let level = floor(cx, Transform::default());
    let mesh = cx.bake_navmesh(level, BakeSettings::default(), |layout| {
        layout.add_door("gate", &Volume::cuboid(Vec3::ZERO, vec3(1.0, 1.0, 6.0)))
    })?;
    assert!(!mesh.is_ready(), "the game does not wait for a bake");
    cx.navigation.set_mesh(mesh);
    Ok(())
}

fn assets_in(folder: &tempfile::TempDir) -> AssetSettings {
    AssetSettings {
        root: folder.path().into(),
        hot_reload: true,
    }
}

/// How many pixels between two corners satisfy `test`.
fn count(picture: &Picture, [from, to]: [Vec2; 2], test: impl Fn([i32; 4]) -> bool) -> usize {
    let rows = from.y as u32..to.y as u32;
    let pixels = rows.flat_map(|y| (from.x as u32..to.x as u32).map(move |x| (x, y)));
    pixels
        .filter(|&(x, y)| test(picture.pixel(x, y).map(i32::from)))
        .count()
}

#[test]
fn a_bake_follows_transforms_and_mirrors() -> Result {
    let mut game = Harness::new(|_| Ok(()))?;
    let place = Transform::at(20.0, 3.0, 0.0).with_scale(vec3(-1.0, 1.0, 1.0));
    let level = floor(&mut game, place);
    let mesh = game.bake_navmesh(level, BakeSettings::default(), |_| Ok(()))?;
    let bare = game.scene.spawn(());
    let nothing = game.bake_navmesh(bare, BakeSettings::default(), |_| Ok(()))?;
    game.allow_errors("nowhere to walk").skip(1)?;

    let above = vec3(24.0, 4.0, 1.0);
    let ground = (mesh.get().unwrap()).nearest_point(above, &PathSettings::default());
    assert!(ground.unwrap().distance(above.with_y(3.0)) < 0.01);
    let error = nothing.error().unwrap().to_string();
    assert!(error.starts_with("navigation mesh: there is nowhere to walk"));
    Ok(())
}

#[test]
fn the_mesh_and_its_closed_doors_are_drawn_on_request() -> Result {
    let mut game = Harness::new(with_gate)?;
    let corners = [vec3(-0.7, 0.0, -2.0), vec3(1.2, 0.0, 2.0)];
    let look = |game: &mut Harness| -> Result<_> {
        game.step(1)?;
        let area = corners.map(|corner| game.scene.world_to_screen(corner).unwrap());
        let picture = game.picture()?;
        let cyan = count(&picture, area, |[r, _, b, _]| b > r + 50);
        let red = count(&picture, area, |[r, _, b, _]| r > b + 50);
        Ok((cyan > 50, red > 50))
    };
    assert_eq!(look(&mut game)?, (false, false));
    game.navigation.visible = true;
    assert_eq!(look(&mut game)?, (true, false));
    game.navigation.set_open("gate", false)?;
    assert_eq!(look(&mut game)?, (true, true));
    assert!(game.navigation.set_open("hatch", false).is_err());
    Ok(())
}

#[test]
fn a_door_is_read_as_it_is_set() -> Result {
    let mut game = Harness::new(with_gate)?;
    game.skip(1)?;
    assert!(game.navigation.is_open("gate")?);
    game.navigation.set_open("gate", false)?;
    assert!(!game.navigation.is_open("gate")?);
    assert!(game.navigation.is_open("hatch").is_err());

    let mut without_mesh = Navigation::default();
    assert!(without_mesh.is_open("gate").is_err());
    without_mesh.set_open("gate", false)?;
    assert!(!without_mesh.is_open("gate")?);
    Ok(())
}

#[test]
fn a_stored_mesh_loads_as_an_asset() -> Result {
    let folder = tempfile::tempdir()?;
    let mut game = Harness::with(
        App::new("AI").size(32, 18).assets(assets_in(&folder)),
        with_gate,
    )?;
    game.skip(1)?;
    let bytes = game.navigation.mesh().unwrap().layout().to_bytes();
    fs::write(folder.path().join("level.navmesh"), &bytes)?;
    fs::write(folder.path().join("cut.navmesh"), &bytes[..40])?;

    let loaded = game.assets.load_now::<NavMesh>("level.navmesh")?;
    assert_eq!(loaded.get().unwrap().is_open("gate"), Ok(true));
    let error = game.assets.load_now::<NavMesh>("cut.navmesh").unwrap_err();
    assert!(error.to_string().starts_with("cut.navmesh: cannot read"));
    Ok(())
}

#[test]
fn an_agent_moves_its_object_and_carries_on_in_a_restored_scene() -> Result {
    let mut game = Harness::new(with_gate)?;
    let goal = vec3(4.0, 0.0, 0.0);
    let mut agent = Agent::new(-goal, AgentSettings::default());
    agent.go_to(goal);
    game.skip(1)?;
    game.scene.clear();
    let walker = game
        .scene
        .spawn((Name::new("walker"), agent, TreeState::new()));
    game.scene
        .add(walker, Perception::new(walker, Senses::default()))?;
    game.skip(60)?;
    let transform = game.scene.transform(walker)?;
    assert!((transform.position.x + 2.15).abs() < 0.1, "{transform:?}");
    assert!(transform.forward().distance(Vec3::X) < 0.01);

    let saved = game.capture_scene()?;
    game.restore_scene(&saved)?;
    game.skip(240)?;
    let walker = game.scene.find("walker")?;
    assert!(game.scene.world_position(walker)?.distance(goal) < 0.11);
    assert!(game.scene.get::<Perception<Entity>>(walker).is_ok());
    Ok(())
}

#[test]
fn doors_are_saved_and_wait_for_a_mesh_that_is_still_baking() -> Result {
    let is_open = |game: &Harness| game.navigation.mesh().unwrap().is_open("gate").unwrap();
    let mut game = Harness::new(with_gate)?;
    game.skip(1)?;
    game.scene.clear();
    let while_open = game.capture_scene()?;
    game.navigation.set_open("gate", false)?;
    let while_shut = game.capture_scene()?;
    game.restore_scene(&while_open)?;
    assert!(is_open(&game));

    with_gate(&mut game)?;
    game.restore_scene(&while_shut)?;
    game.skip(1)?;
    assert!(!is_open(&game));
    Ok(())
}

#[cfg(feature = "physics")]
#[test]
fn a_kinematic_body_keeps_up_with_its_agent_and_shoves_a_crate() -> Result {
    let mut game = Harness::new(with_gate)?;
    let mut agent = Agent::new(vec3(-4.0, 0.0, 0.0), AgentSettings::default());
    agent.go_to(vec3(4.0, 0.0, 0.0));
    let (shape, place) = (Collider::cube(1.0), Transform::at(-4.0, 0.0, 0.0));
    let walker = game.scene.spawn((agent, Body::kinematic(), shape, place));
    let place = Transform::at(-2.0, 0.0, 0.0);
    let in_the_way = game.scene.spawn((Body::dynamic(), shape, place));
    game.physics.gravity = Vec3::ZERO;
    game.skip(90)?;

    let at = game.scene.world_position(walker)?;
    let from_behind = Ray::new(at - 2.0 * Vec3::X, Vec3::X);
    let hit = (game.physics).cast_ray(from_behind, 5.0, CastFilter::SOLIDS);
    assert!((hit.unwrap().distance - 1.5).abs() < 0.005, "{hit:?}");
    assert!(game.scene.world_position(in_the_way)?.x > at.x + 0.9);
    Ok(())
}

#[test]
fn a_tree_reloads_and_a_broken_edit_keeps_the_last_good_one() -> Result {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("tree.json");
    fs::write(&file, r#"{"action": "walk"}"#)?;
    let mut game = Harness::new(|_| Ok(()))?;
    // A harness's own store never reloads.
    game.assets = Assets::new(assets_in(&folder));
    let action = |name: &'static str| {
        Action::new(name, |_, _| Status::Running)
            .on_stop(move |stopped: &mut String| *stopped += name)
    };
    game.register_leaves(Leaves::new().with(action("walk")).with(action("run")));
    let tree = game.assets.load_now::<BehaviourTree<String>>("tree.json")?;
    let (mut state, mut stopped) = (TreeState::new(), String::new());
    tree.get().unwrap().tick(&mut state, &mut stopped, 0.1);

    let mut save = |json: &str, noticed: &dyn Fn() -> bool| -> Result {
        fs::write(&file, json)?;
        for _ in (0..2000).take_while(|_| !noticed()) {
            thread::sleep(Duration::from_millis(10));
            game.skip(1)?;
        }
        Ok(())
    };
    save(r#"{"action": "run"}"#, &|| tree.version() > 1)?;
    save(r#"{"action": "fly"}"#, &|| tree.error().is_some())?;
    let error = tree.error().unwrap().to_string();
    assert!(error.starts_with(r#"tree.json: there is no action named "fly""#));
    tree.get().unwrap().tick(&mut state, &mut stopped, 0.1);
    assert_eq!((state.active_action(), &*stopped), (Some("run"), "walk"));
    Ok(())
}

#[test]
fn the_overlay_shows_the_branch_of_the_agent_nearest_to_the_cursor() -> Result {
    let mut game = Harness::with(App::new("AI").size(300, 480), |cx| {
        cx.scene
            .set_camera(Camera::fixed(8.0 * Vec3::Z, Vec3::ZERO));
        cx.scene.environment.sky = Sky::Color(Color::WHITE);
        for (x, depth) in [(-1.0, 1), (1.0, 4)] {
            let root = (1..depth).fold(Node::wait(9.0), |node, _| node.invert());
            let mut state = TreeState::new();
            BehaviourTree::new(root)?.tick(&mut state, &mut (), 0.1);
            cx.scene.spawn((state, Transform::at(x, 0.0, 0.0)));
        }
        Ok(())
    })?;
    game.tap(Key::F3);
    let mut panel_height = |cursor: f32| -> Result<usize> {
        game.move_cursor(vec2(cursor, 240.0)).step(1)?;
        let margin = [vec2(17.0, 0.0), vec2(18.0, 480.0)];
        Ok(count(&game.picture()?, margin, |[_, g, ..]| g < 100))
    };
    let (one_node, four_nodes) = (panel_height(0.0)?, panel_height(299.0)?);
    assert_eq!(four_nodes - one_node, 3 * 15, "three more rows");
    Ok(())
}
