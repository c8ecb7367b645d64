//! Reads extra data before a fused loop, so that a read under an `if` doesn't keep it from
//! vectorising.
//!
//! The optimiser won't make such a read for all lanes, unless it knows the address to be valid. A
//! system's own loop has a typed reference to show that, but a fused loop has only pointers. After
//! a read here, the optimiser reuses the value.
#![expect(unsafe_code, reason = "reads extra data as untyped words")]

use std::mem::MaybeUninit;

use crate::model::type_info::TypeInfo;
use crate::plan::extra::ExtraPlace;
use crate::schema::declaration::Model;

/// Keeps the optimiser from removing a read whose value isn't used yet. Unlike `black_box`, it
/// doesn't count as a write to memory. WebAssembly has no stable way to say that.
macro_rules! keep {
    ($x86_class:ident, $value:expr) => {
        cfg_select! {
            all(target_arch = "x86_64", not(miri)) => {
                std::arch::asm!("/* {} */", in($x86_class) $value, options(nomem, nostack, preserves_flags))
            }
            all(target_arch = "aarch64", not(miri)) => {
                std::arch::asm!("/* {:w} */", in(reg) $value, options(nomem, nostack, preserves_flags))
            }
            _ => { _ = $value }
        }
    };
}

/// The pieces to read among a value's first 128 bytes. Each is in a field that has no `Cell` or
/// atomic, so no other thread can be writing it.
#[derive(Clone, Copy)]
pub(super) struct Preload {
    /// Bit set of 4-byte words.
    words: u32,
    /// Bit set of single bytes, such as `bool`s.
    bytes: u128,
}

impl Preload {
    pub(super) const NONE: Self = Self { words: 0, bytes: 0 };

    /// The pieces of the extra data at `place`, which has the type `ty`.
    pub(super) const fn of(ty: &TypeInfo, place: ExtraPlace, model: &Model) -> Self {
        let mut this = Self::NONE;
        let fields = match place {
            ExtraPlace::Whole { extra } => model.extra_shape(extra as usize).fields,
            _ => &[],
        };
        if fields.is_empty() {
            return this.with(ty, 0);
        }
        count!(index in 0, fields.len() => {
            if let Some(ty) = fields[index].ty {
                this = this.with(ty, fields[index].offset);
            }
        });
        this
    }

    const fn with(mut self, ty: &TypeInfo, offset: usize) -> Self {
        let (size, align) = (ty.layout.size(), ty.layout.align());
        if ty.traits.is_copy && offset + size <= u128::BITS as usize {
            if size == 1 {
                self.bytes |= 1 << offset;
            } else if align >= 4 && offset.is_multiple_of(4) {
                count!(word in offset / 4, (offset + size) / 4 => { self.words |= 1 << word });
            }
        }
        self
    }

    /// # Safety
    ///
    /// `value` points at the extra data that the pieces were found for, which may be read.
    #[inline(always)]
    #[allow(asm_sub_register, reason = "the register is named only in a comment")]
    pub(super) unsafe fn read(mut self, value: *const u8) {
        // SAFETY: promised by the caller, and each piece is inside a field of the value.
        unsafe {
            while self.words != 0 {
                let word =
                    value.cast::<MaybeUninit<u32>>().add(self.words.trailing_zeros() as usize);
                keep!(reg, word.read_unaligned());
                self.words &= self.words - 1;
            }
            while self.bytes != 0 {
                let byte =
                    value.cast::<MaybeUninit<u8>>().add(self.bytes.trailing_zeros() as usize);
                keep!(reg_byte, byte.read());
                self.bytes &= self.bytes - 1;
            }
        }
    }
}
