//! A plank on a hinge with limits. A weight falls on one end, and throws a ball off the other.

use crate::prelude::*;
use crate::props::Countdown;

pub(crate) const PIVOT: Vec2 = vec2(320.0, GROUND + 52.0);
/// How far it tips each way, in radians.
pub(crate) const TILT: f32 = 0.3;

#[derive(Mangle)]
pub(crate) struct Seesaw {
    #[mangle(compose)]
    plank: Prop,
    hinge: Joint2d,
    lips: [Lip; 2],
}

/// An owned part's collider is a piece of its owner's body.
#[derive(Mangle)]
struct Lip(Transform2d, Collider2d, Paint);

#[derive(Mangle)]
pub(crate) struct Weight {
    #[mangle(compose)]
    prop: Prop,
    countdown: Countdown,
}

pub(crate) fn build(world: &mut World<Yard>) {
    let mut plank = Prop::dynamic(PIVOT, Collider2d::cuboid(vec2(270.0, 12.0)), Paint::WOOD);
    plank.transform.rotation = TILT;
    let seat = plank.transform.world().point(vec2(-113.0, 20.0));
    let hinge = Joint2d::limited_hinge(-TILT, TILT).to_world(PIVOT);
    let lips = [-131.0, 131.0].map(|x| {
        Lip(Transform2d::at(vec2(x, 14.0)), Collider2d::cuboid(vec2(8.0, 18.0)), Paint::WOOD)
    });
    world.append_deferred(Seesaw { plank, hinge, lips });
    world.append_deferred(Prop::rubber_ball(seat));

    let collider = Collider2d::cuboid(Vec2::splat(46.0)).with_mass(3.0);
    let prop = Prop::fixed(PIVOT + vec2(85.0, 255.0), collider, Paint::IRON);
    world.append_deferred(Weight { prop, countdown: Countdown(0.8) });
}

/// The trestle is only a picture: the hinge is what holds the plank up.
#[system(stage = Render)]
pub(crate) fn draw(#[extra] canvas: &mut Canvas) {
    for x in [-26.0, 26.0] {
        let leg = Line::new(PIVOT, vec2(PIVOT.x + x, GROUND - 4.0), 8.0, Paint::CONCRETE.0);
        canvas.draw(leg, Transform2d::IDENTITY.with_depth(-1.0));
    }
}
