//! Moves a field's words between its column, the planes and a local.
#![expect(unsafe_code, reason = "copies fields as untyped words")]

use std::mem::MaybeUninit;

use super::STRIDE;
use super::plan::{Column, MAX_FIELD_ALIGN, MAX_FIELD_SIZE};

/// Four bytes of a field, which may be padding or part of a pointer.
pub(super) type Word = MaybeUninit<u32>;

/// One word of `STRIDE` rows.
pub(super) type Plane = [Word; STRIDE];

/// The planes of up to four words. Each `Planes` is a local of its own, so that the optimiser can
/// remove the ones that no system reads, together with the work of filling them.
#[repr(C, align(64))]
pub(super) struct Planes([Plane; 4]);

/// The `Planes` of one column.
pub(super) type Quads = [*mut Plane; MAX_FIELD_SIZE / 16];

/// Room for one field.
#[repr(C, align(64))]
pub(super) struct Local([Word; MAX_FIELD_SIZE / 4]);

const _: () = assert!(align_of::<Local>() == MAX_FIELD_ALIGN);

/// Moves words of `STRIDE` rows between a column and planes. A row has `words` words, and the
/// functions move the first four from `rows` on, or all of a shorter row.
pub(super) trait Transpose {
    /// If `false`, the functions aren't used, and the words are read straight from the columns.
    const HAS_PLANES: bool = true;

    /// # Safety
    ///
    /// The processor has the instructions, `words` is at least 2, `rows` is valid for the words that
    /// are moved, and `planes` points at a `Planes`.
    unsafe fn split(rows: *const Word, planes: *mut Plane, words: usize);

    /// # Safety
    ///
    /// As for [`split`](Self::split).
    unsafe fn join(planes: *const Plane, rows: *mut Word, words: usize);
}

/// How one column's words get to and from a local.
#[derive(Clone, Copy)]
pub(super) struct Route {
    /// The bytes that are copied at a time: 1, 2, 4 or 8.
    word: usize,
    words: usize,
    pub(super) through_planes: bool,
    pub(super) is_written: bool,
}

impl Route {
    pub(super) const fn of<T: Transpose>(Column { size, align, is_written, .. }: Column) -> Self {
        let word = match size {
            8 if align == 8 => 8,
            _ if size % 4 == 0 => 4,
            _ if size % 2 == 0 => 2,
            _ => 1,
        };
        let words = size / word;
        Self { word, words, through_planes: T::HAS_PLANES && word == 4 && words > 1, is_written }
    }

    /// The first word in a quad's planes. The last quad ends with the row, and so may overlap the
    /// one before. The earlier quad has the current value of a word that is in both.
    #[inline(always)]
    fn start_of(self, quad: usize) -> usize {
        (quad * 4).min(self.words.saturating_sub(4))
    }

    /// Fills a column's planes, or if `SPLITS` is `false` writes them back.
    ///
    /// # Safety
    ///
    /// The route goes through planes, `rows` has `STRIDE` rows of this column, and the processor
    /// has the instructions of `T`.
    #[inline(always)]
    pub(super) unsafe fn transpose<T: Transpose, const SPLITS: bool>(
        self,
        rows: *mut u8,
        planes: Quads,
    ) {
        // Backwards, so that the earlier of two overlapping quads is written last.
        let mut quad = self.words.div_ceil(4);
        while quad > 0 {
            quad -= 1;
            // SAFETY: promised by the caller, and the quad is within a row.
            unsafe {
                let rows = rows.cast::<Word>().add(self.start_of(quad));
                match SPLITS {
                    true => T::split(rows, planes[quad], self.words),
                    false => T::join(planes[quad], rows, self.words),
                }
            }
        }
    }

    /// Copies one row's field to a local, or back if `TO_LOCAL` is `false`. A copy of the whole
    /// value would hide from the optimiser that each word is a lane of its own.
    ///
    /// # Safety
    ///
    /// `rows`, or `planes` if the route goes through them, has `STRIDE` rows of this column.
    #[inline(always)]
    pub(super) unsafe fn copy<const TO_LOCAL: bool>(
        self,
        rows: *mut u8,
        planes: Quads,
        row: usize,
        local: *mut u8,
    ) {
        // SAFETY: promised by the caller, and a local has room for any field.
        unsafe {
            let mut index = 0;
            while index < self.words {
                let stored = match self.through_planes {
                    true => planes[index / 4]
                        .add(index - self.start_of(index / 4))
                        .cast::<u8>()
                        .add(row * 4),
                    false => rows.add((row * self.words + index) * self.word),
                };
                let local = local.add(index * self.word);
                let (from, to) = if TO_LOCAL { (stored, local) } else { (local, stored) };
                match self.word {
                    1 => copy_word::<u8>(from, to),
                    2 => copy_word::<u16>(from, to),
                    4 => copy_word::<u32>(from, to),
                    _ => copy_word::<u64>(from, to),
                }
                index += 1;
            }
        }
    }
}

/// # Safety
///
/// Both pointers are valid for the size of `T`.
#[inline(always)]
unsafe fn copy_word<T>(from: *const u8, to: *mut u8) {
    // SAFETY: promised by the caller, and any bytes are a valid `MaybeUninit`.
    unsafe {
        to.cast::<MaybeUninit<T>>().write_unaligned(from.cast::<MaybeUninit<T>>().read_unaligned())
    }
}

/// NEON loads interleaved words by itself, so planes are used only to let Miri check the loop.
#[cfg(not(all(target_arch = "x86_64", not(miri))))]
pub(super) struct WordByWord;

#[cfg(not(all(target_arch = "x86_64", not(miri))))]
impl Transpose for WordByWord {
    const HAS_PLANES: bool = cfg!(miri);

    unsafe fn split(rows: *const Word, planes: *mut Plane, words: usize) {
        for (row, word) in (0..STRIDE * words.min(4)).map(|index| (index % STRIDE, index / STRIDE))
        {
            // SAFETY: promised by the caller.
            unsafe { (*planes.add(word))[row] = rows.add(row * words + word).read_unaligned() };
        }
    }

    unsafe fn join(planes: *const Plane, rows: *mut Word, words: usize) {
        for (row, word) in (0..STRIDE * words.min(4)).map(|index| (index % STRIDE, index / STRIDE))
        {
            // SAFETY: promised by the caller.
            unsafe { rows.add(row * words + word).write_unaligned((*planes.add(word))[row]) };
        }
    }
}
