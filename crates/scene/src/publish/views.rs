use super::{
    Publisher,
    looks::{Bodies, Looks, drawn_layers},
};
use crate::{
    Camera, Entity, Layers, Scene,
    changes::{Changes, View},
};

impl Publisher {
    pub(super) fn publish_views(&mut self, scene: &Scene, changes: &mut Changes) {
        let cameras = scene.storage.values::<Camera>();
        let active = || cameras.iter().filter(|(_, camera)| camera.active);
        let before = std::mem::replace(&mut self.looks.bodies, choose_bodies(scene));
        if before != self.looks.bodies {
            for body in before.into_iter().chain(self.looks.bodies).flatten() {
                self.restyle(body.slot());
            }
        }

        // Images come first, so that the screen shows this frame's.
        self.view_order.clear();
        (self.view_order)
            .extend(active().map(|(slot, camera)| (camera.image.is_none(), camera.order, slot)));
        self.view_order.sort_unstable();
        changes.views.clear();
        changes
            .views
            .extend(self.view_order.iter().filter_map(|&(.., slot)| {
                let camera = cameras.get(slot)?;
                Some(View {
                    id: slot,
                    world: scene.eye_matrix(slot),
                    projection: camera.projection,
                    origin: camera.viewport.origin,
                    size: camera.viewport.size,
                    target: camera.image.clone(),
                    layers: layers_seen_by(scene, &self.looks.bodies, camera),
                })
            }));
    }
}

impl Scene {
    /// Tells whether an object is on a layer that a camera draws.
    pub(crate) fn shown_by(&self, camera: &Camera) -> impl Fn(Entity) -> bool {
        let bodies = choose_bodies(self);
        let seen = layers_seen_by(self, &bodies, camera);
        move |entity| drawn_layers(self, &bodies, entity) & seen != 0
    }
}

/// The first four that active cameras look out of.
fn choose_bodies(scene: &Scene) -> Bodies {
    let mut bodies = Bodies::default();
    let cameras = scene.query::<&Camera>().filter(|camera| camera.active);
    for body in cameras
        .filter_map(Camera::body)
        .filter(|&body| scene.contains(body))
    {
        if let Some(place) = bodies
            .iter_mut()
            .find(|place| place.is_none_or(|other| other == body))
        {
            *place = Some(body);
        }
    }
    bodies
}

/// A camera's own layers, and those of the bodies on them that it does not look out of.
fn layers_seen_by(scene: &Scene, bodies: &Bodies, camera: &Camera) -> u8 {
    let layers_of = |body| scene.get::<Layers>(body).copied().unwrap_or_default();
    (bodies.iter().flatten())
        .filter(|&&body| camera.body() != Some(body))
        .filter(|&&body| camera.layers.intersects(layers_of(body)))
        .fold(camera.layers.bits(), |layers, body| {
            layers | Looks::body_layer(bodies, body.slot())
        })
}
