//! Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, 2011).
//!
//! Each neighbour rules out a half-plane of velocities, and the agent takes the allowed velocity
//! that is nearest to the one it wants.
//!
//! By itself that leaves agents waiting for each other for ever in a ring or a doorway. So all
//! veer the same way, and one that is held up veers further, looks less far ahead, and pushes.

use glam::{Vec2, Vec3Swizzles};
use smallvec::SmallVec;

use super::{AgentSettings, Body, Crowd, MAX_NEIGHBORS};

/// How far, in radians, an agent veers to its right when someone is in its way.
const VEER: f32 = 0.5;
/// How hard, in metres a second, a fully impatient agent pushes those that it outranks.
const PUSH: f32 = 0.5;

/// The velocities `v` for which `normal.dot(v) >= offset`.
#[derive(Clone, Copy)]
struct Limit {
    normal: Vec2,
    offset: f32,
}

impl Limit {
    fn breach(&self, velocity: Vec2) -> f32 {
        self.offset - self.normal.dot(velocity)
    }
}

type Limits = SmallVec<Limit, MAX_NEIGHBORS>;

pub fn avoid(me: &Body, wanted: Vec2, settings: &AgentSettings, crowd: &Crowd, delta: f32) -> Vec2 {
    let foresight = (settings.foresight * (1.0 - 0.9 * me.impatience)).max(delta);
    // An agent that has just been told to slow down still has its old speed.
    let speed = settings.speed.max(wanted.length());
    let limits: Limits = crowd
        .neighbors(me, speed * foresight, settings.height)
        .map(|other| limit(me, other, foresight, delta))
        .collect();
    if limits.iter().all(|limit| limit.breach(wanted) <= 0.0) {
        return wanted;
    }
    let wanted = Vec2::from_angle(VEER * (1.0 + me.impatience)).rotate(wanted);
    solve(&limits, speed, wanted).unwrap_or_else(|| least_breach(&limits, speed, wanted))
}

fn limit(me: &Body, other: &Body, foresight: f32, delta: f32) -> Limit {
    let apart = (other.position - me.position).xz();
    let closing = me.velocity - other.velocity;
    let radius = me.radius + other.radius;
    let clearance = apart.length_squared() - radius * radius;

    // The relative velocities that collide in time are a cone with its tip cut off by a disc.
    // Find the normal of that shape where it is nearest to `closing`, and how far inside that is.
    let time = if clearance > 0.0 { foresight } else { delta };
    let from_disc = closing - apart / time;
    let along = from_disc.dot(apart);
    let by_disc = along < 0.0 && along * along > radius * radius * from_disc.length_squared();
    let (normal, depth) = if clearance <= 0.0 || by_disc {
        // Two agents on the very same spot must still choose opposite ways.
        let tie = Vec2::from_angle((me.index ^ other.index) as f32);
        let normal = from_disc.normalize_or(if me.index < other.index { tie } else { -tie });
        (normal, radius / time - from_disc.length())
    } else {
        let side = if apart.perp_dot(from_disc) >= 0.0 {
            1.0
        } else {
            -1.0
        };
        let leg = Vec2::new(clearance.sqrt(), side * radius).rotate(apart) / apart.length_squared();
        let normal = side * leg.perp();
        (normal, -normal.dot(closing))
    };
    // Each of the two does half of the avoiding, and what one gains by pushing the other yields.
    let outranks = (me.resting, me.index) < (other.resting, other.index);
    let push = if outranks {
        me.impatience
    } else {
        -other.impatience
    };
    let offset = normal.dot(me.velocity) + 0.5 * depth - PUSH * push;
    Limit { normal, offset }
}

/// The velocity nearest to `wanted` that keeps to `speed` and to every limit.
fn solve(limits: &[Limit], speed: f32, wanted: Vec2) -> Option<Vec2> {
    let mut best = wanted;
    for (index, limit) in limits.iter().enumerate() {
        if limit.breach(best) <= 0.0 {
            continue;
        }
        // The answer is now on this limit's line, between the earlier limits.
        let (origin, direction) = (limit.normal * limit.offset, limit.normal.perp());
        let room = speed * speed - limit.offset * limit.offset;
        let (mut low, mut high) = (-room.sqrt(), room.sqrt());
        for earlier in &limits[..index] {
            let (gain, breach) = (earlier.normal.dot(direction), earlier.breach(origin));
            if gain > 1e-6 {
                low = low.max(breach / gain);
            } else if gain < -1e-6 {
                high = high.min(breach / gain);
            } else if breach > 0.0 {
                return None;
            }
        }
        if room < 0.0 || low > high {
            return None;
        }
        best = origin + direction * wanted.dot(direction).max(low).min(high);
    }
    Some(best)
}

/// In a crush no velocity is safe. Eases every limit by as little as gives an answer.
fn least_breach(limits: &[Limit], speed: f32, wanted: Vec2) -> Vec2 {
    let mut too_little = 0.0;
    let mut enough = limits
        .iter()
        .fold(0.0, |most, limit| limit.offset.max(most));
    let mut best = Vec2::ZERO;
    let mut eased = Limits::from(limits);
    for _ in 0..10 {
        let ease = 0.5 * (too_little + enough);
        for (eased, limit) in eased.iter_mut().zip(limits) {
            eased.offset = limit.offset - ease;
        }
        match solve(&eased, speed, wanted) {
            Some(velocity) => (best, enough) = (velocity, ease),
            None => too_little = ease,
        }
    }
    best
}
