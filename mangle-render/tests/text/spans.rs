//! Spans, bold, italic and underlines.

use crate::page::*;
use crate::support::*;

#[test]
fn spans_with_no_style_are_one_string() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let parts = ["", "VA of", "fice\r", "\nline"].into_iter().map(Span::new);
    let pieces = write(runner, parts.fold(Text::new("A"), Text::with_span).with_wrap(90.0));
    assert!(pieces == write(runner, Text::new("AVA office\nline").with_wrap(90.0)));
}

#[test]
fn a_span_has_its_own_colour_size_and_font_on_the_same_baseline() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let large = Span::new("H").with_color(color(RED)).with_size(100.0);
    let square = Span::new("A").with_color(color(BLUE)).with_font(sample_font("weight-axis.ttf"));
    let text = Text::new("H").with_size(50.0).with_span(large).with_span(square);
    let picture = show(runner, text.clone());
    let [white, red, blue] =
        [WHITE, RED, BLUE].map(|color| picture.bounds(|it| it == color).unwrap());
    assert_eq!([white.min.y, blue.min.y], [red.min.y; 2]);
    assert_within(vec2(red.size().y, blue.size().y), vec2(73.0, 50.0), 1.0);
    assert_eq!(canvas(runner).measure(&text).y, measure(&Text::new("H").with_size(100.0)).y);
    let faded = show(runner, text.with_color(Color::WHITE.with_alpha(0.5)));
    assert_near(faded.at(red.min.x + 3.0, red.center().y), [128, 0, 0, 255]);
}

#[test]
fn a_broken_font_makes_only_its_span_magenta() {
    let text = Text::new("H").with_span(Span::new("H").with_font("missing.ttf")).with_size(60.0);
    let picture = show(&mut page(&mut Registry::default()), text);
    assert!(picture.count(WHITE) > 100 && picture.count(MAGENTA) > 100);
}

#[test]
fn bold_and_italic_come_from_the_font_or_are_synthesised() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let mut size = |text: Text| ink(&show(runner, text.with_size(100.0))).size();
    let variable = Text::new("A").with_font(sample_font("weight-axis.ttf"));
    assert_within(size(variable.clone()), vec2(20.0, 100.0), 1.0);
    assert_within(size(variable.with_bold(true)), vec2(80.0, 100.0), 1.0);
    let plain = size(Text::new("I"));
    assert_within(size(Text::new("I").with_bold(true)), plain + 4.0, 1.0);
    let slanted = Text::default().with_span(Span::new("I").with_italic(true));
    assert_within(size(slanted), plain + vec2(15.0, 0.0), 1.5);
}

#[test]
fn an_underline_runs_under_its_span_and_its_spaces() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let blank = Span::new("    ").with_underline(true).with_color(color(RED));
    let picture = write(runner, Text::new("H").with_span(blank).with_span(Span::new("H")));
    let line = picture.bounds(|it| it == RED).unwrap();
    assert_within(line.size(), vec2(measure(&Text::new("    ")).x, 1.0), 1.0);
    assert!(line.max.y < picture.bounds(|it| it == WHITE).unwrap().min.y);
}

#[test]
fn scenes_spell_spans_and_fallbacks() {
    let source = r##"(string: "a", fallbacks: ["b.ttf"], align: End, spans: [(string: "c", color: "#ff0000", size: 9, bold: true)])"##;
    let options =
        ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    let span = Span::new("c").with_color(color(RED)).with_size(9.0).with_bold(true);
    let expected = Text::new("a").with_fallback("b.ttf").with_align(Align::End).with_span(span);
    assert_eq!(options.from_str::<Text>(source).unwrap(), expected);
}

#[test]
fn a_senseless_span_size_is_ignored_or_limited() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let text = |size| Text::new("H").with_span(Span::new("H").with_size(size).with_underline(true));
    for size in [0.0, -1.0, f32::NAN] {
        assert!(show(runner, text(size)) == show(runner, text(24.0)), "{size}");
    }
    for size in [1e-30, f32::MAX, f32::INFINITY] {
        show(runner, text(size).with_outline(2.0));
        assert!(measure(&text(size)).is_finite());
    }
}
