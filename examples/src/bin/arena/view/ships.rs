//! Draws what is on the field. Each system draws one feature, on everything that has it.

use mangle_core::prelude::*;
use mangle_render::{Canvas, Color};

use super::quad::{Quad, Quads};

use super::looks::{self, Look};
use super::{layer, shapes};
use crate::boss::Mount;
use crate::combat::{Flash, Health, MaxHealth, Shield, Team};
use crate::enemies::{Charge, Enemy};
use crate::guns::{Damage, Gun};
use crate::motion::{Heading, Lifetime, Position, Radius};
use crate::waves::EnemyKind;

#[system(stage = Render)]
pub(crate) fn draw_hull(
    look: &Look,
    position: &Position,
    heading: &Heading,
    radius: &Radius,
    flash: Option<&Flash>,
    lifetime: Option<&Lifetime>,
    #[extra] canvas: &mut Canvas,
) {
    let opacity = lifetime.map_or(1.0, |lifetime| lifetime.left.clamp(0.0, 1.0));
    let flash = 0.55 * flash.copied().unwrap_or(0.0);
    shapes::glow(canvas, *position, *radius * 2.0 + 10.0, look.color.with_alpha(0.22 * opacity));

    for plate in look.plates {
        let extreme = if plate.shade < 0.0 { Color::BLACK } else { Color::WHITE };
        let color = look.color.mix(extreme, plate.shade.abs()).mix(Color::WHITE, flash);
        let symmetric = plate.centre.y == 0.0 && plate.degrees == 0.0;
        for side in if symmetric { &[1.0][..] } else { &[1.0, -1.0] } {
            let centre = *position + heading.rotate(plate.centre * Vec2::new(1.0, *side));
            let angle = heading.to_angle() + side * plate.degrees.to_radians();
            let quad = Quad::new(centre, plate.size, color.with_alpha(opacity));
            canvas.quad(quad.rotated(angle).on_layer(layer::SHIPS));
        }
    }
}

#[system(stage = Render)]
pub(crate) fn draw_barrel(
    gun: &Gun,
    look: &Look,
    position: &Position,
    heading: &Heading,
    radius: &Radius,
    #[extra] canvas: &mut Canvas,
) {
    let aim = gun.aim.unwrap_or(*heading);
    let muzzle = *position + aim * (*radius + 6.0);
    let color = look.color.mix(Color::WHITE, 0.75);
    let width = radius.sqrt() * 1.1;
    canvas.quad(shapes::line(*position, muzzle, width, color).on_layer(layer::SHIPS));
    let hub = shapes::square(*position, width * 2.0, color).rotated(aim.to_angle());
    canvas.quad(hub.on_layer(layer::SHIPS));
}

#[system(stage = Render)]
pub(crate) fn draw_strut(
    _: &Mount,
    look: &Look,
    position: &Position,
    #[owner] centre: &Position,
    #[extra] canvas: &mut Canvas,
) {
    for (width, darkness) in [(11.0, 0.72), (3.0, 0.2)] {
        let color = look.color.mix(Color::BLACK, darkness);
        canvas.quad(shapes::line(*centre, *position, width, color).on_layer(layer::GLOW));
    }
}

#[system(stage = Render)]
pub(crate) fn draw_shield(
    shield: &Shield,
    position: &Position,
    radius: &Radius,
    #[extra] canvas: &mut Canvas,
) {
    let color = Color::hex(0x9fdcff).with_alpha((shield.seconds * 3.0).min(0.7));
    shapes::ring(canvas, *position, Vec2::X * (*radius + 17.0), 20, color);
}

#[system(stage = Render)]
pub(crate) fn draw_health_bar(
    _: &Enemy,
    health: &Health,
    max_health: &MaxHealth,
    look: &Look,
    position: &Position,
    radius: &Radius,
    #[extra] canvas: &mut Canvas,
) {
    if health < max_health {
        let above = *position + Vec2::Y * (*radius + 14.0);
        let frame = Quad::new(above, Vec2::new(*radius * 2.0, 3.0), look.color);
        shapes::bar(canvas, frame.on_layer(layer::LABELS), *health / *max_health);
    }
}

#[system(stage = Render)]
pub(crate) fn draw_charge_warning(
    charge: &Charge,
    look: &Look,
    position: &Position,
    #[extra] canvas: &mut Canvas,
) {
    let Some(wind_up) = charge.wind_up() else { return };
    const DASHES: u8 = 20;
    for index in (0..DASHES).map(f32::from) {
        let start = *position + charge.direction * (30.0 + 28.0 * index);
        let color = look.color.with_alpha(0.7 * wind_up * (1.0 - index / f32::from(DASHES)));
        let dash = shapes::line(start, start + charge.direction * 16.0, 2.0, color);
        canvas.quad(dash.additive().on_layer(layer::GLOW));
    }
}

#[system(stage = Render)]
pub(crate) fn draw_bullet(
    _: &Damage,
    team: &Team,
    position: &Position,
    heading: &Heading,
    #[extra] canvas: &mut Canvas,
) {
    let (color, length, width) = match team {
        Team::Player => (looks::PLAYER.color, 20.0, 4.0),
        Team::Enemies => (looks::ENEMY_FIRE, 11.0, 9.0),
    };
    let size = Vec2::new(length, width);
    for (behind, size, color) in [
        (length, size * Vec2::new(2.0, 0.6), color.with_alpha(0.25)),
        (0.0, size + 6.0, color.with_alpha(0.25)),
        (0.0, size, color),
        (-1.0, size * 0.55, Color::WHITE),
    ] {
        let quad = Quad::new(*position - *heading * behind, size, color);
        canvas.quad(quad.rotated(heading.to_angle()).on_layer(layer::BULLETS));
    }
}

#[system(stage = Render)]
pub(crate) fn draw_portal(
    kind: &EnemyKind,
    position: &Position,
    lifetime: &Lifetime,
    #[extra] canvas: &mut Canvas,
) {
    let (look, radius) = match kind {
        EnemyKind::Chaser => (looks::CHASER, 14.0),
        EnemyKind::Dart => (looks::DART, 16.0),
        EnemyKind::Gunner => (looks::GUNNER, 20.0),
        EnemyKind::Carrier => (looks::CARRIER, 32.0),
        EnemyKind::Boss => (looks::BOSS, 110.0),
    };
    let left = lifetime.fraction();
    let color = look.color.with_alpha(1.0 - 0.85 * left);
    for (turn, scale) in [(3.0, 1.0 + 1.5 * left), (-3.0, 1.0 - left)] {
        shapes::ring(canvas, *position, Vec2::from_angle(turn * left) * radius * scale, 4, color);
    }
}
