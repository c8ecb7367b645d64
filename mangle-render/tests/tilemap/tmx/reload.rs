//! A saved file replaces what is on screen.

use std::time::{Duration, Instant};

use super::*;

/// Runs frames until one passes. The limit only turns a hang into a failure.
#[track_caller]
fn run_until(runner: &mut Runner<'_, Game>, done: impl Fn(&Image) -> bool) {
    let start = Instant::now();
    while !done(&frame(runner)) {
        assert!(start.elapsed() < Duration::from_secs(30), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn first_cell(expected: Pixel) -> impl Fn(&Image) -> bool {
    move |shown| cell(shown, 0, 0) == expected
}

fn showing(tile: u32) -> String {
    tmx("", &layer("", &format!("{tile},0,0,0")))
}

#[test]
fn every_good_save_is_shown_and_a_bad_one_keeps_the_last() {
    let folder = Folder::new(showing(1));
    let (mut registry, level) = folder.game(true);
    let assets = assets(&registry);
    let mut runner = start(&mut registry);
    assert_eq!(cell(&frame(&mut runner), 0, 0), RED);
    change(&mut runner, level, |it| {
        it.tilemap.map_mut().unwrap().layers[0].tiles.set(IVec2::X, Tile::new(0, 0));
    });
    for tile in 2..=4 {
        folder.save(MAP.path(), showing(tile));
        run_until(&mut runner, first_cell(COLORS[tile as usize - 1]));
    }
    folder.save(MAP.path(), &showing(1)[..200]);
    run_until(&mut runner, |_| assets.error(&MAP).is_some());
    assert_eq!([0, 1].map(|x| cell(&frame(&mut runner), x, 0)), [WHITE, RED]);
    let reloads = runner.registry_mut().extra().0.iter().map(|(_, event)| event.is_reload);
    assert!(reloads.take(4).eq([false, true, true, true]));
}

#[test]
fn a_missing_or_broken_map_is_a_placeholder_until_it_is_mended() {
    for is_missing in [true, false] {
        let folder = Folder::new("<map");
        if is_missing {
            std::fs::remove_file(folder.0.path().join(MAP.path())).unwrap();
        }
        let (mut registry, _) = folder.game(true);
        let mut runner = start(&mut registry);
        assert_eq!(area_of(&frame(&mut runner), MAGENTA), rect(0.0, -32.0, 32.0, 0.0));
        assert_eq!(assets(runner.registry_mut()).error(&MAP).unwrap().path(), MAP.path());
        folder.save(MAP.path(), showing(2));
        run_until(&mut runner, |shown| (shown.count(GREEN), shown.count(MAGENTA)) == (64, 0));
        assert!(!runner.registry_mut().extra().0[0].1.is_reload);
    }
}

#[test]
fn a_saved_tileset_or_image_is_shown() {
    let body = format!("<tileset firstgid='5' source='a.tsx'/>{}", layer("", "6,0,0,0"));
    let tileset = format!("<tileset {SHEET}</tileset>");
    let folder = Folder::new(tmx("", &body)).with("maps/a.tsx", &tileset);
    let (mut registry, _) = folder.game(true);
    let mut runner = start(&mut registry);
    assert_eq!(cell(&frame(&mut runner), 0, 0), GREEN);
    folder.save("maps/a.tsx", tileset.replace(r#"tilewidth="8""#, r#"tilewidth="16""#));
    run_until(&mut runner, first_cell(BLUE));
    Image::from_fn(16, 16, |_, _| WHITE).save(folder.0.path().join("colors.png")).unwrap();
    run_until(&mut runner, first_cell(WHITE));
    // The image has kept its size, so the map is the same.
    assets(runner.registry_mut()).reload(&MAP);
    run_until(&mut runner, first_cell(WHITE));
    assert_eq!(runner.registry_mut().extra().0.len(), 2);
}
