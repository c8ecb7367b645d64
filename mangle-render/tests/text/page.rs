//! A screen with room for a few lines.

use crate::support::*;

pub(crate) const TOP_LEFT: Vec2 = vec2(-150.0, 90.0);

pub(crate) fn page<R: Schema>(registry: &mut Registry<R>) -> Runner<'_, R> {
    App::new("Test").size(320, 200).headless().start(registry).unwrap()
}

pub(crate) fn show(runner: &mut Runner<'_, Sketch>, text: Text) -> Image {
    show_at(runner, text, Vec2::ZERO)
}

pub(crate) fn show_at(
    runner: &mut Runner<'_, Sketch>,
    text: Text,
    at: impl Into<Placement2d>,
) -> Image {
    let at = at.into();
    sketch(runner, move |canvas| canvas.draw(&text, at))
}

/// Shows it from the page's top left.
pub(crate) fn write(runner: &mut Runner<'_, Sketch>, text: Text) -> Image {
    show_at(runner, text.with_anchor(Anchor::TOP_LEFT), TOP_LEFT)
}

pub(crate) fn measure(text: &Text) -> Vec2 {
    Canvas::default().measure(text)
}

#[track_caller]
pub(crate) fn ink(picture: &Image) -> Rect {
    picture.bounds(|pixel| pixel != BLACK).expect("something is drawn")
}

pub(crate) fn is_blank(picture: &Image) -> bool {
    picture.count(BLACK) == picture.pixels().len()
}

#[track_caller]
pub(crate) fn assert_within(found: Vec2, expected: Vec2, tolerance: f32) {
    assert!(found.abs_diff_eq(expected, tolerance), "found {found}, expected {expected}");
}

/// One of the Noto fonts, which `scripts/setup.sh` installs.
#[cfg(target_os = "linux")]
pub(crate) fn noto(name: &str) -> Asset<Font> {
    let path = format!("/usr/share/fonts/truetype/noto/Noto{name}.ttf");
    let advice = "install Debian's fonts-noto-core and fonts-noto-color-emoji";
    assert!(std::path::Path::new(&path).exists(), "{path} is missing: {advice}");
    Asset::from_file(path).unwrap()
}

pub(crate) fn sample_font(name: &str) -> Asset<Font> {
    Asset::from_file(format!("{}/tests/text/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[cfg(target_os = "linux")]
pub(crate) fn canvas_mut<'a>(runner: &'a mut Runner<'_, Sketch>) -> &'a mut Canvas {
    runner.registry_mut().extra_of_mut().unwrap()
}
