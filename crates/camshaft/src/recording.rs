//! Input and frame times as JSON Lines: a header, then a line a frame. docs/testing.md has the format.

use std::{
    borrow::Cow,
    fs::File,
    io::{BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context as _, ensure};
use camshaft_input::Event;
use encoding_rs_io::DecodeReaderBytes;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    Result,
    game::Tick,
    window::{LONGEST_SIDE, SCALES, Viewport},
};

const FORMAT: &str = "camshaft-recording";
const VERSION: u32 = 1;
const LONGEST_LINE: usize = 16 << 20;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    /// Optional only so that another version is reported as such, whatever it holds.
    window: Option<Viewport>,
}

#[derive(Serialize, Deserialize)]
struct Line<'a> {
    nanos: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    window: Option<Viewport>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    events: Cow<'a, [Event]>,
}

pub(crate) struct Recorder {
    path: PathBuf,
    file: File,
    line: Vec<u8>,
    viewport: Viewport,
}

impl Recorder {
    pub fn create(path: &Path, viewport: Viewport) -> Result<Self> {
        let file = File::create(path).with_context(|| cannot_record(path))?;
        let mut recorder = Self {
            path: path.into(),
            file,
            line: Vec::new(),
            viewport,
        };
        recorder.write_line(&Header {
            format: FORMAT.into(),
            version: VERSION,
            window: Some(viewport),
        })?;
        Ok(recorder)
    }

    pub fn write(&mut self, tick: &Tick) -> Result {
        let window = (tick.viewport != self.viewport).then_some(tick.viewport);
        self.viewport = tick.viewport;
        let nanos = tick.elapsed.as_nanos().try_into().unwrap_or(u64::MAX);
        self.write_line(&Line {
            nanos,
            window,
            events: Cow::Borrowed(&tick.events),
        })
    }

    /// Each line goes out whole and at once, so the recording of a crash includes its last frame.
    fn write_line(&mut self, value: &impl Serialize) -> Result {
        self.line.clear();
        serde_json::to_writer(&mut self.line, value)?;
        self.line.push(b'\n');
        self.file
            .write_all(&self.line)
            .with_context(|| cannot_record(&self.path))
    }
}

fn cannot_record(path: &Path) -> String {
    format!("cannot record to {}", path.display())
}

pub(crate) struct Replay {
    path: PathBuf,
    lines: Lines,
    pub viewport: Viewport,
}

impl Replay {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || -> Result<Self> {
            let file = BufReader::new(DecodeReaderBytes::new(File::open(path)?));
            let mut lines = Lines {
                file,
                text: String::new(),
                number: 0,
            };
            let header: Header = lines
                .next()
                .context(NOT_A_RECORDING)?
                .context("it is empty")?;
            ensure!(header.format == FORMAT, NOT_A_RECORDING);
            ensure!(
                header.version == VERSION,
                "it is in format version {}, and this program reads version {VERSION}",
                header.version
            );
            let viewport = checked(header.window.context("its header has no window")?)?;
            Ok(Self {
                path: path.into(),
                lines,
                viewport,
            })
        };
        open().with_context(|| format!("cannot replay {}", path.display()))
    }

    /// Puts the next recorded frame in the place of `tick`. Gives false at the end.
    pub fn read(&mut self, tick: &mut Tick) -> Result<bool> {
        let mut read = || -> Result<bool> {
            let Some(line) = self.lines.next::<Line<'_>>()? else {
                return Ok(false);
            };
            self.viewport = line.window.map_or(Ok(self.viewport), checked)?;
            *tick = Tick {
                elapsed: Duration::from_nanos(line.nanos),
                viewport: self.viewport,
                events: line.events.into_owned(),
            };
            Ok(true)
        };
        read().with_context(|| {
            format!(
                "cannot replay line {} of {}",
                self.lines.number,
                self.path.display()
            )
        })
    }
}

const NOT_A_RECORDING: &str = "it is not a Camshaft recording";

fn checked(viewport: Viewport) -> Result<Viewport> {
    let Viewport {
        pixels: [width, height],
        scale,
        ..
    } = viewport;
    let fits = |side| (1..=LONGEST_SIDE).contains(&side);
    ensure!(
        fits(width) && fits(height) && SCALES.contains(&scale),
        "no window is {width}x{height} pixels at a scale of {scale}"
    );
    Ok(viewport)
}

struct Lines {
    file: BufReader<DecodeReaderBytes<File, Vec<u8>>>,
    text: String,
    number: u64,
}

impl Lines {
    /// The next line that is not blank.
    fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        loop {
            self.text.clear();
            self.number += 1;
            let length = self
                .file
                .by_ref()
                .take(LONGEST_LINE as u64)
                .read_line(&mut self.text)?;
            ensure!(
                length < LONGEST_LINE,
                "a line is longer than {} MiB",
                LONGEST_LINE >> 20
            );
            let text = self.text.trim();
            if length == 0 {
                return Ok(None);
            } else if !text.is_empty() {
                return Ok(Some(serde_json::from_str(text)?));
            }
        }
    }
}
