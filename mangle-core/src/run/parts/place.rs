//! Describes where a batch's matches are in memory, and what parts inherit from their owners.
#![expect(unsafe_code, reason = "computes field addresses from a shape's offsets")]

use std::cell::RefCell;
use std::ptr;

use super::compiled::MAX_OWNERS;
use super::cursor::Cursor;
use crate::model::access::MemberAccess;
use crate::model::shape::{Field, Kind, Shape};

/// Where consecutive structures of one shape are in memory.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    /// Rows: the table's array of column pointers.
    Columns(*const *mut u8),
    Structs {
        first: *mut u8,
        stride: usize,
    },
    /// One enum value, whose active variant is the structure.
    Variant {
        value: *mut u8,
        access: MemberAccess,
    },
}

impl Place {
    /// The place of parts, as opposed to rows.
    #[inline(always)]
    pub(super) fn owned(shape: &Shape, first: *mut u8, stride: usize) -> Self {
        match shape.kind {
            Kind::Variant(access) => Self::Variant { value: first, access },
            _ => Self::Structs { first, stride },
        }
    }

    /// The field's address in the first structure, and the stride in bytes to the next structure's.
    ///
    /// # Safety
    ///
    /// The structures have `field` at `index`, and none of them is mutably borrowed.
    #[inline(always)]
    pub(crate) unsafe fn field(self, field: &Field, index: usize) -> (*mut u8, usize) {
        // SAFETY: guaranteed by the caller. A `Place::Variant` is made only for the active variant.
        unsafe {
            match self {
                Self::Columns(columns) => (*columns.add(index), field.layout.size()),
                Self::Structs { first, stride } => (first.add(field.offset), stride),
                Self::Variant { value, access } => {
                    (access.find(value, field.member).unwrap_unchecked().add(field.offset), 0)
                }
            }
        }
    }
}

/// What the compiled walk passes from an owner down to its parts.
#[derive(Clone, Copy)]
pub(crate) struct Inherited {
    /// For each `#[owner]` entry, the nearest owner's field, or null.
    pub(crate) owners: [*mut u8; MAX_OWNERS],
    pub(crate) detach: DetachTarget,
}

impl Inherited {
    pub(crate) const NONE: Self =
        Self { owners: [ptr::null_mut(); MAX_OWNERS], detach: DetachTarget::Row };
}

/// What `detach` would remove. `start` is where the container's marks begin in the
/// [`DetachStack`](super::detached::DetachStack).
#[derive(Clone, Copy)]
pub(crate) enum DetachTarget {
    /// The whole row, because no enclosing container can shrink.
    Row,
    /// One element of the nearest enclosing container that can shrink.
    Element { start: usize, index: usize },
    /// The values being visited are that container's elements, so each one removes itself.
    EachElement { start: usize },
}

impl DetachTarget {
    /// The target for the value at `index` among those being visited.
    #[inline(always)]
    pub(crate) fn of_element(self, index: usize) -> Self {
        if let Self::EachElement { start } = self { Self::Element { start, index } } else { self }
    }
}

/// Where a batch of parts is, and how to find their owners.
#[derive(Clone, Copy)]
pub(crate) struct PartLocation<'a> {
    pub(crate) place: Place,
    pub(crate) row: usize,
    /// The owners and the detach target that the compiled walk found on its way down.
    pub(crate) inherited: &'a Inherited,
    /// The cursor that found the parts, if one did. Its owners are nearer than `inherited`.
    pub(crate) cursor: Option<&'a RefCell<Cursor>>,
    /// In the compiled walk, each entry's field as a constant. The optimiser can't read the same
    /// fields from the model, which is a `static`.
    pub(crate) entry_fields: Option<&'static [Field]>,
}
