//! Gauges, score and messages.

use mangle_core::prelude::*;
use mangle_render::{Canvas, Color};

use super::quad::{Quad, Quads};

use super::font::Label;
use super::{layer, looks, shapes};
use crate::combat::{Flash, Health, MaxHealth};
use crate::director::{Director, LULL_SECONDS};
use crate::missiles::Launcher;
use crate::motion::FIELD;
use crate::player::Pilot;
use crate::score::Score;
use crate::session::Phase;

const TEXT: Color = Color::hex(0xe6eeff);
const DIM: Color = Color::hex(0x7484b4);
const GOLD: Color = Color::hex(0xffd23f);
/// The height of the middle of the margin above the field.
const TOP: f32 = FIELD.y + 27.0;

#[system(stage = Render)]
pub(crate) fn draw_gauges(
    pilot: &Pilot,
    launcher: &Launcher,
    health: &Health,
    max_health: &MaxHealth,
    flash: &Flash,
    #[extra] canvas: &mut Canvas,
) {
    let hull = *health / *max_health;
    let hull_color = if hull > 0.3 { looks::REPAIR.color } else { looks::ENEMY_FIRE };
    let when_full = |charge: f32, color| if charge >= 1.0 { color } else { DIM };
    let (missiles, dash) = (launcher.charge(), pilot.dash_charge());
    for (name, left, width, fraction, color) in [
        ("Hull", -FIELD.x, 300.0, hull, hull_color),
        ("Space: missiles", -90.0, 130.0, missiles, when_full(missiles, looks::FIRE)),
        ("Shift: dash", 350.0, 130.0, dash, when_full(dash, looks::FIREPOWER.color)),
    ] {
        let end = Label::left(Vec2::new(left, -TOP), 2.0, DIM).draw(canvas, name);
        let frame =
            Quad::new(Vec2::new(end + 14.0 + width / 2.0, -TOP), Vec2::new(width, 14.0), color);
        shapes::bar(canvas, frame.on_layer(layer::HUD), fraction);
    }
    if *flash > 0.0 {
        let wince = Quad::new(Vec2::ZERO, FIELD * 2.0, looks::ENEMY_FIRE.with_alpha(0.15 * *flash));
        canvas.quad(wince.on_layer(layer::BACKDROP));
    }
}

#[system(stage = Render)]
pub(crate) fn draw_score(#[extra] score: &Score, #[extra] canvas: &mut Canvas) {
    let points = format!("{:06}", score.points);
    let end = Label::left(Vec2::new(-FIELD.x, TOP), 4.0, TEXT).draw(canvas, &points);
    if score.multiplier() > 1 {
        let multiplier = format!("x{}", score.multiplier());
        Label::left(Vec2::new(end + 18.0, TOP), 3.0, GOLD).draw(canvas, &multiplier);
    }
    let best = format!("Best {:06}", score.best);
    Label::right(Vec2::new(FIELD.x, TOP), 2.0, DIM).draw(canvas, &best);
}

#[system(stage = Render)]
pub(crate) fn draw_wave(
    #[extra] director: &Director,
    #[extra] phase: &Phase,
    #[extra] canvas: &mut Canvas,
) {
    let name = &director.wave().name;
    let progress = format!("Wave {}/{}", director.wave_number(), director.wave_count());
    Label::centred(Vec2::Y * TOP, 2.0, TEXT).draw(canvas, &format!("{progress}: {name}"));

    if *phase == Phase::Playing && director.clock < 0.0 {
        let opacity = 4.0 * (-director.clock).min(director.clock + LULL_SECONDS);
        Label::centred(Vec2::Y * 200.0, 3.0, GOLD.with_alpha(opacity)).draw(canvas, &progress);
        Label::centred(Vec2::Y * 150.0, 6.0, TEXT.with_alpha(opacity)).draw(canvas, name);
    }
}

#[system(stage = Render)]
pub(crate) fn draw_phase(
    #[extra] phase: &Phase,
    #[extra] score: &Score,
    #[extra] canvas: &mut Canvas,
) {
    const HELP: &[&str] = &[
        "WASD or arrows: fly. Your gun fires by itself.",
        "Space: homing missiles. Shift: dash through anything.",
        "Kill without being hit to multiply your score.",
        "P: pause. R: restart. Escape: quit.",
    ];
    let result = format!("Score {}", score.points);
    let (title, color, prompt, notes) = match phase {
        Phase::Playing => return,
        Phase::Title => ("Arena", looks::PLAYER.color, "Press Enter", HELP),
        Phase::Paused => ("Paused", looks::GUNNER.color, "Press P to go on", HELP),
        Phase::Lost => ("Game over", looks::ENEMY_FIRE, &*result, &["Enter: try again"][..]),
        Phase::Won => ("Victory", looks::REPAIR.color, &*result, &["Enter: play again"][..]),
    };

    let veil = Quad::new(Vec2::ZERO, FIELD * 2.0, Color::hex(0x05060f).with_alpha(0.62));
    canvas.quad(veil.on_layer(layer::HUD));
    Label::centred(Vec2::new(6.0, 94.0), 14.0, color.mix(Color::BLACK, 0.7)).draw(canvas, title);
    Label::centred(Vec2::Y * 100.0, 14.0, color).draw(canvas, title);
    Label::centred(Vec2::Y * -10.0, 4.0, TEXT).draw(canvas, prompt);
    for (row, note) in (0_u8..).zip(notes) {
        Label::centred(Vec2::Y * (-80.0 - 30.0 * f32::from(row)), 2.0, DIM).draw(canvas, note);
    }
}
