//! Checks the values in a Vorbis setup header on which symphonia would panic or fill the memory.
//! The layout is in sections 3.2.1, 4.2.4, 6.2.1 and 7.2.2 of the Vorbis I specification.

use symphonia::core::io::{BitReaderRtl, ReadBitsRtl};

pub(super) const SIGNATURE: &[u8] = b"\x05vorbis";
/// The most values in all codebooks, which take 32 MiB. A few bytes can describe millions.
const MAX_VALUES: u32 = 1 << 23;

struct Bits<'a>(BitReaderRtl<'a>);

impl Bits<'_> {
    fn read(&mut self, count: u32) -> Option<u32> {
        self.0.read_bits_leq32(count).ok()
    }

    fn skip(&mut self, count: u32) -> Option<()> {
        self.0.ignore_bits(count).ok()
    }
}

/// `header` comes after the signature. Returns `None` if the header is unsound.
pub(super) fn check(header: &[u8]) -> Option<()> {
    let bits = &mut Bits(BitReaderRtl::new(header));
    let mut room = MAX_VALUES;
    for _ in 0..=bits.read(8)? {
        room = room.checked_sub(check_codebook(bits)?)?;
    }
    let placeholders = bits.read(6)? + 1;
    bits.skip(16 * placeholders)?;
    (0..=bits.read(6)?).try_for_each(|_| match bits.read(16)? {
        0 => {
            bits.skip(8 + 16 + 16 + 6 + 8)?;
            let books = bits.read(4)? + 1;
            bits.skip(8 * books)
        }
        _ => check_floor(bits),
    })
}

/// Returns how many values the codebook unpacks to.
fn check_codebook(bits: &mut Bits<'_>) -> Option<u32> {
    bits.skip(24)?;
    let (dimensions, entries) = (bits.read(16)?, bits.read(24)?);
    if bits.read(1)? == 1 {
        // The counts of entries for each length of code, of which there are at most 32.
        let mut left = entries;
        for _ in bits.read(5)?..32 {
            left = left.checked_sub(bits.read(u32::BITS - left.leading_zeros())?)?;
        }
        (left == 0).then_some(())?;
    } else {
        let is_sparse = bits.read(1)? == 1;
        for _ in 0..entries {
            if !is_sparse || bits.read(1)? == 1 {
                bits.skip(5)?;
            }
        }
    }
    let values = match bits.read(4)? {
        0 => return Some(entries),
        1 => {
            // The root must be exact, and its powers must fit.
            let root = (entries as f32).powf(1.0 / dimensions as f32) as u32;
            let above = root.checked_add(1)?.checked_pow(dimensions)?;
            (root.pow(dimensions)..above).contains(&entries).then_some(root)?
        }
        _ => entries.checked_mul(dimensions)?,
    };
    bits.skip(64)?;
    let value_bits = bits.read(4)? + 1;
    bits.skip(1)?;
    bits.skip(values.checked_mul(value_bits)?)?;
    entries.checked_mul(dimensions)
}

/// A floor of type 1 has a point at 0 already, and a second one would make a line of no length.
fn check_floor(bits: &mut Bits<'_>) -> Option<()> {
    let classes: Vec<_> = (0..bits.read(5)?).map(|_| bits.read(4)).collect::<Option<_>>()?;
    let mut points = Vec::new();
    for _ in 0..classes.iter().max().map_or(0, |last| last + 1) {
        points.push(bits.read(3)? + 1);
        let subclass_bits = bits.read(2)?;
        bits.skip(8 * (u32::from(subclass_bits > 0) + (1 << subclass_bits)))?;
    }
    bits.skip(2)?;
    let range_bits = bits.read(4)?;
    let count: u32 = classes.iter().map(|&class| points[class as usize]).sum();
    (0..count).try_for_each(|_| (bits.read(range_bits)? > 0).then_some(()))
}
