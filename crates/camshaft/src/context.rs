use camshaft_assets::{AssetSettings, Assets};
use camshaft_canvas::Canvas;
use camshaft_gpu::GpuInfo;
use camshaft_input::Input;
use camshaft_render::RenderSettings;
use camshaft_scene::Scene;

use crate::{FrameStats, Profiler, Time, Window, behaviour::Behaviours};

/// All that a game works with. The parts are plain fields, so that several can be borrowed at once.
#[non_exhaustive]
pub struct Context {
    /// Objects, cameras, lights and the sky.
    pub scene: Scene,
    /// Casts, contacts and gravity. Bodies and colliders are components in the scene.
    #[cfg(feature = "physics")]
    pub physics: camshaft_physics::Physics,
    /// Models, images, fonts and the rest, from files or from code.
    pub assets: Assets,
    /// Keyboard, mouse and gamepads.
    pub input: Input,
    /// Music and sound effects.
    #[cfg(feature = "audio")]
    pub audio: camshaft_audio::Audio,
    /// The mesh that [`Agent`](crate::ai::Agent) components walk on.
    #[cfg(feature = "ai")]
    pub navigation: crate::ai::Navigation,
    #[cfg(feature = "ai")]
    pub(crate) tree_tick: Option<crate::ai::TreeTick>,
    /// Made on first use, so that a game that saves no scene links none of that code.
    pub(crate) scene_format: std::sync::OnceLock<crate::SceneFormat>,
    /// The game's clock.
    pub time: Time,
    /// 2D drawing, over the scene.
    pub canvas: Canvas,
    /// Menus and tools, over the canvas.
    #[cfg(feature = "widgets")]
    pub widgets: crate::Widgets,
    /// Size, title, fullscreen, cursor and frame rate.
    pub window: Window,
    /// Quality settings of the renderer. Change them at any time.
    pub graphics: RenderSettings,
    /// The graphics API and adapter in use. It is `None` until the first frame, since the GPU starts
    /// while the game sets itself up.
    pub gpu: Option<GpuInfo>,
    /// What a recent frame cost.
    pub stats: FrameStats,
    /// The F3 overlay, and the history of frame times.
    pub profiler: Profiler,
    pub(crate) behaviours: Behaviours,
}

impl Context {
    pub(crate) fn new(
        window: Window,
        assets: AssetSettings,
        #[cfg(feature = "audio")] audio: camshaft_audio::AudioSettings,
    ) -> Self {
        #[allow(unused_mut, reason = "every loader belongs to a feature")]
        let mut assets = Assets::new(assets);
        #[cfg(feature = "import")]
        camshaft_import::register(&mut assets);
        #[cfg(feature = "text")]
        camshaft_canvas::Font::register(&mut assets);
        #[cfg(feature = "audio")]
        camshaft_audio::register(&mut assets);
        #[cfg(feature = "ai")]
        crate::ai::register(&mut assets);
        register_optional_components();
        Self {
            scene: Scene::create_initial(),
            #[cfg(feature = "physics")]
            physics: Default::default(),
            assets,
            input: Input::default(),
            #[cfg(feature = "audio")]
            audio: camshaft_audio::Audio::new(audio),
            #[cfg(feature = "ai")]
            navigation: crate::ai::Navigation::default(),
            #[cfg(feature = "ai")]
            tree_tick: None,
            scene_format: Default::default(),
            time: Time::new(),
            canvas: Canvas::new(),
            #[cfg(feature = "widgets")]
            widgets: crate::Widgets::default(),
            window,
            graphics: RenderSettings::default(),
            gpu: None,
            stats: FrameStats::default(),
            profiler: Profiler::new(),
            behaviours: Behaviours::default(),
        }
    }
}

/// Lets `spawn` unwrap an `Option` of each engine component that `camshaft-scene` does not define.
fn register_optional_components() {
    #[cfg(feature = "physics")]
    {
        use camshaft_physics::{Body, Character, Collider, Joint, Vehicle};
        use camshaft_scene::register_optional_component;
        register_optional_component::<Body>();
        register_optional_component::<Character>();
        register_optional_component::<Collider>();
        register_optional_component::<Joint>();
        register_optional_component::<Vehicle>();
    }
    #[cfg(feature = "audio")]
    {
        camshaft_scene::register_optional_component::<camshaft_audio::ReverbZone>();
        camshaft_scene::register_optional_component::<camshaft_audio::SoundEmitter>();
    }
    #[cfg(feature = "ai")]
    camshaft_scene::register_optional_component::<crate::ai::Agent>();
}
