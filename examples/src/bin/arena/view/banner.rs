//! Draws the banner before each wave.

use super::looks::{CYAN, GOLD, glow, lettering};
use crate::director::LULL_SECONDS;
use crate::prelude::*;

#[system(stage = Render, when = Phase::Playing)]
pub fn draw(#[extra] director: &Director, #[extra] canvas: &mut Canvas) {
    if director.clock < 0.0 {
        let opacity = (4.0 * (-director.clock).min(director.clock + LULL_SECONDS)).min(1.0);
        let (number, name) =
            (format_args!("Wave {}", director.wave_number()), &director.wave().name);
        let at = |y| Transform2d::at(vec2(0.0, y)).with_depth(1.0);
        canvas.draw_on_screen(lettering(number, 22.0, GOLD.with_alpha(opacity)), at(210.0));
        canvas.draw_on_screen(glow(1200.0, 182.0, CYAN.with_alpha(0.45 * opacity)), at(160.0));
        canvas.draw_on_screen(glow(1400.0, 9.0, CYAN.with_alpha(opacity)), at(126.0));
        canvas.draw_on_screen(lettering(name, 52.0, Color::WHITE.with_alpha(opacity)), at(160.0));
    }
}
