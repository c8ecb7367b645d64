//! Boxes, anchors, alignment and wrapping.

use crate::page::*;
use crate::support::*;

#[test]
fn a_text_fills_the_box_it_was_measured_to_have_about_any_anchor() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    for (size, anchor) in [(12.0, Anchor::CENTER), (24.0, Anchor::TOP_LEFT), (37.5, Anchor::BOTTOM)]
    {
        // A full block fills its whole line.
        let text = Text::new("███\n█").with_size(size).with_anchor(anchor);
        let size = measure(&text);
        let found = ink(&show_at(runner, text, vec2(7.0, -5.0)));
        assert_within(found.size(), size, 2.5);
        assert_within(found.point(anchor), vec2(7.0, -5.0), 2.0);
    }
}

#[test]
fn the_size_is_the_em() {
    // DejaVu Sans has 2048 units to the em, and its H is 1493 high.
    let picture = show(&mut page(&mut Registry::default()), Text::new("H").with_size(100.0));
    assert_eq!(ink(&picture).size().y, 73.0);
}

#[test]
fn short_lines_are_aligned_with_the_longest() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let sides = [(Align::Left, Anchor::LEFT), (Align::Center, Anchor::CENTER)];
    for (align, side) in sides.into_iter().chain([(Align::Right, Anchor::RIGHT)]) {
        // No-break spaces make the first line long, and leave it blank.
        let text = Text::new("\u{a0}".repeat(20) + "\n█").with_align(align);
        let whole = Rect::around(Vec2::ZERO, measure(&text));
        let found = ink(&show(runner, text));
        assert!((found.point(side).x - whole.point(side).x).abs() < 2.0, "{align:?}: {found:?}");
        assert!(found.max.y < 2.0);
    }
}

#[test]
fn wrapping_looks_like_line_ends_in_the_right_places() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    for (flowing, widest, broken) in [
        ("one two three   four", "one two", "one two\nthree\nfour"),
        ("a well-known fact", "a well-kn", "a well-\nknown\nfact"),
        ("go 10\u{a0}km", "go 10 k", "go\n10\u{a0}km"),
        ("ab\u{200b}cdef", "abcde", "ab\ncdef"),
        ("i mmmmmmm i", "mmm", "i\nmmm\nmmm\nm i"),
        ("mm\u{331}m", "m", "m\nm\u{331}\nm"),
        ("abc", "", "a\nb\nc"),
        // An ideograph may start a line, but a full stop may not.
        ("漢字漢。", "漢字漢", "漢字\n漢。"),
        ("  one two", "  one t", "  one\ntwo"),
    ] {
        for align in [Align::Left, Align::Right] {
            let wrap = measure(&Text::new(widest)).x;
            let wrapped = write(runner, Text::new(flowing).with_wrap(wrap).with_align(align));
            assert!(wrapped == write(runner, Text::new(broken).with_align(align)), "{flowing:?}");
        }
    }
}

#[test]
fn line_spacing_moves_only_later_lines() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let (line, text) = (measure(&Text::default()), Text::new("H\nH"));
    let single = ink(&write(runner, text.clone()));
    let text = text.with_line_spacing(2.0);
    assert_within(measure(&text), vec2(measure(&Text::new("H")).x, line.y * 3.0), 0.01);
    let double = ink(&write(runner, text));
    assert_eq!(double.max, single.max);
    assert_within(single.min - double.min, line, 1.0);
}

#[test]
fn tabs_make_columns() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let mut end = |string| ink(&write(runner, Text::new(string))).max.x;
    assert_eq!([end("\tH"), end("i\tH"), end("m\tH")], [end("    H"); 3]);
    assert_eq!([end("\t\tH"), end("mm\tH")], [end("        H"); 2]);
}

#[test]
fn pairs_are_kerned() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    // DejaVu Sans brings these closer by 131 of its 2048 units.
    let text = |string| Text::new(string).with_size(100.0);
    let apart = measure(&text("A")).x + measure(&text("V")).x;
    assert!((apart - measure(&text("AV")).x - 6.4).abs() < 0.01);
    let [alone, paired] = ["V", "AV"].map(|string| ink(&write(runner, text(string))).max.x);
    assert!((paired - alone - (measure(&text("A")).x - 6.4)).abs() <= 1.0);
}

#[test]
fn blank_texts_have_lines_but_no_ink() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let line = measure(&Text::new("H")).y;
    for (string, lines) in [("", 1.0), (" \t", 1.0), ("\n", 2.0), ("\r\n\n", 3.0)] {
        assert!(is_blank(&show(runner, Text::new(string))));
        assert_eq!(canvas(runner).quad_count(), 0);
        assert!((measure(&Text::new(string)).y - line * lines).abs() < 0.01);
    }
    assert_eq!(measure(&Text::default()).x, 0.0);
}

#[test]
fn random_words_wrap_as_if_added_one_at_a_time() {
    let (canvas, mut dice) = (Canvas::default(), fastrand::Rng::with_seed(4));
    let size = |string: &str| canvas.measure(&Text::formatted(string));
    for _ in 0..200 {
        let mut word = |_| (0..dice.u8(1..6)).map(|_| dice.alphabetic()).collect::<String>();
        let words: Vec<_> = (0..12).map(&mut word).collect();
        let wrap = 125.0 + dice.f32() * 300.0;
        let mut lines = vec![words[0].clone()];
        for word in &words[1..] {
            let last = lines.last_mut().unwrap();
            match format!("{last} {word}") {
                longer if size(&longer).x <= wrap => *last = longer,
                _ => lines.push(word.clone()),
            }
        }
        let text = Text::new(words.join(" ")).with_wrap(wrap);
        let found = canvas.measure(&text);
        assert_within(found, size(&lines.join("\n")), 0.01);
        assert_eq!(canvas.measure(&text.with_wrap(found.x)), found, "it fits its own width");
    }
}

#[test]
fn any_string_loses_no_glyph_by_wrapping() {
    const PIECES: &str = "aW-é \t\n\r\u{a0}\u{ad}\u{301}\u{331}\u{200c}\u{3000}漢א😀\0\u{10ffff}";
    let (pieces, mut dice) = (PIECES.chars().collect::<Vec<_>>(), fastrand::Rng::with_seed(9));
    let mut canvas = Canvas::default();
    for _ in 0..500 {
        let string: String = (0..dice.u8(..12)).filter_map(|_| dice.choice(&pieces)).collect();
        let wrap = 30.0 + dice.f32() * 80.0;
        let text = Text::new(string);
        let counts = [text.clone(), text.clone().with_wrap(wrap)].map(|text| {
            let before = canvas.quad_count();
            canvas.draw(text, Vec2::ZERO);
            canvas.quad_count() - before
        });
        assert_eq!(counts[0], counts[1], "{text:?}");
        assert!(canvas.measure(&text.clone().with_wrap(wrap)).x <= wrap + 0.01, "{text:?}");
    }
}

#[test]
fn letter_spacing_goes_between_letters_and_not_before_marks() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let text = Text::new("Hq\u{301} H");
    for spacing in [10.0, -2.0] {
        let spaced = text.clone().with_letter_spacing(spacing);
        assert_within(measure(&spaced) - measure(&text), vec2(3.0 * spacing, 0.0), 0.01);
        let (found, plain) = (ink(&write(runner, spaced)), ink(&write(runner, text.clone())));
        assert_eq!((found.min, found.max.x), (plain.min, plain.max.x + 3.0 * spacing));
    }
}
