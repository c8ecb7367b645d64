//! Reads the properties that say whether and how a tile collides.

use mangle_transform::ground::Surface;

use crate::d2::tilemap::{Map, MapLayer, MapObject, ObjectShape, Properties, Property, Tile};

/// One shape of a tile in a layer.
pub(super) struct TilePart<'a> {
    /// `None` for the whole cell.
    pub(super) shape: Option<&'a MapObject>,
    /// Those of the shape, the tile, the layer and the tileset. The first that has a name wins.
    properties: [Option<&'a Properties>; 4],
    layer_name: &'a str,
    /// The value of an int grid, or else 0.
    default_tag: u32,
}

/// Whether a name is `plain`, apart from case and separators. LDtk capitalises names by itself.
fn is_named(name: &str, plain: &str) -> bool {
    let letters = |text| str::bytes(text).filter(|byte| !b"_- ".contains(byte));
    letters(name).map(|byte| byte.to_ascii_lowercase()).eq(letters(plain))
}

fn find<'a>(properties: &'a Properties, name: &str) -> Option<&'a Property> {
    properties.0.iter().find(|(key, _)| is_named(key, name)).map(|(_, value)| value)
}

impl MapLayer {
    /// Whether its tiles may have colliders.
    pub(super) fn collides(&self) -> bool {
        let is = |name, value| find(&self.properties, name) == Some(&Property::Bool(value));
        let is_off = is("solid", false) && !is("sensor", true) && !is("one_way", true);
        self.parallax.to_array() == [1.0; 2] && self.parallax_scale == 1.0 && !is_off
    }
}

impl Map {
    /// A tile's shapes, or else its whole cell, whether or not they collide.
    pub(super) fn parts<'a>(
        &'a self,
        layer: &'a MapLayer,
        tile: Tile,
    ) -> impl Iterator<Item = TilePart<'a>> {
        let (info, tileset) = (self.info(tile), self.tilesets.get(usize::from(tile.tileset)));
        let shapes = info.into_iter().flat_map(|info| &info.shapes);
        let shapes =
            shapes.filter(|it| !matches!(it.shape, ObjectShape::Point | ObjectShape::Text(_)));
        let whole_cell = shapes.clone().next().is_none().then_some(None);
        shapes.map(Some).chain(whole_cell).map(move |shape| TilePart {
            shape,
            properties: [
                shape.map(|it| &it.properties),
                info.map(|it| &it.properties),
                Some(&layer.properties),
                tileset.map(|it| &it.properties),
            ],
            layer_name: &layer.name,
            default_tag: if info.is_some_and(|it| it.color.is_some()) { tile.id } else { 0 },
        })
    }
}

impl TilePart<'_> {
    fn get(&self, name: &str) -> Option<&Property> {
        self.properties.iter().flatten().find_map(|it| find(it, name))
    }

    fn switch(&self, name: &str) -> Option<bool> {
        match self.get(name) {
            Some(&Property::Bool(value)) => Some(value),
            _ => is_named(self.layer_name, name).then_some(true),
        }
    }

    /// Whether it has a collider of any kind.
    pub(super) fn collides(&self) -> bool {
        self.switch("solid").unwrap_or(self.shape.is_some()) || !self.blocks()
    }

    /// Whether it is neither a sensor nor one-way.
    pub(super) fn blocks(&self) -> bool {
        self.switch("sensor") != Some(true) && self.switch("one_way") != Some(true)
    }

    /// Gives `complain` the name of each property that is ignored, and what it must be.
    pub(super) fn surface(&self, complain: &mut dyn FnMut(&str, &str)) -> Surface {
        let mut number = |name, most: f32, default, rule| {
            let number = match self.get(name) {
                None => default,
                Some(&Property::Float(number)) => number,
                Some(&Property::Int(number)) => number as f32,
                Some(_) => f32::NAN,
            };
            let is_valid = (0.0..=most).contains(&number);
            if !is_valid {
                complain(name, rule);
            }
            if is_valid { number } else { default }
        };
        let friction = number("friction", 1e12, 0.5, "a number that isn't negative");
        let restitution = number("restitution", 1.0, 0.0, "a number from 0 to 1");
        let mut bits = |name, default| match self.get(name) {
            None => default,
            Some(&Property::Int(bits)) => bits.cast_unsigned(),
            Some(_) => {
                complain(name, "an int");
                default
            }
        };
        let (layers, mask) = (bits("layers", 1), bits("mask", u32::MAX));
        let tag = bits("tag", self.default_tag);
        let [sensor, one_way] = ["sensor", "one_way"].map(|it| self.switch(it) == Some(true));
        Surface { friction, restitution, sensor, one_way, layers, mask, tag }
    }

    /// The switches that are set to something other than a `Bool`.
    pub(super) fn bad_switches(&self) -> impl Iterator<Item = &'static str> {
        let is_bad = |name: &&str| !matches!(self.get(name), None | Some(Property::Bool(_)));
        ["solid", "sensor", "one_way"].into_iter().filter(is_bad)
    }
}
