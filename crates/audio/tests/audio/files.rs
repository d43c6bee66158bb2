use std::{env, fs, path::Path};

use camshaft_assets::{AssetSettings, Assets};

use crate::*;

fn store(root: impl AsRef<Path>) -> Assets {
    let mut assets = Assets::new(AssetSettings {
        root: root.as_ref().into(),
        hot_reload: false,
    });
    camshaft_audio::register(&mut assets);
    assets
}

pub fn load(bytes: &[u8]) -> Result<Handle<Sound>, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("noise.wav"), bytes).unwrap();
    (store(&folder).load_now("noise.wav")).map_err(|error| error.to_string())
}

/// Each fixture is a 440 Hz sine at half of full scale: 0.5 s at 22,050 Hz, or 21 s at 8,000 Hz.
fn fixtures() -> Assets {
    store(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/audio/fixtures"))
}

#[test]
fn every_format_loads_with_its_exact_length_and_loops_in_phase() {
    let assets = fixtures();
    for file in ["tone.ogg", "tone.mp3", "tone.flac"] {
        let handle = assets.load::<Sound>(file);
        let mut stage = Stage::new();
        stage.audio.play(&handle).looping().pan(-1.0);
        assert_eq!(rms(&stage.run(2), 0), 0.0, "it waits for its file");
        assets.wait(&handle).unwrap();
        assert_eq!(assets.load(file), handle);
        let sound = handle.get().unwrap();
        assert_eq!(
            (sound.channels(), sound.rate(), sound.frames()),
            (1, 22_050, 11_025),
            "{file}"
        );

        let heard = stage.run(45).into_iter().enumerate().skip(35 * FRAME);
        heard.for_each(|(index, frame)| {
            assert_near([frame[0]], [sine(440.0, MIX_RATE, index)], 0.04)
        });
    }
}

#[test]
fn long_music_streams_and_loops_in_phase() {
    let assets = fixtures();
    for file in ["long.ogg", "long.mp3"] {
        let music = assets.load_now::<Sound>(file).unwrap();
        let sound = music.get().unwrap();
        assert_eq!(
            (sound.is_streamed(), sound.frames()),
            (true, 168_000),
            "{file}"
        );
        let mut stage = Stage::new();
        stage.audio.play_music(&music, 0.0).pan(-1.0).pitch(30.0);
        let heard = stage.run(48).into_iter().enumerate().skip(45 * FRAME);
        heard.for_each(|(index, frame)| {
            assert_near([frame[0]], [sine(13_200.0, MIX_RATE, index)], 0.05)
        });
    }
}

#[test]
fn a_stream_has_no_seam_pauses_in_place_and_ends() {
    let samples = (0..21 * 4000).map(|frame| sine(50.0, 4000, frame));
    let music = load(&wav(4000, 1, samples)).unwrap();
    assert!(music.get().unwrap().is_streamed());
    let mut stage = Stage::new();
    stage.audio.play_music(&music, 0.0).pan(-1.0).pitch(48.0);
    // The filter reads silence before the first samples, unlike the sine.
    for (index, frame) in stage.run(60).into_iter().enumerate().skip(24) {
        assert_near([frame[0]], [sine(2400.0, MIX_RATE, index)], 1e-4);
    }
    stage.audio.music().stop();

    let id = stage.audio.play(&music).start_at(20.0).id();
    stage.run(20);
    stage.audio.voice(id).set_paused(true);
    stage.run(60);
    stage.audio.voice(id).set_paused(false);
    assert_near([frequency(&stage.run(15))], [50.0], 0.5);
    stage.run(30);
    assert_eq!(stage.audio.voice_count(), 0);
}

#[test]
fn a_stream_seeks_to_the_exact_frame() {
    let assets = fixtures();
    for file in ["long.ogg", "long.mp3"] {
        let music = assets.load_now::<Sound>(file).unwrap();
        // At this pitch each mixed frame is one frame of the file.
        let play_from = |start_frame: usize, frame_count| {
            let mut stage = Stage::new();
            let start_time = start_frame as f32 / 8000.0;
            stage.audio.play(&music).pitch(6.0).start_at(start_time);
            stage.run(frame_count)
        };
        let expected = play_from(0, 60);
        for start_frame in [1, 777, 16_385, 41_003] {
            // The first frame fades in.
            for (index, frame) in play_from(start_frame, 3)
                .into_iter()
                .enumerate()
                .skip(FRAME)
            {
                assert_near(frame, expected[start_frame + index], 1e-5);
            }
        }
    }
}

#[test]
fn played_files_stay_loaded_until_the_cache_is_full() {
    let directory = tempfile::tempdir().unwrap();
    // Each decodes to 4 MiB, so the 64 MiB cache holds 16.
    let bytes = wav(96_000, 1, std::iter::repeat_n(0.5, 1 << 20));
    let assets = store(&directory);
    let mut stage = Stage::new();
    let mut play_file = |index: usize| {
        let name = format!("{index}.wav");
        fs::write(directory.path().join(&name), &bytes).unwrap();
        let handle = assets.load::<Sound>(name);
        let was_loaded = handle.is_ready();
        assets.wait(&handle).unwrap();
        stage.audio.play(&handle).start_at(10.9);
        stage.run(4);
        assert_eq!(stage.audio.voice_count(), 0);
        was_loaded
    };
    assert!((0..16).all(|index| !play_file(index)));
    assert!(play_file(0));
    assert!(!play_file(16), "it evicts the least recently played, 1.wav");
    assert!(play_file(0) && play_file(2) && !play_file(1));
}

#[test]
fn a_sound_made_in_code_is_freed_with_its_last_handle() {
    let mut stage = Stage::new();
    let sound = tone(440.0);
    let weak_handle = sound.downgrade();
    stage.audio.play(&sound);
    drop(sound);
    stage.run(10);
    assert!(weak_handle.upgrade().is_none());
}

#[test]
fn a_loop_takes_up_its_file_when_that_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let write = |level| {
        fs::write(
            folder.path().join("hum.wav"),
            wav(8000, 1, [level; 99].into_iter()),
        )
    };
    write(0.25).unwrap();
    let mut assets = Assets::new(AssetSettings {
        root: folder.path().into(),
        hot_reload: true,
    });
    camshaft_audio::register(&mut assets);
    let hum = assets.load_now("hum.wav").unwrap();
    let mut stage = Stage::new();
    stage.audio.play(&hum).looping().pan(-1.0);
    assert_near(stage.level(), [0.25, 0.0], 1e-4);

    write(0.5).unwrap();
    let mut tries = 0..2000;
    while hum.version() == 1 && tries.next().is_some() {
        std::thread::sleep(std::time::Duration::from_millis(10));
        assets.update();
    }
    assert_near(stage.level(), [0.5, 0.0], 1e-4);
}

#[test]
fn a_bad_file_is_named_with_the_cause_and_plays_as_nothing() {
    let silence = || [0.0; 60].into_iter();
    for (bytes, cause) in [
        (b"not a sound".to_vec(), "not a readable WAV"),
        (Vec::new(), "not a readable WAV"),
        (wav(8000, 6, silence()), "6 channels"),
        (wav(5, 1, silence()), "5 Hz"),
        (wav(8000, 1, silence().take(0)), "no samples"),
    ] {
        let message = load(&bytes).unwrap_err();
        assert!(
            message.contains("noise.wav") && message.contains(cause),
            "{message}"
        );
    }

    let assets = fixtures();
    let mut stage = Stage::new();
    let id = stage.audio.play(&assets.load("missing.wav")).id();
    assets.wait_until_idle();
    stage.run(1);
    assert!(stage.audio.voice(id).is_finished());
}

#[test]
fn a_file_cut_short_plays_what_it_has_with_a_warning() {
    let whole = wav(8000, 1, [0.5; 8000].into_iter());
    let sound = load(&whole[..whole.len() / 2]).unwrap();
    assert!((2000..4000).contains(&sound.get().unwrap().frames()));
    assert!(sound.warnings()[0].contains("cut short"));
}

#[test]
fn damaged_files_fail_or_play_without_a_panic() {
    let mut rng = fastrand::Rng::with_seed(3);
    for file in ["tone.ogg", "tone.mp3", "tone.flac", "long.ogg", "long.mp3"] {
        let whole = fs::read(fixtures().root().join(file)).unwrap();
        for _ in 0..12 {
            let mut bytes = whole[..rng.usize(whole.len() * 9 / 10..=whole.len())].to_vec();
            for reach in [100, bytes.len(), bytes.len()]
                .into_iter()
                .skip(rng.usize(..2))
            {
                bytes[rng.usize(..reach)] = rng.u8(..);
            }
            match load(&bytes) {
                Ok(sound) => {
                    let mut stage = Stage::new();
                    stage.audio.play(&sound).looping().pitch(190.0);
                    assert!(stage.run(8).as_flattened().iter().all(|s| s.is_finite()));
                }
                Err(message) => assert!(!message.contains("panic"), "{file}: {message}"),
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_sounds_have_the_expected_shape_and_level() {
    let root = env::var("CAMSHAFT_CORPUS").unwrap();
    let table = fs::read_to_string(Path::new(&root).join("expected.tsv")).unwrap();
    let mut rows = table
        .lines()
        .map(|line| line.split('\t').collect::<Vec<_>>());
    let names = rows.next().unwrap();
    let assets = store(&root);
    let mut count = 0;
    for row in rows.filter(|row| row[1] == "audio") {
        let cell = |name| row[names.iter().position(|n| *n == name).unwrap()];
        let number = |name| {
            cell(name)
                .trim_start_matches("rms=")
                .parse::<f64>()
                .unwrap()
        };
        let handle = assets.load_now::<Sound>(row[0]).unwrap();
        let sound = handle.get().unwrap();
        let shape = [sound.channels() as f64, sound.rate().into()];
        assert_eq!(shape, [number("channels"), number("rate")], "{}", row[0]);
        let slack = if row[0].ends_with("mp3") { 2304.0 } else { 0.0 };
        assert!(
            (sound.frames() as f64 - number("frames")).abs() <= slack,
            "{}: {sound:?}",
            row[0]
        );

        // At this pitch each mixed frame is one frame of the file. Half volume avoids the limiter.
        let mut stage = Stage::new();
        stage
            .audio
            .play(&handle)
            .volume(0.5)
            .pitch(MIX_RATE as f32 / sound.rate() as f32);
        let heard = stage.run(sound.frames() as usize / FRAME + 1);
        let heard = &heard[..sound.frames() as usize];
        let level = 2.0 * rms(heard, 0).hypot(rms(heard, 1)) / (sound.channels() as f32).sqrt();
        assert_near([level], [number("extra") as f32], 3e-4);
        count += 1;
    }
    assert_eq!(count, 8);
}
