//! Puts the outlines of space on the screen.

use mangle_core::prelude::*;
use mangle_render::{Canvas, Line, Render3dPlugin};

use super::{WIDTH_IN_PIXELS, color_of};
use crate::Physics3d;

/// Draws every collider and joint over the game, as the first camera sees them. Nothing hides
/// them, and a line with an end behind the camera is left out.
///
/// List it beside [`Physics3dPlugin`](crate::Physics3dPlugin). To switch it on and off, list it as
/// `when(test => Outlines3dPlugin)`.
#[derive(Schema)]
#[mangle(plugin, plugins(Render3dPlugin), systems(draw_outlines))]
pub struct Outlines3dPlugin;

#[system(stage = PostRender)]
fn draw_outlines(#[extra] physics: &Physics3d, #[extra] canvas: &mut Canvas) {
    for line in physics.outlines() {
        if let [Some(from), Some(to)] =
            [line.from, line.to].map(|end| canvas.world_to_screen_3d(end))
        {
            canvas.draw_on_screen(
                Line::new(from, to, WIDTH_IN_PIXELS, color_of(line.kind)),
                Vec2::ZERO,
            );
        }
    }
}
