//! Behaviour trees.

mod action;
mod file;
mod node;
mod outline;
mod run;
mod shape;
mod state;

use std::sync::Arc;

pub use action::Action;
use action::Test;
pub use file::{Leaves, TreeFile};
pub use node::Node;
use outline::Outline;
use run::Run;
use serde::{Deserialize, Serialize};
pub use state::TreeState;

/// How a node fared in one tick.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    /// It is done.
    Success,
    /// It cannot be done.
    Failure,
    /// It needs another tick.
    Running,
}

impl From<bool> for Status {
    fn from(success: bool) -> Self {
        if success {
            Self::Success
        } else {
            Self::Failure
        }
    }
}

/// Why a tree could not be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TreeError {
    /// The text is not a tree. The message has the path of keys, the line and the column.
    #[error("{0}")]
    Syntax(String),
    /// The file names an action or a condition that the game did not provide.
    #[error("there is no {kind} named {name:?}; there are {known:?}")]
    UnknownLeaf {
        /// "action" or "condition".
        kind: &'static str,
        /// The name in the file.
        name: String,
        /// The names that were provided.
        known: Vec<String>,
    },
    /// A node is past a limit.
    #[error("{0}")]
    Invalid(String),
}

/// Decides what agents do. `C` is the context that its conditions and actions work on.
///
/// A tree never changes, so any number of agents and threads share one. Each agent keeps a
/// [`TreeState`].
pub struct BehaviourTree<C> {
    outline: Arc<Outline>,
    conditions: Vec<Test<C>>,
    actions: Vec<Action<C>>,
}

impl<C> BehaviourTree<C> {
    /// A tree built in code.
    pub fn new(root: Node<C>) -> Result<Self, TreeError> {
        let (mut conditions, mut actions) = (Vec::new(), Vec::new());
        let outline = Outline::new(
            &root.0,
            |(name, test)| {
                conditions.push(test.clone());
                Ok((conditions.len() - 1, name.clone()))
            },
            |action| {
                actions.push(action.clone());
                Ok((actions.len() - 1, action.name.clone()))
            },
        )?;
        Ok(Self {
            outline,
            conditions,
            actions,
        })
    }

    /// Advances one agent by `delta` seconds. After the root finishes, the next tick starts it again.
    ///
    /// If `state` was last used with a tree of another shape, as after a reload, its running
    /// actions are told to stop and it starts afresh.
    pub fn tick(&self, state: &mut TreeState, context: &mut C, delta: f32) -> Status {
        self.adopt(state, context);
        let resuming = state.running;
        let status = Run::new(self, state, context, delta).tick_root(resuming);
        state.running = status == Status::Running;
        status
    }

    /// Tells an agent's running actions to stop, so that its next tick starts from the root.
    pub fn stop(&self, state: &mut TreeState, context: &mut C) {
        self.adopt(state, context);
        if std::mem::take(&mut state.running) {
            Run::new(self, state, context, 0.0).stop(0);
        }
    }

    #[inline]
    fn adopt(&self, state: &mut TreeState, context: &mut C) {
        let known = state.outline.as_ref();
        if !known.is_some_and(|outline| Arc::ptr_eq(outline, &self.outline)) {
            state.move_to(&self.outline, |name| {
                if let Some(action) = self.actions.iter().find(|action| action.name == name) {
                    action.stop(context);
                }
            });
        }
    }
}
