use std::{collections::BTreeMap, fs};

use camshaft_assets::{Assets, Handle, Image, Model};
use camshaft_math::{Color, Transform, Vec3};
use camshaft_persist::{PersistError, SavedScene, SceneFormat};
use camshaft_save::{Format, Saves};
use camshaft_scene::{Camera, Entity, Hidden, Light, Name, Rig, Scene, Tint};
use serde::{Deserialize, Serialize};

use crate::{restored, through_file};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Hunter {
    target: Entity,
    grudges: BTreeMap<Entity, f32>,
    trophy: Handle<Model>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Health(f32);

fn game_format() -> SceneFormat {
    let mut format = SceneFormat::default();
    format
        .register::<Hunter>("Hunter")
        .register::<Health>("Health");
    format
}

#[test]
fn a_scene_comes_back_whole_with_its_ids_remapped() {
    let assets = Assets::default();
    let model = assets.add_named("car", Model::default());
    let mut scene = Scene::new();
    let place = Transform::at(1.0, 0.1, -3.0).with_euler(0.3, 0.2, 0.1);
    let second = scene.spawn((Light::point(Color::RED, 2.0), Hidden));
    let car = scene.spawn((place, model.clone(), Name::new("车"), Tint(Color::RED)));
    let first = scene.spawn_child(car, (place.scaled(2.0),)).unwrap();
    scene.set_parent(second, car).unwrap();
    let gone = scene.spawn(());
    scene.despawn(gone).unwrap();
    let hunter = |target, grudges| Hunter {
        target,
        grudges,
        trophy: model.clone(),
    };
    scene.add(first, hunter(gone, [(car, 0.1)].into())).unwrap();
    scene.spawn(Camera::default());
    scene.set_camera(Camera::third_person(car, 5.0));
    scene.environment.exposure = 3.0;

    let format = game_format();
    let captured = format.capture(&scene).unwrap();
    let stored = [Format::Binary, Format::Json].map(|f| through_file(&captured, f).unwrap());
    for saved in stored.iter().chain([&captured]) {
        let (new, ids) = restored(&format, saved, &assets);
        let [new_car, new_first, new_second] = [car, first, second].map(|id| ids.get(id));
        assert_eq!(new.len(), scene.len());
        assert_ne!(new_car, car);
        assert_eq!(new.find("车").unwrap(), new_car);
        assert!(new.children(new_car).eq([new_first, new_second]));
        assert_eq!(
            new.world_matrix(new_first).ok(),
            scene.world_matrix(first).ok()
        );
        assert_eq!(new.get::<Handle<Model>>(new_car).unwrap(), &model);
        assert_eq!(new.get::<Light>(new_second).ok(), scene.get(second).ok());
        assert!(new.has::<Hidden>(new_second) && new.has::<Tint>(new_car));
        let expected = hunter(Entity::NONE, [(new_car, 0.1)].into());
        assert_eq!(new.get::<Hunter>(new_first).unwrap(), &expected);
        let rig = &new.camera().unwrap().rig;
        assert!(matches!(rig, Rig::ThirdPerson(rig) if rig.target == new_car));
        assert_eq!(new.environment.exposure, 3.0);
    }
}

#[test]
fn appending_twice_makes_two_sets_of_objects() {
    let mut scene = Scene::new();
    let original = scene.spawn((Health(1.0),));
    let format = game_format();
    let saved = format.capture(&scene).unwrap();
    let [a, b] = [(); 2].map(|()| {
        format
            .append(&saved, &mut scene, &Assets::default())
            .unwrap()
    });
    assert_ne!(a.get(original), b.get(original));
    assert_eq!(scene.query::<&Health>().count(), 3);
}

#[test]
fn a_component_is_dropped_only_if_the_game_says_so() {
    let mut scene = Scene::new();
    let object = scene.spawn((Health(1.0),));
    let mut format = SceneFormat::default();
    let message = format.capture(&scene).unwrap_err().to_string();
    assert!(message.contains("Health` would be lost"), "{message}");

    let with_health = game_format().capture(&scene).unwrap();
    let error = format.restore(&with_health, &mut scene, &Assets::default());
    assert!(matches!(error, Err(PersistError::Unknown(name)) if name == "Health"));

    let saved = format.skip::<Health>().capture(&scene).unwrap();
    let (new, ids) = restored(&format, &saved, &Assets::default());
    assert!(new.contains(ids.get(object)) && !new.has::<Health>(ids.get(object)));
}

#[test]
fn what_cannot_be_saved_is_named() {
    let refusal = |scene: &Scene, format| {
        let saved = game_format().capture(scene).unwrap();
        through_file(&saved, format).unwrap_err().to_string()
    };
    let mut scene = Scene::new();
    scene.spawn((Health(f32::NAN),));
    let message = refusal(&scene, Format::Json);
    assert!(message.contains("`components.Health[0][1]`"), "{message}");

    scene.spawn((Handle::new(Model::default()),));
    let message = game_format().capture(&scene).unwrap_err().to_string();
    assert!(message.contains("`Model`") && message.contains("add_named"));

    scene.clear();
    scene.spawn((Hunter {
        target: Entity::NONE,
        grudges: BTreeMap::new(),
        trophy: Handle::new(Model::default()),
    },));
    let message = game_format().capture(&scene).unwrap_err().to_string();
    assert!(message.contains("`Hunter`") && message.contains("trophy"));
}

#[test]
fn a_model_without_nodes_must_load_too() {
    let mut scene = Scene::new();
    let floor = scene.spawn(Assets::default().add_named("floor", Model::default()));
    let (format, assets) = (SceneFormat::default(), Assets::default());
    let saved = format.capture(&scene).unwrap();
    let error = format.restore(&saved, &mut scene, &assets).unwrap_err();
    assert!(matches!(&error, PersistError::Model(cause) if &*cause.path == "floor"));
    assert!(scene.entities().eq([floor]));

    assets.add_named("floor", Model::default());
    format.restore(&saved, &mut scene, &assets).unwrap();
}

#[test]
fn a_restore_that_ignores_or_rejects_stored_data_preserves_the_file() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Purse {
        coins: u32,
    }
    #[derive(Clone, Default, Serialize, Deserialize)]
    #[serde(default)]
    struct RenamedPurse {
        gold: u32,
    }
    let (mut stored_format, mut renamed_format) = (game_format(), game_format());
    stored_format.register::<Purse>("Purse");
    renamed_format.register::<RenamedPurse>("Purse");
    let cases = [
        (&stored_format, None, Some(vec![])),
        (&stored_format, Some("wind"), Some(vec!["wind"])),
        (&renamed_format, None, Some(vec!["Purse.coins"])),
        (&game_format(), None, None),
    ];
    for (coins, (format, extra_value, expected_fields)) in (0..).zip(cases) {
        let mut scene = Scene::new();
        scene.spawn((Purse { coins },));
        let mut saved = stored_format.capture(&scene).unwrap();
        extra_value.inspect(|name| saved.set_value(name, 3));
        let directory = tempfile::tempdir().unwrap();
        let saves = Saves::in_folder(directory.path());
        saves.save("slot", &saved).unwrap();
        let original = fs::read(saves.path("slot")).unwrap();

        let saved: SavedScene = saves.load("slot").unwrap().data;
        let result = format.restore(&saved, &mut scene, &Assets::default());
        let fields = result.ok().map(|_| saved.get_ignored_fields().join(" "));
        assert_eq!(fields, expected_fields.map(|fields| fields.join(" ")));
        (0..2).for_each(|value| saves.save("slot", &value).unwrap());
        let is_preserved = (fs::read_dir(directory.path()).unwrap())
            .any(|entry| fs::read(entry.unwrap().path()).unwrap() == original);
        assert_eq!(is_preserved, fields.as_deref() != Some(""));
    }
}

#[test]
fn a_saved_id_that_is_not_remapped_names_no_object() {
    let mut scene = Scene::create_initial();
    let ids = [(); 3].map(|()| scene.spawn(()));
    scene.despawn(ids[0]).unwrap();
    let format = SceneFormat::default();
    let saved = format.capture(&scene).unwrap();

    let mut next_run = Scene::create_initial();
    format
        .restore(&saved, &mut next_run, &Assets::default())
        .unwrap();
    next_run.spawn(());
    assert!(!ids.iter().any(|&id| next_run.contains(id)));
}

#[test]
fn appended_cameras_do_not_draw_over_the_main_camera() {
    let assets = Assets::default();
    let mut room = Scene::new();
    let main = room.set_camera(Camera::default());
    let second = room.spawn(Camera::default().with_order(5));
    let mirror = assets.add_named("mirror", Image::target(4, 4));
    let mirror = room.spawn(Camera::default().with_image(mirror));
    let format = SceneFormat::default();
    let saved = format.capture(&room).unwrap();

    let mut scene = Scene::new();
    for expected in [[true; 3], [false, false, true]] {
        let ids = format.append(&saved, &mut scene, &assets).unwrap();
        let is_active = |id| scene.get::<Camera>(ids.get(id)).unwrap().active;
        assert_eq!([main, second, mirror].map(is_active), expected);
    }
}

#[test]
fn a_saved_scene_keeps_its_origin() {
    let (format, assets) = (SceneFormat::default(), Assets::default());
    let mut scene = Scene::new();
    let parent = scene.spawn(Transform::at(5001.0, 0.0, 0.0));
    let child = scene
        .spawn_child(parent, Transform::at(1.0, 0.0, 0.0))
        .unwrap();
    let unshifted = format.capture(&scene).unwrap();
    scene.shift_origin(Vec3::X * 5000.0);
    let shifted = through_file(&format.capture(&scene).unwrap(), Format::Json).unwrap();
    let get_x = |scene: &Scene, id| (scene.origin().x, scene.world_position(id).unwrap().x);

    let (mut scene, ids) = restored(&format, &shifted, &assets);
    assert_eq!(get_x(&scene, ids.get(child)), (5000.0, 2.0));
    let ids = format.append(&unshifted, &mut scene, &assets).unwrap();
    assert_eq!(get_x(&scene, ids.get(child)), (5000.0, 2.0));
    let ids = format.restore(&unshifted, &mut scene, &assets).unwrap();
    assert_eq!(get_x(&scene, ids.get(child)), (0.0, 5002.0));
}

#[test]
fn a_failed_restore_changes_nothing_and_a_migration_mends_it() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Hearts {
        full: f32,
    }
    let mut scene = Scene::new();
    let object = scene.spawn((Health(2.0),));
    let folder = tempfile::tempdir().unwrap();
    let saves = Saves::in_folder(folder.path());
    saves
        .save("a", &game_format().capture(&scene).unwrap())
        .unwrap();

    let mut format = SceneFormat::default();
    format.register::<Hearts>("Health");
    let mut restore = |saves: &Saves| {
        let saved: SavedScene = saves.load("a").unwrap().data;
        let result = format.restore(&saved, &mut scene, &Assets::default());
        assert_eq!((scene.len(), scene.contains(object)), (1, result.is_err()));
        result.map(|ids| scene.get::<Hearts>(ids.get(object)).unwrap().full)
    };
    assert!(
        restore(&saves)
            .unwrap_err()
            .to_string()
            .contains("`Health`")
    );
    let saves = saves.version(2).migration(1, |data| {
        for pair in data["components"]["Health"].as_array_mut().unwrap() {
            pair[1] = camshaft_save::json!({"full": pair[1]});
        }
        Ok(())
    });
    assert_eq!(restore(&saves).unwrap(), 2.0);
}

#[test]
fn a_stored_scene_still_loads() {
    let saves = Saves::in_folder(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/persist/fixtures"
    ));
    let saved = saves.load("scene-1").unwrap().data;
    let assets = Assets::default();
    let model = assets.add_named("car", Model::default());
    let (scene, _) = restored(&game_format(), &saved, &assets);
    let (car, lamp) = (scene.find("car").unwrap(), scene.find("lamp").unwrap());
    assert_eq!(
        scene.world_position(lamp).unwrap().to_array(),
        [1.0, 2.0, 0.0]
    );
    assert_eq!(scene.get::<Hunter>(lamp).unwrap().target, car);
    assert_eq!(scene.get::<Handle<Model>>(car).unwrap(), &model);
}
