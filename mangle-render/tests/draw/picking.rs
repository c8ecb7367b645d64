//! Which row is at a point, and where a row is.

use crate::support::*;

#[derive(Mangle, Default)]
struct Thing {
    transform: Transform2d,
    rectangle: Option<Rectangle>,
    circle: Option<Circle>,
    sprite: Option<Sprite>,
    text: Option<Text>,
    tilemap: Option<Tilemap>,
    on_screen: Option<OnScreen>,
    parts: Vec<Thing>,
}

#[derive(Schema)]
#[mangle(types(Thing), plugins(RenderPlugin))]
struct Game;

fn square(x: f32, side: f32, depth: f32) -> Thing {
    let rectangle = Some(Rectangle::new(Vec2::splat(side), Color::WHITE));
    Thing {
        transform: Transform2d::at(Vec2::X * x).with_depth(depth),
        rectangle,
        ..Thing::default()
    }
}

fn noted(registry: &mut Registry<Game>) -> &Canvas {
    registry.extra_of_mut::<Canvas>().unwrap().set_pickable(true);
    registry.process(STEP).unwrap();
    registry.extra_of().unwrap()
}

#[test]
fn rows_come_topmost_first_and_only_when_asked_for() {
    let mut registry = Registry::<Game>::default();
    let badge = Thing { on_screen: Some(OnScreen::default()), ..square(0.0, 9.0, -5.0) };
    let owner = Thing { parts: vec![square(-50.0, 9.0, 1.0)], ..square(50.0, 9.0, 0.0) };
    let things = [badge, owner, square(0.0, 9.0, 0.0), square(0.0, 9.0, 0.0)];
    let [badge, owner, early, late] = things.map(|it| AnyHandle::from(registry.add(it)));
    registry.process(STEP).unwrap();
    assert_eq!(registry.extra_of::<Canvas>().unwrap().footprints().count(), 0);

    let canvas = noted(&mut registry);
    assert_eq!(canvas.rows_at(Vec2::ONE), [badge, owner, late, early]);
    assert!(canvas.rows_at(vec2(0.0, 9.0)).is_empty());
    assert_eq!(canvas.bounds(owner), rect(-4.5, -4.5, 54.5, 4.5));
    assert_eq!(canvas.bounds(badge), None);
}

#[test]
fn what_is_picked_is_what_is_seen() {
    let mut registry = Registry::<Game>::default();
    let holed = image(&[[BLUE, [0; 4], BLUE], [[0; 4], BLUE, BLUE]]);
    assets(&registry).insert("holed.png", holed);
    let sprite = Sprite::new("holed.png").with_scale(12.0).with_filter(Filter::Nearest);
    let things = [
        Thing { circle: Some(Circle::new(20.0, color(RED)).with_outline(6.0)), ..Thing::default() },
        Thing { sprite: Some(sprite.with_flip_x(true)), ..Thing::default() },
        Thing {
            rectangle: Some(
                Rectangle::new(vec2(50.0, 30.0), color(GREEN)).with_corner_radius(14.0),
            ),
            ..Thing::default()
        },
    ];
    for (thing, pixel) in things.into_iter().zip([RED, BLUE, GREEN]) {
        registry.clear();
        registry.add(Thing { transform: Transform2d::at(Vec2::ONE).with_rotation(0.6), ..thing });
        noted(&mut registry);
        let mut runner = start(&mut registry);
        let picture = frame(&mut runner);
        assert!(picture.count(pixel) > 300);
        for point in (0..57 * 57).map(|it| ivec2(it % 57, it / 57).as_vec2() - 28.5) {
            let is_picked = !canvas(&mut runner).rows_at(point).is_empty();
            let mut around = (0..49).map(|it| point + ivec2(it % 7 - 3, it / 7 - 3).as_vec2());
            let is_near = around.any(|it| picture.at(it.x, it.y) != BLACK);
            let is_inside = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]
                .iter()
                .all(|step| picture.at(point.x + step.x, point.y + step.y) == pixel);
            assert!(if is_picked { is_near } else { !is_inside }, "{pixel:?} at {point}");
        }
    }
}

#[test]
fn text_and_maps_have_footprints_out_of_view_too() {
    let mut registry = Registry::<Game>::default();
    assets(&registry).insert("tiles.png", image(&[[RED]]));
    let mut map = Map::new(Vec2::splat(10.0));
    let tileset = map.add_tileset(Tileset::sheet("tiles.png", UVec2::ONE));
    map.add_layer("ground").tiles.extend([0, 2].map(|x| (ivec2(x, 0), Tile::new(tileset, 0))));
    let text = Text::new("i     i");
    let size = Canvas::default().measure(&text);
    for x in [0.0, 9000.0] {
        registry.clear();
        let at = |y| Thing { transform: Transform2d::at(vec2(x, y)), ..Thing::default() };
        let label = AnyHandle::from(registry.add(Thing { text: Some(text.clone()), ..at(99.0) }));
        let level = registry.add(Thing { tilemap: Some(Tilemap::new(map.clone())), ..at(0.0) });
        let canvas = noted(&mut registry);
        assert!(canvas.bounds(label).unwrap().size().abs_diff_eq(size, 3.0));
        assert_eq!(canvas.bounds(level), rect(x, -10.0, x + 30.0, 0.0));
        if x == 0.0 {
            assert_eq!(canvas.rows_at(vec2(0.0, 99.0)), [label]);
            assert_eq!([0.5, 10.5].map(|x| canvas.rows_at(vec2(x, -9.5)).len()), [1, 0]);
        }
    }
}
