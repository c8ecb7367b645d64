//! How layers, objects and the rest of the world lie over each other.

use crate::level::*;

#[test]
fn a_rows_depth_puts_it_between_layers() {
    let mut map = map_of([(0, 0, 0), (1, 0, 0), (2, 0, 0)]);
    map.add_layer("roofs").tiles.set(IVec2::ZERO, Tile::new(0, 2));
    let (mut registry, level) = game(Tilemap::new(map));
    let at = Transform2d::at(vec2(8.0, -4.0));
    registry.add(Actor(at, Rectangle::new(vec2(16.0, 8.0), color(GREEN))));
    let mut runner = start(&mut registry);
    let row = |shown: Image| [0, 1, 2].map(|x| cell(&shown, x, 0));
    assert_eq!(row(frame(&mut runner)), [BLUE, GREEN, RED]);
    change(&mut runner, level, |it| it.transform.depth = -1.0);
    assert_eq!(row(frame(&mut runner)), [GREEN, GREEN, RED]);
}

#[test]
fn the_background_fills_the_view_under_every_layer_unless_it_is_off() {
    let mut map = map_of([(0, 0, 3)]);
    (map.background, map.layers[0].depth) = (Some(color(WHITE)), -5.0);
    map.layers[0].color = color(BLUE);
    let shown = picture(Tilemap::new(map.clone()).with_color(color(MAGENTA)));
    assert_eq!((shown.count(BLUE), shown.count(MAGENTA)), (64, 63 * 64));
    assert_eq!(picture(Tilemap::new(map).with_draws_background(false)).count(BLACK), 63 * 64);
}

#[test]
fn an_objects_tile_fills_its_box_unless_the_game_draws_it() {
    let mut map = map_of([]);
    let object = MapObject::new(ObjectShape::Rectangle, vec2(4.0, 2.0))
        .with_size(vec2(20.0, 6.0))
        .with_rotation(std::f32::consts::FRAC_PI_2)
        .with_tile(Tile::new(0, 0));
    assert!(object.bounds().max.abs_diff_eq(vec2(10.0, 22.0), 1e-4));
    map.layers[0].objects.push(object);
    assert_eq!(area_of(&picture(Tilemap::new(map.clone())), RED), rect(4.0, 2.0, 10.0, 22.0));
    assert_eq!(picture(Tilemap::new(map).with_draws_objects(false)).count(RED), 0);
}

#[test]
fn a_map_that_lies_in_no_row_can_be_drawn_on_the_screen() {
    let mut registry = Registry::<Sketch>::default();
    assets(&registry).insert("colors.png", colors());
    let tilemap = Tilemap::new(map_of([(0, 0, 0)]));
    let draw = move |canvas: &mut Canvas| canvas.draw_on_screen(&tilemap, vec2(-32.0, 32.0));
    assert_eq!(
        area_of(&sketch(&mut start(&mut registry), draw), RED),
        rect(-32.0, 24.0, -24.0, 32.0)
    );
}
