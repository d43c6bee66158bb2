//! The player's files. Trouble with one is shown on the screen, and never ends the game.

use std::{
    cell::{Ref, RefCell},
    fmt::Display,
    path::Path,
};

use camshaft::{prelude::*, save::PendingSave};

use crate::{Progress, Settings};

const GAME: &str = "Camshaft Drive";
const SLOT: &str = "autosave";

/// The player's settings and autosave.
pub struct Profile {
    settings: RefCell<Settings>,
    settings_file: SettingsFile<Settings>,
    saves: Saves,
    saving: RefCell<Vec<PendingSave>>,
    trouble: RefCell<Option<String>>,
}

impl Profile {
    /// In the system's usual folders.
    pub fn of_user() -> Result<Self> {
        Ok(Self::open(
            SettingsFile::new(GAME, "settings")?,
            Saves::new(GAME)?,
        ))
    }

    /// All in one folder.
    pub fn in_folder(folder: &Path) -> Self {
        Self::open(
            SettingsFile::at(folder.join("settings.json")),
            Saves::in_folder(folder),
        )
    }

    fn open(settings_file: SettingsFile<Settings>, saves: Saves) -> Self {
        let profile = Self {
            settings: RefCell::default(),
            settings_file,
            saves,
            saving: RefCell::default(),
            trouble: RefCell::default(),
        };
        if let Some(loaded) = profile.checked(profile.settings_file.load_with_report()) {
            profile.checked(loaded.recovered_from.map_or(Ok(()), Err));
            if let Some(stored) = loaded.data {
                profile.settings.replace(stored.completed());
            }
        }
        profile
    }

    /// The settings in force.
    pub fn settings(&self) -> Ref<'_, Settings> {
        self.settings.borrow()
    }

    /// Changes the settings, and stores them.
    pub fn change_settings(&self, change: impl FnOnce(&mut Settings)) {
        change(&mut self.settings.borrow_mut());
        self.checked(self.settings_file.save(&self.settings()));
    }

    /// The autosave, if there is one that loads.
    pub fn progress(&self) -> Option<Progress> {
        let loaded = self.saves.exists(SLOT).then(|| self.saves.load(SLOT))?;
        let loaded = self.checked(loaded)?;
        self.checked(loaded.recovered_from.map_or(Ok(()), Err));
        Some(loaded.data)
    }

    /// Writes the autosave in the background.
    pub fn save(&self, progress: &Progress) {
        let metadata = Metadata::default().field("delivered", progress.stars.len());
        let pending = self
            .saves
            .save_in_background(SLOT, progress.clone(), metadata);
        self.saving.borrow_mut().push(pending);
    }

    /// What last went wrong with a file.
    pub fn trouble(&self) -> Option<String> {
        for finished in self
            .saving
            .borrow_mut()
            .extract_if(.., |save| save.is_finished())
        {
            self.checked(finished.wait());
        }
        self.trouble.borrow().clone()
    }

    /// The player has had the chance to read it.
    pub(crate) fn dismiss_trouble(&self) {
        self.trouble.take();
    }

    fn checked<T>(&self, result: Result<T, impl Display>) -> Option<T> {
        result
            .map_err(|error| self.trouble.replace(Some(error.to_string())))
            .ok()
    }
}
