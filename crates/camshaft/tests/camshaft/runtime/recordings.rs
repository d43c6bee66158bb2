use std::{fs, time::Duration};

use camshaft::{
    input::{Event, GamepadId},
    prelude::*,
};

use super::{Walker, small_app, walker};

const VERSION_1: &str = include_str!("recording-v1.jsonl");

fn replay(text: impl AsRef<[u8]>) -> Result<Harness> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("lap.jsonl");
    fs::write(&path, text)?;
    let mut game = Harness::with(App::new("Another size").replay(path), Walker::start)?;
    game.skip(u32::MAX)?;
    Ok(game)
}

#[test]
fn a_replay_reaches_the_same_state() -> Result {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("lap.jsonl");
    let mut game = Harness::with(small_app().record(&path), Walker::start)?;
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let key = random.choice([Key::A, Key::D, Key::Space]).unwrap();
        match random.u32(0..8) {
            0 => game.press(key),
            1 => game.release(key),
            2 => game
                .move_mouse(vec2(random.f32(), random.f32()))
                .scroll(random.f32()),
            3 => game
                .move_cursor(vec2(random.f32() * 96.0, 5.0))
                .type_text("车\"\n"),
            4 => game.resize(random.u32(0..4) * 40, 64),
            5 => game.send(Event::GamepadStick(
                GamepadId(0),
                Stick::Left,
                Vec2::X * random.f32(),
            )),
            _ => &mut game,
        }
        .skip_after(Duration::from_nanos(random.u64(0..120_000_000)))?;
    }
    let mut again = replay(fs::read(&path)?)?;
    assert_eq!(walker(&mut again), walker(&mut game));
    assert_eq!(again.time.elapsed_exact(), game.time.elapsed_exact());

    let error = Harness::with(small_app().record(&path).replay(&path), Walker::start).err();
    assert!(error.unwrap().to_string().contains("while replaying it"));
    Ok(())
}

#[test]
fn version_1_is_read_however_it_was_saved() -> Result {
    let from_notepad = format!("\u{feff}{}\r\n", VERSION_1.replace('\n', "\r\n"));
    let utf16: Vec<_> = from_notepad
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for text in [VERSION_1.as_bytes(), from_notepad.as_bytes(), &utf16] {
        let mut game = replay(text)?;
        let Walker {
            body,
            steps,
            jumps,
            text,
            ..
        } = walker(&mut game);
        assert_eq!((steps, jumps, text.as_str()), (5, 1, "é"));
        // Four steps on D, and one on the stick.
        assert!((game.scene.transform(body)?.position.x - 5.0 / 60.0).abs() < 1e-6);
        assert_eq!(game.window.size(), vec2(60.0, 40.0));
    }
    Ok(())
}

#[test]
fn version_1_is_written() -> Result {
    let folder = tempfile::tempdir()?;
    let (old, new) = (folder.path().join("old"), folder.path().join("new"));
    fs::write(&old, VERSION_1)?;
    Harness::with(small_app().replay(old).record(&new), Walker::start)?.skip(u32::MAX)?;
    assert!(fs::read_to_string(new)?.lines().eq(VERSION_1.lines()));
    Ok(())
}

#[test]
fn a_bad_recording_names_its_file_and_its_fault() {
    for (text, fault) in [
        (String::new(), "it is empty"),
        ("PNG".into(), "not a Camshaft recording"),
        (
            VERSION_1.replace("\"version\":1", "\"version\":2"),
            "format version 2",
        ),
        (VERSION_1.replace("[96,64]", "[0,64]"), "0x64"),
        (VERSION_1.replace("\"scale\":2.0", "\"scale\":0"), "line 4"),
        (VERSION_1.replace("Space", "Spaec"), "Spaec"),
        (VERSION_1[..VERSION_1.len() - 9].into(), "line 6"),
        (" ".repeat(17 << 20), "longer than 16 MiB"),
    ] {
        let error = format!("{:#}", replay(text).err().expect(fault));
        assert!(
            error.contains("lap.jsonl") && error.contains(fault),
            "{error}"
        );
    }
}
