//! The step from a row, struct or enum to one of its fields or variants.
#![expect(unsafe_code, reason = "computes field addresses from a shape's offsets")]

use super::place::Place;
use crate::model::shape::{Field, Kind, Shape};

/// A type-erased pointer to a row or to a value inside a row.
///
/// The unsafe methods require that `value` points at a live value of `shape` which isn't mutably
/// borrowed, and that `field` is `shape.fields[index]`. The field is a separate argument so that
/// the compiled walk can pass a constant.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) shape: &'static Shape,
    /// For a row, this points at the table's array of column pointers.
    pub(super) value: *mut u8,
    pub(super) row: usize,
}

impl Node {
    #[inline(always)]
    pub(super) fn place(self) -> Place {
        match self.shape.kind {
            Kind::Row => Place::Columns(self.value.cast()),
            _ => Place::owned(self.shape, self.value, 0),
        }
    }

    #[inline(always)]
    pub(super) unsafe fn field(self, field: &Field, index: usize) -> *mut u8 {
        // SAFETY: guaranteed by the caller. The stride is zero unless the value is a row.
        unsafe {
            let (first, stride) = self.place().field(field, index);
            first.add(self.row * stride)
        }
    }

    /// Steps into an owned field or, in an enum, into a variant. `index` is the `Edge::through`.
    /// For an enum, `field` is ignored, and an inactive variant gives `None`. Not for containers.
    #[inline(always)]
    pub(super) unsafe fn child(self, field: Option<&Field>, index: usize) -> Option<*mut u8> {
        // SAFETY: guaranteed by the caller.
        unsafe {
            match self.shape.kind {
                Kind::Enum(access) => access.find(self.value, index).map(|_| self.value),
                _ => Some(self.field(field?, index)),
            }
        }
    }
}
