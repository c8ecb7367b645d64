//! The score and the gauges, on the screen's layer, and the marks that enemies wear.

use super::looks::{CYAN, GOLD, GREEN, NIGHT, ORANGE, PALE, RED, lettering};
use crate::boss::{Boss, Turret};
use crate::enemies::Charge;
use crate::missiles::Launcher;
use crate::outposts::Feeds;
use crate::prelude::*;

#[derive(Mangle, Clone, Copy, Serialize, Deserialize)]
pub enum Readout {
    Score,
    Multiplier,
    Wave,
    Best,
}

#[data]
pub struct Label(Transform2d, OnScreen, Text, Readout);

/// Hiding it hides all that it owns.
#[data]
pub struct Hud([Label; 4], Option<Hidden>);

#[system(stage = Init)]
pub fn build(mut cx: Context<Arena>) {
    let labels = [
        (Readout::Score, Anchor::LEFT, 24.0, 30.0, Color::WHITE),
        (Readout::Multiplier, Anchor::LEFT, 192.0, 22.0, GOLD),
        (Readout::Wave, Anchor::CENTER, 0.0, 17.0, Color::WHITE),
        (Readout::Best, Anchor::RIGHT, -24.0, 17.0, PALE),
    ];
    let labels = labels.map(|(readout, side, x, size, color)| {
        let text = lettering("".into(), size, color).with_anchor(side);
        Label(Transform2d::at(vec2(x, -25.0)), OnScreen(Anchor(side.0.with_y(0.5))), text, readout)
    });
    cx.append_deferred(Hud(labels, None));
}

/// The title has no labels, fence or level. The editor runs no `PostUpdate`, and so shows them.
#[system(stage = PostUpdate)]
pub fn reveal(hidden: &mut Option<Hidden>, _: Root, #[extra] phase: &States<Phase>) {
    *hidden = phase.contains(Phase::Title).then_some(Hidden);
}

#[system]
pub fn write(
    readout: &Readout,
    text: &mut Text,
    #[extra] score: &Score,
    #[extra] director: &Director,
) {
    let (number, count) = (director.wave_number(), director.wave_count());
    match readout {
        Readout::Score => text.set(format_args!("{:06}", score.points)),
        Readout::Multiplier => text.set(format_args!("×{}", score.multiplier())),
        Readout::Wave => text.set(format_args!("Wave {number}/{count}  {}", director.wave().name)),
        Readout::Best => text.set(format_args!("Best {:06}", score.best)),
    }
}

/// A row of slanted cells, lit from the left.
#[data]
pub struct Meter {
    cells: u8,
    full: f32,
    color: Color,
}

impl Draw for Meter {
    fn draw(&self, canvas: &mut Canvas, at: Placement2d) {
        let slanted = at * Placement2d { y_axis: vec2(0.4, 1.0), ..Placement2d::IDENTITY };
        for cell in (0..self.cells).map(f32::from) {
            let lit = (self.full * f32::from(self.cells) - cell).clamp(0.0, 1.0);
            let color = self.color.mix(NIGHT, 0.8 * (1.0 - lit));
            let place = slanted * Placement2d::from(Vec2::X * 14.0 * (cell + 0.5));
            canvas.draw(Rectangle::new(vec2(11.0, 15.0), color), place);
        }
    }
}

#[system(stage = Render)]
pub fn draw_gauges(
    pilot: &Pilot,
    launcher: &Launcher,
    health: &Health,
    max_health: &MaxHealth,
    #[extra] canvas: &mut Canvas,
) {
    let hull = *health / *max_health;
    for (name, x, cells, full, color) in [
        ("Hull", -554.0, 20, hull, if hull > 0.3 { GREEN } else { RED }),
        ("Missiles", 278.0, 8, launcher.charge(), ORANGE),
        ("Dash", 504.0, 8, pilot.dash_charge(), CYAN),
    ] {
        let at = canvas.screen().point(Anchor::BOTTOM) + vec2(x, 25.0);
        let label = lettering(name, 15.0, if full >= 1.0 { Color::WHITE } else { PALE });
        canvas.draw_on_screen(label.with_anchor(Anchor::RIGHT), at - Vec2::X * 10.0);
        canvas.draw_on_screen(Meter { cells, full, color }, at);
    }
    let at = canvas.screen().point(Anchor::BOTTOM) + vec2(-44.0, 25.0);
    canvas.draw_on_screen(lettering("F5: save    F9: load", 13.0, PALE), at);
}

#[system(stage = Render)]
pub fn draw_boss_meter(turrets: &Vec<Turret>, health: &Health, #[extra] canvas: &mut Canvas) {
    let at = canvas.screen().point(Anchor::TOP) + vec2(-252.0, -49.0);
    let meter = Meter { cells: 36, full: Boss::strength(*health, turrets), color: RED };
    canvas.draw_on_screen(meter, Transform2d::at(at).with_scale(vec2(1.0, 0.7)));
}

/// A part of every hull. The schema lists `draw_each::<Meter>`, so it is drawn as a sprite is.
#[data]
pub struct HealthBar(Transform2d, Meter, Option<Hidden>);

impl HealthBar {
    pub fn new(radius: f32) -> Self {
        let over = Transform2d::at(vec2(-radius, radius + 20.0)).with_depth(depth::LABELS);
        let meter = Meter { cells: (radius / 3.0) as u8, full: 1.0, color: GOLD };
        Self(over.with_scale(vec2(0.45, 0.3)).with_inherits(Inherit::Position), meter, Some(Hidden))
    }
}

#[system]
pub fn show_damage(
    meter: &mut Meter,
    hidden: &mut Option<Hidden>,
    #[owner] team: &Team,
    #[owner] health: &Health,
    #[owner] max_health: &MaxHealth,
) {
    meter.full = *health / *max_health;
    *hidden = (meter.full >= 1.0 || *team == Team::Player).then_some(Hidden);
}

#[system(stage = Render)]
pub fn draw_charge_warning(charge: &Charge, transform: &Transform2d, #[extra] canvas: &mut Canvas) {
    let Some(wind_up) = charge.wind_up() else { return };
    for start in (1..=20_u8).map(|index| f32::from(index) * 28.0) {
        let color = GOLD.with_alpha(0.8 * wind_up * (1.0 - start / 600.0));
        let dash =
            Line::new(charge.direction * start, charge.direction * (start + 15.0), 2.0, color);
        canvas.draw(dash, Transform2d::at(transform.position).with_depth(depth::FLOOR));
    }
}

/// A beam from each dynamo to the turret that it shields.
#[system(stage = Render)]
pub fn draw_beam(
    pad: &Feeds,
    from: &Transform2d,
    rows: Query<&Transform2d>,
    #[extra] canvas: &mut Canvas,
) {
    let Some(to) = rows.get(*pad) else { return };
    let (from, to) = (from.world_position(), to.world_position());
    for (width, alpha) in [(7.0, 0.16), (1.5, 0.8)] {
        let beam = Line::new(from, to, width, CYAN.with_alpha(alpha));
        canvas.draw(beam, Transform2d::IDENTITY.with_depth(depth::LEVEL + 0.2));
    }
}
