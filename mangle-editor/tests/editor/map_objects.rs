//! The rows that a map spawns, in the editor and with physics.

use std::f32::consts::FRAC_PI_2;

use mangle_physics::prelude::*;

use crate::game::*;

#[data]
struct Stage(SceneInstance);

#[data]
struct Land {
    transform: Transform2d,
    tilemap: Tilemap,
}

#[data]
struct Coin {
    transform: Transform2d,
    sprite: Sprite,
    animation: Animation,
    collider: Collider2d,
    worth: u32,
}

#[data]
struct Rock {
    transform: Transform2d,
    body: Body2d,
    collider: Collider2d,
}

#[data]
struct Fence {
    transform: Transform2d,
    colliders: Vec<Collider2d>,
}

#[data]
#[mangle(transient)]
struct Spark {
    transform: Transform2d,
}

#[derive(Schema)]
#[mangle(types(Stage, Land, Coin, Rock, Fence, Spark), plugins(EditorPlugin, Physics2dPlugin))]
struct Meadow;

const LAND: &str = r#"(name: "land", object: Land(transform: (), tilemap: (asset: "1.tmx", spawns_objects: true)))"#;

const COIN: &str = r#"<template><object type="Coin" width="8" height="8"><properties>
    <property name="sprite.image" type="file" value="sheet.png"/>
    <property name="animation.clip" value="spin"/>
    <property name="collider.shape" value="Ball(radius: 4)"/>
    <property name="worth" type="int" value="1"/>
</properties></object></template>"#;

/// Tile 0 has a shape in its top left quarter, and tile 1 has two shapes.
fn meadow(objects: &str) -> (Folder, Registry<Meadow>) {
    let folder = Folder::new(&scene(LAND));
    let map = format!(
        r#"<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="sheet.png"/>
        <tile id="0"><objectgroup><object width="8" height="8"/></objectgroup></tile>
        <tile id="1"><objectgroup><object width="4" height="4"/><object x="12" width="4" height="4"/></objectgroup></tile>
        </tileset><objectgroup draworder="index">{objects}</objectgroup></map>"#
    );
    folder.write("1.tmx", map);
    folder.write("coin.tx", COIN);
    let mut game = Registry::<Meadow>::default();
    let assets = game.extra_of::<Assets>().unwrap();
    assets.set_source(Source::folder(folder.0.path()));
    assets.set_blocking(true);
    game.add(Stage(SceneInstance::new("level.ron")));
    frames(&mut game);
    assert_eq!(game.iter::<&Tilemap>().next().unwrap().spawn_error(), None);
    (folder, game)
}

/// The editor does its own work only when it has a window, and Play catches up with it.
fn frames(game: &mut Registry<Meadow>) {
    (0..3).for_each(|_| game.process(1.0 / 60.0).unwrap());
}

#[test]
fn a_collider_gets_the_shape_of_its_object_or_its_tile() {
    let rock = |attributes, inner| format!(r#"<object type="Rock" {attributes}>{inner}</object>"#);
    let slippery = r#"<properties><property name="collider" value="(friction: 0)"/></properties>"#;
    let objects = [
        r#"<object template="coin.tx"/>"#.to_owned(),
        rock(r#"width="6" height="2""#, slippery),
        rock(r#"width="6" height="6""#, "<ellipse/>"),
        rock(r#"width="6" height="2""#, "<capsule/>"),
        rock("", r#"<polyline points="0,0 4,2"/>"#),
        rock("", r#"<polygon points="0,0 4,0 4,2"/>"#),
        rock(r#"gid="2147483649" width="32" height="16""#, ""),
        rock(r#"gid="3""#, ""),
    ];
    let (_folder, game) = meadow(&objects.concat());
    let capsule = Collider2d::capsule(1.0, 6.0).with_rotation(FRAC_PI_2);
    let expected = [
        Collider2d::ball(4.0),
        Collider2d::cuboid(vec2(6.0, 2.0)).with_friction(0.0),
        Collider2d::ball(3.0),
        capsule,
        Collider2d::polyline([vec2(-2.0, 1.0), vec2(2.0, -1.0)]),
        Collider2d::hull([vec2(-2.0, 1.0), vec2(2.0, 1.0), vec2(2.0, -1.0)]),
        Collider2d::cuboid(vec2(16.0, 8.0)).with_offset(vec2(8.0, 4.0)),
        Collider2d::cuboid(vec2(16.0, 16.0)),
    ];
    assert_eq!(Vec::from_iter(game.iter::<&Collider2d>().cloned()), expected);
}

#[test]
fn physics_finds_concave_and_separate_shapes_where_the_map_has_them() {
    let fixed = r#"<properties><property name="body.kind" value="Fixed"/></properties>"#;
    let (_folder, mut game) = meadow(&format!(
        r#"<object type="Rock"><polygon points="0,0 40,0 40,10 10,10 10,40 0,40"/>{fixed}</object>
        <object type="Rock" x="100" width="40" height="10" rotation="90"><ellipse/>{fixed}</object>
        <object type="Rock" x="200" y="16" gid="2">{fixed}</object>
        <object type="Fence" x="300" y="16" gid="2"/>"#
    ));
    editor(&mut game).play().unwrap();
    frames(&mut game);
    let physics = game.extra_of::<Physics2d>().unwrap();
    let is_hit = |(x, y): (f32, f32)| physics.rows_at(vec2(x, -y), Default::default()).len() == 1;
    let hits = [
        (35.0, 5.0),
        (5.0, 35.0),
        (95.0, 38.0),
        (202.0, 2.0),
        (214.0, 2.0),
        (302.0, 2.0),
        (314.0, 2.0),
    ];
    assert_eq!(hits.map(is_hit), [true; 7]);
    assert_eq!([(20.0, 20.0), (91.0, 1.0), (208.0, 2.0), (308.0, 2.0)].map(is_hit), [false; 4]);
}

#[test]
fn spawned_rows_stay_out_of_the_scene_follow_its_map_and_are_put_back_by_stop() {
    for sparks in 0..2 {
        let spark = r#"<object type="Spark"/>"#.repeat(sparks);
        let (_folder, mut game) = meadow(&format!(r#"<object template="coin.tx"/>{spark}"#));
        let places = |game: &Registry<Meadow>| {
            let coins = game.iter::<(&Transform2d, &u32)>().map(|(at, _)| at.position);
            (Vec::from_iter(coins), game.len::<Spark>())
        };
        assert_eq!(places(&game), (vec![vec2(4.0, -4.0)], sparks));
        for x in [0.0, 100.0] {
            move_to(&mut editor(&mut game), "land", vec2(x, 0.0));
            let expected = (vec![vec2(x + 4.0, -4.0)], sparks);
            editor(&mut game).play().unwrap();
            frames(&mut game);
            assert_eq!(places(&game), expected);
            let rows = game.iter::<&Tilemap>().next().unwrap().spawned().to_vec();
            let drop =
                |mut world: World<Meadow>| rows.iter().for_each(|&it| _ = world.drop_deferred(it));
            game.with_world(drop).unwrap();
            editor(&mut game).stop().unwrap();
            frames(&mut game);
            assert_eq!(places(&game), expected);
        }
        let moved = LAND.replace("transform: ()", "transform: (position: (100, 0))");
        assert_eq!(editor(&mut game).text(), scene(&moved));
    }
}
