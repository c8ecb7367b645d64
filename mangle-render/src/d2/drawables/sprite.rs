//! A picture, or part of one.

use mangle_assets::Asset;
use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::Draw;
use crate::base::color::{Blend, Color};
use crate::base::geometry::{Anchor, Region};
use crate::base::image::{Filter, Image};
use crate::canvas::Canvas;
use crate::canvas::image_cache::{ImageState, PLACEHOLDER_SIDE};
use crate::canvas::quad::Corners;

/// Shows an image, which is loaded when it is first drawn.
///
/// Until then the sprite is invisible. If the image can't be loaded, it is a magenta chequerboard.
///
/// ```
/// use mangle_render::prelude::*;
///
/// let hero = Sprite::new("hero.png")
///     .with_region(Region::new(16, 0, 16, 24))
///     .with_anchor(Anchor::BOTTOM)
///     .with_filter(Filter::Nearest);
/// assert_eq!(hero.image.path(), "hero.png");
/// ```
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub struct Sprite {
    /// What it shows.
    pub image: Asset<Image>,
    /// The part to show, if not all. Its neighbours never bleed in. Whatever of it lies outside
    /// the image is cut off.
    pub region: Option<Region>,
    /// Its width and height, if not one unit for each pixel.
    pub size: Option<Vec2>,
    /// What that size is multiplied by: 0.5 for art that is drawn at twice its size. Unlike a
    /// transform's scale, it leaves the parts alone.
    #[cfg_attr(feature = "scene", serde(default = "crate::base::serialization::one"))]
    pub scale: f32,
    /// The point that sits at its position. Flipping doesn't move it.
    #[cfg_attr(feature = "scene", serde(default))]
    pub anchor: Anchor,
    /// What each pixel is multiplied by; white at first.
    #[cfg_attr(feature = "scene", serde(default))]
    pub color: Color,
    /// Swaps left and right.
    #[cfg_attr(feature = "scene", serde(default))]
    pub flip_x: bool,
    /// Swaps top and bottom.
    #[cfg_attr(feature = "scene", serde(default))]
    pub flip_y: bool,
    /// Smooth or sharp.
    #[cfg_attr(feature = "scene", serde(default))]
    pub filter: Filter,
    /// Covering or glowing.
    #[cfg_attr(feature = "scene", serde(default))]
    pub blend: Blend,
}

impl Sprite {
    /// The whole of an image, by its path among the assets or by its handle.
    #[inline]
    pub fn new(image: impl Into<Asset<Image>>) -> Self {
        Self {
            image: image.into(),
            region: None,
            size: None,
            scale: 1.0,
            anchor: Anchor::CENTER,
            color: Color::WHITE,
            flip_x: false,
            flip_y: false,
            filter: Filter::Linear,
            blend: Blend::Alpha,
        }
    }

    setters! {
        with_region => region: Region as Some,
        with_size => size: Vec2 as Some,
        with_scale => scale: f32,
        with_anchor => anchor: Anchor,
        with_color => color: Color,
        with_flip_x => flip_x: bool,
        with_flip_y => flip_y: bool,
        with_filter => filter: Filter,
        with_blend => blend: Blend,
    }

    #[inline(never)]
    #[cold]
    fn draw_missing(&self, canvas: &mut Canvas, at: Placement2d) {
        if !matches!(canvas.images.get(&self.image, &canvas.assets), ImageState::Broken) {
            return;
        }
        let natural = self.region.map_or(Vec2::splat(PLACEHOLDER_SIDE.into()), Region::size);
        let size = self.size.unwrap_or(natural) * self.scale;
        let paint = canvas.images.placeholder_paint();
        canvas.push(Corners::of_box(&at, size, self.anchor), paint, at.depth);
    }
}

impl Draw for Sprite {
    #[inline(always)]
    fn draw(&self, canvas: &mut Canvas, at: Placement2d) {
        let Some((mut paint, mut natural)) = canvas.images.whole(&self.image, &canvas.assets)
        else {
            return self.draw_missing(canvas, at);
        };
        if let Some(region) = self.region {
            let Some(part) = paint.part(region) else { return };
            (paint, natural) = part;
        }
        const MIRROR: [Vec2; 4] = [Vec2::ONE, vec2(-1.0, 1.0), vec2(1.0, -1.0), Vec2::NEG_ONE];
        let mirror = MIRROR[usize::from(self.flip_x) + 2 * usize::from(self.flip_y)];
        let size = self.size.unwrap_or(natural) * (mirror * self.scale);
        let paint = paint.with(self.color.pack(self.blend), self.filter);
        canvas.push(Corners::of_box(&at, size, self.anchor), paint, at.depth);
    }
}
