//! The figures that F3 shows.

mod layout;
mod measurements;
mod messages;
mod painter;
mod panels;
mod table;

use std::fmt::Display;

use mangle_core::prelude::*;

use self::measurements::Figures;
use self::messages::Notes;
use crate::canvas::Canvas;
use crate::canvas::draw_list::Layer;
use crate::canvas::plugin::ClearPlugin;
use crate::input::{InputPlugin, Key, Keys};

/// Figures about the running game, drawn over it: frame times, time by stage and by system, rows by
/// type, draw calls, GPU time, and whatever systems [`print`](Self::print). F3 shows and hides it.
///
/// While it is hidden, nothing is measured.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
///
/// #[system]
/// fn report(#[extra] overlay: &mut Overlay, delta: Delta) {
///     overlay.print(format_args!("step: {:.3} s", delta.seconds()));
/// }
///
/// #[derive(Schema)]
/// #[mangle(systems(report), plugins(RenderPlugin))]
/// struct Game;
///
/// let mut registry = Registry::<Game>::default();
/// registry.extra_of_mut::<Overlay>().unwrap().visible = true;
/// registry.process(0.02)?;
/// assert!(registry.extra_of::<Canvas>().unwrap().quad_count() > 0);
/// # Ok::<(), mangle_core::Error>(())
/// ```
#[derive(Mangle)]
#[mangle(leaf, transient)]
pub struct Overlay {
    /// Whether it is shown; not at first.
    pub visible: bool,
    /// The key that shows and hides it, if any; F3 at first.
    pub key: Option<Key>,
    notes: Notes,
    /// Only while it measures.
    figures: Option<Box<Figures>>,
}

impl Overlay {
    /// Adds a line of text for this frame. One from a fixed step stays until the next step.
    ///
    /// While the overlay is hidden, the value is not even formatted.
    #[inline]
    pub fn print(&mut self, line: impl Display) {
        if self.visible {
            self.notes.add(&line);
        }
    }
}

impl Default for Overlay {
    fn default() -> Self {
        Self { visible: false, key: Some(Key::F3), notes: Notes::default(), figures: None }
    }
}

impl std::fmt::Debug for Overlay {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut overlay = formatter.debug_struct("Overlay");
        overlay.field("visible", &self.visible).field("key", &self.key).finish_non_exhaustive()
    }
}

#[derive(Schema)]
#[mangle(plugins(ClearPlugin, InputPlugin), extra(Overlay))]
#[mangle(systems(
    toggle_overlay,
    when(is_active => measure_frame),
    when(is_active => begin_step_notes),
    when(is_active => end_step_notes),
    when(is_active => draw_overlay)
))]
pub(crate) struct OverlayPlugin;

/// It stays active for a moment after it is hidden, to turn the clocks off.
fn is_active(overlay: &Overlay) -> bool {
    overlay.visible || overlay.figures.is_some()
}

#[system(stage = First)]
fn toggle_overlay(#[extra] overlay: &mut Overlay, #[extra] keys: &Keys) {
    overlay.visible ^= overlay.key.is_some_and(|key| keys.just_pressed(key));
}

#[system(stage = First)]
fn measure_frame(mut world: World<OverlayPlugin>, delta: Delta) {
    let overlay = world.extra_mut();
    let (visible, figures) = (overlay.visible, overlay.figures.take());
    let mut figures =
        figures.unwrap_or_else(|| Box::new(Figures::new(world.timings().next().is_some())));
    world.set_timed(visible || figures.game_wants_timing);
    let Some(canvas) = world.extra_of_mut::<Canvas>() else { return };
    canvas.renderer.times_gpu = visible;
    let stats = canvas.stats();
    if visible {
        figures.add_frame(delta, stats, world.timings(), world.row_counts());
        world.extra_mut().figures = Some(figures);
    } else {
        world.extra_mut().notes = Notes::default();
    }
}

#[system(stage = PreFixedUpdate)]
fn begin_step_notes(#[extra] overlay: &mut Overlay) {
    overlay.notes.begin_step();
}

#[system]
fn end_step_notes(#[extra] overlay: &mut Overlay) {
    overlay.notes.end_steps();
}

#[system(stage = Last)]
fn draw_overlay(#[extra] overlay: &mut Overlay, #[extra] canvas: &mut Canvas) {
    if let (true, Some(figures)) = (overlay.visible, &mut overlay.figures) {
        canvas.cull_to_visible(Layer::Screen);
        let before = canvas.quad_count();
        panels::draw(figures, &overlay.notes, canvas);
        figures.own_quads = canvas.quad_count() - before;
    }
    overlay.notes.end_frame();
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/overlay.md")]
struct Manual;
