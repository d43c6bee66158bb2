//! What a model file holds: a tree of named pieces, and clips that move them.

use std::rc::Rc;

use camshaft::{math::Affine3A, prelude::*};

use crate::finish::Finish;

/// One node. Clones share their meshes, in the file too.
#[derive(Clone)]
pub struct Piece {
    pub name: &'static str,
    pub place: Transform,
    pub parts: Rc<[(Mesh, Finish)]>,
    pub children: Vec<Piece>,
}

/// A loop that moves pieces, with its keys evenly spaced.
pub struct Clip {
    pub name: &'static str,
    pub seconds: f32,
    pub tracks: Vec<(&'static str, Keys)>,
}

pub enum Keys {
    Positions(Vec<Vec3>),
    Rotations(Vec<Quat>),
}

impl Piece {
    pub fn new(name: &'static str, parts: impl IntoIterator<Item = (Mesh, Finish)>) -> Self {
        Self {
            name,
            place: Transform::IDENTITY,
            parts: parts.into_iter().collect(),
            children: Vec::new(),
        }
    }

    /// A named place that draws nothing.
    pub fn empty(name: &'static str) -> Self {
        Self::new(name, [])
    }

    /// A copy at a position.
    pub fn at(&self, position: Vec3) -> Self {
        Self {
            place: self.place.with_position(position),
            ..self.clone()
        }
    }

    pub fn rotated(mut self, yaw: f32) -> Self {
        self.place.rotate_y(yaw);
        self
    }

    pub fn scaled(mut self, scale: Vec3) -> Self {
        self.place.scale = scale;
        self
    }

    pub fn with(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Adds a box that stands on the piece's origin, which the game makes a collider of.
    pub fn solid(self, width: f32, height: f32, depth: f32) -> Self {
        let solid = Self::empty("Solid").at(Vec3::Y * height / 2.0);
        self.with([solid.scaled(vec3(width, height, depth))])
    }

    /// Its own triangles, moved by a matrix.
    pub fn triangles(&self, matrix: Affine3A) -> impl Iterator<Item = [Vec3; 3]> {
        (self.parts.iter()).flat_map(move |(mesh, _)| mesh.triangles(matrix))
    }
}

/// Every piece of some trees with its place in the model, each before its children.
pub fn flatten(pieces: &[Piece]) -> Vec<(&Piece, Affine3A)> {
    let mut all = Vec::new();
    for piece in pieces {
        let matrix = piece.place.matrix();
        all.push((piece, matrix));
        let below = flatten(&piece.children).into_iter();
        all.extend(below.map(|(child, local)| (child, matrix * local)));
    }
    all
}
