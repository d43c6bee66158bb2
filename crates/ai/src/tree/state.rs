use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use super::outline::{Kind, Outline};

type Slots = SmallVec<u32, 10>;

/// Where one agent is in a tree: 64 bytes, with more on the heap only for a large tree.
///
/// It can be saved, and carries on in any tree that has the same shape and names.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TreeState {
    #[serde(skip)]
    pub(super) outline: Option<Arc<Outline>>,
    #[serde(rename = "tree")]
    fingerprint: u32,
    pub(super) running: bool,
    #[serde(serialize_with = "write_slots", deserialize_with = "read_slots")]
    pub(super) slots: Slots,
}

fn write_slots<S: Serializer>(slots: &Slots, serializer: S) -> Result<S::Ok, S::Error> {
    slots[..].serialize(serializer)
}

fn read_slots<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Slots, D::Error> {
    Vec::deserialize(deserializer).map(Slots::from_vec)
}

impl TreeState {
    /// The state of an agent that has not been ticked.
    pub fn new() -> Self {
        Self::default()
    }

    /// Calls `visit` with the depth and name of each running node, from the root down.
    pub fn visit_active_branch<'a>(&'a self, mut visit: impl FnMut(usize, &'a str)) {
        self.visit_running(|outline, depth, node| visit(depth, &outline.labels[node]));
    }

    /// The name of the running action, or of the first one if several run in parallel.
    pub fn active_action(&self) -> Option<&str> {
        let mut first = None;
        self.visit_actions(|name| first = first.or(Some(name)));
        first
    }

    /// Makes this a state of `outline`, giving `stop` each action that cannot carry on in it.
    #[cold]
    pub(super) fn move_to(&mut self, outline: &Arc<Outline>, stop: impl FnMut(&str)) {
        let count = outline.slot_count as usize;
        if self.fingerprint != outline.fingerprint || self.slots.len() != count {
            self.visit_actions(stop);
            self.fingerprint = outline.fingerprint;
            self.running = false;
            self.slots = std::iter::repeat_n(0, count).collect();
        }
        self.outline = Some(outline.clone());
    }

    fn visit_actions<'a>(&'a self, mut visit: impl FnMut(&'a str)) {
        self.visit_running(|outline, _, node| {
            if let Kind::Action(_) = outline.ops[node].kind {
                visit(&outline.labels[node]);
            }
        });
    }

    fn visit_running<'a>(&'a self, mut visit: impl FnMut(&'a Outline, usize, usize)) {
        if let Some(outline) = self.outline.as_deref().filter(|_| self.running) {
            let mut visit = |depth, node| visit(outline, depth, node as usize);
            outline.visit_running(0, 0, &self.slots, &mut visit);
        }
    }
}
