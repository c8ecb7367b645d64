//! [`UiPlugin`] and its systems.

use mangle_core::prelude::*;
use mangle_render::{ArrivingInput, Assets, Canvas, InputArriving, RenderPlugin, Window};

use crate::input::Router;
use crate::rows::{RootWidgets, find_roots, show_widgets, take_theme};
use crate::ui::Ui;

/// Gives a game the extra data [`Ui`], and shows rows that have a [`Widget`](crate::Widget). List it in
/// `plugins(..)`. It includes `RenderPlugin`.
#[derive(Schema)]
#[mangle(plugins(RenderPlugin), extra(Ui, Freezing, RootWidgets))]
#[mangle(systems(take_input, note_update, keep_frozen_widgets))]
#[cfg_attr(feature = "scene", mangle(systems(forget_widgets)))]
#[mangle(systems(take_theme, find_roots, show_widgets, finish))]
pub struct UiPlugin;

/// Keeps widgets on the screen while a tool has frozen the systems that add them.
#[derive(Mangle, Default)]
#[mangle(leaf, transient)]
pub(crate) struct Freezing {
    has_updated: bool,
    /// How many nodes the last frame that ran in full had before its render stages.
    updated_nodes: usize,
}

#[system]
fn take_input(
    #[event] _: &InputArriving,
    #[extra] ui: &mut Ui,
    #[extra] input: &mut ArrivingInput,
    #[extra] canvas: &mut Canvas,
    #[extra] window: &mut Window,
    mut cx: Context<UiPlugin>,
) {
    ui.discard();
    ui.input.begin_frame();
    ui.screen_height = canvas.size().y;
    let is_frozen = cx.is_frozen() && cx.frames_to_step() == 0;
    ui.frame_seconds = if is_frozen { 0.0 } else { cx.real_delta().seconds() };
    let mut router = Router::new(ui, canvas, window);
    router.pass_time(cx.real_delta().seconds());
    input.take_if(|input| if is_frozen { router.overlook(input) } else { router.route(input) });
    ui.input.feedback.drain(..).for_each(|feedback| cx.post(feedback));
}

#[system(stage = PreUpdate, while_paused)]
fn note_update(#[extra] freezing: &mut Freezing) {
    freezing.has_updated = true;
}

#[system(stage = PreRender)]
fn keep_frozen_widgets(#[extra] ui: &mut Ui, #[extra] freezing: &mut Freezing) {
    match std::mem::take(&mut freezing.has_updated) {
        true => freezing.updated_nodes = ui.tree.nodes.len(),
        false => ui.repeat_shown(freezing.updated_nodes),
    }
}

/// The widgets that a frozen game keeps are stale after a load, as when the editor stops playing.
#[cfg(feature = "scene")]
#[system]
fn forget_widgets(
    #[event] _: &mangle_core::Restored,
    #[extra] freezing: &mut Freezing,
    cx: Context<UiPlugin>,
) {
    if cx.is_frozen() {
        freezing.updated_nodes = 0;
    }
}

#[system(stage = PostRender)]
fn finish(#[extra] ui: &mut Ui, #[extra] canvas: &mut Canvas, #[extra] assets: &Assets) {
    ui.finish(canvas, assets);
}
