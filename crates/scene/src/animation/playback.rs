use std::{borrow::Cow, fmt};

use camshaft_math::bounded;
use serde::{Deserialize, Serialize};

/// Names a clip of a model. It is made from a `&'static str`, a `String` or a `usize`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClipId {
    /// The first clip with this name.
    Name(Cow<'static, str>),
    /// A place in the model's list of clips.
    Index(usize),
}

impl From<&'static str> for ClipId {
    fn from(name: &'static str) -> Self {
        Self::Name(name.into())
    }
}

impl From<String> for ClipId {
    fn from(name: String) -> Self {
        Self::Name(name.into())
    }
}

impl From<usize> for ClipId {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl fmt::Display for ClipId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "{name:?}"),
            Self::Index(index) => write!(f, "number {index}"),
        }
    }
}

/// A clip that is being played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Playback {
    /// Seconds into the clip. Set it to jump.
    pub time: f32,
    /// How fast `time` runs. With 0 it pauses, and below 0 it runs backwards.
    pub speed: f32,
    /// Whether it starts again at its end, rather than holding the last pose.
    pub looping: bool,
    pub(super) clip: ClipId,
    /// How far it has covered the clips that were played before it, from 0 to 1.
    pub(super) weight: f32,
    pub(super) fade_seconds: f32,
    pub(super) finished: bool,
    /// The clip's index once it has been looked up, if the model has it.
    #[serde(skip)]
    pub(super) found: Option<Option<usize>>,
    /// The time and weight of the last pose, so that a clip at rest is not sampled again.
    #[serde(skip)]
    pub(super) sampled: Option<(f32, f32)>,
}

/// How far a clip ran in one frame, before its time was wrapped.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    from: f32,
    to: f32,
    duration: f32,
    looping: bool,
}

impl Playback {
    pub(super) fn new(clip: ClipId, fade_seconds: f32) -> Self {
        Self {
            time: 0.0,
            speed: 1.0,
            looping: true,
            clip,
            weight: if fade_seconds > 0.0 { 0.0 } else { 1.0 },
            fade_seconds,
            finished: false,
            found: None,
            sampled: None,
        }
    }

    /// The clip, as it was named.
    pub fn clip(&self) -> &ClipId {
        &self.clip
    }

    /// Whether a clip that does not loop has reached its end.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// Plays the clip once, then holds its last pose.
    pub fn once(&mut self) -> &mut Self {
        self.looping = false;
        self
    }

    /// Sets [`speed`](Self::speed).
    pub fn at_speed(&mut self, speed: f32) -> &mut Self {
        self.speed = speed;
        self
    }

    /// Sets [`time`](Self::time).
    pub fn seek(&mut self, time: f32) -> &mut Self {
        self.time = time;
        self
    }

    pub(super) fn advance(&mut self, duration: f32, delta: f32) -> Sweep {
        let looping = self.looping && duration > 0.0;
        let confine = |time: f32| match time {
            _ if (0.0..duration).contains(&time) => time,
            _ if looping && time.is_finite() => time.rem_euclid(duration),
            _ => bounded(time, 0.0, duration),
        };
        let from = confine(self.time);
        let to = from + self.speed * delta;
        self.time = confine(to);
        let end = if self.speed < 0.0 { 0.0 } else { duration };
        self.finished = !self.looping && self.time == end;
        if self.weight < 1.0 {
            self.weight = (self.weight + delta / self.fade_seconds).min(1.0);
        }
        Sweep {
            from,
            to: if looping { to } else { self.time },
            duration,
            looping,
        }
    }
}

impl Sweep {
    /// How often the clip passed a time. A sweep holds its start, and its end only where the clip stops.
    pub fn passes(self, time: f32) -> usize {
        let time = bounded(time, 0.0, self.duration);
        let sign = if self.to < self.from { -1.0 } else { 1.0 };
        let [from, to] = [self.from, self.to].map(|end| sign * (f64::from(end) - f64::from(time)));
        if self.looping {
            let duration = f64::from(self.duration);
            return ((to / duration).ceil() - (from / duration).ceil()) as usize;
        }
        let stops = from != to && (self.to == 0.0 || self.to == self.duration);
        usize::from(from <= 0.0 && (to > 0.0 || to == 0.0 && stops))
    }
}
