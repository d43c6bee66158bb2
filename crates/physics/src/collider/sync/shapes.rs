//! Gives each rapier collider the shape of its primitive, or of its model once that is ready.

use std::sync::Arc;

use camshaft_assets::{Handle, Model, epoch};
use camshaft_math::{Mat3, Vec3};
use camshaft_scene::{Scene, Watch};

use super::{Colliders, Key, Link, NO_TRIANGLES, SyncContext, find_holder};
use crate::{
    Character, Collider, ColliderShape,
    collider::{
        geometry::{create_primitive, shorten_primitive},
        shape_cache::{CachedShape, ShapeRequest, compute_model_stamp},
        simulated::insert_collider,
    },
    error::{Outcome, require},
};

/// All that determines a shape.
#[derive(Clone, Copy)]
pub(super) struct ShapeInputs {
    kind: ColliderShape,
    /// The scale and shear of the source.
    matrix: Mat3,
    pub height_ratio: f32,
    model_stamp: u64,
}

impl ShapeInputs {
    fn matches(&self, other: &Self) -> bool {
        let tolerance = 1e-4 * self.matrix.diagonal().abs().max_element();
        (self.kind, self.height_ratio, self.model_stamp)
            == (other.kind, other.height_ratio, other.model_stamp)
            && self.matrix.abs_diff_eq(other.matrix, tolerance)
    }
}

impl Colliders {
    /// Queues the colliders whose model has loaded, changed or been replaced.
    pub(super) fn find_changed_models(&mut self, scene: &Scene) {
        let now = epoch();
        let has_new_epoch = std::mem::replace(&mut self.epoch, now) != now;
        self.has_unused_shapes |= has_new_epoch;
        if self.modelled.is_empty() {
            return;
        }
        self.models.update(scene);
        let Watch {
            added,
            changed,
            removed,
            ..
        } = &self.models;
        for &entity in added.iter().chain(changed).chain(removed) {
            if self.modelled.contains_key(&Key::own(entity)) {
                self.due.push(Key::own(entity));
            }
            if find_holder(scene, Key::node(entity))
                .is_some_and(|holder| self.node_lists.contains_key(&holder))
            {
                self.due.push(Key::node(entity));
            }
        }
        if has_new_epoch {
            for (&key, &(kind, stamp)) in &self.modelled {
                if (scene.get(key.source))
                    .is_ok_and(|model| compute_model_stamp(model, kind) != stamp)
                {
                    self.due.push(key);
                }
            }
        }
    }

    /// Creates the link of `key` or brings its shape up to date, unless the shape is not ready.
    pub(super) fn update_shape(
        &mut self,
        scene: &Scene,
        key: Key,
        settings: Collider,
        matrix: Mat3,
        cx: &mut SyncContext,
    ) -> Outcome {
        let character = scene
            .get::<Character>(key.source)
            .ok()
            .filter(|_| !key.is_node);
        let mut inputs = ShapeInputs {
            kind: settings.shape,
            matrix,
            height_ratio: character.map_or(1.0, Character::get_height_ratio),
            model_stamp: 0,
        };
        let model = scene.get::<Handle<Model>>(key.source);
        if let ColliderShape::Primitive(_) = settings.shape {
            self.modelled.remove(&key);
            self.builds.remove(&key);
        } else {
            inputs.model_stamp = model
                .as_ref()
                .map_or(0, |model| compute_model_stamp(model, settings.shape));
            self.modelled
                .insert(key, (settings.shape, inputs.model_stamp));
        }
        self.pending.remove(&key);
        if (self.links.get(&key)).is_some_and(|link| link.inputs.matches(&inputs)) {
            self.builds.remove(&key);
            return Ok(());
        }

        let (shape, shape_origin, crouch_depth, model_shape) = match settings.shape {
            ColliderShape::Primitive(primitive) => {
                let (primitive, reduction) = shorten_primitive(primitive, inputs.height_ratio);
                let depth = matrix * Vec3::Y * reduction;
                (
                    create_primitive(primitive, matrix)?,
                    -depth / 2.0,
                    depth.y,
                    None,
                )
            }
            _ => {
                let model =
                    model.map_err(|_| "its collider is made from a model, but it has none")?;
                let Some(cached) = self.poll_model_shape(model, key, &mut inputs, settings, cx)?
                else {
                    return Ok(());
                };
                let built = cached.get().expect("only built shapes are returned")?;
                let (mut shape, mut origin) = built.instantiate(inputs.matrix);
                let mut depth = 0.0;
                if inputs.height_ratio < 1.0 && shape.is_convex() {
                    let bounds = shape.compute_local_aabb();
                    let squash = Mat3::from_diagonal(Vec3::ONE.with_y(inputs.height_ratio));
                    shape = built.instantiate(squash * inputs.matrix).0;
                    origin.y += bounds.mins.y * (1.0 - inputs.height_ratio);
                    depth = bounds.extents().y * (1.0 - inputs.height_ratio);
                }
                (shape, origin, depth, Some(cached))
            }
        };

        let previous = self.links.remove(&key);
        self.has_unused_shapes |= previous
            .as_ref()
            .is_some_and(|link| link.model_shape.is_some());
        let (handle, settings) = match previous {
            Some(link) => {
                let collider = &mut cx.world.colliders[link.handle];
                self.changed_regions.push(collider.compute_aabb());
                collider.set_shape(shape);
                cx.bodies.mark_reshaped(collider.parent());
                (link.handle, link.settings)
            }
            None => (insert_collider(cx.world, shape, &settings), settings),
        };
        let link = Link {
            handle,
            settings,
            inputs,
            shape_origin,
            crouch_depth,
            model_shape,
        };
        self.links.insert(key, link);
        self.unbalanced
            .extend(find_holder(scene, key).filter(|_| settings.mass.is_some()));
        Ok(())
    }

    /// Returns a built shape that the link does not have yet, and sets `inputs` to those that it was
    /// built for. Otherwise queues `key` again if its shape is expected later.
    fn poll_model_shape(
        &mut self,
        model: &Handle<Model>,
        key: Key,
        inputs: &mut ShapeInputs,
        settings: Collider,
        cx: &mut SyncContext,
    ) -> Outcome<Option<Arc<CachedShape>>> {
        // One build at a time: a mesh that is edited in every step must not flood the queue.
        let build = self
            .builds
            .remove(&key)
            .filter(|_| !self.shapes.is_blocking);
        let is_rebuild = self.links.contains_key(&key);
        let request = match build {
            Some((build_inputs, shape)) => {
                *inputs = build_inputs;
                self.due.push(key);
                ShapeRequest::Found(shape)
            }
            None => (self.shapes).request_shape(model, (inputs.kind, inputs.matrix), is_rebuild)?,
        };
        match request {
            ShapeRequest::Found(shape) if shape.get().is_some() => {
                if let Some(link) = self.links.get_mut(&key)
                    && link
                        .model_shape
                        .as_ref()
                        .is_some_and(|known| known.key == shape.key)
                    && link.inputs.matches(&ShapeInputs {
                        model_stamp: link.inputs.model_stamp,
                        ..*inputs
                    })
                {
                    link.inputs = *inputs;
                    return Ok(None);
                }
                return Ok(Some(shape));
            }
            ShapeRequest::Found(shape) => {
                self.builds.insert(key, (*inputs, shape));
                self.due.push(key);
            }
            ShapeRequest::Deferred => self.due.push(key),
            ShapeRequest::Loading => {}
            ShapeRequest::Empty => {
                require(
                    key.is_node || self.node_lists.contains_key(&key.source),
                    NO_TRIANGLES,
                )?;
                self.remove_link(key, cx);
                return Ok(None);
            }
        }
        if !is_rebuild && !settings.trigger {
            self.pending.insert(key);
        }
        Ok(None)
    }
}
