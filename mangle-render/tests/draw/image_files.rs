//! Decodes image files of every kind, and compares the pixels with those of the `image` crate.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageEncoder, ImageReader, RgbImage};
use mangle_render::assets::{AssetState, Source};
use png::{BitDepth, ColorType};

use crate::support::*;

#[cfg(feature = "ktx2")]
mod ktx2;
mod limits;
#[path = "../support/logs.rs"]
mod logs;
#[path = "../support/mutation.rs"]
mod mutation;
mod other_formats;
mod unread;

fn load(file: &[u8]) -> Result<Image, String> {
    load_as("file", file)
}

fn load_as(name: &'static str, file: &[u8]) -> Result<Image, String> {
    let (folder, assets) = (tempfile::tempdir().unwrap(), Assets::default());
    std::fs::write(folder.path().join(name), file).unwrap();
    assets.set_source(Source::folder(folder.path()));
    assets.set_hot_reload(false);
    assets.set_blocking(true);
    let asset = Asset::<Image>::new(name);
    match (logs::logged(|| assets.get(&asset)).0, assets.state(&asset)) {
        (Some(image), _) => Ok(Image::clone(&image)),
        (None, AssetState::Failed(error)) => Err(error.to_string()),
        (None, state) => panic!("it is {state:?}"),
    }
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("tests/draw/samples/{name}")).unwrap()
}

/// The picture in the samples, whose top right is transparent in some of them.
fn quarters(top_right: Pixel) -> Image {
    let colors = [[RED, top_right], [BLUE, WHITE]];
    Image::from_fn(19, 10, |x, y| colors[usize::from(y >= 4)][usize::from(x >= 8)])
}

/// Compares pixels as they would look, and leaves out those beside an edge if `error` isn't 0.
#[track_caller]
fn assert_shows(name: &str, expected: &Image, error: u8) {
    let image = load(&sample(name)).unwrap();
    assert_eq!(image.size(), expected.size(), "{name}");
    let look = |it: Pixel| if it[3] <= error { [0; 4] } else { it };
    for (x, y) in (0..19).flat_map(|x| (0..10).map(move |y| (x, y))) {
        let (found, wanted) = (look(image.pixel(x, y)), look(expected.pixel(x, y)));
        let is_near = found.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= error);
        let is_edge = error > 0 && ((6..10).contains(&x) || (2..6).contains(&y));
        assert!(is_near || is_edge, "{name} has {found:?} at ({x}, {y})");
    }
}

#[track_caller]
fn assert_decoded(file: &[u8], what: impl std::fmt::Debug) {
    let reader = ImageReader::new(Cursor::new(file)).with_guessed_format().unwrap();
    let mut decoder = reader.into_decoder().unwrap();
    let orientation = decoder.orientation().unwrap();
    let mut expected = DynamicImage::from_decoder(decoder).unwrap();
    expected.apply_orientation(orientation);
    let (expected, image) = (expected.into_rgba8(), load(file).unwrap());
    assert_eq!(image.size(), expected.dimensions().into(), "{what:?}");
    assert_eq!(image.pixels().as_flattened(), expected.as_raw(), "{what:?}");
}

/// Random pixels, 5 by 3.
fn png(color: ColorType, depth: BitDepth, transparent: &[u8], exif: Option<&[u8]>) -> Vec<u8> {
    let mut dice = fastrand::Rng::with_seed(1);
    let mut bytes = |count| (0..count).map(|_| dice.u8(..)).collect::<Vec<_>>();
    let mut info = png::Info::with_size(5, 3);
    (info.color_type, info.bit_depth, info.exif_metadata) = (color, depth, exif.map(Into::into));
    info.palette = (color == ColorType::Indexed).then(|| bytes(3 << depth as u8).into());
    info.trns = (!transparent.is_empty()).then(|| transparent.into());
    let (samples, mut file) = (bytes(3 * (info.raw_row_length() - 1)), Vec::new());
    let encoder = png::Encoder::with_info(&mut file, info).unwrap();
    encoder.write_header().unwrap().write_image_data(&samples).unwrap();
    file
}

fn jpeg(exif: &[u8]) -> Vec<u8> {
    let picture = RgbImage::from_fn(24, 16, |x, y| [x as u8 * 10, y as u8 * 15, 0].into());
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new(&mut file);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    encoder.encode_image(&picture).unwrap();
    file
}

/// In both byte orders, with another tag before the orientation.
fn exifs(orientation: u8) -> [Vec<u8>; 2] {
    let big = b"MM\0*\0\0\0\x08\0\x02\x01\0\0\x03\0\0\0\x01\0\x05\0\0\x01\x12\0\x03\0\0\0\x01\0";
    let little = b"II*\0\x08\0\0\0\x02\0\0\x01\x03\0\x01\0\0\0\x05\0\0\0\x12\x01\x03\0\x01\0\0\0";
    [[big, &[orientation, 0, 0][..]].concat(), [little, &[orientation, 0, 0, 0][..]].concat()]
}

#[test]
fn a_png_of_any_colour_type_and_depth_is_decoded() {
    use BitDepth::*;
    for (color, depths, transparent) in [
        (ColorType::Grayscale, &[One, Two, Four, Eight, Sixteen][..], &[0, 1][..]),
        (ColorType::Indexed, &[One, Two, Four, Eight], &[0, 128]),
        (ColorType::Rgb, &[Eight, Sixteen], &[0; 6]),
        (ColorType::GrayscaleAlpha, &[Eight, Sixteen], &[]),
        (ColorType::Rgba, &[Eight, Sixteen], &[]),
    ] {
        for &depth in depths {
            assert_decoded(&png(color, depth, &[], None), (color, depth));
            assert_decoded(&png(color, depth, transparent, None), (color, depth, transparent));
        }
    }
}

#[test]
fn a_jpeg_of_any_kind_is_decoded() {
    for kind in ["cmyk", "grey", "progressive", "turned"] {
        let path = format!("../tests/platforms/probe/assets/{kind}.jpg");
        let file = std::fs::read(path).unwrap();
        assert_decoded(&file, kind);
        let error = load(&file[..file.len() - 8]).expect_err(kind);
        assert!(error.contains("cut short"), "{error}");
    }
}

#[test]
fn a_jpeg_needs_no_marker_at_its_end() {
    let file = jpeg(&[]);
    assert_eq!(load(file.strip_suffix(b"\xff\xd9").unwrap()).unwrap(), load(&file).unwrap());
}

#[test]
fn a_photo_is_turned_as_its_exif_data_asks() {
    for orientation in 0..=9 {
        for exif in exifs(orientation) {
            let file = png(ColorType::Rgb, BitDepth::Eight, &[], Some(&exif));
            assert_decoded(&file, orientation);
            assert_decoded(&jpeg(&exif), orientation);
            let is_on_its_side = (5..=8).contains(&orientation);
            assert_eq!(load(&file).unwrap().size() == uvec2(3, 5), is_on_its_side);
        }
    }
    let [exif, _] = exifs(6);
    for length in 1..exif.len() {
        assert_eq!(load(&jpeg(&exif[..length])).unwrap().size(), uvec2(24, 16), "{length}");
    }
}

#[test]
fn a_saved_image_is_read_back_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.png");
    for (alpha, color) in [(255, image::ColorType::Rgb8), (7, image::ColorType::Rgba8)] {
        let image = Image::from_fn(9, 4, |x, y| [x as u8, y as u8, 200, alpha]);
        image.save(&path).unwrap();
        assert_eq!(load(&std::fs::read(&path).unwrap()), Ok(image));
        assert_eq!(image::open(&path).unwrap().color(), color);
    }
    assert!(Image::from_fn(0, 0, |_, _| RED).save(&path).is_err());
}
