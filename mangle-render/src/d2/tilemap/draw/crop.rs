//! Cuts a quad down to the part that lies inside a rectangle.

use mangle_core::prelude::*;

use crate::base::{Rect, Region};
use crate::canvas::quad::Paint;
use crate::d2::tilemap::Flip;

/// The part that two rectangles share, unless it is empty.
#[inline]
pub(in crate::d2::tilemap) fn overlap(a: Rect, b: Rect) -> Option<Rect> {
    Some(Rect::new(a.min.max(b.min), a.max.min(b.max))).filter(|it| it.min.cmplt(it.max).all())
}

/// What is left of an image that fills `area`. The image is cut between whole texels.
#[inline]
pub(super) fn crop(area: Rect, paint: Paint, flip: Flip, clip: Rect) -> Option<(Rect, Paint)> {
    let left = overlap(area, clip)?;
    if left == area {
        return Some((area, paint));
    }
    let (_, texels) = paint.part(Region::new(0, 0, u16::MAX, u16::MAX))?;
    let mirrored = [flip as u8 & 1 != 0, flip as u8 & 2 == 0].into();
    let [a, b] = [left.min, left.max].map(|corner| {
        let fraction = (corner - area.min) / area.size();
        let fraction = Vec2::select(mirrored, 1.0 - fraction, fraction);
        (texels * if flip.swaps_sides() { fraction.yx() } else { fraction }).round()
    });
    let (first, size) = (a.min(b).min(texels - 1.0), (a - b).abs().max(Vec2::ONE));
    let region = Region::new(first.x as u16, first.y as u16, size.x as u16, size.y as u16);
    Some((left, paint.part(region)?.0))
}
