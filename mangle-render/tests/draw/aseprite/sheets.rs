//! A JSON sheet plays like the file that it was exported from.

use super::*;

/// Whole frames of 2 by 2. The second is trimmed, and the third is turned.
const FRAMES: [&str; 3] = [
    r#"{"frame": {"x": 0, "y": 0, "w": 2.0, "h": 2}, "duration": 50}"#,
    r#"{"frame": {"x": 2, "y": 0, "w": 1, "h": 1}, "trimmed": true, "duration": 300,
        "spriteSourceSize": {"x": 1, "y": 1, "w": 1, "h": 1}, "sourceSize": {"w": 2, "h": 2}}"#,
    r#"{"frame": {"x": 2, "y": 0, "w": 2, "h": 1}, "rotated": true,
        "spriteSourceSize": {"x": 0, "y": 0, "w": 2, "h": 1}, "sourceSize": {"w": 2, "h": 2}}"#,
];

pub(super) fn json(is_hash: bool, image: &str) -> String {
    let [a, b, c] = FRAMES;
    // The names are out of alphabetical order.
    let frames = match is_hash {
        true => format!(r#"{{"hero 9": {a}, "hero 10": {b}, "hero 11": {c}}}"#),
        false => format!("[{a}, {b}, {c}]"),
    };
    let tag = r#"{"name": "hop", "from": 1, "to": 2, "direction": "reverse", "repeat": "2"}"#;
    format!(r#"{{"frames": {frames}, "meta": {{"image": "{image}", "frameTags": [{tag}, 7]}}}}"#)
}

pub(super) fn folder(json: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new("hero.json", json);
    let packed = image(&[[RED, RED, GREEN], [RED, RED, BLUE]]);
    packed.save(folder.0.path().join("hero.png")).unwrap();
    folder
}

#[test]
fn trimmed_and_turned_frames_get_their_places_back() {
    let utf16 = |text: String| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for text in [
        json(true, "hero.png").into_bytes(),
        json(false, r"C:\\Users\\Ann\\hero.png").into_bytes(),
        utf16(format!("\u{feff}{}", json(true, "renamed.png").replace('\n', "\r\n"))),
    ] {
        let folder = folder(text);
        let (mut registry, actor) = folder.game(Animation::named("hop").with_mode(LoopMode::Once));
        let mut runner = start(&mut registry);
        for expected in [[GREEN, BLUE, BLACK, BLACK], [BLACK, BLACK, BLACK, GREEN]] {
            runner.step(0.06).unwrap();
            let shown = runner.screenshot().unwrap();
            assert_eq!(
                [(31, 31), (32, 31), (31, 32), (32, 32)].map(|(x, y)| shown.pixel(x, y)),
                expected
            );
        }
        let seconds = runner.registry_mut().peek::<&Animation>(actor).unwrap().duration();
        assert!((seconds - 0.8).abs() < 1e-6, "{seconds}");
    }
}

#[test]
fn a_broken_sheet_is_refused_with_its_cause() {
    let whole = json(true, "gone.png");
    assert!(folder(&whole[..200]).image().unwrap_err().contains("line 2: it is not a sheet"));
    let error = Folder::new("hero.json", whole).image().unwrap_err();
    assert!(error.contains("gone.png"), "{error}");
}
