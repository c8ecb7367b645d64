//! Texts in the inspector, and the game's fonts in the panels.

use crate::desk::*;
use crate::game::*;

fn at_a_sign(text: &str, files: &[(&str, &[u8])]) -> Desk {
    let folder = Folder::new(&scene(&format!(r#"(name: "sign", object: Decor(text: {text}))"#)));
    files.iter().for_each(|(path, bytes)| folder.write(path, bytes));
    let mut desk = Desk::at(folder);
    desk.click(&["sign", "transform"]);
    desk
}

fn click_beside(desk: &mut Desk, label: &str, text: &str) {
    let line = desk.field(label);
    let is_beside = |it: &Vec2| (it.y - line.y).abs() < 8.0 && it.x > 1070.0;
    let at = desk.find_all(text).into_iter().map(|it| it.center()).find(is_beside);
    desk.click_at(at.unwrap());
}

#[test]
fn spans_are_added_and_bitmap_fonts_are_listed() {
    let mut desk = at_a_sign(r#"(string: "Hi")"#, &[("tiny.fnt", b"")]);
    click_beside(&mut desk, "spans", "+");
    assert!(desk.text().contains(r#"spans: [(string: "span""#), "{}", desk.text());
    desk.click_field("font");
    click_beside(&mut desk, "font", "…");
    let choice = desk.find_all("tiny.fnt").into_iter().find(|it| it.min.x > 950.0).unwrap();
    desk.click_at(choice.center());
    assert!(desk.text().contains(r#"font: "tiny.fnt""#), "{}", desk.text());
}

#[cfg(target_os = "linux")]
#[test]
fn the_panels_use_the_fonts_that_the_game_has_loaded() {
    const STRING: &str = "ไทยน้ำ हिन्दी 🦊\nمرحبا لا بالعالم\nשָׁלוֹם";
    let fonts =
        ["NotoSansThai-Regular.ttf", "NotoSansDevanagari-Regular.ttf", "NotoColorEmoji.ttf"];
    let bytes = fonts.map(|name| {
        let file = std::fs::read(format!("/usr/share/fonts/truetype/noto/{name}"));
        file.unwrap_or_else(|_| {
            panic!("{name}: install fonts-noto-core and fonts-noto-color-emoji")
        })
    });
    let files: Vec<_> = fonts.into_iter().zip(bytes.iter().map(Vec::as_slice)).collect();
    let [boxes, letters] = [&[][..], &fonts].map(|fallbacks| {
        let mut desk =
            at_a_sign(&format!("(string: {STRING:?}, fallbacks: {fallbacks:?})"), &files);
        let (area, picture) = (desk.find_all(STRING)[0], desk.picture());
        let (min, max) = (area.min.as_uvec2(), area.max.as_uvec2());
        let places = (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y)));
        let is_orange = |[red, _, blue, _]: [u8; 4]| red > 200 && blue < 80;
        (area.size().x, places.map(|(x, y)| picture.pixel(x, y)).any(is_orange))
    });
    assert!(!boxes.1 && letters.1, "the fox is orange: {boxes:?}, {letters:?}");
}
