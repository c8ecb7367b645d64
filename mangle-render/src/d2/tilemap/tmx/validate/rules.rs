//! What each element may hold, as far as it can be told from the element alone.

use super::limits::MAX_CELL;
use super::tag::{Tag, excerpt, is_number};
use crate::base::image::Image;

const MAX_SIDE: i64 = Image::MAX_SIDE as i64;
/// The bits of a tile's number that aren't its flips.
pub(super) const MAX_ID: i64 = (1 << 29) - 1;

/// Whether it only guides the editor, or says nothing.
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

fn belongs(parent: &str, name: &str) -> bool {
    let children: &[&str] = match parent {
        // The root has been checked.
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

pub(super) fn check(parent: &str, tag: &mut Tag) -> Result<(), String> {
    if !belongs(parent, &tag.name) {
        return Err(format!("<{}> inside <{parent}> is not supported", excerpt(&tag.name)));
    }
    tag.wholes(&["visible", "infinite", "repeatx", "repeaty"], 0..=1)?;
    tag.numbers(&["x", "y", "width", "height", "rotation", "opacity", "offsetx", "offsety"])?;
    tag.numbers(&["parallaxx", "parallaxy", "parallaxoriginx", "parallaxoriginy"])?;
    if is_layer(parent, &tag.name) {
        let modes: &[&str] = if tag.name == "group" { &["normal"] } else { &["normal", "add"] };
        tag.only("mode", "blend mode", modes)?;
        tag.only("x", "layer position", &["0"])?;
        tag.only("y", "layer position", &["0"])?;
    }
    match tag.name.as_str() {
        "map" => {
            tag.only("orientation", "orientation", &["orthogonal"])?;
            tag.wholes(&["width", "height"], 0..=MAX_CELL)?;
            tag.wholes(&["tilewidth", "tileheight"], 1..=MAX_SIDE)
        }
        "tileset" => {
            tag.only("fillmode", "fill mode", &["stretch"])?;
            tag.wholes(&["tilewidth", "tileheight", "margin", "spacing", "columns"], 0..=MAX_SIDE)
        }
        "tile" => tag.wholes(&["x", "y", "width", "height"], 0..=MAX_SIDE),
        "image" => image(tag),
        "data" => {
            let xml = "tiles stored as XML are not supported; use `csv` or `base64`";
            let is_csv = tag.get("encoding").ok_or(xml)? == "csv";
            tag.only("encoding", "encoding", &["csv", "base64"])?;
            if is_csv || tag.get("compression") == Some("") {
                tag.take("compression");
            }
            tag.only("compression", "compression", &["zlib", "gzip"])
        }
        "object" => {
            // The crate lets a template's `type` win over the object's own `class`.
            if let Some(class) = tag.take("class") {
                tag.set("type", class);
            }
            Ok(())
        }
        "polygon" | "polyline" => {
            let points: Vec<_> = tag.need("points")?.split_whitespace().collect();
            let is_point = |it: &&str| it.split(',').map(is_number).eq([true, true]);
            if points.is_empty() || !points.iter().all(is_point) {
                return Err(tag.wrong("points", "pairs of numbers, such as `0,0 8,4`"));
            }
            tag.set("points", points.join(" "));
            Ok(())
        }
        _ => Ok(()),
    }
}

fn image(tag: &Tag) -> Result<(), String> {
    if tag.get("trans").is_some() {
        let advice = "give the image an alpha channel instead";
        return Err(format!("a colour key (`trans`) is not supported; {advice}"));
    }
    if tag.get("source").is_none() {
        return Err("an image stored inside the file is not supported; it needs a `source`".into());
    }
    tag.whole("width", 1..=MAX_SIDE).and(tag.whole("height", 1..=MAX_SIDE)).map(drop)
}
