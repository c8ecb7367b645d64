//! Shaping, directions and fallback fonts, beside HarfBuzz's own tools.

#![cfg(target_os = "linux")]

use std::process::Command;

use crate::page::*;
use crate::support::*;

const SIZE: f32 = 48.0;
const SAMPLES: [(&str, &str); 11] = [
    ("NaskhArabic-Regular", "السَّلَامُ عَلَيْكُمْ لا إله"),
    ("SansArabic-Regular", "مرحبا بالعالم الجميل"),
    ("SansHebrew-Regular", "שָׁלוֹם עוֹלָם בְּרֵאשִׁית"),
    ("SansDevanagari-Regular", "हिन्दी क्षत्रिय शक्ति द्वार र्कि"),
    ("SansBengali-Regular", "বাংলা কৌতুক শ্রী ক্ষ্ম"),
    ("SansTamil-Regular", "தமிழ் கொடு ஸ்ரீ"),
    ("SansThai-Regular", "น้ำที่ป่าญี่ปุ่น กตัญญู"),
    ("Serif-Regular", "office fjord AVA To x\u{323}\u{302}"),
    ("ColorEmoji", "😀👩‍👩‍👧🇯🇵👍🏽"),
    ("ColorEmoji", "❤️1️⃣🏳️‍🌈🏴󠁧󠁢󠁳󠁣󠁴󠁿"),
    ("Sans-Regular", "Ελληνικά и\u{306} Việt"),
];

fn wide_page(registry: &mut Registry<Sketch>) -> Runner<'_, Sketch> {
    let mut runner = App::new("Test").size(640, 120).headless().start(registry).unwrap();
    runner.step(STEP).unwrap();
    runner
}

fn harfbuzz(tool: &str, font: &Asset<Font>, string: &str, options: &[&str]) -> Vec<u8> {
    // FreeType draws the glyphs, since HarfBuzz 6 draws no bitmaps and drops some components.
    let output =
        Command::new(tool).env("HB_DRAW", "0").args(options).args([font.path(), string]).output();
    let output = output.unwrap_or_else(|error| panic!("{tool}: {error}: install libharfbuzz-bin"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// The share of one picture's bright pixels that have nothing like them within a pixel in the other.
fn stray_ink(one: &Image, other: &Image) -> f32 {
    let is_bright = |pixel: Pixel| pixel[..3].iter().any(|&part| part > 100);
    let bright = |image: &Image| -> Vec<IVec2> {
        let size = image.size();
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)));
        places.filter(|at| is_bright(image.pixel(at.x, at.y))).map(|at| at.as_ivec2()).collect()
    };
    let middle = |places: &[IVec2]| places.iter().sum::<IVec2>().as_vec2() / places.len() as f32;
    let places = bright(one);
    let shift = (middle(&bright(other)) - middle(&places)).round().as_ivec2();
    let is_matched = |at: IVec2| {
        let own = one.pixel(at.x as u32, at.y as u32);
        let near = (0..9).map(|it| (at + shift + ivec2(it % 3 - 1, it / 3 - 1)).as_uvec2());
        let mut near =
            near.filter(|it| it.cmplt(other.size()).all()).map(|it| other.pixel(it.x, it.y));
        near.any(|it| it != BLACK && (0..3).all(|part| it[part].abs_diff(own[part]) < 130))
    };
    places.iter().filter(|&&at| !is_matched(at)).count() as f32 / places.len() as f32
}

/// With `MANGLE_TEXT_PICTURES` set to a folder, this leaves both pictures of each sample there.
#[test]
fn each_script_looks_as_hb_view_draws_it() {
    let mut registry = Registry::default();
    let runner = &mut wide_page(&mut registry);
    let mut strays = Vec::new();
    for (number, (font, string)) in SAMPLES.into_iter().enumerate() {
        let font = noto(font);
        let options = ["-O", "png", "--font-size=48", "--foreground=ffffff", "--background=000000"];
        let theirs = ::image::load_from_memory(&harfbuzz("hb-view", &font, string, &options));
        let theirs = theirs.unwrap().into_rgba8();
        let theirs = Image::from_fn(theirs.width(), theirs.height(), |x, y| theirs[(x, y)].0);
        let ours = show(runner, Text::new(string).with_font(font).with_size(SIZE));
        if let Ok(folder) = std::env::var("MANGLE_TEXT_PICTURES") {
            ours.save(format!("{folder}/{number:02}-a.png")).unwrap();
            theirs.save(format!("{folder}/{number:02}-b.png")).unwrap();
        }
        strays.push(stray_ink(&ours, &theirs).max(stray_ink(&theirs, &ours)));
    }
    assert!(strays.iter().all(|&stray| stray < 0.01), "{strays:?}");
}

#[test]
fn each_script_is_as_wide_as_hb_shape_makes_it() {
    let mut registry = Registry::default();
    let runner = &mut wide_page(&mut registry);
    for (font, string) in SAMPLES {
        let font = noto(font);
        let json = harfbuzz("hb-shape", &font, string, &["-O", "json", "--font-size=48000"]);
        let glyphs: Vec<serde_json::Value> = serde_json::from_slice(&json).unwrap();
        let theirs = glyphs.iter().map(|it| it["ax"].as_f64().unwrap()).sum::<f64>() / 1000.0;
        let ours = canvas(runner).measure(&Text::new(string).with_font(font).with_size(SIZE)).x;
        assert!((ours - theirs as f32).abs() < 0.05, "{string}: {ours} and not {theirs}");
    }
}

#[test]
fn mixed_directions_are_reordered_and_brackets_mirrored() {
    let mut registry = Registry::default();
    let runner = &mut wide_page(&mut registry);
    for (logical, visual) in [
        ("abc אבג דה def", "abc הד גבא def"),
        ("אבג (abc 12) דה!", "!הד (abc 12) גבא"),
        ("אב [גד] 123", "123 [דג] בא"),
    ] {
        // The override makes every character run from left to right.
        let expected = show(runner, Text::new(format!("\u{202d}{visual}")));
        assert!(show(runner, Text::new(logical)) == expected, "{logical}");
    }
}

#[test]
fn each_paragraph_starts_on_its_own_side_and_wraps_in_reading_order() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let canvas = canvas_mut(runner);
    let text = Text::new("a long first line\nab\nאב");
    let width = canvas.measure(&text).x;
    assert_eq!(canvas.caret(&text, 18).min.x, 0.0);
    assert!((canvas.caret(&text, 21).min.x - width).abs() < 0.01);
    let text = text.with_align(Align::End);
    assert!((canvas.caret(&text, 20).min.x - width).abs() < 0.01);
    assert!(canvas.caret(&text, 25).min.x.abs() < 0.01);

    let wrap = canvas.measure(&Text::new("אבג abc")).x;
    let wrapped = write(runner, Text::new("אבג abc דה").with_wrap(wrap));
    assert!(wrapped == write(runner, Text::new("אבג abc\nדה")));
}

#[test]
fn lines_never_break_inside_a_cluster() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    for (font, broken) in [
        ("SansThai-Regular", "น้ำ\nเก่า\nที่\nไป"),
        ("SansDevanagari-Regular", "क्ष\nत्रि\nय"),
        ("ColorEmoji", "👩‍👩‍👧\n🇯🇵\n🇫🇷"),
        ("SansArabic-Regular", "ب\nي\nت"),
    ] {
        let wrapped = Text::new(broken.replace('\n', "")).with_font(noto(font)).with_wrap(1.0);
        assert!(
            write(runner, wrapped) == write(runner, Text::new(broken).with_font(noto(font))),
            "{broken}"
        );
    }
}

#[test]
fn fallbacks_are_tried_in_order_and_only_when_needed() {
    let mut registry = Registry::default();
    let runner = &mut wide_page(&mut registry);
    let [sans, serif, arabic] =
        ["SansThai-Regular", "SerifThai-Regular", "NaskhArabic-Regular"].map(noto);
    let mut width = |text: Text| canvas(runner).measure(&text).x;
    let [in_sans, in_serif] =
        [&sans, &serif].map(|font| width(Text::new("ไทย").with_font(font.clone())));
    let in_arabic = width(Text::new("سلام").with_font(arabic.clone()));
    let latin = width(Text::new("ab"));
    assert!(in_sans != in_serif && width(Text::new("ไทย")) != in_sans);

    canvas_mut(runner).set_fallback_fonts([sans, arabic, "unused.ttf".into()]);
    let mut width = |text: Text| canvas(runner).measure(&text).x;
    assert!((width(Text::new("abไทยسلام")) - latin - in_sans - in_arabic).abs() < 0.01);
    assert_eq!(width(Text::new("ไทย").with_fallback("missing.ttf").with_fallback(serif)), in_serif);
    assert!(assets(runner.registry_mut()).known().iter().all(|it| it.path != "unused.ttf"));
}

#[test]
fn a_selector_chooses_between_text_and_emoji() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    canvas_mut(runner).set_fallback_fonts([noto("ColorEmoji")]);
    for (string, has_color) in
        [("❤", false), ("❤\u{fe0f}", true), ("😀", true), ("😀\u{fe0e}", false), ("1 #", false)]
    {
        let picture = show(runner, Text::new(string));
        assert_eq!(picture.pixels().iter().any(|it| it[0] != it[2]), has_color, "{string}");
    }
}

#[test]
fn a_colour_or_spacing_does_not_tear_joined_letters() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let whole = show(runner, Text::new("سلام عليكم"));
    assert!(
        show(runner, Text::new("سلام عل").with_span(Span::new("يكم").with_color(Color::WHITE)))
            == whole
    );
    assert!(show(runner, Text::new("سلام عليكم").with_letter_spacing(5.0)) == whole);
}
