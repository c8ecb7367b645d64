//! A scene of the renderer's types, played, saved and loaded.

use mangle_render::assets::{SceneInstance, Source};
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Level(SceneInstance);

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Thing {
    transform: Transform2d,
    sprite: Option<Sprite>,
    animation: Option<Animation>,
    tilemap: Option<Tilemap>,
    hidden: Option<Hidden>,
    parts: Vec<Thing>,
}

#[derive(Mangle, Clone, Default, Serialize, Deserialize)]
struct Counts {
    maps_loaded: u32,
}

#[system]
fn turn(transform: &mut Transform2d, _: &Animation, delta: Delta) {
    transform.rotation += delta.seconds();
}

#[system]
fn count(#[event] _: &MapLoaded, #[extra] maps_loaded: &mut u32) {
    *maps_loaded += 1;
}

#[derive(Schema)]
#[mangle(types(Level, Thing), systems(turn, count), extra(Counts), plugins(RenderPlugin))]
struct Game;

const LEVEL: &str = r##"(version: 1, objects: [
    (name: "plain", object: Thing(transform: (position: (-30, 30)), tilemap: (asset: "map"))),
    (name: "dug", object: Thing(transform: (position: (-30, -20)), tilemap: (asset: "map"))),
    (
        object: Thing(
            transform: (scale: (4, 4)),
            sprite: (image: "cells", filter: Nearest),
            animation: (sheet: (width: 1, height: 1, columns: 3), cells: (start: 0, end: 3), rate: 7),
        ),
        children: [
            Thing(
                transform: (position: (3, 0)),
                sprite: (image: "cells", anchor: Left, color: "#ffffff80"),
                parts: [(transform: (position: (0, 2)), sprite: (image: "cells"))],
            ),
            Thing(sprite: (image: "cells", scale: 9), hidden: Hidden),
        ],
    ),
])"##;

fn game() -> Registry<Game> {
    let registry = Registry::default();
    let mut map = Map::new(Vec2::splat(4.0));
    map.add_tileset(Tileset::sheet("cells", UVec2::ONE).with_fits_cell(true));
    map.tilesets[0].tile_mut(0).frames = vec![TileFrame::new(0, 0.2), TileFrame::new(1, 0.2)];
    map.add_layer("ground").tiles.set(IVec2::ZERO, Tile::new(0, 0));
    let assets = assets(&registry);
    assets.set_source(Source::embedded(const { &[("level.ron", LEVEL.as_bytes())] }));
    assets.insert("cells", image(&[[RED, GREEN, BLUE]]));
    assets.insert("map", map);
    registry
}

#[test]
fn a_loaded_game_shows_the_same_pictures_and_ends_in_the_same_state() {
    let (mut first, mut second) = (game(), game());
    let level = first.add(Level(SceneInstance::new("level.ron")));
    let mut straight = start(&mut first);
    (0..20).for_each(|_| straight.step(STEP).unwrap());
    let [plain, dug] = ["plain", "dug"].map(|name| {
        straight.registry_mut().peek::<&SceneInstance>(level).unwrap().get(name).unwrap()
    });
    let map = straight.registry_mut().find::<&mut Tilemap>(dug).unwrap().map_mut().unwrap();
    map.layers[0].tiles.set(IVec2::X, Tile::new(0, 2));
    straight.registry_mut().extra_of_mut::<AnimationSpeed>().unwrap().0 = 1.5;
    let save = straight.registry_mut().save().unwrap();
    let written = ron::to_string(&save).unwrap();
    assert_eq!(written.matches("tilesets").count(), 1, "the changed map was made in code");

    let mut loaded = start(&mut second);
    loaded.registry_mut().load(&save).unwrap();
    assert!(loaded.registry_mut().peek::<&Tilemap>(plain).unwrap().map().is_some());
    for _ in 0..30 {
        let picture = frame(&mut straight);
        assert_eq!(picture.at(-24.0, -22.0), BLUE);
        assert_eq!(frame(&mut loaded), picture);
    }
    assert_eq!(loaded.registry_mut().extra().maps_loaded, 2);
    assert_eq!(loaded.registry_mut().save().unwrap(), straight.registry_mut().save().unwrap());
    assert!(loaded.registry_mut().snapshot().is_ok());
}

#[derive(Mangle)]
#[mangle(transient)]
struct Glow(Transform2d, Rectangle);

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Card(Transform2d, Rectangle);

#[derive(Schema)]
#[mangle(types(Card, Glow, Thing), systems(count), extra(Counts), plugins(RenderPlugin))]
struct Table;

#[derive(Schema)]
#[mangle(types(Thing, Card, Glow), systems(count), extra(Counts), plugins(RenderPlugin))]
struct Reordered;

#[test]
fn a_load_keeps_the_order_of_drawing_beside_transient_rows_and_in_a_reordered_schema() {
    let look = |step: u8| {
        let at = Transform2d::at(Vec2::splat(f32::from(step) * 3.0 - 15.0));
        (at, Rectangle::new(Vec2::splat(20.0), Color::hex(0x1a_3305 * u32::from(step))))
    };
    let card = |step| Card(look(step).0, look(step).1);
    let glow = || Glow(look(7).0, look(7).1);
    let mut first = Registry::<Table>::default();
    let cards = [1, 2, 3, 4].map(|step| first.add(card(step)));
    first.remove(cards[0]);
    first.add(card(5));
    let (held, light) = (first.add(card(6)), first.add(glow()));
    first.set_parent(light, held).unwrap();
    first.add(Thing { tilemap: Some(Tilemap::default()), ..Thing::default() });
    let mut runner = start(&mut first);
    let picture = frame(&mut runner);
    let save = runner.registry_mut().save().unwrap();
    runner.registry_mut().remove(cards[1]);
    runner.registry_mut().load(&save).unwrap();
    assert_eq!(frame(&mut runner), picture);
    runner.registry_mut().remove(light);
    let picture = frame(&mut runner);
    drop(runner);

    let mut second = Registry::<Reordered>::default();
    second.load(&save).unwrap();
    assert_eq!(frame(&mut start(&mut second)), picture);
    assert_eq!(second.extra().maps_loaded, 1);
}
