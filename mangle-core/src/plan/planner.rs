//! Finds the shapes of a model that match one signature.

use super::bind::{Binder, Binding};
use super::query::{MAX_ENTRIES, ParamAccess, Request, Role, take_first};
use crate::handle::MAX_TABLES;
use crate::model::shape::{Kind, SEVERAL, Shape, UNBOUND};
use crate::model::type_info::{Key, MASK_BITS, TypeInfo};
use crate::schema::declaration::{Model, confirm};
use crate::schema::index::{BLOCK_LEN, NO_LINK, OwnerLink};

const NO_SHAPE: usize = usize::MAX;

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
    /// The optional, `#[owner]` and `Provided` entries that no match has a field for. The system's
    /// loops are compiled without them.
    pub(crate) absent: u32,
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

/// The planner's scratch data for one shape.
#[derive(Clone, Copy)]
pub(crate) struct Scratch {
    /// The `#[owner]` entries that some owner of the shape has a field for.
    available: u32,
    /// The `#[owner]` entries that a match at or below the shape needs from the shape's owners.
    requested: u32,
    /// The next shape in the list of those whose owners are yet to be marked.
    next_waiting: usize,
}

impl Scratch {
    pub(crate) const NONE: Self = Self { available: 0, requested: 0, next_waiting: NO_SHAPE };
}

/// Computes a plan. Each slice has one element for each shape of the model.
pub(crate) struct Planner<'a> {
    pub(crate) model: &'a Model,
    pub(crate) request: &'a Request,
    pub(crate) bindings: &'a mut [Binding],
    pub(crate) tables: &'a mut [u16],
    pub(crate) scratch: &'a mut [Scratch],
}

impl Planner<'_> {
    pub(crate) const fn run(mut self) -> Summary {
        let mut summary = Summary {
            bound_types: [None; MAX_ENTRIES],
            bound: 0,
            absent: 0,
            table_count: 0,
            needs_general_loop: false,
            has_parts: false,
            most_columns: 0,
            same_columns: true,
            ambiguity: None,
        };
        if !self.request.per_match || self.model.error.is_some() {
            return summary;
        }
        if self.request.owners != 0 {
            self.find_available_owners();
        }
        let (shapes, params, is_simple) =
            (self.model.shapes, self.request.entries(), self.request.is_simple());
        let (mut last_part, mut has_providers) = (NO_SHAPE, false);
        count!(block in 0, self.model.index.blocks.len() => {
            let mut candidates = self.candidates(block, params);
            while candidates != 0 {
                let index = block * BLOCK_LEN + candidates.trailing_zeros() as usize;
                let shape = &shapes[index];
                candidates &= candidates - 1;
                let is_allowed = match shape.kind {
                    Kind::Row => !self.request.parts_only,
                    _ => !self.request.rows_only,
                };
                if !is_allowed || self.request.required_owners & !self.scratch[index].available != 0 {
                    continue;
                }
                // The first match takes the slow path, which also fills in `bound_types`.
                if (is_simple && summary.bound != 0 && self.match_simple(index, shape, params))
                    || self.match_shape(index, shape, &mut summary)
                {
                    self.scratch[index].requested = self.request.owners;
                    has_providers |= shape.first_provider != UNBOUND;
                    if let Kind::Row = shape.kind {
                        self.add_table(index, shape, &mut summary);
                    } else {
                        (self.scratch[index].next_waiting, last_part) = (last_part, index);
                    }
                }
            }
        });
        if last_part != NO_SHAPE {
            self.mark_ancestors(last_part, &mut summary);
            if self.request.owners != 0 {
                self.bind_owners(&mut summary);
            }
            (summary.needs_general_loop, summary.has_parts) = (true, true);
            // The loop copies the first table's binding, but that table may only own matches.
            summary.same_columns = false;
        }
        summary.absent = (self.request.optional | self.request.owners) & !summary.bound
            | if has_providers { 0 } else { self.request.provided };
        summary
    }

    /// The set of a block's shapes that may have every required field.
    const fn candidates(&self, block: usize, mut params: &[ParamAccess]) -> u128 {
        let left = self.model.shapes.len() - block * BLOCK_LEN;
        let mut shapes = if left < BLOCK_LEN { (1 << left) - 1 } else { u128::MAX };
        while let [param, rest @ ..] = params {
            if let (Role::Field, false) = (param.role, param.optional) {
                shapes &= self.model.index.blocks[block][(param.key % MASK_BITS as Key) as usize];
            }
            params = rest;
        }
        shapes
    }

    const fn add_table(&mut self, index: usize, shape: &Shape, summary: &mut Summary) {
        self.tables[summary.table_count] = index as u16;
        summary.table_count += 1;
        if shape.fields.len() > summary.most_columns {
            summary.most_columns = shape.fields.len();
        }
        if summary.same_columns {
            let (first, this) = (&self.bindings[self.tables[0] as usize], &self.bindings[index]);
            count!(entry in 0, self.request.len => {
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
        let request = self.request;
        if !shape.can_match() {
            return false;
        }
        let mut binder = Binder::new(shape, &request.entries);
        binder.bind(request.required, request.optional);
        if request.required & !binder.bound != 0 {
            return false;
        }
        let mut without = request.without;
        while let Some(entry) = take_first(&mut without) {
            let key = request.entries[entry].key;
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
        true
    }

    /// Sets `descends` on every shape that may own a match, and lists the tables among those shapes.
    /// `waiting` starts the list of the matching parts.
    const fn mark_ancestors(&mut self, mut waiting: usize, summary: &mut Summary) {
        let (Model { index, tables, .. }, mut added) = (self.model, 0);
        let mut new_tables = [0u128; MAX_TABLES / BLOCK_LEN];
        while waiting != NO_SHAPE {
            let mut link = index.first_links[waiting];
            waiting = self.scratch[waiting].next_waiting;
            while link != NO_LINK {
                let OwnerLink { owner, next } = index.links[link];
                let binding = &mut self.bindings[owner];
                if !(binding.matches || binding.descends) {
                    if owner < tables.len() {
                        new_tables[owner / BLOCK_LEN] |= 1 << (owner % BLOCK_LEN);
                        added += 1;
                    } else {
                        (self.scratch[owner].next_waiting, waiting) = (waiting, owner);
                    }
                }
                (binding.descends, link) = (true, next);
            }
        }
        // Merges the new tables into the sorted list, from its end.
        let (mut old, mut block) = (summary.table_count, tables.len() / BLOCK_LEN);
        summary.table_count += added;
        while added != 0 {
            if block == new_tables.len() || new_tables[block] == 0 {
                block -= 1;
                continue;
            }
            let bit = BLOCK_LEN - 1 - new_tables[block].leading_zeros() as usize;
            let table = (block * BLOCK_LEN + bit) as u16;
            while old != 0 && self.tables[old - 1] > table {
                old -= 1;
                self.tables[old + added] = self.tables[old];
            }
            added -= 1;
            self.tables[old + added] = table;
            new_tables[block] ^= 1 << bit;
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
                    if self.scratch[edge.to as usize].available == self.request.owners {
                        continue;
                    }
                    let through = Some(edge.through as usize);
                    let here = owner_fields(&shapes[index], self.request, through).bound;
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
                    let binder = owner_fields(&shapes[index], self.request, Some(edge.through as usize));
                    summary.record(index, &binder, binder.ambiguous & requested);
                    let passed_on = requested & !(binder.bound & !binder.binding.in_options);
                    changed |= passed_on & !self.scratch[index].requested != 0;
                    self.scratch[index].requested |= passed_on;
                });
            });
        }
        count!(index in 0, shapes.len() => {
            if self.bindings[index].descends && shapes[index].can_match() {
                let found = owner_fields(&shapes[index], self.request, None);
                summary.record(index, &found, 0);
                self.keep_owner_fields(index, &found.binding);
            }
        });
    }

    /// Stores in a shape's binding the fields that it gives to `#[owner]` entries.
    const fn keep_owner_fields(&mut self, index: usize, found: &Binding) {
        let (shape, binding) = (&self.model.shapes[index], &mut self.bindings[index]);
        binding.in_options |= found.in_options;
        let mut owners = self.request.owners;
        while let Some(entry) = take_first(&mut owners) {
            binding.fields[entry] = found.fields[entry];
            count!(edge in 0, shape.edges.len() => {
                let through = &shape.fields[shape.edges[edge].through as usize];
                binding.owner_varies |= through.offers(self.request.entries()[entry].key);
            });
        }
    }
}

/// Binds `#[owner]` entries to a shape's fields, except for `through`, which contains the match.
pub(crate) const fn owner_fields<'a>(
    shape: &'a Shape,
    request: &'a Request,
    through: Option<usize>,
) -> Binder<'a> {
    let mut binder = Binder::new(shape, request.entries());
    if shape.can_match() {
        if let Some(field) = through {
            binder.exclude(field);
        }
        binder.bind(0, request.owners);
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
