//! The game's icon, in each platform's format.

use std::io::Cursor;

use anyhow::{Context, Result};
use image::codecs::png;
use image::imageops::{FilterType, overlay};
use image::{DynamicImage, ImageReader, RgbaImage};

use crate::project::Project;

pub(crate) struct Icon(pub(crate) DynamicImage);

impl Icon {
    pub(crate) fn of(project: &Project) -> Result<Option<Self>> {
        let Some(path) = &project.settings.icon else { return Ok(None) };
        let path = project.folder().join(path);
        let read = || anyhow::Ok(ImageReader::open(&path)?.with_guessed_format()?.decode()?);
        let image = read().with_context(|| format!("can't read the icon {}", path.display()))?;
        Ok(Some(Self(image)))
    }

    /// A square PNG. An image of another shape is centred.
    pub(crate) fn png(&self, side: u32) -> Result<Vec<u8>> {
        // Pixel art is enlarged without blur.
        let is_small = self.0.width().max(self.0.height()) * 2 <= side;
        let filter = if is_small { FilterType::Nearest } else { FilterType::CatmullRom };
        let scaled = self.0.resize(side, side, filter).into_rgba8();
        let (mut square, mut png) = (RgbaImage::new(side, side), Cursor::new(Vec::new()));
        let [x, y] = [scaled.width(), scaled.height()].map(|length| i64::from((side - length) / 2));
        overlay(&mut square, &scaled, x, y);
        // A page's icon is part of every player's download.
        let (compression, filter) = (png::CompressionType::Best, png::FilterType::Adaptive);
        square.write_with_encoder(png::PngEncoder::new_with_quality(
            &mut png,
            compression,
            filter,
        ))?;
        Ok(png.into_inner())
    }

    /// For Windows: a directory of PNGs.
    pub(crate) fn ico(&self) -> Result<Vec<u8>> {
        const SIDES: [u32; 4] = [256, 48, 32, 16];
        let (mut directory, mut images) = (vec![0, 0, 1, 0, SIDES.len() as u8, 0], Vec::new());
        for side in SIDES {
            let png = self.png(side)?;
            // A side of 256 is written as 0. Then come no palette, one plane, and 32 bits a pixel.
            directory.extend([side as u8, side as u8, 0, 0, 1, 0, 32, 0]);
            let numbers = [png.len(), 6 + 16 * SIDES.len() + images.len()];
            directory.extend(numbers.into_iter().flat_map(|it| (it as u32).to_le_bytes()));
            images.extend(png);
        }
        Ok([directory, images].concat())
    }

    /// For macOS: tagged PNGs.
    pub(crate) fn icns(&self) -> Result<Vec<u8>> {
        let tagged = |tag: &[u8; 4], data: &[u8]| {
            [tag, &(8 + data.len() as u32).to_be_bytes(), data].concat()
        };
        let mut images = Vec::new();
        for (tag, side) in [(b"ic07", 128), (b"ic08", 256), (b"ic09", 512)] {
            images.extend(tagged(tag, &self.png(side)?));
        }
        Ok(tagged(b"icns", &images))
    }
}
