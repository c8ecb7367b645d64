//! Where matches lie, and for owned parts, the way there.
#![expect(unsafe_code, reason = "fields are reached through pointers that plans give")]

use std::cell::RefCell;
use std::ptr;

use super::compiled::MAX_OWNERS;
use super::cursor::Cursor;
use crate::model::access::MemberAccess;
use crate::model::shape::{Field, Kind, Shape};

/// Where the structures of a run are.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Columns(*const *mut u8),
    Structs { first: *mut u8, stride: usize },
    Variant { value: *mut u8, access: MemberAccess },
}

impl Place {
    #[inline(always)]
    pub(crate) fn owned(shape: &Shape, first: *mut u8, stride: usize) -> Self {
        match shape.kind {
            Kind::Variant(access) => Self::Variant { value: first, access },
            _ => Self::Structs { first, stride },
        }
    }

    /// A field of the first structure, and the step to that of the next.
    ///
    /// # Safety
    ///
    /// The place holds structures that have this field at this index, none mutably borrowed.
    #[inline(always)]
    pub(crate) unsafe fn field(self, field: &Field, index: usize) -> (*mut u8, usize) {
        // SAFETY: promised by the caller; a variant's place exists only while it is active.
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

/// What owners hand down to their parts in a compiled descent.
#[derive(Clone, Copy)]
pub(crate) struct Inherited {
    /// For each `#[owner]` entry the nearest field, or null.
    pub(crate) owners: [*mut u8; MAX_OWNERS],
    pub(crate) detach: DetachTarget,
}

impl Inherited {
    pub(crate) const NONE: Self =
        Self { owners: [ptr::null_mut(); MAX_OWNERS], detach: DetachTarget::Row };
}

/// What `detach` removes. `from` is where the container's marks begin in the state's list.
#[derive(Clone, Copy)]
pub(crate) enum DetachTarget {
    Row,
    Element {
        start: usize,
        index: usize,
    },
    /// The run is the container's elements.
    EachOwn {
        start: usize,
    },
}

impl DetachTarget {
    #[inline(always)]
    pub(crate) fn of_element(self, index: usize) -> Self {
        if let Self::EachOwn { start } = self { Self::Element { start, index } } else { self }
    }
}

/// Where a run of owned parts is. The way there begins with `inherited`, and goes on in the cursor.
#[derive(Clone, Copy)]
pub(crate) struct PartLocation<'a> {
    pub(crate) place: Place,
    pub(crate) row: usize,
    pub(crate) inherited: &'a Inherited,
    pub(crate) cursor: Option<&'a RefCell<Cursor>>,
    /// Each entry's field, where that is a constant. The optimiser can't see into the model's static.
    pub(crate) entry_fields: Option<&'static [Field]>,
}
