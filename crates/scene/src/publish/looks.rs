use camshaft_assets::{Handle, Model};
use camshaft_math::Color;
use foldhash::HashMap;
use smallvec::SmallVec;

use super::Publisher;
use crate::{
    Entity, Hidden, Layers, ModelNode, NoShadow, Scene, Tint,
    changes::{Changes, Shown},
    storage::{Bits, Sparse},
};

/// The objects that first-person cameras look out of. Each has one of the renderer's top layers.
pub type Bodies = [Option<Entity>; (8 - Layers::COUNT) as usize];

/// Which objects are drawn, and which may look different now.
#[derive(Default)]
pub struct Looks {
    pub drawn: Bits,
    /// The slots that are hidden, themselves or by an ancestor.
    pub hidden: Bits,
    pub stale: Bits,
    /// Slots that were drawn when their object was despawned.
    gone: Bits,
    pub bodies: Bodies,
    /// What parents hand down, as far as it has been worked out this frame.
    inherited: HashMap<u32, Look>,
}

impl Looks {
    #[inline]
    pub fn forget(&mut self, slot: u32) {
        self.hidden.remove(slot);
        if self.drawn.remove(slot) {
            self.gone.insert(slot);
        }
    }

    /// The layer of a first-person body, or 0 for any other slot.
    pub fn body_layer(bodies: &[Option<Entity>], slot: u32) -> u8 {
        let index = (bodies.iter()).position(|body| body.is_some_and(|body| body.slot() == slot));
        index.map_or(0, |index| 1 << (Layers::COUNT + index as u8))
    }
}

#[derive(Clone, Copy)]
struct Look {
    tint: Color,
    layers: u8,
    /// Replaces `layers` unless it is 0.
    body_layer: u8,
    casts_shadow: bool,
    hidden: bool,
}

impl Look {
    const PLAIN: Self = Self {
        tint: Color::WHITE,
        layers: Layers::only(0).bits(),
        body_layer: 0,
        casts_shadow: true,
        hidden: false,
    };

    fn drawn_layers(self) -> u8 {
        if self.body_layer == 0 {
            self.layers
        } else {
            self.body_layer
        }
    }
}

/// The components that decide a look.
struct Styles<'a> {
    scene: &'a Scene,
    tints: &'a Sparse<Tint>,
    layers: &'a Sparse<Layers>,
    no_shadow: &'a Bits,
    hidden: &'a Bits,
    nodes: &'a Bits,
    bodies: &'a Bodies,
}

impl<'a> Styles<'a> {
    fn of(scene: &'a Scene, bodies: &'a Bodies) -> Self {
        let storage = &scene.storage;
        Self {
            scene,
            tints: storage.values(),
            layers: storage.values(),
            no_shadow: storage.values::<NoShadow>().slots(),
            hidden: storage.values::<Hidden>().slots(),
            nodes: storage.values::<ModelNode>().slots(),
            bodies,
        }
    }

    /// A slot's look, given its parent's.
    #[inline]
    fn below(&self, parent: Look, slot: u32) -> Look {
        let base = if self.nodes.contains(slot) {
            parent
        } else {
            Look::PLAIN
        };
        let layers = self.layers.get(slot);
        Look {
            tint: self.tints.get(slot).map_or(base.tint, |tint| tint.0),
            layers: layers.map_or(base.layers, |layers| layers.bits()),
            body_layer: match Looks::body_layer(self.bodies, slot) {
                0 if layers.is_none() => parent.body_layer,
                own => own,
            },
            casts_shadow: base.casts_shadow && !self.no_shadow.contains(slot),
            hidden: parent.hidden || self.hidden.contains(slot),
        }
    }

    #[inline]
    fn look(&self, slot: u32, inherited: &mut HashMap<u32, Look>, path: &mut Vec<u32>) -> Look {
        let mut look = Look::PLAIN;
        let mut next = self.scene.tree.parent(slot);
        while let Some(ancestor) = next {
            if let Some(&known) = inherited.get(&ancestor) {
                look = known;
                break;
            }
            path.push(ancestor);
            next = self.scene.tree.parent(ancestor);
        }
        while let Some(ancestor) = path.pop() {
            look = self.below(look, ancestor);
            inherited.insert(ancestor, look);
        }
        self.below(look, slot)
    }
}

/// The renderer's layers that an object is on.
pub(super) fn drawn_layers(scene: &Scene, bodies: &Bodies, entity: Entity) -> u8 {
    let styles = Styles::of(scene, bodies);
    let line: SmallVec<Entity, 32> = std::iter::once(entity)
        .chain(scene.ancestors(entity))
        .collect();
    line.iter()
        .rfold(Look::PLAIN, |look, next| styles.below(look, next.slot()))
        .drawn_layers()
}

impl Publisher {
    pub(super) fn publish_looks(&mut self, scene: &Scene, changes: &mut Changes) {
        let (storage, looks) = (&scene.storage, &mut self.looks);
        changes.shown.clear();
        changes.removed.clear();
        changes.removed.extend(looks.gone.iter());
        looks.gone.clear();

        storage.read_log::<Tint>(&self.cursor, &mut looks.stale);
        storage.read_log::<Layers>(&self.cursor, &mut looks.stale);
        storage.read_log::<NoShadow>(&self.cursor, &mut looks.stale);
        storage.read_log::<Hidden>(&self.cursor, &mut looks.stale);
        scene.tree.spread(&mut looks.stale, &mut self.stack);
        storage.read_log::<Handle<Model>>(&self.cursor, &mut looks.stale);

        let models = storage.values::<Handle<Model>>();
        let styles = Styles::of(scene, &looks.bodies);
        looks.stale.iter().for_each(|slot| {
            let look = styles.look(slot, &mut looks.inherited, &mut self.stack);
            if look.hidden {
                looks.hidden.insert(slot);
            } else {
                looks.hidden.remove(slot);
            }
            if let Some(model) = models.get(slot).filter(|_| !look.hidden) {
                if looks.drawn.insert(slot) {
                    self.moved.insert(slot);
                }
                changes.shown.push(Shown {
                    slot,
                    model: model.clone(),
                    tint: look.tint,
                    layers: look.drawn_layers(),
                    casts_shadow: look.casts_shadow,
                });
            } else if looks.drawn.remove(slot) {
                changes.removed.push(slot);
            }
        });
        looks.stale.clear();
        looks.inherited.clear();
    }
}
