//! Colour, sharpness, and text as a field.

use crate::page::*;
use crate::support::*;

#[derive(Mangle)]
struct Sign(Transform2d, Text);
#[derive(Mangle)]
struct Caption(Transform2d, Text, OnScreen);
#[derive(Mangle)]
struct Eye(Transform2d, Camera2d);

#[derive(Schema)]
#[mangle(types(Sign, Caption, Eye), plugins(RenderPlugin))]
struct Game;

/// For each run of ink along the middle row, how many of its pixels are only partly lit.
fn soft_pixels(picture: &Image) -> Vec<usize> {
    let row: Vec<_> = (0..picture.size().x).map(|x| picture.pixel(x, 100)[0]).collect();
    let runs = row.split(|&light| light == 0).filter(|run| !run.is_empty());
    runs.map(|run| run.iter().filter(|&&light| light < 255).count()).collect()
}

#[test]
fn colour_and_blend_apply() {
    for (blend, expected) in
        [(Blend::Alpha, [128, 0, 127, 255]), (Blend::Additive, [128, 0, 255, 255])]
    {
        let picture = drawn(move |canvas| {
            canvas.set_background(color(BLUE));
            let text = Text::new("█").with_color(color(RED).with_alpha(0.5));
            canvas.draw(text.with_blend(blend), Vec2::ZERO);
        });
        assert_near(picture.at(0.0, 0.0), expected);
        assert_eq!(picture.at(20.0, 0.0), BLUE);
    }
}

#[test]
fn edges_are_not_darkened() {
    let picture = drawn(|canvas| {
        canvas.set_background(Color::WHITE);
        canvas.draw(Text::new("Og"), Transform2d::IDENTITY.with_rotation(0.3));
    });
    assert!(picture.pixels().iter().all(|pixel| pixel[0] >= 254));
}

#[test]
fn zoomed_text_is_as_sharp_as_large_text() {
    let picture = |size, zoom| {
        let mut registry = Registry::<Game>::default();
        registry.add(Sign(Transform2d::IDENTITY, Text::new("ll").with_size(size)));
        registry.add(Eye(Transform2d::IDENTITY, Camera2d::default().with_zoom(zoom)));
        frame(&mut page(&mut registry))
    };
    assert!(picture(6.0, 8.0) == picture(48.0, 1.0));
    assert!(picture(192.0, 0.25) == picture(48.0, 1.0));
    for (zoom, most) in [(2.37, 2), (4.9, 2), (11.3, 2), (17.7, 4), (45.0, 4)] {
        let soft = soft_pixels(&picture(10.0, zoom));
        assert!(soft.len() == 2 && soft.iter().all(|&count| count <= most), "{zoom}: {soft:?}");
    }
}

#[test]
fn upright_text_keeps_to_whole_pixels() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let text = Text::new("Sharp text").with_size(13.0).with_anchor(Anchor::TOP_LEFT);
    let whole = show(runner, text.clone());
    for nudge in [vec2(0.3, 0.0), vec2(-0.4, 0.45)] {
        assert!(show_at(runner, text.clone(), nudge) == whole);
    }
    let quarter_turn = Transform2d::at(vec2(0.3, 0.3)).with_rotation(std::f32::consts::FRAC_PI_2);
    let turned = show_at(runner, text, quarter_turn);
    for (x, y) in (0..80).flat_map(|x| (-20..0).map(move |y| (x as f32 + 0.5, y as f32 + 0.5))) {
        assert_near(turned.at(-y, x), whole.at(x, y));
    }
}

#[test]
fn turned_text_has_smooth_edges_and_all_its_ink() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let text = Text::new("l").with_size(120.0);
    let upright = show(runner, text.clone());
    let turned = show_at(runner, text, Transform2d::IDENTITY.with_rotation(0.2));
    assert!((turned.light() / upright.light() - 1.0).abs() < 0.02);
    let across = |y| (0..320).map(|x| f32::from(turned.pixel(x, y)[0]) / 255.0).sum::<f32>();
    // A stepped edge would make the stem's width jump by a pixel from row to row.
    assert!((70..130).all(|y| (across(y) - across(100)).abs() < 0.3));
}

#[test]
fn a_mirrored_or_stretched_text_follows_its_transform() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let text = Text::new("L  ").with_size(40.0).with_anchor(Anchor::TOP_LEFT);
    let plain = ink(&show(runner, text.clone()));
    let scale = vec2(-3.0, -1.0);
    let found = ink(&show_at(runner, text, Transform2d::IDENTITY.with_scale(scale)));
    assert_within(found.min, plain.max * scale, 3.0);
    assert_within(found.max, plain.min * scale, 3.0);
}

#[test]
fn the_nearest_filter_gives_hard_squares_of_one_unit() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let text = Text::new("Pixel").with_size(16.0).with_filter(Filter::Nearest);
    let small = show(runner, text.clone());
    let large = show_at(runner, text, Transform2d::IDENTITY.with_scale(Vec2::splat(3.0)));
    assert!(small.count(WHITE) > 50);
    assert_eq!(large.count(WHITE), small.count(WHITE) * 9);
    assert_eq!(large.count(WHITE) + large.count(BLACK), large.pixels().len());
}

#[test]
fn a_field_on_the_screen_ignores_the_camera_and_can_be_rewritten() {
    let mut registry = Registry::<Game>::default();
    let text = Text::new("one").with_anchor(Anchor::TOP_LEFT);
    let at = Transform2d::at(vec2(10.0, -10.0));
    let caption = registry.add(Caption(at, text, OnScreen(Anchor::TOP_LEFT)));
    registry.add(Eye(Transform2d::at(vec2(900.0, 0.0)), Camera2d::default().with_zoom(5.0)));
    let runner = &mut page(&mut registry);
    let expected = |string| write(&mut page(&mut Registry::default()), Text::new(string));
    assert!(frame(runner) == expected("one"));
    runner.registry_mut().find::<&mut Text>(caption).unwrap().set(format_args!("{} up", 2));
    assert!(frame(runner) == expected("2 up"));
}

#[test]
fn text_keeps_its_depth_among_shapes() {
    let picture = drawn(|canvas| {
        let at = |x, depth| Transform2d::at(vec2(x, 0.0)).with_depth(depth);
        canvas.draw(Text::new("█"), at(-15.0, 1.0));
        canvas.draw(Rectangle::new(vec2(60.0, 8.0), color(RED)), Vec2::ZERO);
        canvas.draw(Text::new("█"), at(15.0, -1.0));
    });
    assert_eq!([picture.at(-15.0, 0.0), picture.at(15.0, 0.0)], [WHITE, RED]);
}

#[test]
fn an_outline_lies_round_and_under_all_the_letters() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    for (size, width, expected) in [(32.0, 3.0, 3.0), (32.0, 99.0, 8.0), (128.0, 20.0, 20.0)] {
        let text = Text::new("HO").with_size(size).with_outline_color(color(RED));
        let plain = show(runner, text.clone());
        let outlined = show(runner, text.with_outline(width));
        assert_within(ink(&outlined).min, ink(&plain).min - expected, size / 64.0 + 0.5);
        assert_within(ink(&outlined).max, ink(&plain).max + expected, size / 64.0 + 0.5);
        for (plain, outlined) in plain.pixels().iter().zip(outlined.pixels()) {
            assert!(plain[1] == outlined[1] && (plain[0] == 0 || outlined[0] >= 254));
        }
    }
}

#[test]
fn an_outline_fades_with_its_text_and_can_be_pixel_sharp() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let text = Text::new("I").with_size(22.0).with_filter(Filter::Nearest).with_outline(1.0);
    let text = text.with_outline_color(color(BLUE));
    let solid = show(runner, text.clone());
    assert_eq!(solid.count(WHITE) + solid.count(BLUE) + solid.count(BLACK), solid.pixels().len());
    assert_eq!(ink(&solid).size(), solid.bounds(|it| it == WHITE).unwrap().size() + 2.0);
    let faded = show(runner, text.with_color(Color::WHITE.with_alpha(0.5)));
    assert_near(faded.at(ink(&solid).min.x + 0.5, 0.0), [0, 0, 128, 255]);
}

#[test]
fn curves_enclose_the_area_they_should() {
    let picture = show(&mut page(&mut Registry::default()), Text::new("●").with_size(120.0));
    let disc = ink(&picture).size().map(|side| side - 1.0).element_product() * 0.785;
    assert!((picture.light() / disc - 1.0).abs() < 0.03, "{} of {disc}", picture.light());
}
