//! The rules that give each entry of a signature one field of a structure.
//!
//! Type decides first, then names. Order and elimination decide only where the entries or the
//! fields have no names, so that no names can disagree.

use super::query::{MAX_ENTRIES, ParamAccess, Role, take_first};
use crate::model::names::{is_name, named_like_type, same_name, without_dimension};
use crate::model::shape::{Field, SEVERAL, Shape, UNBOUND};
use crate::model::type_info::{Key, MASK_BITS};

/// Which field of one shape each entry gets.
#[derive(Clone, Copy)]
pub(crate) struct Binding {
    pub(crate) fields: [u8; MAX_ENTRIES],
    /// The entries whose field is an `Option` that stands in for the type they ask for.
    pub(crate) stand_ins: u32,
    /// Whether the shape itself matches.
    pub(crate) matches: bool,
    /// Whether something that the shape owns may match.
    pub(crate) descends: bool,
    /// Whether `#[owner]` entries depend on which field the match is owned through.
    pub(crate) owner_varies: bool,
}

impl Binding {
    pub(crate) const NONE: Self = Self {
        fields: [UNBOUND; MAX_ENTRIES],
        stand_ins: 0,
        matches: false,
        descends: false,
        owner_varies: false,
    };

    pub(crate) const fn leads_to_match(&self) -> bool {
        self.matches || self.descends
    }

    pub(crate) const fn is_stand_in(&self, entry: usize) -> bool {
        self.stand_ins >> entry & 1 == 1
    }
}

/// Binds entries to distinct fields. Where the choice is ambiguous it still makes one, so that a
/// structure that fails to match for another reason is no error.
pub(crate) struct Binder<'a> {
    fields: &'a [Field],
    field_of_bit: &'a [u8; MASK_BITS],
    wants: &'a [ParamAccess],
    taken: [bool; 256],
    /// The field that is out of reach, or `usize::MAX`.
    excluded: usize,
    pub(crate) binding: Binding,
    pub(crate) bound: u32,
    pub(crate) ambiguous: u32,
}

impl<'a> Binder<'a> {
    pub(crate) const fn new(
        Shape { fields, field_of_bit, .. }: &'a Shape,
        wants: &'a [ParamAccess],
    ) -> Self {
        Self {
            fields,
            field_of_bit,
            wants,
            taken: [false; 256],
            excluded: usize::MAX,
            binding: Binding::NONE,
            bound: 0,
            ambiguous: 0,
        }
    }

    /// Keeps a field out of reach.
    pub(crate) const fn exclude(&mut self, field: usize) {
        (self.taken[field], self.excluded) = (true, field);
    }

    pub(crate) const fn bind(&mut self, required: u32, optional: u32) {
        let (mut left, mut open) = (required | optional, 0);
        while let Some(entry) = take_first(&mut left) {
            let ParamAccess { key, name, .. } = self.wants[entry];
            let mut field = self.field_of_bit[(key % MASK_BITS as Key) as usize];
            if field == UNBOUND || self.names_excluded(key, name) {
                continue;
            }
            let is_required = required >> entry & 1 == 1;
            if is_required && field == SEVERAL {
                field = self.only_candidate(key);
            }
            // The usual case, and much less work for the compiler: one field has the type.
            let index = field as usize;
            if is_required && field < SEVERAL && self.fields[index].key == key && !self.taken[index]
            {
                self.take(entry, index);
            } else {
                open |= 1 << entry;
            }
        }
        if open == 0 {
            return;
        }
        let (required, optional) = (required & open, optional & open);
        self.bind_by_name(required, optional);
        self.pass(required, Some(optional), false);
        self.pass(required, Some(optional), true);
        self.pass(optional, None, false);
        self.pass(optional, None, true);
    }

    /// An entry that names the excluded field means no other.
    const fn names_excluded(&self, key: Key, name: &str) -> bool {
        self.excluded != usize::MAX
            && self.fields[self.excluded].offers(key)
            && same_name(self.fields[self.excluded].name, name)
    }

    /// Optional entries get their namesakes only if that leaves a field for each required entry.
    const fn bind_by_name(&mut self, required: u32, optional: u32) {
        let mut left = required;
        while let Some(entry) = take_first(&mut left) {
            self.take_if_named(entry, Among::Both);
        }
        let mut left = optional;
        while let Some(entry) = take_first(&mut left) {
            let key = self.wants[entry].key;
            let needed = self.with_key(required & !self.bound, key).count_ones();
            if needed == 0 || self.free(key, Among::Both) >= needed + self.namesakes(optional, key)
            {
                self.take_if_named(entry, Among::Both);
            }
        }
    }

    /// `later` is given for required entries: the optional ones that bind after them.
    const fn pass(&mut self, entries: u32, later: Option<u32>, stand_in: bool) {
        let mut left = entries & !self.bound;
        while left != 0 {
            let key = self.wants[left.trailing_zeros() as usize].key;
            let group = self.with_key(left, key);
            left &= !group;
            let later = match later {
                Some(optional) => Some(self.with_key(optional & !self.bound, key)),
                None => None,
            };
            let among = if stand_in { Among::StandIns } else { Among::Exact };
            if self.free(key, among) != 0 {
                self.bind_group(group, later, key, among);
            }
        }
    }

    /// Binds entries that all ask for one type, and that no name has settled yet.
    const fn bind_group(&mut self, group: u32, later: Option<u32>, key: Key, among: Among) {
        let first = group.trailing_zeros() as usize;
        if group.count_ones() == 1
            && let Some(field) = self.only_of_type(key, among)
        {
            return self.take(first, field);
        }

        // Where `compose` brought in a name twice, another entry may have taken one by now.
        let mut left = group;
        while let Some(entry) = take_first(&mut left) {
            self.take_if_named(entry, among);
        }
        let mut waiting = group & !self.bound;
        if waiting == 0 {
            return;
        }
        let named = self.with_name(waiting);
        let names_disagree = named != 0 && self.any_free_field_named(key);

        if (waiting.count_ones() == 1 || !names_disagree)
            && let Some(field) = self.named_like_type(waiting, among)
        {
            self.take(waiting.trailing_zeros() as usize, field);
            waiting &= waiting - 1;
        }

        let (entries, fields) = (waiting.count_ones(), self.free(key, among));
        let optional = if let Some(optional) = later { optional.count_ones() } else { 0 };
        let pair_up = fields == entries
            || fields == entries + optional
            || (fields < entries && later.is_some())
            || self.free(key, Among::Both) == entries;
        if fields != 0 && (names_disagree || !pair_up) {
            self.ambiguous |= if names_disagree { waiting & named } else { waiting };
        }
        count!(field in 0, self.fields.len() => {
            if self.is_free(field, key, among) && let Some(entry) = take_first(&mut waiting) {
                self.take(entry, field);
            }
        });
    }

    const fn take_if_named(&mut self, entry: usize, among: Among) {
        if let Some(field) = self.namesake(entry, among) {
            self.take(entry, field);
        }
    }

    const fn namesake(&self, entry: usize, among: Among) -> Option<usize> {
        let ParamAccess { key, name, .. } = self.wants[entry];
        match self.sole(key, among, Name::Entry(name)) {
            None => self.sole(key, among, Name::Path(name)),
            found => found,
        }
    }

    /// How many of these entries ask for the key, are unbound, and have a free namesake.
    const fn namesakes(&self, entries: u32, key: Key) -> u32 {
        let (mut left, mut found) = (self.with_key(entries & !self.bound, key), 0);
        while let Some(entry) = take_first(&mut left) {
            found += self.namesake(entry, Among::Both).is_some() as u32;
        }
        found
    }

    const fn take(&mut self, entry: usize, field: usize) {
        self.taken[field] = true;
        self.bound |= 1 << entry;
        self.binding.fields[entry] = field as u8;
        self.binding.stand_ins |=
            ((self.fields[field].key != self.wants[entry].key) as u32) << entry;
    }

    /// The free field that is named like the type of these entries.
    const fn named_like_type(&self, entries: u32, among: Among) -> Option<usize> {
        let ParamAccess { key, name, label, role, .. } =
            self.wants[entries.trailing_zeros() as usize];
        match self.sole(key, among, Name::Type(label.name)) {
            // Neither kind of entry can be expected to have the name `transform` itself.
            None if entries.count_ones() == 1
                && (!is_name(name) || matches!(role, Role::Owner)) =>
            {
                self.sole(key, among, Name::Type(without_dimension(label.name)))
            }
            found => found,
        }
    }

    /// The free field with this name, unless `compose` brought in two.
    const fn sole(&self, key: Key, among: Among, name: Name<'_>) -> Option<usize> {
        let mut found = None;
        count!(index in 0, self.fields.len() => {
            let field = &self.fields[index];
            let named = (field.key == key || field.payload_key == key)
                && self.is_free(index, key, among)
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

    /// The structure's only field of the type or, if it has none, its only stand-in. Taken fields
    /// count, so this is never found by elimination.
    const fn only_of_type(&self, key: Key, among: Among) -> Option<usize> {
        let (mut found, counts_stand_ins) = (None, matches!(among, Among::StandIns));
        count!(index in 0, self.fields.len() => {
            let field = &self.fields[index];
            if (field.key == key || (counts_stand_ins && field.payload_key == key))
                && index != self.excluded
                && found.replace(index).is_some()
            {
                return None;
            }
        });
        found
    }

    const fn with_name(&self, mut entries: u32) -> u32 {
        let mut named = 0;
        while let Some(entry) = take_first(&mut entries) {
            named |= (is_name(self.wants[entry].name) as u32) << entry;
        }
        named
    }

    const fn any_free_field_named(&self, key: Key) -> bool {
        count!(index in 0, self.fields.len() => {
            if self.is_free(index, key, Among::Both) && self.fields[index].has_name() {
                return true;
            }
        });
        false
    }

    const fn free(&self, key: Key, among: Among) -> u32 {
        let mut free = 0;
        count!(field in 0, self.fields.len() => { free += self.is_free(field, key, among) as u32 });
        free
    }

    const fn is_free(&self, index: usize, key: Key, among: Among) -> bool {
        let field = &self.fields[index];
        let offers = match among {
            Among::Exact => field.key == key,
            Among::StandIns => field.payload_key == key,
            Among::Both => field.key == key || field.payload_key == key,
        };
        offers && !self.taken[index]
    }

    const fn with_key(&self, mut entries: u32, key: Key) -> u32 {
        let mut group = 0;
        while let Some(entry) = take_first(&mut entries) {
            group |= ((self.wants[entry].key == key) as u32) << entry;
        }
        group
    }
}

/// Which fields are candidates: those of the type, the `Option`s of it, or both.
#[derive(Clone, Copy)]
enum Among {
    Exact,
    StandIns,
    Both,
}

#[derive(Clone, Copy)]
enum Name<'a> {
    Entry(&'a str),
    Path(&'a str),
    Type(&'a str),
}
