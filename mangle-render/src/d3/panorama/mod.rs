//! [`Panorama`], a picture of all directions, and [`Environment`], which lights a world with one.

mod blur;
mod environment;
mod grid;
mod radiance;

use mangle_assets::{AssetKind, Loader};
use mangle_core::BoxError;
use mangle_core::prelude::*;

pub(crate) use self::blur::{ALL_LAYERS, BLUR_LAYERS, BLUR_SIZE};
pub use self::environment::Environment;
pub(super) use self::environment::read_environment;
use self::grid::{Grid, Resampler};
use crate::base::{Color, Image};

/// An equirectangular picture of all directions, as an asset for an [`Environment`].
///
/// The file is a Radiance `.hdr`, or any [`Image`], and is twice as wide as it is high. Loading
/// blurs the picture for each roughness, so drawing only looks the light up.
///
/// ```
/// use mangle_render::assets::Source;
/// use mangle_render::prelude::*;
///
/// const FILE: &[u8] = b"#?RADIANCE\n\n-Y 1 +X 2\n\x80\x80\x80\x81\x80\x40\x20\x83";
/// let assets = Assets::default();
/// assets.set_source(Source::embedded(&[("dawn.hdr", FILE)]));
/// assert!(assets.wait(&Asset::<Panorama>::new("dawn.hdr")).is_some());
/// ```
pub struct Panorama {
    /// The radiance that a stored 1 stands for. Using the average keeps any file's light within
    /// the texel format's range.
    pub(crate) unit: f32,
    /// The picture and its mipmaps, each with its size. Texels are in OpenGL's `RGB9_E5`.
    pub(crate) levels: Vec<(UVec2, Vec<u32>)>,
    /// `ALL_LAYERS` layers of `BLUR_SIZE`, in the same format.
    pub(crate) blurs: Vec<u32>,
}

#[derive(Debug, thiserror::Error)]
#[error("it is {}x{}, and a panorama must be twice as wide as it is high", .0.x, .0.y)]
struct WrongShape(UVec2);

impl AssetKind for Panorama {
    fn load(bytes: &[u8], loader: &mut Loader) -> Result<Self, BoxError> {
        if bytes.starts_with(b"#?") {
            let mut file = radiance::Reader::new(bytes)?;
            return Self::from_rows(file.size, |_, row| Ok(file.read_row(row)?));
        }
        let image = Image::load(bytes, loader)?;
        let linear: [f32; 256] =
            std::array::from_fn(|byte| Color::rgb(byte as f32 / 255.0, 0.0, 0.0).to_linear().x);
        Self::from_rows(image.size(), |y, row| {
            let pixels = &image.pixels()[y * row.len()..];
            for (texel, &[r, g, b, _]) in row.iter_mut().zip(pixels) {
                *texel = vec4(linear[r as usize], linear[g as usize], linear[b as usize], 1.0);
            }
            Ok(())
        })
    }
}

impl Panorama {
    /// A wider file is shrunk as it is read.
    const MAX_WIDTH: u32 = 4096;

    /// `read_row` fills in each row, from the top, with linear colours and a w of 1.
    fn from_rows(
        size: UVec2,
        mut read_row: impl FnMut(usize, &mut [Vec4]) -> Result<(), BoxError>,
    ) -> Result<Self, BoxError> {
        if size.x.abs_diff(2 * size.y) > size.x / 50 {
            return Err(WrongShape(size).into());
        }
        let width = size.x.next_power_of_two().clamp(BLUR_SIZE.x, Self::MAX_WIDTH);
        let mut resampler = Resampler::new(size, width as usize);
        let mut row = vec![Vec4::ZERO; size.x as usize];
        for y in 0..size.y as usize {
            read_row(y, &mut row)?;
            resampler.add_row(y, &row);
        }
        let mut grids = vec![resampler.grid];
        while let Some(last) = grids.last().filter(|it| it.width > BLUR_SIZE.x as usize) {
            grids.push(last.shrunk());
        }
        let smallest = &grids[grids.len() - 1];
        let unit = smallest.average().xyz().max_element().max(1e-20);
        let packed = |texel: &Vec4| pack(*texel / unit);
        let level = |grid: &Grid| (grid.size(), grid.texels.iter().map(packed).collect());
        let blurs = blur::layers(smallest).iter().map(packed).collect();
        Ok(Self { unit, levels: grids.iter().map(level).collect(), blurs })
    }
}

/// Packs a colour as three 9-bit mantissas and a shared exponent. Every driver filters this format.
fn pack(color: Vec4) -> u32 {
    const LARGEST: f32 = 65_408.0;
    let [r, g, b, _] = color.min(Vec4::splat(LARGEST)).to_array();
    // The factor allows for a mantissa that rounds up to 512.
    let brightest = r.max(g).max(b) * (512.0 / 511.5);
    let exponent = (brightest.to_bits() >> 23).saturating_sub(127 - 16);
    let scale = f32::from_bits((127 + 24 - exponent) << 23);
    let mantissa = |channel: f32| ((channel * scale + 0.5) as u32).min(511);
    mantissa(r) | mantissa(g) << 9 | mantissa(b) << 18 | exponent << 27
}

impl std::fmt::Debug for Panorama {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (UVec2 { x, y }, _) = self.levels[0];
        write!(formatter, "Panorama({x}x{y})")
    }
}

#[test]
fn packing_keeps_a_colour_to_nine_bits() {
    for value in [1e-4, 0.3, 0.9995, 1.0, 700.0, 65_000.0] {
        let texel = pack(vec4(value, value / 2.0, 0.0, 1.0));
        let step = 2_f32.powi((texel >> 27) as i32 - 24);
        let found = [0, 9, 18].map(|shift| (texel >> shift & 511) as f32 * step / value);
        assert!(Vec3::from(found).abs_diff_eq(vec3(1.0, 0.5, 0.0), 0.002), "{value}: {found:?}");
    }
}
