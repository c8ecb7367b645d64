//! A basket with a sensor, which counts what is in it.

use crate::prelude::*;

pub(crate) const CENTRE: Vec2 = vec2(565.0, GROUND + 55.0);
const SIZE: Vec2 = vec2(124.0, 110.0);

#[derive(Alias)]
pub(crate) struct Contents(pub u32);

#[derive(Mangle)]
pub(crate) struct Sensor {
    transform: Transform2d,
    collider: Collider2d,
    contents: Contents,
}

pub(crate) fn build(world: &mut World<Yard>) {
    for x in [-1.0, 1.0].map(|side| side * (SIZE.x / 2.0 + 5.0)) {
        world.append_deferred(Prop::wall(CENTRE + Vec2::X * x, vec2(10.0, SIZE.y)));
    }
    // A little smaller, so that it doesn't count the walls and the ground.
    let collider = Collider2d::cuboid(SIZE - 4.0).with_sensor(true);
    let transform = Transform2d::at(CENTRE).with_depth(-1.0);
    world.append_deferred(Sensor { transform, collider, contents: Contents(0) });
}

/// A collision is sent to the rows concerned, so this hears only the sensor's.
#[system]
pub(crate) fn count(#[event] collision: &Collision2d, contents: &mut Contents) {
    match collision.phase {
        CollisionPhase::Enter => *contents += 1,
        CollisionPhase::Stay => {}
        CollisionPhase::Exit => *contents -= 1,
    }
}

#[system(stage = Render)]
pub(crate) fn draw(transform: &Transform2d, contents: &Contents, #[extra] canvas: &mut Canvas) {
    let (color, alpha) = (Color::hex(0x7bf1a8), if *contents > 0 { 1.0 } else { 0.25 });
    canvas.draw(Rectangle::new(SIZE, color.with_alpha(alpha * 0.35)), transform);
    let number = Text::formatted(contents).with_size(44.0).with_color(color.with_alpha(alpha));
    canvas.draw(number, transform);
}
