//! Fonts from files.

use std::path::Path;

use mangle_render::assets::{AssetState, Source};

use crate::page::*;
use crate::support::*;

const FONT: Asset<Font> = Asset::new("my font.ttf");

fn sample() -> Text {
    Text::new("Will it fit?").with_font(FONT)
}

fn save(folder: &Path, bytes: &[u8]) {
    std::fs::write(folder.join("saving"), bytes).unwrap();
    std::fs::rename(folder.join("saving"), folder.join(FONT.path())).unwrap();
}

/// Runs a test with these bytes as the font's file.
fn with_file<T>(bytes: Option<&[u8]>, test: impl FnOnce(&mut Runner<'_, Sketch>, &Path) -> T) -> T {
    let (folder, mut registry) = (tempfile::tempdir().unwrap(), Registry::default());
    bytes.inspect(|bytes| save(folder.path(), bytes));
    assets(&registry).set_source(Source::folder(folder.path()));
    test(&mut page(&mut registry), folder.path())
}

fn picture_in(font: &[u8]) -> Image {
    with_file(Some(font), |runner, _| show(runner, sample()))
}

/// A font in which one table has another name, which hides it.
fn without(table: &[u8; 4], font: &[u8]) -> Vec<u8> {
    let mut bytes = font.to_vec();
    bytes[font.windows(4).position(|it| it == table).unwrap() + 3] += 1;
    bytes
}

#[test]
fn a_font_file_sets_the_glyphs_and_their_widths() {
    let built_in = show(&mut page(&mut Registry::default()), Text::new(sample().string));
    assert!(picture_in(dejavu::sans::regular()) == built_in);
    assert!(picture_in(dejavu::sans::bold()).light() > built_in.light() * 1.5);
    with_file(Some(dejavu::sans_mono::regular()), |runner, _| {
        let mut width = |string| canvas(runner).measure(&Text::new(string).with_font(FONT)).x;
        assert_eq!([width("ii"), width("q\u{301}i")], [width("WW"); 2]);
    });
}

#[test]
fn kerning_is_read_from_either_table() {
    let font = dejavu::sans::regular();
    let width = |font: &[u8]| {
        let text = Text::new("AVATAR Tye").with_font(FONT);
        with_file(Some(font), |runner, _| ink(&show(runner, text)).size().x)
    };
    assert_eq!([width(&without(b"GPOS", font)), width(&without(b"kern", font))], [width(font); 2]);
    assert!(width(&without(b"kern", &without(b"GPOS", font))) > width(font) + 5.0);
}

#[test]
fn the_built_in_font_stands_in_for_what_a_font_lacks() {
    with_file(Some(dejavu::sans_mono::regular()), |runner, _| {
        for string in ["א", "漢"] {
            let picture = write(runner, Text::new(string).with_font(FONT));
            assert!(!is_blank(&picture) && picture == write(runner, Text::new(string)));
        }
    });
}

/// In each sample, `A` is a plus.
#[test]
fn old_character_maps_and_variable_outlines_are_read() {
    let symbols = include_bytes!("samples/symbol-cmap.ttf");
    for (font, string) in [
        (&symbols[..], "A"),
        (symbols, "\u{f041}"),
        (include_bytes!("samples/mac-roman-cmap.ttf"), "A"),
        (include_bytes!("samples/variable-cff2.otf"), "A"),
    ] {
        let text = Text::new(string).with_font(FONT).with_size(40.0);
        let picture = with_file(Some(font), |runner, _| show(runner, text));
        let inside = Rect::around(ink(&picture).point(Anchor::CENTER), ink(&picture).size() - 4.0);
        let found = [Anchor::CENTER, Anchor::LEFT, Anchor::TOP, Anchor::BOTTOM_LEFT]
            .map(|anchor| inside.point(anchor))
            .map(|point| picture.at(point.x, point.y));
        assert_eq!(found, [WHITE, WHITE, WHITE, BLACK], "{} bytes, {string}", font.len());
    }
}

#[test]
fn a_broken_font_is_reported_and_shows_in_magenta() {
    let font = dejavu::sans::regular();
    for (bytes, cause) in [
        (None, ""),
        (Some(&b""[..]), "it is empty"),
        (Some(b"some words"), "not a TrueType or an OpenType font"),
        (Some(b"<html>Not found</html>"), "it is a web page"),
        (Some(b"wOF2\0\x01\0\0"), "a WOFF font, which isn't read: export it as TrueType"),
        (Some(&font[..100]), "damaged"),
        (Some(&font[..font.len() - 100]), "cut short"),
        (Some(&without(b"glyf", font)), "no TrueType or CFF outlines"),
        (Some(&without(b"cmap", font)), "no map"),
        (Some(include_bytes!("samples/bitmap-only.ttf")), "only bitmaps"),
    ] {
        with_file(bytes, |runner, _| {
            let picture = show(runner, sample().with_color(color(GREEN)));
            assert!(picture == show(runner, Text::new(sample().string).with_color(color(MAGENTA))));
            let error = assets(runner.registry_mut()).error(&FONT).unwrap().to_string();
            assert!(error.contains("my font.ttf") && error.contains(cause), "{error}");
        });
    }
}

#[test]
fn a_damaged_font_is_refused_or_drawn_within_bounds() {
    let (mut dice, font) = (fastrand::Rng::with_seed(2), dejavu::sans::extra_light());
    let mut drawn = 0;
    with_file(None, |runner, folder| {
        let assets = assets(runner.registry_mut());
        assets.set_hot_reload(false);
        for _ in 0..40 {
            let mut bytes = font.to_vec();
            (0..3000).for_each(|_| bytes[dice.usize(400..font.len())] = dice.u8(..));
            save(folder, &bytes);
            assets.unload(&FONT);
            let text = Text::new(('!'..='~').collect::<String>()).with_wrap(300.0);
            drawn += usize::from(show(runner, text.with_font(FONT)).count(WHITE) > 0);
            assert_eq!(canvas(runner).stats().textures, 1);
        }
    });
    assert!(drawn > 10, "only {drawn} were drawn");
}

#[test]
fn nothing_shows_while_a_font_loads() {
    with_file(Some(dejavu::sans::bold()), |runner, _| {
        let assets = assets(runner.registry_mut());
        assets.set_blocking(false);
        assert!(is_blank(&show(runner, sample())));
        assert_eq!(assets.state(&FONT), AssetState::Loading);
        assert_eq!(canvas(runner).measure(&sample()), Vec2::ZERO);
        let expected = picture_in(dejavu::sans::bold());
        play_until(runner, |picture| *picture == expected);
    });
}

#[cfg(feature = "hot-reload")]
#[test]
fn saving_a_font_replaces_it_on_screen_unless_it_is_broken() {
    let fonts = [dejavu::sans::bold(), dejavu::serif::regular(), dejavu::sans_mono::regular()];
    with_file(Some(b"junk"), |runner, folder| {
        assert!(show(runner, sample()).count(MAGENTA) > 0);
        for font in fonts {
            let expected = picture_in(font);
            save(folder, font);
            play_until(runner, |picture| *picture == expected);
        }
        let (last_good, assets) = (frame(runner), assets(runner.registry_mut()));
        save(folder, &fonts[0][..5000]);
        play_until(runner, |_| assets.error(&FONT).is_some());
        assert!(frame(runner) == last_good);
    });
}

#[test]
fn an_unloaded_font_is_let_go() {
    with_file(Some(dejavu::sans::bold()), |runner, _| {
        show(runner, sample());
        let assets = assets(runner.registry_mut());
        let font = std::sync::Arc::downgrade(&assets.peek(&FONT).unwrap());
        assets.unload(&FONT);
        show(runner, Text::new("Gone"));
        assert_eq!(font.strong_count(), 0);
    });
}

#[track_caller]
fn play_until(runner: &mut Runner<'_, Sketch>, is_done: impl Fn(&Image) -> bool) {
    let pause = || std::thread::sleep(std::time::Duration::from_millis(10));
    let mut frames = (0..3000).map(|_| frame(runner)).inspect(|_| pause());
    assert!(frames.any(|picture| is_done(&picture)), "it never happened");
}

#[test]
fn a_text_that_is_measured_before_the_first_frame_still_shows() {
    with_file(Some(dejavu::sans::bold()), |runner, _| {
        canvas(runner).measure(&sample());
        runner.step(STEP).unwrap();
        assert!(show(runner, sample()) == picture_in(dejavu::sans::bold()));
    });
}
