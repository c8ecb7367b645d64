//! Blurs a panorama as surfaces of each roughness reflect it.
//!
//! GGX's lobe has a narrow peak and a tail that covers half the sphere. So the lobe is split into
//! rings, each twice as wide as the last, and each ring is summed on a grid of half the size. No
//! texel is skipped, so a tiny sun keeps its energy and leaves no speckles.

use std::f32::consts::TAU;
use std::iter::successors;

use mangle_core::prelude::*;

use super::grid::Grid;

/// Layer `n` is for a roughness of `(n + 1) / BLUR_LAYERS`. At a roughness of 1 the lobe is a
/// cosine, so the last layer is also the diffuse light.
pub(crate) const BLUR_LAYERS: usize = FINEST_GRIDS.len();
/// The layers of `BLUR_LAYERS`, and then one that colours fog.
pub(crate) const ALL_LAYERS: usize = BLUR_LAYERS + 1;
/// A layer has an extra row beyond each pole, so that filtering leaves no seam there.
pub(crate) const BLUR_SIZE: UVec2 = uvec2(256, 128 + 2);
/// For each layer, how often the grid can be halved and still resolve the lobe's peak.
const FINEST_GRIDS: [usize; 8] = [0, 1, 1, 2, 2, 2, 2, 2];
/// The outer radius of a ring, in texels of its grid.
const RING_RADIUS: f32 = 7.0;

/// The texels of all layers. `source` has the width of `BLUR_SIZE`.
pub(super) fn layers(source: &Grid) -> Vec<Vec4> {
    /// Any sharper, and the picture would show through foggy hills.
    const FOG_ROUGHNESS: f32 = 0.4;
    /// As a multiple of the average. A sun would turn half of the fog white.
    const BRIGHTEST_FOG: f32 = 4.0;
    let pyramid = |grid| {
        Vec::from_iter(successors(Some(grid), |it: &Grid| (it.width > 32).then(|| it.halved())))
    };
    let (grids, mut texels) = (pyramid(source.clone()), Vec::new());
    for (layer, finest) in FINEST_GRIDS.into_iter().enumerate() {
        add_layer(&mut texels, &grids, finest, (layer + 1) as f32 / BLUR_LAYERS as f32);
    }
    let mut sunless = source.clone();
    let limit = Vec3::splat(source.average().xyz().max_element() * BRIGHTEST_FOG).extend(1.0);
    sunless.texels.iter_mut().for_each(|texel| *texel = texel.min(limit));
    add_layer(&mut texels, &pyramid(sunless), 2, FOG_ROUGHNESS);
    texels
}

fn add_layer(texels: &mut Vec<Vec4>, grids: &[Grid], finest: usize, roughness: f32) {
    let mut blurred = blur(&grids[finest..], roughness);
    // Each w has gathered the total weight, so even light stays exactly even.
    blurred.texels.iter_mut().for_each(|texel| *texel /= texel.w);
    let blurred = (0..finest).fold(blurred, |grid, _| grid.doubled());
    for y in -1..=blurred.height() as isize {
        let (y, shift) = blurred.across_pole(y);
        let (left, right) = blurred.row(y).split_at(shift);
        texels.extend_from_slice(right);
        texels.extend_from_slice(left);
    }
}

/// Sums the rings, from the coarsest grid to the finest, which is first in `grids`.
fn blur(grids: &[Grid], roughness: f32) -> Grid {
    let (alpha_squared, coarsest) = (roughness.powi(4), grids.len() - 1);
    // The share of the lobe at an angle that this grid and the finer grids take.
    let share = |index: usize, angle: f32| {
        let radius = RING_RADIUS * TAU / grids[index].width as f32;
        let x =
            if index == coarsest { 1.0 } else { (1.5 * (1.0 - angle / radius)).clamp(0.0, 1.0) };
        x * x * (3.0 - 2.0 * x)
    };
    let mut sum = Grid::black(grids[coarsest].width);
    for (index, grid) in grids.iter().enumerate().rev() {
        if index < coarsest {
            sum = sum.doubled();
        }
        let reach = if index == coarsest { grid.height() } else { RING_RADIUS as usize };
        add_convolved(&mut sum, grid, reach, |cosine| {
            let angle = cosine.min(1.0).acos();
            let outer = share(index, angle);
            let inner = index.checked_sub(1).map_or(0.0, |finer| share(finer, angle));
            let spread = (1.0 + cosine) / 2.0 * (alpha_squared - 1.0) + 1.0;
            (cosine > 0.0 && outer > 0.0).then(|| (outer - inner) * cosine / (spread * spread))
        });
    }
    sum
}

/// `kernel` takes the cosine of the angle between two texels, and gives `None` beyond its radius,
/// which is at most `reach` rows. The weights between two rows are the same all the way round.
fn add_convolved(sum: &mut Grid, source: &Grid, reach: usize, kernel: impl Fn(f32) -> Option<f32>) {
    let (width, step) = (source.width, TAU / source.width as f32);
    let latitude = |y: usize| ((y as f32 + 0.5) * step).sin_cos();
    for from in 0..source.height() {
        // Repeating the row spares the inner loop from wrapping.
        let (row, area) = (source.row(from).repeat(3), source.texel_area(from));
        for to in from.saturating_sub(reach)..(from + reach + 1).min(source.height()) {
            let ((from_sine, from_cosine), (sine, cosine)) = (latitude(from), latitude(to));
            for offset in 0..=width / 2 {
                let across = from_sine * sine * (offset as f32 * step).cos();
                let Some(weight) = kernel(across + from_cosine * cosine) else { break };
                // At no offset and at half a turn, left and right are the same texel.
                let weight = weight * area * if offset % (width / 2) == 0 { 0.5 } else { 1.0 };
                let (left, right) = (&row[width - offset..], &row[width + offset..]);
                if weight > 0.0 {
                    for (x, texel) in sum.row_mut(to).iter_mut().enumerate() {
                        *texel += (left[x] + right[x]) * weight;
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn direction(index: usize) -> Vec3 {
        let [x, y] = [index % 256, index / 256].map(|it| (it as f32 + 0.5) * TAU / 256.0);
        vec3(y.sin() * x.cos(), y.cos(), y.sin() * x.sin())
    }

    #[test]
    fn a_sun_of_one_texel_keeps_its_energy_and_takes_the_shape_of_the_lobe() {
        // At the wrap, and then at a pole.
        for (x, y) in [(255, 50), (70, 0)] {
            let mut source = Grid::black(256);
            source.texels.fill(Vec4::W);
            source.texels[y * 256 + x].x = source.texel_area(y).recip();
            let (sun, all) = (direction(y * 256 + x), layers(&source));
            for (layer, texels) in all.chunks(256 * 130).take(BLUR_LAYERS).enumerate() {
                let blurred = Grid { width: 256, texels: texels[256..256 * 129].to_vec() };
                let energy = blurred.average().x;
                assert!((energy - 1.0).abs() < 0.03, "row {y}, layer {layer}: {energy}");

                let alpha = ((layer + 1) as f32 / 8.0).powi(2);
                let lobe = |index| {
                    let halfway = (direction(index) + sun).normalize_or_zero().dot(sun);
                    let spread = halfway * halfway * (alpha * alpha - 1.0) + 1.0;
                    direction(index).dot(sun).max(0.0) / (spread * spread)
                };
                let over_sphere = |value: &dyn Fn(usize) -> f32| -> f32 {
                    (0..256 * 128).map(|it| value(it) * source.texel_area(it / 256)).sum()
                };
                let total = over_sphere(&lobe);
                let error = over_sphere(&|it| (blurred.texels[it].x - lobe(it) / total).abs());
                assert!(error < 0.2, "row {y}, layer {layer}: {error}");
            }
        }
    }
}
