//! The real output, through ALSA. Each test runs itself again as the game, in a process whose only
//! sound device is a private PulseAudio server.

use std::{
    env, fs,
    io::{BufRead, BufReader, Read},
    path::Path,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use crate::*;

const GAME_VARIABLE: &str = "CAMSHAFT_TEST_IS_GAME";

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

struct StandardError;

impl log::Log for StandardError {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }
    fn log(&self, record: &log::Record) {
        eprintln!("{}", record.args());
    }
    fn flush(&self) {}
}

/// Streams 440 Hz on the left for a minute, and says when a sound of 1.5 s has ended.
fn be_the_game() {
    log::set_logger(&StandardError).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
    let (mut audio, mut scene) = (Audio::new(AudioSettings::default()), Scene::new());
    let music = files::load(&wav(8000, 1, (0..21 * 8000).map(|i| sine(440.0, 8000, i))));
    audio.play_music(&music.unwrap(), 0.0).pan(-1.0);
    let mut timer = Some(audio.play(&Handle::new(Sound::from_fn(1.5, |_| 1e-6))).id());
    for _ in 0..3600 {
        audio.update(&mut scene, STEP);
        if timer.take_if(|id| audio.voice(*id).is_finished()).is_some() {
            eprintln!("ended");
        }
        sleep(Duration::from_secs_f32(STEP));
    }
}

/// A command that can reach nothing but the server in `folder`.
fn private(program: impl AsRef<Path>, folder: &Path) -> Command {
    let mut command = Command::new(program.as_ref());
    command
        .env_clear()
        .envs(env::var_os("PATH").map(|path| ("PATH", path)));
    command.envs(["HOME", "XDG_RUNTIME_DIR"].map(|name| (name, folder)));
    command.env("PULSE_SERVER", format!("unix:{}/socket", folder.display()));
    command.env("ALSA_CONFIG_PATH", folder.join("alsa.conf"));
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// Starts the game with no server, and checks what it says in its first 1.5 s.
fn start_game_in_silence(test: &str, folder: &Path) -> Killed {
    fs::write(folder.join("alsa.conf"), "pcm.default { type pulse }").unwrap();
    let mut command = private(env::current_exe().unwrap(), folder);
    command.args([test, "--nocapture", "--include-ignored"]);
    let start = Instant::now();
    let mut game = Killed(
        command
            .env(GAME_VARIABLE, "1")
            .stderr(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let lines = BufReader::new(game.0.stderr.as_mut().unwrap()).lines();
    let mut lines = lines.map(Result::unwrap);
    assert!(lines.next().unwrap().starts_with("no sound device"));
    assert_eq!(lines.next().unwrap(), "ended");
    assert!(start.elapsed() > Duration::from_millis(1400));
    game
}

fn start_server(folder: &Path) -> Killed {
    let socket = format!("socket={}/socket", folder.display());
    let mut command = private("pulseaudio", folder);
    command.args([
        "-n",
        "--exit-idle-time=-1",
        "--disable-shm",
        "--use-pid-file=no",
    ]);
    command.args([
        "-L",
        &format!("module-native-protocol-unix auth-anonymous=1 {socket}"),
    ]);
    for sink in ["first", "second"] {
        command.args([
            "-L",
            &format!("module-null-sink sink_name={sink} rate=48000"),
        ]);
    }
    Killed(command.spawn().expect("pulseaudio is installed"))
}

/// Records until a clean fifth of a second of the game's tone arrives at `sink`.
fn assert_tone_reaches(sink: &str, folder: &Path) {
    let deadline = Instant::now() + Duration::from_secs(15);
    let mut last = Vec::new();
    while Instant::now() < deadline {
        let mut command = private("parec", folder);
        command.args(["-d", &format!("{sink}.monitor"), "--latency-msec=50"]);
        command.args(["--format=float32le", "--rate=48000", "--channels=2"]);
        let mut recorder = Killed(command.stdout(Stdio::piped()).spawn().unwrap());
        let mut bytes = vec![0; 9600 * 8];
        let stream = recorder.0.stdout.as_mut().unwrap();
        while Instant::now() < deadline && stream.read_exact(&mut bytes).is_ok() {
            let samples = bytes.as_chunks().0.iter().map(|&b| f32::from_le_bytes(b));
            last = samples.collect::<Vec<_>>().as_chunks().0.to_vec();
            if (rms(&last, 0) - 0.5 * CENTER).abs() < 0.002 && largest_jump(&last) < 0.03 {
                assert!(rms(&last, 1) < 1e-4);
                return assert_near([frequency(&last)], [440.0], 0.5);
            }
        }
        sleep(Duration::from_millis(100));
    }
    panic!("no tone at `{sink}`: the level was {}", rms(&last, 0));
}

#[test]
fn with_no_device_sounds_take_their_time_and_it_is_said_once() {
    if env::var_os(GAME_VARIABLE).is_some() {
        return be_the_game();
    }
    start_game_in_silence("with_no_device", tempfile::tempdir().unwrap().path());
}

#[test]
fn streams_share_two_decoder_threads() {
    if env::var_os(GAME_VARIABLE).is_none() {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("alsa.conf"), "").unwrap();
        let mut command = private(env::current_exe().unwrap(), directory.path());
        command.arg("streams_share").env(GAME_VARIABLE, "1");
        return assert!(command.status().unwrap().success());
    }
    let count_decoder_threads = || {
        let tasks = fs::read_dir("/proc/self/task").unwrap().flatten();
        let names = tasks.flat_map(|task| fs::read_to_string(task.path().join("comm")));
        names.filter(|name| name.trim() == "sound decoder").count()
    };
    let deadline = Instant::now() + Duration::from_secs(60);
    let wait_for_frame = || {
        assert!(Instant::now() < deadline, "timed out");
        sleep(Duration::from_secs_f32(STEP));
    };
    let (mut audio, mut scene) = (Audio::new(AudioSettings::default()), Scene::new());
    let music = files::load(&wav(8000, 1, (0..21 * 8000).map(|i| sine(440.0, 8000, i)))).unwrap();
    // Each has 48,000 frames to play, which is more than its queue holds.
    for _ in 0..40 {
        audio.play(&music).pitch(6.0).start_at(15.0);
    }
    let mut max_thread_count = 0;
    while audio.voice_count() > 0 {
        audio.update(&mut scene, STEP);
        max_thread_count = max_thread_count.max(count_decoder_threads());
        wait_for_frame();
    }
    assert_eq!(max_thread_count, 2);
    drop(audio);
    while count_decoder_threads() > 0 {
        wait_for_frame();
    }
}

#[test]
#[ignore = "needs pulseaudio, its tools and its ALSA plug-in"]
fn system_sound_reaches_a_real_server_and_comes_back_by_itself() {
    if env::var_os(GAME_VARIABLE).is_some() {
        return be_the_game();
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let _game = start_game_in_silence("system_sound", folder);
    let server = start_server(folder);
    assert_tone_reaches("first", folder);

    drop(server);
    let _server = start_server(folder);
    assert_tone_reaches("first", folder);

    let mut change_default = private("pactl", folder);
    assert!(
        change_default
            .args(["set-default-sink", "second"])
            .status()
            .unwrap()
            .success()
    );
    assert_tone_reaches("second", folder);
}
