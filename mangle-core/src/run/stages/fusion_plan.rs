//! Decides which consecutive systems are fused into one loop over a table.

use crate::model::shape::{Field, UNBOUND};
use crate::plan::query::Role;
use crate::run::bound_system::BoundSystem;
use crate::run::schedule::Step;
use crate::schema::declaration::Model;

/// The most fused loops in a stage. Each adds to the compile time.
pub(super) const MAX_FUSIONS: usize = 16;
/// The most systems in one fused loop.
pub(super) const MAX_MEMBERS: usize = 8;
/// The most columns in one fused loop. More would not stay in registers.
pub(super) const MAX_COLUMNS: usize = 12;
/// Bounds the search, so that a huge schema stays within the compiler's const-evaluation limit.
const MAX_PROBES: usize = 20_000;

/// Systems (the *members*) that all run on one row before any runs on the next. Each writes only
/// its current row: see `RunMode::row_local`.
#[derive(Clone, Copy)]
pub(super) struct Fusion {
    /// The index in the stage at which the members' group starts: see `Step::group`.
    pub(crate) group: usize,
    pub(crate) table: usize,
    /// Bit set of the members, by index in the group. The steps between them skip this table.
    pub(crate) set: u64,
    pub(crate) members: [Option<&'static BoundSystem>; MAX_MEMBERS],
    /// The distinct columns that the members bind.
    pub(crate) columns: [Option<u8>; MAX_COLUMNS],
}

/// Whether a row-local system matches the table's rows and none of their parts, and binds only
/// scalar fields (no larger than their alignment), none inside an `Option`. With other fields, such
/// as a `Vec3`, a fused loop vectorises worse than separate loops.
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
pub(super) const fn of_stage(steps: &[Step], model: &Model) -> [Option<Fusion>; MAX_FUSIONS] {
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

/// Whether a step is already in a fusion for this table.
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
    /// Fuses as many steps as possible, from `first` on. Returns `None` if that is fewer than two.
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

    /// Adds a system, unless it doesn't fit or shares no column with the members.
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
