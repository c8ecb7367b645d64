//! Reads the JSON that Aseprite exports beside a sheet, in its hash and array forms.

use std::fmt;

use mangle_assets::{AssetErrorKind, Loader};
use mangle_core::prelude::*;
use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::error::{AsepriteError, Flaws, Result};
use super::sheet::{Layout, row_mut};
use super::{Tag, Timeline};
use crate::base::Image;

#[derive(Deserialize)]
struct Sheet {
    #[serde(deserialize_with = "in_order")]
    frames: Vec<Frame>,
    #[serde(default)]
    meta: Meta,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    /// Where the frame is in the image.
    frame: Area,
    /// Whether the frame lies in the image turned clockwise. Only other packers do that.
    #[serde(default)]
    rotated: bool,
    /// Where the trimmed frame belongs in the whole frame.
    sprite_source_size: Option<Area>,
    source_size: Option<Area>,
    duration: Option<f32>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Area {
    x: f32,
    y: f32,
    w: f32,
    h: f32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    frame_tags: Vec<Value>,
}

impl Area {
    fn corner_and_size(self) -> (IVec2, IVec2) {
        let corner = [self.x, self.y].map(|it| i32::from(it as i16));
        (corner.into(), self.size().map(i32::from).into())
    }

    fn size(self) -> [u16; 2] {
        [self.w as u16, self.h as u16]
    }
}

impl Sheet {
    fn layout(&self) -> Result<Layout> {
        let sizes = self.frames.iter().map(|it| it.source_size.unwrap_or(it.frame));
        Layout::new(&Vec::from_iter(sizes.map(Area::size)))
    }
}

pub(super) fn timeline(text: &str, loader: &mut Loader) -> Result<Timeline> {
    let (sheet, mut flaws) = (serde_json::from_str::<Sheet>(text)?, Flaws::new(loader));
    let mut tags = Vec::new();
    for from in &sheet.meta.frame_tags {
        // The repeat count is written as a string.
        let number = |key: &str| match &from[key] {
            Value::String(text) => text.parse().ok(),
            other => other.as_f64().filter(|&it| it >= 0.0).map(|it| it as u32),
        };
        let name = from["name"].as_str().unwrap_or_default();
        let directions = ["forward", "reverse", "pingpong", "pingpong_reverse"];
        let direction = directions.iter().position(|&it| from["direction"] == it).unwrap_or(0);
        match number("from").zip(number("to")) {
            Some(ends) => tags.push(Tag::new(
                name,
                ends.into(),
                direction as u8,
                number("repeat").unwrap_or(0),
            )),
            None => flaws.warn(format_args!("tag `{name:.40}` has no frames")),
        }
    }
    let milliseconds = sheet.frames.iter().map(|frame| frame.duration.unwrap_or(100.0));
    Ok(sheet.layout()?.timeline(milliseconds, tags, &mut flaws))
}

/// Unpacks the frames, and gives back their trimmed edges.
pub(super) fn image(text: &str, loader: &mut Loader) -> Result<Image> {
    let sheet: Sheet = serde_json::from_str(text)?;
    let layout = sheet.layout()?;
    let packed = packed_image(sheet.meta.image.as_deref(), loader)?;
    let (mut image, mut flaws) = (layout.blank_image(), Flaws::new(loader));
    for (index, (frame, &region)) in sheet.frames.iter().zip(&layout.regions).enumerate() {
        let (from, size) = frame.frame.corner_and_size();
        let (to, trimmed) =
            frame.sprite_source_size.map_or((IVec2::ZERO, size), Area::corner_and_size);
        // Inner padding makes a frame in the image larger than its contents.
        let to = to - (size - trimmed).max(IVec2::ZERO) / 2;
        let (first, end) = (to.max(IVec2::ZERO), (to + size).min(region.size().as_ivec2()));
        let mut is_whole = true;
        for y in first.y..end.y {
            let row = row_mut(&mut image, region, y as usize);
            for x in first.x..end.x {
                let inside = ivec2(x, y) - to;
                let at = from
                    + if frame.rotated { ivec2(size.y - 1 - inside.y, inside.x) } else { inside };
                match at.as_uvec2().cmplt(packed.size()).all() {
                    true => row[x as usize] = packed.pixel(at.x as u32, at.y as u32),
                    false => is_whole = false,
                }
            }
        }
        if !is_whole {
            flaws.warn(format_args!("frame {index} reaches past the edge of the image"));
        }
    }
    Ok(image)
}

/// Old versions wrote the image's path on the artist's machine, and files get renamed in pairs. So
/// the image is also sought beside the JSON, by its own name and then by the JSON's.
fn packed_image(written: Option<&str>, loader: &mut Loader) -> Result<Image> {
    let file_name = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let own_name = file_name(loader.path());
    let twin = format!("{}.png", own_name.rsplit_once('.').map_or(&*own_name, |(stem, _)| stem));
    let written = written.filter(|path| !path.is_empty()).unwrap_or(&twin);
    let is_absolute = written.starts_with(['/', '\\']) || written.contains(':');
    let mut path = if is_absolute { file_name(written) } else { written.to_owned() };
    let mut file = loader.read(&path);
    for other in [file_name(written), twin.clone()] {
        if file.as_ref().is_err_and(|error| error.kind() == AssetErrorKind::NotFound)
            && let Ok(found) = loader.read(&other)
        {
            (path, file) = (other, Ok(found));
        }
    }
    Image::decode(&file?).map_err(|cause| AsepriteError::BadImage { path, cause })
}

/// Reads an array's items, or an object's values in the order of the file.
fn in_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Frame>, D::Error> {
    struct Frames;

    impl<'de> Visitor<'de> for Frames {
        type Value = Vec<Frame>;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("an array or an object of frames")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| items.next_element().transpose()).collect()
        }

        fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self::Value, A::Error> {
            let members = std::iter::from_fn(|| members.next_entry::<IgnoredAny, _>().transpose());
            members.map(|member| member.map(|(_, frame)| frame)).collect()
        }
    }

    deserializer.deserialize_any(Frames)
}
