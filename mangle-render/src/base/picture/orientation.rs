//! Turns a photo upright, as its EXIF data asks.

use mangle_core::prelude::*;

/// The value of EXIF's orientation tag. Those from 2 to 8 mirror or turn the picture.
#[derive(Clone, Copy)]
pub(super) struct Orientation(u32);

impl Orientation {
    /// For a format that stores its rows from the right or from the bottom.
    #[cfg(any(feature = "image-formats", feature = "ktx2"))]
    pub(super) fn mirrored(mirrors_x: bool, mirrors_y: bool) -> Self {
        Self([[1, 4], [2, 3]][usize::from(mirrors_x)][usize::from(mirrors_y)])
    }

    /// Damaged data leaves the picture as it is stored.
    pub(super) fn from_exif(exif: Option<&[u8]>) -> Self {
        Self(exif.and_then(find_tag).unwrap_or(1))
    }

    pub(super) fn apply<T: Copy>(self, size: UVec2, pixels: Vec<T>) -> (UVec2, Vec<T>) {
        // The mirrors are of the stored picture.
        let (is_transposed, mirrors_x, mirrors_y) = match self.0 {
            2 => (false, true, false),
            3 => (false, true, true),
            4 => (false, false, true),
            5 => (true, false, false),
            6 => (true, false, true),
            7 => (true, true, true),
            8 => (true, true, false),
            _ => return (size, pixels),
        };
        let upright = if is_transposed { uvec2(size.y, size.x) } else { size };
        let mut turned = Vec::with_capacity(pixels.len());
        for row in 0..upright.y {
            for column in 0..upright.x {
                let (x, y) = if is_transposed { (row, column) } else { (column, row) };
                let x = if mirrors_x { size.x - 1 - x } else { x };
                let y = if mirrors_y { size.y - 1 - y } else { y };
                turned.push(pixels[y as usize * size.x as usize + x as usize]);
            }
        }
        (upright, turned)
    }
}

/// EXIF data is a TIFF file. Its first directory is a count, and then entries of 12 bytes: a tag, a
/// type, a count and a value.
fn find_tag(exif: &[u8]) -> Option<u32> {
    const ORIENTATION: u32 = 0x112;
    const ONE_SHORT: (u32, u32) = (3, 1);
    let is_big_endian = match exif.first_chunk()? {
        b"MM\0*" => true,
        b"II*\0" => false,
        _ => return None,
    };
    let number = |bytes: &[u8]| {
        let push = |number: u32, &byte: &u8| number << 8 | u32::from(byte);
        if is_big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rfold(0, push) }
    };
    let (count, entries) = exif.get(number(exif.get(4..8)?) as usize..)?.split_at_checked(2)?;
    let mut entries = entries.as_chunks::<12>().0.iter().take(number(count) as usize);
    let entry = entries.find(|entry| number(&entry[..2]) == ORIENTATION)?;
    ((number(&entry[2..4]), number(&entry[4..8])) == ONE_SHORT).then(|| number(&entry[8..10]))
}
