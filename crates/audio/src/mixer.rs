//! The voices of one bus, as a single kira sound, and the game thread's way to them.
//!
//! A kira track for each voice would work out its gains anew for every sample, and allocate.

mod block;
mod decoder_pool;
mod kernel;
mod playhead;
mod resample;
mod stream;

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
};

use camshaft_math::{Vec2, Vec4};
use kira::{Frame, info::Info, sound::SoundData};
use rtrb::{Consumer, Producer, RingBuffer};

use self::{block::Block, kernel::Kernel};
pub use self::{decoder_pool::DecoderPool, playhead::Playhead};
use crate::MIX_RATE;

/// The most frames that are mixed at once.
pub const BLOCK: usize = 128;
/// The most frames of a sound that pass in one mixed frame.
pub const MAX_STEP: f32 = 32.0;
/// Every change is spread over this many frames, so that none clicks.
const RAMP: usize = 768;
/// The same in seconds.
pub const RAMP_TIME: f32 = RAMP as f32 / MIX_RATE as f32;

/// How a sound is to be heard.
#[derive(Clone, Copy, PartialEq)]
pub struct Levels {
    /// From the first channel to left and right, then from the second to left and right.
    pub gains: Vec4,
    /// The fractions that pass through the rear filter and the occlusion filter. The rest is dry.
    pub sends: Vec2,
    /// Frames of the sound for each mixed frame.
    pub step: f32,
}

/// What the game thread wants of one playing sound. Only the latest figures matter, so they are
/// not queued, and a mix of two frames' figures is harmless.
#[derive(Default)]
pub struct Control {
    levels: [AtomicU32; 7],
    released: AtomicBool,
}

impl Control {
    pub fn set(&self, levels: Levels) {
        Kernel::build_up_to(levels.step);
        let ([a, b, c, d], [rear, occluded]) = (levels.gains.to_array(), levels.sends.to_array());
        let values = [a, b, c, d, rear, occluded, levels.step];
        for (cell, value) in self.levels.iter().zip(values) {
            cell.store(value.to_bits(), Relaxed);
        }
    }

    /// Asks for the sound to be faded out and handed back.
    pub fn release(&self) {
        self.released.store(true, Relaxed);
    }

    pub fn is_released(&self) -> bool {
        self.released.load(Relaxed)
    }

    fn get(&self) -> Levels {
        let [a, b, c, d, rear, occluded, step] =
            (self.levels.each_ref()).map(|v| f32::from_bits(v.load(Relaxed)));
        let (gains, sends) = (Vec4::new(a, b, c, d), Vec2::new(rear, occluded));
        Levels { gains, sends, step }
    }
}

/// A sound while the mixer has it.
struct Channel {
    voice: usize,
    playhead: Playhead,
    control: Arc<Control>,
    now: Levels,
    target: Levels,
    ramp_left: usize,
}

impl Channel {
    /// Adds the next frames to `block`, and tells whether there will be more.
    fn mix(&mut self, block: &mut Block) -> bool {
        let released = self.control.is_released();
        let mut target = self.control.get();
        if released {
            target.gains = Vec4::ZERO;
        }
        if target != self.target {
            (self.target, self.ramp_left) = (target, RAMP);
        }
        let (previous, frame_count) = (self.now, block.get_frame_count());
        self.now = if frame_count < self.ramp_left {
            let fraction = frame_count as f32 / self.ramp_left as f32;
            Levels {
                gains: previous.gains.lerp(target.gains, fraction),
                sends: previous.sends.lerp(target.sends, fraction),
                step: previous.step + (target.step - previous.step) * fraction,
            }
        } else {
            target
        };
        self.ramp_left = self.ramp_left.saturating_sub(frame_count);
        self.playhead.mix(block, [previous, self.now]);
        let has_faded = released && self.ramp_left == 0;
        !has_faded && !self.playhead.has_ended()
    }
}

/// The game thread's end.
pub struct Channels {
    started: Producer<Channel>,
    ended: Consumer<Channel>,
    /// One for each free channel, so that the queues cannot overflow.
    spare: Vec<Arc<Control>>,
}

impl Channels {
    pub fn has_room(&self) -> bool {
        !self.spare.is_empty()
    }

    /// Hands a sound to the mixer. There must be room.
    pub fn start(&mut self, voice: usize, playhead: Playhead, levels: Levels) -> Arc<Control> {
        let control = self.spare.pop().expect("a channel is free");
        control.released.store(false, Relaxed);
        control.set(levels);
        // A sound's own attack is left alone; anywhere else it has to come in gently.
        let gains = if playhead.is_at_start() {
            levels.gains
        } else {
            Vec4::ZERO
        };
        let channel = Channel {
            voice,
            playhead,
            control: control.clone(),
            now: Levels { gains, ..levels },
            target: levels,
            ramp_left: RAMP,
        };
        assert!(self.started.push(channel).is_ok());
        control
    }

    /// A voice's sound that has ended or was released.
    pub fn take_ended(&mut self) -> Option<(usize, Playhead)> {
        let channel = self.ended.pop().ok()?;
        self.spare.push(channel.control);
        Some((channel.voice, channel.playhead))
    }
}

/// The mixing thread's end.
pub struct Mixer {
    started: Consumer<Channel>,
    ended: Producer<Channel>,
    playing: Vec<Channel>,
    block: Block,
}

impl Mixer {
    pub fn new(capacity: usize) -> (Self, Channels) {
        let (start, started) = RingBuffer::new(capacity);
        let (end, ended) = RingBuffer::new(capacity);
        let mixer = Self {
            started,
            ended: end,
            playing: Vec::with_capacity(capacity),
            block: Block::new(),
        };
        let channels = Channels {
            started: start,
            ended,
            spare: (0..capacity).map(|_| Arc::default()).collect(),
        };
        (mixer, channels)
    }
}

impl kira::sound::Sound for Mixer {
    fn on_start_processing(&mut self) {
        while let Ok(channel) = self.started.pop() {
            self.playing.push(channel);
        }
    }

    fn process(&mut self, out: &mut [Frame], _: f64, _: &Info) {
        self.block.clear(out.len());
        let block = &mut self.block;
        for channel in self.playing.extract_if(.., |channel| !channel.mix(block)) {
            // It goes back so that the game thread frees it.
            let _ = self.ended.push(channel);
        }
        self.block.write_output(out);
    }

    fn finished(&self) -> bool {
        false
    }
}

impl SoundData for Mixer {
    type Error = ();
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn kira::sound::Sound>, ()), ()> {
        Ok((Box::new(self), ()))
    }
}
