//! Carets, selections and the least width.

use crate::page::*;
use crate::support::*;

fn boxes(canvas: &mut Canvas, text: &Text, range: std::ops::Range<usize>) -> Vec<Rect> {
    let mut boxes = Vec::new();
    canvas.selection(text, range, |area| boxes.push(area));
    boxes
}

#[test]
fn a_caret_stands_after_the_text_before_it() {
    let (mut canvas, line) = (Canvas::default(), measure(&Text::default()).y);
    let text = Text::new("mi  \r\n\ne\u{301}m ").with_anchor(Anchor::BOTTOM_RIGHT);
    for (index, before, row) in [
        (0, "", 0.0),
        (4, "mi  ", 0.0),
        (5, "mi  ", 0.0),
        (6, "", 1.0),
        (8, "", 2.0),
        (10, "é", 2.0),
        (99, "ém ", 2.0),
    ] {
        let caret = canvas.caret(&text, index);
        assert_within(caret.min, vec2(measure(&Text::new(before)).x, row * line), 0.01);
        assert_within(caret.size(), vec2(0.0, line), 0.01);
    }
    assert_eq!(canvas.index_at(&text, Vec2::splat(-1e9)), 0);
    assert_eq!(canvas.index_at(&text, vec2(1e9, 0.0)), 4);
    assert_eq!(canvas.index_at(&text, Vec2::splat(1e9)), text.string.len());
    assert_within(canvas.caret(&Text::default(), 0).max, vec2(0.0, line), 0.01);
}

#[test]
fn a_caret_steps_through_a_ligature_and_past_spaces_at_a_wrap() {
    let mut canvas = Canvas::default();
    let text = Text::new("fi");
    assert!((canvas.caret(&text, 1).min.x * 2.0 - measure(&text).x).abs() < 0.01);
    let text = Text::new("one   two").with_wrap(measure(&Text::new("one")).x + 1.0);
    assert!((canvas.caret(&text, 5).min.x - measure(&Text::new("one  ")).x).abs() < 0.01);
    assert_eq!(canvas.index_at(&text, vec2(500.0, 1.0)), 5);
    assert_eq!(canvas.caret(&text, 6).min.x, 0.0);
    assert!(
        (boxes(&mut canvas, &text, 0..9)[0].max.x - measure(&Text::new("one   ")).x).abs() < 0.01
    );
}

#[test]
fn a_selection_across_directions_has_several_boxes() {
    let (mut canvas, text) = (Canvas::default(), Text::new("abאבגcd"));
    let width = |string| measure(&Text::new(string)).x;
    let [first, second] = boxes(&mut canvas, &text, 1..4)[..] else { panic!("not two boxes") };
    assert_within(vec2(first.min.x, first.max.x), vec2(width("a"), width("ab")), 0.01);
    assert_within(vec2(second.min.x, second.max.x), vec2(width("abבג"), width("abאבג")), 0.01);
    assert!(boxes(&mut canvas, &text, 2..2).is_empty());
}

#[test]
fn in_any_text_a_click_on_a_caret_finds_its_place_and_words_fit_the_least_width() {
    let pieces = [
        "a", "W", "fi", "AV", "-", " ", "\t", "\n", "e\u{301}", "אב", "سل", "12", "(", "漢",
        "\u{200d}", "\u{202e}", "\0",
    ];
    let (mut canvas, mut dice) = (Canvas::default(), fastrand::Rng::with_seed(5));
    for _ in 0..300 {
        let string: String = (0..dice.u8(..12)).filter_map(|_| dice.choice(pieces)).collect();
        let text = Text::new(string)
            .with_wrap(dice.f32() * 150.0)
            .with_letter_spacing(dice.u8(..2).into());
        for index in 0..=text.string.len() {
            let caret = canvas.caret(&text, index);
            let found = canvas.index_at(&text, caret.center());
            assert!(text.string.is_char_boundary(found));
            let again = canvas.caret(&text, found);
            // The end of a line that wraps inside a word is the start of the next.
            assert!(
                again.min.abs_diff_eq(caret.min, 0.01) || again.min.y > caret.min.y,
                "{text:?} at {index}"
            );
        }
        let least = canvas.min_width(&text);
        assert!(canvas.measure(&text.clone().with_wrap(least)).x <= least + 0.01, "{text:?}");
    }
    let text = Text::new("a well-known fact\nis");
    assert_eq!(canvas.min_width(&text), measure(&Text::new("known")).x);
}
