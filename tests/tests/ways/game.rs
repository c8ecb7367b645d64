//! Types with fields of every size and alignment, and systems with every kind of parameter.

use std::cell::Cell;

use mangle_core::glam::DVec3;
use mangle_core::prelude::*;

macro_rules! aliases {
    ($($name:ident($inner:ty)),*) => {$(
        #[derive(Alias, Clone, Copy, Debug)]
        pub(crate) struct $name(pub(crate) $inner);
    )*};
}

aliases! {
    Place(Vec3), Speed(Vec3), Goal(Vec2), Heat(f32), Mass(f64), Tint([u8; 3]), Steps([u16; 3]),
    Colour(Vec4), Orbit(DVec3), Wind(Vec2), Stormy(bool), Mood(Temper), Fuse(u32)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Temper {
    Calm,
    Cross,
    Wild,
}

/// Padding, a pointer, and a number of words that isn't a multiple of 4.
#[derive(Mangle, Clone, Copy, Debug)]
#[mangle(leaf)]
pub(crate) struct Label {
    pub(crate) text: &'static str,
    pub(crate) is_shown: bool,
    pub(crate) size: Vec2,
    pub(crate) turn: u16,
    pub(crate) offset: Vec3,
}

/// The largest field that lanes take.
#[derive(Mangle, Clone, Copy, Debug)]
#[mangle(leaf)]
pub(crate) struct Pose {
    pub(crate) now: Mat4,
    pub(crate) before: Mat4,
}

/// Written through a shared reference.
#[derive(Mangle, Clone, Debug)]
#[mangle(leaf)]
pub(crate) struct Tally {
    pub(crate) seen: Cell<u32>,
    pub(crate) limit: f32,
}

#[derive(Mangle, Clone, Copy, Debug)]
pub(crate) struct Frozen;

#[derive(Mangle, Clone, Debug)]
pub(crate) struct Body {
    pub(crate) place: Place,
    pub(crate) speed: Speed,
}

#[derive(Mangle, Clone, Debug)]
pub(crate) struct Ball {
    #[mangle(compose)]
    pub(crate) body: Body,
    pub(crate) heat: Heat,
    pub(crate) mood: Mood,
    pub(crate) fuse: Fuse,
}

/// A ball's fields in other columns, so that the two share loops.
#[derive(Mangle, Clone, Debug)]
pub(crate) struct Twin {
    pub(crate) fuse: Fuse,
    pub(crate) name: String,
    pub(crate) mood: Mood,
    pub(crate) speed: Speed,
    pub(crate) heat: Heat,
    pub(crate) place: Place,
}

#[derive(Mangle, Clone, Debug)]
pub(crate) struct Drone {
    #[mangle(compose)]
    pub(crate) body: Body,
    pub(crate) goal: Option<Goal>,
    pub(crate) heat: Option<Heat>,
    pub(crate) frozen: Option<Frozen>,
    pub(crate) mass: Mass,
    pub(crate) orbit: Orbit,
}

#[derive(Mangle, Clone, Debug)]
pub(crate) struct Sign {
    pub(crate) label: Label,
    pub(crate) pose: Pose,
    pub(crate) tint: Tint,
    pub(crate) steps: Steps,
    pub(crate) colour: Colour,
    pub(crate) goal: Goal,
    pub(crate) tally: Tally,
    pub(crate) heat: Heat,
    pub(crate) sparks: Vec<Spark>,
}

#[derive(Mangle, Clone, Debug)]
pub(crate) struct Spark {
    pub(crate) heat: Heat,
}

#[derive(Mangle, Clone, Default)]
pub(crate) struct Weather {
    pub(crate) wind: Option<Wind>,
    pub(crate) stormy: Option<Stormy>,
    pub(crate) floor: f32,
}

pub(crate) struct Blast {
    pub(crate) centre: Vec3,
    pub(crate) radius: f32,
}

#[system]
pub(crate) fn fall(speed: &mut Speed, mass: Option<&Mass>, _: Without<Frozen>, delta: Delta) {
    speed.y -= mass.map_or(9.8, |mass| *mass as f32) * delta.seconds();
}

#[system(when = |stormy: &Stormy| **stormy)]
pub(crate) fn toss(speed: &mut Speed, #[extra] wind: &Wind) {
    if speed.length_squared() < 900.0 {
        *speed += wind.extend(0.5);
    }
}

#[system]
pub(crate) fn seek(place: &Place, speed: &mut Speed, goal: &Goal) {
    *speed += (goal.extend(0.0) - *place).normalize_or_zero();
    *speed = speed.clamp_length_max(40.0);
}

#[system]
pub(crate) fn fly(place: &mut Place, speed: &mut Speed, #[extra] weather: &Weather, delta: Delta) {
    *place += *speed * delta.seconds();
    if place.y < weather.floor {
        (place.y, speed.y) = (weather.floor, speed.y.abs().sqrt());
    }
}

/// Panics half-way through a row, after one write and before another.
#[system]
pub(crate) fn burn(fuse: &mut Fuse, speed: &mut Speed) {
    speed.x = speed.x * 0.5 + 1.0;
    if *fuse == 0 {
        // Unlike `panic!`, this prints nothing.
        std::panic::resume_unwind(Box::new("burnt"));
    }
    *fuse -= 1;
}

#[system]
pub(crate) fn brood(mood: &mut Mood, speed: &Speed, heat: &mut Heat, _: Live) {
    *mood = match *mood {
        Temper::Calm if speed.z > 0.0 => Temper::Cross,
        Temper::Cross if *heat > 1.0 => Temper::Wild,
        Temper::Wild => Temper::Calm,
        same => same,
    };
    *heat = (*heat + speed.z).clamp(-50.0, 50.0).floor();
}

#[system]
pub(crate) fn circle(orbit: &mut Orbit, mass: &Mass, goal: &mut Option<Goal>) {
    *orbit = orbit.cross(DVec3::new(0.1, *mass, 0.3)).normalize_or(DVec3::X);
    if orbit.x > 0.5 {
        *goal = goal.xor(Some(Goal(orbit.truncate().as_vec2())));
    }
}

#[system]
pub(crate) fn relabel(label: &mut Label, goal: &Goal, tint: &mut Tint, steps: &mut Steps) {
    if goal.x > label.size.x {
        *label = Label { text: "far", is_shown: !label.is_shown, size: *goal * 0.5, ..*label };
    }
    label.offset.z += label.text.len() as f32;
    label.turn = label.turn.wrapping_add(steps[2]);
    *tint = [tint[1], tint[2], tint[0] ^ u8::from(label.is_shown)];
    *steps = [steps[2], steps[0].wrapping_add(tint[0].into()), steps[1]];
}

#[system]
pub(crate) fn paint(colour: &mut Colour, pose: &mut Pose, label: &Label) {
    *colour = (*colour * 0.75 + label.offset.extend(label.size.y)).yzwx();
    pose.before = pose.now;
    pose.now.w_axis += *colour;
}

#[system]
pub(crate) fn cool(heat: &mut Heat, #[owner] owner: Option<&Goal>, #[extra] wind: Option<&Wind>) {
    *heat = heat.mul_add(0.9, owner.or(wind).map_or(0.25, |way| way.x));
}

#[system(stage = PostUpdate)]
pub(crate) fn count(tally: &Tally, heat: &Heat) {
    if *heat < tally.limit {
        tally.seen.update(|seen| seen + 1);
    }
}

#[system]
pub(crate) fn feel(
    #[event] blast: &Blast,
    place: &Place,
    speed: &mut Speed,
    heat: Option<&mut Heat>,
) {
    let away = *place - blast.centre;
    if away.length() < blast.radius {
        *speed += away / blast.radius;
        heat.into_iter().for_each(|heat| *heat += 1.0);
    }
}

/// Queues some rows for dropping, which `brood` then skips.
#[system]
pub(crate) fn cull(fuse: &Fuse, mut cx: Context<Game>) {
    if is_culled(*fuse) {
        cx.drop_deferred(cx.handle());
    }
}

pub(crate) fn is_culled(fuse: u32) -> bool {
    fuse % 1000 == 999
}

#[derive(Schema)]
#[mangle(types(Ball, Twin, Drone, Sign), extra(Weather))]
#[mangle(systems(
    cull, fall, toss, seek, fly, burn, brood, circle, relabel, paint, cool, count, feel
))]
pub(crate) struct Game;
