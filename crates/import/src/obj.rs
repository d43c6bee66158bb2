//! Wavefront OBJ files.

mod build;
mod library;
mod parse;
mod scanner;

use std::borrow::Cow;

use camshaft_assets::{Handle, LoadResult, Material, Model, Node, Part, Source, Topology};
use foldhash::HashMap;
use rayon::prelude::*;

use self::{
    build::{Builder, Pool},
    parse::{Faces, Statement},
};
use crate::{geometry, limits, surface, transcode_text};

/// The faces of one node that share a material and a topology.
struct Batch {
    node: Option<usize>,
    material: usize,
    topology: Topology,
    /// Indices into the file's lists of faces.
    faces: Vec<usize>,
}

pub fn load(source: &Source, bytes: Cow<[u8]>) -> LoadResult<Model> {
    let (mut pool, statements) = parse::parse(&transcode_text(bytes)?)?;
    ensure!(!pool.positions.is_empty(), "it has no vertices");

    let mut outline = Outline::default();
    let mut faces = Vec::new();
    let mut names = Vec::new();
    for statement in statements {
        match statement {
            Statement::Faces(list) => faces.push(list),
            other => names.push((faces.len(), other)),
        }
    }
    if faces.is_empty() {
        source.warn("it has no faces, so its vertices are shown as points");
        faces.push(Faces::all_points(pool.positions.len()));
    }
    let mut names = names.iter().peekable();
    for (index, list) in faces.iter_mut().enumerate() {
        while let Some((_, statement)) = names.next_if(|(before, _)| *before == index) {
            outline.apply(statement);
        }
        list.smoothing = outline.smoothing;
        outline.place(index, list.topology)?;
    }
    names.for_each(|(_, statement)| outline.apply(statement));
    pool.make_missing_normals(&mut faces);

    let surfaces = library::surfaces(source, &outline.libraries, &outline.materials);
    let materials = surface::materials(source, &surfaces);
    let parts = build_parts(&pool, &faces, &outline.batches, &materials)?;
    Ok(outline.into_model(parts))
}

fn build_parts(
    pool: &Pool,
    faces: &[Faces],
    batches: &[Batch],
    materials: &[Handle<Material>],
) -> LoadResult<Vec<Part>> {
    let build = |builder: &mut Builder, batch: &Batch| -> LoadResult<Part> {
        let lists = Vec::from_iter(batch.faces.iter().map(|&index| &faces[index]));
        let mut mesh = builder.mesh(batch.topology, &lists)?;
        let material = materials[batch.material].clone();
        geometry::complete(&mut mesh, &material.get().unwrap_or_default())?;
        Ok(Part {
            mesh: mesh.into(),
            material,
        })
    };
    // A builder is as large as the whole file's positions, so only a few are made.
    let batches = batches.par_iter().with_min_len(batches.len() / 64 + 1);
    batches.map_init(|| Builder::new(pool), build).collect()
}

/// The file's objects, groups and materials, gathered as its statements go by.
#[derive(Default)]
struct Outline<'a> {
    object: &'a [u8],
    group: &'a [u8],
    material: &'a [u8],
    smoothing: u32,
    libraries: Vec<&'a [u8]>,
    materials: Vec<&'a [u8]>,
    nodes: Vec<Node>,
    batches: Vec<Batch>,
    material_indices: HashMap<&'a [u8], usize>,
    node_indices: HashMap<(Option<usize>, &'a [u8]), usize>,
    batch_indices: HashMap<(Option<usize>, usize, Topology), usize>,
}

impl<'a> Outline<'a> {
    fn apply(&mut self, statement: &'a Statement) {
        match statement {
            Statement::Object(name) => (self.object, self.group) = (name, b""),
            Statement::Group(name) => self.group = name,
            Statement::Material(name) => self.material = name,
            Statement::Library(names) => self.libraries.push(names),
            Statement::Smoothing(group) => self.smoothing = *group,
            Statement::Faces(_) => {}
        }
    }

    /// Files a list of faces under the current names. A group is a child of its object.
    fn place(&mut self, faces: usize, topology: Topology) -> LoadResult<()> {
        let mut node = None;
        for name in [self.object, self.group]
            .into_iter()
            .filter(|name| !name.is_empty())
        {
            node = Some(*self.node_indices.entry((node, name)).or_insert_with(|| {
                let name = String::from_utf8_lossy(name).into_owned();
                self.nodes.push(Node {
                    name,
                    parent: node,
                    ..Node::default()
                });
                self.nodes.len() - 1
            }));
        }
        let material = *self
            .material_indices
            .entry(self.material)
            .or_insert_with(|| {
                self.materials.push(self.material);
                self.materials.len() - 1
            });
        let batch = *self
            .batch_indices
            .entry((node, material, topology))
            .or_insert_with(|| {
                self.batches.push(Batch {
                    node,
                    material,
                    topology,
                    faces: Vec::new(),
                });
                self.batches.len() - 1
            });
        self.batches[batch].faces.push(faces);
        limits::check_node_count(self.nodes.len().max(self.batches.len()))
    }

    fn into_model(mut self, parts: Vec<Part>) -> Model {
        let mut model = Model::default();
        let mut held = vec![Vec::new(); self.nodes.len()];
        for (batch, part) in self.batches.iter().zip(parts) {
            batch
                .node
                .map_or(&mut model.parts, |node| &mut held[node])
                .push(part);
        }
        for (node, parts) in self.nodes.iter_mut().zip(held) {
            node.model = (!parts.is_empty()).then(|| {
                Model {
                    parts,
                    ..Model::default()
                }
                .into()
            });
        }
        Model {
            nodes: self.nodes,
            ..model
        }
    }
}
