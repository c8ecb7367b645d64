//! What each field of a sprite does to its pixels.

use std::f32::consts::FRAC_PI_2;

use crate::support::*;

fn shown(picture: Image, sprite: impl Fn(Sprite) -> Sprite + 'static, at: Transform2d) -> Image {
    let mut registry = Registry::default();
    assets(&registry).insert("it", picture);
    sketch(&mut start(&mut registry), move |canvas| canvas.draw(sprite(Sprite::new("it")), at))
}

/// Four colours, 16 units wide in all.
fn flag(change: impl Fn(Sprite) -> Sprite + 'static, at: Transform2d) -> Image {
    let sharp = |sprite: Sprite| sprite.with_size(Vec2::splat(16.0)).with_filter(Filter::Nearest);
    shown(image(&[[RED, GREEN], [BLUE, WHITE]]), move |sprite| change(sharp(sprite)), at)
}

fn quarters(picture: &Image) -> [Pixel; 4] {
    [(-4.0, 4.0), (4.0, 4.0), (-4.0, -4.0), (4.0, -4.0)].map(|(x, y)| picture.at(x, y))
}

#[test]
fn an_image_comes_out_pixel_for_pixel_under_both_filters() {
    let noise = Image::from_fn(SIDE, SIDE, |x, y| [x as u8 * 4, y as u8 * 3, (x * y) as u8, 255]);
    for filter in [Filter::Linear, Filter::Nearest] {
        let picture = shown(noise.clone(), move |it| it.with_filter(filter), Transform2d::IDENTITY);
        assert_eq!(picture, noise, "{filter:?}");
    }
}

#[test]
fn an_odd_sharp_image_loses_and_repeats_no_pixel() {
    let noise = Image::from_fn(33, 21, |x, y| [x as u8 + 1, y as u8, 0, 255]);
    for flip in [false, true] {
        let sharp = move |it: Sprite| it.with_filter(Filter::Nearest).with_flip_y(flip);
        let picture = shown(noise.clone(), sharp, Transform2d::IDENTITY);
        assert!(noise.pixels().iter().all(|&pixel| picture.count(pixel) == 1), "{flip}");
    }
}

#[test]
fn flips_and_rotation_move_the_corners() {
    let still = Transform2d::IDENTITY;
    assert_eq!(quarters(&flag(|it| it, still)), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(quarters(&flag(|it| it.with_flip_x(true), still)), [GREEN, RED, WHITE, BLUE]);
    assert_eq!(quarters(&flag(|it| it.with_flip_y(true), still)), [BLUE, WHITE, RED, GREEN]);
    assert_eq!(quarters(&flag(|it| it, still.with_rotation(FRAC_PI_2))), [GREEN, WHITE, RED, BLUE]);
    assert_eq!(quarters(&flag(|it| it, still.with_scale(-Vec2::ONE))), [WHITE, BLUE, GREEN, RED]);
}

#[test]
fn the_anchor_sits_at_the_position_and_is_the_pivot() {
    let at = Transform2d::at(vec2(3.0, 5.0));
    let bounds = |flip, at| {
        let picture = flag(move |it| it.with_anchor(Anchor::BOTTOM_LEFT).with_flip_x(flip), at);
        picture.bounds(|pixel| pixel != BLACK)
    };
    assert_eq!(bounds(false, at), rect(3.0, 5.0, 19.0, 21.0));
    assert_eq!(bounds(true, at), rect(3.0, 5.0, 19.0, 21.0));
    assert_eq!(bounds(false, at.with_rotation(FRAC_PI_2)), rect(-13.0, 5.0, 3.0, 21.0));
    assert_eq!(bounds(false, at.with_scale(vec2(0.5, 1.0))), rect(3.0, 5.0, 11.0, 21.0));
}

#[test]
fn a_scale_multiplies_the_size_and_an_invisible_sprite_costs_no_quad() {
    let picture = shown(image(&[[RED; 8]; 4]), |it| it.with_scale(0.5), Transform2d::IDENTITY);
    assert_eq!(picture.bounds(|pixel| pixel == RED), rect(-2.0, -1.0, 2.0, 1.0));
    drawn(|canvas| {
        canvas.draw(Circle::new(9.0, Color::TRANSPARENT), Vec2::ZERO);
        assert_eq!(canvas.quad_count(), 0);
    });
}

#[test]
fn a_tint_multiplies() {
    let picture = flag(|it| it.with_color(Color::rgba(1.0, 0.5, 0.0, 0.5)), Transform2d::IDENTITY);
    let expected = [[128, 0, 0, 255], [0, 64, 0, 255], BLACK, [128, 64, 0, 255]];
    quarters(&picture).into_iter().zip(expected).for_each(|(found, it)| assert_near(found, it));
}

#[test]
fn the_filters_can_be_mixed_in_a_frame_and_with_shapes() {
    let mut registry = Registry::default();
    assets(&registry).insert("ramp", image(&[[BLACK, WHITE]]));
    let mut runner = start(&mut registry);
    let picture = sketch(&mut runner, |canvas| {
        let ramp = Sprite::new("ramp").with_size(vec2(32.0, 8.0));
        canvas.draw(&ramp, vec2(0.0, 10.0));
        canvas.draw(Circle::new(3.0, color(RED)), Vec2::ZERO);
        canvas.draw(ramp.with_filter(Filter::Nearest), vec2(0.0, -10.0));
    });
    assert_near(picture.at(3.5, 10.0), [183, 183, 183, 255]);
    assert_eq!([picture.at(-0.5, -10.0), picture.at(0.5, -10.0)], [BLACK, WHITE]);
    assert_eq!((picture.at(0.0, 0.0), canvas(&mut runner).stats().draw_calls), (RED, 1));
}

#[test]
fn invisible_pixels_give_their_colour_to_no_edge() {
    let picture = shown(
        image(&[[RED, [0, 255, 0, 0]]]),
        |it| it.with_size(Vec2::splat(32.0)),
        Transform2d::IDENTITY,
    );
    assert!(picture.pixels().iter().all(|pixel| pixel[1] == 0));
    assert_near(picture.at(0.5, 0.0), [120, 0, 0, 255]);
}

#[test]
fn alpha_covers_and_light_adds() {
    let mut registry = Registry::default();
    assets(&registry).insert("glass", image(&[[[200, 0, 0, 128]; 8]; 8]));
    let picture = sketch(&mut start(&mut registry), |canvas| {
        canvas.set_background(color([40, 100, 0, 255]));
        canvas.draw(Sprite::new("glass"), vec2(-10.0, 0.0));
        canvas.draw(Sprite::new("glass").with_blend(Blend::Additive), vec2(10.0, 0.0));
    });
    assert_near(picture.at(-10.0, 0.0), [120, 50, 0, 255]);
    assert_near(picture.at(10.0, 0.0), [140, 100, 0, 255]);
}

#[test]
fn a_region_is_cut_to_its_image() {
    let part = |region| {
        let picture = image(&[[RED, GREEN], [BLUE, WHITE]]);
        shown(picture, move |it| it.with_region(region), Transform2d::at(Vec2::splat(0.5)))
    };
    let (inside, outside) = (part(Region::new(1, 1, 900, u16::MAX)), part(Region::new(2, 0, 1, 1)));
    assert_eq!((inside.count(WHITE), inside.count(BLACK)), (1, 64 * 64 - 1));
    assert_eq!(outside.count(BLACK), 64 * 64);
}

#[test]
fn a_tiled_cell_shows_no_neighbour_and_no_gap_at_any_offset_or_zoom() {
    let mut registry = Registry::default();
    let is_cell = |x, y| (4..8).contains(&x) && (4..8).contains(&y);
    let sheet = Image::from_fn(12, 12, |x, y| if is_cell(x, y) { RED } else { GREEN });
    assets(&registry).insert("sheet", sheet);
    let (mut runner, mut random) = (start(&mut registry), fastrand::Rng::with_seed(1));
    for round in 0..200 {
        let filter = [Filter::Linear, Filter::Nearest][round % 2];
        let (offset, zoom) = match round {
            ..32 => (Vec2::splat((round / 2) as f32 / 8.0), 1.5),
            _ => (vec2(random.f32(), random.f32()) * 4.0, 0.7 + random.f32() * 5.0),
        };
        let floor = Transform2d::at(offset).with_scale(Vec2::splat(zoom)).world();
        let picture = sketch(&mut runner, move |canvas| {
            let tile = Sprite::new("sheet").with_region(Region::new(4, 4, 4, 4));
            let tile = tile.with_filter(filter);
            for cell in 0..32 * 32 {
                let place = (ivec2(cell % 32, cell / 32) - 16).as_vec2() * 4.0;
                canvas.draw(&tile, floor * Placement2d::from(place));
            }
        });
        assert_eq!(picture.count(RED), 64 * 64, "{filter:?} at {offset}, zoom {zoom}");
    }
}
