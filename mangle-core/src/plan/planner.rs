//! Finds the shapes of a model that match one signature.

use super::bind::{Binder, Binding};
use super::query::{MAX_ENTRIES, ParamAccess, Query, Role, take_first};
use crate::model::shape::{Kind, SEVERAL, Shape, UNBOUND};
use crate::model::type_info::{Key, MASK_BITS, TypeInfo};
use crate::schema::declaration::{Model, confirm};

/// The matches of one signature.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    /// A binding for each shape of the model.
    pub(crate) bindings: &'a [Binding],
    /// The tables whose rows match or may own a match.
    pub(crate) tables: &'a [u16],
    pub(crate) summary: &'a Summary,
}

#[derive(Clone, Copy)]
pub(crate) struct Summary {
    /// For each entry, the type of one field that it binds, for `Plan::confirm` to check.
    bound_types: [Option<&'static TypeInfo>; MAX_ENTRIES],
    bound: u32,
    pub(crate) table_count: usize,
    /// Whether any match is a part, or has an entry for `T` bound to an `Option<T>` field. The
    /// faster *dense* loop (`run/kernel.rs`) handles neither.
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
    /// Panics if a parameter and its field have the same key but different `TypeId`s. `first` is
    /// the entry index of `params[0]`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn confirm(&self, first: usize, params: &[ParamAccess]) {
        count!(index in 0, params.len() => {
            if let Some(bound_type) = self.summary.bound_types[first + index] {
                confirm(bound_type, params[index].ty);
            }
        });
    }
}

/// The planner's scratch data for one shape: two bit sets of `#[owner]` entries.
#[derive(Clone, Copy)]
pub(crate) struct OwnerEntries {
    /// The entries that some owner of the shape has a field for.
    available: u32,
    /// The entries that a match at or below the shape needs from the shape's owners.
    requested: u32,
}

impl OwnerEntries {
    pub(crate) const NONE: Self = Self { available: 0, requested: 0 };
}

/// Computes a plan. Each slice has one element for each shape of the model.
pub(crate) struct Planner<'a> {
    pub(crate) model: &'a Model,
    pub(crate) query: &'a Query,
    pub(crate) bindings: &'a mut [Binding],
    pub(crate) tables: &'a mut [u16],
    pub(crate) scratch: &'a mut [OwnerEntries],
}

impl Planner<'_> {
    pub(crate) const fn run(mut self) -> Summary {
        let mut summary = Summary {
            bound_types: [None; MAX_ENTRIES],
            bound: 0,
            table_count: 0,
            needs_general_loop: false,
            has_parts: false,
            most_columns: 0,
            same_columns: true,
            ambiguity: None,
        };
        if !self.query.per_match || self.model.error.is_some() {
            return summary;
        }
        if self.query.owners != 0 {
            self.find_available_owners();
        }
        let (mut shapes, mask, mut parts_match) = (self.model.shapes, self.query.mask, false);
        let (params, is_simple) = (self.query.entries(), self.query.is_simple());
        while let [shape, rest @ ..] = shapes {
            if shape.mask & mask == mask {
                let index = self.model.shapes.len() - shapes.len();
                // The first match takes the slow path, which also fills in `bound_types`.
                if (is_simple && summary.bound != 0 && self.match_simple(index, shape, params))
                    || self.match_shape(index, shape, &mut summary)
                {
                    if let Kind::Row = shape.kind {
                        self.add_table(index, shape, &mut summary);
                    } else {
                        parts_match = true;
                    }
                }
            }
            shapes = rest;
        }
        if parts_match {
            self.mark_ancestors();
            if self.query.owners != 0 {
                self.bind_owners(&mut summary);
            }
            (summary.needs_general_loop, summary.has_parts, summary.table_count) = (true, true, 0);
            // The loop copies the first table's binding, but that table may only own matches.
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

    const fn add_table(&mut self, index: usize, shape: &Shape, summary: &mut Summary) {
        self.tables[summary.table_count] = index as u16;
        summary.table_count += 1;
        if shape.fields.len() > summary.most_columns {
            summary.most_columns = shape.fields.len();
        }
        if summary.same_columns {
            let (first, this) = (&self.bindings[self.tables[0] as usize], &self.bindings[index]);
            count!(entry in 0, self.query.len => {
                summary.same_columns &= first.fields[entry] == this.fields[entry];
            });
        }
    }

    /// The fast path: each entry is required, and the shape has exactly one field of its type. It
    /// makes no calls, because in const evaluation one call costs as much as this whole function.
    const fn match_simple(
        &mut self,
        index: usize,
        shape: &Shape,
        mut params: &[ParamAccess],
    ) -> bool {
        let (mut binding, mut entry) = (Binding { matches: true, ..Binding::NONE }, 0);
        while let [param, rest @ ..] = params {
            if let Role::Field = param.role {
                let field = shape.field_of_bit[(param.key % MASK_BITS as Key) as usize];
                if field >= SEVERAL || shape.fields[field as usize].key != param.key {
                    return false;
                }
                binding.fields[entry] = field;
            }
            (params, entry) = (rest, entry + 1);
        }
        let (Kind::Row | Kind::Struct | Kind::Variant(_)) = shape.kind else { return false };
        self.bindings[index] = binding;
        true
    }

    const fn match_shape(&mut self, index: usize, shape: &Shape, summary: &mut Summary) -> bool {
        let query = self.query;
        if !shape.can_match()
            || (query.rows_only && !shape.is_row())
            || (query.parts_only && shape.is_row())
            || query.required_owners & !self.scratch[index].available != 0
        {
            return false;
        }
        let mut binder = Binder::new(shape, &query.entries);
        binder.bind(query.required, query.optional);
        if query.required & !binder.bound != 0 {
            return false;
        }
        let mut without = query.without;
        while let Some(entry) = take_first(&mut without) {
            let key = query.entries[entry].key;
            count!(field in 0, shape.fields.len() => {
                if shape.fields[field].key == key {
                    summary.bound_types[entry] = shape.fields[field].ty;
                    return false;
                } else if shape.fields[field].payload_key == key {
                    let bound = &mut binder.binding.fields[entry];
                    *bound = if *bound == UNBOUND { field as u8 } else { SEVERAL };
                    binder.binding.in_options |= 1 << entry;
                    summary.bound_types[entry] = shape.fields[field].payload;
                }
            });
        }
        summary.record(index, &binder, binder.ambiguous);
        summary.needs_general_loop |= binder.binding.in_options != 0;
        self.bindings[index] = Binding { matches: true, ..binder.binding };
        self.scratch[index].requested = query.owners;
        true
    }

    /// Sets `descends` on every shape that may own a match. Owned shapes mostly come after their
    /// owners, so iterating backwards reaches the fixed point in a round or two.
    const fn mark_ancestors(&mut self) {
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

    /// Propagates `available` from owners to the shapes that they own, up to a fixed point.
    const fn find_available_owners(&mut self) {
        let (shapes, mut changed) = (self.model.shapes, true);
        while changed {
            changed = false;
            count!(index in 0, shapes.len() => {
                count!(edge in 0, shapes[index].edges.len() => {
                    let edge = shapes[index].edges[edge];
                    let through = Some(edge.through as usize);
                    let here = owner_fields(&shapes[index], self.query, through).bound;
                    let available = here | self.scratch[index].available;
                    let below = &mut self.scratch[edge.to as usize].available;
                    changed |= available & !*below != 0;
                    *below |= available;
                });
            });
        }
    }

    /// Binds `#[owner]` entries. An ambiguity is an error only in an owner that a match would use.
    const fn bind_owners(&mut self, summary: &mut Summary) {
        let (shapes, mut changed) = (self.model.shapes, true);
        while changed {
            changed = false;
            count!(from_end in 0, shapes.len() => {
                let index = shapes.len() - 1 - from_end;
                count!(edge in 0, shapes[index].edges.len() => {
                    let edge = shapes[index].edges[edge];
                    let requested = self.scratch[edge.to as usize].requested;
                    if requested == 0 {
                        continue;
                    }
                    let binder = owner_fields(&shapes[index], self.query, Some(edge.through as usize));
                    summary.record(index, &binder, binder.ambiguous & requested);
                    let passed_on = requested & !(binder.bound & !binder.binding.in_options);
                    changed |= passed_on & !self.scratch[index].requested != 0;
                    self.scratch[index].requested |= passed_on;
                });
            });
        }
        count!(index in 0, shapes.len() => {
            if self.bindings[index].descends && shapes[index].can_match() {
                let found = owner_fields(&shapes[index], self.query, None);
                summary.record(index, &found, 0);
                self.keep_owner_fields(index, &found.binding);
            }
        });
    }

    /// Stores in a shape's binding the fields that it gives to `#[owner]` entries.
    const fn keep_owner_fields(&mut self, index: usize, found: &Binding) {
        let (shape, binding) = (&self.model.shapes[index], &mut self.bindings[index]);
        binding.in_options |= found.in_options;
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

/// Binds `#[owner]` entries to a shape's fields, except for `through`, which contains the match.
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
    /// Notes the first ambiguity, and the field type of each newly bound entry.
    const fn record(&mut self, index: usize, binder: &Binder<'_>, ambiguous: u32) {
        if ambiguous != 0 && self.ambiguity.is_none() {
            let entry = ambiguous.trailing_zeros() as usize;
            self.ambiguity = Some(Ambiguity { shape: index, entry });
        }
        let mut new = binder.bound & !self.bound;
        self.bound |= new;
        while let Some(entry) = take_first(&mut new) {
            let field = &binder.fields[binder.binding.fields[entry] as usize];
            let in_option = binder.binding.is_in_option(entry);
            self.bound_types[entry] = if in_option { field.payload } else { field.ty };
        }
    }
}
