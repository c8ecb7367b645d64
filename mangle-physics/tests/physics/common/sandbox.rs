//! A game of saved and transient rows, under two orders of its types, and random edits to it.

use serde::{Deserialize, Serialize};

use super::all::*;

/// The collisions that a row has entered and not left: the other row, and whether it is an overlap.
#[derive(Alias, Clone, Default, Serialize, Deserialize)]
pub(super) struct Open(pub(super) Vec<(AnyHandle, bool)>);

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
pub(super) struct Fields {
    pub(super) transform: Transform,
    pub(super) body: Option<Body>,
    pub(super) collider: Option<Collider>,
    pub(super) colliders: Vec<Collider>,
    pub(super) joints: Vec<Joint>,
    pub(super) open: Open,
}

#[derive(Mangle, Clone, Serialize, Deserialize)]
pub(super) struct Anvil(#[mangle(compose)] Fields);

#[derive(Mangle, Clone, Serialize, Deserialize)]
pub(super) struct Barrel(#[mangle(compose)] Fields);

#[derive(Mangle)]
#[mangle(transient)]
pub(super) struct Debris(#[mangle(compose)] Fields);

#[derive(Clone, Copy)]
pub(super) enum Type {
    Anvil,
    Barrel,
    Debris,
}

#[derive(Mangle, Default)]
#[mangle(transient)]
pub(super) struct Session {
    pub(super) is_paused: bool,
    pub(super) heard: Vec<(AnyHandle, Collision)>,
}

fn playing(session: &Session) -> bool {
    !session.is_paused
}

/// Fails unless each collision is entered once, and left once.
#[system]
fn hear(#[event] it: &Collision, open: &mut Open, row: AnyHandle, #[extra] session: &mut Session) {
    session.heard.push((row, *it));
    let find = |other| open.iter().position(|&known| known == (other, it.is_overlap));
    // A collision with another registry's transient row goes on with one of this registry's.
    let is_stay = it.phase == CollisionPhase::Stay;
    let index = find(it.other).or_else(|| find(AnyHandle::default()).filter(|_| is_stay));
    match (it.phase, index) {
        (CollisionPhase::Enter, None) => open.push((it.other, it.is_overlap)),
        (CollisionPhase::Stay, Some(index)) => open[index].0 = it.other,
        (CollisionPhase::Exit, Some(index)) => drop(open.remove(index)),
        _ => panic!("{row:?} heard {it:?}, with {open:?} open"),
    }
}

#[derive(Schema)]
#[mangle(types(Anvil, Barrel, Debris), plugins(when(playing => PhysicsPlugin)))]
#[mangle(extra(Session), systems(hear))]
pub(super) struct Listed;

#[derive(Schema)]
#[mangle(types(Debris, Barrel, Anvil), plugins(when(playing => PhysicsPlugin)))]
#[mangle(extra(Session), systems(hear))]
pub(super) struct Reordered;

pub(super) trait Sandbox: Schema {
    /// One unit is a metre.
    fn empty() -> Registry<Self>;
    fn add(game: &mut Registry<Self>, of_type: Type, fields: Fields) -> AnyHandle;
    fn remove(game: &mut Registry<Self>, row: AnyHandle);
}

macro_rules! sandbox {
    ($($schema:ty),*) => {$(
        impl Sandbox for $schema {
            fn empty() -> Registry<Self> {
                let mut game = Registry::<Self>::default();
                game.extra_of_mut::<Physics>().unwrap().units_per_meter = 1.0;
                game
            }

            fn add(game: &mut Registry<Self>, of_type: Type, fields: Fields) -> AnyHandle {
                match of_type {
                    Type::Anvil => game.add(Anvil(fields)).into(),
                    Type::Barrel => game.add(Barrel(fields)).into(),
                    Type::Debris => game.add(Debris(fields)).into(),
                }
            }

            fn remove(game: &mut Registry<Self>, row: AnyHandle) {
                row.downcast::<Anvil>().map(|row| game.remove(row));
                row.downcast::<Barrel>().map(|row| game.remove(row));
                row.downcast::<Debris>().map(|row| game.remove(row));
            }
        }
    )*};
}

sandbox!(Listed, Reordered);

pub(super) fn fields(x: f32, y: f32, body: Body, collider: Collider) -> Fields {
    let Thing { transform, body, collider, .. } = thing(x, y, body, collider);
    Fields { transform, body, collider, ..Fields::default() }
}

/// Its top is at 0.
pub(super) fn floor() -> Fields {
    fields(0.0, -0.5, Body::fixed(), slab(60.0, 1.0))
}

pub(super) fn session<R: Sandbox>(game: &mut Registry<R>) -> &mut Session {
    game.extra_of_mut().unwrap()
}

/// The type, slot and generation, which are the same in both schemas.
fn name(row: AnyHandle) -> String {
    let types = [("Anvil", row.is::<Anvil>()), ("Barrel", row.is::<Barrel>())];
    let of_type = types.into_iter().find(|it| it.1).map_or("Debris", |it| it.0);
    format!("{of_type}({}", format!("{row:?}").rsplit(':').next().unwrap())
}

/// All rows, by their names.
pub(super) fn rows<R: Sandbox>(game: &Registry<R>) -> Vec<AnyHandle> {
    let mut rows: Vec<_> = game.iter::<(AnyHandle, &Open)>().map(|(row, _)| row).collect();
    rows.sort_by_cached_key(|&row| name(row));
    rows
}

/// Makes one change, in a space so small that most things touch. The floor is left alone.
pub(super) fn edit<R: Sandbox>(game: &mut Registry<R>, types: &[Type], dice: &mut fastrand::Rng) {
    let mut rows = rows(game);
    rows.retain(|&row| {
        game.peek::<&Transform>(row).unwrap().position != floor().transform.position
    });
    let spot = xy(dice.f32() * 4.0 - 2.0, dice.f32() * 2.0 + 0.4);
    let shapes = [slab(0.9, 0.8), Collider::ball(0.5), Collider::ball(0.7).with_sensor(true)];
    let odd =
        [Collider::ball(0.0), tables().remove(0).with_density(0.1), Collider::capsule(0.3, 1.0)];
    let shape = dice.choice(if dice.clone().u8(..4) == 0 { odd } else { shapes }).unwrap();
    let drift = Body::kinematic().with_velocity(xy(dice.f32() - 0.5, 0.0));
    let bodies = [
        Body::dynamic(),
        Body::dynamic(),
        Body::dynamic(),
        drift,
        Body::kinematic(),
        Body::fixed(),
    ];
    let body = dice.choice(bodies).unwrap();
    if rows.len() < dice.usize(4..14) {
        R::add(game, *dice.choice(types).unwrap(), fields(spot.x, spot.y, body, shape));
        return;
    }
    let (row, other) = (rows[dice.usize(..rows.len())], rows[dice.usize(..rows.len())]);
    match dice.u8(..12) {
        0 | 1 => game.find::<&mut Transform>(row).unwrap().position = spot,
        2 => *game.find::<&mut Option<Body>>(row).unwrap() = (dice.u8(..4) > 0).then_some(body),
        3 => *game.find::<&mut Option<Collider>>(row).unwrap() = Some(shape),
        4 => game.find::<&mut Vec<Collider>>(row).unwrap().push(shape.with_offset(spot * 0.3)),
        5 => game.find::<&mut Vec<Collider>>(row).unwrap().reverse(),
        6 | 7 => {
            let rope = Joint::rope(2.0).to_row(other, Vector::ZERO).with_collides(dice.bool());
            game.find::<&mut Vec<Joint>>(row).unwrap().insert(0, rope);
        }
        8 => _ = game.set_parent(row, other),
        9 => game.each::<&mut Body>(|body| body.apply_impulse(spot * 0.1)),
        _ => R::remove(game, row),
    }
}

/// All that a game can see, with rows by name.
pub(super) fn observe<R: Sandbox>(game: &mut Registry<R>) -> String {
    let (physics, all) = (game.extra_of::<Physics>().unwrap(), QueryFilter::default());
    let hit = physics.cast_ray(xy(0.3, 9.0), -Vector::Y, 20.0, all);
    let near = physics.rows_in(&Shape::Ball { radius: 1.5 }, xy(0.0, 1.0), all);
    let mut seen = format!("{:?}\n", hit.map(|hit| (hit.point, hit.normal)));
    for row in near.into_iter().chain(hit.map(|hit| hit.row)) {
        seen += &name(row);
    }
    for row in rows(game) {
        let (transform, body, joints) =
            game.peek::<(&Transform, Option<&Body>, &Vec<Joint>)>(row).unwrap();
        let broken: Vec<_> = joints.iter().map(|joint| joint.broken).collect();
        seen += &format!("\n{:?} {:?} {body:?} {broken:?}", transform.position, transform.rotation);
    }
    for (row, it) in std::mem::take(&mut session(game).heard) {
        let [row, other] = [row, it.other].map(name);
        seen += &format!("\n{row} {other} {:?} {} {:?}", it.phase, it.is_overlap, it.contact);
    }
    seen
}
