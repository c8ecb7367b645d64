//! What a system or a signature asks for.

use std::any::TypeId;

use crate::model::identity::Identity;
use crate::model::type_info::{Key, NO_KEY, TypeInfo, bit};

/// The most parameters that a system may have, including a `Match`'s entries. Bit sets are `u32`.
pub(crate) const MAX_ENTRIES: usize = 32;

/// The kind of a parameter or entry. Most are named after their type or attribute in `api/`.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Field,
    Without,
    Root,
    Part,
    Live,
    Handle,
    Owner,
    Provided,
    Extra,
    /// An `#[event]` parameter, with its event type.
    Event(TypeId),
    Delta,
    Context,
    /// `World`, or `Match` with the entries of its signature.
    Lender(&'static [ParamAccess]),
    /// A `Query`, with the entries of its signature. They have a plan of their own.
    Query(&'static [ParamAccess]),
}

/// One parameter of a system, or one entry of a signature.
#[derive(Clone, Copy)]
pub struct ParamAccess {
    pub(crate) name: &'static str,
    pub(crate) role: Role,
    /// The type asked for; for a context or a lender, its schema.
    pub(crate) ty: &'static TypeInfo,
    pub(crate) key: Key,
    pub(crate) optional: bool,
    pub(crate) writes: bool,
    /// Whether it is a compile error for any structure to have an unbound field of this type.
    pub(crate) exhaustive: bool,
    /// For a parallel system's context: whether the system may use what queueing returns.
    pub(crate) uses_return_values: bool,
    /// For a query: whether the system visibly never calls `iter_mut`.
    pub(crate) avoids_iter_mut: bool,
}

impl ParamAccess {
    pub(crate) const fn plain(role: Role) -> Self {
        Self {
            name: "",
            role,
            ty: <()>::TYPE_INFO,
            key: NO_KEY,
            optional: false,
            writes: false,
            exhaustive: false,
            uses_return_values: false,
            avoids_iter_mut: false,
        }
    }

    pub(crate) const fn of(role: Role, ty: &'static TypeInfo) -> Self {
        Self { ty, key: ty.key, ..Self::plain(role) }
    }

    /// Sets the entry's name, which selects among several fields of its type.
    pub const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Marks the entry `#[exhaustive]`.
    pub const fn exhaustive(self) -> Self {
        Self { exhaustive: true, ..self }
    }

    /// Notes that the system may use the values that this parameter's methods return.
    pub const fn using_return_values(self) -> Self {
        Self { uses_return_values: true, ..self }
    }

    /// Notes that the system never calls `iter_mut` on this parameter.
    pub const fn avoiding_iter_mut(self) -> Self {
        Self { avoids_iter_mut: true, ..self }
    }
}

/// All the entries of a system, with a bit set of entries for each role.
pub(crate) struct Request {
    /// The first `len` are in use. The planner reads these fields directly, to save a call.
    pub(super) entries: [ParamAccess; MAX_ENTRIES],
    pub(super) len: usize,
    /// A Bloom filter of the required fields' keys, which shows whether two may be the same.
    mask: u128,
    pub(crate) required: u32,
    pub(crate) optional: u32,
    pub(crate) without: u32,
    pub(crate) owners: u32,
    pub(crate) required_owners: u32,
    pub(crate) extras: u32,
    pub(crate) provided: u32,
    pub(crate) rows_only: bool,
    pub(crate) parts_only: bool,
    /// Whether the system runs for each match, rather than once.
    pub(crate) per_match: bool,
}

impl Request {
    /// Numbers the entries: first the parameters, and then the entries of a `Match` among them.
    pub(crate) const fn new(parameters: &[ParamAccess]) -> Self {
        let mut request = Self {
            entries: [ParamAccess::plain(Role::Delta); MAX_ENTRIES],
            len: 0,
            mask: 0,
            required: 0,
            optional: 0,
            without: 0,
            owners: 0,
            required_owners: 0,
            extras: 0,
            provided: 0,
            rows_only: false,
            parts_only: false,
            per_match: false,
        };
        count!(index in 0, parameters.len() => { request.push(&parameters[index]) });
        count!(index in 0, parameters.len() => {
            if let Role::Lender(lent) = parameters[index].role {
                count!(entry in 0, lent.len() => { request.push(&lent[entry]) });
            }
        });
        request
    }

    const fn push(&mut self, param: &ParamAccess) {
        // `check::parameters` and `check::signature` reject a longer list.
        if self.len == MAX_ENTRIES {
            return;
        }
        let entry = 1 << self.len;
        self.entries[self.len] = *param;
        self.len += 1;
        match param.role {
            Role::Field if param.optional => self.optional |= entry,
            Role::Field => {
                self.required |= entry;
                self.mask |= bit(param.key);
            }
            Role::Without => self.without |= entry,
            Role::Root => self.rows_only = true,
            Role::Part => self.parts_only = true,
            Role::Live | Role::Handle => {}
            Role::Provided => self.provided |= entry,
            Role::Owner => {
                self.owners |= entry;
                self.required_owners |= if param.optional { 0 } else { entry };
            }
            Role::Extra => return self.extras |= entry,
            Role::Event(_) | Role::Delta | Role::Context | Role::Lender(_) | Role::Query(_) => {
                return;
            }
        }
        self.per_match = true;
    }

    /// Whether the match's own fields are all required, and of different types.
    pub(crate) const fn is_simple(&self) -> bool {
        self.optional | self.without == 0 && self.mask.count_ones() == self.required.count_ones()
    }

    pub(crate) const fn entries(&self) -> &[ParamAccess] {
        self.entries.split_at(self.len).0
    }
}

/// Removes and returns the lowest entry of a bit set.
pub(crate) const fn take_first(set: &mut u32) -> Option<usize> {
    if *set == 0 {
        return None;
    }
    let entry = set.trailing_zeros() as usize;
    *set &= *set - 1;
    Some(entry)
}
