use std::collections::hash_map::Entry;

use camshaft_math::Vec3;
use camshaft_scene::Entity;
use foldhash::HashMap;
use parking_lot::Mutex;
use rapier3d::{
    dynamics::{RigidBodySet, SoftBodySet, SoftBodyTearEvent},
    geometry::{ColliderHandle, ColliderSet, CollisionEvent, ContactPair},
    pipeline::EventHandler,
};

use crate::{Physics, collider::Tag};

/// Two things began or ceased to touch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// Whether they began to touch. If they ceased to, either may have been despawned.
    pub began: bool,
    /// For each side, the object that holds its `Body`, or its `Collider` if it has no body.
    pub objects: [Entity; 2],
    /// For each side, the object that holds the `Collider`.
    pub colliders: [Entity; 2],
    /// Whether one side is a trigger.
    pub trigger: bool,
    /// Where they met, in the world. Like `normal` and `speed`, it is zero unless two solids began to touch.
    pub point: Vec3,
    /// A unit vector from the first side towards the second.
    pub normal: Vec3,
    /// How fast they were closing along `normal`, in metres a second: how hard the hit was.
    pub speed: f32,
}

impl Contact {
    /// Creates a contact with no point, normal or speed.
    pub(crate) fn new(began: bool, sides: [Tag; 2], trigger: bool) -> Self {
        Self {
            began,
            objects: sides.map(|side| side.object),
            colliders: sides.map(|side| side.collider),
            trigger,
            point: Vec3::ZERO,
            normal: Vec3::ZERO,
            speed: 0.0,
        }
    }

    /// Returns the event that ends this contact.
    pub(crate) fn to_ended(self) -> Self {
        Self {
            began: false,
            point: Vec3::ZERO,
            normal: Vec3::ZERO,
            speed: 0.0,
            ..self
        }
    }

    /// If `entity` is the object or collider of one side, the object of the other.
    pub fn other(&self, entity: Entity) -> Option<Entity> {
        self.far_side(entity).map(|side| self.objects[side])
    }

    /// Like [`other`](Self::other), but gives the object that holds the collider rather than its body:
    /// the coin, say, and not the raft that carries it.
    pub fn other_collider(&self, entity: Entity) -> Option<Entity> {
        self.far_side(entity).map(|side| self.colliders[side])
    }

    fn far_side(&self, entity: Entity) -> Option<usize> {
        let near =
            (0..2).find(|&side| [self.objects[side], self.colliders[side]].contains(&entity));
        near.map(|side| 1 - side)
    }
}

impl Physics {
    /// The contacts of the last step. In a game's `update` and `draw`, those of all the frame's steps.
    /// So reading them in either `fixed_update` or `update` sees each exactly once.
    ///
    /// They are copies, so a loop over them may change the game freely.
    pub fn contacts(&self) -> impl ExactSizeIterator<Item = Contact> + use<> {
        let contacts = match self.contacts.phase {
            Phase::Unframed | Phase::Stepping => &self.contacts.step,
            Phase::Stepped => &self.contacts.frame,
        };
        contacts.clone().into_iter()
    }
}

#[derive(Default, PartialEq)]
enum Phase {
    /// Nothing tells of frames: the simulation is stepped by hand.
    #[default]
    Unframed,
    Stepping,
    Stepped,
}

/// Gathers rapier's events.
#[derive(Default)]
pub(crate) struct Contacts {
    incoming: Mutex<Vec<Contact>>,
    step: Vec<Contact>,
    frame: Vec<Contact>,
    phase: Phase,
    /// Removed colliders, whose contacts end in the next step.
    departed: HashMap<ColliderHandle, Tag>,
    /// The events for the next [`end_step`](Self::end_step) to publish.
    pending: Vec<Contact>,
    /// The number of reporters of each touching pair that can have several: two characters, or the
    /// nodes of a mesh collider.
    reporter_counts: HashMap<[Entity; 2], u32>,
}

impl Contacts {
    pub fn note_departure(&mut self, handle: ColliderHandle, tag: Tag) {
        self.departed.insert(handle, tag);
    }

    pub fn has_departures(&self) -> bool {
        !self.departed.is_empty()
    }

    pub fn begin_frame(&mut self) {
        self.frame.clear();
        self.phase = Phase::Stepping;
    }

    pub fn end_frame(&mut self) {
        self.phase = Phase::Stepped;
    }

    /// Adds an event to those of rapier.
    pub fn push(&mut self, contact: Contact) {
        self.incoming.get_mut().push(contact);
    }

    /// Publishes the first beginning and the last end of a pair that has several reporters.
    pub fn push_counted(&mut self, contact: Contact) {
        let [first, second] = contact.colliders;
        let is_published = match self
            .reporter_counts
            .entry([first.min(second), first.max(second)])
        {
            entry if contact.began => *entry.and_modify(|count| *count += 1).or_insert(1) == 1,
            Entry::Occupied(mut entry) if *entry.get() > 1 => {
                *entry.get_mut() -= 1;
                false
            }
            Entry::Occupied(entry) => entry.remove() == 1,
            Entry::Vacant(_) => true,
        };
        self.pending.extend(is_published.then_some(contact));
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        for contact in self.step.iter_mut().chain(&mut self.frame) {
            if contact.normal != Vec3::ZERO {
                contact.point -= offset;
            }
        }
    }

    /// Publishes the step's events. `has_nodes` tells whether a collider has one shape for each node.
    pub fn end_step(&mut self, has_nodes: impl Fn(Entity) -> bool) {
        let mut incoming = std::mem::take(self.incoming.get_mut());
        for contact in incoming.drain(..) {
            match !contact.began || contact.colliders.into_iter().any(&has_nodes) {
                true => self.push_counted(contact),
                false => self.pending.push(contact),
            }
        }
        *self.incoming.get_mut() = incoming;
        self.step.clear();
        std::mem::swap(&mut self.step, &mut self.pending);
        self.departed.clear();
        match self.phase {
            Phase::Stepping => self.frame.extend(&self.step),
            _ => self.phase = Phase::Unframed,
        }
    }
}

impl EventHandler for Contacts {
    fn handle_collision_event(
        &self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        event: CollisionEvent,
        pair: Option<&ContactPair>,
    ) {
        let handles = [event.collider1(), event.collider2()];
        let tag =
            |handle| (colliders.get(handle).map(Tag::of)).or(self.departed.get(&handle).copied());
        let [Some(first), Some(second)] = handles.map(tag) else {
            return;
        };
        let mut contact = Contact::new(event.started(), [first, second], event.sensor());
        let pair = pair.filter(|_| contact.began);
        if let Some((manifold, deepest)) = pair.and_then(ContactPair::find_deepest_contact) {
            let local = manifold
                .subshape_pos1()
                .map_or(deepest.local_p1, |piece| piece * deepest.local_p1);
            contact.point = colliders[handles[0]].position() * local;
            contact.normal = manifold.data.normal;
            // Events come before the solver, so these are the velocities on the way in.
            let [first, second] = handles.map(|handle| {
                let body = colliders[handle].parent().and_then(|body| bodies.get(body));
                body.map_or(Vec3::ZERO, |body| body.velocity_at_point(contact.point))
            });
            contact.speed = (first - second).dot(contact.normal).max(0.0);
        }
        self.incoming.lock().push(contact);
    }

    fn handle_contact_force_event(
        &self,
        _: f32,
        _: &RigidBodySet,
        _: &ColliderSet,
        _: &ContactPair,
        _: f32,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}
