//! Parses `.tmj`, `.tsj` and `.tj` files into the tree that their XML twins would give.
//!
//! Values stay slices of the text until they are needed. So each has a place in the file, and a
//! layer's cells take no more memory than their text.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::element::Element;
use super::error::{Result, TiledError, excerpt};
use crate::d2::tilemap::reading::limits::Quota;

type Object<'a> = BTreeMap<String, &'a RawValue>;

pub(super) fn parse(text: &str, root: &'static str, elements: &mut Quota) -> Result<Element> {
    let element = Parser { text, elements }.element(root, serde_json::from_str(text)?, 0)?;
    match element.get("type").filter(|&found| found != root) {
        Some(found) => Err(TiledError::WrongRoot { expected: root, found: excerpt(found) }.at(0)),
        None => Ok(element),
    }
}

struct Parser<'a> {
    text: &'a str,
    elements: &'a mut Quota,
}

/// A string's contents, or the spelling of a number or a boolean.
fn scalar(value: &RawValue) -> Option<String> {
    match value.get().as_bytes()[0] {
        b'"' => serde_json::from_str(value.get()).ok(),
        b'{' | b'[' | b'n' => None,
        _ => Some(value.get().to_owned()),
    }
}

fn is_object(value: &RawValue) -> bool {
    value.get().starts_with('{')
}

impl<'a> Parser<'a> {
    fn offset(&self, value: &RawValue) -> usize {
        value.get().as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn object(&self, value: &'a RawValue) -> Result<Object<'a>> {
        let object = serde_json::from_str(value.get());
        object.map_err(|_| TiledError::JsonType("an object").at(self.offset(value)))
    }

    fn array(&self, value: &'a RawValue) -> Result<Vec<&'a RawValue>> {
        let array = serde_json::from_str::<Option<_>>(value.get()).map(Option::unwrap_or_default);
        array.map_err(|_| TiledError::JsonType("an array").at(self.offset(value)))
    }

    fn empty(&mut self, name: &'static str, at: &RawValue, depth: usize) -> Result<Element> {
        let offset = self.offset(at);
        Element::new(name, offset, depth, self.elements).map_err(|error| error.at(offset))
    }

    fn element(
        &mut self,
        name: &'static str,
        value: &'a RawValue,
        depth: usize,
    ) -> Result<Element> {
        let (mut element, members) = (self.empty(name, value, depth)?, self.object(value)?);
        for (key, &member) in &members {
            self.member(&mut element, key, member, &members, depth + 1)
                .map_err(|error| error.at(self.offset(member)))?;
        }
        if name == "layer"
            && let Some(kind) = element.get("type").filter(|&it| it != "tilelayer")
        {
            element.name = kind.to_owned().into();
        }
        Ok(element)
    }

    /// Adds one member of an object to the object's element. `depth` is that of a child.
    fn member(
        &mut self,
        parent: &mut Element,
        key: &str,
        value: &'a RawValue,
        siblings: &Object<'a>,
        depth: usize,
    ) -> Result {
        let copy = |to: &mut Element, pairs: &[(&str, &str)]| {
            let mut found =
                pairs.iter().filter_map(|&(from, key)| Some((key, siblings.get(from)?)));
            found.try_for_each(|(key, value)| to.set(key, scalar(value).unwrap_or_default()))
        };
        let child = match key {
            "layers" => return self.list(parent, "layer", value, depth),
            "tilesets" => return self.list(parent, "tileset", value, depth),
            "objects" => return self.list(parent, "object", value, depth),
            "tiles" if !is_object(value) => return self.list(parent, "tile", value, depth),
            "tiles" | "tileproperties" => {
                return self.old_tiles(parent, key, value, siblings, depth);
            }
            "tileset" => self.element("tileset", value, depth)?,
            "object" => self.element("object", value, depth)?,
            "objectgroup" => self.element("objectgroup", value, depth)?,
            "grid" => self.element("grid", value, depth)?,
            "tileoffset" => self.element("tileoffset", value, depth)?,
            "properties" => {
                self.properties(value, siblings.get("propertytypes").copied(), depth)?
            }
            "animation" => {
                let mut animation = self.empty("animation", value, depth)?;
                self.list(&mut animation, "frame", value, depth + 1)?;
                animation
            }
            "image" => {
                let mut image = self.empty("image", value, depth)?;
                copy(&mut image, &[("image", "source"), ("transparentcolor", "trans")])?;
                copy(&mut image, &[("imagewidth", "width"), ("imageheight", "height")])?;
                image
            }
            "data" if parent.name == "chunk" => {
                parent.text = cells(value);
                return Ok(());
            }
            "data" | "chunks" => {
                let mut data = self.empty("data", value, depth)?;
                copy(&mut data, &[("encoding", "encoding"), ("compression", "compression")])?;
                match key {
                    "data" => data.text = cells(value),
                    _ => self.list(&mut data, "chunk", value, depth + 1)?,
                }
                data
            }
            "polygon" | "polyline" => self.path(key, value, depth)?,
            "ellipse" if value.get() == "true" => self.empty("ellipse", value, depth)?,
            "capsule" if value.get() == "true" => self.empty("capsule", value, depth)?,
            "point" if value.get() == "true" => self.empty("point", value, depth)?,
            "text" if is_object(value) => {
                let mut text = self.element("text", value, depth)?;
                text.text = text.string("text");
                text
            }
            _ => return scalar(value).map_or(Ok(()), |text| parent.set(key, text)),
        };
        parent.children.push(child);
        Ok(())
    }

    fn list(
        &mut self,
        parent: &mut Element,
        name: &'static str,
        list: &'a RawValue,
        depth: usize,
    ) -> Result {
        for item in self.array(list)? {
            parent.children.push(self.element(name, item, depth)?);
        }
        Ok(())
    }

    /// Before Tiled 1.2, tiles were keyed by their ids, and their properties were kept apart.
    fn old_tiles(
        &mut self,
        tileset: &mut Element,
        key: &str,
        tiles: &'a RawValue,
        siblings: &Object<'a>,
        depth: usize,
    ) -> Result {
        let types = siblings.get("tilepropertytypes").map(|it| self.object(it)).transpose()?;
        for (id, value) in self.object(tiles)? {
            let mut tile = match key {
                "tiles" => self.element("tile", value, depth)?,
                _ => self.empty("tile", value, depth)?,
            };
            if key == "tileproperties" {
                let types = types.as_ref().and_then(|types| types.get(&id).copied());
                tile.children.push(self.properties(value, types, depth + 1)?);
            }
            tile.set("id", id)?;
            tileset.children.push(tile);
        }
        Ok(())
    }

    fn path(&mut self, key: &str, points: &'a RawValue, depth: usize) -> Result<Element> {
        let mut path =
            self.empty(if key == "polygon" { "polygon" } else { "polyline" }, points, depth)?;
        let mut text = String::new();
        for point in self.array(points)? {
            let point = self.object(point)?;
            let [x, y] = ["x", "y"].map(|axis| point.get(axis).map_or("0", |it| it.get()));
            text.extend([x, ",", y, " "]);
        }
        path.set("points", text)?;
        Ok(path)
    }

    /// Properties are an array. A class's members, and all properties before Tiled 1.2, are an object.
    fn properties(
        &mut self,
        all: &'a RawValue,
        types: Option<&'a RawValue>,
        depth: usize,
    ) -> Result<Element> {
        let mut properties = self.empty("properties", all, depth)?;
        if is_object(all) {
            let types = types.map(|it| self.object(it)).transpose()?.unwrap_or_default();
            for (name, value) in self.object(all)? {
                let kind = types.get(&name).and_then(|it| scalar(it));
                let mut property = self.property("property", kind, value, depth + 1)?;
                property.set("name", name)?;
                properties.children.push(property);
            }
        } else {
            for item in self.array(all)? {
                properties.children.push(self.typed("property", item, depth + 1)?);
            }
        }
        Ok(properties)
    }

    /// A property or an item of a list, written as an object with a `type` and a `value`.
    fn typed(&mut self, name: &'static str, item: &'a RawValue, depth: usize) -> Result<Element> {
        let members = self.object(item)?;
        let text = |key| members.get(key).and_then(|it| scalar(it));
        let value = members.get("value").copied();
        let value = value.ok_or_else(|| TiledError::JsonType("a `value`").at(self.offset(item)))?;
        let mut property = self.property(name, text("type"), value, depth)?;
        for key in ["name", "propertytype"] {
            property.set(key, text(key).unwrap_or_default())?;
        }
        Ok(property)
    }

    fn property(
        &mut self,
        name: &'static str,
        kind: Option<String>,
        value: &'a RawValue,
        depth: usize,
    ) -> Result<Element> {
        let mut property = self.empty(name, value, depth)?;
        let guessed = match value.get().as_bytes()[0] {
            b'{' => {
                property.children.push(self.properties(value, None, depth + 1)?);
                "class"
            }
            b'[' => {
                for item in self.array(value)? {
                    property.children.push(self.typed("item", item, depth + 1)?);
                }
                "list"
            }
            b'"' | b'n' => "string",
            b't' | b'f' => "bool",
            _ if value.get().parse::<i32>().is_ok() => "int",
            _ => "float",
        };
        property.set("type", kind.unwrap_or(guessed.into()))?;
        property.set("value", scalar(value).unwrap_or_default())?;
        Ok(property)
    }
}

/// Base64, or an array of numbers as CSV.
fn cells(data: &RawValue) -> String {
    scalar(data).unwrap_or_else(|| data.get().trim_matches(['[', ']']).replace("null", ""))
}
