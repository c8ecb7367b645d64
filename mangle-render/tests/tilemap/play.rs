//! A map while the game runs.

use std::sync::Arc;

use crate::level::*;

#[test]
fn an_animated_tile_follows_the_animation_speed() {
    let mut map = map_of([(0, 0, 3)]);
    let frames = [(0, 1.0), (3, 0.0), (1, 2.0), (2, 1.0)];
    map.tilesets[0].tile_mut(3).frames = frames.map(|(id, time)| TileFrame::new(id, time)).into();
    let (mut registry, _) = game(Tilemap::new(map));
    let mut runner = start(&mut registry);
    let steps = [
        (1.0, 0.5, RED),
        (1.0, 0.5, GREEN),
        (0.0, 9.0, GREEN),
        (f32::NAN, 1.0, GREEN),
        (2.0, 1.25, BLUE),
        (1.0, 1.0, RED),
        (-5.0, 1.0, BLUE),
    ];
    for (speed, seconds, expected) in steps {
        *runner.registry_mut().extra_of_mut().unwrap() = AnimationSpeed(speed);
        runner.step(seconds).unwrap();
        assert_eq!(cell(&runner.screenshot().unwrap(), 0, 0), expected, "{seconds} s at {speed}");
    }
}

#[test]
fn a_change_shows_at_once_and_only_in_its_own_row() {
    let (mut registry, level) = game(Tilemap::from_asset("made"));
    assets(&registry).insert("made", map_of([(0, 0, 0)]));
    let transform = Transform2d::at(vec2(-8.0, 0.0));
    registry.add(Level { transform, tilemap: Tilemap::from_asset("made") });
    let mut runner = start(&mut registry);
    assert_eq!(frame(&mut runner).count(RED), 2 * 64);
    change(&mut runner, level, |it| {
        let ground = it.tilemap.map_mut().unwrap().layer_mut("ground").unwrap();
        ground.tiles.set(IVec2::ZERO, Tile::new(0, 2));
    });
    let shown = frame(&mut runner);
    assert_eq!([cell(&shown, -1, 0), cell(&shown, 0, 0)], [RED, BLUE]);
    assert_eq!(runner.registry_mut().extra().0.len(), 2, "a change is no reload");
}

#[test]
fn each_row_hears_of_its_own_map_once() {
    let map = Arc::new(map_of([]));
    let (mut registry, first) = game(Tilemap::new(map.clone()));
    registry.process(STEP).unwrap();
    let tilemap = registry.get(first).unwrap().tilemap.clone();
    let second = registry.add(Level { transform: Transform2d::IDENTITY, tilemap });
    (0..3).for_each(|_| registry.process(STEP).unwrap());
    let heard = &registry.extra().0;
    assert!(heard.iter().map(|(row, _)| *row).eq([first, second].map(AnyHandle::from)));
    assert!(heard.iter().all(|(_, event)| Arc::ptr_eq(&event.map, &map) && !event.is_reload));
}

#[test]
fn a_flag_is_found_in_any_layer() {
    let mut map = map_of([(0, 0, 0), (1, 0, 0), (2, 0, 1)]);
    map.add_layer("walls").tiles.set(ivec2(1, 0), Tile::new(0, 2).with_flip(Flip::HalfTurn));
    map.tilesets[0].tile_mut(1).properties.set("solid", Property::Bool(false));
    map.tilesets[0].tile_mut(2).properties.set("solid", Property::Bool(true));
    assert_eq!(
        [0, 1, 2, 3].map(|x| map.has_flag(ivec2(x, 0), "solid")),
        [false, true, false, false]
    );
}
