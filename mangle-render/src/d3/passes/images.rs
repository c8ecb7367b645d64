//! Prepares an image for upload: premultiplies its alpha, and shrinks it to the driver's limit.

use std::borrow::Cow;

use mangle_core::log;
use mangle_core::prelude::*;

use crate::base::{Color, Image};

/// How shaders interpret a texture's bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Encoding {
    /// Data that is not colour, such as normals or roughness.
    Linear,
    /// sRGB, with an alpha that is not opacity.
    Color,
    /// sRGB, multiplied by alpha in linear space.
    Premultiplied,
}

/// Returns the image in `encoding`, with at least one pixel and no side over `limit`.
pub(super) fn prepare(image: &Image, encoding: Encoding, limit: u32) -> Cow<'_, Image> {
    if image.pixels().is_empty() {
        return Cow::Owned(Image::from_fn(1, 1, |_, _| [u8::MAX; 4]));
    }
    let mut image = Cow::Borrowed(image);
    let is_translucent = |pixel: &[u8; 4]| pixel[3] < u8::MAX;
    let premultiplies =
        encoding == Encoding::Premultiplied && image.pixels().iter().any(is_translucent);
    let is_too_large = image.size().max_element() > limit;
    if !premultiplies && !is_too_large {
        return image;
    }
    let curve = TransferCurve::new(encoding);
    if premultiplies {
        for pixel in image.to_mut().pixels_mut().iter_mut().filter(|pixel| is_translucent(pixel)) {
            *pixel = match pixel[3] {
                0 => [0; 4],
                alpha => {
                    curve.encode(curve.decode(*pixel) * Vec3::splat(normalize(alpha)).extend(1.0))
                }
            };
        }
    }
    if is_too_large {
        log::warn!("{image:?} is shrunk, since this driver's textures end at {limit} pixels");
        image = Cow::Owned(shrink(&image, limit, &curve));
    }
    image
}

/// Downsamples with a box filter, in linear space.
fn shrink(image: &Image, limit: u32, curve: &TransferCurve) -> Image {
    let block = image.size().map(|side| side.div_ceil(limit));
    let size = (image.size() + block - 1) / block;
    Image::from_fn(size.x, size.y, |x, y| {
        let (first, end) = (uvec2(x, y) * block, (uvec2(x + 1, y + 1) * block).min(image.size()));
        let coordinates = (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y)));
        let sum: Vec4 = coordinates.map(|(x, y)| curve.decode(image.pixel(x, y))).sum();
        curve.encode(sum / (end - first).element_product() as f32)
    })
}

fn normalize(byte: u8) -> f32 {
    f32::from(byte) / 255.0
}

/// The linear value of each byte of red, green or blue. Alpha is always linear.
struct TransferCurve([f32; 256]);

impl TransferCurve {
    fn new(encoding: Encoding) -> Self {
        Self(std::array::from_fn(|byte| match (encoding, normalize(byte as u8)) {
            (Encoding::Linear, value) => value,
            (_, value) => Color::rgb(value, 0.0, 0.0).to_linear().x,
        }))
    }

    fn decode(&self, [r, g, b, alpha]: [u8; 4]) -> Vec4 {
        Vec3::from([r, g, b].map(|byte| self.0[usize::from(byte)])).extend(normalize(alpha))
    }

    /// Picks the bytes whose linear values are nearest.
    fn encode(&self, linear: Vec4) -> [u8; 4] {
        let [r, g, b] = linear.xyz().to_array().map(|value| {
            let above = self.0.partition_point(|&step| step < value).clamp(1, 255);
            (above - usize::from(value - self.0[above - 1] < self.0[above] - value)) as u8
        });
        [r, g, b, (linear.w * 255.0).round() as u8]
    }
}
