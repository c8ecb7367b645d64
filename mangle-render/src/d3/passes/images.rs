//! Readies an image to be a texture.

use std::borrow::Cow;

use mangle_core::log;
use mangle_core::prelude::*;

use crate::base::color::Color;
use crate::base::image::Image;

/// What an image's bytes stand for on the GPU.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Encoding {
    /// Not colours: normals, roughness and the like.
    Numbers,
    /// sRGB, with an alpha that is ignored.
    Color,
    /// sRGB, of light that has been multiplied by its alpha.
    Premultiplied,
}

/// In this encoding, with at least one pixel and no side over the limit.
pub(super) fn prepared(image: &Image, encoding: Encoding, limit: u32) -> Cow<'_, Image> {
    if image.pixels().is_empty() {
        return Cow::Owned(Image::from_fn(1, 1, |_, _| [u8::MAX; 4]));
    }
    let mut image = Cow::Borrowed(image);
    let is_see_through = |pixel: &[u8; 4]| pixel[3] < u8::MAX;
    let premultiplies =
        encoding == Encoding::Premultiplied && image.pixels().iter().any(is_see_through);
    let is_too_large = image.size().max_element() > limit;
    if !premultiplies && !is_too_large {
        return image;
    }
    let curve = Curve::new(encoding);
    if premultiplies {
        for pixel in image.to_mut().pixels_mut().iter_mut().filter(|pixel| is_see_through(pixel)) {
            *pixel = match pixel[3] {
                0 => [0; 4],
                alpha => curve.encode(curve.decode(*pixel) * Vec3::splat(unit(alpha)).extend(1.0)),
            };
        }
    }
    if is_too_large {
        log::warn!("{image:?} is shrunk, since this driver's textures end at {limit} pixels");
        image = Cow::Owned(shrunk(&image, limit, &curve));
    }
    image
}

/// Averages blocks of pixels.
fn shrunk(image: &Image, limit: u32, curve: &Curve) -> Image {
    let block = image.size().map(|side| side.div_ceil(limit));
    let size = (image.size() + block - 1) / block;
    Image::from_fn(size.x, size.y, |x, y| {
        let (first, end) = (uvec2(x, y) * block, (uvec2(x + 1, y + 1) * block).min(image.size()));
        let places = (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y)));
        let sum: Vec4 = places.map(|(x, y)| curve.decode(image.pixel(x, y))).sum();
        curve.encode(sum / (end - first).element_product() as f32)
    })
}

fn unit(byte: u8) -> f32 {
    f32::from(byte) / 255.0
}

/// The amount that each byte of red, green or blue stands for.
struct Curve([f32; 256]);

impl Curve {
    fn new(encoding: Encoding) -> Self {
        Self(std::array::from_fn(|byte| match (encoding, unit(byte as u8)) {
            (Encoding::Numbers, part) => part,
            (_, part) => Color::rgb(part, 0.0, 0.0).to_linear().x,
        }))
    }

    fn decode(&self, [r, g, b, alpha]: [u8; 4]) -> Vec4 {
        Vec3::from([r, g, b].map(|byte| self.0[usize::from(byte)])).extend(unit(alpha))
    }

    fn encode(&self, amounts: Vec4) -> [u8; 4] {
        let [r, g, b] = amounts.xyz().to_array().map(|amount| {
            let above = self.0.partition_point(|&step| step < amount).clamp(1, 255);
            (above - usize::from(amount - self.0[above - 1] < self.0[above] - amount)) as u8
        });
        [r, g, b, (amounts.w * 255.0).round() as u8]
    }
}
