//! A game with a type for each way of having bodies and colliders.

use mangle_physics::CollisionPhase;
use serde::{Deserialize, Serialize};

use super::super::*;

pub(crate) const STEP: f32 = 1.0 / 60.0;

#[derive(Mangle, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Thing {
    pub(crate) transform: Transform,
    pub(crate) body: Option<Body>,
    pub(crate) collider: Option<Collider>,
    pub(crate) joints: Vec<Joint>,
    pub(crate) limbs: Vec<Limb>,
}

#[derive(Mangle, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Limb {
    pub(crate) transform: Transform,
    pub(crate) collider: Option<Collider>,
    pub(crate) joint: Option<Joint>,
    pub(crate) limbs: Vec<Limb>,
}

/// It hears no collision.
#[derive(Mangle, Clone, Serialize, Deserialize)]
pub(crate) struct Pebble {
    pub(crate) transform: Transform,
    pub(crate) body: Body,
    pub(crate) collider: Collider,
}

/// The joints make it hear collisions.
#[derive(Mangle, Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Hero {
    pub(crate) transform: Transform,
    pub(crate) collider: Option<Collider>,
    pub(crate) character: Option<Character>,
    pub(crate) joints: Vec<Joint>,
    pub(crate) limbs: Vec<Limb>,
}

/// A character with a body.
#[derive(Mangle, Clone, Serialize, Deserialize)]
pub(crate) struct Knight(
    pub(crate) Transform,
    pub(crate) Body,
    pub(crate) Collider,
    pub(crate) Character,
);

/// It has no transform.
#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Level {
    pub(crate) colliders: Vec<Collider>,
    pub(crate) limbs: Vec<Limb>,
    pub(crate) body: Option<Body>,
    pub(crate) pebbles: Vec<Pebble>,
}

#[derive(Mangle, Default)]
#[mangle(transient)]
pub(crate) struct Log {
    pub(crate) heard: Vec<(AnyHandle, Collision)>,
    /// The transforms of things in the last `Render` stage.
    pub(crate) drawn: Vec<Transform>,
    pub(crate) drawing_fails: bool,
    /// Where `PreRender` puts every thing.
    pub(crate) late_move: Option<Vector>,
}

#[system]
fn hear(#[event] collision: &Collision, _: &Vec<Joint>, row: AnyHandle, #[extra] log: &mut Log) {
    log.heard.push((row, *collision));
}

#[system(stage = PreRender)]
fn prepare(mut world: World<Game>) {
    world.extra_mut().drawn.clear();
    if let Some(position) = world.extra().late_move {
        world.each::<&mut Transform>(|transform| transform.position = position);
    }
}

#[system(stage = Render)]
fn draw(transform: &Transform, _: &Vec<Joint>, #[extra] log: &mut Log) -> Result<(), &'static str> {
    log.drawn.push(*transform);
    if log.drawing_fails { Err("no picture") } else { Ok(()) }
}

#[derive(Schema)]
#[mangle(types(Thing, Pebble, Level, Hero, Knight), plugins(PhysicsPlugin), extra(Log))]
#[mangle(systems(hear, prepare, draw))]
pub(crate) struct Game;

/// One unit is a metre, and there is no gravity.
pub(crate) fn new_game() -> Registry<Game> {
    let mut game = Registry::<Game>::default();
    (settings(&mut game).units_per_meter, settings(&mut game).gravity) = (1.0, Vector::ZERO);
    game
}

/// With gravity, and a floor whose top is at 0.
pub(crate) fn game_with_floor() -> (Registry<Game>, Handle<Thing>) {
    let mut game = new_game();
    settings(&mut game).gravity = xy(0.0, -10.0);
    let floor = game.add(thing(0.0, -0.5, Body::fixed(), slab(60.0, 1.0)));
    (game, floor)
}

pub(crate) fn slab(width: f32, height: f32) -> Collider {
    Collider::cuboid(Vector::splat(width).with_y(height))
}

pub(crate) fn thing(x: f32, y: f32, body: impl Into<Option<Body>>, collider: Collider) -> Thing {
    let (transform, body, collider) = (Transform::at(xy(x, y)), body.into(), Some(collider));
    Thing { transform, body, collider, ..Thing::default() }
}

/// One metre across.
pub(crate) fn ball(x: f32, y: f32) -> Thing {
    thing(x, y, Body::dynamic(), Collider::ball(0.5))
}

/// One metre across, and one kilogram.
pub(crate) fn block(x: f32, y: f32) -> Thing {
    thing(x, y, Body::dynamic(), slab(1.0, 1.0))
}

pub(crate) fn limb(x: f32, y: f32, collider: Collider) -> Limb {
    Limb { transform: Transform::at(xy(x, y)), collider: Some(collider), ..Limb::default() }
}

#[track_caller]
pub(crate) fn run(game: &mut Registry<Game>, steps: u32) {
    for _ in 0..steps {
        game.process(STEP).unwrap();
    }
}

pub(crate) fn physics(game: &Registry<Game>) -> &Physics {
    game.extra_of().unwrap()
}

pub(crate) fn settings(game: &mut Registry<Game>) -> &mut Physics {
    game.extra_of_mut().unwrap()
}

/// Of bodies, colliders and joints.
pub(crate) fn counts(game: &Registry<Game>) -> [usize; 3] {
    let physics = physics(game);
    [physics.body_count(), physics.collider_count(), physics.joint_count()]
}

pub(crate) fn position(game: &Registry<Game>, thing: Handle<Thing>) -> Vector {
    game.get(thing).unwrap().transform.position
}

/// About z.
pub(crate) fn angle(game: &Registry<Game>, thing: Handle<Thing>) -> f32 {
    let x_axis = game.get(thing).unwrap().transform.local().x_axis;
    x_axis.y.atan2(x_axis.x)
}

pub(crate) fn body(game: &Registry<Game>, thing: Handle<Thing>) -> &Body {
    game.peek::<&Body>(thing).unwrap()
}

pub(crate) fn body_mut(game: &mut Registry<Game>, thing: Handle<Thing>) -> &mut Body {
    game.find::<&mut Body>(thing).unwrap()
}

pub(crate) fn collider_mut(game: &mut Registry<Game>, thing: Handle<Thing>) -> &mut Collider {
    game.find::<&mut Collider>(thing).unwrap()
}

pub(crate) fn transform_mut(game: &mut Registry<Game>, thing: Handle<Thing>) -> &mut Transform {
    game.get_mut(thing).unwrap().transform
}

/// What a thing has heard since this was last asked, but for `Stay`.
pub(crate) fn changes(game: &mut Registry<Game>, thing: Handle<Thing>) -> Vec<Collision> {
    let heard = game.extra_mut().heard.extract_if(.., |(row, _)| *row == thing);
    heard.map(|(_, collision)| collision).filter(|it| it.phase != CollisionPhase::Stay).collect()
}

pub(crate) fn phases(game: &mut Registry<Game>, thing: Handle<Thing>) -> Vec<CollisionPhase> {
    changes(game, thing).iter().map(|collision| collision.phase).collect()
}

#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

#[track_caller]
pub(crate) fn assert_at(found: Vector, x: f32, y: f32, tolerance: f32) {
    assert!(found.abs_diff_eq(xy(x, y), tolerance), "{found} is not ({x}, {y})");
}
