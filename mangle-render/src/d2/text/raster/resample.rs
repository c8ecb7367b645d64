//! Scales a glyph that is stored as pixels.

use mangle_core::prelude::*;

use super::{RasterParams, premultiply, straighten};
use crate::base::{Image, Rect};

/// Draws the pixels of a picture over `ink`, which is in ems. Each texel of the result is the mean
/// of what it covers. With a stroke, the result is the white silhouette, grown by the stroke.
pub(crate) fn resample(
    (source_size, pixel): (UVec2, &dyn Fn(UVec2) -> [u8; 4]),
    ink: Rect,
    params: RasterParams,
    area: Rect,
) -> Image {
    let place = ink.mapped(params.to_pixels(area));
    let (size, step) = (area.size().as_uvec2(), source_size.as_vec2() / place.size());
    let mut image = Image::from_fn(size.x, size.y, |x, y| {
        let low = (uvec2(x, y).as_vec2() - place.min) * step;
        let high = low + step;
        let (first, end) = (low.as_uvec2(), high.ceil().as_uvec2().min(source_size));
        let mut sum = Vec4::ZERO;
        for at in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| uvec2(x, y))) {
            let shared = high.min(at.as_vec2() + 1.0) - low.max(at.as_vec2());
            sum += premultiply(pixel(at)) * shared.element_product();
        }
        straighten(sum / step.element_product())
    });
    if params.stroke > 0.0 {
        let reach = (params.stroke * params.size).round() as u32;
        for axis in [UVec2::X, UVec2::Y] {
            image = Image::from_fn(size.x, size.y, |x, y| {
                let near =
                    (0..=2 * reach).map(|it| (uvec2(x, y) + axis * it).wrapping_sub(axis * reach));
                let alphas =
                    near.filter(|at| at.cmplt(size).all()).map(|at| image.pixel(at.x, at.y)[3]);
                [255, 255, 255, alphas.max().unwrap_or(0)]
            });
        }
    }
    image
}
