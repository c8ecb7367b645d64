//! BMFont files and grids.

use mangle_render::assets::Source;

use crate::page::*;
use crate::support::*;

const TEXT: &str = include_str!("samples/pixels.fnt");
const XML: &str = include_str!("samples/pixels-xml.fnt");
const GRID: &str = include_str!("samples/version-1.grid");
const PAGE: [&str; 4] = ["#...###.", "#....#..", "#....#..", "###....."];
const KERNED: [&str; 4] = ["#.....", "#..###", "#...#.", "###.#."];
const ZOOM: u32 = 3;

/// The art pixels of a text in a font, or the font's error.
fn art(font: impl AsRef<[u8]>, paper: Pixel, text: Text) -> Result<Vec<String>, String> {
    let (folder, mut registry) = (tempfile::tempdir().unwrap(), Registry::default());
    let is_ink = |x, y| PAGE[y as usize].as_bytes()[x as usize] == b'#';
    let page = Image::from_fn(8, 4, |x, y| if is_ink(x, y) { WHITE } else { paper });
    page.save(folder.path().join("pixel page.png")).unwrap();
    std::fs::write(folder.path().join("font"), font).unwrap();
    let assets = assets(&registry);
    assets.set_source(Source::folder(folder.path()));
    let mut options = Options::default();
    options.size = Some(UVec2::splat(32 * ZOOM));
    let app = App::new("Test").size(32, 32).scaling(Scaling::PixelArt).options(options);
    let runner = &mut app.headless().start(&mut registry).unwrap();
    let picture =
        show_at(runner, text.with_font("font").with_outline_color(color(RED)), vec2(0.3, -0.4));
    if let Some(error) = assets.error(&Asset::<Font>::new("font")) {
        return Err(error.to_string());
    }
    let (area, step) = (ink(&picture), ZOOM as usize);
    let symbol = |x: i32, y: i32| match picture.at(x as f32 + 0.5, y as f32 + 0.5) {
        WHITE => '#',
        BLACK => '.',
        RED => 'o',
        _ => '?',
    };
    let row =
        |y| (area.min.x as i32..area.max.x as i32).step_by(step).map(|x| symbol(x, y)).collect();
    Ok((area.min.y as i32..area.max.y as i32).rev().step_by(step).map(row).collect())
}

fn letters(string: &'static str) -> Text {
    Text::new(string).with_size(4.0)
}

#[test]
fn a_bmfont_is_drawn_pixel_for_pixel_however_it_was_saved() {
    let utf_16 = format!("\u{feff}{XML}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin_1 = TEXT.bytes().map(|byte| if byte == b'P' { 0xe9 } else { byte }).collect();
    let windows = format!("\u{feff}{TEXT}").replace('\n', "\r\n");
    let with_letters = TEXT.replace("chnl=15", "chnl=15 letter=\"\"\"");
    for font in
        [TEXT.into(), XML.into(), utf_16, latin_1, windows.into_bytes(), with_letters.into_bytes()]
    {
        assert_eq!(art(&font, [0; 4], letters("LT")).unwrap(), KERNED);
    }
    for paper in [BLACK, MAGENTA] {
        assert_eq!(art(TEXT, paper, letters("LT")).unwrap(), KERNED, "an opaque page");
    }
}

#[test]
fn bitmap_letters_scale_align_and_have_outlines_in_whole_pixels() {
    let art = |text| art(TEXT, [0; 4], text).unwrap();
    assert_eq!(
        art(letters("T").with_size(8.0)),
        ["######", "######", "..##..", "..##..", "..##..", "..##.."]
    );
    assert_eq!(art(letters("T").with_outline(1.0)), ["ooooo", "o###o", "oo#oo", ".o#o.", ".ooo."]);
    assert_eq!(
        art(letters("LT\nT").with_align(Align::Center))[6..],
        [".###..", "..#...", "..#..."]
    );
}

#[test]
fn a_grid_has_a_fixed_width_unless_it_names_a_gap() {
    assert_eq!(
        art(GRID, [0; 4], letters("LT")).unwrap(),
        ["#...###", "#....#.", "#....#.", "###...."]
    );
    let tight = GRID.replace("height=4", "height=4 gap=0");
    assert_eq!(
        art(tight, [0; 4], letters("LT")).unwrap(),
        ["#..###", "#...#.", "#...#.", "###..."]
    );
}

#[test]
fn a_faulty_bitmap_font_names_the_line_and_the_cause() {
    for (font, cause) in [
        (TEXT.replace("x=4 ", "x=7 "), "line 7: the character lies outside its image of 8 by 4"),
        (TEXT.replace("width=3", "width=wide"), "line 6: `width` is `wide`"),
        (TEXT.replace("page id=0", "page id=1"), "line 5: there is no page 0"),
        (XML.replace("pixel page", "gone"), "gone.png"),
        (XML.replace("xadvance='4'", ""), "line 11: `char` has no `xadvance`"),
        ("BMF\x03\x01".into(), "export it as text or XML"),
        (GRID.replace("version=1", "version=2"), "line 1: it has version 2"),
        (GRID.replace("LT", "LTX"), "line 2: `X` is outside the image's 2 columns and 1 rows"),
        (GRID.replace("width=4", "width=0"), "at least 1"),
        (GRID.replace("width=4", "wide=4"), "`wide` is not one of"),
    ] {
        let error = art(font, [0; 4], letters("LT")).unwrap_err();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}
