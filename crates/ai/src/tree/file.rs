use std::sync::Arc;

use super::outline::Outline;
use super::shape::Shape;
use super::{Action, BehaviourTree, Status, Test, TreeError};

/// A tree read from JSON, whose conditions and actions are only names.
#[derive(Debug, Clone, PartialEq)]
pub struct TreeFile(Shape<String, String>);

impl TreeFile {
    /// Reads the format that docs/behaviour-trees.md describes.
    pub fn parse(json: &str) -> Result<Self, TreeError> {
        let (json, _) = encoding_rs::UTF_8.decode_with_bom_removal(json.as_bytes());
        let mut deserializer = serde_json::Deserializer::from_str(&json);
        let shape = serde_path_to_error::deserialize(&mut deserializer)
            .map_err(|error| TreeError::Syntax(error.to_string()))?;
        (deserializer.end()).map_err(|error| TreeError::Syntax(error.to_string()))?;
        Ok(Self(shape))
    }
}

/// The conditions and actions that tree files may name. A name given twice means the later one.
#[must_use]
pub struct Leaves<C> {
    conditions: Vec<(String, Test<C>)>,
    actions: Vec<Action<C>>,
}

impl<C> Default for Leaves<C> {
    fn default() -> Self {
        Self {
            conditions: Vec::new(),
            actions: Vec::new(),
        }
    }
}

impl<C> Leaves<C> {
    /// No conditions and no actions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a condition.
    pub fn condition(
        mut self,
        name: &str,
        test: impl Fn(&C) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.conditions.retain(|(known, _)| known != name);
        self.conditions.push((name.to_owned(), Arc::new(test)));
        self
    }

    /// Adds an action with no hooks.
    pub fn action(
        self,
        name: &str,
        work: impl Fn(&mut C, f32) -> Status + Send + Sync + 'static,
    ) -> Self {
        self.with(Action::new(name, work))
    }

    /// Adds an action.
    pub fn with(mut self, action: Action<C>) -> Self {
        self.actions.retain(|known| known.name != action.name);
        self.actions.push(action);
        self
    }
}

impl<C> BehaviourTree<C> {
    /// The tree that a file describes.
    pub fn from_file(file: &TreeFile, leaves: &Leaves<C>) -> Result<Self, TreeError> {
        let outline = Outline::new(
            &file.0,
            |name| find("condition", name, leaves.conditions.iter().map(|c| &c.0)),
            |name| find("action", name, leaves.actions.iter().map(|a| &a.name)),
        )?;
        Ok(Self {
            outline,
            conditions: leaves.conditions.iter().map(|c| c.1.clone()).collect(),
            // Unused ones too: an agent may still be running one from an earlier file.
            actions: leaves.actions.clone(),
        })
    }
}

fn find<'a>(
    kind: &'static str,
    name: &str,
    known: impl Iterator<Item = &'a String> + Clone,
) -> Result<(usize, String), TreeError> {
    match known.clone().position(|known| known == name) {
        Some(index) => Ok((index, name.to_owned())),
        None => Err(TreeError::UnknownLeaf {
            kind,
            name: name.to_owned(),
            known: known.cloned().collect(),
        }),
    }
}
