//! Runs this test program again as a game, so that whole programs can be tested from outside.

use std::{
    env, panic,
    process::{self, Command},
    thread,
};

use camshaft::{bail, prelude::*};

use super::Walker;

/// A command that runs [`game`]. `options` is a list of words that it looks for.
pub fn command(options: &str) -> Command {
    let mut command = Command::new(env::current_exe().expect("the test program has a path"));
    command.args([
        "--exact",
        "runtime::child::game",
        "--nocapture",
        "--include-ignored",
    ]);
    command
        .env("CHILD_GAME", options)
        .env("CAMSHAFT_SIZE", "160x90");
    command
}

#[test]
#[ignore = "other tests run it as a program"]
fn game() {
    let Ok(options) = env::var("CHILD_GAME") else {
        return;
    };
    let has = |word| options.split(' ').any(|option| option == word);
    let mut app = App::new("Child 车")
        .validation(true)
        .threaded(!has("one-thread"));
    if has("capped") {
        app = app.frame_cap(30);
    }
    if has("icon") {
        app = app.icon(include_bytes!("icon.png"));
    }
    #[cfg(windows)]
    if has("double-clicked") {
        super::windows::lose_standard_error();
    }
    let outcome = if has("harness") {
        Harness::new(Walker::start).and_then(|mut game| {
            // As wgpu passes on a layer's message.
            log::warn!(target: "wgpu_hal::vulkan::instance", "VALIDATION [a misuse]");
            game.step(1)
        })
    } else {
        app.run(move |cx| {
            Ok(Child {
                walker: Walker::start(cx)?,
                options,
                reported: Vec::new(),
            })
        })
    };
    if let Err(error) = outcome {
        eprintln!("Error: {error:?}");
        process::exit(1);
    }
}

/// A [`Walker`] that prints what it sees, and obeys keys and options.
struct Child {
    walker: Walker,
    options: String,
    reported: Vec<String>,
}

impl State for Child {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        self.walker.fixed_update(cx)
    }

    fn update(&mut self, cx: &mut Context) -> Result<Next> {
        if cx.time.frame() == 2 {
            self.options
                .split(' ')
                .try_for_each(|option| misbehave(option, cx))?;
        }
        self.report(cx);
        let window = &mut cx.window;
        match cx.input.any_pressed() {
            Some(Button::Key(Key::F1)) => window.set_title("Renamed"),
            Some(Button::Key(Key::F2)) => window.set_size(200, 100),
            Some(Button::Key(Key::F4)) => window.set_cursor_grabbed(!window.is_cursor_grabbed()),
            Some(Button::Key(Key::F5)) => window.set_vsync(!window.vsync()),
            #[cfg(windows)]
            Some(Button::Key(Key::F6)) => super::windows::report_icons_and_change_display(),
            _ => {}
        }
        self.walker.update(cx)
    }

    fn draw(&mut self, cx: &mut Context) -> Result {
        self.walker.draw(cx)
    }

    fn exit(&mut self, _: &mut Context) -> Result {
        println!("\nexit {:?}", self.walker);
        Ok(())
    }
}

impl Child {
    fn report(&mut self, cx: &Context) {
        let (window, input) = (&cx.window, &cx.input);
        let facts = vec![
            format!(
                "gpu {}",
                cx.gpu.as_ref().expect("it has started").api.short_name()
            ),
            format!(
                "size {} scale {}",
                window.pixel_size(),
                window.scale_factor()
            ),
            format!("minimized {}", window.is_minimized()),
            format!("focused {}", input.is_focused()),
            format!(
                "cursor {:?}",
                input.cursor().map(|cursor| cursor.to_array())
            ),
        ];
        for fact in facts.iter().filter(|fact| !self.reported.contains(fact)) {
            println!("\n{fact}");
        }
        self.reported = facts;
        for button in Button::all() {
            if input.pressed(button) {
                println!("pressed {button}");
            }
            if input.released(button) {
                println!("released {button}");
            }
        }
        if input.mouse_motion() != Vec2::ZERO {
            println!("motion {}", input.mouse_motion());
        }
        if !input.text().is_empty() {
            println!("text {}", self.walker.text.clone() + input.text());
        }
        println!("frame {}", cx.time.frame());
    }
}

fn misbehave(option: &str, cx: &mut Context) -> Result {
    match option {
        "error" => bail!("the level is missing"),
        "panic" => panic!("the game fell over"),
        // The game then waits for an answer that will never come.
        "worker-panic" => {
            thread::spawn(|| panic!("a worker fell over"));
            loop {
                thread::park();
            }
        }
        "caught-panic" => {
            let worker = thread::spawn(|| panic::catch_unwind(|| panic!("a job failed")).is_err());
            assert!(worker.join().is_ok_and(|was_caught| was_caught));
        }
        "failed-save" => {
            let saves = Saves::new("Child")?.format(camshaft::save::Format::Json);
            saves.save_in_background("autosave", f32::NAN, Metadata::default());
        }
        "render-panic" => {
            let pass = CustomPass::new(|_| panic!("a pass fell over"));
            cx.graphics.passes.push(pass);
        }
        "lose-device" => cx.graphics.passes.push(super::device_loss::destroy_once()),
        "loader-panic" => {
            cx.assets.register::<u8>(|_| panic!("a loader fell over"));
            cx.assets.embed("level", b"");
            assert!(cx.assets.load_now::<u8>("level").is_err());
        }
        _ => {}
    }
    Ok(())
}
