//! Lays out a file's frames in one image, and builds the file's timeline.

use mangle_core::prelude::*;

use super::error::{AsepriteError, Flaws, Result};
use super::{Frame, Tag, Timeline};
use crate::base::{Image, Region};

/// The most pixels in a sheet, in a cel, or in all of a file's tilesets.
pub(super) const MAX_PIXELS: u64 = 1 << 26;

pub(super) struct Layout {
    size: UVec2,
    /// One for each frame.
    pub(super) regions: Vec<Region>,
}

impl Layout {
    /// Puts frames of these sizes in rows, so that the whole is about square.
    pub(super) fn new(sizes: &[[u16; 2]]) -> Result<Self> {
        let area: u64 = sizes.iter().map(|&[x, y]| u64::from(x) * u64::from(y)).sum();
        if area == 0 {
            return Err(AsepriteError::NoFrames);
        }
        let (side, wanted) = (Image::MAX_SIDE, area.isqrt());
        let (mut x, mut y, mut width, mut height) = (0_u64, 0, 0, 0);
        let regions = Vec::from_iter(sizes.iter().map(|&[across, down]| {
            if x > 0 && (x >= wanted || x + u64::from(across) > u64::from(side)) {
                (x, y) = (0, height);
            }
            let region = Region::new(x as u16, y as u16, across, down);
            x += u64::from(across);
            (width, height) = (x.max(width), (y + u64::from(down)).max(height));
            region
        }));
        if width.max(height) > u64::from(side) || width * height > MAX_PIXELS {
            return Err(AsepriteError::TooLarge { width, height, side, area: MAX_PIXELS });
        }
        Ok(Self { size: uvec2(width as u32, height as u32), regions })
    }

    pub(super) fn blank_image(&self) -> Image {
        let pixels = vec![[0; 4]; self.size.element_product() as usize];
        Image::from_pixels(self.size.x, self.size.y, pixels).expect("the count is the product")
    }

    pub(super) fn timeline(
        self,
        milliseconds: impl Iterator<Item = f32>,
        tags: Vec<Tag>,
        flaws: &mut Flaws,
    ) -> Timeline {
        let last = self.regions.len() as u32 - 1;
        let mut all = vec![Tag::new("", [0, last], 0, 0)];
        for tag in tags {
            if tag.first > tag.last || tag.last > last {
                flaws.warn(format_args!("tag `{:.40}` has frames that the file lacks", tag.name));
            }
            if tag.first <= tag.last.min(last) {
                all.push(Tag { last: tag.last.min(last), ..tag });
            }
        }
        let frame =
            |(region, time): (_, f32)| Frame { region, seconds: time.clamp(1.0, 1e9) / 1000.0 };
        let frames = self.regions.into_iter().zip(milliseconds).map(frame).collect();
        Timeline { frames, tags: all, misspelt: Default::default() }
    }
}

impl Tag {
    /// `direction` is 0 for forward, 1 for reverse, 2 for ping-pong, and 3 for ping-pong reverse.
    pub(super) fn new(name: &str, [first, last]: [u32; 2], direction: u8, repeat: u32) -> Self {
        let (is_reversed, is_ping_pong) = (matches!(direction, 1 | 3), matches!(direction, 2 | 3));
        Self { name: name.into(), first, last, is_reversed, is_ping_pong, repeat }
    }
}

/// The pixels of a row of a region.
pub(super) fn row_mut(image: &mut Image, region: Region, row: usize) -> &mut [[u8; 4]] {
    let start = (usize::from(region.y) + row) * image.size().x as usize + usize::from(region.x);
    &mut image.pixels_mut()[start..][..region.width.into()]
}
