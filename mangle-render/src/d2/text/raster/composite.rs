//! The ways to combine a `COLR` glyph's layers, as the W3C's "Compositing and Blending" defines.

use mangle_core::prelude::*;
use read_fonts::model::glyph::color::CompositeMode as Mode;

/// All three colours are premultiplied.
pub(super) fn composite(mode: Mode, source: Vec4, backdrop: Vec4) -> Vec4 {
    let (above, below) = (source.w, backdrop.w);
    let (of_source, of_backdrop) = match mode {
        Mode::Clear => (0.0, 0.0),
        Mode::Src => (1.0, 0.0),
        Mode::Dest => (0.0, 1.0),
        Mode::DestOver => (1.0 - below, 1.0),
        Mode::SrcIn => (below, 0.0),
        Mode::DestIn => (0.0, above),
        Mode::SrcOut => (1.0 - below, 0.0),
        Mode::DestOut => (0.0, 1.0 - above),
        Mode::SrcAtop => (below, 1.0 - above),
        Mode::DestAtop => (1.0 - below, above),
        Mode::Xor => (1.0 - below, 1.0 - above),
        Mode::Plus => (1.0, 1.0),
        _ if above * below == 0.0 => (1.0, 1.0),
        _ => {
            let mixed = blend(mode, source.xyz() / above, backdrop.xyz() / below).extend(1.0);
            return source * (1.0 - below) + backdrop * (1.0 - above) + mixed * above * below;
        }
    };
    (source * of_source + backdrop * of_backdrop).min(Vec4::ONE)
}

fn blend(mode: Mode, source: Vec3, backdrop: Vec3) -> Vec3 {
    let saturation = |color: Vec3| color.max_element() - color.min_element();
    let saturated = |color: Vec3, like| {
        (color - color.min_element()) * saturation(like) / saturation(color).max(1e-6)
    };
    match mode {
        Mode::HslHue => with_luminosity(saturated(source, backdrop), backdrop),
        Mode::HslSaturation => with_luminosity(saturated(backdrop, source), backdrop),
        Mode::HslColor => with_luminosity(source, backdrop),
        Mode::HslLuminosity => with_luminosity(backdrop, source),
        _ => Vec3::from(std::array::from_fn(|it| blend_channel(mode, source[it], backdrop[it]))),
    }
}

fn with_luminosity(color: Vec3, like: Vec3) -> Vec3 {
    const WEIGHTS: Vec3 = vec3(0.3, 0.59, 0.11);
    let (grey, tint) = (like.dot(WEIGHTS), color - color.dot(WEIGHTS));
    let room = vec2(grey, 1.0 - grey)
        / vec2(-tint.min_element(), tint.max_element()).max(Vec2::splat(1e-6));
    grey + tint * room.min_element().min(1.0)
}

fn blend_channel(mode: Mode, source: f32, backdrop: f32) -> f32 {
    match mode {
        Mode::Multiply => source * backdrop,
        Mode::Screen => source + backdrop - source * backdrop,
        Mode::Overlay => blend_channel(Mode::HardLight, backdrop, source),
        Mode::Darken => source.min(backdrop),
        Mode::Lighten => source.max(backdrop),
        Mode::ColorDodge => (backdrop / (1.0 - source).max(1e-6)).min(1.0),
        Mode::ColorBurn => 1.0 - ((1.0 - backdrop) / source.max(1e-6)).min(1.0),
        Mode::HardLight if source <= 0.5 => 2.0 * source * backdrop,
        Mode::HardLight => blend_channel(Mode::Screen, 2.0 * source - 1.0, backdrop),
        Mode::SoftLight => {
            let room = match () {
                _ if source <= 0.5 => backdrop * (1.0 - backdrop),
                _ if backdrop <= 0.25 => ((16.0 * backdrop - 12.0) * backdrop + 3.0) * backdrop,
                _ => backdrop.sqrt() - backdrop,
            };
            backdrop + (2.0 * source - 1.0) * room
        }
        Mode::Difference => (source - backdrop).abs(),
        Mode::Exclusion => source + backdrop - 2.0 * source * backdrop,
        _ => source,
    }
}
