//! A game with a type of row for each effect.

use serde::{Deserialize, Serialize};

pub(crate) use crate::support::*;

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Thing {
    pub(crate) transform: Transform2d,
    pub(crate) emitter: Option<Emitter2d>,
    pub(crate) nine_slice: Option<NineSlice>,
    pub(crate) polygon: Option<Polygon>,
    pub(crate) mesh: Option<Mesh2d>,
    pub(crate) sprite: Option<Sprite>,
    pub(crate) on_screen: Option<OnScreen>,
    pub(crate) hidden: Option<Hidden>,
    pub(crate) parts: Vec<Thing>,
}

/// How many `EmitterFinished` events there have been.
#[derive(Alias, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Endings(pub(crate) u32);

#[system]
fn count_endings(#[event] _: &EmitterFinished, _: &Emitter2d, #[extra] endings: &mut Endings) {
    *endings += 1;
}

#[derive(Schema)]
#[mangle(types(Thing), systems(count_endings), extra(Endings), plugins(RenderPlugin))]
pub(crate) struct Flat;

pub(crate) type Game = Registry<Flat>;

pub(crate) fn thing(emitter: Emitter2d) -> Thing {
    Thing { emitter: Some(emitter), ..Thing::default() }
}

pub(crate) fn game_of(thing: Thing) -> (Game, Handle<Thing>) {
    let mut game = Game::default();
    let row = game.add(thing);
    (game, row)
}

pub(crate) fn emitter(game: &mut Game, row: Handle<Thing>) -> &mut Emitter2d {
    game.find::<&mut Emitter2d>(row).unwrap()
}

pub(crate) fn transform(game: &mut Game, row: Handle<Thing>) -> &mut Transform2d {
    game.find::<&mut Transform2d>(row).unwrap()
}

/// Runs a frame with no driver, and counts its quads.
pub(crate) fn quads_after(game: &mut Game, seconds: f32) -> usize {
    game.process(seconds).unwrap();
    game.extra_of::<Canvas>().unwrap().quad_count()
}

pub(crate) fn picture_after<R: Schema>(game: &mut Registry<R>, seconds: f32) -> Image {
    let mut runner = start(game);
    runner.step(seconds).unwrap();
    runner.screenshot().unwrap()
}

/// Runs a frame with no driver, and gives the bounds of what a row drew.
pub(crate) fn bounds_after(game: &mut Game, row: Handle<Thing>, seconds: f32) -> Option<Rect> {
    game.extra_of_mut::<Canvas>().unwrap().set_pickable(true);
    game.process(seconds).unwrap();
    game.extra_of::<Canvas>().unwrap().bounds(row)
}

/// One particle that stands still for four seconds.
pub(crate) fn dot() -> Emitter2d {
    Emitter2d::one_shot(1).with_speed(0.0).with_spread(0.0).with_life(4.0)
}

pub(crate) fn is_lit(pixel: Pixel) -> bool {
    pixel != BLACK
}

pub(crate) fn pixel_centers() -> impl Iterator<Item = Vec2> {
    (0..SIDE * SIDE).map(|it| uvec2(it % SIDE, it / SIDE).as_vec2() + 0.5 - SIDE as f32 / 2.0)
}

/// A sheet of two cells: red over green, and then blue.
pub(crate) fn two_cells<R: Schema>(game: &Registry<R>) -> (Asset<Image>, SpriteSheet) {
    let pixels = image(&[[RED, RED, BLUE, BLUE], [GREEN, GREEN, BLUE, BLUE]]);
    (assets(game).insert("cells", pixels), SpriteSheet::new(2, 2, 2))
}
