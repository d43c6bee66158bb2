use std::{any::TypeId, collections::BTreeMap, sync::Arc};

use camshaft_assets::{Handle, Model, Shape};
use camshaft_math::{Color, Transform};
use camshaft_scene::{Entity, Name, Scene, SceneError, Watch, Without};
use fastrand::Rng;

use crate::support::Outcome;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Health(u32);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Armour(u32);

#[test]
fn components_are_added_read_and_removed() -> Outcome {
    let mut scene = Scene::new();
    let knight = scene.spawn((Health(3), String::from("any type")));
    scene.add(knight, Armour(1))?;
    let (health, armour) = scene.query_one::<(&mut Health, &Armour)>(knight)?;
    health.0 += armour.0;
    assert_eq!(scene.remove::<Health>(knight)?, Health(4));
    let error = scene.get::<Health>(knight).unwrap_err().to_string();
    assert!(
        error.contains("has no") && error.contains("Health"),
        "{error}"
    );
    assert!(scene.query_one::<(&Health, &Armour)>(knight).is_err());
    let types: Vec<_> = scene.component_types(knight)?.map(|(id, _)| id).collect();
    assert_eq!(
        types,
        [
            TypeId::of::<Transform>(),
            TypeId::of::<String>(),
            TypeId::of::<Armour>()
        ]
    );

    scene.add(knight, Transform::at(1.0, 0.0, 0.0))?;
    assert_eq!(scene.remove::<Transform>(knight)?.position.x, 1.0);
    assert_eq!(*scene.get::<Transform>(knight)?, Transform::IDENTITY);
    Ok(())
}

#[test]
fn a_stale_id_is_an_error_and_never_another_object() -> Outcome {
    let mut scene = Scene::new();
    let held = Arc::new(());
    let old = scene.spawn((Health(1), held.clone()));
    scene.clear();
    assert_eq!(Arc::strong_count(&held), 1);
    let new = scene.spawn((Health(2),));
    assert_eq!(old.slot(), new.slot());
    for stale in [old, Entity::NONE, Entity::from_bits(u64::MAX)] {
        assert_eq!(
            scene.get::<Health>(stale),
            Err(SceneError::NoSuchObject(stale))
        );
        assert!(scene.transform_mut(stale).is_err() && scene.despawn(stale).is_err());
        assert!(scene.add(stale, Armour(0)).is_err() && scene.set_parent(new, stale).is_err());
        assert!(scene.spawn_child(stale, ()).is_err());
    }
    assert_eq!((scene.len(), scene.get::<Health>(new)?), (1, &Health(2)));
    Ok(())
}

#[test]
fn queries_and_watches_agree_with_a_plain_map() -> Outcome {
    let random = &mut Rng::with_seed(1);
    let mut scene = Scene::new();
    let mut truth = BTreeMap::<Entity, (Option<Health>, Option<Armour>)>::new();
    let (mut watch, mut watched) = (Watch::<Health>::default(), BTreeMap::new());
    for round in 0..30 {
        let ids: Vec<_> = truth.keys().copied().collect();
        for _ in 0..60 {
            truth.insert(scene.spawn(()), (None, None));
        }
        for id in ids {
            let held = truth.get_mut(&id).unwrap();
            match random.u32(..30) {
                0 => _ = (scene.despawn(id)?, truth.remove(&id)),
                1 | 2 => scene.add(id, *held.0.insert(Health(random.u32(..99))))?,
                3 if id.slot() < 700 => scene.add(id, *held.1.insert(Armour(random.u32(..9))))?,
                4 => assert_eq!(scene.remove::<Health>(id).ok(), held.0.take()),
                _ => {}
            }
        }
        scene.par_query::<(&mut Health, &Armour)>(|(health, armour)| health.0 += armour.0);
        for armour in scene.query_mut::<(Option<&mut Armour>, Without<Health>)>() {
            armour.0.into_iter().for_each(|armour| armour.0 += 1);
        }
        for held in truth.values_mut() {
            match held {
                (Some(health), Some(armour)) => health.0 += armour.0,
                (None, Some(armour)) => armour.0 += 1,
                _ => {}
            }
        }
        let found = scene.query::<(Entity, Option<&Health>, Option<&Armour>)>();
        let found: BTreeMap<_, _> = found
            .map(|(id, a, b)| (id, (a.copied(), b.copied())))
            .collect();
        assert_eq!(found, truth);

        if round % 3 == 0 {
            watch.update(&scene);
            watch
                .removed
                .iter()
                .for_each(|id| assert!(watched.remove(id).is_some()));
            for (list, known) in [(&watch.added, false), (&watch.changed, true)] {
                for &id in list {
                    assert_eq!(
                        watched.insert(id, *scene.get::<Health>(id)?).is_some(),
                        known
                    );
                }
            }
            let healthy = truth.iter().filter_map(|(&id, held)| Some((id, held.0?)));
            assert_eq!(watched, healthy.collect());
        }
    }
    scene.retain::<&Health>(|health| health.0 % 2 == 0);
    truth.retain(|_, held| held.0.is_none_or(|health| health.0 % 2 == 0));
    assert_eq!(scene.entities().count(), truth.len());
    assert_eq!(scene.entities_with::<&u8>(), []);
    Ok(())
}

#[test]
fn a_watch_of_transforms_reports_only_what_moved_and_its_descendants() -> Outcome {
    let mut scene = Scene::new();
    let [parent, _still] = [(); 2].map(|()| scene.spawn(()));
    let child = scene.spawn_child(parent, ())?;
    let mut watch = Watch::<Transform>::default();
    watch.update(&scene);
    scene.transform_mut(parent)?.rotate_y(1.0);
    watch.update(&scene);
    assert_eq!(watch.changed, [parent, child]);
    watch.update(&scene);
    assert_eq!(watch.changed, []);

    scene = Scene::new();
    let twin = scene.spawn(());
    watch.update(&scene);
    assert_eq!((watch.removed.len(), watch.added), (3, vec![twin]));
    Ok(())
}

#[test]
#[should_panic = "names a type twice"]
fn a_query_cannot_alias() {
    Scene::new().query_mut::<(&mut Health, &Health)>().count();
}

#[test]
fn names_follow_every_change() -> Outcome {
    let mut scene = Scene::new();
    let [first, second] = [(); 2].map(|()| scene.spawn(Name::new("door")));
    assert_eq!(scene.find("door")?, first);
    scene.despawn(first)?;
    assert_eq!(scene.find("door")?, second);
    scene
        .query_mut::<&mut Name>()
        .for_each(|name| name.0.push('s'));
    assert_eq!(scene.find("doors")?, second);
    assert_eq!(
        scene.find("door"),
        Err(SceneError::NoSuchName("door".into()))
    );
    Ok(())
}

#[test]
fn a_tuple_is_refused_as_one_component() {
    let mut scene = Scene::default();
    let object = scene.spawn(());
    let refusal = scene.add(object, (Health(1), Name::new("Ann")));
    assert!(refusal.unwrap_err().to_string().contains("add_all"));
    assert!(!scene.has::<(Health, Name)>(object));
}

#[test]
fn a_model_without_a_handle_is_given_one() -> Outcome {
    let mut scene = Scene::default();
    let object = scene.spawn(Model::solid(Shape::cube(2.0), Color::RED));
    assert!(scene.has::<Handle<Model>>(object) && !scene.has::<Model>(object));
    assert_eq!(scene.tight_bounds(object)?.size().x, 2.0);
    Ok(())
}
