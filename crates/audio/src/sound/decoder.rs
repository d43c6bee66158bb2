use std::{borrow::Cow, io::Cursor, iter, sync::Arc};

use camshaft_assets::LoadResult;
use symphonia::core::{
    codecs::{CodecParameters, audio::AudioDecoder},
    errors::Error,
    formats::{FormatReader, TrackType},
    io::MediaSourceStream,
    packet::Packet,
};

use super::safe_sample;

/// Frames that are decoded and discarded before the target of a seek. This covers Vorbis's overlap
/// and MP3's bit reservoir.
const PREROLL_FRAME_COUNT: u64 = 16_384;

/// A sound file's contents, shared by everything that plays it.
#[derive(Clone)]
pub struct FileBytes(pub Arc<Cow<'static, [u8]>>);

impl AsRef<[u8]> for FileBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// Reads a sound file from its start to its end, or to the fault that ends it early.
pub struct Decoder {
    reader: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    rate: u32,
    channels: usize,
    /// The length without the encoder's delay and padding, where the file tells them.
    trimmed_frames: Option<u64>,
    fault: Option<String>,
    skipped_packets: usize,
    planes: Vec<Vec<f32>>,
    frames: Vec<[f32; 2]>,
}

impl Decoder {
    pub fn open(file: FileBytes) -> LoadResult<Self> {
        let unreadable =
            |cause| format!("it is not a readable WAV, Ogg, MP3 or FLAC file ({cause})");
        let stream = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
        let (hint, format, metadata) = Default::default();
        let reader = (symphonia::default::get_probe().probe(&hint, stream, format, metadata))
            .map_err(unreadable)?;
        let track = reader.default_track(TrackType::Audio);
        let Some((track, Some(CodecParameters::Audio(parameters)))) =
            track.map(|track| (track, &track.codec_params))
        else {
            return Err("it holds no sound in a known encoding".into());
        };
        let codec = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &Default::default())
            .map_err(|cause| format!("its encoding is not PCM, Vorbis, MP3 or FLAC ({cause})"))?;
        let rate = parameters.sample_rate.unwrap_or(0);
        if !(1_000..=384_000).contains(&rate) {
            return Err(format!("its rate of {rate} Hz is outside 1,000 to 384,000 Hz").into());
        }
        let channels = parameters.channels.as_ref().map_or(0, |set| set.count());
        if !(1..=2).contains(&channels) {
            return Err(format!("it has {channels} channels; export it as mono or stereo").into());
        }
        Ok(Self {
            track: track.id,
            trimmed_frames: track.delay.and(track.num_frames),
            reader,
            codec,
            rate,
            channels,
            fault: None,
            skipped_packets: 0,
            planes: Vec::new(),
            frames: Vec::new(),
        })
    }

    pub fn rate(&self) -> u32 {
        self.rate
    }

    pub fn channels(&self) -> usize {
        self.channels
    }

    /// Why the sound ended early.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    pub fn skipped_packets(&self) -> usize {
        self.skipped_packets
    }

    /// Goes through the file without decoding it. Headers cannot be trusted for this: an MP3's
    /// length may be a guess, and a recorder may never have filled in a WAV's.
    pub fn count_frames(&mut self) -> u64 {
        let packets = iter::from_fn(|| self.next_packet());
        let frame_count: u64 = packets.map(|packet| packet.dur.get()).sum();
        frame_count.min(self.trimmed_frames.unwrap_or(u64::MAX))
    }

    /// Returns the first few frames from exactly `start_frame`. The decoder must be newly opened.
    pub fn seek_frames(&mut self, start_frame: u64) -> Option<&[[f32; 2]]> {
        let mut first_timestamp = None;
        loop {
            let packet = self.next_packet()?;
            // Durations cannot be summed: those of an MP3's first packets include the encoder delay.
            let timestamp = (packet.pts.get()).saturating_add_unsigned(packet.trim_start.get());
            let timestamp = timestamp.max(0).cast_unsigned();
            let packet_frame = timestamp.saturating_sub(*first_timestamp.get_or_insert(timestamp));
            let offset = start_frame.saturating_sub(packet_frame);
            if offset < packet.dur.get() + PREROLL_FRAME_COUNT
                && self.decode_packet(&packet)
                && offset < self.frames.len() as u64
            {
                return Some(&self.frames[offset as usize..]);
            }
        }
    }

    /// The next few frames. A mono sound is in both halves of each.
    pub fn next_frames(&mut self) -> Option<&[[f32; 2]]> {
        loop {
            let packet = self.next_packet()?;
            if self.decode_packet(&packet) {
                return Some(&self.frames);
            }
        }
    }

    /// Decodes `packet` into `self.frames`. Returns false if it is corrupt or has no frames.
    fn decode_packet(&mut self, packet: &Packet) -> bool {
        let Ok(buffer) = self.codec.decode(packet) else {
            self.skipped_packets += 1;
            return false;
        };
        buffer.copy_to_vecs_planar(&mut self.planes);
        self.frames.clear();
        if let (Some(left), Some(right)) = (self.planes.first(), self.planes.last()) {
            let frames = left.iter().zip(right);
            (self.frames).extend(frames.map(|(&left, &right)| [left, right].map(safe_sample)));
        }
        !self.frames.is_empty()
    }

    fn next_packet(&mut self) -> Option<Packet> {
        loop {
            self.fault = Some(match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => continue,
                Ok(packet) => return packet,
                Err(Error::IoError(_)) => "it is cut short".into(),
                Err(cause) => format!("it cannot be read to its end ({cause})"),
            });
            return None;
        }
    }
}
