//! The rules that give each entry of a signature one field of a structure.

use super::label::{Key, MASK_BITS, named_like_type, same_name};
use super::shape::{Field, Shape};
use super::want::{MAX_ENTRIES, Want, take_first};

/// In place of a field's index: there is none.
pub(crate) const UNBOUND: u8 = u8::MAX;

/// In place of a field's index: there are several. A `Without` needs them all to be `None`.
pub(crate) const SEVERAL: u8 = u8::MAX - 1;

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
    wants: &'a [Want],
    taken: [bool; 256],
    pub(crate) binding: Binding,
    pub(crate) bound: u32,
    pub(crate) ambiguous: u32,
}

impl<'a> Binder<'a> {
    pub(crate) const fn new(
        Shape { fields, field_of_bit, .. }: &'a Shape,
        wants: &'a [Want],
    ) -> Self {
        Self {
            fields,
            field_of_bit,
            wants,
            taken: [false; 256],
            binding: Binding::NONE,
            bound: 0,
            ambiguous: 0,
        }
    }

    /// Keeps a field out of reach.
    pub(crate) const fn exclude(&mut self, field: usize) {
        self.taken[field] = true;
    }

    pub(crate) const fn bind(&mut self, required: u32, optional: u32) {
        let mut left = required;
        while let Some(entry) = take_first(&mut left) {
            self.take_if_sole(entry);
        }
        if self.bound == required | optional {
            return;
        }
        self.pass(required, Some(optional), false);
        self.pass(required, Some(optional), true);
        self.pass(optional, None, false);
        self.pass(optional, None, true);
    }

    /// The usual case, and much less work for the compiler: one field has the type.
    const fn take_if_sole(&mut self, entry: usize) {
        let key = self.wants[entry].key;
        let field = self.field_of_bit[(key % MASK_BITS as Key) as usize];
        if field < SEVERAL && self.fields[field as usize].key == key && !self.taken[field as usize]
        {
            self.take(entry, field as usize, false);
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
            self.bind_group(group, later, key, stand_in);
        }
    }

    /// Binds entries that all ask for one type.
    const fn bind_group(&mut self, group: u32, later: Option<u32>, key: Key, stand_in: bool) {
        if self.free(key, stand_in) == 0 {
            return;
        }
        let mut left = group;
        while let Some(entry) = take_first(&mut left) {
            self.take_if_named(entry, stand_in);
        }
        let mut waiting = group & !self.bound;

        // With too few exact fields, an entry named like a stand-in waits for that one.
        let mut left = if stand_in { 0 } else { waiting };
        while let Some(entry) = take_first(&mut left) {
            let name = Name::Entry(self.wants[entry].name);
            if waiting.count_ones() > self.free(key, false) && self.sole(key, true, name).is_some()
            {
                waiting &= !(1 << entry);
            }
        }

        // With fields to spare, one named like an optional entry is no candidate for these.
        let mut left = if let Some(optional) = later { optional } else { 0 };
        let optional = left;
        while let Some(entry) = take_first(&mut left) {
            if self.free(key, stand_in) > waiting.count_ones() {
                self.take_if_named(entry, stand_in);
            }
        }

        if waiting != 0 {
            let entry = waiting.trailing_zeros() as usize;
            if let Some(field) = self.sole(key, stand_in, Name::Type(self.wants[entry].label.name))
            {
                self.take(entry, field, stand_in);
                waiting &= waiting - 1;
            }
        }

        let (entries, fields) = (waiting.count_ones(), self.free(key, stand_in));
        let pair_up = fields == 0
            || fields == entries
            || fields == entries + (optional & !self.bound).count_ones()
            || (fields < entries && later.is_some())
            || (!stand_in && fields + self.free(key, true) == entries);
        if !pair_up {
            self.ambiguous |= waiting;
        }
        count!(field in 0, self.fields.len() => {
            if self.is_free(field, key, stand_in) && let Some(entry) = take_first(&mut waiting) {
                self.take(entry, field, stand_in);
            }
        });
    }

    const fn take_if_named(&mut self, entry: usize, stand_in: bool) {
        let Want { key, name, .. } = self.wants[entry];
        if let Some(field) = self.sole(key, stand_in, Name::Entry(name)) {
            self.take(entry, field, stand_in);
        }
    }

    const fn take(&mut self, entry: usize, field: usize, stand_in: bool) {
        self.taken[field] = true;
        self.bound |= 1 << entry;
        self.binding.fields[entry] = field as u8;
        self.binding.stand_ins |= (stand_in as u32) << entry;
    }

    /// The free field with this name, unless `compose` brought in two.
    const fn sole(&self, key: Key, stand_in: bool, name: Name<'_>) -> Option<usize> {
        let mut found = None;
        count!(field in 0, self.fields.len() => {
            let named = self.is_free(field, key, stand_in) && match name {
                Name::Entry(name) => same_name(self.fields[field].name, name),
                Name::Type(name) => named_like_type(self.fields[field].name, name),
            };
            if named && found.replace(field).is_some() {
                return None;
            }
        });
        found
    }

    const fn free(&self, key: Key, stand_in: bool) -> u32 {
        let mut free = 0;
        count!(field in 0, self.fields.len() => { free += self.is_free(field, key, stand_in) as u32 });
        free
    }

    const fn is_free(&self, index: usize, key: Key, stand_in: bool) -> bool {
        let field = &self.fields[index];
        key == if stand_in { field.payload_key } else { field.key } && !self.taken[index]
    }

    const fn with_key(&self, mut entries: u32, key: Key) -> u32 {
        let mut group = 0;
        while let Some(entry) = take_first(&mut entries) {
            group |= ((self.wants[entry].key == key) as u32) << entry;
        }
        group
    }
}

#[derive(Clone, Copy)]
enum Name<'a> {
    Entry(&'a str),
    Type(&'a str),
}
