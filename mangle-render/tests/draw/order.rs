//! What covers what.

use crate::support::*;

#[derive(Mangle)]
struct Pane(Transform2d, Sprite);
#[derive(Mangle)]
struct Card(Transform2d, Rectangle);
#[derive(Mangle)]
struct Token(Transform2d, Rectangle);

#[derive(Schema)]
#[mangle(types(Pane, Card, Token), plugins(RenderPlugin))]
struct Game;

#[test]
fn translucent_sprites_at_one_depth_keep_their_order_when_another_row_goes() {
    let mut registry = Registry::<Game>::default();
    let pane = |name: &'static str, pixel, x, depth| {
        let picture = assets(&registry).insert(name, image(&[[pixel; 8]; 8]));
        Pane(Transform2d::at(vec2(x, 0.0)).with_depth(depth), Sprite::new(picture))
    };
    let [far, rest @ ..] = [
        pane("far", WHITE, 20.0, 0.0),
        pane("red", [255, 0, 0, 128], 0.0, 0.0),
        pane("green", [0, 255, 0, 128], 0.0, f32::NAN),
        pane("blue", [0, 0, 255, 128], 0.0, -0.0),
    ];
    let far = registry.add(far);
    registry.extend(rest);
    let mut runner = start(&mut registry);
    let before = frame(&mut runner).at(0.0, 0.0);
    assert_near(before, [32, 64, 128, 255]);
    runner.registry_mut().remove(far);
    assert_eq!(frame(&mut runner).at(0.0, 0.0), before);
}

/// With few rows and with many, since those are sorted differently.
#[test]
fn each_pixel_shows_the_row_of_greatest_depth_and_rank() {
    for (seed, rows) in [(1, 300), (2, 3000), (3, 6000)] {
        let (mut random, mut registry) = (fastrand::Rng::with_seed(seed), Registry::default());
        let mut runner = start::<Game>(&mut registry);
        let mut model: Vec<(AnyHandle, UVec2, f32, Pixel)> = Vec::new();
        for _ in 0..4 {
            while model.len() < rows {
                let cell = uvec2(random.u32(0..16), random.u32(0..16));
                let depths = [-1e30, -2.5, 0.0, 0.0, 1.0, 1.0, f32::INFINITY, random.f32() - 0.5];
                let depth = depths[random.usize(..depths.len())];
                let pixel = [random.u8(..), random.u8(..), random.u8(..), 255];
                let at = Transform2d::at(cell.as_vec2() * 4.0 - 30.0).with_depth(depth);
                let look = Rectangle::new(Vec2::splat(4.0), color(pixel));
                let row = match random.bool() {
                    true => runner.registry_mut().add(Card(at, look)).into(),
                    false => runner.registry_mut().add(Token(at, look)).into(),
                };
                model.push((row, cell, depth, pixel));
            }
            let picture = frame(&mut runner);
            model.sort_by(|a, b| a.2.total_cmp(&b.2).then(a.0.rank().cmp(&b.0.rank())));
            for cell in (0..256).map(|index| uvec2(index % 16, index / 16)) {
                let top = model.iter().rfind(|row| row.1 == cell).map_or(BLACK, |row| row.3);
                let Vec2 { x, y } = cell.as_vec2() * 4.0 - 30.0;
                assert_eq!(picture.at(x, y), top, "seed {seed}, cell {cell}");
            }
            for (row, ..) in model.extract_if(.., |_| random.u8(..3) == 0) {
                row.downcast::<Card>().map(|card| runner.registry_mut().remove(card));
                row.downcast::<Token>().map(|token| runner.registry_mut().remove(token));
            }
        }
    }
}

#[test]
fn later_calls_cover_earlier_ones_and_the_screen_covers_all() {
    let picture = drawn(|canvas| {
        let bar = |width, pixel| Rectangle::new(vec2(width, 8.0), color(pixel));
        canvas.draw_on_screen(bar(4.0, WHITE), Transform2d::IDENTITY.with_depth(-9.0));
        canvas.draw(bar(12.0, BLUE), Transform2d::IDENTITY.with_depth(1.0));
        canvas.draw(bar(28.0, RED), Vec2::ZERO);
        canvas.draw(bar(20.0, GREEN), Vec2::ZERO);
    });
    assert_eq!([0.0, 4.0, 8.0, 12.0].map(|x| picture.at(x, 0.0)), [WHITE, BLUE, GREEN, RED]);
}

#[test]
fn rows_are_drawn_between_what_earlier_and_later_stages_draw() {
    fn bar(width: f32, pixel: Pixel) -> Rectangle {
        Rectangle::new(vec2(width, 8.0), color(pixel))
    }
    #[system]
    fn under(#[extra] canvas: &mut Canvas) {
        canvas.draw(bar(20.0, RED), Vec2::ZERO);
    }
    #[system(stage = Render)]
    fn over(#[extra] canvas: &mut Canvas) {
        canvas.draw(bar(4.0, BLUE), Vec2::ZERO);
    }
    #[derive(Schema)]
    #[mangle(types(Pane, Card), systems(over, under), plugins(RenderPlugin))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    registry.add(Card(Transform2d::IDENTITY, bar(12.0, GREEN)));
    let picture = frame(&mut start(&mut registry));
    assert_eq!([0.0, 4.0, 8.0].map(|x| picture.at(x, 0.0)), [BLUE, GREEN, RED]);
}

#[test]
fn more_quads_than_one_call_takes_keep_their_order() {
    let mut registry = Registry::default();
    let mut runner = start(&mut registry);
    let picture = sketch(&mut runner, |canvas| {
        let bar = |width, pixel| Rectangle::new(vec2(width, 8.0), color(pixel));
        canvas.draw(bar(20.0, RED), Vec2::ZERO);
        (0..1 << 20).for_each(|_| canvas.draw(bar(0.0, BLUE), Vec2::ZERO));
        canvas.draw(bar(8.0, GREEN), Vec2::ZERO);
    });
    assert_eq!([picture.at(0.0, 0.0), picture.at(8.0, 0.0)], [GREEN, RED]);
    assert_eq!(canvas(&mut runner).stats().draw_calls, 2);
}
