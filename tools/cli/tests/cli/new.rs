use std::{fs, path::Path, process::Command};

use camshaft::{assets::AssetSettings, prelude::*};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{camshaft, outcome};

#[path = "../../template/src/game.rs"]
mod game;

fn new(folder: &TempDir, arguments: &[&str]) -> Result<String, String> {
    outcome(camshaft().current_dir(folder).arg("new").args(arguments))
}

/// The game's dependency on Camshaft, as cargo reads it.
fn dependency(project: &Path) -> Value {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--format-version=1"]);
    let text = outcome(cargo.current_dir(project)).unwrap();
    serde_json::from_str::<Value>(&text).unwrap()["packages"][0]["dependencies"][0].take()
}

#[test]
fn a_new_game_draws_its_gems_and_can_be_won_and_played_again() -> Result {
    let folder = TempDir::new()?;
    new(&folder, &["games/my-game"]).unwrap();
    let assets = AssetSettings {
        root: folder.path().join("games/my-game/assets"),
        hot_reload: false,
    };
    let app = App::new("test").size(320, 180).assets(assets);
    let mut game = Harness::with(app, game::Game::new)?;
    game.step(1)?;
    let gem = game.scene.world_to_screen(vec3(0.0, 0.9, 6.0)).unwrap();
    let [red, green, ..] = game.picture()?.pixel(gem.x as u32, gem.y as u32);
    assert!(red > green, "no gem was drawn");

    use Key::{A, D, S, W};
    let lap = [(D, 60), (S, 42), (A, 60), (S, 18), (A, 42), (W, 60)];
    let back = [(A, 18), (W, 42), (D, 60), (W, 18), (D, 42), (S, 18)];
    for (key, frames) in lap.into_iter().chain(back) {
        game.press(key).skip(frames)?;
        game.release(key);
    }
    assert_eq!(game.state::<game::Game>().unwrap().collected, 8);
    game.tap(Key::Space).skip(1)?;
    assert_eq!(game.state::<game::Game>().unwrap().collected, 0);
    Ok(())
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no cargo")]
fn the_source_is_the_one_given_or_the_commands_own() {
    let folder = TempDir::new().unwrap();
    let checkout = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let package = dunce::canonicalize(Path::new(checkout).join("crates/camshaft")).unwrap();
    for arguments in [&["own"][..], &["赛车", "--path", checkout]] {
        new(&folder, arguments).unwrap();
        let dependency = dependency(&folder.path().join(arguments[0]));
        assert_eq!(dependency["path"], json!(package));
    }
    new(&folder, &["git", "--git", "file:///a\"b'c"]).unwrap();
    let source = &dependency(&folder.path().join("git"))["source"];
    assert_eq!(source, "git+file:///a%22b'c");
}

#[test]
fn a_command_installed_from_git_names_its_commit() {
    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let built = Path::new(env!("CARGO_BIN_EXE_camshaft"));
    let installed = folder.path().join("bin").join(built.file_name().unwrap());
    fs::create_dir(folder.path().join("bin")).unwrap();
    fs::hard_link(built, &installed).unwrap();
    let version = env!("CARGO_PKG_VERSION");
    let id = format!("camshaft-cli {version} (git+file:///engine?branch=next#0a1b2c)");
    let list = json!({"installs": {id: {}}}).to_string();
    fs::write(folder.path().join(".crates2.json"), list).unwrap();

    let mut command = Command::new(installed);
    outcome(command.current_dir(&folder).args(["new", "game"])).unwrap();
    let manifest = fs::read_to_string(folder.path().join("game/Cargo.toml")).unwrap();
    assert!(manifest.contains(r#"camshaft = { git = "file:///engine", rev = "0a1b2c" }"#));
}

#[test]
fn a_refusal_says_why_and_writes_nothing() {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("mine")).unwrap();
    fs::write(folder.path().join("mine/Cargo.toml"), "kept").unwrap();
    for (arguments, cause) in [
        (&["mine"][..], "already exists"),
        (&["my game"], "only letters"),
        (&["2048"], "start with a letter"),
        (&["Camshaft"], "reserved"),
        (&["camshaft-scene"], "reserved"),
        (&["loop"], "reserved"),
        (&["test"], "reserved"),
        (&["game²"], "only letters"),
        (&["game", "--path", "mine"], "no checkout"),
        (&["game", "--git", "mine"], "not a URL"),
    ] {
        let message = new(&folder, arguments).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    let kept = fs::read_to_string(folder.path().join("mine/Cargo.toml"));
    assert_eq!(kept.unwrap(), "kept");
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no cargo")]
fn a_name_is_accepted_exactly_if_cargo_accepts_it() {
    let directories = [(); 2].map(|()| TempDir::new().unwrap());
    let names = "Self self match async yield try test tests union Loop a-b_c x½ aͺ Ⓐb खेल jeu·vidéo";
    for name in names.split(' ') {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["new", "--vcs=none", name])
            .current_dir(&directories[0]);
        let expected = cargo.output().unwrap().status.success();
        assert_eq!(new(&directories[1], &[name]).is_ok(), expected, "{name}");
    }
}

#[test]
fn a_directory_that_holds_only_git_data_is_accepted() {
    let directory = TempDir::new().unwrap();
    let head = crate::write(&directory, "game/.git/HEAD", b"kept");
    new(&directory, &["game"]).unwrap();
    assert!(directory.path().join("game/src/main.rs").is_file());
    assert_eq!(fs::read(head).unwrap(), b"kept");
    assert!(
        new(&directory, &["game"])
            .unwrap_err()
            .contains("already exists")
    );
}
