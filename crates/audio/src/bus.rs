mod effects;

use std::time::Duration;

use camshaft_math::bounded;
use kira::{
    AudioManager, AudioManagerSettings, Decibels, Mix, Tween,
    backend::Renderer,
    effect::{
        filter::{FilterBuilder, FilterHandle},
        reverb::{ReverbBuilder, ReverbHandle},
    },
    track::{MainTrackBuilder, TrackBuilder, TrackHandle},
};
use serde::{Deserialize, Serialize};

use self::effects::{Limiter, OnDemand};
use crate::{
    mixer::{BLOCK, Channels, Mixer, RAMP_TIME},
    output::Handover,
};

/// The cut-off of a low-pass filter that is off.
const OPEN: f32 = 20_000.0;

/// A group of sounds with one volume and one set of effects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bus {
    /// Everything, the other buses included.
    Master,
    /// For music.
    Music,
    /// For the sounds of the game's world; the default.
    #[default]
    Effects,
    /// For menus, which sound while the world is paused.
    Interface,
}

/// The volume and effects of a [`Bus`].
pub struct BusControl {
    volume: f32,
    paused: bool,
    track: TrackHandle,
    filter: OnDemand<FilterHandle>,
    reverb: OnDemand<ReverbHandle>,
    pub(crate) channels: Channels,
}

impl BusControl {
    /// Appends the bus's effects to those of `builder`.
    fn new(
        capacity: usize,
        mut builder: TrackBuilder,
        add_track: impl FnOnce(TrackBuilder) -> Option<TrackHandle>,
    ) -> Self {
        // This resonance damps the filter by the square root of two: flat up to its cut-off.
        let filter = FilterBuilder::new()
            .cutoff(f64::from(OPEN))
            .resonance(0.308);
        let filter = OnDemand::add(&mut builder, filter.mix(Mix::DRY));
        let reverb = add_reverb(&mut builder);
        let mut track = add_track(builder).expect("kira has room for four tracks");
        let (mixer, channels) = Mixer::new(capacity);
        track.play(mixer).expect("a new track has room for a sound");
        Self {
            volume: 1.0,
            paused: false,
            track,
            filter,
            reverb,
            channels,
        }
    }

    /// The factor on the bus's samples.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// Sets the factor on the bus's samples: 1 by default, 0 for silence.
    pub fn set_volume(&mut self, volume: f32) -> &mut Self {
        self.fade_to(volume, 0.0)
    }

    /// Moves the volume evenly in decibels over `seconds`.
    pub fn fade_to(&mut self, volume: f32, seconds: f32) -> &mut Self {
        self.volume = bounded(volume, 0.0, 16.0);
        let decibels = (20.0 * self.volume.log10()).max(Decibels::SILENCE.0);
        self.track.set_volume(decibels, tween(seconds));
        self
    }

    /// Whether the bus's sounds are held where they are.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Holds every sound of the bus where it is, as behind a pause menu, or lets them go on.
    ///
    /// One-shot sounds that are played meanwhile keep their spacing: on resume the latest starts,
    /// and earlier ones are as far in as they were when it was played, or have ended.
    pub fn set_paused(&mut self, paused: bool) -> &mut Self {
        self.paused = paused;
        self
    }

    /// Muffles what is above `cutoff` hertz by 12 dB an octave, or with `None` stops doing so. The
    /// cut-off sweeps there over `seconds`.
    pub fn set_low_pass(&mut self, cutoff: Option<f32>, seconds: f32) -> &mut Self {
        let filter = self.filter.enable();
        let hertz = bounded(cutoff.unwrap_or(OPEN), 10.0, OPEN);
        filter.set_cutoff(f64::from(hertz), tween(seconds));
        match cutoff {
            Some(_) => filter.set_mix(Mix::WET, tween(0.0)),
            None => filter.set_mix(Mix::DRY, tween(seconds)),
        }
        self
    }

    /// Adds a room's echoes. `amount` goes from 0, none, to 1, echoes alone; they take about
    /// `decay` seconds to fall by 60 dB.
    pub fn set_reverb(&mut self, amount: f32, decay: f32) -> &mut Self {
        configure_reverb(&mut self.reverb, amount, decay);
        self
    }
}

fn add_reverb(builder: &mut TrackBuilder) -> OnDemand<ReverbHandle> {
    OnDemand::add(builder, ReverbBuilder::new().damping(0.4).mix(Mix::DRY))
}

fn configure_reverb(reverb: &mut OnDemand<ReverbHandle>, amount: f32, decay: f32) {
    /// The mean length of the reverb's delay lines, in seconds.
    const MEAN_DELAY: f32 = 0.031;
    let feedback = 0.001f32.powf(MEAN_DELAY / bounded(decay, 0.05, 30.0));
    let reverb = reverb.enable();
    reverb.set_feedback(f64::from(feedback), tween(0.0));
    reverb.set_mix(Mix(bounded(amount, 0.0, 1.0)), tween(0.1));
}

fn tween(seconds: f32) -> Tween {
    Tween {
        duration: Duration::from_secs_f32(bounded(seconds, RAMP_TIME, 1e6)),
        ..Tween::default()
    }
}

/// The four buses.
pub(crate) struct Buses {
    controls: [BusControl; 4],
    /// The reverb of the zones, on [`Bus::Effects`] before the bus's own effects.
    zone_reverb: OnDemand<ReverbHandle>,
    /// The amount and decay time of `zone_reverb`.
    zone_parameters: (f32, f32),
    _graph: AudioManager<Handover>,
}

impl Buses {
    /// Each bus can mix `capacity` sounds at once.
    pub fn new(capacity: usize) -> (Self, Renderer) {
        let mut main_track_builder = MainTrackBuilder::new();
        main_track_builder.add_built_effect(Box::new(Limiter::default()));
        let Ok(mut graph) = AudioManager::<Handover>::new(AudioManagerSettings {
            main_track_builder,
            internal_buffer_size: BLOCK,
            ..AudioManagerSettings::default()
        });
        let mut master = BusControl::new(capacity, TrackBuilder::new(), |track| {
            graph.add_sub_track(track).ok()
        });
        let mut effects_builder = TrackBuilder::new();
        let zone_reverb = add_reverb(&mut effects_builder);
        let [music, effects, interface] =
            [TrackBuilder::new(), effects_builder, TrackBuilder::new()].map(|builder| {
                BusControl::new(capacity, builder, |track| {
                    master.track.add_sub_track(track).ok()
                })
            });
        let renderer = graph.backend_mut().0.take();
        let buses = Self {
            controls: [master, music, effects, interface],
            zone_reverb,
            zone_parameters: (0.0, 0.0),
            _graph: graph,
        };
        (buses, renderer.expect("kira has started its back end"))
    }

    pub fn get(&mut self, bus: Bus) -> &mut BusControl {
        &mut self.controls[bus as usize]
    }

    /// Sets the amount and decay time of the zones' reverb, or with `None` fades it out.
    pub fn set_zone_reverb(&mut self, parameters: Option<(f32, f32)>) {
        let (amount, decay) = parameters.unwrap_or((0.0, self.zone_parameters.1));
        if std::mem::replace(&mut self.zone_parameters, (amount, decay)) != (amount, decay) {
            configure_reverb(&mut self.zone_reverb, amount, decay);
        }
    }

    pub fn all(&mut self) -> &mut [BusControl] {
        &mut self.controls
    }

    pub fn is_paused(&self, bus: Bus) -> bool {
        self.controls[bus as usize].paused || self.controls[Bus::Master as usize].paused
    }

    /// How loud a bus is beside the others.
    pub fn weight(&self, bus: Bus) -> f32 {
        match bus {
            Bus::Master => 1.0,
            _ => self.controls[bus as usize].volume,
        }
    }
}
