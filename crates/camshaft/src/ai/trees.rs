//! Behaviour trees whose leaves borrow the `Context` and their entity.

use std::sync::OnceLock;

use camshaft_ai::{BehaviourTree, Status, TreeState};
use camshaft_scene::Entity;

use crate::{Context, Result};

/// The tick that is in progress.
pub(crate) struct TreeTick {
    entity: Entity,
    /// The first error of a leaf. A condition sets it through a shared reference.
    error: OnceLock<anyhow::Error>,
}

impl Context {
    /// Advances the tree of `entity` by [`Time::delta`](crate::Time::delta), with this as its context.
    ///
    /// Make the leaves with [`entity_condition`], [`entity_action`] and [`entity_hook`]. They may do
    /// anything to the game, despawning `entity` included. The entity's [`TreeState`] is added if it
    /// has none. After a leaf returns an error, the other leaves of the tick fail without running,
    /// and this returns the error.
    pub fn tick_tree(&mut self, entity: Entity, tree: &BehaviourTree<Self>) -> Result<Status> {
        let delta = self.time.delta();
        self.run_tree(entity, |state, cx| tree.tick(state, cx, delta))
    }

    /// Stops the running actions of `entity`, so that its next tick starts from the root.
    pub fn stop_tree(&mut self, entity: Entity, tree: &BehaviourTree<Self>) -> Result {
        self.run_tree(entity, |state, cx| tree.stop(state, cx))
    }

    fn run_tree<T>(
        &mut self,
        entity: Entity,
        run: impl FnOnce(&mut TreeState, &mut Self) -> T,
    ) -> Result<T> {
        if !self.scene.has::<TreeState>(entity) {
            self.scene.add(entity, TreeState::new())?;
        }
        let mut state = std::mem::take(self.scene.get_mut::<TreeState>(entity)?);
        let error = OnceLock::new();
        // A leaf may tick the tree of another entity.
        let outer_tick = self.tree_tick.replace(TreeTick { entity, error });
        let was_updating = std::mem::replace(&mut self.behaviours.is_updating, true);
        let output = run(&mut state, self);
        self.behaviours.is_updating = was_updating;
        let tick = std::mem::replace(&mut self.tree_tick, outer_tick);
        if let Ok(component) = self.scene.get_mut::<TreeState>(entity) {
            *component = state;
        }
        tick.and_then(|tick| tick.error.into_inner())
            .map_or(Ok(output), Err)
    }

    /// The entity of the tick, unless a leaf has failed or despawned it.
    fn get_tree_entity(&self) -> Option<Entity> {
        let tick = (self.tree_tick.as_ref())
            .expect("a tree with entity leaves must be ticked by `Context::tick_tree`");
        (tick.error.get().is_none() && self.scene.contains(tick.entity)).then_some(tick.entity)
    }

    fn record_leaf_error<T>(&self, result: Result<T>) -> Option<T> {
        let tick = self.tree_tick.as_ref()?;
        result.map_err(|error| tick.error.set(error)).ok()
    }
}

/// Makes a condition for [`Context::tick_tree`] from a closure that gets the tree's entity.
pub fn entity_condition(
    test: impl Fn(Entity, &Context) -> Result<bool> + Send + Sync + 'static,
) -> impl Fn(&Context) -> bool + Send + Sync + 'static {
    move |cx| {
        let result = cx.get_tree_entity().map(|entity| test(entity, cx));
        result.and_then(|result| cx.record_leaf_error(result)) == Some(true)
    }
}

/// Makes an action's work for [`Context::tick_tree`] from a closure that gets the tree's entity.
pub fn entity_action(
    work: impl Fn(Entity, &mut Context) -> Result<Status> + Send + Sync + 'static,
) -> impl Fn(&mut Context, f32) -> Status + Send + Sync + 'static {
    move |cx, _| run_leaf(cx, &work).unwrap_or(Status::Failure)
}

/// Makes an `on_start` or `on_stop` hook for [`Context::tick_tree`] from a closure that gets the tree's entity.
pub fn entity_hook(
    hook: impl Fn(Entity, &mut Context) -> Result + Send + Sync + 'static,
) -> impl Fn(&mut Context) + Send + Sync + 'static {
    move |cx| _ = run_leaf(cx, &hook)
}

fn run_leaf<T>(cx: &mut Context, leaf: impl Fn(Entity, &mut Context) -> Result<T>) -> Option<T> {
    let result = leaf(cx.get_tree_entity()?, cx);
    cx.record_leaf_error(result)
}
