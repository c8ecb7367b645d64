//! The checks and rewrites that need only an element and the name of its parent.

use super::limits::MAX_CELL;
use super::tag::{Tag, excerpt, is_number};
use crate::base::Image;
use crate::d2::tilemap::tmx::error::{Result, TmxError};

const MAX_SIDE: i64 = Image::MAX_SIDE as i64;
/// The mask of a global tile id (gid) without its three flip bits.
pub(super) const MAX_ID: i64 = (1 << 29) - 1;

/// Whether the element matters only to the Tiled editor, or has an empty value.
pub(super) fn is_skipped(parent: &str, tag: &Tag) -> bool {
    match (parent, tag.name.as_str()) {
        ("map" | "tileset", "editorsettings") => true,
        ("tileset", "grid" | "terraintypes" | "transformations" | "wangsets") => true,
        ("imagelayer", "image") => tag.get("source") == Some(""),
        (_, "property" | "item") => {
            tag.get("type") == Some("color") && tag.get("value") == Some("")
        }
        _ => false,
    }
}

pub(super) fn is_layer(parent: &str, name: &str) -> bool {
    matches!((parent, name), ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group"))
}

fn is_allowed_child(parent: &str, name: &str) -> bool {
    let children: &[&str] = match parent {
        // The root element is checked by `Walk::start`.
        "" => return true,
        "map" => &["properties", "tileset"],
        "group" => &["properties"],
        "template" => &["tileset", "object"],
        "tileset" => &["properties", "image", "tileoffset", "tile"],
        "tile" => &["properties", "image", "objectgroup", "animation"],
        "animation" => &["frame"],
        "layer" => &["properties", "data"],
        "data" => &["chunk"],
        "imagelayer" => &["properties", "image"],
        "objectgroup" => &["properties", "object"],
        "object" => &["properties", "point", "ellipse", "capsule", "polygon", "polyline", "text"],
        "properties" => &["property"],
        "property" | "item" => &["properties", "item"],
        _ => &[],
    };
    children.contains(&name) || is_layer(parent, name)
}

/// Validates a start tag, and rewrites it for the `tiled` crate: removes an unused `compression`,
/// renames an object's `class` to `type`, and normalises the spaces in `points`.
pub(super) fn check(parent: &str, tag: &mut Tag) -> Result {
    if !is_allowed_child(parent, &tag.name) {
        return Err(TmxError::UnsupportedChild { tag: excerpt(&tag.name), parent: parent.into() });
    }
    tag.check_integers(&["visible", "infinite", "repeatx", "repeaty"], 0..=1)?;
    tag.check_numbers(&["x", "y", "width", "height", "rotation", "opacity", "offsetx", "offsety"])?;
    tag.check_numbers(&["parallaxx", "parallaxy", "parallaxoriginx", "parallaxoriginy"])?;
    if is_layer(parent, &tag.name) {
        let modes: &[&str] = if tag.name == "group" { &["normal"] } else { &["normal", "add"] };
        tag.check_one_of("mode", "blend mode", modes)?;
        tag.check_one_of("x", "layer position", &["0"])?;
        tag.check_one_of("y", "layer position", &["0"])?;
    }
    match tag.name.as_str() {
        "map" => {
            tag.check_one_of("orientation", "orientation", &["orthogonal"])?;
            tag.check_integers(&["width", "height"], 0..=MAX_CELL)?;
            tag.check_integers(&["tilewidth", "tileheight"], 1..=MAX_SIDE)
        }
        "tileset" => {
            tag.check_one_of("fillmode", "fill mode", &["stretch"])?;
            tag.check_integers(
                &["tilewidth", "tileheight", "margin", "spacing", "columns"],
                0..=MAX_SIDE,
            )
        }
        "tile" => tag.check_integers(&["x", "y", "width", "height"], 0..=MAX_SIDE),
        "image" if tag.get("trans").is_some() => Err(TmxError::ColorKey),
        "image" if tag.get("source").is_none() => Err(TmxError::EmbeddedImage),
        "image" => {
            tag.integer("width", 1..=MAX_SIDE).and(tag.integer("height", 1..=MAX_SIDE)).map(drop)
        }
        "data" => {
            let is_csv = tag.get("encoding").ok_or(TmxError::XmlTiles)? == "csv";
            tag.check_one_of("encoding", "encoding", &["csv", "base64"])?;
            if is_csv || tag.get("compression") == Some("") {
                tag.take("compression");
            }
            tag.check_one_of("compression", "compression", &["zlib", "gzip"])
        }
        "object" => {
            // The `tiled` crate would let a template's `type` override the object's `class`.
            if let Some(class) = tag.take("class") {
                tag.set("type", class);
            }
            Ok(())
        }
        "polygon" | "polyline" => {
            let points: Vec<_> = tag.required("points")?.split_whitespace().collect();
            let is_point = |it: &&str| it.split(',').map(is_number).eq([true, true]);
            if points.is_empty() || !points.iter().all(is_point) {
                return Err(
                    tag.bad_attribute("points", "pairs of numbers, such as `0,0 8,4`".into())
                );
            }
            tag.set("points", points.join(" "));
            Ok(())
        }
        _ => Ok(()),
    }
}
