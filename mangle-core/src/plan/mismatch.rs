//! Why a structure doesn't match.

use super::query::{ParamAccess, Query, Role};
use crate::model::const_string::ConstString;
use crate::model::names::same_name;
use crate::model::shape::Shape;

/// How far a shape is from matching.
#[derive(Clone, Copy)]
pub(crate) struct Miss {
    /// How many entries it fails.
    pub(crate) distance: usize,
    /// The set of them.
    pub(crate) entries: u32,
    /// How many of them are fields that it lacks.
    lacking: usize,
}

impl Miss {
    /// For a shape that is known not to match.
    pub(crate) const fn of(shape: &Shape, query: &Query) -> Self {
        let wants = query.entries();
        let mut miss = Self { distance: 0, entries: 0, lacking: 0 };
        count!(entry in 0, wants.len() => {
            let want = &wants[entry];
            let mut fails = false;
            match want.role {
                Role::Field if !want.optional => {
                    let mut needed = 0;
                    count!(earlier in 0, entry + 1 => {
                        let competes = query.required >> earlier & 1 == 1;
                        needed += (competes && wants[earlier].key == want.key) as usize;
                    });
                    fails = shape.candidates(want.key) < needed;
                    miss.lacking += fails as usize;
                }
                Role::Without => count!(field in 0, shape.fields.len() => {
                    fails |= shape.fields[field].key == want.key;
                }),
                Role::Root => fails = !shape.is_row(),
                Role::Part => fails = shape.is_row(),
                _ => {}
            }
            miss.entries |= (fails as u32) << entry;
            miss.distance += fails as usize;
        });
        if miss.distance > 0 {
            return miss;
        }
        // All that is left: a missing owner, or `Option<T>` and `T` both asking for one field.
        let entry = match query.required_owners {
            0 => query.required.trailing_zeros(),
            owners => owners.trailing_zeros(),
        };
        Self { distance: 1, entries: 1_u32.wrapping_shl(entry), lacking: 0 }
    }

    pub(crate) const fn is_nearer_than(&self, other: &Self) -> bool {
        self.distance < other.distance
            || (self.distance == other.distance && self.lacking < other.lacking)
    }

    /// Describes the first entry that it fails.
    pub(crate) const fn describe(&self, shape: &Shape, query: &Query, sentence: &mut ConstString) {
        Self::describe_entry(
            shape,
            &query.entries()[self.entries.trailing_zeros() as usize],
            sentence,
        );
    }

    /// Writes a phrase such as "has no `Velocity` field".
    pub(crate) const fn describe_entry(
        shape: &Shape,
        want: &ParamAccess,
        sentence: &mut ConstString,
    ) {
        match want.role {
            Role::Root => sentence.text("is an owned part"),
            Role::Part => sentence.text("is no owned part"),
            Role::Without => sentence.text("has a ").type_name(want.label).text(" field"),
            Role::Owner => {
                sentence.text("has no owner with a ").type_name(want.label).text(" field")
            }
            _ if shape.candidates(want.key) > 0 => {
                sentence.text("has too few ").type_name(want.label).text(" fields")
            }
            _ => sentence.text("has no ").type_name(want.label).text(" field"),
        };
        count!(index in 0, shape.fields.len() => {
            if let Some(label) = shape.fields[index].label && label.key != want.key && label.arguments.is_empty() && same_name(label.name, want.label.name) {
                sentence.text(" (its ").code(shape.fields[index].name).text(" is of another type with that name)");
            }
        });
    }
}
