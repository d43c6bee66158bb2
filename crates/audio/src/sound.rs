mod cache;
mod decoder;

use std::{borrow::Cow, fmt, sync::Arc};

use camshaft_assets::{Assets, LoadResult, Source};
use camshaft_math::bounded;

pub(crate) use self::{
    cache::SoundCache,
    decoder::{Decoder, FileBytes},
};
use crate::MIX_RATE;

/// A file longer than this many seconds is decoded as it plays.
const LONGEST_DECODED: u64 = 20;

/// The endings of the names of sound files.
#[doc(hidden)]
pub const SOUND_EXTENSIONS: &[&str] = &["wav", "ogg", "mp3", "flac"];

/// Lets `assets` load a [`Sound`] from WAV, Ogg Vorbis, MP3 and FLAC files.
#[doc(hidden)]
pub fn register(assets: &mut Assets) {
    assets.register(|source: &Source| Sound::decode(source.bytes()?, |fault| source.warn(fault)));
}

/// A mono or stereo sound: an effect or a piece of music.
pub struct Sound {
    rate: u32,
    channels: usize,
    frames: u64,
    /// The highest sample, by which a quiet sound gives way before a loud one.
    pub(crate) peak: f32,
    pub(crate) content: Content,
}

pub(crate) enum Content {
    /// The samples of each channel.
    Decoded(Vec<Vec<f32>>),
    Streamed(FileBytes),
}

impl Sound {
    /// A mono sound from samples between -1 and 1, at `rate` samples a second.
    pub fn mono(rate: u32, samples: Vec<f32>) -> Self {
        Self::from_planes(rate, vec![samples])
    }

    /// A stereo sound from left and right samples between -1 and 1, at `rate` frames a second.
    pub fn stereo(rate: u32, frames: &[[f32; 2]]) -> Self {
        let plane = |side: usize| frames.iter().map(|frame| frame[side]).collect();
        Self::from_planes(rate, vec![plane(0), plane(1)])
    }

    /// A synthesised mono sound. `wave` is called with each sample's time in seconds, in order.
    pub fn from_fn(seconds: f32, mut wave: impl FnMut(f32) -> f32) -> Self {
        let rate = MIX_RATE as f32;
        let samples = (0..(seconds * rate).round() as u32).map(|index| wave(index as f32 / rate));
        Self::mono(MIX_RATE, samples.collect())
    }

    /// 1 or 2.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// Frames a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Samples in each channel.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The length in seconds.
    pub fn duration(&self) -> f32 {
        self.frames as f32 / self.rate as f32
    }

    /// Whether it is kept as its file's bytes and decoded as it plays.
    pub fn is_streamed(&self) -> bool {
        matches!(self.content, Content::Streamed(_))
    }

    fn from_planes(rate: u32, mut planes: Vec<Vec<f32>>) -> Self {
        let mut peak = 0.0f32;
        for plane in &mut planes {
            plane.shrink_to_fit();
            for sample in plane {
                *sample = safe_sample(*sample);
                peak = peak.max(sample.abs());
            }
        }
        Self {
            rate: rate.max(1),
            channels: planes.len(),
            frames: planes[0].len() as u64,
            peak,
            content: Content::Decoded(planes),
        }
    }

    fn decode(bytes: Cow<'static, [u8]>, warn: impl Fn(&str)) -> LoadResult<Self> {
        let file = FileBytes(Arc::new(bytes));
        let mut decoder = Decoder::open(file.clone())?;
        let (rate, channels) = (decoder.rate(), decoder.channels());
        let frames = decoder.count_frames();
        if let Some(fault) = decoder.fault() {
            warn(fault);
        }
        if frames > LONGEST_DECODED * u64::from(rate) {
            return Ok(Self {
                rate,
                channels,
                frames,
                peak: 1.0,
                content: Content::Streamed(file),
            });
        }

        let mut decoder = Decoder::open(file)?;
        let mut planes = vec![Vec::new(); channels];
        while let Some(frames) = decoder.next_frames() {
            for (side, plane) in planes.iter_mut().enumerate() {
                plane.extend(frames.iter().map(|frame| frame[side]));
            }
        }
        if planes[0].is_empty() {
            return Err(decoder.fault().unwrap_or("it holds no samples").into());
        }
        if decoder.skipped_packets() > 0 {
            warn("parts of it are damaged and were left out");
        }
        Ok(Self::from_planes(rate, planes))
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Sound")
            .field("channels", &self.channels)
            .field("rate", &self.rate)
            .field("frames", &self.frames)
            .finish()
    }
}

/// Float files may hold anything, and one NaN would stay in a reverb for good.
fn safe_sample(sample: f32) -> f32 {
    if sample.is_nan() {
        return 0.0;
    }
    bounded(sample, -16.0, 16.0)
}
