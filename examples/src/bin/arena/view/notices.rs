//! What the program has to say: that a game was saved, or what is wrong with a file.

use super::looks::{GREEN, NIGHT, RED};
use crate::prelude::*;

#[derive(Schema)]
#[mangle(plugin, extra(Notice), systems(pin_up, draw_notice, draw_level_error))]
pub struct Notices;

/// An event, and the last one that was sent. No save holds it.
#[derive(Mangle, Clone, Default)]
#[mangle(leaf, transient)]
pub struct Notice {
    pub words: String,
    color: Color,
    seconds: f32,
}

impl Notice {
    pub fn good(words: impl Into<String>) -> Self {
        Self { words: words.into(), color: GREEN, seconds: 1.5 }
    }

    pub fn bad(words: impl Into<String>) -> Self {
        Self { words: words.into(), color: RED, seconds: 5.0 }
    }
}

#[system]
fn pin_up(#[event] new: &Notice, #[extra] shown: &mut Notice) {
    shown.clone_from(new);
}

#[system(stage = Render, while_paused)]
fn draw_notice(#[extra] notice: &mut Notice, #[extra] canvas: &mut Canvas, delta: Delta) {
    if notice.seconds > 0.0 {
        notice.seconds -= delta.seconds();
        draw_panel(canvas, &notice.words, notice.color, -265.0);
    }
}

/// It stays until the file is mended.
#[system(stage = Render)]
fn draw_level_error(level: &SceneInstance, #[extra] canvas: &mut Canvas) {
    if let Some(error) = level.error() {
        draw_panel(canvas, error, RED, 245.0);
    }
}

/// In the engine's font, which has every sign that a path may need, and over any menu.
fn draw_panel(canvas: &mut Canvas, words: &str, color: Color, y: f32) {
    let text = Text::formatted(words).with_size(18.0).with_wrap(1100.0);
    let size = canvas.measure(&text) + vec2(36.0, 20.0);
    let plate = |color| Rectangle::new(size, color).with_corner_radius(6.0);
    let at = Transform2d::at(vec2(0.0, y)).with_depth(Ui::DEPTH + 1.0);
    canvas.draw_on_screen(plate(NIGHT.with_alpha(0.88)), at);
    canvas.draw_on_screen(plate(color).with_outline(1.5), at);
    canvas.draw_on_screen(text, at);
}
