//! Which fields of a model one query, or the rest of a system, reads and writes.

use crate::model::shape::{Kind, SEVERAL, Shape, UNBOUND};
use crate::plan::bind::Binding;
use crate::plan::planner::Plan;
use crate::plan::query::{MAX_ENTRIES, ParamAccess, Role};
use crate::schema::declaration::Model;
use crate::schema::graph::MAX_SHAPES;

/// The entries that share one plan: those of a query, or a system's own parameters.
pub(crate) struct Side {
    /// The query's index among the system's parameters, or `None` for the system's own.
    pub(super) query: Option<usize>,
    entries: &'static [ParamAccess],
    pub(super) bindings: &'static [Binding],
}

/// One parameter's use of one field.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub(super) parameter: usize,
    pub(super) shape: usize,
    pub(super) field: usize,
    pub(super) writes: bool,
    /// Whether the system gets a reference. A `Without` only looks.
    pub(super) is_borrowed: bool,
}

impl Side {
    pub(crate) const fn system(parameters: &'static [ParamAccess], plan: Plan<'static>) -> Self {
        Self::new(None, parameters, plan)
    }

    pub(crate) const fn query(
        parameter: usize,
        entries: &'static [ParamAccess],
        plan: Plan<'static>,
    ) -> Self {
        Self::new(Some(parameter), entries, plan)
    }

    const fn new(
        query: Option<usize>,
        entries: &'static [ParamAccess],
        plan: Plan<'static>,
    ) -> Self {
        // `check::parameters` rejects a longer list.
        let len = if entries.len() < MAX_ENTRIES { entries.len() } else { MAX_ENTRIES };
        Self { query, entries: entries.split_at(len).0, bindings: plan.bindings }
    }

    pub(super) const fn writes(&self) -> bool {
        count!(entry in 0, self.entries.len() => {
            if let (Role::Field, true) = (self.entries[entry].role, self.entries[entry].writes) {
                return true;
            }
        });
        false
    }

    /// How this side uses a field. A write is preferred to a read, and a borrow to a look.
    pub(super) const fn access(&self, model: &Model, shape: usize, field: usize) -> Option<Access> {
        let (binding, declared) = (&self.bindings[shape], &model.shapes[shape].fields[field]);
        let mut found = None;
        count!(entry in 0, self.entries.len() => {
            let (param, bound) = (&self.entries[entry], binding.fields[entry]);
            let is_bound = bound as usize == field;
            let reaches = match param.role {
                Role::Field => binding.matches && is_bound,
                Role::Without if bound == SEVERAL => binding.matches && declared.payload_key == param.key,
                Role::Without => binding.matches && is_bound,
                Role::Owner => {
                    (is_bound || binding.owner_varies && declared.offers(param.key))
                        && self.is_nearest_owner(model, shape, field, entry)
                }
                Role::Provided => binding.matches,
                _ => false,
            };
            let is_borrowed = !matches!(param.role, Role::Without);
            if reaches && (found.is_none() || is_borrowed) {
                let parameter = if let Some(query) = self.query { query } else { entry };
                found = Some(Access { parameter, shape, field, writes: param.writes, is_borrowed });
                if param.writes {
                    return found;
                }
            }
        });
        found
    }

    /// Whether a match below `owner`, and outside its `field`, may have no nearer owner with a
    /// value for the `#[owner]` entry.
    const fn is_nearest_owner(
        &self,
        model: &Model,
        owner: usize,
        field: usize,
        entry: usize,
    ) -> bool {
        let edges = model.shapes[owner].edges;
        count!(edge in 0, edges.len() => {
            if edges[edge].through as usize == field {
                continue;
            }
            let mut search = Search::new(edges[edge].to as usize);
            while let Some(shape) = search.next() {
                let binding = &self.bindings[shape];
                if binding.matches {
                    return true;
                }
                if binding.fields[entry] == UNBOUND || binding.is_in_option(entry) || binding.owner_varies {
                    search.enter(&model.shapes[shape], self.bindings);
                }
            }
        });
        false
    }

    /// The first field that this side writes in a shape itself.
    const fn write_in(&self, model: &Model, shape: usize) -> Option<Access> {
        let binding = &self.bindings[shape];
        count!(entry in 0, self.entries.len() => {
            let (param, field) = (&self.entries[entry], binding.fields[entry]);
            if let (Role::Field, true, ..SEVERAL) = (param.role, param.writes && binding.matches, field) {
                return self.access(model, shape, field as usize);
            }
        });
        None
    }

    /// A field that this side writes in a value of the shape `from`, or in anything that the value
    /// owns. `only_inline` keeps the search to the value's own bytes.
    pub(super) const fn write_within(
        &self,
        model: &Model,
        from: usize,
        only_inline: bool,
    ) -> Option<Access> {
        let mut search = Search::new(from);
        while let Some(shape) = search.next() {
            if let found @ Some(_) = self.write_in(model, shape) {
                return found;
            }
            match model.shapes[shape].kind {
                Kind::Container { access, .. } if only_inline && !access.is_inline => {}
                _ => search.enter(&model.shapes[shape], self.bindings),
            }
        }
        None
    }

    /// A shape that this side matches at or below `from`, which must lead to a match.
    pub(super) const fn match_within(&self, model: &Model, from: usize) -> usize {
        let mut search = Search::new(from);
        while let Some(shape) = search.next() {
            if self.bindings[shape].matches {
                return shape;
            }
            search.enter(&model.shapes[shape], self.bindings);
        }
        unreachable!()
    }

    /// The parameter to blame for visiting a shape: the query, or else one that binds a field there.
    pub(super) const fn visitor_of(&self, shape: usize) -> Option<usize> {
        if self.query.is_some() {
            return self.query;
        }
        count!(entry in 0, self.entries.len() => {
            if let (Role::Field, ..SEVERAL) = (self.entries[entry].role, self.bindings[shape].fields[entry]) {
                return Some(entry);
            }
        });
        None
    }
}

/// A breadth-first search of the shapes that lead to a match.
struct Search {
    seen: [bool; MAX_SHAPES],
    queue: [u16; MAX_SHAPES],
    taken: usize,
    len: usize,
}

impl Search {
    const fn new(from: usize) -> Self {
        let mut search =
            Self { seen: [false; MAX_SHAPES], queue: [0; MAX_SHAPES], taken: 0, len: 1 };
        (search.seen[from], search.queue[0]) = (true, from as u16);
        search
    }

    const fn next(&mut self) -> Option<usize> {
        if self.taken == self.len {
            return None;
        }
        self.taken += 1;
        Some(self.queue[self.taken - 1] as usize)
    }

    const fn enter(&mut self, shape: &Shape, bindings: &[Binding]) {
        count!(edge in 0, shape.edges.len() => {
            let to = shape.edges[edge].to;
            if !self.seen[to as usize] && bindings[to as usize].leads_to_match() {
                (self.seen[to as usize], self.queue[self.len]) = (true, to);
                self.len += 1;
            }
        });
    }
}
