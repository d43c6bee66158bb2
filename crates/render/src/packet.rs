//! What the game thread sends to the renderer. The renderer never reads an asset through its handle.

use std::sync::Arc;

use camshaft_assets::{
    AnyHandle, AssetId, Handle, Image, Material, Mesh, Model, PendingUpload, Shader, Tracked,
};
use camshaft_canvas::Drawing;
use camshaft_scene::{Sky, changes::Changes};

use crate::RenderSettings;

/// Everything that the game hands to the renderer for one frame.
#[derive(Default)]
pub struct Packet {
    /// What changed in the scene.
    pub scene: Changes,
    /// What the canvas recorded.
    pub drawing: Drawing,
    /// How to draw.
    pub settings: RenderSettings,
    /// Whether to finish every upload and pipeline in this frame, so that its image is repeatable.
    pub upload_all: bool,
    /// The renderer takes these, and drops each once its asset is ready to draw.
    pub pending_uploads: Vec<PendingUpload>,
    pub(crate) assets: AssetChanges,
}

/// One version of an asset.
pub(crate) struct Snapshot<T> {
    pub id: AssetId,
    /// The asset's name in messages.
    pub label: Arc<str>,
    /// `None` if the asset failed to load.
    pub value: Option<Arc<T>>,
}

impl<T> Snapshot<T> {
    pub fn new(handle: &Handle<T>) -> Self {
        Self {
            id: handle.id(),
            label: handle.label().into(),
            value: handle.get(),
        }
    }
}

impl<T> Clone for Snapshot<T> {
    fn clone(&self) -> Self {
        Self {
            id: self.id,
            label: self.label.clone(),
            value: self.value.clone(),
        }
    }
}

/// The assets that are new, changed or freed since the previous packet.
#[derive(Default)]
pub(crate) struct AssetChanges {
    pub models: Vec<Snapshot<Model>>,
    pub meshes: Vec<Snapshot<Mesh>>,
    pub materials: Vec<Snapshot<Material>>,
    pub images: Vec<Snapshot<Image>>,
    pub shaders: Vec<Snapshot<Shader>>,
    pub freed: Vec<AssetId>,
    /// Assets to upload, and to build the pipelines of, ahead of their use.
    pub preloads: Vec<AssetId>,
}

impl AssetChanges {
    pub fn has_3d_assets(&self) -> bool {
        self.models.len() + self.meshes.len() + self.materials.len() + self.shaders.len() > 0
    }

    pub fn clear(&mut self) {
        self.models.clear();
        self.meshes.clear();
        self.materials.clear();
        self.images.clear();
        self.shaders.clear();
        self.freed.clear();
        self.preloads.clear();
    }
}

/// The assets of one type that the renderer has been sent.
struct SentAssets<T> {
    tracked: Tracked<T, AssetId>,
    /// Those that need a new snapshot.
    changed: Vec<Handle<T>>,
}

impl<T> Default for SentAssets<T> {
    fn default() -> Self {
        Self {
            tracked: Tracked::default(),
            changed: Vec::new(),
        }
    }
}

impl<T: Send + Sync + 'static> SentAssets<T> {
    fn add(&mut self, handle: &Handle<T>) {
        if self.tracked.add(handle, || handle.id()) && handle.version() > 0 {
            self.changed.push(handle.clone());
        }
    }

    /// Adds `asset` and returns its id, if it is a `T`.
    fn add_any(&mut self, asset: &AnyHandle) -> Option<AssetId> {
        let handle = asset.downcast()?;
        self.add(&handle);
        Some(handle.id())
    }

    fn find_changes(&mut self, freed: &mut Vec<AssetId>) {
        self.tracked.scan(&mut self.changed, |id| freed.push(*id));
    }

    fn take_snapshot(&mut self) -> Option<Snapshot<T>> {
        self.changed.pop().as_ref().map(Snapshot::new)
    }
}

/// Puts snapshots of the assets that a packet refers to into it. It runs on the game thread, and
/// belongs to one [`Renderer`](crate::Renderer).
#[derive(Default)]
pub struct AssetExtractor {
    models: SentAssets<Model>,
    meshes: SentAssets<Mesh>,
    materials: SentAssets<Material>,
    images: SentAssets<Image>,
    shaders: SentAssets<Shader>,
}

impl AssetExtractor {
    /// Call it once the packet's scene and drawing are filled. `loaded` lists the assets that became
    /// ready since the previous call.
    pub fn extract_assets(&mut self, packet: &mut Packet, loaded: &[AnyHandle]) {
        let changes = &mut packet.assets;
        changes.clear();
        self.models.find_changes(&mut changes.freed);
        self.meshes.find_changes(&mut changes.freed);
        self.materials.find_changes(&mut changes.freed);
        self.images.find_changes(&mut changes.freed);
        self.shaders.find_changes(&mut changes.freed);
        changes.preloads.extend(loaded.iter().filter_map(|asset| {
            (self.models.add_any(asset))
                .or_else(|| self.meshes.add_any(asset))
                .or_else(|| self.materials.add_any(asset))
                .or_else(|| self.images.add_any(asset))
                .or_else(|| self.shaders.add_any(asset))
        }));
        self.add_references(&packet.scene, &packet.drawing);

        while let Some(snapshot) = self.models.take_snapshot() {
            if let Some(model) = &snapshot.value {
                for part in &model.parts {
                    self.meshes.add(&part.mesh);
                    self.materials.add(&part.material);
                }
                for child in model.nodes.iter().filter_map(|node| node.model.as_ref()) {
                    self.models.add(child);
                }
            }
            changes.models.push(snapshot);
        }
        while let Some(snapshot) = self.materials.take_snapshot() {
            if let Some(material) = &snapshot.value {
                (material.textures()).for_each(|texture| self.images.add(&texture.image));
                (material.shader.iter()).for_each(|shader| self.shaders.add(shader));
            }
            changes.materials.push(snapshot);
        }
        (changes.meshes).extend(std::iter::from_fn(|| self.meshes.take_snapshot()));
        (changes.images).extend(std::iter::from_fn(|| self.images.take_snapshot()));
        (changes.shaders).extend(std::iter::from_fn(|| self.shaders.take_snapshot()));
    }

    fn add_references(&mut self, scene: &Changes, drawing: &Drawing) {
        for run in scene.shown.chunk_by(|a, b| a.model == b.model) {
            self.models.add(&run[0].model);
        }
        for effect in &scene.environment.effects {
            self.shaders.add(&effect.shader);
        }
        if let Sky::Image(image) = &scene.environment.sky {
            self.images.add(image);
        }
        let targets = scene.views.iter().map(|view| &view.target);
        let particle_images = scene.particle_groups.iter().map(|group| &group.image);
        for image in (targets.chain(particle_images).flatten()).chain(drawing.get_images()) {
            self.images.add(image);
        }
    }
}
