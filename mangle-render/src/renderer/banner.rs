//! Shows the messages of `cargo mangle watch` across the top of the window.
//!
//! The banner has a canvas of its own, since it must cover the editor's panels and the letterbox
//! bars, and must show while the game runs no frames.

use mangle_core::prelude::*;

use crate::base::{Anchor, Color, Viewport};
use crate::canvas::Canvas;
use crate::canvas::draw_list::Layer;
use crate::canvas::plugin::clear_canvas;
use crate::d2::drawables::Rectangle;
use crate::d2::passes::Passes2d;
use crate::d2::text::evict_glyphs;
use crate::d2::text::plain::PlainText;
use crate::gpu::{Framebuffer, Gl, GpuResult, get_or_create};

/// The part of the window's height that the text may cover.
const MAX_SHARE: f32 = 0.6;

#[derive(Default)]
pub(crate) struct Banner {
    pub(crate) text: String,
    /// Created for the first text.
    parts: Option<(Box<Canvas>, Passes2d)>,
}

impl Banner {
    pub(super) fn draw(&mut self, gl: Gl<'_>, output: Framebuffer) -> GpuResult {
        if self.text.is_empty() {
            return Ok(());
        }
        let (canvas, quads) = get_or_create(&mut self.parts, || {
            let mut canvas = Box::<Canvas>::default();
            // The compiler's markers line up only at a fixed width.
            canvas.text.plain.bytes = Some(dejavu::sans_mono::regular().into());
            canvas.images.atlas.max_side = Some(gl.max_texture_side());
            Ok((canvas, Passes2d::new(gl)?))
        })?;
        let size = output.size;
        canvas.viewport = Viewport {
            screen_size: size.as_vec2(),
            framebuffer_size: size,
            area_size: size,
            ..Viewport::default()
        };
        clear_canvas(canvas);
        evict_glyphs(canvas);
        canvas.cull_to_visible(Layer::Screen);
        lay_out(&self.text, canvas);
        canvas.sort();
        quads.prepare(gl, canvas)?;
        quads.draw(gl, canvas, output, None).map(drop)
    }
}

fn lay_out(text: &str, canvas: &mut Canvas) {
    let screen = canvas.size();
    let size = (screen.min_element() / 50.0).round().max(12.0);
    let (wrap, line_height) = ((screen.x - 2.0 * size).max(size), (size * 1.2).round());
    let styled = |string, color| PlainText { string, size, color, wrap, line_height };
    let strings: Vec<_> = text.lines().collect();
    let (mut lines, mut height) = (Vec::new(), size / 2.0);
    for line in &strings {
        let is_last = height > screen.y * MAX_SHARE;
        let line = match line {
            _ if is_last => styled(&"The terminal has the rest.", Color::hex(0xaaaaaa)),
            _ if line.starts_with("error") => styled(line, Color::hex(0xff8080)),
            _ => styled(line, Color::WHITE),
        };
        let top = height;
        height += canvas.text.plain.measure(&line).y.max(size).ceil();
        lines.push((line, vec2(size, -top)));
        if is_last {
            break;
        }
    }
    let corner = canvas.screen().point(Anchor::TOP_LEFT);
    let back = Rectangle::new(vec2(screen.x, height + size / 2.0), Color::hex(0x301010));
    canvas.draw_on_screen(back.with_anchor(Anchor::TOP_LEFT), corner);
    lines.into_iter().for_each(|(line, offset)| canvas.draw_on_screen(line, corner + offset));
}
