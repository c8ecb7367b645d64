//! What egui has drawn, on its way to OpenGL.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use egui::epaint::{ClippedShape, ImageDelta};
use egui::{ClippedPrimitive, Galley, ImageData, Rect, Shape, TextureId, TexturesDelta};
use egui_glow::glow;
use mangle_render::GlPainter;

use super::lock;

/// It keeps each texture whole, since frames may go undrawn, and a new context starts with none.
#[derive(Default)]
pub(super) struct Picture {
    primitives: Vec<ClippedPrimitive>,
    scale: f32,
    /// Each with the number of the update that last changed it.
    textures: HashMap<TextureId, (u64, ImageDelta)>,
    freed: Vec<TextureId>,
    updates: u64,
}

impl Picture {
    pub(super) fn update(
        &mut self,
        primitives: Vec<ClippedPrimitive>,
        mut changes: TexturesDelta,
        scale: f32,
    ) {
        (self.primitives, self.scale, self.updates) = (primitives, scale, self.updates + 1);
        // A texture is still needed in the frame that frees it.
        for id in std::mem::replace(&mut self.freed, changes.free.drain().collect()) {
            self.textures.remove(&id);
        }
        for (id, deltas) in changes.set.drain() {
            for delta in deltas {
                match (delta.pos, self.textures.get_mut(&id)) {
                    (Some(corner), Some((changed, whole))) => {
                        paste(&mut whole.image, &delta.image, corner);
                        *changed = self.updates;
                    }
                    _ => _ = self.textures.insert(id, (self.updates, delta)),
                }
            }
        }
    }
}

fn paste(
    ImageData::Color(whole): &mut ImageData,
    ImageData::Color(part): &ImageData,
    [x, y]: [usize; 2],
) {
    let (width, whole) = (whole.width(), Arc::make_mut(whole));
    for (line, pixels) in (y..).zip(part.pixels().chunks(part.width().max(1))) {
        whole.pixels_mut()[line * width + x..][..pixels.len()].copy_from_slice(pixels);
    }
}

/// egui's painter in one context, and the versions of the textures that it has.
struct EguiPainter(egui_glow::Painter, HashMap<TextureId, u64>);

impl EguiPainter {
    fn paint(&mut self, picture: &Picture, pixels: [u32; 2]) {
        let Self(painter, uploaded) = self;
        for (id, _) in uploaded.extract_if(|id, _| !picture.textures.contains_key(id)) {
            painter.free_texture(id);
        }
        for (&id, (version, whole)) in &picture.textures {
            if uploaded.insert(id, *version) != Some(*version) {
                painter.set_texture(id, whole);
            }
        }
        painter.paint_primitives(pixels, picture.scale, &picture.primitives);
    }
}

impl Drop for EguiPainter {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

pub(super) fn painter(picture: &Arc<Mutex<Picture>>) -> GlPainter {
    let picture = picture.clone();
    GlPainter::new(move |functions| {
        #[cfg(target_family = "wasm")]
        let gl = glow::Context::from_webgl2_context(functions.webgl2());
        #[cfg(not(target_family = "wasm"))]
        #[expect(unsafe_code, reason = "loading OpenGL for egui")]
        // SAFETY: the context is current, and these are its functions. Only `painter` keeps them,
        // and the app runs and drops that with the context current.
        let gl = unsafe { glow::Context::from_loader_function(|name| functions.address(name)) };
        #[cfg_attr(
            target_family = "wasm",
            expect(clippy::arc_with_non_send_sync, reason = "egui asks for an `Arc`")
        )]
        let painter =
            egui_glow::Painter::new(Arc::new(gl), "", None, false).map_err(|it| it.to_string())?;
        let (mut painter, picture) = (EguiPainter(painter, HashMap::new()), picture.clone());
        Ok(move |pixels: mangle_core::prelude::UVec2| {
            painter.paint(&lock(&picture), pixels.to_array());
            Ok(())
        })
    })
}

/// The texts that can be seen.
pub(super) fn texts(shapes: &[ClippedShape]) -> Vec<(Arc<Galley>, Rect)> {
    let text = |clipped: &ClippedShape| match &clipped.shape {
        Shape::Text(text) => {
            let rect = text.galley.rect.translate(text.pos.to_vec2()).intersect(clipped.clip_rect);
            rect.is_positive().then(|| (text.galley.clone(), rect))
        }
        _ => None,
    };
    shapes.iter().filter_map(text).collect()
}
