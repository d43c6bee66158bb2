//! Whole programs without a window: their environment variables, and how they fail.

use std::process::Command;

use camshaft::prelude::*;

use super::{RED, child, frames_shown};

fn headless(options: &str) -> Command {
    let mut command = child::command(options);
    command
        .env("CAMSHAFT_HEADLESS", "1")
        .env("CAMSHAFT_FRAMES", "7");
    command
}

/// What a program that succeeds prints.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

/// Checks that a program fails, with these words in its message.
#[track_caller]
pub fn assert_fails(command: &mut Command, words: &[&str]) -> Result {
    let output = command.output()?;
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        matches!(output.status.code(), Some(1 | 101)),
        "{}: {message}",
        output.status
    );
    assert!(
        words.iter().all(|word| message.contains(word)),
        "{words:?} are not all in: {message}"
    );
    Ok(())
}

/// The state of the game at its end.
pub fn last_words(output: &str) -> &str {
    output
        .lines()
        .find(|line| line.starts_with("exit"))
        .expect("the state exited")
}

#[test]
fn a_headless_run_is_sized_counted_pictured_and_replayed() -> Result {
    let folder = tempfile::tempdir()?;
    let [first, second, lap] = ["first", "第二.png", "lap"].map(|name| folder.path().join(name));
    let mut command = headless("");
    let played = output(
        command
            .env("CAMSHAFT_SCREENSHOT", &first)
            .env("CAMSHAFT_RECORD", &lap),
    )?;
    let mut command = headless("one-thread");
    command
        .env_remove("CAMSHAFT_FRAMES")
        .env("CAMSHAFT_REPLAY", &lap);
    let replayed = output(command.env("CAMSHAFT_SCREENSHOT", &second))?;

    let picture = Picture::load(&second)?;
    assert_eq!((picture.width(), picture.height()), (160, 90));
    assert_eq!((picture.pixel(5, 5), frames_shown(&picture)), (RED, 7));
    assert_eq!(std::fs::read(first)?, std::fs::read(second)?);
    assert_eq!(last_words(&played), last_words(&replayed));
    Ok(())
}

#[test]
fn a_bad_variable_is_named() -> Result {
    for (name, value, words) in [
        ("CAMSHAFT_SIZE", "0x10", ["CAMSHAFT_SIZE", "WIDTHxHEIGHT"]),
        ("CAMSHAFT_HEADLESS", "yes", ["CAMSHAFT_HEADLESS", "1 or 0"]),
        ("CAMSHAFT_FRAMES", "-3", ["CAMSHAFT_FRAMES", "-3"]),
        ("CAMSHAFT_BACKEND", "glide", ["CAMSHAFT_BACKEND", "vulkan"]),
        (
            "CAMSHAFT_REPLAY",
            "no/such/lap",
            ["cannot replay", "no/such/lap"],
        ),
        (
            "CAMSHAFT_RECORD",
            "no/such/lap",
            ["cannot record", "no/such/lap"],
        ),
        (
            "CAMSHAFT_SCREENSHOT",
            "no/such/shot.png",
            ["cannot write", "no/such/shot.png"],
        ),
    ] {
        assert_fails(headless("").env(name, value), &words)?;
    }
    Ok(())
}

#[test]
fn an_error_or_a_panic_ends_the_program_with_its_message() -> Result {
    assert_fails(&mut headless("error"), &["the level is missing"])?;
    assert_fails(&mut headless("worker-panic"), &["a worker fell over"])
}

#[test]
fn a_panic_that_is_caught_does_not() -> Result {
    assert!(output(&mut headless("loader-panic"))?.contains("frame 6"));
    assert!(output(&mut headless("caught-panic"))?.contains("frame 6"));
    Ok(())
}

#[test]
fn a_background_save_that_failed_unnoticed_fails_the_program() -> Result {
    let words = ["a background save failed", "autosave.save"];
    assert_fails(&mut headless("failed-save"), &words)
}

#[test]
fn a_validation_message_fails_a_test() -> Result {
    assert_fails(
        &mut child::command("harness"),
        &["the graphics API was misused", "a misuse"],
    )
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_gpu_or_no_display_the_message_says_so() -> Result {
    let mut command = headless("");
    command
        .env("VK_ICD_FILENAMES", "/none")
        .env("VK_DRIVER_FILES", "/none");
    assert_fails(&mut command, &["no usable GPU", "Vulkan: no driver"])?;
    let mut command = child::command("");
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    assert_fails(
        &mut command,
        &["cannot open a window", "CAMSHAFT_HEADLESS=1"],
    )
}
