//! The rules that give each entry of a signature one field of a structure.
//!
//! Type decides first, then names. Order and elimination decide only if the entries or the fields
//! are unnamed, so they never contradict a name. Sets of entries are `u32` bit sets.

use super::query::{MAX_ENTRIES, ParamAccess, Role, take_first};
use crate::model::names::{is_name, named_like_type, same_name, without_dimension};
use crate::model::shape::{Field, SEVERAL, Shape, UNBOUND};
use crate::model::type_info::{Key, MASK_BITS};

/// Which field of one shape each entry gets.
#[derive(Clone, Copy)]
pub(crate) struct Binding {
    /// For each entry, an index into `Shape::fields`, or `UNBOUND`, or for a `Without` `SEVERAL`.
    pub(crate) fields: [u8; MAX_ENTRIES],
    /// The entries that ask for a `T` and are bound to an `Option<T>` field.
    pub(crate) in_options: u32,
    /// Whether the shape itself matches.
    pub(crate) matches: bool,
    /// Whether something that the shape owns may match.
    pub(crate) descends: bool,
    /// Whether, with this shape as the owner, the `#[owner]` entries must be bound again for each
    /// field that holds parts, because an entry may not bind the field that contains the match.
    pub(crate) owner_varies: bool,
}

impl Binding {
    pub(crate) const NONE: Self = Self {
        fields: [UNBOUND; MAX_ENTRIES],
        in_options: 0,
        matches: false,
        descends: false,
        owner_varies: false,
    };

    pub(crate) const fn leads_to_match(&self) -> bool {
        self.matches || self.descends
    }

    pub(crate) const fn is_in_option(&self, entry: usize) -> bool {
        self.in_options >> entry & 1 == 1
    }
}

/// Binds entries to distinct fields. An ambiguous entry is still bound, and recorded in
/// `ambiguous`, because ambiguity is no error if the shape fails to match for another reason.
pub(crate) struct Binder<'a> {
    pub(super) fields: &'a [Field],
    field_of_bit: &'a [u8; MASK_BITS],
    params: &'a [ParamAccess],
    taken: [bool; 256],
    /// The field that no entry may bind, or `usize::MAX`. In an owner, it contains the match.
    excluded: usize,
    pub(crate) binding: Binding,
    pub(crate) bound: u32,
    pub(crate) ambiguous: u32,
}

impl<'a> Binder<'a> {
    pub(crate) const fn new(
        Shape { fields, field_of_bit, .. }: &'a Shape,
        params: &'a [ParamAccess],
    ) -> Self {
        Self {
            fields,
            field_of_bit,
            params,
            taken: [false; 256],
            excluded: usize::MAX,
            binding: Binding::NONE,
            bound: 0,
            ambiguous: 0,
        }
    }

    pub(crate) const fn exclude(&mut self, field: usize) {
        (self.taken[field], self.excluded) = (true, field);
    }

    pub(crate) const fn bind(&mut self, required: u32, optional: u32) {
        let (mut left, mut unsolved) = (required | optional, 0);
        while let Some(entry) = take_first(&mut left) {
            let ParamAccess { key, name, .. } = self.params[entry];
            let mut field = self.field_of_bit[(key % MASK_BITS as Key) as usize];
            if field == UNBOUND || self.names_excluded(key, name) {
                continue;
            }
            let is_required = required >> entry & 1 == 1;
            if is_required && field == SEVERAL {
                field = self.only_candidate(key);
            }
            // Fast path, with far fewer const evaluation steps: exactly one field has the type.
            let index = field as usize;
            let is_uncontested = is_required || required | optional == 1 << entry;
            if is_uncontested
                && field < SEVERAL
                && self.fields[index].key == key
                && !self.taken[index]
            {
                self.take(entry, index);
            } else {
                unsolved |= 1 << entry;
            }
        }
        if unsolved == 0 {
            return;
        }
        let (required, optional) = (required & unsolved, optional & unsolved);
        self.bind_by_name(required, optional);
        self.bind_by_type(required, Some(optional), Filter::Exact);
        self.bind_by_type(required, Some(optional), Filter::Options);
        self.bind_by_type(optional, None, Filter::Exact);
        self.bind_by_type(optional, None, Filter::Options);
    }

    /// Whether an entry has the excluded field's type and name. Such an entry binds no other field.
    const fn names_excluded(&self, key: Key, name: &str) -> bool {
        self.excluded != usize::MAX
            && self.fields[self.excluded].offers(key)
            && same_name(self.fields[self.excluded].name, name)
    }

    /// Binds entries to fields of the same name. An optional entry is bound only if enough fields
    /// remain for the required entries.
    const fn bind_by_name(&mut self, required: u32, optional: u32) {
        let mut left = required;
        while let Some(entry) = take_first(&mut left) {
            self.take_if_named(entry, Filter::Both);
        }
        let mut left = optional;
        while let Some(entry) = take_first(&mut left) {
            let key = self.params[entry].key;
            let needed = self.with_key(required & !self.bound, key).count_ones();
            if needed == 0
                || self.count_free(key, Filter::Both) >= needed + self.name_matches(optional, key)
            {
                self.take_if_named(entry, Filter::Both);
            }
        }
    }

    /// Binds the unbound `entries`, one type at a time. If they are the required entries, `later`
    /// holds the optional entries, which are bound afterwards. Otherwise it is `None`.
    const fn bind_by_type(&mut self, entries: u32, later: Option<u32>, filter: Filter) {
        let mut left = entries & !self.bound;
        while left != 0 {
            let key = self.params[left.trailing_zeros() as usize].key;
            let group = self.with_key(left, key);
            left &= !group;
            let later = match later {
                Some(optional) => Some(self.with_key(optional & !self.bound, key)),
                None => None,
            };
            if self.count_free(key, filter) != 0 {
                self.bind_group(group, later, key, filter);
            }
        }
    }

    /// Binds a group of unbound entries that all ask for the same type.
    const fn bind_group(&mut self, group: u32, later: Option<u32>, key: Key, filter: Filter) {
        let first = group.trailing_zeros() as usize;
        if group.count_ones() == 1
            && let Some(field) = self.only_of_type(key, filter)
        {
            return self.take(first, field);
        }

        // If `compose` duplicated a name, another entry may since have taken one of the fields.
        let mut left = group;
        while let Some(entry) = take_first(&mut left) {
            self.take_if_named(entry, filter);
        }
        let mut unbound = group & !self.bound;
        if unbound == 0 {
            return;
        }
        let named = self.with_name(unbound);
        let names_disagree = named != 0 && self.any_free_field_named(key);

        if (unbound.count_ones() == 1 || !names_disagree)
            && let Some(field) = self.named_like_type(unbound, filter)
        {
            self.take(unbound.trailing_zeros() as usize, field);
            unbound &= unbound - 1;
        }

        let (entries, fields) = (unbound.count_ones(), self.count_free(key, filter));
        let optional = if let Some(optional) = later { optional.count_ones() } else { 0 };
        // Whether the counts allow pairing entries with fields in order, without an ambiguity.
        let pair_up = fields == entries
            || fields == entries + optional
            || (fields < entries && later.is_some())
            || self.count_free(key, Filter::Both) == entries;
        if fields != 0 && (names_disagree || !pair_up) {
            self.ambiguous |= if names_disagree { unbound & named } else { unbound };
        }
        count!(field in 0, self.fields.len() => {
            if self.is_free(field, key, filter) && let Some(entry) = take_first(&mut unbound) {
                self.take(entry, field);
            }
        });
    }

    const fn take_if_named(&mut self, entry: usize, filter: Filter) {
        if let Some(field) = self.name_match(entry, filter) {
            self.take(entry, field);
        }
    }

    const fn name_match(&self, entry: usize, filter: Filter) -> Option<usize> {
        let ParamAccess { key, name, .. } = self.params[entry];
        match self.unique_named(key, filter, Name::Entry(name)) {
            None => self.unique_named(key, filter, Name::Path(name)),
            found => found,
        }
    }

    /// Counts the unbound `entries` of this type that have a free field of the same name.
    const fn name_matches(&self, entries: u32, key: Key) -> u32 {
        let (mut left, mut found) = (self.with_key(entries & !self.bound, key), 0);
        while let Some(entry) = take_first(&mut left) {
            found += self.name_match(entry, Filter::Both).is_some() as u32;
        }
        found
    }

    const fn take(&mut self, entry: usize, field: usize) {
        self.taken[field] = true;
        self.bound |= 1 << entry;
        self.binding.fields[entry] = field as u8;
        self.binding.in_options |=
            ((self.fields[field].key != self.params[entry].key) as u32) << entry;
    }

    /// The free field that is named like the type of these entries.
    const fn named_like_type(&self, entries: u32, filter: Filter) -> Option<usize> {
        let ParamAccess { key, name, ty, role, .. } =
            self.params[entries.trailing_zeros() as usize];
        match self.unique_named(key, filter, Name::Type(ty.name)) {
            // An unnamed or `#[owner]` entry can't select `transform: Transform2d` by its own name.
            None if entries.count_ones() == 1
                && (!is_name(name) || matches!(role, Role::Owner)) =>
            {
                self.unique_named(key, filter, Name::Type(without_dimension(ty.name)))
            }
            found => found,
        }
    }

    /// The free field with this name, or `None` if `compose` produced several.
    const fn unique_named(&self, key: Key, filter: Filter, name: Name<'_>) -> Option<usize> {
        let mut found = None;
        count!(index in 0, self.fields.len() => {
            let field = &self.fields[index];
            let named = (field.key == key || field.payload_key == key)
                && self.is_free(index, key, filter)
                && match name {
                    Name::Entry(name) => same_name(field.name, name),
                    Name::Path(name) => field.has_path(name),
                    Name::Type(name) => named_like_type(field.name, name),
                };
            if named && found.replace(index).is_some() {
                return None;
            }
        });
        found
    }

    /// What `field_of_bit` would hold for this key if no other key shared its bit.
    const fn only_candidate(&self, key: Key) -> u8 {
        let mut found = UNBOUND;
        count!(index in 0, self.fields.len() => {
            if self.fields[index].key == key || self.fields[index].payload_key == key {
                found = if found == UNBOUND { index as u8 } else { SEVERAL };
            }
        });
        found
    }

    /// The shape's only `T` field or, with `Filter::Options`, its only `T` or `Option<T>` field.
    /// Fields that other entries have taken count too, so this never binds by elimination.
    const fn only_of_type(&self, key: Key, filter: Filter) -> Option<usize> {
        let (mut found, counts_options) = (None, matches!(filter, Filter::Options));
        count!(index in 0, self.fields.len() => {
            let field = &self.fields[index];
            if (field.key == key || (counts_options && field.payload_key == key))
                && index != self.excluded
                && found.replace(index).is_some()
            {
                return None;
            }
        });
        found
    }

    /// The subset of `entries` that have a name.
    const fn with_name(&self, mut entries: u32) -> u32 {
        let mut named = 0;
        while let Some(entry) = take_first(&mut entries) {
            named |= (is_name(self.params[entry].name) as u32) << entry;
        }
        named
    }

    const fn any_free_field_named(&self, key: Key) -> bool {
        count!(index in 0, self.fields.len() => {
            if self.is_free(index, key, Filter::Both) && self.fields[index].has_name() {
                return true;
            }
        });
        false
    }

    const fn count_free(&self, key: Key, filter: Filter) -> u32 {
        let mut free = 0;
        count!(field in 0, self.fields.len() => { free += self.is_free(field, key, filter) as u32 });
        free
    }

    const fn is_free(&self, index: usize, key: Key, filter: Filter) -> bool {
        let field = &self.fields[index];
        let offers = match filter {
            Filter::Exact => field.key == key,
            Filter::Options => field.payload_key == key,
            Filter::Both => field.key == key || field.payload_key == key,
        };
        offers && !self.taken[index]
    }

    const fn with_key(&self, mut entries: u32, key: Key) -> u32 {
        let mut group = 0;
        while let Some(entry) = take_first(&mut entries) {
            group |= ((self.params[entry].key == key) as u32) << entry;
        }
        group
    }
}

/// Which fields an entry for `T` may bind: those of type `T`, those of type `Option<T>`, or both.
#[derive(Clone, Copy)]
enum Filter {
    Exact,
    Options,
    Both,
}

#[derive(Clone, Copy)]
enum Name<'a> {
    Entry(&'a str),
    Path(&'a str),
    Type(&'a str),
}
