use std::sync::{Mutex, mpsc};

use camshaft_assets::{AssetSettings, Assets, Handle, LoadGroup, LoadState, Shader};

use crate::project::{Project, Recipe};

#[test]
fn a_handle_changes_only_when_the_store_is_updated() {
    let project = Project::new(false);
    project.write("a", "1");
    project.write("b", "2");
    let first = project.assets.load::<Recipe>("a");
    project.assets.load_now::<Recipe>("b").unwrap();
    assert_eq!((first.state(), first.version()), (LoadState::Loading, 0));
    project.assets.wait_until_idle();
    assert_eq!(
        (first.state(), first.get().unwrap().number),
        (LoadState::Ready, 1)
    );
}

#[test]
fn one_path_is_one_asset_until_its_last_handle_goes() {
    let project = Project::new(false);
    project.write("x/a", "1");
    let handle = project.recipe("x/a");
    for spelling in [
        "./x//a",
        "x\\a",
        "y/../x/a",
        project.path("x/a").to_str().unwrap(),
    ] {
        assert_eq!(project.assets.load(spelling), handle, "{spelling}");
    }
    assert_eq!(handle.path(), Some("x/a"));
    let (weak, id, epoch) = (handle.downgrade(), handle.id(), camshaft_assets::epoch());
    drop(handle);
    assert!(weak.upgrade().is_none() && camshaft_assets::epoch() > epoch);
    assert_ne!(project.recipe("x/a").id(), id);
}

#[test]
fn a_failure_names_the_file_and_the_cause() {
    let mut project = Project::new(false);
    project.write("bad", "seven");
    project.assets.register::<u8>(|_| panic!("on purpose"));
    let assets = &project.assets;
    let failures = [
        (assets.load_now::<Recipe>("bad").err(), "bad: invalid digit"),
        (
            assets.load_now::<Recipe>("absent").err(),
            "absent: there is no such file",
        ),
        (
            assets.load_now::<u8>("bad").err(),
            "bad: its loader panicked: on purpose",
        ),
        (
            assets.load_now::<u16>("bad").err(),
            "bad: no loader is registered for u16",
        ),
    ];
    for (error, expected) in failures {
        let message = error.unwrap().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
    assert!(matches!(
        project.recipe("bad").state(),
        LoadState::Failed(_)
    ));
}

#[test]
fn a_group_waits_for_what_its_members_need() {
    struct Gate;
    struct Level(#[expect(dead_code, reason = "held to keep it loading")] Handle<Gate>);
    let mut project = Project::new(false);
    let (open, opened) = mpsc::channel();
    let opened = Mutex::new(opened);
    project
        .assets
        .register(move |_| Ok(opened.lock().unwrap().recv()?));
    project
        .assets
        .register(|source| Ok(Level(source.load("gate"))));

    let mut group = LoadGroup::default();
    let level = group.add(project.assets.load::<Level>("level"));
    let absent = group.add(project.assets.load::<Recipe>("absent"));
    assert_eq!(group.progress(), 0.0);
    while !(level.is_ready() && absent.is_failed()) {
        project.assets.update();
        std::thread::yield_now();
    }
    assert_eq!((group.progress(), group.is_finished()), (0.75, false));
    open.send(Gate).unwrap();
    project.assets.wait(&level).unwrap();
    assert_eq!((group.progress(), group.is_finished()), (1.0, true));
    assert_eq!(&*group.errors()[0].path, "absent");
}

#[test]
fn files_may_name_each_other_and_a_broken_one_is_a_warning() {
    let project = Project::new(false);
    project.write("a", "load b");
    project.write("b", "load a\nload absent");
    let first = project.assets.load_now::<Recipe>("a").unwrap();
    assert_eq!(
        first.get().unwrap().loaded[0].get().unwrap().loaded[0],
        first
    );
    assert!(matches!(&first.warnings()[..], [only] if only.starts_with("absent:")));
}

#[test]
fn ready_assets_are_listed_once() {
    let project = Project::new(false);
    project.write("a", "1");
    let (loaded, added) = (project.recipe("a"), project.assets.add(Recipe::default()));
    drop(project.assets.add(Recipe::default()));
    let mut ready = Vec::new();
    project.assets.take_ready(&mut ready);
    project.assets.take_ready(&mut ready);
    assert_eq!(
        Vec::from_iter(ready.iter().map(|any| any.downcast().unwrap())),
        [loaded, added]
    );
}

#[test]
fn references_are_found_as_other_systems_write_them() {
    let project = Project::new(false);
    project.write("m/textures/Caf\u{e9}.png", "found");
    let references = [
        "textures\\Caf\u{e9}.png",
        "./TEXTURES/CAF\u{c9}.PNG",
        "textures/Cafe\u{301}.png",
        "C:\\Users\\artist\\ship\\textures\\Caf\u{e9}.png",
        "file:///home/artist/Caf\u{e9}.png",
        "../../../elsewhere/Caf\u{e9}.png",
    ];
    project.write(
        "m/a",
        references.map(|file| format!("read {file}\n")).concat(),
    );
    assert_eq!(project.recipe("m/a").get().unwrap().read, ["found"; 6]);
}

#[test]
fn nothing_outside_the_root_is_read() {
    let project = Project::new(false);
    project.write("../private", "7");
    let absolute = project.assets.root().with_file_name("private");
    let mut references = vec!["../private", "x/..\\../private", absolute.to_str().unwrap()];
    #[cfg(unix)]
    std::os::unix::fs::symlink(&absolute, project.path("link")).unwrap();
    references.extend(cfg!(unix).then_some("link"));
    for reference in references {
        project.write("a", format!("read {reference}"));
        for file in ["a", reference] {
            let cause = project.recipe(file).error().unwrap().cause;
            assert!(
                cause.contains("outside the asset root"),
                "{reference}: {cause}"
            );
        }
    }
    project.write("a", "read https://example.invalid/a");
    assert!(
        project
            .recipe("a")
            .error()
            .unwrap()
            .cause
            .contains("is a URL")
    );
}

#[test]
fn embedded_files_need_no_folder() {
    let project = Project::new(false);
    project.assets.embed("m/a", b"read b");
    project.assets.embed("m/b", b"inside");
    project.write("m/b", "on disk");
    assert_eq!(project.recipe("m/a").get().unwrap().read, ["inside"]);
}

#[test]
fn a_shader_is_the_same_with_any_byte_order_mark() {
    let project = Project::new(false);
    project.write("a.wgsl", "\u{feff}fn é() {}");
    project.write(
        "b.wgsl",
        Vec::from_iter(
            "\u{feff}fn é() {}"
                .encode_utf16()
                .flat_map(u16::to_le_bytes),
        ),
    );
    for name in ["a.wgsl", "b.wgsl"] {
        let shader = project
            .assets
            .load_now::<Shader>(name)
            .unwrap()
            .get()
            .unwrap();
        assert_eq!((&*shader.name, &*shader.source), (name, "fn é() {}"));
    }
}

#[test]
fn the_default_root_belongs_to_the_package() {
    let assets = Assets::new(AssetSettings::default());
    assert!(assets.root().is_absolute() && assets.root().ends_with("assets"));
    assert!(assets.root().with_file_name("Cargo.toml").is_file());
}

#[test]
fn one_file_under_several_letter_cases_is_one_asset() {
    let project = Project::new(false);
    project.write("Maps/Caf\u{e9}", "1");
    let handle = project.recipe("maps/caf\u{e9}");
    assert_eq!(handle.get().unwrap().number, 1);
    for spelling in ["Maps/Caf\u{e9}", "MAPS/CAF\u{c9}", "maps\\Cafe\u{301}"] {
        assert_eq!(project.assets.load(spelling), handle, "{spelling}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn separate_files_that_differ_only_in_case_are_separate_assets() {
    let project = Project::new(false);
    project.write("map", "1");
    project.write("Map", "2");
    let handles = ["map", "Map"].map(|name| project.recipe(name));
    assert_eq!(
        handles
            .each_ref()
            .map(|handle| handle.get().unwrap().number),
        [1, 2]
    );
    assert_eq!(["map", "Map"].map(|name| project.recipe(name)), handles);
}

#[test]
fn a_file_created_after_its_directory_was_listed_is_found_in_another_case() {
    let project = Project::new(false);
    for index in 0..50 {
        let name = format!("tile{index}");
        assert!(
            project
                .assets
                .load_now::<Recipe>(format!("absent{index}"))
                .is_err()
        );
        project.write(&name.to_uppercase(), index.to_string());
        assert_eq!(project.recipe(&name).get().unwrap().number, index);
    }
}

#[test]
fn suspended_loads_complete_only_when_resumed_or_waited_for() {
    let project = Project::new(false);
    project.write("a", "1");
    project.write("b", "2");
    project.assets.suspend_loading();
    let suspended = project.recipe("a");
    assert!(project.assets.load_now::<Recipe>("b").unwrap().is_ready());
    project.assets.update();
    assert_eq!(suspended.state(), LoadState::Loading);
    project.assets.resume_loading();
    project.assets.wait_until_idle();
    assert!(suspended.is_ready());
}

#[test]
fn load_errors_that_no_call_returned_are_listed_once() {
    let project = Project::new(false);
    let _background = project.recipe("background");
    assert!(project.assets.load_now::<Recipe>("handled").is_err());
    let errors = project.assets.take_load_errors();
    assert_eq!(
        Vec::from_iter(errors.iter().map(|error| &*error.path)),
        ["background"]
    );
    assert_eq!(project.assets.take_load_errors(), []);
}
