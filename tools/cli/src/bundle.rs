//! `camshaft bundle`.

mod cargo;
mod contents;
mod filter;
mod notices;

use std::{
    env::consts::{ARCH, OS},
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::Path,
    time::UNIX_EPOCH,
};

use anyhow::{Context, Result, ensure};
use flate2::{Compression, write::DeflateEncoder};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use rawzip::{CompressionMethod, ZipArchiveWriter, time::UtcDateTime};

pub use self::cargo::Options;
use self::{
    cargo::Game,
    contents::{Contents, Entry},
    filter::{GitIgnoreRules, IncludeList},
};

const NOTICES: &str = "THIRD-PARTY-NOTICES.txt";

pub fn run(options: &Options) -> Result<()> {
    let game = Game::find(options)?;
    // Listed first, so that a fault in them shows before the long build.
    let mut ignore_rules = GitIgnoreRules::new(&game)?;
    let Contents {
        mut entries,
        excluded,
    } = contents::list_contents(&game, &mut ignore_rules)?;
    let build = game.build(options)?;

    let system = (options.target.clone()).unwrap_or_else(|| format!("{OS}-{ARCH}"));
    let name = format!("{}-{}-{system}", game.program, game.version);
    let out = game.target_folder.join("bundle");
    let (folder, zip) = (out.join(&name), out.join(format!("{name}.zip")));
    let notices = out.join(NOTICES);
    let within = |path: &Path| format!("cannot write {}", path.display());
    empty(&folder).with_context(|| within(&folder))?;
    let notices_text = notices::gather(&build.libraries, &mut ignore_rules);
    fs::write(&notices, notices_text).with_context(|| within(&notices))?;
    let program = Entry {
        is_program: true,
        ..Entry::at_top(&build.executable)?
    };
    for generated in [Entry::at_top(&notices)?, program] {
        ensure!(
            entries.iter().all(|entry| entry.name != generated.name),
            "{} matches {}, which the bundle generates",
            IncludeList::KEY,
            generated.name
        );
        entries.push(generated);
    }

    // A zip that is cut short never bears the name of a whole one.
    let unfinished = zip.with_extension("part");
    pack(&entries, &folder, &name, &unfinished).with_context(|| within(&zip))?;
    fs::rename(unfinished, &zip).with_context(|| within(&zip))?;
    fs::remove_file(notices)?;
    let size = HumanBytes(zip.metadata()?.len());
    for (name, exclusion) in &excluded {
        eprintln!("Left out {name} ({exclusion})");
    }
    if !excluded.is_empty() {
        eprintln!(
            "To bundle one of these, list it in {} of Cargo.toml.",
            IncludeList::KEY
        );
    }
    eprintln!("Bundled {} files into {size}:", entries.len());
    println!("{}\n{}", folder.display(), zip.display());
    Ok(())
}

fn empty(folder: &Path) -> io::Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)
}

/// Copies each entry to the folder, and to the zip under `top`.
fn pack(entries: &[Entry], folder: &Path, top: &str, zip: &Path) -> Result<()> {
    let style = ProgressStyle::with_template("{bar:30} {bytes}/{total_bytes} {wide_msg}")?;
    let bar = ProgressBar::new(entries.iter().map(|entry| entry.size).sum()).with_style(style);
    let mut zip = ZipArchiveWriter::new(BufWriter::new(File::create(zip)?));
    let now = UtcDateTime::from_unix(UNIX_EPOCH.elapsed()?.as_secs() as i64);
    for entry in entries {
        bar.set_message(entry.name.clone());
        let copy = folder.join(&entry.name);
        copy.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::copy(&entry.file, &copy).with_context(|| entry.file.display().to_string())?;

        let name = format!("{top}/{}", entry.name);
        let (mut member, settings) = (zip.new_file(name.as_str()))
            .compression_method(CompressionMethod::DEFLATE)
            .last_modified(now)
            .unix_permissions(if entry.is_program { 0o100755 } else { 0o100644 })
            .start()?;
        let mut packer = settings.wrap(DeflateEncoder::new(&mut member, Compression::default()));
        io::copy(&mut bar.wrap_read(File::open(copy)?), &mut packer)?;
        let (encoder, totals) = packer.finish()?;
        encoder.finish()?;
        member.finish(totals)?;
    }
    bar.finish_and_clear();
    Ok(zip.finish()?.flush()?)
}
