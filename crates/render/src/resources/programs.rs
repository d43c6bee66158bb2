//! The game's shaders.

use std::sync::Arc;

use camshaft_assets::{AssetId, ShaderParams};
use camshaft_math::Vec4;
use foldhash::HashMap;

use crate::{
    packet::AssetChanges,
    pipeline::{MAX_PARAM_COUNT, PipelineCache, Program, ProgramKind},
};

#[derive(Default)]
struct Entry {
    last_valid: Option<Arc<Program>>,
    /// What is wrong with the newest version, or with how it is used.
    errors: Vec<String>,
}

#[derive(Default)]
pub struct Programs {
    entries: HashMap<AssetId, Entry>,
}

impl Programs {
    pub fn apply_changes(&mut self, pipelines: &mut PipelineCache, changes: &AssetChanges) {
        for &id in &changes.freed {
            if self.entries.remove(&id).is_some() {
                pipelines.remove_program(id);
            }
        }
        for snapshot in &changes.shaders {
            let entry = self.entries.entry(snapshot.id).or_default();
            let Some(shader) = &snapshot.value else {
                continue;
            };
            entry.errors.clear();
            match Program::compile(shader) {
                Ok(program) => entry.last_valid = Some(Arc::new(program)),
                Err(error) => self.report_error(snapshot.id, error),
            }
        }
    }

    pub fn is_loading(&self, id: AssetId) -> bool {
        !self.entries.contains_key(&id)
    }

    /// Returns the last version that compiled.
    pub fn get(&self, id: AssetId) -> Option<&Arc<Program>> {
        self.entries.get(&id)?.last_valid.as_ref()
    }

    /// Returns the program and its packed parameters, if it has a function for `kind`.
    pub fn bind_params(
        &mut self,
        id: AssetId,
        values: &ShaderParams,
        kind: ProgramKind,
    ) -> Option<(Arc<Program>, [Vec4; MAX_PARAM_COUNT])> {
        let program = self.get(id)?.clone();
        if !program.supports(kind) {
            let requirement = match kind {
                ProgramKind::Effect => "an effect needs `effect`",
                ProgramKind::Material => "a material needs `surface` or `displace`",
            };
            self.report_error(id, format!("{}: {requirement}", program.name));
            return None;
        }
        let params = program.pack_params(values, |error| self.report_error(id, error));
        Some((program, params))
    }

    /// Logs `error` once, and keeps it until the shader changes.
    pub fn report_error(&mut self, id: AssetId, error: String) {
        if let Some(entry) = self
            .entries
            .get_mut(&id)
            .filter(|entry| !entry.errors.contains(&error))
        {
            log::error!("{error}");
            entry.errors.push(error);
        }
    }

    pub fn get_errors(&self) -> impl Iterator<Item = &String> {
        self.entries.values().flat_map(|entry| &entry.errors)
    }
}
