//! 2D lights, darkness, shadows and normal maps.

use std::f32::consts::{FRAC_PI_2, PI};

use crate::support::*;

#[derive(Mangle, Default)]
struct Thing {
    transform: Transform2d,
    rectangle: Option<Rectangle>,
    circle: Option<Circle>,
    sprite: Option<Sprite>,
    tilemap: Option<Tilemap>,
    light: Option<Light2d>,
    ambient: Option<AmbientLight2d>,
    occluder: Option<Occluder>,
    normal_map: Option<NormalMap>,
    unlit: Option<Unlit>,
    hidden: Option<Hidden>,
    on_screen: Option<OnScreen>,
    camera: Option<Camera2d>,
    parts: Vec<Thing>,
}

#[derive(Schema)]
#[mangle(types(Thing), plugins(RenderPlugin))]
struct Game;

fn at(x: f32, y: f32) -> Thing {
    Thing { transform: Transform2d::at(vec2(x, y)), ..Thing::default() }
}

/// So wide that the light hardly fades on the screen.
fn lamp(x: f32, y: f32) -> Thing {
    Thing { light: Some(Light2d::new(2000.0, Color::WHITE).with_softness(0.0)), ..at(x, y) }
}

fn block(x: f32, y: f32, occluder: Occluder) -> Thing {
    Thing { occluder: Some(occluder), ..at(x, y) }
}

/// A white floor in the dark.
fn cave(things: impl IntoIterator<Item = Thing>) -> Registry<Game> {
    let mut registry = Registry::default();
    let rectangle = Some(Rectangle::new(Vec2::splat(500.0), Color::WHITE));
    let (transform, ambient) =
        (Transform2d::IDENTITY.with_depth(-1.0), Some(AmbientLight2d(Color::BLACK)));
    registry.add(Thing { transform, rectangle, ambient, ..Thing::default() });
    registry.extend(things);
    registry
}

fn seen(things: impl IntoIterator<Item = Thing>) -> Image {
    frame(&mut start(&mut cave(things)))
}

fn is_lit(picture: &Image, x: f32, y: f32) -> bool {
    let [red, ..] = picture.at(x, y);
    assert!(!(1..250).contains(&red), "({x}, {y}) is half lit: {red}");
    red > 0
}

#[test]
fn lights_fade_to_their_radius_and_add_to_each_other_and_to_the_ambient_light() {
    let light = |color| Thing { light: Some(Light2d::new(20.0, color)), ..at(0.5, 0.5) };
    let picture = seen([light(color(RED)), light(color(GREEN).with_alpha(0.5))]);
    assert_near(picture.at(0.5, 0.5), [255, 128, 0, 255]);
    assert_near(picture.at(10.5, 0.5), [143, 72, 0, 255]);
    assert_eq!(picture.at(0.5, 21.0), BLACK);

    let mut registry = cave([light(color(RED))]);
    registry.each::<&mut AmbientLight2d>(|it| it.0 = color([50, 0, 100, 255]));
    let picture = frame(&mut start(&mut registry));
    assert_near(picture.at(10.5, 0.5), [193, 0, 100, 255]);
    assert_near(picture.at(25.0, 0.5), [50, 0, 100, 255]);
}

#[test]
fn with_no_ambient_light_a_lamp_brightens() {
    let mut registry = Registry::<Game>::default();
    let rectangle = Some(Rectangle::new(Vec2::splat(64.0), color([100, 50, 0, 255])));
    registry.add(Thing {
        rectangle,
        light: Some(Light2d::new(20.0, Color::WHITE)),
        ..at(0.5, 0.5)
    });
    let picture = frame(&mut start(&mut registry));
    assert_near(picture.at(0.5, 0.5), [200, 100, 0, 255]);
    assert_eq!(picture.at(25.0, 0.0), [100, 50, 0, 255]);
}

#[test]
fn a_cone_follows_its_transform_and_a_hidden_or_senseless_light_is_off() {
    let mut torch = lamp(0.0, 0.0);
    (torch.light, torch.transform.rotation) =
        (torch.light.map(|it| it.with_cone(FRAC_PI_2)), FRAC_PI_2);
    let hidden = Thing { hidden: Some(Hidden), parts: vec![lamp(0.0, 0.0)], ..lamp(0.0, 0.0) };
    let picture = seen([torch, hidden, lamp(f32::NAN, 0.0)]);
    assert_eq!(
        [(5.0, 20.0), (25.0, 20.0), (0.0, -20.0)].map(|(x, y)| is_lit(&picture, x, y)),
        [true, false, false]
    );
}

#[test]
fn each_shape_is_lit_and_casts_a_shadow_behind_itself() {
    let diamond = vec![Vec2::X * 4.0, Vec2::Y * 4.0, Vec2::X * -4.0, Vec2::Y * -4.0];
    let clockwise = diamond.iter().rev().copied().collect();
    let drawn =
        Thing { circle: Some(Circle::new(4.0, Color::WHITE)), ..block(0.0, 0.0, Occluder::Shape) };
    let mut mirrored = block(0.0, 0.0, Occluder::Rectangle(Vec2::splat(8.0)));
    mirrored.transform.scale.x = -1.0;
    let shapes = [Occluder::Circle(4.0), Occluder::Polygon(diamond), Occluder::Polygon(clockwise)];
    for thing in shapes.map(|it| block(0.0, 0.0, it)).into_iter().chain([drawn, mirrored]) {
        let picture = seen([lamp(-20.0, 0.0), thing]);
        let points = [(-10.0, 0.0), (1.0, 0.0), (6.0, 0.0), (28.0, 7.0), (28.0, 16.0)];
        assert_eq!(points.map(|(x, y)| is_lit(&picture, x, y)), [true, true, false, false, true]);
    }
}

#[test]
fn a_light_leaves_the_shape_around_it_and_can_ignore_occluders() {
    let carried = Thing { occluder: Some(Occluder::Circle(6.0)), ..lamp(-20.0, 0.0) };
    let picture = seen([carried, block(0.0, 0.0, Occluder::Circle(4.0))]);
    assert_eq!([-10.0, 10.0].map(|x| is_lit(&picture, x, 0.0)), [true, false]);
    let through =
        Thing { light: lamp(0.0, 0.0).light.map(|it| it.with_shadows(false)), ..at(-20.0, 0.0) };
    assert!(is_lit(&seen([through, block(0.0, 0.0, Occluder::Circle(4.0))]), 10.0, 0.0));
}

#[test]
fn no_light_leaks_out_of_a_closed_room_wherever_the_lamp_is() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..12 {
        let wall = |side: u8| {
            let mut wall = block(0.0, 0.0, Occluder::Rectangle(vec2(1.0, 25.0)));
            wall.transform.rotation = f32::from(side) * FRAC_PI_2;
            wall.transform.position = Vec2::from_angle(wall.transform.rotation) * 12.0;
            wall
        };
        let [x, y] = [(); 2].map(|()| f32::from(random.i8(-20..=20)) / 2.0);
        let picture = seen((0..4).map(wall).chain([lamp(x, y)]));
        let lit = picture.bounds(|pixel| pixel != BLACK).unwrap();
        assert!(
            lit.min.min_element() >= -14.0 && lit.max.max_element() <= 14.0,
            "({x}, {y}): {lit:?}"
        );
    }
}

#[test]
fn a_larger_lamp_casts_a_shadow_whose_edge_widens_with_the_distance() {
    let soft =
        Thing { light: lamp(0.0, 0.0).light.map(|it| it.with_softness(4.0)), ..at(-30.0, 0.0) };
    let picture = seen([soft, block(-10.0, -50.0, Occluder::Rectangle(vec2(0.5, 100.0)))]);
    let half_lit =
        |x| (-30..30).filter(|&y| (10..245).contains(&picture.at(x, y as f32)[0])).count();
    // By similar triangles the edges are 2 and 16 wide.
    assert!(half_lit(-5.0) <= 3 && (12..=17).contains(&half_lit(30.0)), "{}", half_lit(30.0));
}

#[test]
fn a_wall_of_tiles_is_lit_one_cell_deep_with_no_seams() {
    let mut map = Map::new(Vec2::splat(4.0));
    map.add_tileset(Tileset::sheet("none", UVec2::ONE));
    let layer = map.add_layer("walls");
    layer.visible = false;
    (0..48).for_each(|index| _ = layer.tiles.set(ivec2(index % 16, index / 16), Tile::new(0, 0)));
    let walls = Thing {
        tilemap: Some(Tilemap::new(map)),
        ..block(-32.0, 0.0, Occluder::Tiles("walls".into()))
    };
    let picture = seen([walls, lamp(0.0, 10.0)]);
    assert!((-30..30).all(|x| is_lit(&picture, x as f32, -0.5)));
    assert_eq!([-2.5, -5.5, -20.0].map(|y| is_lit(&picture, 0.0, y)), [true, false, false]);
}

#[test]
fn tiles_cast_the_shadows_of_their_shapes() {
    use mangle_render::{Flip, MapObject, ObjectShape, Property};

    let shape = |shape| MapObject::new(shape, Vec2::ZERO);
    let mut tiles = Tileset::sheet("none", UVec2::splat(8));
    let slope = vec![vec2(0.0, -8.0), vec2(8.0, -8.0), vec2(8.0, 0.0)];
    tiles.tile_mut(1).shapes.push(shape(ObjectShape::Polygon(slope)));
    tiles.tile_mut(2).properties.set("one_way", Property::Bool(true));
    tiles.tile_mut(3).properties.set("sensor", Property::Bool(true));
    tiles.tile_mut(4).shapes.push(shape(ObjectShape::Rectangle).with_size(vec2(8.0, 6.0)));
    tiles.tile_mut(5).shapes.push(shape(ObjectShape::Polyline(vec![Vec2::ZERO, vec2(8.0, 0.0)])));
    let mut map = Map::new(Vec2::splat(8.0));
    map.add_tileset(tiles);
    let layer = map.add_layer("walls");
    layer.visible = false;
    layer.tiles.extend((0..8).map(|x| (ivec2(x, 6), Tile::new(0, [0, 4, 4, 0][x as usize % 4]))));
    layer.tiles.set(ivec2(5, 3), Tile::new(0, 1).with_flip(Flip::Horizontal));
    layer.tiles.extend(
        [(2, 3, 2), (1, 3, 3), (3, 1, 5)].map(|(x, y, id)| (ivec2(x, y), Tile::new(0, id))),
    );
    let walls = block(-32.0, 32.0, Occluder::Tiles("walls".into()));
    let picture = seen([Thing { tilemap: Some(Tilemap::new(map)), ..walls }, lamp(-2.0, 12.0)]);

    // The slope runs from (8, 8) down to (16, 0). A whole cell would also hide what is above it.
    assert_eq!([(30.0, 2.0), (24.0, -10.0)].map(|(x, y)| is_lit(&picture, x, y)), [true, false]);
    assert!(is_lit(&picture, -22.0, -4.0) && is_lit(&picture, -30.0, 0.0));
    assert!(!is_lit(&picture, -5.0, 30.0), "a polyline casts a shadow");
    assert!((-30..12).all(|x| is_lit(&picture, x as f32, -16.5)), "the floor has no seams");
}

#[test]
fn what_is_unlit_added_or_on_the_screen_keeps_its_colour_in_one_draw_call() {
    let red = Rectangle::new(Vec2::splat(4.0), color(RED));
    let mark = |x| Thing { rectangle: Some(red), ..at(x, 0.0) };
    let mut registry = cave([
        mark(-20.0),
        Thing { rectangle: Some(red.with_blend(Blend::Additive)), ..mark(-10.0) },
    ]);
    let head = registry.add(Thing { unlit: Some(Unlit), parts: vec![mark(10.0)], ..mark(0.0) });
    let child = registry.add(mark(20.0));
    registry.set_parent(child, head).unwrap();
    registry.add(Thing { on_screen: Some(OnScreen(Anchor::TOP)), ..mark(0.0) });
    let mut runner = start(&mut registry);
    let picture = frame(&mut runner);
    assert_eq!((picture.count(RED), picture.at(-20.0, 0.0)), (4 * 16 + 8, BLACK));
    assert_eq!(canvas(&mut runner).stats().draw_calls, 3, "the lights, the world and the screen");
}

#[test]
fn each_camera_has_its_own_light_or_none() {
    let half =
        |x: f32| Camera2d::default().with_viewport(Rect::new(vec2(x, 0.0), vec2(x + 0.5, 1.0)));
    let eye = |x, camera| Thing { camera: Some(camera), ..at(x, 0.0) };
    let light = || Thing { light: Some(Light2d::new(5.0, Color::WHITE)), ..at(100.0, 0.0) };
    let picture = seen([eye(0.0, half(0.0)), eye(100.0, half(0.5).with_zoom(2.0)), light()]);
    assert_eq!(picture.bounds(|pixel| pixel[0] > 20), rect(8.0, -8.0, 24.0, 8.0));
    assert_eq!(
        seen([eye(0.0, half(0.0)), eye(0.0, half(0.5).with_lit(false))]).count(WHITE),
        32 * 64
    );
}

#[test]
fn a_normal_map_turns_and_flips_with_its_sprite() {
    const FLAT: Pixel = [128, 128, 255, 255];
    const RIGHT: Pixel = [218, 128, 218, 255];
    const UP: Pixel = [128, 218, 218, 255];
    let brightness = |cell, flip_x, rotation, towards: Vec2| {
        let sprite = Sprite::new("grey").with_region(Region::new(cell, 0, 1, 1)).with_scale(8.0);
        let mut thing = Thing { sprite: Some(sprite.with_flip_x(flip_x)), ..at(0.0, 0.0) };
        (thing.normal_map, thing.transform.rotation) =
            (Some(NormalMap("normals".into())), rotation);
        let light = Some(Light2d::new(200.0, Color::WHITE));
        let mut registry = cave([thing, Thing { light, ..at(towards.x * 60.0, towards.y * 60.0) }]);
        assets(&registry).insert("grey", image(&[[[100, 100, 100, 255]; 3]]));
        assets(&registry).insert("normals", image(&[[FLAT, RIGHT, UP]]));
        frame(&mut start(&mut registry)).at(0.0, 0.0)[0]
    };
    assert!(brightness(0, false, 0.0, Vec2::X).abs_diff(83) <= 3);
    for (cell, flip_x, rotation, faces) in [
        (1, false, 0.0, Vec2::X),
        (2, false, 0.0, Vec2::Y),
        (1, true, 0.0, -Vec2::X),
        (2, false, PI, -Vec2::Y),
    ] {
        let [front, back] =
            [faces, -faces].map(|towards| brightness(cell, flip_x, rotation, towards));
        assert!(front > 115 && back < 10, "cell {cell} facing {faces}: {front}, {back}");
    }
}

#[test]
fn darkness_goes_with_a_hidden_owner_or_parent() {
    let gloom = || Thing { ambient: Some(AmbientLight2d(Color::BLACK)), ..Thing::default() };
    let mut registry = Registry::<Game>::default();
    let rectangle = Some(Rectangle::new(Vec2::splat(500.0), Color::WHITE));
    registry.add(Thing { rectangle, ..Thing::default() });
    let level = registry.add(Thing { hidden: Some(Hidden), parts: vec![gloom()], ..at(0.0, 0.0) });
    let child = registry.add(gloom());
    registry.set_parent(child, level).unwrap();
    assert_eq!(frame(&mut start(&mut registry)).at(0.0, 0.0), WHITE);
    registry.with_mut(level, |it| it.hidden = None).unwrap();
    assert_eq!(frame(&mut start(&mut registry)).at(0.0, 0.0), BLACK);
}

#[test]
fn lights_and_occluders_on_the_screen_layer_leave_the_world_alone() {
    let on_screen = Some(OnScreen(Anchor::CENTER));
    let icons = |icon: fn() -> Thing| {
        [Thing { on_screen, ..icon() }, Thing { on_screen, parts: vec![icon()], ..at(0.0, 0.0) }]
    };
    assert!(!is_lit(&seen(icons(|| lamp(0.0, 0.0))), 10.0, 0.0));
    let walls = icons(|| block(0.0, 0.0, Occluder::Circle(5.0)));
    assert!(is_lit(&seen(walls.into_iter().chain([lamp(-20.0, 0.0)])), 20.0, 0.0));
}

#[test]
fn a_light_that_only_an_unlit_camera_sees_costs_nothing() {
    let draw_calls = |lamps: Vec<Thing>| {
        let mut registry = Registry::<Game>::default();
        registry.add(Thing { camera: Some(Camera2d::default()), ..at(0.0, 0.0) });
        registry.add(Thing { camera: Some(Camera2d::default().with_lit(false)), ..at(9e3, 0.0) });
        registry.extend(lamps);
        let mut runner = start(&mut registry);
        frame(&mut runner);
        canvas(&mut runner).stats().draw_calls
    };
    assert_eq!(draw_calls(vec![lamp(9e3, 0.0)]), draw_calls(Vec::new()));
    assert!(draw_calls(vec![lamp(0.0, 0.0)]) > draw_calls(Vec::new()));
}
