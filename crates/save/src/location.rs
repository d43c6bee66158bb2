//! Where a directory of saves or a settings file is.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    sync::{Arc, PoisonError, Weak},
};

use crate::{
    ErrorKind, Result, disk,
    error::naming,
    names,
    sandbox::{self, Sandbox},
};

#[derive(Debug)]
pub enum Location {
    /// Given by the game or by `CAMSHAFT_USER_DIR`, and never redirected.
    Explicit(PathBuf),
    /// In the player's directories. It is resolved at each use, since a test may start later.
    Default {
        player_path: PathBuf,
        /// The same path, from the game's directory on.
        relative_path: PathBuf,
        initial_sandbox: Option<Weak<Sandbox>>,
    },
}

/// A path to use, which keeps its sandbox from being removed.
pub struct ResolvedPath<'a> {
    pub path: &'a Path,
    pub sandbox: Option<Arc<Sandbox>>,
}

impl Location {
    /// The entry `name` of the directory of `game` under `system_directory`.
    pub fn for_game(system_directory: Option<PathBuf>, game: &str, name: &str) -> Result<Self> {
        let relative_path = Path::new(&names::to_directory_name(game)).join(name);
        if let Some(root) = env::var_os("CAMSHAFT_USER_DIR").filter(|root| !root.is_empty()) {
            return Ok(Self::Explicit(Path::new(&root).join(relative_path)));
        }
        let Some(root) = system_directory else {
            let cause = io::Error::other("the user has no home directory; set CAMSHAFT_USER_DIR");
            return Err(ErrorKind::Io(cause).at(&relative_path));
        };
        Ok(Self::Default {
            player_path: root.join(&relative_path),
            relative_path,
            initial_sandbox: sandbox::select_initial_sandbox(),
        })
    }

    /// Returns the path in force. A failure to fill a snapshot is left for [`Self::resolve`] to report.
    pub fn get_path(&self) -> &Path {
        self.resolve_partially().0.path
    }

    pub fn resolve(&self) -> Result<ResolvedPath<'_>> {
        let (resolved, copy_result) = self.resolve_partially();
        copy_result.map(|()| resolved)
    }

    fn resolve_partially(&self) -> (ResolvedPath<'_>, Result) {
        let unchanged = |path| {
            let sandbox = None;
            (ResolvedPath { path, sandbox }, Ok(()))
        };
        match self {
            Self::Explicit(path) => unchanged(path.as_path()),
            Self::Default {
                player_path,
                relative_path,
                initial_sandbox,
            } => match sandbox::select_sandbox(initial_sandbox.as_ref()) {
                Some(sandbox) => {
                    let (path, copy_result) = redirect(&sandbox, player_path, relative_path);
                    let sandbox = Some(sandbox);
                    (ResolvedPath { path, sandbox }, copy_result)
                }
                None => unchanged(player_path),
            },
        }
    }
}

/// Returns the path inside `sandbox`, and on first use copies the player's files into a snapshot.
fn redirect(
    sandbox: &Sandbox,
    player_path: &Path,
    relative_path: &Path,
) -> (&'static Path, Result) {
    let path = sandbox.root.join(relative_path);
    let mut resolved_paths =
        (sandbox.resolved_paths.lock()).unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = resolved_paths.iter().find(|known| **known == path) {
        return (known, Ok(()));
    }
    // `Saves::folder` returns a reference, so one path is leaked for each sandbox and location.
    let path: &Path = Box::leak(path.into_boxed_path());
    let result = if sandbox.is_snapshot {
        naming(player_path, || Ok(copy_player_files(player_path, path)?))
    } else {
        Ok(())
    };
    if result.is_ok() {
        resolved_paths.push(path);
    }
    (path, result)
}

/// Copies the files of a directory of saves, or a settings file and its backups. Links are followed,
/// so that no write in the snapshot can reach their targets.
fn copy_player_files(source: &Path, target: &Path) -> io::Result<()> {
    let copy_file = |source: &Path, target: &Path| {
        if source.is_file() {
            target.parent().map_or(Ok(()), fs::create_dir_all)?;
            disk::retry_while_locked(|| fs::copy(source, target))?;
        }
        Ok(())
    };
    if source.is_dir() {
        // `.lock` may be held by a game that is running.
        let is_data = |entry: &fs::DirEntry| entry.file_name() != disk::LOCK_FILE_NAME;
        let mut entries =
            fs::read_dir(source)?.filter(|entry| entry.as_ref().map_or(true, is_data));
        return entries.try_for_each(|entry| {
            let name = entry?.file_name();
            copy_file(&source.join(&name), &target.join(&name))
        });
    }
    copy_file(&disk::previous(source), &disk::previous(target))?;
    copy_file(
        &disk::get_last_good_path(source),
        &disk::get_last_good_path(target),
    )?;
    copy_file(source, target)
}
