//! Puts the outlines of the plane on the canvas.

use mangle_core::prelude::*;
use mangle_render::{Canvas, Line, RenderPlugin};
use mangle_transform::Transform2d;

use super::{WIDTH_IN_PIXELS, color_of};
use crate::Physics2d;

/// Draws every collider and joint over the game, as the last step left them.
///
/// List it beside [`Physics2dPlugin`](crate::Physics2dPlugin). To switch it on and off, list it as
/// `when(test => Outlines2dPlugin)`.
// It doesn't list that plugin itself, which would keep a game from pausing it.
#[derive(Schema)]
#[mangle(plugin, plugins(RenderPlugin), systems(draw_outlines))]
pub struct Outlines2dPlugin;

#[system(stage = PostRender)]
fn draw_outlines(#[extra] physics: &Physics2d, #[extra] canvas: &mut Canvas) {
    let pixel = canvas.screen_to_world(Vec2::X).distance(canvas.screen_to_world(Vec2::ZERO));
    let on_top = Transform2d::IDENTITY.with_depth(f32::MAX).world();
    let seen = canvas.visible();
    for line in physics.outlines_near(Some([seen.min, seen.max])) {
        let color = color_of(line.kind);
        canvas.draw(Line::new(line.from, line.to, WIDTH_IN_PIXELS * pixel, color), on_top);
    }
}
