//! Draws egui: its textures become images, and its triangles join the canvas's stream.

use std::{mem, sync::Arc};

use camshaft_assets::{Filter, Handle, Image, Sampler, Wrap};
use egui::{
    FontData, FontDefinitions, FontFamily, TextureId, TextureWrapMode,
    epaint::{
        ImageData, ImageDelta, Primitive,
        text::{FallbackRequest, FontInsert},
    },
};
use foldhash::HashMap;
use parking_lot::Mutex;

use crate::{
    Canvas, TextStyle,
    text::{EMBEDDED, Shaper},
};

/// An egui context that has the canvas's fonts, and draws on a canvas.
pub struct WidgetBackend {
    context: egui::Context,
    textures: HashMap<TextureId, (Handle<Image>, Sampler)>,
}

impl Default for WidgetBackend {
    fn default() -> Self {
        let context = egui::Context::default();
        let mut fonts = FontDefinitions::empty();
        fonts
            .font_data
            .insert("embedded".into(), FontData::from_static(EMBEDDED[0]).into());
        for family in [FontFamily::Proportional, FontFamily::Monospace] {
            fonts.families.insert(family, vec!["embedded".into()]);
        }
        context.set_fonts(fonts);
        let shaper = Mutex::new(Shaper::default());
        context.add_font_provider(Arc::new(move |request: &FallbackRequest| {
            system_font(&mut shaper.lock(), request.cluster)
        }));
        Self {
            context,
            textures: HashMap::default(),
        }
    }
}

impl WidgetBackend {
    /// The context, on which the caller begins each pass.
    pub fn context(&self) -> &egui::Context {
        &self.context
    }

    /// Lets widgets show an image in this pass.
    pub fn texture(&mut self, image: &Handle<Image>) -> TextureId {
        let id = TextureId::User(egui::Id::unique(image.id()).value());
        self.textures
            .insert(id, (image.clone(), Sampler::clamped(Filter::Smooth)));
        id
    }

    /// Ends the pass and draws it. Gives what egui asks of the window.
    pub fn end_pass(&mut self, canvas: &mut Canvas) -> egui::PlatformOutput {
        let mut output = self.context.end_pass();
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas
                .iter()
                .for_each(|delta| self.update_texture(id, delta));
        }
        let scale = output.pixels_per_point;
        for clipped in self.context.tessellate(output.shapes, scale) {
            if let Primitive::Mesh(mesh) = &clipped.primitive
                && let Some((image, sampler)) = self.textures.get(&mesh.texture_id)
            {
                canvas.mesh(mesh, clipped.clip_rect * scale, scale, image, *sampler);
            }
        }
        let freed = mem::take(&mut output.textures_delta.free);
        self.textures
            .retain(|id, _| matches!(id, TextureId::Managed(_)) && !freed.contains(id));
        output.platform_output
    }

    /// Makes a new image rather than changing the old, which a drawing in flight may still need.
    fn update_texture(&mut self, id: TextureId, delta: &ImageDelta) {
        let ImageData::Color(patch) = &delta.image;
        let [width, height] = patch.resolution();
        let old = delta.pos.and_then(|_| self.textures.get(&id)?.0.get());
        let blank = || Image::rgba(width as u32, height as u32, vec![0; width * height * 4]);
        let mut image = old.as_deref().cloned().unwrap_or_else(blank);
        let [left, top] = delta.pos.unwrap_or_default();
        let (texels, _) = image.data.as_chunks_mut::<4>();
        let rows = texels.chunks_mut(image.width.max(1) as usize).skip(top);
        for (row, colors) in rows.zip(patch.pixels().chunks(width.max(1))) {
            for (texel, color) in row.iter_mut().skip(left).zip(colors) {
                // Glyphs are white, and filtering must not darken their edges.
                *texel = if color.a() == 0 {
                    [255, 255, 255, 0]
                } else {
                    color.to_srgba_unmultiplied()
                };
            }
        }
        self.textures
            .insert(id, (Handle::new(image), sampler(delta.options)));
    }
}

fn sampler(options: egui::TextureOptions) -> Sampler {
    let wrap = match options.wrap_mode {
        TextureWrapMode::ClampToEdge => Wrap::Clamp,
        TextureWrapMode::Repeat => Wrap::Repeat,
        TextureWrapMode::MirroredRepeat => Wrap::Mirror,
    };
    let filter = match options.magnification {
        egui::TextureFilter::Nearest => Filter::Nearest,
        egui::TextureFilter::Linear => Filter::Smooth,
    };
    Sampler {
        filter,
        wrap_u: wrap,
        wrap_v: wrap,
    }
}

/// The font in which the canvas would draw these characters.
fn system_font(shaper: &mut Shaper, cluster: &str) -> Option<FontInsert> {
    let (layout, faces) = shaper.layout(cluster, &TextStyle::new(16.0));
    let glyph = layout.glyphs.first().filter(|glyph| glyph.id != 0)?;
    let font = faces[usize::from(glyph.face)].font.clone();
    let (bytes, id) = font.data.into_raw_parts();
    let name = format!("system {id} {}", font.index);
    Some(FontInsert::new(
        &name,
        FontData::from_blob(bytes, font.index),
        Vec::new(),
    ))
}
