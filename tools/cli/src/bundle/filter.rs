//! Decides which files of a project are left out of its bundle.

use std::{
    collections::HashSet,
    fmt,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use ignore::{
    IncrementalIgnore, WalkBuilder,
    gitignore::{Gitignore, GitignoreBuilder},
};

use super::cargo::Game;

/// Extensions of authoring tools' project files and of backups, none of which the engine loads.
const AUTHORING_EXTENSIONS: &str =
    "afdesign afphoto aup3 bak blend c4d kra ma max mb orig psb psd spp swp tmp xcf ztl";
const SYSTEM_FILE_NAMES: [&str; 2] = ["desktop.ini", "thumbs.db"];

/// Why a path is not bundled.
#[derive(Clone, Copy, PartialEq)]
pub enum Exclusion {
    Hidden,
    AuthoringFile,
    NotDocument,
    GitIgnored,
    ExternalLink,
}

impl Exclusion {
    /// Returns the exclusion that follows from `file_name` alone.
    pub fn from_file_name(file_name: &str, is_directory: bool) -> Option<Self> {
        let name = file_name.to_lowercase();
        // Blender numbers its backups: `.blend1`, `.blend2`.
        let extension = (name.rsplit_once('.'))
            .map(|(_, extension)| extension.trim_end_matches(char::is_numeric));
        let is_authoring_file = name.ends_with('~')
            || SYSTEM_FILE_NAMES.contains(&name.as_str())
            || AUTHORING_EXTENSIONS
                .split(' ')
                .any(|known| extension == Some(known.trim_end_matches(char::is_numeric)));
        if name.starts_with('.') {
            Some(Self::Hidden)
        } else {
            (is_authoring_file && !is_directory).then_some(Self::AuthoringFile)
        }
    }
}

impl fmt::Display for Exclusion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Hidden => "hidden",
            Self::AuthoringFile => "authoring, backup or system file",
            Self::NotDocument => "not a document",
            Self::GitIgnored => "ignored by git",
            Self::ExternalLink => "link to outside the project",
        })
    }
}

/// The ignore rules of a project. They apply also before `git init`.
pub struct GitIgnoreRules {
    /// The canonical directory that holds the whole project.
    pub project_directory: PathBuf,
    matcher: IncrementalIgnore,
    /// Files that are committed although a rule matches them, and their directories.
    tracked_paths: HashSet<PathBuf>,
}

impl GitIgnoreRules {
    pub fn new(game: &Game) -> Result<Self> {
        let project_directory = dunce::canonicalize(game.get_project_directory())?;
        let is_in_repository =
            (project_directory.ancestors()).any(|path| path.join(".git").exists());
        let mut matchers = WalkBuilder::new(&project_directory)
            .hidden(false)
            .ignore(false)
            .parents(is_in_repository)
            .require_git(is_in_repository)
            .current_dir(&project_directory)
            .build_matchers();
        Ok(Self {
            matcher: matchers.remove(0),
            tracked_paths: list_tracked_ignored_paths(&project_directory),
            project_directory,
        })
    }

    /// Returns false for a `path` that is not under the project directory.
    pub fn is_ignored(&mut self, path: &Path) -> bool {
        let is_directory = path.symlink_metadata().is_ok_and(|entry| entry.is_dir());
        (path.strip_prefix(&self.project_directory)).is_ok_and(|relative_path| {
            !self.tracked_paths.contains(relative_path)
                && (self.matcher.matched(relative_path, is_directory)).is_ignore()
        })
    }
}

/// Without git or a repository, no file is tracked.
fn list_tracked_ignored_paths(directory: &Path) -> HashSet<PathBuf> {
    let output = Command::new("git")
        .args([
            "ls-files",
            "-z",
            "--cached",
            "--ignored",
            "--exclude-standard",
        ])
        .current_dir(directory)
        .output();
    let listing = output.map(|output| output.stdout).unwrap_or_default();
    (String::from_utf8_lossy(&listing).split_terminator('\0'))
        .flat_map(|file| Path::new(file).ancestors().map(Path::to_owned))
        .collect()
}

/// The patterns of `package.metadata.camshaft.bundle.include`, which match paths in the bundle.
pub struct IncludeList(Vec<IncludePattern>);

struct IncludePattern {
    text: String,
    glob: Gitignore,
    has_matched: bool,
}

impl IncludeList {
    pub const KEY: &str = "package.metadata.camshaft.bundle.include";

    pub fn new(patterns: &[String]) -> Result<Self> {
        let parse_pattern = |text: &String| {
            let anchored = format!("/{}", text.trim_start_matches("./").trim_start_matches('/'));
            let glob = (GitignoreBuilder::new(".").add_line(None, &anchored))
                .and_then(|builder| builder.build())
                .with_context(|| format!("invalid pattern {text:?} in {}", Self::KEY))?;
            Ok(IncludePattern {
                text: text.clone(),
                glob,
                has_matched: false,
            })
        };
        patterns
            .iter()
            .map(parse_pattern)
            .collect::<Result<_>>()
            .map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns true if a pattern matches `name` or one of its directories, and overrides `exclusion`.
    ///
    /// A hidden or authoring file needs a pattern that ends with its extension or name, so that
    /// including a directory does not ship the `.env` or the backups in it.
    pub fn match_path(
        &mut self,
        name: &str,
        is_directory: bool,
        exclusion: Option<Exclusion>,
    ) -> bool {
        let suffix = &name[name.rfind(['.', '/']).unwrap_or(0)..];
        let needs_suffix = matches!(
            exclusion,
            Some(Exclusion::Hidden | Exclusion::AuthoringFile)
        );
        let mut is_included = false;
        for pattern in &mut self.0 {
            if (pattern.glob.matched_path_or_any_parents(name, is_directory)).is_ignore() {
                pattern.has_matched = true;
                is_included |=
                    !needs_suffix || pattern.text.trim_end_matches('/').ends_with(suffix);
            }
        }
        is_included
    }

    /// A pattern that matches nothing stands for a file that the game needs and the bundle lacks.
    pub fn check_all_matched(&self) -> Result<()> {
        for pattern in &self.0 {
            ensure!(
                pattern.has_matched,
                "{:?} in {} matches no file in `assets` or beside Cargo.toml",
                pattern.text,
                Self::KEY
            );
        }
        Ok(())
    }
}
