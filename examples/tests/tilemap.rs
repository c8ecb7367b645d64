//! Runs the `tilemap` example as a user does.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;
use std::process::Command;

use mangle_render::Image;
use mangle_render::assets::{Asset, Assets, Source};
use tempfile::TempDir;

const RED: [u8; 4] = [255, 0, 0, 255];

/// A red square and a point, far from the origin.
const FAR: &str = r#"<map version="1.10" orientation="orthogonal" width="1" height="1" infinite="1"
    tilewidth="8" tileheight="8">
  <tileset firstgid="1" tilewidth="8" tileheight="8" tilecount="1">
    <image source="../red.png" width="8" height="8"/></tileset>
  <layer width="1" height="1"><data encoding="csv">
    <chunk x="-500" y="900" width="2" height="2">1,1,1,1</chunk></data></layer>
  <objectgroup><object x="-3996" y="7204"><point/></object></objectgroup>
</map>"#;

/// The last frame, or what the program said as it failed.
fn run(folder: &Path, arguments: &[&str]) -> Result<Image, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilemap"));
    command.current_dir(folder).env_remove("CARGO_MANIFEST_DIR");
    let output = command.args(["--headless", "--screenshot", "shot.png"]).args(arguments).output();
    let output = output.unwrap();
    if !output.status.success() {
        assert_eq!(output.status.code(), Some(1));
        return Err(String::from_utf8_lossy(&output.stderr).into_owned());
    }
    let assets = Assets::default();
    assets.set_blocking(true);
    assets.set_source(Source::folder(folder));
    Ok(Image::clone(&assets.get(&Asset::new("shot.png")).unwrap()))
}

fn show(folder: &TempDir, map: &str) -> Result<Image, String> {
    fs::create_dir_all(folder.path().join("my maps")).unwrap();
    fs::write(folder.path().join("my maps/far away.tmx"), map).unwrap();
    run(folder.path(), &["--frames", "1", "--map", "my maps/far away.tmx"])
}

fn count(image: &Image, pixel: [u8; 4]) -> usize {
    image.pixels().iter().filter(|&&it| it == pixel).count()
}

#[test]
fn the_island_is_built_in_and_its_sea_moves() {
    let folder = TempDir::new().unwrap();
    let [early, late] = ["1", "25"].map(|n| run(folder.path(), &["--frames", n]).unwrap());
    let (sea, grass) = ([0x2f, 0x74, 0xb5, 255], [0x69, 0xb0, 0x4f, 255]);
    assert!(count(&early, sea) > 200_000 && count(&early, grass) > 50_000);
    assert_eq!(count(&early, [255, 0, 255, 255]), 0, "something is missing");
    assert!(early != late);
}

#[test]
fn a_map_is_framed_wherever_it_lies_and_its_objects_are_outlined() {
    let folder = TempDir::new().unwrap();
    Image::from_fn(8, 8, |_, _| RED).save(folder.path().join("red.png")).unwrap();
    let shown = show(&folder, FAR).unwrap();
    assert_eq!([279, 280, 999, 1000].map(|x| shown.pixel(x, 0) == RED), [false, true, true, false]);
    assert_eq!(shown.pixel(460, 180), [0xff, 0xe0, 0x66, 255]);
}

#[test]
fn a_missing_image_is_a_placeholder_over_a_red_bar() {
    let shown = show(&TempDir::new().unwrap(), FAR).unwrap();
    assert!(count(&shown, [255, 0, 255, 255]) > 200_000);
    assert_eq!(shown.pixel(1, 718), [0xa0, 0x18, 0x18, 255]);
}

#[test]
fn a_bad_file_is_an_error_that_names_it() {
    let folder = TempDir::new().unwrap();
    let error = show(&folder, &FAR.replace("orthogonal", "round")).unwrap_err();
    assert!(error.contains("far away.tmx: line 1: the `orientation` of <map>"), "{error}");
    for path in ["gone.tmx", "my maps"] {
        let error = run(folder.path(), &["--map", path]).unwrap_err();
        assert!(error.contains("error: ") && error.contains(path), "{error}");
    }
    assert!(!folder.path().join("shot.png").exists());
}
