//! Where in a model one signature matches.

use super::bind::{Binder, Binding};
use super::query::{MAX_ENTRIES, ParamAccess, Query, Role, take_first};
use crate::model::shape::{Kind, Shape};
use crate::model::shape::{SEVERAL, UNBOUND};
use crate::model::type_info::{Key, Label, MASK_BITS};
use crate::schema::declaration::{Model, confirm};

/// The matches of one signature.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    /// One for each shape of the model.
    pub(crate) bindings: &'a [Binding],
    /// The tables in which anything matches.
    pub(crate) tables: &'a [u16],
    pub(crate) summary: &'a Summary,
}

#[derive(Clone, Copy)]
pub(crate) struct Summary {
    /// For each entry, the type of some field that it binds, to confirm its key by.
    witnesses: [Option<&'static Label>; MAX_ENTRIES],
    witnessed: u32,
    pub(crate) table_count: usize,
    /// Whether any match is an owned part or has a stand-in, and so needs the general loop.
    pub(crate) needs_general_loop: bool,
    pub(crate) has_parts: bool,
    /// The most columns that a matching table has.
    pub(crate) most_columns: usize,
    /// Whether all matching tables have each entry in the same column.
    pub(crate) same_columns: bool,
    pub(crate) ambiguity: Option<Ambiguity>,
}

#[derive(Clone, Copy)]
pub(crate) struct Ambiguity {
    pub(crate) shape: usize,
    pub(crate) entry: usize,
}

impl Plan<'_> {
    /// Panics unless the entries from `first` on really have the types of their fields.
    #[inline(always)]
    pub(crate) fn confirm(&self, first: usize, wants: &[ParamAccess]) {
        count!(index in 0, wants.len() => {
            if let Some(witness) = self.summary.witnesses[first + index] {
                confirm(witness, wants[index].label);
            }
        });
    }
}

/// Working room for one shape, while `#[owner]` entries are followed.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    /// The entries that some owner of the shape can serve.
    offered: u32,
    /// The entries that a match in or under the shape seeks above it.
    sought: u32,
}

impl Reach {
    pub(crate) const NONE: Self = Self { offered: 0, sought: 0 };
}

/// Fills slices that are each as long as the model has shapes.
pub(crate) struct Planner<'a> {
    pub(crate) model: &'a Model,
    pub(crate) query: &'a Query,
    pub(crate) bindings: &'a mut [Binding],
    pub(crate) tables: &'a mut [u16],
    pub(crate) reach: &'a mut [Reach],
}

impl Planner<'_> {
    pub(crate) const fn run(mut self) -> Summary {
        let mut summary = Summary {
            witnesses: [None; MAX_ENTRIES],
            witnessed: 0,
            table_count: 0,
            needs_general_loop: false,
            has_parts: false,
            most_columns: 0,
            same_columns: true,
            ambiguity: None,
        };
        if !self.query.per_match || self.model.fault.is_some() {
            return summary;
        }
        if self.query.owners != 0 {
            self.spread_offers();
        }
        let (mut shapes, mask, mut parts_match) = (self.model.shapes, self.query.mask, false);
        let (wants, is_plain) = (self.query.entries(), self.query.is_plain());
        while let [shape, rest @ ..] = shapes {
            if shape.mask & mask == mask {
                let index = self.model.shapes.len() - shapes.len();
                // The first match goes the long way, which also finds the witnesses.
                let quickly =
                    is_plain && summary.witnessed != 0 && self.match_plainly(index, shape, wants);
                if quickly || self.match_shape(index, shape, wants, &mut summary) {
                    if let Kind::Row = shape.kind {
                        self.add_table(index, shape, wants, &mut summary);
                    } else {
                        parts_match = true;
                    }
                }
            }
            shapes = rest;
        }
        if parts_match {
            self.mark_descents();
            if self.query.owners != 0 {
                self.bind_owners(&mut summary);
            }
            (summary.needs_general_loop, summary.has_parts, summary.table_count) = (true, true, 0);
            // The first table may now be one that only owns matches.
            summary.same_columns = false;
            count!(table in 0, self.model.tables.len() => {
                if self.bindings[table].leads_to_match() {
                    self.tables[summary.table_count] = table as u16;
                    summary.table_count += 1;
                }
            });
        }
        summary
    }

    const fn add_table(
        &mut self,
        index: usize,
        shape: &Shape,
        wants: &[ParamAccess],
        summary: &mut Summary,
    ) {
        self.tables[summary.table_count] = index as u16;
        summary.table_count += 1;
        if shape.fields.len() > summary.most_columns {
            summary.most_columns = shape.fields.len();
        }
        if summary.same_columns {
            let (first, this) = (&self.bindings[self.tables[0] as usize], &self.bindings[index]);
            count!(entry in 0, wants.len() => {
                summary.same_columns &= first.fields[entry] == this.fields[entry];
            });
        }
    }

    /// The usual case: each entry is required, and the shape has just one field of its type. This
    /// makes no call, since each costs the compiler as much as all the rest.
    const fn match_plainly(
        &mut self,
        index: usize,
        shape: &Shape,
        mut wants: &[ParamAccess],
    ) -> bool {
        let (mut binding, mut entry) = (Binding { matches: true, ..Binding::NONE }, 0);
        while let [want, rest @ ..] = wants {
            if let Role::Field = want.role {
                let field = shape.field_of_bit[(want.key % MASK_BITS as Key) as usize];
                if field >= SEVERAL || shape.fields[field as usize].key != want.key {
                    return false;
                }
                binding.fields[entry] = field;
            }
            (wants, entry) = (rest, entry + 1);
        }
        let (Kind::Row | Kind::Struct | Kind::Variant(_)) = shape.kind else { return false };
        self.bindings[index] = binding;
        true
    }

    const fn match_shape(
        &mut self,
        index: usize,
        shape: &Shape,
        wants: &[ParamAccess],
        summary: &mut Summary,
    ) -> bool {
        let query = self.query;
        if !shape.can_match()
            || (query.rows_only && !shape.is_row())
            || (query.parts_only && shape.is_row())
            || query.required_owners & !self.reach[index].offered != 0
        {
            return false;
        }
        let mut binder = Binder::new(shape, wants);
        binder.bind(query.required, query.optional);
        if query.required & !binder.bound != 0 {
            return false;
        }
        let mut without = query.without;
        while let Some(entry) = take_first(&mut without) {
            let key = wants[entry].key;
            count!(field in 0, shape.fields.len() => {
                if shape.fields[field].key == key {
                    summary.witnesses[entry] = shape.fields[field].label;
                    return false;
                } else if shape.fields[field].payload_key == key {
                    let bound = &mut binder.binding.fields[entry];
                    *bound = if *bound == UNBOUND { field as u8 } else { SEVERAL };
                    binder.binding.stand_ins |= 1 << entry;
                    summary.witnesses[entry] = shape.fields[field].payload;
                }
            });
        }
        summary.note(index, shape, &binder, binder.ambiguous);
        summary.needs_general_loop |= binder.binding.stand_ins != 0;
        self.bindings[index] = Binding { matches: true, ..binder.binding };
        self.reach[index].sought = query.owners;
        true
    }

    /// Owned shapes mostly follow their owners, so going backwards settles in a round or two.
    const fn mark_descents(&mut self) {
        let (shapes, mut changed) = (self.model.shapes, true);
        while changed {
            changed = false;
            count!(from_end in 0, shapes.len() => {
                let index = shapes.len() - 1 - from_end;
                let mut edges = shapes[index].edges;
                while let [edge, rest @ ..] = edges && !self.bindings[index].descends {
                    if self.bindings[edge.to as usize].leads_to_match() {
                        (self.bindings[index].descends, changed) = (true, true);
                    }
                    edges = rest;
                }
            });
        }
    }

    const fn spread_offers(&mut self) {
        let (shapes, mut changed) = (self.model.shapes, true);
        while changed {
            changed = false;
            count!(index in 0, shapes.len() => {
                count!(edge in 0, shapes[index].edges.len() => {
                    let edge = shapes[index].edges[edge];
                    let through = Some(edge.through as usize);
                    let here = owner_fields(&shapes[index], self.query, through).bound;
                    let offered = here | self.reach[index].offered;
                    let below = &mut self.reach[edge.to as usize].offered;
                    changed |= offered & !*below != 0;
                    *below |= offered;
                });
            });
        }
    }

    /// An ambiguous owner is an error only if some match would get as far as asking it.
    const fn bind_owners(&mut self, summary: &mut Summary) {
        let (shapes, mut changed) = (self.model.shapes, true);
        while changed {
            changed = false;
            count!(from_end in 0, shapes.len() => {
                let index = shapes.len() - 1 - from_end;
                count!(edge in 0, shapes[index].edges.len() => {
                    let edge = shapes[index].edges[edge];
                    let sought = self.reach[edge.to as usize].sought;
                    if sought == 0 {
                        continue;
                    }
                    let binder = owner_fields(&shapes[index], self.query, Some(edge.through as usize));
                    summary.note(index, &shapes[index], &binder, binder.ambiguous & sought);
                    let passed_on = sought & !(binder.bound & !binder.binding.stand_ins);
                    changed |= passed_on & !self.reach[index].sought != 0;
                    self.reach[index].sought |= passed_on;
                });
            });
        }
        count!(index in 0, shapes.len() => {
            if self.bindings[index].descends && shapes[index].can_match() {
                let found = owner_fields(&shapes[index], self.query, None);
                summary.note(index, &shapes[index], &found, 0);
                self.keep_owner_fields(index, &found.binding);
            }
        });
    }

    const fn keep_owner_fields(&mut self, index: usize, found: &Binding) {
        let (shape, binding) = (&self.model.shapes[index], &mut self.bindings[index]);
        binding.stand_ins |= found.stand_ins;
        let mut owners = self.query.owners;
        while let Some(entry) = take_first(&mut owners) {
            binding.fields[entry] = found.fields[entry];
            count!(edge in 0, shape.edges.len() => {
                let through = &shape.fields[shape.edges[edge].through as usize];
                binding.owner_varies |= through.offers(self.query.entries()[entry].key);
            });
        }
    }
}

/// What a shape offers `#[owner]` entries, apart from the field that the match is owned through.
pub(crate) const fn owner_fields<'a>(
    shape: &'a Shape,
    query: &'a Query,
    through: Option<usize>,
) -> Binder<'a> {
    let mut binder = Binder::new(shape, query.entries());
    if shape.can_match() {
        if let Some(field) = through {
            binder.exclude(field);
        }
        binder.bind(0, query.owners);
    }
    binder
}

impl Summary {
    const fn note(&mut self, index: usize, shape: &Shape, binder: &Binder<'_>, ambiguous: u32) {
        if ambiguous != 0 && self.ambiguity.is_none() {
            let entry = ambiguous.trailing_zeros() as usize;
            self.ambiguity = Some(Ambiguity { shape: index, entry });
        }
        let mut new = binder.bound & !self.witnessed;
        self.witnessed |= new;
        while let Some(entry) = take_first(&mut new) {
            let field = &shape.fields[binder.binding.fields[entry] as usize];
            let stand_in = binder.binding.is_stand_in(entry);
            self.witnesses[entry] = if stand_in { field.payload } else { field.label };
        }
    }
}
