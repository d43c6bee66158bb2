//! With a program that needs no engine, so that it builds in a moment. `scripts/check-install`
//! bundles a real game.

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;

use crate::{camshaft, outcome, write};

const MANIFEST: &str = r#"
package = { name = "hello", version = "1.2.3", edition = "2024" }
dependencies.words.path = "words"
"#;
const MAIN: &str = r#"fn main() {
    assert!(!cfg!(debug_assertions));
    let file = std::env::current_exe().unwrap().with_file_name("assets/文本/a b.txt");
    print!("{}", std::fs::read_to_string(file).unwrap());
}"#;

fn project() -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in [
        ("Cargo.toml", MANIFEST),
        ("src/main.rs", MAIN),
        ("LICENSE", ""),
        ("assets/文本/a b.txt", "Hello"),
        ("assets/old.txt", ""),
        ("assets/.git/config", ""),
        ("words/Cargo.toml", "package.name = 'words'"),
        ("words/src/lib.rs", ""),
        ("words/LICENSE-MIT", "Keep this notice."),
    ] {
        write(&folder, name, text.as_bytes());
    }
    folder
}

fn bundle(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut command = camshaft();
    command.env_remove("CARGO_TARGET_DIR").current_dir(folder);
    outcome(command.arg("bundle").args(arguments))
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no cargo")]
fn the_folder_and_the_zip_each_run_and_hold_nothing_stale() {
    let project = project();
    bundle(project.path(), &[]).unwrap();
    fs::remove_file(project.path().join("assets/old.txt")).unwrap();
    let printed = bundle(&project.path().join("src"), &[]).unwrap();
    let [folder, zip] = [0, 1].map(|line| Path::new(printed.lines().nth(line).unwrap()));

    let elsewhere = TempDir::new().unwrap();
    let mut unzip = Command::new("unzip");
    unzip.env("LC_ALL", "C.UTF-8").current_dir(&elsewhere);
    outcome(unzip.arg(zip)).unwrap();
    for folder in [folder, &elsewhere.path().join(folder.file_name().unwrap())] {
        let greeting = outcome(&mut Command::new(folder.join("hello")));
        assert_eq!(greeting.unwrap(), "Hello");
        assert_eq!(fs::read_dir(folder.join("assets")).unwrap().count(), 1);
        let notices = fs::read_to_string(folder.join("THIRD-PARTY-NOTICES.txt")).unwrap();
        assert!(notices.contains("words") && notices.contains("Keep this notice."));
    }
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no cargo")]
fn a_refusal_says_why() {
    let refuses = |folder: &TempDir, arguments: &[&str], cause: &str| {
        let message = bundle(folder.path(), arguments).unwrap_err();
        assert!(message.contains(cause), "{message}");
        assert!(!folder.path().join("target/bundle").exists());
    };
    refuses(&TempDir::new().unwrap(), &[], "no game was found");
    let project = project();
    write(&project, "src/bin/editor.rs", b"fn main() { broken }");
    refuses(&project, &[], "--bin: editor, hello");
    refuses(&project, &["--bin", "absent"], "no such program");
    refuses(&project, &["--bin", "editor"], "cannot find value `broken`");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../src", project.path().join("assets/code")).unwrap();
        refuses(&project, &["--bin", "hello"], "leads outside");
    }
}

/// A project with private files beside the public ones.
fn create_project_with_private_files() -> TempDir {
    let project = project();
    let rules =
        "/target\nREADME.private.md\nNOTICE.draft\n*.obj\n/assets/unreleased\n/assets/baked/\n";
    write(&project, ".gitignore", rules.as_bytes());
    let names = "license.key README.md README.private.md steam_api.dll words/NOTICE.draft words/license.key \
        assets/ship.obj assets/ship.blend1 assets/ship.PSD assets/unreleased/ending.txt \
        assets/baked/level.navmesh assets/baked/.env assets/baked/level.bak";
    for name in names.split(' ') {
        write(&project, name, b"Confidential");
    }
    project
}

fn set_include_list(project: &TempDir, patterns: &str) {
    let setting = format!(r#""2024", metadata.camshaft.bundle.include = {patterns}"#);
    write(
        project,
        "Cargo.toml",
        MANIFEST.replace(r#""2024""#, &setting).as_bytes(),
    );
}

/// Bundles `project`, and returns the shipped paths other than the usual ones, and standard error.
fn list_extra_bundled_files(project: &TempDir) -> (String, String) {
    let mut command = camshaft();
    command.env_remove("CARGO_TARGET_DIR").current_dir(project);
    let output = command.arg("bundle").output().unwrap();
    let [printed, report] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    let directory = Path::new(printed.lines().next().expect(&report));
    let notices = fs::read_to_string(directory.join("THIRD-PARTY-NOTICES.txt")).unwrap();
    assert!(notices.contains("Keep this notice.") && !notices.contains("Confidential"));

    let mut walk = ignore::WalkBuilder::new(directory);
    let files = walk
        .standard_filters(false)
        .build()
        .flatten()
        .filter(|entry| entry.path().is_file());
    let mut names = Vec::from_iter(files.map(|file| {
        file.path()
            .strip_prefix(directory)
            .unwrap()
            .display()
            .to_string()
    }));
    for usual in [
        "hello",
        "LICENSE",
        "THIRD-PARTY-NOTICES.txt",
        "assets/old.txt",
        "assets/文本/a b.txt",
    ] {
        names.remove(names.iter().position(|name| name == usual).expect(usual));
    }
    names.sort();
    (names.join(" "), report)
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no cargo")]
fn private_files_are_left_out_and_listed_unless_committed_or_included() {
    let project = create_project_with_private_files();
    let (names, report) = list_extra_bundled_files(&project);
    assert_eq!(names, "README.md");
    for line in [
        "license.key (not a document)",
        "README.private.md (ignored by git)",
        "assets/.git (hidden)",
        "assets/ship.blend1 (authoring",
        "assets/unreleased (ignored by git)",
    ] {
        assert!(report.contains(&format!("Left out {line}")), "{report}");
    }

    // The rules of a repository do not apply inside another one.
    fs::remove_dir_all(project.path().join("assets/.git")).unwrap();
    for arguments in [&["init"][..], &["add", "--force", "assets/ship.obj"]] {
        outcome(Command::new("git").args(arguments).current_dir(&project)).unwrap();
    }
    set_include_list(&project, r#"["assets/baked", "*.dll", "assets/*.PSD"]"#);
    let (names, report) = list_extra_bundled_files(&project);
    let expected =
        "README.md assets/baked/level.navmesh assets/ship.PSD assets/ship.obj steam_api.dll";
    assert_eq!(names, expected);
    assert!(
        report.contains("assets/baked/.env (hidden)") && report.contains("assets/unreleased (")
    );

    for (patterns, cause) in [
        (r#"["assets/absent"]"#, "matches no file"),
        ("3", "expected a sequence"),
    ] {
        set_include_list(&project, patterns);
        let message = bundle(project.path(), &[]).unwrap_err();
        assert!(
            message.contains(cause) && message.contains("bundle.include"),
            "{message}"
        );
    }
}

#[test]
#[cfg(unix)]
fn links_to_private_or_external_files_are_not_followed() {
    use std::os::unix::fs::symlink;

    let (project, outside) = (create_project_with_private_files(), TempDir::new().unwrap());
    let get_path = |name: &str| project.path().join(name);
    symlink(
        write(&outside, "notes.md", b""),
        get_path("README-notes.md"),
    )
    .unwrap();
    symlink("README.private.md", get_path("README-copy.md")).unwrap();
    symlink("unreleased/ending.txt", get_path("assets/ending.txt")).unwrap();
    symlink("old.txt", get_path("assets/alias.txt")).unwrap();
    let (names, report) = list_extra_bundled_files(&project);
    assert_eq!(names, "README.md assets/alias.txt");
    assert!(
        report.contains("README-notes.md (link to outside"),
        "{report}"
    );

    symlink(".", get_path("assets/cycle")).unwrap();
    assert!(
        bundle(project.path(), &[])
            .unwrap_err()
            .contains("contains it")
    );
    fs::remove_dir_all(get_path("assets")).unwrap();
    symlink(outside.path(), get_path("assets")).unwrap();
    assert!(
        bundle(project.path(), &[])
            .unwrap_err()
            .contains("link to outside")
    );
    set_include_list(&project, r#"["assets"]"#);
    let printed = bundle(project.path(), &[]).unwrap();
    assert!(
        Path::new(printed.lines().next().unwrap())
            .join("assets/notes.md")
            .is_file()
    );
}
