//! What agents see, hear and feel, and what they remember of it.

mod stimuli;

use std::hash::Hash;

use glam::Vec3;
use serde::{Deserialize, Serialize};
pub use stimuli::{Sense, Stimuli, Stimulus};

/// How keen an agent is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Senses {
    /// How far it sees. The default is 20 m.
    pub sight_range: f32,
    /// The full angle of its cone of sight, in radians. The default is 120°.
    pub field_of_view: f32,
    /// The faintest intensity that it hears. At the default of 0.01, a sound of loudness 1 carries 10 m.
    pub hearing_threshold: f32,
    /// For how many seconds it remembers something after last sensing it. The default is 5.
    pub memory_span: f32,
    /// How many memories it keeps besides those of what is in sight, which are never evicted.
    /// The oldest, then the furthest, are evicted first. The default is 32.
    pub max_memories: usize,
    /// It notices only stimuli whose groups share a bit with these. The default is all.
    pub groups: u32,
}

impl Default for Senses {
    fn default() -> Self {
        Self {
            sight_range: 20.0,
            field_of_view: 120f32.to_radians(),
            hearing_threshold: 0.01,
            memory_span: 5.0,
            max_memories: 32,
            groups: u32::MAX,
        }
    }
}

/// The last that one sense told of one source.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Memory<Id> {
    /// Who or what it was.
    pub source: Id,
    /// How it was sensed.
    pub sense: Sense,
    /// Where it was last known to be.
    pub position: Vec3,
    /// 1 for sight, the intensity at the listener for sound, and the amount for damage.
    pub strength: f32,
    /// The seconds since it was sensed.
    pub age: f32,
    /// Falls from 1 to 0 over the memory span.
    pub confidence: f32,
    /// Whether it was sensed in the latest update.
    pub current: bool,
}

/// One agent's senses and memories. `Id` is whatever names things in the game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Perception<Id> {
    /// How keen it is.
    pub senses: Senses,
    owner: Id,
    memories: Vec<Memory<Id>>,
}

impl<Id: Copy + Eq + Hash> Perception<Id> {
    /// The perception of `owner`, which never notices itself.
    pub fn new(owner: Id, senses: Senses) -> Self {
        Self {
            senses,
            owner,
            memories: Vec::new(),
        }
    }

    /// Ages the memories by `delta` seconds, then takes in the published stimuli.
    ///
    /// `line_of_sight` says whether nothing hides a stimulus from `eye`. It is asked only about
    /// those within the range and the cone.
    pub fn update(
        &mut self,
        stimuli: &Stimuli<Id>,
        eye: Vec3,
        facing: Vec3,
        delta: f32,
        mut line_of_sight: impl FnMut(&Stimulus<Id>) -> bool,
    ) {
        let (senses, owner) = (self.senses, self.owner);
        self.memories.retain_mut(|memory| {
            memory.age += delta;
            memory.confidence = 1.0 - memory.age / senses.memory_span;
            memory.current = false;
            memory.age < senses.memory_span
        });
        let notices = |s: &Stimulus<Id>| s.source != owner && s.groups & senses.groups != 0;

        let facing = facing.normalize_or_zero();
        // Rounding must not open a blind spot behind an agent that sees all round.
        let cone = (0.5 * senses.field_of_view).min(std::f32::consts::PI).cos() - 1e-6;
        // Current sightings are gathered at the front of `memories`.
        let mut sighting_count = 0;
        stimuli.visit_visible(eye, senses.sight_range, |stimulus, distance| {
            let in_cone = facing.dot(stimulus.position - eye) >= cone * distance.sqrt();
            if in_cone && notices(stimulus) && line_of_sight(stimulus) {
                sighting_count += usize::from(self.add_sighting(stimulus, sighting_count));
            }
        });
        let others = &mut self.memories[sighting_count..];
        if others.len() > senses.max_memories {
            others.select_nth_unstable_by_key(senses.max_memories, |m| m.get_eviction_rank(eye));
            self.memories.truncate(sighting_count + senses.max_memories);
        }
        stimuli.visit_audible(eye, senses.hearing_threshold, |stimulus, intensity| {
            if notices(stimulus) {
                self.remember(stimulus, intensity, eye, sighting_count);
            }
        });
        for stimulus in stimuli.damage_to(owner).filter(|s| notices(s)) {
            self.remember(stimulus, stimulus.strength, eye, sighting_count);
        }
    }

    /// Everything that is remembered, in no order.
    pub fn memories(&self) -> &[Memory<Id>] {
        &self.memories
    }

    /// Whether `source` is in sight now.
    pub fn sees(&self, source: Id) -> bool {
        let seen = |m: &Memory<Id>| m.source == source && m.sense == Sense::Sight && m.current;
        self.memories.iter().any(seen)
    }

    /// The freshest memory of `source` by any sense, with its last known position.
    pub fn last_known(&self, source: Id) -> Option<&Memory<Id>> {
        self.freshest(|memory| memory.source == source)
    }

    /// The freshest memory by one sense, and the strongest of those that are equally fresh.
    pub fn latest(&self, sense: Sense) -> Option<&Memory<Id>> {
        self.freshest(|memory| memory.sense == sense)
    }

    /// Drops every memory of `source`.
    pub fn forget(&mut self, source: Id) {
        self.memories.retain(|memory| memory.source != source);
    }

    /// Drops every memory.
    pub fn forget_all(&mut self) {
        self.memories.clear();
    }

    /// Subtracts `offset` from every remembered position, when the world's origin moves.
    pub fn shift_origin(&mut self, offset: Vec3) {
        for memory in &mut self.memories {
            memory.position -= offset;
        }
    }

    fn freshest(&self, wanted: impl Fn(&&Memory<Id>) -> bool) -> Option<&Memory<Id>> {
        self.memories.iter().filter(wanted).min_by(|a, b| {
            let by_age = a.age.total_cmp(&b.age).then(a.sense.cmp(&b.sense));
            by_age.then(b.strength.total_cmp(&a.strength))
        })
    }

    /// Puts a sighting at `index`, after the earlier ones of this update. Returns false for a duplicate.
    ///
    /// Stimuli come in much the same order at each update, so the search usually ends at once.
    fn add_sighting(&mut self, stimulus: &Stimulus<Id>, index: usize) -> bool {
        let new = Memory::new(stimulus, 1.0);
        let (earlier, rest) = self.memories.split_at_mut(index);
        let old_index = match rest.iter().position(|old| old.has_same_subject(&new)) {
            Some(offset) => index + offset,
            None if earlier.iter().any(|old| old.has_same_subject(&new)) => return false,
            None => {
                self.memories.push(new);
                self.memories.len() - 1
            }
        };
        self.memories.swap(index, old_index);
        self.memories[index] = new;
        true
    }

    /// Adds or refreshes a memory after the first `sighting_count`.
    fn remember(
        &mut self,
        stimulus: &Stimulus<Id>,
        strength: f32,
        eye: Vec3,
        sighting_count: usize,
    ) {
        let new = Memory::new(stimulus, strength);
        let others = &mut self.memories[sighting_count..];
        if let Some(old) = others.iter_mut().find(|old| old.has_same_subject(&new)) {
            if old.current && new.sense == Sense::Damage {
                old.strength += strength;
            } else if !old.current || strength > old.strength {
                *old = new;
            }
        } else if others.len() < self.senses.max_memories {
            self.memories.push(new);
        } else if let Some(old) = others
            .iter_mut()
            .max_by_key(|old| old.get_eviction_rank(eye))
            && old.get_eviction_rank(eye) > new.get_eviction_rank(eye)
        {
            *old = new;
        }
    }
}

impl<Id: Copy + Eq> Memory<Id> {
    fn new(stimulus: &Stimulus<Id>, strength: f32) -> Self {
        Self {
            source: stimulus.source,
            sense: stimulus.sense,
            position: stimulus.position,
            strength,
            age: 0.0,
            confidence: 1.0,
            current: true,
        }
    }

    fn has_same_subject(&self, other: &Self) -> bool {
        self.source == other.source && self.sense == other.sense
    }

    /// The greatest is evicted first.
    fn get_eviction_rank(&self, eye: Vec3) -> (u32, bool, u32) {
        // These numbers are not negative, so their bits sort as they do.
        let distance = self.position.distance_squared(eye).to_bits();
        (self.age.to_bits(), self.sense != Sense::Damage, distance)
    }
}
