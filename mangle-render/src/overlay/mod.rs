//! The debug overlay that F3 shows.

mod layout;
mod measurements;
mod messages;
mod painter;
mod panels;
mod table;

use std::fmt::Display;

use mangle_core::prelude::*;

use self::measurements::Measurements;
use self::messages::Messages;
use crate::canvas::Canvas;
use crate::canvas::draw_list::Layer;
use crate::canvas::plugin::ClearPlugin;
use crate::input::{InputPlugin, Key, Keys};

/// Statistics drawn over the running game: frame times, time by stage and by system, rows by type,
/// draw calls, GPU time, and whatever systems [`print`](Self::print). F3 shows and hides the
/// overlay.
///
/// Nothing is measured while the overlay is hidden.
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
    /// Whether the overlay is shown; `false` by default.
    pub visible: bool,
    /// The key that toggles the overlay, if any; F3 by default.
    pub key: Option<Key>,
    messages: Messages,
    /// `Some` only while the overlay is measuring.
    measurements: Option<Box<Measurements>>,
}

impl Overlay {
    /// Adds a line of text for this frame. A line printed in a fixed step stays until the next
    /// step.
    ///
    /// While the overlay is hidden, the value is not even formatted.
    #[inline]
    pub fn print(&mut self, line: impl Display) {
        if self.visible {
            self.messages.add(&line);
        }
    }
}

impl Default for Overlay {
    fn default() -> Self {
        Self {
            visible: false,
            key: Some(Key::F3),
            messages: Messages::default(),
            measurements: None,
        }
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
    when(is_active => begin_step_messages),
    when(is_active => end_step_messages),
    when(is_active => draw_overlay)
))]
pub(crate) struct OverlayPlugin;

/// The overlay's systems run once more after it is hidden, to turn the timers off.
fn is_active(overlay: &Overlay) -> bool {
    overlay.visible || overlay.measurements.is_some()
}

#[system(stage = First)]
fn toggle_overlay(#[extra] overlay: &mut Overlay, #[extra] keys: &Keys) {
    overlay.visible ^= overlay.key.is_some_and(|key| keys.just_pressed(key));
}

#[system(stage = First, while_paused)]
fn measure_frame(mut world: World<OverlayPlugin>, delta: Delta) {
    let overlay = world.extra_mut();
    let (visible, measurements) = (overlay.visible, overlay.measurements.take());
    let mut measurements = measurements
        .unwrap_or_else(|| Box::new(Measurements::new(world.timings().next().is_some())));
    world.set_timed(visible || measurements.game_wants_timing);
    let Some(canvas) = world.extra_of_mut::<Canvas>() else { return };
    canvas.renderer.times_gpu = visible;
    let stats = canvas.stats();
    if visible {
        measurements.add_frame(delta, stats, world.timings(), world.row_counts());
        world.extra_mut().measurements = Some(measurements);
    } else {
        world.extra_mut().messages = Messages::default();
    }
}

#[system(stage = PreFixedUpdate)]
fn begin_step_messages(#[extra] overlay: &mut Overlay) {
    overlay.messages.begin_step();
}

#[system(while_paused)]
fn end_step_messages(#[extra] overlay: &mut Overlay) {
    overlay.messages.end_steps();
}

#[system(stage = Last)]
fn draw_overlay(#[extra] overlay: &mut Overlay, #[extra] canvas: &mut Canvas) {
    if let (true, Some(measurements)) = (overlay.visible, &mut overlay.measurements) {
        canvas.cull_to_visible(Layer::Screen);
        let before = canvas.quad_count();
        panels::draw(measurements, &overlay.messages, canvas);
        measurements.own_quads = canvas.quad_count() - before;
    }
    overlay.messages.end_frame();
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/overlay.md")]
struct Manual;
