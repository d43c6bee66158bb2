//! `camshaft new`.

mod source;

use std::{
    fs, io,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use unicode_ident::{is_xid_continue, is_xid_start};

use self::source::Source;

macro_rules! template {
    ($file:literal) => {
        include_str!(concat!("../template/", $file))
    };
}

const LOCK_FILE: &str = include_str!(env!("LOCK_FILE"));

/// All but the manifest, which is filled in.
const FILES: &[(&str, &str)] = &[
    (".cargo/config.toml", template!("config.toml")),
    (".gitignore", "/target/\n"),
    // The game starts from the versions that the engine was tested with. Cargo drops the rest.
    ("Cargo.lock", LOCK_FILE),
    ("assets/gem.mtl", template!("assets/gem.mtl")),
    ("assets/gem.obj", template!("assets/gem.obj")),
    ("src/game.rs", template!("src/game.rs")),
    ("src/main.rs", template!("src/main.rs")),
    ("src/tests.rs", template!("src/tests.rs")),
];

#[derive(clap::Args)]
pub struct Options {
    /// The folder to make. Its last part names the game.
    name: PathBuf,
    /// Take Camshaft from this git repository [default: from where this command came].
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// Take Camshaft from the checkout in this folder.
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let (folder, shown) = (path::absolute(&options.name)?, options.name.display());
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    check_name(&name)?;
    let is_git_directory =
        |entry: io::Result<fs::DirEntry>| entry.is_ok_and(|entry| entry.file_name() == ".git");
    ensure!(
        !folder.exists()
            || fs::read_dir(&folder).is_ok_and(|mut entries| entries.all(is_git_directory)),
        "{shown} already exists, and is not a directory that is empty or holds only .git"
    );
    let source = match (&options.git, &options.path) {
        (Some(url), _) => Source::git(url)?,
        (_, Some(checkout)) => Source::checkout(checkout)?,
        _ => Source::of_this_command()?,
    };
    let manifest = template!("Cargo.toml.in")
        .replace("{{name}}", &name)
        .replace("{{source}}", &source.to_string());
    for (file, text) in [("Cargo.toml", &*manifest)].iter().chain(FILES) {
        let file = folder.join(file);
        write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
    }
    println!("Made {shown}, with camshaft = {source}");
    println!("In that folder, `cargo run` plays it and `camshaft bundle` packs it.");
    Ok(())
}

fn write(file: &Path, text: &str) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(file, text)
}

fn check_name(name: &str) -> Result<()> {
    /// By the engine and by cargo's folders.
    const TAKEN: &str = "assets camshaft build deps examples incremental";
    /// The names that `cargo new` rejects: Rust's keywords and its built-in test library.
    const RUST_RESERVED_NAMES: &str = "Self abstract as async await become box break const continue \
        crate do dyn else enum extern false final fn for if impl in let loop macro match mod move mut \
        override priv pub ref return self static struct super test trait true try type typeof unsafe \
        unsized use virtual where while yield";
    let is_allowed = |character: char| is_xid_continue(character) || character == '-';
    ensure!(
        name.starts_with(is_xid_start) && name.chars().all(is_allowed),
        "{name:?} cannot name a game: start with a letter, and use only letters, digits, - and _"
    );
    ensure!(
        RUST_RESERVED_NAMES
            .split(' ')
            .all(|reserved| reserved != name),
        "{name:?} cannot name a game: Rust has reserved that name"
    );
    // Two path packages with one name and version cannot share a lock file.
    let lock_entry = format!("name = \"{name}\"");
    ensure!(
        !(name.starts_with("camshaft-") && LOCK_FILE.contains(&lock_entry)),
        "{name:?} cannot name a game: that name is reserved for a package of the engine"
    );
    let lower = name.to_lowercase();
    ensure!(
        !camshaft_save::is_windows_device(name) && TAKEN.split(' ').all(|taken| taken != lower),
        "{name:?} cannot name a game: that name is reserved"
    );
    Ok(())
}
