//! `Scaling::PixelArt`: whole pixels, sharp images, and a camera that still moves smoothly.

use std::collections::HashSet;

use crate::support::*;

#[derive(Mangle, Default)]
struct Thing {
    transform: Transform2d,
    sprite: Option<Sprite>,
    circle: Option<Circle>,
    text: Option<Text>,
    tilemap: Option<Tilemap>,
    camera: Option<Camera2d>,
    on_screen: Option<OnScreen>,
}

#[derive(Schema)]
#[mangle(types(Thing), plugins(RenderPlugin))]
struct Game;

const ZOOM: u32 = 4;

/// A screen of 32 by 32, in a window that has room for a little over `ZOOM` times that.
fn start_small(registry: &mut Registry<Game>) -> Runner<'_, Game> {
    assets(registry).insert("art", image(&[[RED, GREEN, RED], [BLUE, WHITE, BLUE], [RED; 3]]));
    let mut options = Options::default();
    options.size = Some(uvec2(32 * ZOOM + 8, 32 * ZOOM + 24));
    let app = App::new("Test").size(32, 32).scaling(Scaling::PixelArt).options(options);
    app.headless().start(registry).unwrap()
}

fn art(at: Transform2d) -> Thing {
    Thing { transform: at, sprite: Some(Sprite::new("art")), ..Thing::default() }
}

fn colors(picture: &Image) -> HashSet<Pixel> {
    picture.pixels().iter().copied().collect()
}

fn is_made_of_squares(picture: &Image) -> bool {
    let size = picture.size();
    let mut points = (0..size.x * size.y).map(|index| (index % size.x, index / size.x));
    points.all(|(x, y)| picture.pixel(x, y) == picture.pixel(x / ZOOM * ZOOM, y / ZOOM * ZOOM))
}

#[test]
fn the_window_opens_at_a_whole_multiple_of_the_screen() {
    for (screen, window) in
        [((320, 180), (1280, 720)), ((256, 224), (768, 672)), ((1400, 90), (1400, 90))]
    {
        let mut registry = Registry::<Game>::default();
        let app = App::new("Test").size(screen.0, screen.1).scaling(Scaling::PixelArt).headless();
        assert_eq!(frame(&mut app.start(&mut registry).unwrap()).size(), window.into());
    }
}

#[test]
fn the_screen_takes_a_whole_scale_and_the_mouse_agrees() {
    let mut registry = Registry::<Game>::default();
    registry.extra_of_mut::<Canvas>().unwrap().set_background(color(BLUE));
    let mut runner = start_small(&mut registry);
    runner.simulate(WindowSignal::CursorMoved(vec2(4.0 + 20.0 * 4.0, 12.0 + 10.0 * 4.0)));
    assert_eq!(frame(&mut runner).bounds(|pixel| pixel == BLUE), rect(-64.0, -64.0, 64.0, 64.0));
    let mouse = runner.registry_mut().extra_of::<Mouse>().unwrap();
    assert_eq!(mouse.world_position(), vec2(4.0, 6.0));
}

#[test]
fn turned_sprites_shapes_and_text_lie_on_the_grid() {
    let mut registry = Registry::<Game>::default();
    registry
        .add(art(Transform2d::at(vec2(-7.3, 5.6)).with_rotation(0.5).with_scale(Vec2::splat(3.0))));
    let circle = Some(Circle::new(5.2, color(MAGENTA)));
    registry.add(Thing { transform: Transform2d::at(vec2(8.4, 7.7)), circle, ..Thing::default() });
    let mut runner = start_small(&mut registry);
    let picture = frame(&mut runner);
    assert!(is_made_of_squares(&picture));
    assert_eq!(colors(&picture), HashSet::from([BLACK, RED, GREEN, BLUE, WHITE, MAGENTA]));

    let text = Some(Text::new("Hi").with_size(12.0));
    runner.registry_mut().add(Thing {
        transform: Transform2d::at(Vec2::Y * -8.3),
        text,
        ..Thing::default()
    });
    let with_text = frame(&mut runner);
    assert!(with_text != picture && is_made_of_squares(&with_text));
}

#[test]
fn a_moving_sprite_or_shape_keeps_its_pattern() {
    let circle = Thing { circle: Some(Circle::new(4.3, color(RED))), ..Thing::default() };
    let turned = art(Transform2d::IDENTITY.with_rotation(0.4).with_scale(Vec2::splat(2.5)));
    for thing in [art(Transform2d::IDENTITY), turned, circle] {
        let mut registry = Registry::<Game>::default();
        let row = registry.add(thing);
        let mut runner = start_small(&mut registry);
        let counts: HashSet<_> = (0..16u8)
            .map(|step| {
                let position = vec2(0.125, -0.0625) * f32::from(step);
                runner.registry_mut().find::<&mut Transform2d>(row).unwrap().position = position;
                let picture = frame(&mut runner);
                [RED, GREEN, BLUE, WHITE].map(|pixel| picture.count(pixel))
            })
            .collect();
        assert!(counts.len() == 1 && counts.iter().all(|it| it[0] > 0), "{counts:?}");
    }
}

#[test]
fn the_camera_moves_by_the_pixels_of_the_window_and_tiles_have_no_seams() {
    let mut registry = Registry::<Game>::default();
    assets(&registry).insert("tile", image(&[[MAGENTA; 3]; 3]));
    let mut map = Map::new(Vec2::splat(3.0));
    map.add_tileset(Tileset::sheet("tile", UVec2::splat(3)));
    let tiles = &mut map.add_layer("ground").tiles;
    (0..400).for_each(|index| _ = tiles.set(ivec2(index % 20, index / 20), Tile::new(0, 0)));
    let transform = Transform2d::at(vec2(-30.5, 30.25));
    registry.add(Thing { transform, tilemap: Some(Tilemap::new(map)), ..Thing::default() });
    registry.add(art(Transform2d::at(Vec2::splat(0.5))));
    let eye = registry.add(Thing { camera: Some(Camera2d::default()), ..Thing::default() });
    let mut runner = start_small(&mut registry);
    for step in -6..6i8 {
        let shift = vec2(1.0, -2.0) * f32::from(step);
        runner.registry_mut().find::<&mut Transform2d>(eye).unwrap().position = shift / ZOOM as f32;
        let picture = frame(&mut runner);
        assert_eq!(picture.bounds(|pixel| pixel == WHITE), Some(Rect::new(-shift, 4.0 - shift)));
        assert_eq!(picture.count(MAGENTA), (32 * 32 - 9) * 16);
    }
}

#[test]
fn images_are_sharp_on_the_screen_layer_and_after_a_change_of_scaling() {
    let mut registry = Registry::<Game>::default();
    registry
        .add(Thing { on_screen: Some(OnScreen::default()), ..art(Transform2d::at(Vec2::X * 9.1)) });
    registry.add(art(Transform2d::IDENTITY));
    let mut runner = start_small(&mut registry);
    let sharp = HashSet::from([BLACK, RED, GREEN, BLUE, WHITE]);
    assert_eq!(colors(&frame(&mut runner)), sharp);
    runner.registry_mut().extra_of_mut::<Window>().unwrap().set_scaling(Scaling::Fit);
    assert_eq!(colors(&frame(&mut runner)), sharp);
}
