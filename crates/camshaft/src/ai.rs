//! Behaviour trees, navigation and perception: `use camshaft::ai::*`.
//!
//! Most of this is the `camshaft-ai` crate, which works without the engine.

mod active_branch;
mod agents;
mod baking;
mod doors;
mod mesh_lines;
mod navigation;
mod rebaking;
mod trees;

pub use camshaft_ai::{
    Action, Agent, AgentSettings, AgentStatus, Area, BakeSettings, BehaviourTree, Crowd, Leaves,
    LineCast, Memory, NavBaker, NavError, NavLayout, NavLink, NavMesh, NavPath, NavTriangle, Node,
    Obstacle, PathError, PathRequest, PathSettings, Perception, Sense, Senses, Status, Stimuli,
    Stimulus, TreeError, TreeFile, TreeState, Volume,
};
use camshaft_assets::Assets;
use camshaft_scene::Entity;
pub use navigation::Navigation;
pub(crate) use trees::TreeTick;
pub use trees::{entity_action, entity_condition, entity_hook};

use crate::{Context, SceneFormat};

impl Context {
    /// Lets `assets.load` read a `BehaviourTree<C>` from a file that names these leaves.
    ///
    /// The tree reloads when its file is saved. After a mistake, the last good one is kept.
    pub fn register_leaves<C: 'static>(&mut self, leaves: Leaves<C>) {
        self.assets.register(move |source| {
            let file = TreeFile::parse(&source.text()?)?;
            Ok(BehaviourTree::from_file(&file, &leaves)?)
        });
    }
}

pub(crate) fn register(assets: &mut Assets) {
    assets.register(|source| Ok(NavLayout::from_bytes(&source.bytes()?)?.build()?));
}

pub(crate) fn register_components(format: &mut SceneFormat) {
    format.register::<Agent>("Agent");
    format.register::<Perception<Entity>>("Perception");
    format.register::<TreeState>("TreeState");
}

/// Runs at the start of each frame.
pub(crate) fn update(cx: &mut Context) {
    let delta = cx.time.real_delta();
    (cx.navigation.dynamic_bakes).retain_mut(|bake| bake.update(&cx.scene, &cx.assets, delta));
    cx.navigation.synchronize(&mut cx.scene);
}

pub(crate) fn draw(cx: &mut Context) {
    if cx.navigation.visible
        && let Some(mesh) = cx.navigation.mesh()
    {
        mesh_lines::draw(&mut cx.scene, &mesh);
    }
    if cx.profiler.visible {
        active_branch::show(cx);
    }
}
