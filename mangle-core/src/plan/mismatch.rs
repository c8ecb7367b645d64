//! Explains why a shape doesn't match a signature.

use super::query::{ParamAccess, Request, Role};
use crate::model::const_string::ConstString;
use crate::model::names::same_name;
use crate::model::shape::Shape;

/// The entries of a signature that a shape fails, which measure how far it is from matching.
#[derive(Clone, Copy)]
pub(crate) struct FailedEntries {
    /// The bit set of the entries that the shape fails.
    pub(crate) entries: u32,
    /// How many of those entries are missing fields.
    lacking: usize,
}

impl FailedEntries {
    /// Finds the entries that a shape fails. The shape must be known not to match.
    pub(crate) const fn of(shape: &Shape, request: &Request) -> Self {
        let params = request.entries();
        let mut failed = Self { entries: 0, lacking: 0 };
        count!(entry in 0, params.len() => {
            let param = &params[entry];
            let mut fails = false;
            match param.role {
                Role::Field if !param.optional => {
                    let mut needed = 0;
                    count!(earlier in 0, entry + 1 => {
                        let competes = request.required >> earlier & 1 == 1;
                        needed += (competes && params[earlier].key == param.key) as usize;
                    });
                    fails = shape.candidates(param.key) < needed;
                    failed.lacking += fails as usize;
                }
                Role::Without => count!(field in 0, shape.fields.len() => {
                    fails |= shape.fields[field].key == param.key;
                }),
                Role::Root => fails = !shape.is_row(),
                Role::Part => fails = shape.is_row(),
                _ => {}
            }
            failed.entries |= (fails as u32) << entry;
        });
        if failed.entries != 0 {
            return failed;
        }
        // No entry fails alone: an owner is missing, or a `T` and an `Option<T>` need one field.
        let entry = match request.required_owners {
            0 => request.required.trailing_zeros(),
            owners => owners.trailing_zeros(),
        };
        Self { entries: 1_u32.wrapping_shl(entry), lacking: 0 }
    }

    pub(crate) const fn is_nearer_than(&self, other: &Self) -> bool {
        let (failed, other_failed) = (self.entries.count_ones(), other.entries.count_ones());
        failed < other_failed || (failed == other_failed && self.lacking < other.lacking)
    }

    /// Describes the first entry that the shape fails.
    pub(crate) const fn describe(
        &self,
        shape: &Shape,
        request: &Request,
        message: &mut ConstString,
    ) {
        let param = &request.entries()[self.entries.trailing_zeros() as usize];
        Self::describe_entry(shape, param, message);
    }

    /// Writes a phrase such as "has no `Velocity` field".
    pub(crate) const fn describe_entry(
        shape: &Shape,
        param: &ParamAccess,
        message: &mut ConstString,
    ) {
        match param.role {
            Role::Root => message.text("is an owned part"),
            Role::Part => message.text("is no owned part"),
            Role::Without => message.text("has a ").type_name(param.ty).text(" field"),
            Role::Owner => message.text("has no owner with a ").type_name(param.ty).text(" field"),
            _ if shape.candidates(param.key) > 0 => {
                message.text("has too few ").type_name(param.ty).text(" fields")
            }
            _ => message.text("has no ").type_name(param.ty).text(" field"),
        };
        count!(index in 0, shape.fields.len() => {
            if let Some(ty) = shape.fields[index].ty && ty.key != param.key && ty.arguments.is_empty() && same_name(ty.name, param.ty.name) {
                message.text(" (its ").code(shape.fields[index].name).text(" is of another type with that name)");
            }
        });
    }
}
