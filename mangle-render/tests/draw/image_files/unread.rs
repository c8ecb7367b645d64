//! What the error says of a file that isn't an image that can be read.

use super::*;

#[test]
fn a_format_that_is_not_read_is_named_with_what_to_do() {
    let krita = [&b"PK\x03\x04"[..], &[0; 26], b"mimetypeapplication/x-krita"].concat();
    let files: [(_, &[u8], _); 15] = [
        ("a.png", b"", "it is empty"),
        ("a.png", b"version https://git-lfs.github.com/spec/v1\n", "run `git lfs pull`"),
        ("a.png", b"\n<!DOCTYPE html><svg>", "a web page: download the file itself"),
        ("a.png", b"8BPS\0\x01", "a Photoshop file, which isn't read: export it as a PNG"),
        ("a.png", b"\0\0\0\x1cftypavif", "an AVIF image"),
        ("a.png", b"\0\0\0\x1cftypisom", "a video"),
        ("a.png", b"<?xml version='1.0'?>\n<svg>", "an SVG drawing"),
        ("a.png", &krita, "a Krita file"),
        ("a.png", &krita[..30], "a compressed archive: unpack it"),
        ("a.png", b"\0\0\x01\0\x01\0\x10\x10\0\0\x01\0\x20\0\x68\x04\0\0", "a Windows icon"),
        ("a.png", b"RIFF\0\0\0\0WAVE", "it is a WAV sound, not an image"),
        ("a.png", b"Kaydara FBX Binary  \0", "it is an FBX model, not an image"),
        ("a.BLEND", b"\x1f\x8b\x08", "it is a Blender file, not an image"),
        ("a.fnt", b"BMF\x03\x01\x14\0\0\0\x20\0\0\0\x64\0\x01\0\0", "a BMFont bitmap font"),
        ("a.tga", b"some words", "not a PNG or a JPEG, or any other known kind of image"),
    ];
    for (name, file, cause) in files {
        let error = load_as(name, file).unwrap_err();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[cfg(not(feature = "ktx2"))]
#[test]
fn a_format_whose_feature_is_off_names_the_feature() {
    assert!(load(&sample("etc1s.ktx2")).unwrap_err().contains("turn on the `ktx2` feature"));
}
