//! Tuples, `Option`s and `Result`s among the components of an object.

use camshaft_assets::{AssetError, Handle, Model};
use camshaft_math::{Color, Transform};
use camshaft_scene::{Group, Name, Scene, SceneError, Tint};

use crate::support::{Outcome, cube};

struct Health;
struct Armor;

#[test]
fn wrapped_engine_components_are_unwrapped() -> Outcome {
    let mut scene = Scene::new();
    let loaded: Result<_, AssetError> = Ok(cube());
    let first = scene.spawn((loaded, Some(Name::new("crate")), None::<Tint>));
    let second = scene.spawn((Some(cube()), Some(Transform::at(1.0, 2.0, 3.0))));
    scene.add(second, Some(Tint(Color::RED)))?;
    let copy = scene.spawn((scene.transform(second),));
    assert!(scene.has::<Handle<Model>>(first) && scene.has::<Handle<Model>>(second));
    assert!(!scene.has::<Tint>(first) && scene.has::<Tint>(second));
    assert_eq!(scene.find("crate")?, first);
    assert_eq!(scene.transform(copy)?, Transform::at(1.0, 2.0, 3.0));
    Ok(scene.check_deferred_error()?)
}

#[test]
fn groups_nest_bundles_and_optional_components_of_any_type() -> Outcome {
    let mut scene = Scene::new();
    let prefab = Group::new((Name::new("enemy"), Group::new((cube(), Health))));
    let enemy = scene.spawn((prefab, Group::optional(None::<Armor>)));
    assert_eq!(scene.name(enemy), Some("enemy"));
    assert!(scene.has::<Health>(enemy) && scene.has::<Handle<Model>>(enemy));
    assert!(!scene.has::<Armor>(enemy));
    scene.add(enemy, Group::optional(Some(Armor)))?;
    assert!(scene.has::<Armor>(enemy));
    Ok(scene.check_deferred_error()?)
}

#[test]
fn a_wrapper_that_cannot_be_unwrapped_is_an_error_every_time() -> Outcome {
    let mut scene = Scene::new();
    for _ in 0..2 {
        let object = scene.spawn(((Health, Name::new("enemy")), Armor));
        assert!(matches!(
            scene.check_deferred_error(),
            Err(SceneError::Tuple(_))
        ));
        assert!(scene.has::<Armor>(object));
        for outcome in [
            scene.add(object, Some(Health)),
            scene.add_all(object, (Armor, Ok::<_, String>(Health))),
            scene.spawn_child(object, (Some(Health),)).map(drop),
        ] {
            assert!(outcome.unwrap_err().to_string().contains("Health"));
        }
        assert_eq!(scene.children(object).count(), 0);
    }
    assert_eq!(scene.len(), 2);
    Ok(scene.check_deferred_error()?)
}

#[test]
fn a_failed_load_given_as_a_component_reports_its_cause() {
    let mut scene = Scene::new();
    let loaded: Result<Handle<Model>, _> = Err(AssetError {
        path: "ship.glb".into(),
        cause: "not found".into(),
    });
    scene.spawn((loaded,));
    let expected = SceneError::FailedComponent("ship.glb: not found".into());
    assert_eq!(scene.check_deferred_error(), Err(expected));
}
