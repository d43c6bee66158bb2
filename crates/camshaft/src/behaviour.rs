use std::{any::TypeId, sync::Weak};

use camshaft_scene::{Component, Entity, Group};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Context, Result};

/// A component with an update of its own. [`Context::attach_behaviour`] gives it to an object and starts it.
///
/// Behaviours run one at a time after the state's update, by type and then in slot order, and not while
/// game time stands still. For simple work on very many objects, `par_query` is quicker.
pub trait Behaviour: Component {
    /// Whether it runs in each fixed step, rather than in each frame.
    const FIXED: bool = false;

    /// Updates the object `me`, and may do anything to the game, despawning `me` included.
    /// During the call, `me` does not hold this component.
    fn update(&mut self, me: Entity, cx: &mut Context) -> Result;

    /// Whether to take the component from its object, after an update.
    fn is_finished(&self) -> bool {
        false
    }
}

type Run = fn(&mut Context, &mut Vec<Entity>) -> Result;

/// The behaviour types of a game, in the order in which they were added.
#[derive(Default)]
pub(crate) struct Behaviours {
    types: Vec<(TypeId, bool, Run)>,
    holders: Vec<Entity>,
    displaced: Vec<DisplacedBehaviour>,
    /// While one runs it is out of the scene, and a save would lose it.
    pub is_updating: bool,
}

/// A behaviour whose update swapped its own scene out. It is put back when that scene returns.
struct DisplacedBehaviour {
    scene_token: Weak<()>,
    entity: Entity,
    component: Group,
}

impl Context {
    /// Gives `entity` a behaviour, in place of any of the same type, and starts running it.
    pub fn attach_behaviour<B: Behaviour>(&mut self, entity: Entity, behaviour: B) -> Result {
        self.scene.add(entity, behaviour)?;
        self.add_behaviour::<B>();
        Ok(())
    }

    /// Saves each `B` with the scene under `name`, and runs those that a restored scene holds.
    ///
    /// # Panics
    /// If another type is registered with [`scene_format`](Self::scene_format) under `name`.
    pub fn register_behaviour<B>(&mut self, name: &'static str)
    where
        B: Behaviour + Clone + Serialize + DeserializeOwned,
    {
        self.scene_format().register::<B>(name);
        self.add_behaviour::<B>();
    }

    /// Runs `B`'s update for every object that holds one, including those that got it as a plain
    /// component from `spawn`. Adding it again does nothing.
    pub fn add_behaviour<B: Behaviour>(&mut self) {
        let (id, types) = (TypeId::of::<B>(), &mut self.behaviours.types);
        if types.iter().all(|known| known.0 != id) {
            types.push((id, B::FIXED, run::<B>));
        }
    }

    pub(crate) fn run_behaviours(&mut self, in_step: bool) -> Result {
        self.restore_displaced_behaviours()?;
        if self.time.is_stopped() {
            return Ok(());
        }
        let mut holders = std::mem::take(&mut self.behaviours.holders);
        for index in 0..self.behaviours.types.len() {
            let (_, fixed, run) = self.behaviours.types[index];
            if fixed == in_step {
                run(self, &mut holders)?;
            }
        }
        self.behaviours.holders = holders;
        self.restore_displaced_behaviours()
    }

    fn restore_displaced_behaviours(&mut self) -> Result {
        let displaced = &mut self.behaviours.displaced;
        displaced.retain(|behaviour| behaviour.scene_token.strong_count() > 0);
        while let Some(index) = displaced
            .iter()
            .position(|behaviour| self.scene.contains(behaviour.entity))
        {
            let behaviour = displaced.remove(index);
            self.scene.add(behaviour.entity, behaviour.component)?;
        }
        Ok(())
    }
}

fn run<B: Behaviour>(cx: &mut Context, holders: &mut Vec<Entity>) -> Result {
    holders.extend(cx.scene.query::<(Entity, &B)>().map(|(entity, _)| entity));
    let (scene_id, scene_token) = (cx.scene.id(), cx.scene.get_lifetime_token());
    for me in holders.drain(..) {
        // An earlier update may have despawned the object, or taken its component.
        let Ok(mut behaviour) = cx.scene.remove::<B>(me) else {
            continue;
        };
        cx.behaviours.is_updating = true;
        let outcome = behaviour.update(me, cx);
        cx.behaviours.is_updating = false;
        if cx.scene.contains(me) && !behaviour.is_finished() && !cx.scene.has::<B>(me) {
            cx.scene.add(me, behaviour)?;
        } else if cx.scene.id() != scene_id && !behaviour.is_finished() {
            cx.behaviours.displaced.push(DisplacedBehaviour {
                scene_token: scene_token.clone(),
                entity: me,
                component: Group::new((behaviour,)),
            });
        }
        outcome?;
    }
    Ok(())
}
