//! Behaviour trees, navigation meshes, crowds and perception for any engine.
//!
//! Each part works without the others. Space is right-handed with Y up, in metres.
//!
//! ```
//! use camshaft_ai::glam::vec3;
//! use camshaft_ai::{Area, NavLayout, NavPath, PathSettings};
//!
//! let mut layout = NavLayout::new();
//! let floor = [(0.0, 0.0), (9.0, 0.0), (9.0, 9.0), (0.0, 9.0)].map(|(x, z)| vec3(x, 0.0, z));
//! layout.add_polygon(&floor, Area::GROUND)?;
//! let mesh = layout.build()?;
//!
//! let mut path = NavPath::new();
//! let (start, goal) = (vec3(1.0, 0.0, 1.0), vec3(4.0, 0.0, 5.0));
//! mesh.find_path(start, goal, &PathSettings::default(), &mut path)?;
//! assert_eq!(path.length(), 5.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod crowd;
mod grid;
mod nav;
mod perception;
mod tree;

pub use crowd::{Agent, AgentSettings, AgentStatus, Crowd, Obstacle};
pub use glam;
pub use nav::{
    Area, BakeSettings, LineCast, NavBaker, NavError, NavLayout, NavLink, NavMesh, NavPath,
    NavTriangle, PathError, PathRequest, PathSettings, Volume,
};
pub use perception::{Memory, Perception, Sense, Senses, Stimuli, Stimulus};
pub use tree::{Action, BehaviourTree, Leaves, Node, Status, TreeError, TreeFile, TreeState};
