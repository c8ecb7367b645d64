//! Draw calls, allocation, and the limits on glyphs.

use allocation_counter::measure as allocations;

use crate::page::*;
use crate::support::*;

const MEGABYTE: i64 = 1 << 20;

#[derive(Mangle)]
struct Counter(Transform2d, Text, u32);

#[system]
fn count(text: &mut Text, ticks: &mut u32) {
    *ticks += 1;
    text.set(format_args!("Tick {}", *ticks % 10));
}

#[system(stage = Render)]
fn decorate(ticks: &u32, #[extra] canvas: &mut Canvas) {
    let last = ticks % 10;
    let arguments = format_args!("It ends in {last}, and wraps");
    let text = Text::formatted(arguments).with_wrap(90.0).with_font("missing.ttf");
    canvas.draw(
        Rectangle::new(canvas.measure(&text), color(BLUE)).with_corner_radius(3.0),
        Vec2::ZERO,
    );
    canvas.draw(text, Vec2::ZERO);
    canvas.draw_on_screen(Text::new("Fixed").with_outline(2.0), vec2(90.0, 70.0));
}

#[derive(Schema)]
#[mangle(types(Counter), systems(count, decorate), plugins(RenderPlugin))]
struct Game;

#[test]
fn changing_text_allocates_nothing_and_adds_no_draw_call() {
    let mut registry = Registry::<Game>::default();
    registry.add(Counter(Transform2d::at(vec2(-100.0, 0.0)), Text::default(), 0));
    let runner = &mut page(&mut registry);
    let mut play = || (0..10).for_each(|_| runner.step(STEP).unwrap());
    play();
    assert_eq!(allocations(play).count_total, 0);
    // One for the world, and one for the screen.
    assert_eq!((canvas(runner).stats().draw_calls, canvas(runner).stats().textures), (2, 1));
    assert!(frame(runner) != frame(runner));
}

#[test]
fn a_zoom_keeps_memory_bounded_and_ends_sharp() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let letters = |size| move |canvas: &mut Canvas| pile(canvas, 'A'..='H', size);
    let before = sketch(runner, letters(40.0));
    let zoom = allocations(|| {
        for step in 0..300 {
            sketch(runner, letters(4.0 * 1.02_f32.powi(step)));
        }
    });
    // Each glyph is allocated three times, so keeping all would take over 30 megabytes.
    assert!(zoom.bytes_total as i64 > 100 * MEGABYTE, "{zoom:?}");
    assert!(zoom.bytes_max as i64 <= 14 * MEGABYTE, "{zoom:?}");
    assert!(sketch(runner, letters(40.0)) == before);
}

/// Draws each character on top of the last.
fn pile(canvas: &mut Canvas, characters: std::ops::RangeInclusive<char>, size: f32) {
    characters.for_each(|it| canvas.draw(Text::formatted(it).with_size(size), Vec2::ZERO));
}

#[test]
fn a_flood_of_large_glyphs_is_spread_over_frames_and_stops_growing() {
    let mut registry = Registry::default();
    let runner = &mut start(&mut registry);
    sketch(runner, |_| {});
    let first = allocations(|| drop(sketch(runner, |canvas| pile(canvas, 'À'..='ɏ', 500.0))));
    assert!(first.bytes_current < 5 * MEGABYTE, "{first:?}");
    let quads = canvas(runner).quad_count();
    assert!(quads > 300, "rough ones stand in");
    let mut play = |frames| allocations(|| (0..frames).for_each(|_| runner.step(STEP).unwrap()));
    assert!(play(20).bytes_current < 34 * MEGABYTE);
    assert_eq!(play(2).count_total, 0);
}

#[test]
fn a_giant_text_is_stretched_from_a_small_glyph() {
    let mut registry = Registry::default();
    let runner = &mut start(&mut registry);
    sketch(runner, |_| {});
    for size in [5e3, 1e6] {
        let giant = allocations(|| {
            let picture = show(runner, Text::new("█").with_size(size).with_outline(f32::MAX));
            assert_eq!(picture.count(WHITE), picture.pixels().len(), "{size}");
        });
        assert!(giant.bytes_max as i64 <= 4 * MEGABYTE, "{giant:?}");
    }
}

#[test]
fn senseless_numbers_draw_nothing() {
    let mut registry = Registry::default();
    let runner = &mut start(&mut registry);
    let text = || Text::new("A b\nC");
    for size in [0.0, -8.0, 1e-30, f32::MAX, f32::INFINITY, f32::NAN] {
        assert!(is_blank(&show(runner, text().with_size(size))), "{size}");
    }
    for odd in [f32::NAN, f32::INFINITY].map(Vec2::splat) {
        assert!(is_blank(&show_at(runner, text(), odd)));
        assert!(is_blank(&show_at(runner, text(), Transform2d::IDENTITY.with_scale(odd))));
        assert!(is_blank(&show(runner, text().with_anchor(Anchor(odd)))));
        assert!(is_blank(&show(runner, text().with_line_spacing(odd.x))));
        assert!(is_blank(&show(runner, text().with_letter_spacing(odd.x))));
        assert!(show(runner, text().with_outline(-odd.x)) == show(runner, text()));
        assert!(show(runner, text().with_wrap(odd.x)) == show(runner, text()));
    }
    assert_eq!(measure(&text().with_size(f32::NAN)), Vec2::ZERO);
}

#[test]
fn what_is_off_screen_is_neither_rasterised_nor_drawn() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    show(runner, Text::new("Warm up, so that only new glyphs allocate"));
    let canvas = runner.registry_mut().extra_of_mut::<Canvas>().unwrap();
    let far = || canvas.draw(Text::new("Θάλασσα"), vec2(1e4, 0.0));
    assert_eq!(allocations(far).count_total, 0);

    let lines = |count| Text::new("line\n".repeat(count));
    assert!(write(runner, lines(5000)) == write(runner, lines(8)));
    assert!(self::canvas(runner).quad_count() <= 32);
}

#[test]
fn a_text_that_reaches_in_from_far_away_is_drawn() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    for string in ["\t".repeat(500) + "H", "\n".repeat(500) + "H"] {
        let text = Text::new(string).with_anchor(Anchor::TOP_LEFT).with_line_spacing(9.0);
        let start = measure(&text) * vec2(-1.0, 1.0);
        assert!(!is_blank(&show_at(runner, text, start)));
    }
}

#[test]
fn an_unchanged_text_is_not_laid_out_again_and_a_score_reuses_memory() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    // Laying out mixed directions allocates, so no allocation means no layout.
    let mixed = Text::new("abc אבג سلام").with_span(Span::new("!").with_underline(true));
    let (widths, score) =
        ([40.0, 80.0, 500.0].map(|wrap| mixed.clone().with_wrap(wrap)), std::cell::Cell::new(1000));
    sketch(runner, move |canvas| {
        for text in &widths {
            assert!(canvas.min_width(text) <= canvas.measure(&mixed).x);
            canvas.draw(text, Vec2::ZERO);
        }
        canvas.draw(Text::formatted(score.replace(score.get() + 37)).with_size(40.0), Vec2::ZERO);
    });
    let mut play = || (0..100).for_each(|_| runner.step(STEP).unwrap());
    play();
    assert_eq!(allocations(play).count_total, 0);
}

#[test]
fn the_layouts_of_endless_different_texts_take_bounded_memory() {
    let canvas = Canvas::default();
    let measure = |numbers: std::ops::Range<u32>| {
        allocations(|| {
            numbers.for_each(|it| _ = canvas.measure(&Text::formatted(format_args!("{it:\0>513}"))))
        })
    };
    measure(0..1100);
    assert!(measure(2000..2100).bytes_current < MEGABYTE / 8);
}
