//! Characters beyond plain letters.

use crate::page::*;
use crate::support::*;

#[test]
fn other_spellings_of_the_same_text_look_the_same() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    for (odd, plain) in [
        ("a\r\nb\rc\u{2028}d\u{85}e", "a\nb\nc\nd\ne"),
        ("\u{feff}a\u{ad}b\u{200d}c\0\u{1b}♥\u{fe0f}", "abc♥"),
        ("E\u{301}te\u{301} и\u{306} e\u{323}\u{302}", "Été й ệ"),
    ] {
        assert!(write(runner, Text::new(odd)) == write(runner, Text::new(plain)), "{odd:?}");
    }
}

#[test]
fn what_looks_like_markup_is_shown() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let string = r"<b>{0}\n&lt;[i]%s";
    let found = ink(&show(runner, Text::new(string)));
    assert_eq!(canvas(runner).quad_count(), string.len());
    assert!(found.size().x > measure(&Text::new(string)).x - 6.0);
}

#[test]
fn each_script_has_its_own_glyphs_and_the_rest_are_boxes() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let pictures = ["ß", "Ж", "λ", "א", "→", "😀", "漢"].map(|it| show(runner, Text::new(it)));
    for (index, picture) in pictures.iter().enumerate() {
        assert!(!is_blank(picture) && !pictures[..index].contains(picture), "{index}");
    }
    let missing = show(runner, Text::new("\u{10ffff}"));
    assert!(missing == pictures[6]);
    assert!(ink(&missing).size().min_element() > 10.0);
    assert_eq!(missing.at(0.0, 0.0), BLACK);
    assert!(is_blank(&show(runner, Text::new("\u{3000}"))));
}

#[cfg(target_os = "linux")]
#[test]
fn marks_stack_clear_of_their_letter_and_take_no_room() {
    let mut registry = Registry::default();
    let runner = &mut page(&mut registry);
    let [bare, above, twice, below] = ["X", "X\u{301}", "X\u{301}\u{301}", "X\u{323}"].map(|it| {
        let text = |it| Text::new(it).with_font(noto("Sans-Regular")).with_size(64.0);
        let picture = show(runner, text(it));
        assert_eq!(canvas(runner).measure(&text(it)), canvas(runner).measure(&text("X")));
        picture
    });
    assert!(ink(&above).max.y > ink(&bare).max.y + 10.0);
    assert!(ink(&twice).max.y > ink(&above).max.y + 10.0);
    assert!(ink(&below).min.y < ink(&bare).min.y - 5.0);
    assert_eq!(ink(&twice).size().x, ink(&bare).size().x);
    // Overlapping ink would give less light.
    let accent = above.light() - bare.light();
    assert!((twice.light() - above.light() - accent).abs() < 1.0);
}
