//! Decodes image files of every kind, and compares the pixels with those of the `image` crate.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageEncoder, ImageReader, RgbImage};
use mangle_render::assets::{AssetState, Source};
use png::{BitDepth, ColorType};

use crate::support::*;

fn load(file: &[u8]) -> Result<Image, String> {
    let (folder, assets) = (tempfile::tempdir().unwrap(), Assets::default());
    std::fs::write(folder.path().join("file"), file).unwrap();
    assets.set_source(Source::folder(folder.path()));
    assets.set_hot_reload(false);
    assets.set_blocking(true);
    let asset = Asset::<Image>::new("file");
    match (assets.get(&asset), assets.state(&asset)) {
        (Some(image), _) => Ok(Image::clone(&image)),
        (None, AssetState::Failed(error)) => Err(error.to_string()),
        (None, state) => panic!("it is {state:?}"),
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
        assert_decoded(&std::fs::read(path).unwrap(), kind);
    }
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
fn a_file_that_is_cut_short_is_an_error_or_has_its_full_size() {
    let png = png(ColorType::Indexed, BitDepth::Two, &[0], None);
    for (file, format, size) in [(png, "PNG", uvec2(5, 3)), (jpeg(&[]), "JPEG", uvec2(24, 16))] {
        assert!(load(&file[..20]).unwrap_err().contains(&format!("a {format} that can't be")));
        for length in (0..file.len()).step_by(23) {
            match load(&file[..length]) {
                Ok(image) => assert_eq!(image.size(), size),
                Err(error) => assert!(error.contains(format), "{error}"),
            }
        }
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
