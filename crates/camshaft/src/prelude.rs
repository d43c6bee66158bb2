//! What most games use: `use camshaft::prelude::*`.

pub use crate::assets::{
    AlphaMode, Assets, Handle, Image, LoadGroup, Material, Mesh, Model, Shader, Shape,
};
#[cfg(feature = "audio")]
pub use crate::audio::{Bus, Reach, ReverbZone, Sound, SoundEmitter, VoiceId};
#[cfg(feature = "text")]
pub use crate::canvas::{Align, Font, TextStyle};
pub use crate::canvas::{
    Brush, Camera2d, Canvas, Cap, Figure, FillRule, Flipbook, Join, Layer, Path, Rect, Sprite,
    Stroke,
};
pub use crate::input::{Bindings, Button, GamepadButton, Input, Key, MouseButton, Stick};
pub use crate::math::{
    Aabb, Affine2, Color, Quat, Ray, Transform, Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec3, vec4,
};
#[cfg(feature = "physics")]
pub use crate::physics::{
    Body, CastFilter, Character, Collider, CollisionLayers, Contact, Joint, JointKind, Physics,
    Vehicle, Wheel,
};
pub use crate::save::{Metadata, Saves, SettingsFile};
pub use crate::scene::{
    Animator, Bloom, Camera, Effect, Emitter, Entity, Environment, FirstPerson, Fog, Group, Hidden,
    Hit, Layers, Light, MorphWeights, Name, NoShadow, Projection, Scene, Sky, Sun, ThirdPerson,
    Tint, ToneMapping, Viewport, Without,
};
pub use crate::{
    Api, App, Behaviour, Context, CustomPass, Harness, Next, Picture, Quality, RenderSettings,
    Result, SavedScene, State,
};
