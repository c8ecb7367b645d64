//! Reading panoramas.

use std::f32::consts::{PI, TAU};
use std::fs;

use mangle_render::assets::Source;

use crate::stage::*;

#[path = "../support/logs.rs"]
mod logs;
#[path = "../support/mutation.rs"]
mod mutation;

pub(crate) const FILE: Asset<Panorama> = Asset::new("sky.hdr");

/// A Radiance file with runs in each channel. `light` takes a unit direction.
pub(crate) fn hdr(width: usize, light: impl Fn(Vec3) -> Vec3) -> Vec<u8> {
    let header = format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {width}\n", width / 2);
    let mut file = header.into_bytes();
    for y in 0..width / 2 {
        let row = Vec::from_iter((0..width).map(|x| {
            let [across, down] = [x, y].map(|it| (it as f32 + 0.5) * TAU / width as f32);
            let level = Vec2::from_angle(across - PI) * down.sin();
            let light = light(vec3(level.y, down.cos(), -level.x));
            let exponent = light.max_element().max(1e-9).log2().floor() + 1.0;
            (light * 256.0 / exponent.exp2()).extend(exponent + 128.0).to_array().map(|it| it as u8)
        }));
        file.extend([2, 2, (width >> 8) as u8, width as u8]);
        for channel in 0..4 {
            for pixels in row.chunks(16) {
                let bytes = Vec::from_iter(pixels.iter().map(|pixel| pixel[channel]));
                match bytes.iter().all(|&byte| byte == bytes[0]) {
                    true => file.extend([128 + bytes.len() as u8, bytes[0]]),
                    false => file.extend([bytes.len() as u8].into_iter().chain(bytes)),
                }
            }
        }
    }
    file
}

/// Makes `file` the game's [`FILE`], for as long as the folder lives.
pub(crate) fn provide(assets: &Assets, file: &[u8]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(FILE.path()), file).unwrap();
    assets.set_source(Source::folder(folder.path()));
    assets.set_blocking(true);
    folder
}

fn background(file: &[u8]) -> Image {
    let mut registry = space();
    let _folder = provide(&assets(&registry), file);
    registry.add(Around(Environment::new(FILE)));
    render(&mut registry)
}

#[test]
fn each_encoding_and_an_ordinary_image_give_the_same_light() {
    let (header, pixel) = (b"#?RGBE\r\nEXPOSURE=1\r\n\r\n-Y 4 +X 8\r\n", [128, 0, 128, 128]);
    let plain = [&header[..], &pixel.repeat(32)].concat();
    let repeats = [&header[..], &[pixel, [1, 1, 1, 7]].concat().repeat(4)].concat();
    let mut png = std::io::Cursor::new(Vec::new());
    let picture = image::RgbImage::from_pixel(300, 151, [188, 0, 188].into());
    picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    // ImageMagick 6 writes its first line twice. Radiance's tools add comments and their commands.
    let remarks =
        b"#?RADIANCE\n# Caf\xe9\npfilt -x 8\nGAMMA=1\nPRIMARIES=0 0 0 0 0 0 0 0\nEXPOSURE=   2.0\n";
    let annotated =
        [&b"#?RADIANCE\n"[..], remarks, b"\n-Y 4 +X 8\n", &pixel.repeat(32), b"\n"].concat();
    for file in [hdr(600, |_| vec3(0.5, 0.0, 0.5)), plain, repeats, annotated, png.into_inner()] {
        background(&file).pixels().iter().for_each(|&it| assert_near(it, [188, 0, 188, 255]));
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause_and_shows_magenta() {
    let whole = hdr(64, |it| it.abs());
    let files: [(&[u8], &str); 10] = [
        (b"", "empty"),
        (b"v/1\x01", "OpenEXR image: export it as a PNG, or for a panorama"),
        (b"#?RADIANCE\n", "no size"),
        (b"#?RADIANCE\n\n+Y 1 +X 2\n", "`+Y +X`"),
        (b"#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n", "XYZ"),
        (b"#?RADIANCE\n\n-Y 20000 +X 40000\n", "from 1 to 16384"),
        (b"#?RADIANCE\n\n-Y 8000 +X 16000\n\x02\x02", "cut short"),
        (b"#?RADIANCE\n\n-Y 2 +X 2\n", "twice as wide"),
        (b"#?RADIANCE\n\n-Y 4 +X 8\n\x02\x02\0\x08\x89\0", "doesn't fit in row 1"),
        (&whole[..whole.len() - 1], "cut short in row 32"),
    ];
    for (file, cause) in files {
        let assets = Assets::default();
        let _folder = provide(&assets, file);
        assert!(assets.get(&FILE).is_none());
        let error = assets.error(&FILE).unwrap().to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
    assert_eq!(background(b"#?").at(0.0, 0.0), MAGENTA);
}

#[test]
fn a_damaged_file_never_panics() {
    // Nearly every byte of an even picture is structure, so few copies reach the slow blur.
    let file = hdr(16, |_| Vec3::ONE);
    mutation::assert_survives_damage::<Panorama>(("hdr", &file), 60, 20 << 20, |_| {});
}
