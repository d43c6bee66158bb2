//! The default directories in tests, headless runs and replays.

use std::{
    env,
    sync::{Barrier, LazyLock},
    thread,
};

use camshaft_save::{Metadata, Saves, SettingsFile, TestIsolation};

const GAME: &str = "Camshaft Isolation Test";

/// Runs `test` on a thread that is named as the test runner would name it.
fn spawn_test<'scope, T: Send + 'scope>(
    scope: &'scope thread::Scope<'scope, '_>,
    test: impl FnOnce() -> T + Send + 'scope,
) -> thread::ScopedJoinHandle<'scope, T> {
    let builder = thread::Builder::new().name("module::another_test".into());
    builder.spawn_scoped(scope, test).unwrap()
}

#[test]
fn a_test_gets_a_temporary_directory_that_ends_with_it() {
    let test = || {
        let saves = Saves::new(GAME).unwrap();
        let settings = SettingsFile::new(GAME, "settings").unwrap();
        assert!(saves.folder().starts_with(env::temp_dir()));
        assert!(settings.path().starts_with(env::temp_dir()));
        saves.save("slot", &1).unwrap();
        settings.save(&2).unwrap();

        let _isolation = TestIsolation::start();
        let saves = Saves::new(GAME).unwrap();
        assert_eq!(saves.load::<u8>("slot").unwrap().data, 1);
        let settings = SettingsFile::new(GAME, "settings").unwrap();
        assert_eq!(settings.load().unwrap(), Some(2));
        saves.folder().to_owned()
    };
    let directory = thread::scope(|scope| spawn_test(scope, test).join().unwrap());
    assert!(!directory.exists());
}

#[test]
fn parallel_tests_and_their_workers_do_not_share_saves() {
    static SHARED: LazyLock<Saves> = LazyLock::new(|| Saves::new(GAME).unwrap());
    let barrier = &Barrier::new(3);
    thread::scope(|scope| {
        for index in 0..3_u8 {
            spawn_test(scope, move || {
                let saves = Saves::new(GAME).unwrap();
                let _isolation = TestIsolation::start();
                SHARED.save_in_background("static", index, Metadata::default());
                let worker = thread::spawn(move || saves.save("worker", &index).unwrap());
                let worker_result = worker.join();
                barrier.wait();
                worker_result.unwrap();
                for slot in ["static", "worker"] {
                    let loaded = Saves::new(GAME).unwrap().load::<u8>(slot).unwrap();
                    assert_eq!(loaded.data, index);
                }
            });
        }
    });
}

#[test]
fn saves_created_on_a_worker_thread_are_isolated() {
    let worker = thread::spawn(|| Saves::new(GAME).unwrap().folder().to_owned());
    assert!(worker.join().unwrap().starts_with(env::temp_dir()));
}

/// Only on Linux can the player's directories be pointed at a temporary one.
#[cfg(target_os = "linux")]
mod programs {
    use std::{fs, path::Path, process::Command};

    use super::*;

    /// Adds 1 to the stored numbers, which start at 0, and checks that they were `EXPECTED_VALUE`.
    #[test]
    #[ignore = "other tests run it as a program"]
    fn game() {
        let Ok(expected) = env::var("EXPECTED_VALUE") else {
            return;
        };
        let open = || (Saves::new(GAME), SettingsFile::<u8>::new(GAME, "settings"));
        let (Ok(saves), Ok(settings)) = open() else {
            panic!("no directory");
        };
        let mode = env::var("MODE").unwrap_or_default();
        let _isolation = (mode == "harness").then(TestIsolation::start);
        if mode == "replay" {
            camshaft_save::protect_player_files();
        }
        let value = saves.load::<u8>("slot").map_or(0, |loaded| loaded.data);
        assert_eq!(value.to_string(), expected);
        assert_eq!(settings.load().unwrap().unwrap_or(0), value);

        saves.delete("slot").unwrap();
        assert!(!saves.exists("slot"));
        settings.save(&(value + 1)).unwrap();
        let worker = thread::spawn(move || Saves::new(GAME)?.save("slot", &(value + 1)));
        worker.join().unwrap().unwrap();
        assert_eq!(saves.load::<u8>("slot").unwrap().data, value + 1);
        assert_eq!(open().1.unwrap().load().unwrap(), Some(value + 1));
    }

    #[test]
    fn only_a_real_run_changes_the_players_files() {
        let directory = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let [game, home, temporary, chosen] =
            ["game", "home", "temporary", "chosen"].map(|name| directory.path().join(name));
        // Under this name it is not a test program.
        let test_program = env::current_exe().unwrap();
        fs::hard_link(&test_program, &game).unwrap();
        fs::create_dir(&temporary).unwrap();
        let run = |program: &Path, variables: &[(&str, &str)], expected: u8| {
            let output = Command::new(program)
                .args(["--exact", "isolation::programs::game", "--ignored"])
                .envs(["XDG_DATA_HOME", "XDG_CONFIG_HOME"].map(|name| (name, &home)))
                .env("TMPDIR", &temporary)
                .env("EXPECTED_VALUE", expected.to_string())
                .envs(variables.iter().copied())
                .output()
                .unwrap();
            let log = String::from_utf8_lossy(&output.stdout);
            assert!(log.contains("1 passed"), "{variables:?}: {log}");
        };

        run(&game, &[], 0);
        run(&game, &[("CAMSHAFT_HEADLESS", "1")], 1);
        run(&game, &[("CAMSHAFT_REPLAY", "lap.jsonl")], 1);
        run(&game, &[("MODE", "replay")], 1);
        run(&game, &[("MODE", "harness")], 0);
        run(&test_program, &[("MODE", "harness")], 0);
        run(&game, &[("CAMSHAFT_HEADLESS", "0")], 1);
        run(&game, &[], 2);
        assert_eq!(fs::read_dir(&temporary).unwrap().count(), 0);

        let user_directory = ("CAMSHAFT_USER_DIR", chosen.to_str().unwrap());
        run(&game, &[user_directory, ("CAMSHAFT_HEADLESS", "1")], 0);
        run(&test_program, &[user_directory, ("MODE", "harness")], 1);
        run(&game, &[user_directory], 2);
    }
}
