//! Which neighbouring systems share one loop over a table.

use crate::model::shape::Field;
use crate::model::shape::UNBOUND;
use crate::plan::query::Role;
use crate::run::bound_system::BoundSystem;
use crate::run::schedule::Step;
use crate::schema::declaration::Model;

/// Each is one more loop to compile.
pub(crate) const MAX_FUSIONS: usize = 16;
pub(crate) const MAX_MEMBERS: usize = 8;
/// More would not stay in registers.
pub(crate) const MAX_COLUMNS: usize = 12;
/// Keeps a huge schema inside the compiler's limit for one constant.
const MAX_PROBES: usize = 20_000;

/// Row-local systems that are run on one row after another, instead of one system after another.
#[derive(Clone, Copy)]
pub(crate) struct Fusion {
    /// Where its group begins in the stage.
    pub(crate) group: usize,
    pub(crate) table: usize,
    /// Its steps, as a set of places in the group. None between them reaches the table.
    pub(crate) set: u64,
    pub(crate) members: [Option<&'static BoundSystem>; MAX_MEMBERS],
    /// The distinct columns that they bind.
    pub(crate) columns: [Option<u8>; MAX_COLUMNS],
}

/// Whether a system binds only fields that fill their column as a vector register would be filled.
/// Where one doesn't, as with a `Vec3`, a shared loop vectorises worse than the separate ones.
pub(crate) const fn is_fusable(system: &BoundSystem, table: usize, fields: &[Field]) -> bool {
    let binding = &system.plan.bindings[table];
    if !system.mode.row_local || !binding.matches || binding.descends || binding.in_options != 0 {
        return false;
    }
    count!(entry in 0, system.info.parameters.len() => {
        if let Some(column) = column_of(system, table, entry) {
            let layout = fields[column as usize].layout;
            if layout.size() > layout.align() {
                return false;
            }
        }
    });
    true
}

const fn column_of(system: &BoundSystem, table: usize, entry: usize) -> Option<u8> {
    match (system.info.parameters[entry].role, system.plan.bindings[table].fields[entry]) {
        (Role::Field, column) if column != UNBOUND => Some(column),
        _ => None,
    }
}

/// The fusions of a stage, in the order of their first steps.
pub(crate) const fn of_stage(steps: &[Step], model: &Model) -> [Option<Fusion>; MAX_FUSIONS] {
    let (mut found, mut len, mut probes) = ([None; MAX_FUSIONS], 0, 0);
    let mut start = 0;
    while start < steps.len() {
        let size = if steps[start].group > 1 { steps[start].group } else { 1 };
        let group = steps.split_at(start).1.split_at(size).0;
        count!(first in 0, size - 1 => {
            let system = group[first].system;
            let tables = if system.kernels.fusable.is_some() { system.plan.tables } else { &[] };
            count!(index in 0, tables.len() => {
                probes += size - first;
                if len == MAX_FUSIONS || probes > MAX_PROBES {
                    return found;
                }
                let table = tables[index] as usize;
                if !is_taken(&found, start, table, first) {
                    found[len] = Fusion::grow(group, start, first, table, model);
                    len += found[len].is_some() as usize;
                }
            });
        });
        start += size;
    }
    found
}

const fn is_taken(mut found: &[Option<Fusion>], group: usize, table: usize, step: usize) -> bool {
    while let [Some(fusion), rest @ ..] = found {
        if fusion.group == group && fusion.table == table && fusion.set >> step & 1 == 1 {
            return true;
        }
        found = rest;
    }
    false
}

impl Fusion {
    const fn grow(
        steps: &[Step],
        group: usize,
        first: usize,
        table: usize,
        model: &Model,
    ) -> Option<Self> {
        let mut this =
            Self { group, table, set: 0, members: [None; MAX_MEMBERS], columns: [None; _] };
        count!(index in first, steps.len() => {
            let system = steps[index].system;
            if system.plan.bindings[table].leads_to_match() {
                match this.with(system, model.shapes[table].fields) {
                    Some(grown) => this = Self { set: this.set | 1 << index, ..grown },
                    None => break,
                }
            }
        });
        if this.set.count_ones() > 1 { Some(this) } else { None }
    }

    /// A system that shares no column with the others has nothing to gain from joining them.
    const fn with(mut self, system: &'static BoundSystem, fields: &[Field]) -> Option<Self> {
        let members = self.set.count_ones() as usize;
        if members == MAX_MEMBERS
            || system.kernels.fusable.is_none()
            || !is_fusable(system, self.table, fields)
        {
            return None;
        }
        let mut shares = members == 0;
        count!(entry in 0, system.info.parameters.len() => {
            let Some(column) = column_of(system, self.table, entry) else { continue };
            let mut free: &mut [Option<u8>] = &mut self.columns;
            loop {
                match free {
                    [] => return None,
                    [Some(held), ..] if *held == column => break shares = true,
                    [Some(_), rest @ ..] => free = rest,
                    [place @ None, ..] => break *place = Some(column),
                }
            }
        });
        self.members[members] = Some(system);
        if shares { Some(self) } else { None }
    }
}
