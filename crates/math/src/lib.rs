//! Transforms, bounds and colours for Camshaft, on top of [`glam`].
//!
//! Space is right-handed, Y up, -Z forward, in metres. Angles are radians.

mod aabb;
mod color;
mod frustum;
mod number;
mod ray;
mod transform;

pub use aabb::Aabb;
pub use color::Color;
pub use frustum::Frustum;
pub use glam;
pub use glam::{
    Affine2, Affine3A, DVec3, EulerRot, IVec2, Mat3, Mat4, Quat, UVec2, Vec2, Vec3, Vec3A,
    Vec3Swizzles, Vec4, vec2, vec3, vec4,
};
#[doc(hidden)]
pub use number::bounded;
pub use number::wrap_angle;
pub use ray::Ray;
pub use transform::Transform;
#[doc(hidden)]
pub use transform::slerp;
