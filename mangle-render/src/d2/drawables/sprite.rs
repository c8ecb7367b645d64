//! Sprites, which draw an image or a region of one.

use mangle_assets::Asset;
use mangle_core::prelude::*;
use mangle_transform::Placement2d;

use super::Draw;
use crate::base::{Anchor, Blend, Color, Filter, Image, Region};
use crate::canvas::Canvas;
use crate::canvas::image_cache::{LoadState, PLACEHOLDER_SIDE};
use crate::canvas::quad::{Corners, Quad};

/// Shows an image, which is loaded when it is first drawn.
///
/// The sprite is invisible while its image loads. If loading fails, the sprite is a magenta
/// chequerboard.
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
    /// The image to show.
    pub image: Asset<Image>,
    /// The region to show, or `None` for the whole image. Pixels outside the region never bleed in.
    /// The region is clipped to the image.
    pub region: Option<Region>,
    /// The width and height, or `None` for one unit per pixel.
    pub size: Option<Vec2>,
    /// Multiplies the size: use 0.5 for art made at double resolution. It scales only this sprite,
    /// whereas a transform's scale also affects parts and children.
    #[cfg_attr(feature = "scene", serde(default = "crate::base::serialization::one"))]
    pub scale: f32,
    /// The point of the sprite that sits at the transform's position. Flipping doesn't move it.
    #[cfg_attr(feature = "scene", serde(default))]
    pub anchor: Anchor,
    /// The tint that each pixel is multiplied by; white by default.
    #[cfg_attr(feature = "scene", serde(default))]
    pub color: Color,
    /// Swaps left and right.
    #[cfg_attr(feature = "scene", serde(default))]
    pub flip_x: bool,
    /// Swaps top and bottom.
    #[cfg_attr(feature = "scene", serde(default))]
    pub flip_y: bool,
    /// How the image is sampled.
    #[cfg_attr(feature = "scene", serde(default))]
    pub filter: Filter,
    /// The blend mode.
    #[cfg_attr(feature = "scene", serde(default))]
    pub blend: Blend,
}

impl Sprite {
    /// A sprite of a whole image, given by its asset path or its handle.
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

    /// Draws a sprite whose image is new, missing, or has lost its place among the recent images.
    #[inline(never)]
    #[cold]
    fn draw_uncached(&self, canvas: &mut Canvas, at: Placement2d) {
        match canvas.images.get(&self.image, &canvas.assets) {
            LoadState::Ready(slot) => {
                canvas.images.remember(&self.image, &slot);
                canvas.push_single(self, &at);
            }
            LoadState::Broken => {
                let natural =
                    self.region.map_or(Vec2::splat(PLACEHOLDER_SIDE.into()), Region::size);
                let size = self.size.unwrap_or(natural) * self.scale;
                let paint = canvas.images.placeholder_paint();
                canvas.push(Corners::of_box(&at, size, self.anchor), paint, at.depth);
            }
            LoadState::Loading => {}
        }
    }
}

impl Draw for Sprite {
    #[inline]
    fn draw(&self, canvas: &mut Canvas, at: Placement2d) {
        canvas.blended(self.blend, |canvas| {
            if !canvas.push_single(self, &at) {
                self.draw_uncached(canvas, at);
            }
        });
    }

    fn image(&self) -> Option<&Asset<Image>> {
        Some(&self.image)
    }

    #[inline(always)]
    fn multiplies(&self) -> bool {
        self.blend == Blend::Multiply
    }

    #[inline(always)]
    fn single_quad(&self, canvas: &Canvas, at: &Placement2d) -> Option<Quad> {
        let whole = canvas.images.recent(&self.image)?;
        let (mut paint, mut natural) = (whole.paint, whole.size);
        if let Some(region) = self.region {
            (paint, natural) = paint.part(region)?;
        }
        const MIRROR: [Vec2; 4] = [Vec2::ONE, vec2(-1.0, 1.0), vec2(1.0, -1.0), Vec2::NEG_ONE];
        let mirror = MIRROR[usize::from(self.flip_x) + 2 * usize::from(self.flip_y)];
        let size = self.size.unwrap_or(natural) * (mirror * self.scale);
        let paint = paint.finish(self.color.pack(self.blend), self.filter);
        Some(Quad { corners: Corners::of_box(at, size, self.anchor), paint })
    }
}
