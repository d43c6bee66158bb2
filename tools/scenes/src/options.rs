//! The flags of a scene. Clap's derive would add a sixth to this package's build, which is compared
//! with that of a program that has no such library.

use std::{num::NonZero, path::PathBuf};

use anyhow::Context as _;
use camshaft::Result;
use clap::{Arg, ArgAction, ArgMatches, Command};

/// Each flag's name, help and default.
#[rustfmt::skip]
const VALUES: [(&str, &str, Option<&str>); 5] = [
    ("count", "How many things the scene holds", None),
    ("frames", "How many frames are timed", Some("300")),
    ("warmup", "How many frames run before those", Some("60")),
    ("size", "The picture's size in pixels", Some("1920x1080")),
    ("png", "The file to save the last frame in", None),
];
#[rustfmt::skip]
const SWITCHES: [(&str, &str); 3] = [
    ("full-detail", "Draw every mesh in full, with no levels of detail"),
    ("no-occlusion", "Draw the objects that others hide, too"),
    ("profile", "Afterwards, print where a frame's time goes to standard error"),
];

pub struct Options {
    pub count: Option<u32>,
    pub frames: u32,
    pub warmup: u32,
    pub size: (u32, u32),
    pub png: Option<PathBuf>,
    pub full_detail: bool,
    pub no_occlusion: bool,
    pub profile: bool,
}

impl Options {
    pub fn add_to(mut command: Command) -> Command {
        let flag = |name, help| Arg::new(name).long(name).help(help);
        for (name, help, default) in VALUES {
            command = command.arg(flag(name, help).default_value(default));
        }
        for (name, help) in SWITCHES {
            command = command.arg(flag(name, help).action(ArgAction::SetTrue));
        }
        command
    }

    /// A mistake ends the program, as clap's own do.
    pub fn read(matches: &ArgMatches) -> Self {
        Self::parse(matches).unwrap_or_else(|mistake| {
            eprintln!("error: {mistake}");
            std::process::exit(2)
        })
    }

    fn parse(matches: &ArgMatches) -> Result<Self> {
        let text = |name| matches.get_one::<String>(name).map(String::as_str);
        let number = |name| positive(name, text(name).unwrap_or_default());
        let size = text("size").and_then(|size| size.split_once('x'));
        let (width, height) = size.context("--size is WIDTHxHEIGHT")?;
        Ok(Self {
            count: text("count").map(|_| number("count")).transpose()?,
            frames: number("frames")?,
            warmup: number("warmup")?,
            size: (positive("size", width)?, positive("size", height)?),
            png: text("png").map(PathBuf::from),
            full_detail: matches.get_flag("full-detail"),
            no_occlusion: matches.get_flag("no-occlusion"),
            profile: matches.get_flag("profile"),
        })
    }
}

fn positive(flag: &str, text: &str) -> Result<u32> {
    let number = text.parse().ok().map(NonZero::<u32>::get);
    number.with_context(|| format!("--{flag} takes whole numbers from 1, not {text:?}"))
}
