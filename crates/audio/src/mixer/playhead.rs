use std::sync::Arc;

use super::{
    DecoderPool, Levels,
    block::Block,
    resample::{FIXED_ONE, FRACTION_BITS, Resampler},
    stream::Stream,
};
use crate::{Sound, sound::Content};

/// A place in a sound. The mixer has it while the sound is heard, and the game thread otherwise.
pub struct Playhead {
    sound: Arc<Sound>,
    looping: bool,
    /// Keeps growing when the sound loops.
    frame: u64,
    fraction: u64,
    stream: Option<Box<Stream>>,
}

impl Playhead {
    pub fn new(sound: Arc<Sound>, looping: bool) -> Self {
        Self {
            looping: looping && sound.frames() > 0,
            sound,
            frame: 0,
            fraction: 0,
            stream: None,
        }
    }

    pub fn is_at_start(&self) -> bool {
        self.frame == 0
    }

    pub fn has_ended(&self) -> bool {
        match &self.stream {
            Some(stream) => stream.ends_before(self.frame),
            None => !self.looping && self.frame >= self.sound.frames(),
        }
    }

    /// Advances by `seconds` of the sound without mixing.
    pub fn skip(&mut self, seconds: f32) {
        self.stream = None;
        let frames = f64::from(seconds) * f64::from(self.sound.rate());
        self.frame += frames as u64;
        self.advance((frames.fract() * FIXED_ONE as f64) as u64);
    }

    /// Prepares for mixing at `step`. A stream is decoded in `pool`, or without one, on demand.
    pub fn prepare(&mut self, step: f32, pool: Option<&mut DecoderPool>) {
        if step == 1.0 && self.stream.is_none() {
            // On a whole frame, the sound needs no resampling.
            self.advance(FIXED_ONE / 2);
            self.fraction = 0;
        }
        if let (Content::Streamed(file), None) = (&self.sound.content, &self.stream) {
            self.frame %= self.sound.frames();
            let stream = Stream::new(file.clone(), self.frame, self.looping, pool);
            self.stream = Some(Box::new(stream));
        }
    }

    /// Adds the next frames to `block`, ramping from the first `levels` to the second.
    pub fn mix(&mut self, block: &mut Block, levels: [Levels; 2]) {
        let resampler = Resampler::new(self.fraction, levels[1].step, block.get_frame_count());
        let (history_length, length) =
            (resampler.get_history_length(), resampler.get_input_length());
        let input = match (&mut self.stream, &self.sound.content) {
            (Some(stream), _) => stream.read_window(self.frame, history_length, length),
            (None, Content::Decoded(planes)) => {
                let first_frame = self.frame as i64 - history_length as i64;
                let mut input = [&[][..]; 2];
                for ((samples, plane), buffer) in
                    input.iter_mut().zip(planes).zip(&mut block.gathered)
                {
                    *samples = read_samples(plane, first_frame, length, self.looping, buffer);
                }
                Some(input)
            }
            (None, Content::Streamed(_)) => None,
        };
        // If the decoder is late, the playhead waits for it.
        let Some(input) = input else { return };
        let channel_count = self.sound.channels();
        resampler.resample(input, &mut block.resampled[..channel_count]);
        block.add_resampled(channel_count, levels);
        self.advance(resampler.get_distance());
    }

    fn advance(&mut self, distance: u64) {
        let position = self.fraction + distance;
        self.frame += position >> FRACTION_BITS;
        self.fraction = position % FIXED_ONE;
    }
}

/// Returns `length` samples of `plane` from `first_frame`, copied to `buffer` if they are not
/// contiguous. Outside the plane, a loop repeats and any other sound is silent.
fn read_samples<'a>(
    plane: &'a [f32],
    first_frame: i64,
    length: usize,
    looping: bool,
    buffer: &'a mut Vec<f32>,
) -> &'a [f32] {
    let first_frame = match looping {
        true => first_frame.rem_euclid(plane.len() as i64),
        false => first_frame,
    };
    let leading_zero_count = (-first_frame).max(0) as usize;
    let remainder = plane.get(first_frame.max(0) as usize..).unwrap_or_default();
    if leading_zero_count == 0 && remainder.len() >= length {
        return remainder;
    }
    buffer.clear();
    buffer.resize(leading_zero_count, 0.0);
    let mut append_samples = |samples: &[f32]| {
        buffer.extend_from_slice(&samples[..samples.len().min(length - buffer.len())]);
        buffer.len() < length
    };
    append_samples(remainder);
    while looping && append_samples(plane) {}
    buffer.resize(length, 0.0);
    buffer
}
