//! Plans that can't be constants.
//!
//! A plugin's system that takes a `World<ThePlugin>` is compiled before any game is known, yet its
//! look-ups and walks must see the game's types. Their signatures are planned on first use, by the
//! same code that the compiler runs for all others.

use std::cell::OnceCell;

use super::bind::Binding;
use super::check;
use super::planner::{Plan, Planner, Reach, Summary};
use super::query::{ParamAccess, Query};
use crate::schema::declaration::Model;

/// A list that grows through a shared reference.
#[derive(Default)]
pub(crate) struct LatePlans(OnceCell<Box<LatePlan>>);

struct LatePlan {
    wants: &'static [ParamAccess],
    bindings: Vec<Binding>,
    tables: Vec<u16>,
    summary: Summary,
    rest: LatePlans,
}

impl LatePlans {
    /// The confirmed plan of a signature. Every call must give the same model.
    #[inline(never)]
    pub(crate) fn get(&self, model: &Model, wants: &'static [ParamAccess]) -> Plan<'_> {
        let mut list = self;
        loop {
            let plan = list.0.get_or_init(|| Box::new(LatePlan::new(model, wants)));
            if std::ptr::eq(plan.wants, wants) {
                return plan.borrow();
            }
            list = &plan.rest;
        }
    }
}

impl LatePlan {
    fn new(model: &Model, wants: &'static [ParamAccess]) -> Self {
        let shapes = model.shapes.len();
        let (mut bindings, mut tables) = (vec![Binding::NONE; shapes], vec![0; shapes]);
        let (query, reach) = (&Query::new(wants), &mut vec![Reach::NONE; shapes]);
        let summary =
            Planner { model, query, bindings: &mut bindings, tables: &mut tables, reach }.run();
        check::signature(model, wants, &summary);
        tables.truncate(summary.table_count);
        let plan = Self { wants, bindings, tables, summary, rest: LatePlans::default() };
        plan.borrow().confirm(0, wants);
        plan
    }

    fn borrow(&self) -> Plan<'_> {
        Plan { bindings: &self.bindings, tables: &self.tables, summary: &self.summary }
    }
}
