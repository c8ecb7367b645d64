//! The images that scenes can name.

use mangle_render::prelude::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];

pub(crate) fn insert_images(assets: &Assets) {
    let insert = |name: &'static str, rows: &[&[[u8; 4]]]| {
        let (width, height) = (rows[0].len() as u32, rows.len() as u32);
        assets.insert(name, Image::from_fn(width, height, |x, y| rows[y as usize][x as usize]));
    };
    insert("white", &[&[WHITE]]);
    insert("quarters", &[&[RED, GREEN], &[BLUE, WHITE]]);
    insert("frame", &[&[RED, GREEN, RED], &[GREEN, BLUE, GREEN], &[RED, GREEN, RED]]);
    // A normal map whose left half faces left, and whose right half faces right.
    let [left, right] = [[38, 128, 218, 255], [218, 128, 218, 255]];
    insert("ridge", &[&[left, left, right, right]]);
    insert("plank", &[&[[100, 100, 100, 255]; 4]]);
    assets.insert("stripes", Image::from_fn(64, 64, |x, _| if x % 8 == 0 { WHITE } else { BLACK }));
}

/// `sky.hdr` has a red of 4 above the horizon, and a blue of 2 below it.
pub(crate) fn panorama() -> Source {
    let [red, blue] = [[128, 0, 0, 131].repeat(32), [0, 0, 128, 130].repeat(32)];
    let file = [&b"#?RADIANCE\n\n-Y 8 +X 16\n"[..], &red, &red, &blue, &blue].concat();
    Source::embedded(vec![("sky.hdr", &*file.leak())].leak())
}
