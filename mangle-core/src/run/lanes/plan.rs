//! Which columns and shared values a lane loop takes, and which entry gets each.

use std::any::TypeId;

use super::preload::Preload;
use crate::model::shape::{Field, SEVERAL, UNBOUND};
use crate::plan::bind::Binding;
use crate::plan::extra::ExtraPlace;
use crate::plan::query::{MAX_ENTRIES, ParamAccess, Role};
use crate::run::bound_system::BoundSystem;
use crate::run::reason::Reason;
use crate::schema::declaration::Model;

/// The most systems in one loop.
pub(crate) const MAX_MEMBERS: usize = 8;
/// The most columns in one loop. More would not stay in registers.
pub(crate) const MAX_COLUMNS: usize = 12;
/// The most parameters for extra data and the event, in all members together.
pub(crate) const MAX_SHARED: usize = 12;
/// The most bytes in a field. Copying a larger field would cost more than lanes gain.
pub(crate) const MAX_FIELD_SIZE: usize = 128;
/// The alignment of the local that a field is copied to.
pub(super) const MAX_FIELD_ALIGN: usize = 64;

/// The plan of a loop over one table. Its *members* all run on one row before any runs on the next.
#[derive(Clone, Copy)]
pub(crate) struct LanePlan {
    /// For each member, a binding whose indices are those of `columns`, and from `MAX_COLUMNS` on
    /// those of `shared`.
    pub(super) bindings: [Binding; MAX_MEMBERS],
    pub(super) member_count: usize,
    pub(super) columns: [Column; MAX_COLUMNS],
    pub(super) column_count: usize,
    pub(super) shared: [SharedValue; MAX_SHARED],
    /// What to read ahead of each shared value. Nothing, unless the value is required.
    pub(super) preloads: [Preload; MAX_SHARED],
    pub(super) shared_count: usize,
    /// Whether a member takes `Live`. The loop itself never skips a row.
    pub(super) needs_live_rows: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Column {
    /// The index in the table. A compiled loop doesn't depend on it, and so fits other tables too.
    pub(super) index: u8,
    pub(super) size: usize,
    pub(super) align: usize,
    /// Whether a member may write the field, if only through a `Cell`.
    pub(super) is_written: bool,
}

/// A value that is the same for every row.
#[derive(Clone, Copy)]
pub(super) enum SharedValue {
    Extra { place: ExtraPlace, is_required: bool },
    Event(TypeId),
}

impl LanePlan {
    pub(crate) const EMPTY: Self = Self {
        bindings: [Binding::NONE; _],
        member_count: 0,
        columns: [Column { index: UNBOUND, size: 0, align: 1, is_written: false }; _],
        column_count: 0,
        shared: [SharedValue::Extra { place: ExtraPlace::Nowhere, is_required: false }; _],
        preloads: [Preload::NONE; _],
        shared_count: 0,
        needs_live_rows: false,
    };

    /// The plan for members that are known to fit one loop. The list may be padded with `None`.
    pub(crate) const fn of(
        mut members: &[Option<&BoundSystem>],
        table: usize,
        model: &Model,
    ) -> Self {
        let mut plan = Self::EMPTY;
        while let [Some(system), rest @ ..] = members {
            let Ok(grown) = plan.with(system, table, model) else { panic!("the members fit") };
            (plan, members) = (grown, rest);
        }
        plan
    }

    /// Adds a row-local system as the last member.
    pub(crate) const fn with(
        mut self,
        system: &BoundSystem,
        table: usize,
        model: &Model,
    ) -> Result<Self, Reason> {
        let (in_table, parameters) = (&system.plan.bindings[table], system.info.parameters);
        if !in_table.matches {
            return Err(Reason::OnlyParts);
        } else if self.member_count == MAX_MEMBERS || parameters.len() > MAX_ENTRIES {
            return Err(Reason::TooManyParameters);
        }
        let mut binding = Binding { matches: true, ..Binding::NONE };
        count!(entry in 0, parameters.len() => {
            let (access, column) = (&parameters[entry], in_table.fields[entry]);
            let added = match access.role {
                Role::Field | Role::Without if column == SEVERAL => Err(Reason::NotPlain(access.name)),
                Role::Field | Role::Without if column != UNBOUND => {
                    binding.in_options |= in_table.in_options & 1 << entry;
                    self.add_column(column, &model.shapes[table].fields[column as usize], access)
                }
                Role::Extra => {
                    let place = system.extras.places[entry];
                    if !access.optional && self.shared_count < MAX_SHARED {
                        self.preloads[self.shared_count] = Preload::of(access.ty, place, model);
                    }
                    self.add_shared(SharedValue::Extra { place, is_required: !access.optional })
                }
                Role::Event(event) => self.add_shared(SharedValue::Event(event)),
                role => {
                    self.needs_live_rows |= matches!(role, Role::Live);
                    continue;
                }
            };
            match added {
                Ok(index) => binding.fields[entry] = index as u8,
                Err(reason) => return Err(reason),
            }
        });
        self.bindings[self.member_count] = binding;
        self.member_count += 1;
        Ok(self)
    }

    const fn add_column(
        &mut self,
        index: u8,
        field: &Field,
        access: &ParamAccess,
    ) -> Result<usize, Reason> {
        let (size, align) = (field.layout.size(), field.layout.align());
        if size > MAX_FIELD_SIZE || align > MAX_FIELD_ALIGN || access.ty.needs_drop {
            return Err(Reason::NotPlain(access.name));
        }
        let mut place = 0;
        while place < self.column_count && self.columns[place].index != index {
            place += 1;
        }
        if place == MAX_COLUMNS {
            return Err(Reason::TooManyParameters);
        }
        let may_write =
            access.writes || matches!(access.role, Role::Field) && !access.ty.traits.is_copy;
        let is_written = may_write || self.columns[place].is_written;
        self.columns[place] = Column { index, size, align, is_written };
        self.column_count += (place == self.column_count) as usize;
        Ok(place)
    }

    const fn add_shared(&mut self, value: SharedValue) -> Result<usize, Reason> {
        if self.shared_count == MAX_SHARED {
            return Err(Reason::TooManyParameters);
        }
        self.shared[self.shared_count] = value;
        self.shared_count += 1;
        Ok(MAX_COLUMNS + self.shared_count - 1)
    }

    /// Whether the last member uses a column that is among the first `count`.
    pub(super) const fn last_uses_any_of(&self, count: usize) -> bool {
        let mut indices: &[u8] = &self.bindings[self.member_count - 1].fields;
        while let [index, rest @ ..] = indices {
            if (*index as usize) < count {
                return true;
            }
            indices = rest;
        }
        false
    }

    /// Whether a loop that was compiled for `other` fits this plan's table. Both plans must have the
    /// same members, so equal bindings mean that the columns have the same types.
    pub(crate) const fn is_like(&self, other: &Self) -> bool {
        count!(member in 0, self.member_count => {
            let (ours, theirs) = (&self.bindings[member], &other.bindings[member]);
            let mut is_same = ours.in_options == theirs.in_options;
            count!(entry in 0, MAX_ENTRIES => { is_same &= ours.fields[entry] == theirs.fields[entry] });
            if !is_same {
                return false;
            }
        });
        true
    }
}
