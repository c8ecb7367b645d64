//! `COLR` and `sbix` glyphs. `samples/make_color_fonts.py` says what each letter is.

use crate::page::*;
use crate::support::*;

fn letter(font: &str, letter: &'static str) -> Text {
    Text::new(letter).with_font(sample_font(font)).with_size(100.0)
}

#[test]
fn layers_gradients_and_pictures_have_their_own_colours() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    for (font, string, expected) in [
        ("sbix.ttf", "A", [RED, BLUE, BLUE]),
        ("colr.ttf", "A", [RED, BLUE, BLUE]),
        ("colr.ttf", "B", [RED, BLUE, BLUE]),
        ("colr.ttf", "C", [BLUE, BLUE, BLUE]),
        ("colr.ttf", "E", [MAGENTA, BLUE, BLUE]),
        ("colr.ttf", "F", [RED, GREEN, GREEN]),
    ] {
        let picture = show(runner, letter(font, string).with_color(color(GREEN)));
        let found = [(-40.0, 10.0), (40.0, 10.0), (40.0, -10.0)].map(|(x, y)| picture.at(x, y));
        assert_eq!(found, expected, "{font} {string}");
        assert_within(ink(&picture).size(), Vec2::splat(100.0), 2.0);
    }
    assert_eq!(show(runner, letter("colr.ttf", "C")).at(0.0, 0.0), RED);
    let middle = show(runner, letter("colr.ttf", "B")).at(0.0, 0.0);
    assert!(middle[0].abs_diff(128) < 8 && middle[2].abs_diff(128) < 8, "{middle:?}");
    // A sweep runs anticlockwise from the x axis.
    let sweep = show(runner, letter("colr.ttf", "D"));
    assert_eq!([sweep.at(40.0, 10.0), sweep.at(40.0, -10.0)], [RED, BLUE]);
}

#[test]
fn a_colour_glyph_fades_with_its_text() {
    let text = letter("colr.ttf", "A").with_color(color(GREEN).with_alpha(0.5));
    assert_near(show(&mut page(&mut Registry::default()), text).at(-40.0, 0.0), [128, 0, 0, 255]);
}

#[test]
fn damaged_colour_and_variable_fonts_never_panic() {
    let (folder, mut registry) = (tempfile::tempdir().unwrap(), Registry::default());
    let (assets, mut dice) = (assets(&registry), fastrand::Rng::with_seed(3));
    assets.set_hot_reload(false);
    let (runner, path) = (&mut start(&mut registry), folder.path().join("font.ttf"));
    let (font, mut loaded) = (Asset::<Font>::from_file(&path).unwrap(), 0);
    for name in ["colr.ttf", "sbix.ttf", "weight-axis.ttf", "variable-cff2.otf"].repeat(40) {
        let mut bytes = std::fs::read(sample_font(name).path()).unwrap();
        for _ in 0..8 {
            let index = dice.usize(12..bytes.len());
            bytes[index] = dice.u8(..);
        }
        std::fs::write(&path, bytes).unwrap();
        assets.unload(&font);
        show(
            runner,
            Text::new("ABC\nDEF")
                .with_font(font.clone())
                .with_bold(dice.bool())
                .with_underline(true),
        );
        loaded += usize::from(assets.peek(&font).is_some());
    }
    assert!(loaded > 20, "only {loaded} loaded");
}
