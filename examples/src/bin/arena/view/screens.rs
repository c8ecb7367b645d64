//! Draws the title, the menus, and the banner before each wave.

use super::looks::{CYAN, GOLD, GREEN, NIGHT, PALE, RED, glow, lettering};
use crate::director::LULL_SECONDS;
use crate::menu::{self, Cursor};
use crate::prelude::*;

const HELP: &str =
    "WASD: fly    Space: missiles    Shift: dash    Esc: pause    F5: save    F9: load";

/// Over the gauges.
fn at(x: f32, y: f32) -> Transform2d {
    Transform2d::at(vec2(x, y)).with_depth(1.0)
}

/// Large letters, on a haze and over a streak of their colour.
fn headline(canvas: &mut Canvas, words: &str, size: f32, color: Color, y: f32) {
    let haze = glow(1200.0, 3.5 * size, color.with_alpha(0.45 * color.a));
    canvas.draw_on_screen(haze, at(0.0, y));
    canvas.draw_on_screen(glow(1400.0, 9.0, color), at(0.0, y - 0.65 * size));
    canvas.draw_on_screen(lettering(words, size, Color::WHITE.with_alpha(color.a)), at(0.0, y));
}

#[system(stage = Render)]
pub fn draw_banner(
    #[extra] director: &Director,
    #[extra] phase: &Phase,
    #[extra] canvas: &mut Canvas,
) {
    if *phase == Phase::Playing && director.clock < 0.0 {
        let opacity = (4.0 * (-director.clock).min(director.clock + LULL_SECONDS)).min(1.0);
        let number = format_args!("Wave {}", director.wave_number());
        canvas.draw_on_screen(lettering(number, 22.0, GOLD.with_alpha(opacity)), at(0.0, 210.0));
        headline(canvas, &director.wave().name, 52.0, CYAN.with_alpha(opacity), 160.0);
    }
}

#[system(stage = Render)]
pub fn draw_heading(#[extra] phase: &Phase, #[extra] score: &Score, #[extra] canvas: &mut Canvas) {
    let (heading, color) = match phase {
        Phase::Playing => return,
        Phase::Title => {
            let logo = Sprite::new("images/logo.png").with_scale(0.5);
            canvas.draw_on_screen(logo, at(-260.0, 170.0));
            let motto = Text::new("Outlast every wave. Your gun aims by itself.").with_size(19.0);
            canvas.draw_on_screen(motto, at(-270.0, 66.0));
            return canvas.draw_on_screen(lettering(HELP, 15.0, Color::WHITE), at(0.0, -335.0));
        }
        Phase::Paused => ("Paused", CYAN),
        Phase::Lost => ("Game over", RED),
        Phase::Won => ("Victory", GREEN),
    };
    canvas.draw_on_screen(Rectangle::new(canvas.size(), NIGHT.with_alpha(0.66)), at(0.0, 0.0));
    headline(canvas, heading, 88.0, color, 150.0);
    let record = if *phase != Phase::Paused && score.points >= score.best.max(1) {
        "    New best!"
    } else {
        ""
    };
    let result = format_args!("Score {}{record}", score.points);
    canvas.draw_on_screen(lettering(result, 24.0, GOLD), at(0.0, 52.0));
    if *phase == Phase::Paused {
        canvas.draw_on_screen(lettering(HELP, 15.0, PALE), at(0.0, -225.0));
    }
}

#[system(stage = Render)]
pub fn draw_choices(
    #[extra] phase: &Phase,
    #[extra] cursor: &Cursor,
    #[extra] canvas: &mut Canvas,
) {
    for (row, (name, _)) in menu::choices(*phase).iter().enumerate() {
        let button = menu::button(*phase, row);
        let Vec2 { x, y } = button.center();
        let slanted = Placement2d { y_axis: vec2(0.21, 1.0), ..at(x, y).world() };
        let plate = |color| Rectangle::new(button.size(), color).with_corner_radius(3.0);
        let (fill, edge, ink) = if row == *cursor {
            canvas.draw_on_screen(glow(780.0, 125.0, CYAN), at(x, y));
            (CYAN, Color::WHITE, NIGHT)
        } else {
            (NIGHT.with_alpha(0.7), CYAN.with_alpha(0.45), Color::WHITE)
        };
        canvas.draw_on_screen(plate(fill), slanted);
        canvas.draw_on_screen(plate(edge).with_outline(1.5), slanted);
        canvas.draw_on_screen(lettering(name, 24.0, ink), at(x, y));
    }
}
