//! Names the format of a file that a loader doesn't read, and says what to do about the file.

use std::fmt;

use self::Mark::{At, Extension, Near};
use self::Support::{Export, Feature, Note, Read};

/// A kind of asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Image,
    Sound,
    Model,
    Font,
    Map,
}

#[derive(Clone, Copy, Debug)]
enum Mark {
    /// These bytes at this offset.
    At(u8, &'static [u8]),
    /// These bytes anywhere in the first kilobyte.
    Near(&'static [u8]),
    Extension(&'static str),
}

#[derive(Clone, Copy, Debug)]
enum Support {
    /// Always read as this kind.
    Read(Kind),
    /// Read as this kind if a cargo feature is on.
    Feature(Kind, &'static str),
    /// Never read.
    Export(Kind),
    /// Has its own advice, whatever kind was wanted.
    Note(&'static str),
}

const IMAGE: Support = Export(Kind::Image);
const SOUND: Support = Export(Kind::Sound);
const MODEL: Support = Export(Kind::Model);
const FONT: Support = Export(Kind::Font);
const COMMON_IMAGE: Support = match cfg!(feature = "image-formats") {
    true => Read(Kind::Image),
    false => Feature(Kind::Image, "image-formats"),
};
const ARCHIVE: Support = Note("unpack it");
const VIDEO: Support = Note("export its pictures as PNG, or its sound as Ogg Vorbis");

/// The first match wins, so a format comes before its container, and a weak mark after strong ones.
#[rustfmt::skip]
const FORMATS: &[(&[Mark], &str, Support)] = &[
    (&[At(0, b"version https://git-lfs")], "a Git LFS pointer", Note("run `git lfs pull` to get the real file")),
    (&[At(0, b"\x89PNG")], "a PNG image", Read(Kind::Image)),
    (&[At(0, b"\xff\xd8\xff")], "a JPEG image", Read(Kind::Image)),
    (&[At(8, b"WEBP")], "a WebP image", COMMON_IMAGE),
    (&[At(0, b"GIF8")], "a GIF image", COMMON_IMAGE),
    (&[At(0, b"\xabKTX 2")], "a KTX2 texture", Feature(Kind::Image, "ktx2")),
    (&[At(0, b"\xabKTX 1")], "a KTX 1 texture", IMAGE),
    (&[At(0, b"8BPS")], "a Photoshop file", IMAGE),
    (&[At(0, b"gimp xcf")], "a GIMP file", IMAGE),
    (&[At(38, b"application/x-krita")], "a Krita file", IMAGE),
    (&[At(38, b"image/openraster")], "an OpenRaster file", IMAGE),
    (&[At(0, b"II*\0"), At(0, b"MM\0*")], "a TIFF image", IMAGE),
    (&[At(4, b"ftypavi")], "an AVIF image", IMAGE),
    (&[At(4, b"ftyphei"), At(4, b"ftypmif1")], "a HEIC image", IMAGE),
    (&[At(0, b"\xff\n"), At(4, b"JXL ")], "a JPEG XL image", IMAGE),
    (&[At(0, b"DDS ")], "a DDS texture", IMAGE),
    (&[At(0, b"v/1\x01")], "an OpenEXR image", Note("export it as a PNG, or for a panorama as a Radiance `.hdr`")),
    (&[At(0, b"#?RADIANCE"), At(0, b"#?RGBE")], "a Radiance HDR image", Note("use it as the `Panorama` of an `Environment`, or export it as a PNG")),
    (&[At(0, b"qoif")], "a QOI image", IMAGE),
    (&[At(8, b"WAVE")], "a WAV sound", Read(Kind::Sound)),
    (&[At(28, b"OpusHead")], "an Opus sound", SOUND),
    (&[At(28, b"Speex")], "a Speex sound", SOUND),
    (&[At(4, b"ftypM4A"), At(0, b"\xff\xf1"), At(0, b"\xff\xf9")], "an AAC or M4A sound", SOUND),
    (&[At(4, b"ftyp"), At(0, b"\x1aE\xdf\xa3"), At(8, b"AVI "), At(29, b"theora")], "a video", VIDEO),
    (&[At(0, b"OggS")], "an Ogg sound", Read(Kind::Sound)),
    (&[At(0, b"fLaC")], "a FLAC sound", Read(Kind::Sound)),
    (&[At(0, b"ID3"), At(0, b"\xff\xfb"), At(0, b"\xff\xfa"), At(0, b"\xff\xf3")], "an MP3 sound", Read(Kind::Sound)),
    (&[At(0, b"\xff\xfd"), At(0, b"\xff\xf5")], "an MP2 sound", SOUND),
    (&[At(0, b"0&\xb2u")], "a Windows Media file", SOUND),
    (&[At(8, b"AIF")], "an AIFF sound", SOUND),
    (&[At(0, b"MThd")], "a MIDI file", SOUND),
    (&[At(0, b"Extended Module"), At(0, b"IMPM"), At(44, b"SCRM"), Extension("mod")], "a tracker module", SOUND),
    (&[At(0, b"glTF")], "a glTF model", Read(Kind::Model)),
    (&[At(0, b"Kaydara FBX"), At(0, b"; FBX")], "an FBX model", Feature(Kind::Model, "fbx")),
    (&[At(0, b"ply\n"), At(0, b"ply\r")], "a PLY model", MODEL),
    (&[At(0, b"PXR-USDC"), At(0, b"#usda")], "a USD scene", MODEL),
    (&[At(0, b"VOX ")], "a MagicaVoxel model", MODEL),
    (&[At(0, b"\0\x01\0\0\0"), At(0, b"OTTO"), At(0, b"ttcf")], "a TrueType or OpenType font", Read(Kind::Font)),
    (&[At(0, b"wOFF"), At(0, b"wOF2")], "a WOFF font", FONT),
    (&[At(0, b"%!PS-AdobeFont"), At(6, b"%!PS-AdobeFont"), At(0, b"%!FontType1")], "a Type 1 font", FONT),
    (&[At(0, b"BMF\x03\x01"), At(0, b"info face"), Near(b"<info face")], "a BMFont bitmap font", Read(Kind::Font)),
    (&[At(0, b"BM")], "a BMP image", COMMON_IMAGE),
    (&[At(4, b"\xe0\xa5")], "an Aseprite file", Note("export it as a PNG")),
    (&[Near(b"<html"), Near(b"<!doctype html")], "a web page", Note("download the file itself, and not the page that shows it")),
    (&[Near(b"<svg")], "an SVG drawing", IMAGE),
    (&[Near(b"<COLLADA")], "a COLLADA model", MODEL),
    (&[Near(b"<map "), Extension("tmj")], "a Tiled map", Feature(Kind::Map, "tiled")),
    (&[Extension("ldtk")], "an LDtk project", Feature(Kind::Map, "ldtk")),
    // Blender may compress its files, and a USDZ is a zip.
    (&[At(0, b"BLENDER"), Extension("blend")], "a Blender file", MODEL),
    (&[Extension("usdz")], "a USD scene", MODEL),
    (&[At(0, b"PK\x03\x04"), At(0, b"\x1f\x8b"), At(0, b"7z\xbc"), At(0, b"Rar!")], "a compressed archive", ARCHIVE),
    (&[Extension("gltf")], "a glTF model", Read(Kind::Model)),
    (&[Extension("obj")], "an OBJ model", Feature(Kind::Model, "obj")),
    (&[At(0, b"solid "), Extension("stl")], "an STL model", MODEL),
    (&[Extension("3ds")], "a 3DS model", MODEL),
    (&[Extension("tga")], "a TGA image", COMMON_IMAGE),
    (&[At(0, b"\0\0\x01\0")], "a Windows icon", IMAGE),
];

impl Mark {
    fn is_on(self, file: &[u8], path: &str) -> bool {
        match self {
            At(offset, bytes) => file.get(offset.into()..).is_some_and(|it| it.starts_with(bytes)),
            Near(bytes) => {
                file.windows(bytes.len()).take(1024).any(|it| it.eq_ignore_ascii_case(bytes))
            }
            Extension(name) => {
                path.rsplit_once('.').is_some_and(|(_, it)| it.eq_ignore_ascii_case(name))
            }
        }
    }
}

impl Kind {
    /// The kind's name, and the format to export.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Image => ("an image", "a PNG"),
            Self::Sound => ("a sound", "Ogg Vorbis or WAV"),
            Self::Model => ("a model", "glTF (.glb)"),
            Self::Font => ("a font", "TrueType or OpenType"),
            Self::Map => ("a map", "a Tiled map"),
        }
    }
}

/// What a file is, and what to do about it.
pub(crate) struct WrongFormat {
    name: &'static str,
    support: Support,
    wanted: Kind,
}

/// Explains a file that none of a loader's decoders has claimed. `path` may be empty.
///
/// Returns `None` if the format is unknown, or is one that `wanted` always reads. A loader must try
/// its optional decoders first, since their formats get the advice to turn a feature on.
pub(crate) fn explain(file: &[u8], path: &str, wanted: Kind) -> Option<WrongFormat> {
    let is_marked = |marks: &[Mark]| marks.iter().any(|mark| mark.is_on(file, path));
    let (_, name, support) = match file {
        [] => (&[][..], "empty", Note("save or copy it again")),
        _ => *FORMATS.iter().find(|(marks, ..)| is_marked(marks))?,
    };
    let is_read = matches!(support, Read(kind) if kind == wanted);
    (!is_read).then_some(WrongFormat { name, support, wanted })
}

impl fmt::Debug for WrongFormat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl fmt::Display for WrongFormat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (wanted, export) = self.wanted.words();
        write!(formatter, "it is {}", self.name)?;
        match self.support {
            Note(advice) => write!(formatter, ": {advice}"),
            Feature(kind, feature) if kind == self.wanted => write!(
                formatter,
                ": turn on the `{feature}` feature of mangle-render, or export it as {export}"
            ),
            Export(kind) if kind == self.wanted => {
                write!(formatter, ", which isn't read: export it as {export}")
            }
            _ => write!(formatter, ", not {wanted}"),
        }
    }
}

impl std::error::Error for WrongFormat {}
