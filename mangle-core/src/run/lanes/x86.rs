//! Transposes rows into planes and back, with AVX2 and AVX-512.
//!
//! The shuffles are assembly, because a field may hold padding or a pointer. The intrinsics take
//! only initialised numbers, but an operand of `asm!` may be a `MaybeUninit`.
#![expect(unsafe_code, reason = "shuffles untyped words with inline assembly")]

use std::arch::asm;
use std::arch::x86_64::{__m128, __m256, __m512};
use std::mem::{MaybeUninit, transmute};

use super::STRIDE;
use super::route::{Plane, Transpose, Word};

/// Four words of one row.
type Quad = MaybeUninit<__m128>;

/// Runs an instruction that only moves words from two registers into a third.
macro_rules! shuffle {
    ($class:ident, $instruction:literal, $a:expr, $b:expr $(, $mask:expr)?) => {{
        let out: Vector;
        asm!(
            $instruction, lateout($class) out, in($class) $a, in($class) $b, $(const $mask,)?
            options(pure, nomem, nostack, preserves_flags),
        );
        out
    }};
}

/// What both widths do alike. The module has `Vector`, and `split` and `join` for rows of two or
/// three words.
macro_rules! width {
    ($name:ident, $features:literal, $class:ident) => {
        const LANES: usize = size_of::<Vector>() / 4;

        pub(in super::super) struct $name;

        impl Transpose for $name {
            #[target_feature(enable = $features)]
            #[inline]
            unsafe fn split(rows: *const Word, planes: *mut Plane, words: usize) {
                for first in (0..STRIDE).step_by(LANES) {
                    // SAFETY: promised by the caller, and these are `LANES` of the rows.
                    unsafe {
                        let (rows, planes) =
                            (rows.add(first * words), planes.cast::<Word>().add(first).cast());
                        match words {
                            2 => store_planes(
                                planes,
                                split::<2>(rows.cast::<[_; _]>().read_unaligned()),
                            ),
                            3 => store_planes(
                                planes,
                                split::<3>(rows.cast::<[_; _]>().read_unaligned()),
                            ),
                            _ => split_quads(rows, planes, words),
                        }
                    }
                }
            }

            #[target_feature(enable = $features)]
            #[inline]
            unsafe fn join(planes: *const Plane, rows: *mut Word, words: usize) {
                for first in (0..STRIDE).step_by(LANES) {
                    // SAFETY: promised by the caller, and these are `LANES` of the rows.
                    unsafe {
                        let (rows, planes) =
                            (rows.add(first * words), planes.cast::<Word>().add(first).cast());
                        match words {
                            2 => rows
                                .cast::<[_; _]>()
                                .write_unaligned(join::<2>(load_planes(planes))),
                            3 => rows
                                .cast::<[_; _]>()
                                .write_unaligned(join::<3>(load_planes(planes))),
                            _ => join_quads(planes, rows, words),
                        }
                    }
                }
            }
        }

        /// # Safety
        ///
        /// `planes` points at an aligned vector in the first of `N` planes.
        #[inline(always)]
        unsafe fn load_planes<const N: usize>(planes: *const Plane) -> [Vector; N] {
            let mut vectors = [Vector::uninit(); N];
            for (index, vector) in vectors.iter_mut().enumerate() {
                // SAFETY: promised by the caller.
                *vector = unsafe { planes.add(index).cast::<Vector>().read() };
            }
            vectors
        }

        /// # Safety
        ///
        /// As for [`load_planes`].
        #[inline(always)]
        unsafe fn store_planes<const N: usize>(planes: *mut Plane, vectors: [Vector; N]) {
            for (index, vector) in vectors.iter().enumerate() {
                // SAFETY: promised by the caller.
                unsafe { planes.add(index).cast::<Vector>().write(*vector) };
            }
        }

        /// Interleaves the words of two vectors within each quad: the low halves, and the high.
        #[target_feature(enable = $features)]
        #[inline]
        fn zip(a: Vector, b: Vector) -> [Vector; 2] {
            // SAFETY: the instructions need only these features, and touch only their operands.
            unsafe {
                [
                    shuffle!($class, "vunpcklps {}, {}, {}", a, b),
                    shuffle!($class, "vunpckhps {}, {}, {}", a, b),
                ]
            }
        }

        /// Transposes each 4 × 4 square of words that has one quad in each vector.
        #[target_feature(enable = $features)]
        #[inline]
        fn transpose_quads([a, b, c, d]: [Vector; 4]) -> [Vector; 4] {
            let ([a, b], [c, d]) = (zip(a, c), zip(b, d));
            let ([a, b], [c, d]) = (zip(a, c), zip(b, d));
            [a, b, c, d]
        }

        /// Splits one quad of each of `LANES` rows, which are `words` words apart.
        ///
        /// # Safety
        ///
        /// The quads are readable, and `planes` points at an aligned vector in the first plane.
        #[target_feature(enable = $features)]
        #[inline]
        unsafe fn split_quads(rows: *const Word, planes: *mut Plane, words: usize) {
            // SAFETY: promised by the caller.
            unsafe {
                let gather = |row: usize| gather_quads(rows.add(row * words).cast(), words);
                store_planes(planes, transpose_quads([gather(0), gather(1), gather(2), gather(3)]));
            }
        }

        /// Undoes [`split_quads`].
        ///
        /// # Safety
        ///
        /// As for `split_quads`, and the quads are writable.
        #[target_feature(enable = $features)]
        #[inline]
        unsafe fn join_quads(planes: *const Plane, rows: *mut Word, words: usize) {
            // SAFETY: promised by the caller.
            unsafe {
                for (row, vector) in transpose_quads(load_planes(planes)).iter().enumerate() {
                    scatter_quads(*vector, rows.add(row * words).cast(), words);
                }
            }
        }

        /// Reads a vector from quads that are `step` quads apart: those of every fourth row.
        ///
        /// # Safety
        ///
        /// The quads are readable.
        #[inline(always)]
        unsafe fn gather_quads(first: *const Quad, step: usize) -> Vector {
            let mut quads = [Quad::uninit(); LANES / 4];
            // SAFETY: promised by the caller, and any bytes are a valid `Vector`.
            unsafe {
                for (index, quad) in quads.iter_mut().enumerate() {
                    *quad = first.add(index * step).read_unaligned();
                }
                transmute(quads)
            }
        }

        /// Undoes [`gather_quads`].
        ///
        /// # Safety
        ///
        /// The quads are writable.
        #[inline(always)]
        unsafe fn scatter_quads(vector: Vector, first: *mut Quad, step: usize) {
            // SAFETY: promised by the caller, and any bytes are valid quads.
            unsafe {
                for (index, quad) in
                    transmute::<Vector, [Quad; LANES / 4]>(vector).iter().enumerate()
                {
                    first.add(index * step).write_unaligned(*quad);
                }
            }
        }

        /// A vector of lane indices, each computed from its own position.
        macro_rules! indices {
            (|$lane:ident| $index:expr) => {
                const {
                    let mut indices = [0_u32; LANES];
            count!($lane in 0, LANES => { indices[$lane] = ($index) as u32 });
                    // SAFETY: any bytes are a valid `Vector`.
                    unsafe { transmute::<[u32; LANES], Vector>(indices) }
                }
            };
        }
    };
}

pub(super) use self::ymm::Ymm;
pub(super) use self::zmm::Zmm;

mod ymm {
    use super::*;

    type Vector = MaybeUninit<__m256>;

    width!(Ymm, "avx2", ymm_reg);

    /// Lane `n` of the result is lane `indices[n]` of the vector.
    #[target_feature(enable = "avx2")]
    #[inline]
    fn permute(vector: Vector, indices: Vector) -> Vector {
        // SAFETY: the instruction needs only AVX2, and touches only its operands.
        unsafe { shuffle!(ymm_reg, "vpermps {}, {}, {}", indices, vector) }
    }

    /// Takes the lanes in the mask `B` from `b`, those in `C` from `c`, and the rest from `a`.
    #[target_feature(enable = "avx2")]
    #[inline]
    fn blend<const B: u8, const C: u8>([a, b, c]: [Vector; 3]) -> Vector {
        // SAFETY: the instruction needs only AVX2, and touches only its operands.
        unsafe {
            let ab = shuffle!(ymm_reg, "vblendps {}, {}, {}, {}", a, b, B);
            shuffle!(ymm_reg, "vblendps {}, {}, {}, {}", ab, c, C)
        }
    }

    /// Masks of every third lane, from lane 0, 1 and 2.
    const FROM_0: u8 = 0b0100_1001;
    const FROM_1: u8 = 0b1001_0010;
    const FROM_2: u8 = 0b0010_0100;

    /// Swaps the middle two of the four pairs of lanes.
    const SWAP_MIDDLE: Vector = indices!(|lane| [0, 1, 4, 5, 2, 3, 6, 7][lane]);

    /// Splits rows of two or three words. With three, each word of the eight rows falls in a
    /// different lane, so blends can collect a plane before it is put in order.
    #[target_feature(enable = "avx2")]
    #[inline]
    fn split<const N: usize>(mut vectors: [Vector; N]) -> [Vector; N] {
        match &mut vectors[..] {
            [a, b] => {
                // SAFETY: the instruction needs only AVX2, and touches only its operands.
                let (even, odd) = unsafe {
                    (
                        shuffle!(ymm_reg, "vshufps {}, {}, {}, 0x88", *a, *b),
                        shuffle!(ymm_reg, "vshufps {}, {}, {}, 0xdd", *a, *b),
                    )
                };
                (*a, *b) = (permute(even, SWAP_MIDDLE), permute(odd, SWAP_MIDDLE));
            }
            [a, b, c] => {
                let rows = [*a, *b, *c];
                *a = permute(blend::<FROM_1, FROM_2>(rows), indices!(|row| row * 3 % LANES));
                *b = permute(blend::<FROM_2, FROM_0>(rows), indices!(|row| (row * 3 + 1) % LANES));
                *c = permute(blend::<FROM_0, FROM_1>(rows), indices!(|row| (row * 3 + 2) % LANES));
            }
            _ => unreachable!(),
        }
        vectors
    }

    /// Undoes [`split`]. Modulo 8, 3 is its own inverse.
    #[target_feature(enable = "avx2")]
    #[inline]
    fn join<const N: usize>(mut vectors: [Vector; N]) -> [Vector; N] {
        match &mut vectors[..] {
            [a, b] => [*a, *b] = zip(permute(*a, SWAP_MIDDLE), permute(*b, SWAP_MIDDLE)),
            [a, b, c] => {
                let words = [
                    permute(*a, indices!(|lane| lane * 3 % LANES)),
                    permute(*b, indices!(|lane| (lane + LANES - 1) * 3 % LANES)),
                    permute(*c, indices!(|lane| (lane + LANES - 2) * 3 % LANES)),
                ];
                *a = blend::<FROM_1, FROM_2>(words);
                *b = blend::<FROM_2, FROM_0>(words);
                *c = blend::<FROM_0, FROM_1>(words);
            }
            _ => unreachable!(),
        }
        vectors
    }
}

mod zmm {
    use super::*;

    type Vector = MaybeUninit<__m512>;

    width!(Zmm, "avx512f,avx512vl,avx512dq,avx512bw", zmm_reg);

    /// Lane `n` of the result is lane `indices[n]` of the 32 lanes of `a` and `b`.
    #[target_feature(enable = "avx512f")]
    #[inline]
    fn pick(mut a: Vector, b: Vector, indices: Vector) -> Vector {
        // SAFETY: the instruction needs only AVX-512F, and touches only its operands.
        unsafe {
            asm!(
                "vpermt2ps {}, {}, {}", inlateout(zmm_reg) a, in(zmm_reg) indices, in(zmm_reg) b,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        a
    }

    /// A vector whose each lane comes from the given place among the lanes of two or three vectors.
    macro_rules! select {
        ($vectors:ident, |$lane:ident| $place:expr) => {{
            let two = pick($vectors[0], $vectors[1], indices!(|$lane| $place % (2 * LANES)));
            let third = indices!(|$lane| if $place < 2 * LANES { $lane } else { $place - LANES });
            $vectors.get(2).map_or(two, |&last| pick(two, last, third))
        }};
    }

    /// Splits rows of two or three words.
    #[target_feature(enable = "avx512f")]
    #[inline]
    fn split<const N: usize>(rows: [Vector; N]) -> [Vector; N] {
        let mut planes = rows;
        planes[0] = select!(rows, |row| row * N);
        planes[1] = select!(rows, |row| row * N + 1);
        planes[N - 1] = select!(rows, |row| row * N + N - 1);
        planes
    }

    /// Undoes [`split`].
    #[target_feature(enable = "avx512f")]
    #[inline]
    fn join<const N: usize>(planes: [Vector; N]) -> [Vector; N] {
        const fn place(word: usize, words: usize) -> usize {
            word % words * LANES + word / words
        }
        let mut rows = planes;
        rows[0] = select!(planes, |lane| place(lane, N));
        rows[1] = select!(planes, |lane| place(LANES + lane, N));
        rows[N - 1] = select!(planes, |lane| place((N - 1) * LANES + lane, N));
        rows
    }
}
