//! A long sound, decoded a little ahead of its playhead.

use rtrb::{Consumer, Producer, RingBuffer};

use super::{
    DecoderPool,
    resample::{MAX_FILTER_LENGTH, MAX_INPUT_LENGTH},
};
use crate::sound::{Decoder, FileBytes};

/// Frames decoded ahead: two thirds of a second at 48 kHz.
const QUEUE_CAPACITY: usize = 1 << 15;
/// Frames kept before the playhead: enough for the longest filter, since the pitch can change.
const HISTORY_LENGTH: usize = MAX_FILTER_LENGTH / 2;

/// The mixer's end of a stream.
pub struct Stream {
    queue: Consumer<[f32; 2]>,
    /// Offline, the mixer decodes for itself, so that runs are repeatable.
    inline_decoder: Option<StreamDecoder>,
    /// The samples of each channel, from `HISTORY_LENGTH` frames before `frame`.
    window: [Vec<f32>; 2],
    frame: u64,
    end_frame: Option<u64>,
}

impl Stream {
    /// Starts decoding `file` at `frame`: in `pool`, or without one, on demand.
    pub fn new(file: FileBytes, frame: u64, looping: bool, pool: Option<&mut DecoderPool>) -> Self {
        let (producer, queue) = RingBuffer::new(QUEUE_CAPACITY);
        let decoder = StreamDecoder {
            file,
            start_frame: Some(frame),
            looping,
            decoder: None,
            pending: Vec::new(),
            queue: producer,
        };
        let inline_decoder = match pool {
            Some(pool) => {
                pool.add_stream(decoder);
                None
            }
            None => Some(decoder),
        };
        let window = [(); 2].map(|()| {
            let mut samples = Vec::with_capacity(HISTORY_LENGTH + MAX_INPUT_LENGTH);
            samples.resize(HISTORY_LENGTH, 0.0);
            samples
        });
        Self {
            queue,
            inline_decoder,
            window,
            frame,
            end_frame: None,
        }
    }

    pub fn ends_before(&self, frame: u64) -> bool {
        self.end_frame.is_some_and(|end_frame| frame >= end_frame)
    }

    /// Returns at least `length` samples of each channel, from `history_length` frames before
    /// `frame`, or `None` if they are not decoded yet. `frame` is at most the end of the last read.
    pub fn read_window(
        &mut self,
        frame: u64,
        history_length: usize,
        length: usize,
    ) -> Option<[&[f32]; 2]> {
        let consumed_count = (frame - std::mem::replace(&mut self.frame, frame)) as usize;
        for samples in &mut self.window {
            samples.drain(..consumed_count);
        }
        let first_index = HISTORY_LENGTH - history_length;
        self.fill_window(first_index + length)?;
        Some(self.window.each_ref().map(|plane| &plane[first_index..]))
    }

    fn fill_window(&mut self, length: usize) -> Option<()> {
        while let missing_count @ 1.. = length.saturating_sub(self.window[0].len()) {
            // Read before the queue, so that frames pushed just before the end are not missed.
            let has_ended = self.queue.is_abandoned();
            let available_count = self.queue.slots().min(missing_count);
            if available_count > 0 {
                let chunk = self.queue.read_chunk(available_count).ok()?;
                for frames in <[_; 2]>::from(chunk.as_slices()) {
                    for (channel, samples) in self.window.iter_mut().enumerate() {
                        samples.extend(frames.iter().map(|frame| frame[channel]));
                    }
                }
                chunk.commit_all();
            } else if has_ended {
                let remaining_count = self.window[0].len() - HISTORY_LENGTH;
                (self.end_frame).get_or_insert(self.frame + remaining_count as u64);
                (self.window.iter_mut()).for_each(|samples| samples.resize(length, 0.0));
            } else if !self.inline_decoder.as_mut()?.push_frames() {
                self.inline_decoder = None;
            }
        }
        Some(())
    }
}

/// The decoding end of a stream. Dropping it ends the stream.
pub struct StreamDecoder {
    file: FileBytes,
    /// The frame to seek to when the file is first opened.
    start_frame: Option<u64>,
    looping: bool,
    decoder: Option<Decoder>,
    /// Decoded frames that did not fit in `queue`.
    pending: Vec<[f32; 2]>,
    queue: Producer<[f32; 2]>,
}

impl StreamDecoder {
    /// Returns true if the [`Stream`] has been dropped.
    pub fn is_abandoned(&self) -> bool {
        self.queue.is_abandoned()
    }

    /// Returns how many more frames the queue can hold.
    pub fn get_free_capacity(&self) -> usize {
        self.queue.slots()
    }

    /// Pushes up to one packet of frames. Returns false at the end of the sound.
    pub fn push_frames(&mut self) -> bool {
        if self.pending.is_empty() && self.decode_packet().is_none() {
            return false;
        }
        let pushed_count = self.queue.push_partial_slice(&self.pending).0.len();
        self.pending.drain(..pushed_count);
        true
    }

    fn decode_packet(&mut self) -> Option<()> {
        loop {
            if let Some(frames) = self.decoder.as_mut().and_then(Decoder::next_frames) {
                self.pending.extend(frames);
                return Some(());
            }
            let start_frame = self.start_frame.take().or(self.looping.then_some(0))?;
            // Opening the file again gives the same samples as the first time, with no seam.
            let decoder = self.decoder.insert(Decoder::open(self.file.clone()).ok()?);
            match decoder.seek_frames(start_frame) {
                Some(frames) => {
                    self.pending.extend(frames);
                    return Some(());
                }
                // A file with no decodable frame must not loop forever.
                None if start_frame == 0 => return None,
                None => {}
            }
        }
    }
}
