//! A tree flattened for ticking, apart from its closures.

use std::ops::Range;
use std::sync::Arc;

use super::shape::Shape;
use super::{Status, TreeError};

const MAX_DEPTH: usize = 64;

#[derive(Debug, Clone, Copy)]
pub enum Kind {
    /// A sequence goes on after `Success`, a selector after `Failure`. Its slot is the running child.
    Chain {
        goes_on: Status,
        reactive: bool,
    },
    /// Its slots are a mask of the running children and the count of successes.
    Parallel {
        successes: u32,
    },
    Invert,
    /// Its slots are the count of runs and whether the child is running.
    Loop {
        goes_on: Status,
        times: Option<u32>,
    },
    /// The slot of this and of `Wait` is the time so far.
    Timeout(f32),
    Wait(f32),
    /// Its slot is the time that is left.
    Cooldown(f32),
    Condition(u32),
    Action(u32),
}

#[derive(Debug, Clone)]
pub struct Op {
    pub kind: Kind,
    pub children: Range<u32>,
    /// The first of its numbers in an agent's state. They mean nothing while it is not running.
    pub slot: u32,
}

#[derive(Debug, Default)]
pub struct Outline {
    /// The root comes first.
    pub ops: Vec<Op>,
    pub labels: Vec<String>,
    pub slot_count: u32,
    pub cooldown_slots: Vec<u32>,
    /// Equal for trees whose states can be swapped. Saves keep it, so it must never change.
    pub fingerprint: u32,
}

/// The index of a leaf's closures, and its name.
type Leaf = Result<(usize, String), TreeError>;

impl Outline {
    pub fn new<Q, A>(
        root: &Shape<Q, A>,
        mut condition: impl FnMut(&Q) -> Leaf,
        mut action: impl FnMut(&A) -> Leaf,
    ) -> Result<Arc<Self>, TreeError> {
        let mut outline = Self::default();
        let mut fingerprint = crc32fast::Hasher::new();
        // Breadth first, so that siblings are side by side.
        let mut shapes = vec![(root, 1)];
        while let Some(&(shape, depth)) = shapes.get(outline.ops.len()) {
            let (kind, label, children) = describe(shape, &mut condition, &mut action)?;
            check(kind, &label, children.len(), depth)?;
            let first = shapes.len() as u32;
            shapes.extend(children.iter().map(|child| (child, depth + 1)));
            let slot = outline.slot_count;
            outline.slot_count += match kind {
                Kind::Invert | Kind::Condition(_) | Kind::Action(_) => 0,
                Kind::Chain { .. } | Kind::Timeout(_) | Kind::Wait(_) | Kind::Cooldown(_) => 1,
                Kind::Parallel { .. } | Kind::Loop { .. } => 2,
            };
            if let Kind::Cooldown(_) = kind {
                outline.cooldown_slots.push(slot);
            }
            fingerprint.update(format!("{label}/{}/{slot};", children.len()).as_bytes());
            outline.labels.push(label);
            outline.ops.push(Op {
                kind,
                children: first..shapes.len() as u32,
                slot,
            });
        }
        outline.fingerprint = fingerprint.finalize();
        Ok(Arc::new(outline))
    }

    /// Calls `visit` with the depth and index of `node`, which is running, and of all that runs below it.
    pub fn visit_running(
        &self,
        node: u32,
        depth: usize,
        slots: &[u32],
        visit: &mut impl FnMut(usize, u32),
    ) {
        visit(depth, node);
        let op = &self.ops[node as usize];
        for child in op.running_children(slots) {
            self.visit_running(child, depth + 1, slots, visit);
        }
    }
}

impl Op {
    /// Meaningful only while this node is running.
    pub fn running_children(&self, slots: &[u32]) -> impl Iterator<Item = u32> + use<> {
        let slot = |offset: u32| slots[(self.slot + offset) as usize];
        let (first, mask) = match self.kind {
            Kind::Chain { .. } => (slot(0), 1),
            Kind::Parallel { .. } => (0, slot(0)),
            Kind::Loop { .. } => (0, slot(1)),
            _ => (0, 1),
        };
        let candidates = self.children.clone().skip(first as usize).zip(0..32);
        candidates.filter_map(move |(child, bit)| (mask >> bit & 1 == 1).then_some(child))
    }
}

type Description<'a, Q, A> = (Kind, String, &'a [Shape<Q, A>]);

fn describe<'a, Q, A>(
    shape: &'a Shape<Q, A>,
    condition: &mut impl FnMut(&Q) -> Leaf,
    action: &mut impl FnMut(&A) -> Leaf,
) -> Result<Description<'a, Q, A>, TreeError> {
    use Status::{Failure, Success};
    let one = std::slice::from_ref;
    let chain = |goes_on, reactive| Kind::Chain { goes_on, reactive };
    let looping = |goes_on, &times: &Option<u32>| Kind::Loop { goes_on, times };
    let (kind, label, children): (_, _, &[_]) = match shape {
        Shape::Sequence(children) => (chain(Success, false), "sequence", children),
        Shape::Selector(children) => (chain(Failure, false), "selector", children),
        Shape::ReactiveSequence(children) => (chain(Success, true), "reactive sequence", children),
        Shape::ReactiveSelector(children) => (chain(Failure, true), "reactive selector", children),
        Shape::Parallel {
            successes,
            children,
        } => {
            let successes = successes.unwrap_or(children.len());
            let successes = successes.try_into().unwrap_or(u32::MAX);
            (Kind::Parallel { successes }, "parallel", children)
        }
        Shape::Invert(child) => (Kind::Invert, "invert", one(&**child)),
        Shape::Repeat { times, child } => (looping(Success, times), "repeat", one(child)),
        Shape::Retry { times, child } => (looping(Failure, times), "retry", one(child)),
        Shape::Timeout { seconds, child } => (Kind::Timeout(*seconds), "timeout", one(child)),
        Shape::Cooldown { seconds, child } => (Kind::Cooldown(*seconds), "cooldown", one(child)),
        Shape::Wait(seconds) => (Kind::Wait(*seconds), "wait", &[]),
        Shape::Condition(leaf) => {
            return condition(leaf).map(|(i, name)| (Kind::Condition(i as u32), name, &[][..]));
        }
        Shape::Action(leaf) => {
            return action(leaf).map(|(i, name)| (Kind::Action(i as u32), name, &[][..]));
        }
    };
    Ok((kind, label.to_owned(), children))
}

fn check(kind: Kind, label: &str, children: usize, depth: usize) -> Result<(), TreeError> {
    let problem = match kind {
        _ if depth > MAX_DEPTH => format!("is more than {MAX_DEPTH} levels deep"),
        Kind::Parallel { .. } if children > 32 => {
            format!("has {children} `children`, and the limit is 32")
        }
        Kind::Parallel { successes } if !(1..=children).contains(&(successes as usize)) => {
            format!("asks for {successes} `successes` from {children} children")
        }
        Kind::Loop { times: Some(0), .. } => {
            "has 0 for `times`, but must run at least once".to_owned()
        }
        Kind::Timeout(seconds) | Kind::Cooldown(seconds) | Kind::Wait(seconds)
            if seconds < 0.0 || seconds.is_nan() =>
        {
            format!("cannot last {seconds} seconds")
        }
        _ => return Ok(()),
    };
    Err(TreeError::Invalid(format!("a {label:?} node {problem}")))
}
