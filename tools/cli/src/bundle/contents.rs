//! The files of a project that are shipped with its program.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::{
    cargo::Game,
    filter::{Exclusion, GitIgnoreRules, IncludeList},
    notices,
};

/// Extensions of a read-me or licence file. The last are those of names such as `LICENSE.MIT`.
const DOCUMENT_EXTENSIONS: &str =
    "ADOC HTM HTML MARKDOWN MD PDF RST RTF TXT APACHE BSD GPL LESSER LGPL LIB MIT ZLIB";

pub struct Entry {
    pub file: PathBuf,
    /// Its path in the bundle, with forward slashes.
    pub name: String,
    pub size: u64,
    pub is_program: bool,
}

impl Entry {
    pub fn at_top(file: &Path) -> Result<Self> {
        Self::new(file, get_file_name(file)?.into())
    }

    fn new(file: &Path, name: String) -> Result<Self> {
        Ok(Self {
            file: file.into(),
            name,
            size: file.metadata()?.len(),
            is_program: false,
        })
    }
}

#[derive(Default)]
pub struct Contents {
    pub entries: Vec<Entry>,
    /// Paths as they would be in the bundle. A directory that is left out whole is listed once.
    pub excluded: Vec<(String, Exclusion)>,
}

struct Collector<'a> {
    ignore_rules: &'a mut GitIgnoreRules,
    include_list: IncludeList,
    contents: Contents,
    /// The canonical paths of the directories that are being listed, from the asset root down.
    open_directories: Vec<PathBuf>,
}

/// Lists the assets, the game's own licences and read-me, and the included files.
pub fn list_contents(game: &Game, ignore_rules: &mut GitIgnoreRules) -> Result<Contents> {
    let mut collector = Collector {
        ignore_rules,
        include_list: IncludeList::new(&game.include_patterns)?,
        contents: Contents::default(),
        open_directories: Vec::new(),
    };
    for path in list_directory(&dunce::canonicalize(&game.package_folder)?)? {
        if path.is_file() {
            collector.add_top_level_file(&path)?;
        }
    }
    let mut projects = [&game.package_folder, &game.workspace_folder].into_iter();
    if let Some(project) = projects.find(|project| project.join("assets").is_dir()) {
        collector.add_asset_root(&dunce::canonicalize(project)?.join("assets"))?;
    }
    collector.include_list.check_all_matched()?;
    Ok(collector.contents)
}

impl Collector<'_> {
    fn add_top_level_file(&mut self, path: &Path) -> Result<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let upper_case_name = name.to_uppercase();
        let is_candidate =
            upper_case_name.starts_with("README") || notices::is_licence(&upper_case_name);
        let is_document = upper_case_name
            .rsplit_once('.')
            .is_none_or(|(_, extension)| {
                extension.starts_with(char::is_numeric)
                    || DOCUMENT_EXTENSIONS
                        .split(' ')
                        .any(|known| known == extension)
            });
        let exclusion = Exclusion::from_file_name(&name, false)
            .or_else(|| self.find_location_exclusion(path))
            .or((!is_document).then_some(Exclusion::NotDocument));
        if self.include_list.match_path(&name, false, exclusion)
            || is_candidate && exclusion.is_none()
        {
            self.contents.entries.push(Entry::at_top(path)?);
        } else if let Some(exclusion) = exclusion
            && (is_candidate || upper_case_name.starts_with("LICEN"))
        {
            self.contents.excluded.push((name.into(), exclusion));
        }
        Ok(())
    }

    /// Fails if every asset is excluded by the location of `root`, since the game could not run.
    fn add_asset_root(&mut self, root: &Path) -> Result<()> {
        let entry_count = self.contents.entries.len();
        self.add_asset(root, "assets".into(), None)?;
        if let Some(exclusion) = self.find_location_exclusion(root) {
            ensure!(
                self.contents.entries.len() > entry_count,
                "{} would be left out ({exclusion}): to bundle it, add \"assets\" to {}",
                root.display(),
                IncludeList::KEY
            );
        }
        Ok(())
    }

    fn add_asset(&mut self, path: &Path, name: String, inherited: Option<Exclusion>) -> Result<()> {
        let is_directory = path.is_dir();
        let exclusion = Exclusion::from_file_name(get_file_name(path)?, is_directory)
            .or(inherited)
            .or_else(|| self.find_location_exclusion(path));
        let is_included = self.include_list.match_path(&name, is_directory, exclusion);
        let exclusion = exclusion.filter(|_| !is_included);
        // An excluded directory is searched only for the included files in it.
        let is_searched = is_directory && !self.include_list.is_empty();
        let is_root = self.open_directories.is_empty();
        let target =
            dunce::canonicalize(path).with_context(|| format!("cannot read {}", path.display()));
        let is_loadable = (target.as_ref())
            .is_ok_and(|target| is_root || target.starts_with(&self.open_directories[0]));
        if let Some(exclusion) = exclusion
            && !(is_searched && is_loadable)
        {
            // A link that the game would try to load through is an error, below.
            if exclusion != Exclusion::ExternalLink || is_loadable {
                self.contents.excluded.push((name, exclusion));
                return Ok(());
            }
        }
        let target = target?;
        ensure!(
            is_loadable,
            "{} is a link that leads outside the assets folder",
            path.display()
        );
        if is_directory {
            ensure!(
                !self.open_directories.contains(&target),
                "{} is a link to a directory that contains it",
                path.display()
            );
            self.open_directories.push(target);
            self.add_asset_directory(path, name, exclusion)?;
            self.open_directories.pop();
        } else if path.is_file() {
            self.contents.entries.push(Entry::new(path, name)?);
        }
        Ok(())
    }

    fn add_asset_directory(
        &mut self,
        path: &Path,
        name: String,
        exclusion: Option<Exclusion>,
    ) -> Result<()> {
        let (entry_count, excluded_count) =
            (self.contents.entries.len(), self.contents.excluded.len());
        for child in list_directory(path)? {
            self.add_asset(
                &child,
                format!("{name}/{}", get_file_name(&child)?),
                exclusion,
            )?;
        }
        if let Some(exclusion) = exclusion
            && self.contents.entries.len() == entry_count
        {
            self.contents.excluded.truncate(excluded_count);
            self.contents.excluded.push((name, exclusion));
        }
        Ok(())
    }

    /// Tests `path` and, for a link, its target.
    fn find_location_exclusion(&mut self, path: &Path) -> Option<Exclusion> {
        let target = dunce::canonicalize(path).unwrap_or_else(|_| path.into());
        if self.ignore_rules.is_ignored(path) || self.ignore_rules.is_ignored(&target) {
            Some(Exclusion::GitIgnored)
        } else {
            let is_external = !target.starts_with(&self.ignore_rules.project_directory);
            is_external.then_some(Exclusion::ExternalLink)
        }
    }
}

/// Returns the paths in `directory`, sorted.
fn list_directory(directory: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(directory)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> =
        paths.with_context(|| format!("cannot read {}", directory.display()))?;
    paths.sort();
    Ok(paths)
}

fn get_file_name(path: &Path) -> Result<&str> {
    let name = path.file_name().unwrap_or_default().to_str();
    name.with_context(|| format!("{} is not Unicode", path.display()))
}
