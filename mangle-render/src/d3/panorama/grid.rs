//! Equirectangular grids of light, and ways to resize them that keep their energy.

use std::f64::consts::PI;

use mangle_core::prelude::*;

/// Rows of texels from the top down. The width is a power of two, and twice the height.
#[derive(Clone)]
pub(super) struct Grid {
    pub(super) width: usize,
    pub(super) texels: Vec<Vec4>,
}

/// The fraction of the sphere between two latitudes, given as fractions of the way down.
fn band(top: f64, bottom: f64) -> f64 {
    ((top * PI).cos() - (bottom * PI).cos()) / 2.0
}

impl Grid {
    pub(super) fn black(width: usize) -> Self {
        Self { width, texels: vec![Vec4::ZERO; width * width / 2] }
    }

    pub(super) fn height(&self) -> usize {
        self.width / 2
    }

    pub(super) fn size(&self) -> UVec2 {
        uvec2(self.width as u32, self.height() as u32)
    }

    pub(super) fn row(&self, y: usize) -> &[Vec4] {
        &self.texels[y * self.width..][..self.width]
    }

    pub(super) fn row_mut(&mut self, y: usize) -> &mut [Vec4] {
        &mut self.texels[y * self.width..][..self.width]
    }

    /// The fraction of the sphere that each texel of a row covers.
    pub(super) fn texel_area(&self, y: usize) -> f32 {
        let height = self.height() as f64;
        band(y as f64 / height, (y + 1) as f64 / height) as f32 / self.width as f32
    }

    /// A row and how far it is shifted along x. The row beyond a pole is the pole's own row, half a
    /// turn away.
    pub(super) fn across_pole(&self, y: isize) -> (usize, usize) {
        let inside = y.clamp(0, self.height() as isize - 1);
        (inside as usize, if inside == y { 0 } else { self.width / 2 })
    }

    pub(super) fn average(&self) -> Vec4 {
        (0..self.height()).map(|y| self.row(y).iter().sum::<Vec4>() * self.texel_area(y)).sum()
    }

    /// Halves the size with a box filter, which keeps the picture sharp.
    pub(super) fn shrunk(&self) -> Self {
        let mut resampler = Resampler::new(self.size(), self.width / 2);
        (0..self.height()).for_each(|y| resampler.add_row(y, self.row(y)));
        resampler.grid
    }

    /// Halves the size with a tent filter, which keeps the position of a small light.
    pub(super) fn halved(&self) -> Self {
        let mut half = Self::black(self.width / 2);
        for y in 0..self.height() {
            let (area, row) = (self.texel_area(y), self.row(y));
            for (near, weight) in neighbours(y) {
                let (near, shift) = half.across_pole(near);
                let (weight, last) = (weight * area / half.texel_area(near), self.width - 1);
                for (x, texel) in half.row_mut(near).iter_mut().enumerate() {
                    let x = (2 * (x + shift)) & last;
                    let outer = row[(x + last) & last] + row[(x + 2) & last];
                    *texel += (outer * 0.25 + (row[x] + row[x + 1]) * 0.75) * weight;
                }
            }
        }
        half
    }

    /// Doubles the size by bilinear interpolation.
    pub(super) fn doubled(&self) -> Self {
        let (mut double, last) = (Self::black(self.width * 2), self.width - 1);
        let mut line = vec![Vec4::ZERO; self.width];
        for y in 0..double.height() {
            let [(near, weight), (far, far_weight)] = neighbours(y);
            let (far, shift) = self.across_pole(far);
            let (near, far) = (self.row(near as usize), self.row(far));
            for (x, texel) in line.iter_mut().enumerate() {
                *texel = near[x] * weight + far[(x + shift) & last] * far_weight;
            }
            for (x, pair) in double.row_mut(y).as_chunks_mut().0.iter_mut().enumerate() {
                let own = line[x] * 0.75;
                *pair = [own + line[(x + last) & last] * 0.25, own + line[(x + 1) & last] * 0.25];
            }
        }
        double
    }
}

/// The two rows between which row `y` of a grid of twice the size lies, with their weights.
fn neighbours(y: usize) -> [(isize, f32); 2] {
    let near = y as isize / 2;
    [(near, 0.75), (if y.is_multiple_of(2) { near - 1 } else { near + 1 }, 0.25)]
}

/// Resizes a picture, a row at a time. Each texel becomes the average over its area of the sphere.
pub(super) struct Resampler {
    pub(super) grid: Grid,
    source_height: usize,
    /// Each overlap of a source column and a grid column, and its share of the grid's column.
    columns: Vec<(usize, usize, f32)>,
}

/// The cells of a line of `count` that cell `index` of a line of `source_count` overlaps. Each comes
/// with the ends of the overlap, as fractions of the line.
fn overlaps(
    index: usize,
    source_count: usize,
    count: usize,
) -> impl Iterator<Item = (usize, f64, f64)> {
    let (start, end) = (index * count, (index + 1) * count);
    let fraction = move |it: usize| it.clamp(start, end) as f64 / (count * source_count) as f64;
    (start / source_count..end.div_ceil(source_count))
        .map(move |cell| (cell, fraction(cell * source_count), fraction((cell + 1) * source_count)))
}

impl Resampler {
    pub(super) fn new(source: UVec2, width: usize) -> Self {
        let columns = (0..source.x as usize).flat_map(|from| {
            let each = overlaps(from, source.x as usize, width);
            each.map(move |(to, left, right)| (from, to, ((right - left) * width as f64) as f32))
        });
        Self {
            grid: Grid::black(width),
            source_height: source.y as usize,
            columns: columns.collect(),
        }
    }

    pub(super) fn add_row(&mut self, y: usize, source: &[Vec4]) {
        for (to, top, bottom) in overlaps(y, self.source_height, self.grid.height()) {
            let share =
                band(top, bottom) as f32 / (self.grid.texel_area(to) * self.grid.width as f32);
            let row = self.grid.row_mut(to);
            for &(from, to, weight) in &self.columns {
                row[to] += source[from] * (weight * share);
            }
        }
    }
}
