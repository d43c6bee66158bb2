//! Navigation meshes and the paths across them.
//!
//! A [`NavLayout`] is what is authored and stored. Building it stitches and merges its polygons
//! into a [`NavMesh`], which answers queries. Inside, geometry is planar: a `Vec2` is `(x, z)`,
//! and polygons wind so that their inside is to the left of each edge.

mod bake;
mod build;
mod bvh;
mod dead_ends;
mod drape;
mod error;
mod flood;
mod format;
mod funnel;
mod geometry;
mod guesses;
mod half_edges;
mod landmarks;
mod layout;
mod mesh;
mod origin;
mod path;
mod planner;
mod random;
mod refraction;
mod search;
mod settings;
mod stitch;
mod surface;
mod target;
mod volume;
mod walk;
mod zones;

pub use bake::{BakeSettings, NavBaker};
pub use error::{NavError, PathError};
pub use layout::{Area, NavLayout, NavLink};
pub(crate) use mesh::Place;
pub use mesh::{NavMesh, NavTriangle};
pub use path::{NavPath, PathRequest};
pub(crate) use planner::Heights;
pub use settings::PathSettings;
pub use volume::Volume;
pub use walk::LineCast;
pub(crate) use walk::is_within;
