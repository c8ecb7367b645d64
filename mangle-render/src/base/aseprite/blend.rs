//! Aseprite's blend modes, on bytes with straight alpha. The formulas are those of PDF and CSS.

use std::array::from_fn;
use std::ops::RangeInclusive;

use mangle_core::prelude::*;

pub(super) type Pixel = [u8; 4];

/// Hue, saturation, colour and luminosity, which don't treat each channel by itself.
pub(super) const WHOLE_COLOR: RangeInclusive<u16> = 12..=15;

/// Blends a pixel onto another, in the mode that has this number in a file.
#[inline]
pub(super) fn blend(below: Pixel, above: Pixel, opacity: u8, mode: u16) -> Pixel {
    let alpha = scale(above[3], opacity);
    if alpha == 0 {
        return below;
    }
    let plain = over(below, above, alpha);
    if mode == 0 || below[3] == 0 {
        return plain;
    }
    let mixed = match WHOLE_COLOR.contains(&mode) {
        true => whole_color(below, above, mode),
        false => {
            from_fn(|it| channel(below[it].into(), above[it].into(), mode).clamp(0, 255) as u8)
        }
    };
    // The mode counts for less where the pixel below is translucent.
    let mixed = over(below, mixed, alpha);
    lerp(lerp(plain, mixed, below[3]), mixed, scale(below[3], alpha))
}

#[inline]
pub(super) fn scale(value: u8, by: u8) -> u8 {
    times(value.into(), by.into()) as u8
}

/// `a * b / 255`, rounded.
#[inline]
fn times(a: i32, b: i32) -> i32 {
    (a * b + 127).div_euclid(255)
}

/// Covers `below` with a colour whose alpha isn't 0.
#[inline]
fn over(below: Pixel, [r, g, b, _]: Pixel, alpha: u8) -> Pixel {
    if alpha == u8::MAX || below[3] == 0 {
        return [r, g, b, alpha];
    }
    let total = alpha + (below[3] - scale(below[3], alpha));
    let mix = |from: u8, to: u8| {
        let step = (i32::from(to) - i32::from(from)) * i32::from(alpha) / i32::from(total);
        (i32::from(from) + step) as u8
    };
    [mix(below[0], r), mix(below[1], g), mix(below[2], b), total]
}

fn lerp(from: Pixel, to: Pixel, amount: u8) -> Pixel {
    let [from, to] = [from, to].map(|pixel| pixel.map(i32::from));
    from_fn(|it| (from[it] + times(to[it] - from[it], amount.into())) as u8)
}

fn channel(below: i32, above: i32, mode: u16) -> i32 {
    let screen = |a, b| a + b - times(a, b);
    let hard_light = |a, b| if b < 128 { times(a, 2 * b) } else { screen(a, 2 * b - 255) };
    let divide = |a: i32, b: i32| match (a, b) {
        (0, _) => 0,
        (_, 0) => 255,
        _ => (a * 255 + b / 2) / b,
    };
    match mode {
        1 => times(below, above),
        2 => screen(below, above),
        // Overlay.
        3 => hard_light(above, below),
        4 => below.min(above),
        5 => below.max(above),
        // Colour dodge, and colour burn.
        6 => divide(below, 255 - above),
        7 => 255 - divide(255 - below, above),
        8 => hard_light(below, above),
        9 => {
            (soft_light(f64::from(below) / 255.0, f64::from(above) / 255.0) * 255.0).round() as i32
        }
        10 => (below - above).abs(),
        // Exclusion.
        11 => below + above - 2 * times(below, above),
        16 => below + above,
        17 => below - above,
        18 => divide(below, above),
        _ => above,
    }
}

fn soft_light(below: f64, above: f64) -> f64 {
    let room = match (above <= 0.5, below <= 0.25) {
        (true, _) => below * (1.0 - below),
        (false, true) => ((16.0 * below - 12.0) * below + 3.0) * below,
        (false, false) => below.sqrt() - below,
    };
    below + (2.0 * above - 1.0) * room
}

fn whole_color(below: Pixel, above: Pixel, mode: u16) -> Pixel {
    let [below, above] = [below, above].map(|[r, g, b, _]| Vec3::from([r, g, b].map(f32::from)));
    let light = |color: Vec3| color.dot(vec3(0.3, 0.59, 0.11));
    let spread = |color: Vec3| color.max_element() - color.min_element();
    let saturated_like = |color: Vec3, model: Vec3| {
        (color - color.min_element()) * spread(model) / spread(color).max(1.0)
    };
    let (color, wanted) = match mode {
        12 => (saturated_like(above, below), light(below)),
        13 => (saturated_like(below, above), light(below)),
        14 => (above, light(below)),
        _ => (below, light(above)),
    };
    // The colour is drawn towards the grey of its lightness until every channel fits.
    let tint = color - light(color);
    let room =
        (wanted / -tint.min_element()).abs().min(((255.0 - wanted) / tint.max_element()).abs());
    (wanted + tint * room.min(1.0)).extend(0.0).to_array().map(|level| level as u8)
}
