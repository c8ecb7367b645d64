//! A wrecking ball, on a rope that is tied to the world.

use crate::prelude::*;
use crate::props::Countdown;

pub(crate) const HOOK: Vec2 = vec2(-270.0, 150.0);
pub(crate) const ROPE: f32 = 315.0;
pub(crate) const RADIUS: f32 = 36.0;

#[derive(Mangle)]
pub(crate) struct WreckingBall {
    #[mangle(compose)]
    prop: Prop,
    rope: Joint2d,
    countdown: Countdown,
}

pub(crate) fn build(world: &mut World<Yard>) {
    let swing = -1.15;
    let position = HOOK + Vec2::from_angle(swing).rotate(Vec2::NEG_Y) * (ROPE + RADIUS);
    let mut prop = Prop::fixed(position, Collider2d::ball(RADIUS).with_mass(8.0), Paint::IRON);
    prop.transform.rotation = swing;
    prop.body.damping = 0.15;
    let rope = Joint2d::rope(ROPE).with_anchor(Vec2::Y * RADIUS).to_world(HOOK);
    world.append_deferred(WreckingBall { prop, rope, countdown: Countdown(1.0) });
}

/// The crane is only a picture.
#[system(stage = Render)]
pub(crate) fn draw(#[extra] canvas: &mut Canvas) {
    let (mast, behind) = (-470.0, Transform2d::IDENTITY.with_depth(-1.0));
    let mut bar = |from, to, width| {
        canvas.draw(Line::new(from, to, width, Color::hex(0xb8923f)).with_round_ends(true), behind);
    };
    for (from, to, bays) in [
        (vec2(mast, GROUND), vec2(mast, HOOK.y + 24.0), 18),
        (vec2(mast - 90.0, HOOK.y + 12.0), HOOK + 12.0, 12),
    ] {
        let (side, bay) = ((to - from).normalize().perp() * 12.0, (to - from) / bays as f32);
        for side in [side, -side] {
            bar(from + side, to + side, 3.5);
            bar(to, to + side, 3.5);
        }
        for n in 0..bays {
            let (start, side) = (from + bay * n as f32, if n % 2 == 0 { side } else { -side });
            bar(start + side, start + bay - side, 1.5);
        }
    }
    let peak = vec2(mast, HOOK.y + 80.0);
    for (x, width) in [(mast - 88.0, 1.0), (mast - 12.0, 3.0), (mast + 12.0, 3.0), (HOOK.x, 1.0)] {
        bar(peak, vec2(x, HOOK.y + 24.0), width);
    }
    let ballast = Rectangle::new(vec2(44.0, 44.0), Paint::CONCRETE.0).with_corner_radius(3.0);
    canvas.draw(ballast, vec2(mast - 76.0, HOOK.y + 6.0));
}
