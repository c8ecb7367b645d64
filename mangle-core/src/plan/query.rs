//! What a system or a signature asks for.

use std::any::TypeId;

use crate::model::identity::Identity;
use crate::model::type_info::{Key, Label, NO_KEY, bit};

/// The most parameters a system may have, counting the entries of a `Match`. Sets of them are `u32`.
pub(crate) const MAX_ENTRIES: usize = 32;

/// What one entry is for.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Field,
    Without,
    Root,
    Part,
    Live,
    Handle,
    Owner,
    Extra,
    /// With the type that it takes the event for.
    Event(TypeId),
    Delta,
    Context,
    /// `World`, or `Match` with the entries of its signature.
    Lender(&'static [ParamAccess]),
}

/// One parameter of a system, or one entry of a signature.
#[derive(Clone, Copy)]
pub struct ParamAccess {
    pub(crate) name: &'static str,
    pub(crate) role: Role,
    /// The type asked for; for a context or a lender, its schema.
    pub(crate) label: &'static Label,
    pub(crate) key: Key,
    pub(crate) optional: bool,
    pub(crate) writes: bool,
    /// Whether every field of the type, in any structure, must be bound.
    pub(crate) exhaustive: bool,
}

impl ParamAccess {
    pub(crate) const fn plain(role: Role) -> Self {
        Self {
            name: "",
            role,
            label: <()>::LABEL,
            key: NO_KEY,
            optional: false,
            writes: false,
            exhaustive: false,
        }
    }

    pub(crate) const fn of(role: Role, label: &'static Label) -> Self {
        Self { label, key: label.key, ..Self::plain(role) }
    }

    /// Gives the entry the name that tells several fields of its type apart.
    pub const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Marks the entry `#[exhaustive]`.
    pub const fn exhaustive(self) -> Self {
        Self { exhaustive: true, ..self }
    }
}

/// All the entries of a system, sorted into sets.
pub(crate) struct Query {
    entries: [ParamAccess; MAX_ENTRIES],
    len: usize,
    /// The bits of the keys that a match must have.
    pub(crate) mask: u128,
    pub(crate) required: u32,
    pub(crate) optional: u32,
    pub(crate) without: u32,
    pub(crate) owners: u32,
    pub(crate) required_owners: u32,
    pub(crate) extras: u32,
    pub(crate) rows_only: bool,
    pub(crate) parts_only: bool,
    /// Whether it runs for each match, rather than once.
    pub(crate) per_match: bool,
}

impl Query {
    /// A `Match`'s entries follow the parameters.
    pub(crate) const fn new(parameters: &[ParamAccess]) -> Self {
        let mut query = Self {
            entries: [ParamAccess::plain(Role::Delta); MAX_ENTRIES],
            len: 0,
            mask: 0,
            required: 0,
            optional: 0,
            without: 0,
            owners: 0,
            required_owners: 0,
            extras: 0,
            rows_only: false,
            parts_only: false,
            per_match: false,
        };
        count!(index in 0, parameters.len() => { query.push(&parameters[index]) });
        count!(index in 0, parameters.len() => {
            if let Role::Lender(lent) = parameters[index].role {
                count!(entry in 0, lent.len() => { query.push(&lent[entry]) });
            }
        });
        query
    }

    const fn push(&mut self, want: &ParamAccess) {
        // The checks refuse a longer list.
        if self.len == MAX_ENTRIES {
            return;
        }
        let entry = 1 << self.len;
        self.entries[self.len] = *want;
        self.len += 1;
        match want.role {
            Role::Field if want.optional => self.optional |= entry,
            Role::Field => {
                self.required |= entry;
                self.mask |= bit(want.key);
            }
            Role::Without => self.without |= entry,
            Role::Root => self.rows_only = true,
            Role::Part => self.parts_only = true,
            Role::Live | Role::Handle => {}
            Role::Owner => {
                self.owners |= entry;
                self.required_owners |= if want.optional { 0 } else { entry };
            }
            Role::Extra => return self.extras |= entry,
            Role::Event(_) | Role::Delta | Role::Context | Role::Lender(_) => return,
        }
        self.per_match = true;
    }

    /// Whether all that decides a match is required fields, each of another type.
    pub(crate) const fn is_plain(&self) -> bool {
        self.optional | self.without | self.owners == 0
            && !self.rows_only
            && !self.parts_only
            && self.mask.count_ones() == self.required.count_ones()
    }

    pub(crate) const fn entries(&self) -> &[ParamAccess] {
        self.entries.split_at(self.len).0
    }
}

/// Takes the lowest entry out of a set.
pub(crate) const fn take_first(set: &mut u32) -> Option<usize> {
    if *set == 0 {
        return None;
    }
    let entry = set.trailing_zeros() as usize;
    *set &= *set - 1;
    Some(entry)
}
