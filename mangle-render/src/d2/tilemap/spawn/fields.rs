//! Fills the fields that suit an object's place, shape and tile, where no property has set them.
//!
//! Fields are known by their serde names, since this crate doesn't know the physics crate's types.

use mangle_assets::Asset;
use mangle_core::prelude::*;
use mangle_core::tools::{RowDraft, RowField};
use mangle_core::{Value, ValueError, ValueForm};
use mangle_transform::{Placement2d, Transform2d};

use super::collider::{colliders, merged_collider};
use super::rows::{Placed, Site};
use crate::base::{Anchor, Color, Image, Rect, Region};
use crate::d2::drawables::Sprite;
use crate::d2::tilemap::solids::shapes::outline;
use crate::d2::tilemap::{MapObject, ObjectShape, Tile, TileFit};

pub(super) fn suggest_fields(
    draft: &mut RowDraft,
    fields: &[RowField],
    placed: Placed,
) -> Result<(), ValueError> {
    let (object, size) = (placed.object, extent(placed.object).size());
    let has_area = size.min_element() > 0.0;
    for RowField { name, path, ty, .. } in fields {
        let is_set = |inner: &str| draft.is_set(format!("{path}.{inner}").trim_start_matches('.'));
        let is_list_of = |item| ty.form() == ValueForm::List && ty.item(0).name() == Some(item);
        let value = match (name.as_str(), ty.name().unwrap_or_default()) {
            (_, "Transform2d") => Some(Value::of(&placed.transform())?),
            (_, "Sprite") => placed.sprite(!is_set("image")).transpose()?,
            (_, "Collider2d") if !is_set("shape") => merged_collider(placed),
            (_, "Rectangle" | "NineSlice") if has_area => Some(record([("size", pair(size))])),
            (_, "Circle") if has_area => {
                Some(record([("radius", (size.min_element() / 2.0).into())]))
            }
            (_, "Polygon") if has_area => {
                let points = outline(object).into_iter().map(|it| pair(it - local_center(object)));
                Some(record([("points", Value::List(points.collect()))]))
            }
            ("name", _) if ty.form() == ValueForm::String && !object.name.is_empty() => {
                Some(object.name.as_str().into())
            }
            ("size", "Vec2") if size != Vec2::ZERO => Some(pair(size)),
            ("points", _) if is_list_of("Vec2") => Some(Value::of(&placed.world_points())?),
            _ if is_list_of("Collider2d") => Some(Value::List(colliders(placed))),
            _ => None,
        };
        value.map_or(Ok(()), |value| draft.suggest(path, &value))?;
    }
    Ok(())
}

pub(super) fn record<const N: usize>(fields: [(&'static str, Value); N]) -> Value {
    Value::Struct(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

pub(super) fn pair(vector: Vec2) -> Value {
    Value::List(vec![vector.x.into(), vector.y.into()])
}

/// The box or the path's bounds, before the object's rotation.
fn extent(object: &MapObject) -> Rect {
    let (ObjectShape::Polygon(path) | ObjectShape::Polyline(path)) = &object.shape else {
        return object.local_box();
    };
    path.iter().map(|&point| Rect::new(point, point)).reduce(Rect::union).unwrap_or_default()
}

pub(super) fn local_center(object: &MapObject) -> Vec2 {
    match object.shape {
        ObjectShape::Polygon(_) | ObjectShape::Polyline(_) => extent(object).point(Anchor::CENTER),
        _ => -object.anchor.0 * object.size,
    }
}

/// Like [`MapObject::placement`], but a transform's sines are the same on every platform.
pub(super) fn placement(object: &MapObject) -> Placement2d {
    Transform2d::at(object.position).with_rotation(object.rotation).local()
}

impl Site<'_> {
    pub(super) fn tile_image(&self, tile: Tile) -> Option<(Asset<Image>, Region)> {
        let tileset = self.map.tilesets.get(usize::from(tile.tileset))?;
        self.map.info(tile).and_then(|info| info.image.clone()).or_else(|| {
            let sheet = tileset.image.clone()?;
            let width = match tileset.columns {
                Some(_) => 0,
                None => self.assets.wait(&sheet)?.size().x,
            };
            Some((sheet, tileset.region(tile.id, width.try_into().ok()?)?))
        })
    }

    pub(super) fn tile_sprite(&self, tile: Tile) -> Option<Sprite> {
        let (image, region) = self.tile_image(tile)?;
        Some(Sprite::new(image).with_region(region).with_filter(self.filter))
    }
}

impl Placed<'_> {
    pub(super) fn world_center(&self) -> Vec2 {
        self.site.at.point(placement(self.object).point(local_center(self.object)))
    }

    pub(super) fn world_points(&self) -> Vec<Vec2> {
        let at = placement(self.object);
        let mut points = outline(self.object);
        // The four corners of a point object are one point.
        points.dedup();
        points.into_iter().map(|point| self.site.at.point(at.point(point))).collect()
    }

    fn transform(&self) -> Transform2d {
        let (map, scale) = (self.site.at, self.site.at.scale());
        Transform2d::at(self.world_center())
            .with_rotation(map.rotation() + self.object.rotation * scale.y.signum())
            .with_scale(scale)
            .with_depth(map.depth + self.layer.depth)
    }

    /// Where the tile is drawn, relative to the object's centre, and the size of its image.
    pub(super) fn tile_area(&self, tile: Tile) -> Option<(Rect, Vec2)> {
        let (object, pixels) = (self.object, self.site.tile_image(tile)?.1.size());
        let tileset = &self.site.map.tilesets[usize::from(tile.tileset)];
        let size = match object.fit {
            TileFit::Inside => pixels * (object.size / pixels).min_element(),
            TileFit::Cover => pixels * (object.size / pixels).max_element(),
            TileFit::Cropped | TileFit::Uncropped => pixels,
            _ => {
                let (size, offset) = tileset.size_and_offset(pixels, Some(object.size));
                return Some((Rect::around(offset + (size - object.size) / 2.0, size), pixels));
            }
        };
        Some((Rect::around(object.anchor.0 * (object.size - size), size), pixels))
    }

    /// A sprite that has an image of its own still gets the tile's flips and tint.
    fn sprite(&self, shows_tile: bool) -> Option<Result<Value, ValueError>> {
        let (object, layer, tile) = (self.object, self.layer, self.object.tile?);
        let opacity = if object.visible && layer.visible { object.opacity } else { 0.0 };
        let color = layer.color * self.site.color * Color::WHITE.with_alpha(opacity);
        let mut sprite = Sprite::new("");
        if shows_tile {
            let (area, pixels) = self.tile_area(tile)?;
            sprite = self.site.tile_sprite(tile)?;
            sprite.size = Some(area.size()).filter(|&size| size != pixels);
            sprite.anchor = Anchor(
                Vec2::ZERO - area.point(Anchor::CENTER) / area.size().max(Vec2::splat(1e-6)),
            );
        }
        (sprite.flip_x, sprite.flip_y) = mirrors(tile).into();
        Some(Value::of(
            &sprite.with_color(color).with_filter(self.site.filter).with_blend(layer.blend),
        ))
    }
}

/// Whether a tile is mirrored in x, and in y.
pub(super) fn mirrors(tile: Tile) -> [bool; 2] {
    [1, 2].map(|bit| tile.flip as u8 & bit != 0)
}
