//! The game stage: everything that happens to a game in a frame, in order.

use std::time::Duration;

use camshaft_assets::AnyHandle;
use camshaft_input::Event;
use camshaft_render::AssetExtractor;

use crate::{Context, Result, State, camera_input, rendering::Job, state::Stack, window::Viewport};

/// All that reaches a game from outside in one frame. The same ticks give the same game.
pub(crate) struct Tick {
    pub elapsed: Duration,
    pub viewport: Viewport,
    pub events: Vec<Event>,
}

pub(crate) struct Game {
    // Before the context, so that states are dropped while the engine's parts still live.
    pub states: Stack,
    pub cx: Context,
    /// Frames wait for assets, so that the speed of the disk changes nothing.
    pub repeatable: bool,
    /// The id of the scene that the renderer holds.
    drawn_scene_id: u64,
    asset_extractor: AssetExtractor,
    /// Empty between frames.
    loaded_assets: Vec<AnyHandle>,
}

impl Game {
    pub fn start(
        cx: Context,
        repeatable: bool,
        setup: impl FnOnce(&mut Context) -> Result<Box<dyn State>>,
    ) -> Result<Self> {
        let mut game = Self {
            states: Stack::default(),
            drawn_scene_id: cx.scene.id(),
            asset_extractor: AssetExtractor::default(),
            loaded_assets: Vec::new(),
            cx,
            repeatable,
        };
        game.fit_to(game.cx.window.viewport);
        let first = setup(&mut game.cx)?;
        game.states.enter(first, &mut game.cx)?;
        game.cx.scene.check_deferred_error()?;
        Ok(game)
    }

    pub fn update(&mut self, tick: &mut Tick) -> Result {
        profiling::scope!("update");
        self.fit_to(tick.viewport);
        let Self { cx, states, .. } = self;

        cx.time.begin_frame(tick.elapsed);
        tick.events.retain(|event| !cx.window.takes(event));
        cx.profiler.begin_frame(&mut tick.events);
        #[cfg(feature = "widgets")]
        cx.widgets
            .begin_frame(&mut tick.events, &cx.window, &cx.time);
        cx.input.begin_frame(tick.events.drain(..));
        if cx.time.is_stopped() {
            cx.input.skip_steps();
        }
        // A repeatable frame uploads everything, so what has loaded is ready to draw.
        cx.assets.set_awaits_uploads(!self.repeatable);
        if self.repeatable {
            cx.assets.wait_until_idle();
        }
        cx.assets.update();
        cx.scene.refresh_models();
        #[cfg(feature = "ai")]
        crate::ai::update(cx);

        #[cfg(feature = "physics")]
        (cx.physics).begin_steps(&mut cx.scene, cx.time.delta(), self.repeatable);
        #[cfg(all(feature = "physics", feature = "ai"))]
        (cx.physics).set_agent_test(camshaft_scene::Scene::has::<camshaft_ai::Agent>);
        while cx.time.next_step() {
            profiling::scope!("fixed step");
            cx.input.begin_step();
            cx.scene.begin_step();
            states.fixed_update(cx)?;
            #[cfg(feature = "ai")]
            cx.navigation.sync_origin(&mut cx.scene);
            cx.run_behaviours(true)?;
            // Agents go first, so that a kinematic body follows its agent in the same step.
            #[cfg(feature = "ai")]
            cx.navigation.step(&mut cx.scene, cx.time.delta())?;
            #[cfg(feature = "physics")]
            cx.physics.step(&mut cx.scene, cx.time.delta())?;
            cx.scene.end_step();
            cx.input.end_step();
        }
        #[cfg(feature = "physics")]
        cx.physics.end_steps();
        cx.scene.set_step_blend(cx.time.alpha());

        camera_input::steer_main_camera(cx)?;
        states.update(cx)?;
        #[cfg(feature = "ai")]
        cx.navigation.sync_origin(&mut cx.scene);
        cx.run_behaviours(false)?;
        cx.scene.check_deferred_error()?;
        if self.repeatable {
            // What this update began to load is in this frame's picture.
            cx.assets.wait_until_idle();
        }
        cx.scene.advance(cx.time.delta());
        #[cfg(feature = "physics")]
        cx.physics.follow_origin(&mut cx.scene)?;
        #[cfg(feature = "physics")]
        let room = |arm, distance, target| cx.physics.camera_room(arm, distance, target);
        #[cfg(not(feature = "physics"))]
        let room = |_, _, _| None;
        cx.scene.move_cameras(cx.time.real_delta(), room);
        #[cfg(all(feature = "audio", feature = "physics"))]
        (cx.audio).update_with_occlusion(&mut cx.scene, cx.time.real_delta(), |scene, ray| {
            crate::sound_occlusion::find_obstacle(&cx.physics, scene, ray)
        });
        #[cfg(all(feature = "audio", not(feature = "physics")))]
        cx.audio.update(&mut cx.scene, cx.time.real_delta());
        Ok(())
    }

    pub fn draw(&mut self, job: &mut Job) -> Result {
        let Self { cx, states, .. } = self;
        profiling::scope!("draw");
        states.draw(cx)?;
        #[cfg(feature = "ai")]
        crate::ai::draw(cx);
        #[cfg(feature = "physics")]
        cx.physics.draw_colliders(&mut cx.scene.debug);
        #[cfg(feature = "text")]
        crate::debug_labels::draw(cx);
        #[cfg(feature = "widgets")]
        cx.widgets.end_frame(&mut cx.canvas, &mut cx.window);
        #[cfg(feature = "text")]
        crate::profiler::draw(cx);

        if cx.window.is_minimized() {
            job.drop_scene_changes();
            cx.scene.debug.skip_frame();
        } else {
            if std::mem::replace(&mut self.drawn_scene_id, cx.scene.id()) != cx.scene.id() {
                cx.scene.resend_all();
            }
            cx.scene.take_changes(&mut job.packet.scene);
            for view in &job.packet.scene.views {
                view.projection.validate()?;
            }
        }
        cx.canvas.finish(&mut job.packet.drawing);
        (cx.assets).take_pending_uploads(&mut job.packet.pending_uploads);
        cx.assets.take_ready(&mut self.loaded_assets);
        (self.asset_extractor).extract_assets(&mut job.packet, &self.loaded_assets);
        self.loaded_assets.clear();
        job.packet.settings.clone_from(&cx.graphics);
        job.packet.settings.measure |= cx.profiler.visible;
        job.packet.upload_all = self.repeatable;
        job.vsync = cx.window.vsync();
        job.visible = !cx.window.is_minimized();
        Ok(())
    }

    /// Makes the next frame hold all that a new renderer needs.
    pub fn resend_all(&mut self) {
        self.cx.scene.resend_all();
        self.cx.canvas.forget_images();
        self.asset_extractor = AssetExtractor::default();
    }

    fn fit_to(&mut self, viewport: Viewport) {
        self.cx.window.viewport = viewport;
        self.cx.scene.screen_size = self.cx.window.size();
        self.cx.canvas.resize(viewport.pixels, viewport.scale);
    }
}
