//! Reads Radiance `.hdr` files a row at a time, so that a large file is never all in memory as
//! floats. The crates that read the format decode the whole picture at once.

use mangle_core::prelude::*;

use crate::base::Image;

#[derive(Debug, thiserror::Error)]
pub(super) enum RadianceError {
    #[error("it is a Radiance HDR image whose header has no size, such as `-Y 512 +X 1024`")]
    NoSize,
    #[error("it is a Radiance HDR image in the order `{0}`: save it as `-Y +X`")]
    Orientation(String),
    #[error("it is a Radiance HDR image in XYZ colour: save it as RGB")]
    Xyz,
    #[error("it is {}x{}, and a side is from 1 to {}", .0.x, .0.y, Image::MAX_SIDE)]
    Size(UVec2),
    #[error("it is a Radiance HDR image that is cut short: it is too small for {}x{} pixels", .0.x, .0.y)]
    TooSmall(UVec2),
    #[error("it is a Radiance HDR image that is cut short in row {0}")]
    CutShort(u32),
    #[error("it is a Radiance HDR image with a run that doesn't fit in row {0}")]
    BadRun(u32),
}

type Result<T = ()> = std::result::Result<T, RadianceError>;

pub(super) struct Reader<'a> {
    pub(super) size: UVec2,
    rest: &'a [u8],
    /// The number of the row being read, counted from 1.
    row: u32,
    /// A row of red, green and blue mantissas, each pixel's with their shared exponent.
    pixels: Vec<[u8; 4]>,
}

impl<'a> Reader<'a> {
    /// Reads the header. Its `EXPOSURE` is ignored, as it is by Blender.
    pub(super) fn new(file: &'a [u8]) -> Result<Self> {
        let mut reader = Self { size: UVec2::ZERO, rest: file, row: 0, pixels: Vec::new() };
        loop {
            match reader.line()? {
                b"" => break,
                b"FORMAT=32-bit_rle_xyze" => return Err(RadianceError::Xyz),
                _ => {}
            }
        }
        let line = String::from_utf8_lossy(reader.line()?);
        let words: Vec<_> = line.split_whitespace().take(5).collect();
        let number = |word: &str| word.parse().map_err(|_| RadianceError::NoSize);
        let size = match words[..] {
            ["-Y", height, "+X", width] => uvec2(number(width)?, number(height)?),
            [first @ ("-Y" | "+Y" | "-X" | "+X"), _, second, _] if second.len() == 2 => {
                return Err(RadianceError::Orientation(format!("{first} {second}")));
            }
            _ => return Err(RadianceError::NoSize),
        };
        if size.min_element() == 0 || size.max_element() > Image::MAX_SIDE {
            return Err(RadianceError::Size(size));
        }
        // At best, two bytes hold one channel of 127 pixels. This keeps a tiny file from claiming
        // a huge picture.
        if reader.rest.len() < size.element_product() as usize / 16 {
            return Err(RadianceError::TooSmall(size));
        }
        Ok(Self { size, pixels: vec![[0; 4]; size.x as usize], ..reader })
    }

    fn line(&mut self) -> Result<&'a [u8]> {
        let length = self.rest.iter().position(|&byte| byte == b'\n');
        Ok(self.take(length.ok_or(RadianceError::NoSize)? + 1)?.trim_ascii())
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..length).ok_or(RadianceError::CutShort(self.row))
    }

    /// Fills `row` with linear colours and a w of 1.
    pub(super) fn read_row(&mut self, row: &mut [Vec4]) -> Result {
        /// About 10²⁰, which leaves room to add pixels up.
        const MAX_EXPONENT: u8 = 128 + 66;
        self.row += 1;
        let [.., high, low] = self.size.x.to_be_bytes();
        match self.rest.strip_prefix(&[2, 2, high, low]).filter(|_| self.size.x >= 8) {
            Some(rest) => {
                self.rest = rest;
                (0..4).try_for_each(|channel| self.read_channel(channel))?;
            }
            None => self.read_whole_pixels()?,
        }
        for (texel, &[r, g, b, exponent]) in row.iter_mut().zip(&self.pixels) {
            // 2^(exponent − 136), or zero if that is too small for a float.
            let scale = f32::from_bits((exponent.clamp(9, MAX_EXPONENT) as u32 - 9) << 23);
            *texel = vec4(r as f32 * scale, g as f32 * scale, b as f32 * scale, 1.0);
        }
        Ok(())
    }

    /// The usual encoding, in which each channel of a row has its own runs.
    fn read_channel(&mut self, channel: usize) -> Result {
        let mut start = 0;
        while start < self.pixels.len() {
            let code = usize::from(self.take(1)?[0]);
            let (length, step) = if code > 128 { (code - 128, 0) } else { (code, 1) };
            let bytes = self.take(if step == 0 { 1 } else { length })?;
            let run = self.pixels.get_mut(start..start + length).filter(|_| length > 0);
            for (index, pixel) in run.ok_or(RadianceError::BadRun(self.row))?.iter_mut().enumerate()
            {
                pixel[channel] = bytes[index * step];
            }
            start += length;
        }
        Ok(())
    }

    /// Plain pixels, among which the oldest encoding marks repeats. Consecutive marks are the bytes
    /// of one count, lowest first.
    fn read_whole_pixels(&mut self) -> Result {
        let (mut start, mut shift) = (0, 0);
        while start < self.pixels.len() {
            let bytes = self.take(4)?;
            let (pixel, length) = match [bytes[0], bytes[1], bytes[2], bytes[3]] {
                [1, 1, 1, _] if start == 0 || shift > 8 => {
                    return Err(RadianceError::BadRun(self.row));
                }
                [1, 1, 1, count] => {
                    shift += 8;
                    (self.pixels[start - 1], usize::from(count) << (shift - 8))
                }
                pixel => {
                    shift = 0;
                    (pixel, 1)
                }
            };
            let run = self.pixels.get_mut(start..start + length);
            run.ok_or(RadianceError::BadRun(self.row))?.fill(pixel);
            start += length;
        }
        Ok(())
    }
}
