//! Plans that are computed at run time.
//!
//! A plugin's system that takes a `World<ThePlugin>` is compiled before any game is known, but its
//! look-ups and iterations must see the game's types. Their signatures are planned on first use, by
//! the same planner that otherwise runs at compile time.

use std::cell::OnceCell;

use super::bind::Binding;
use super::check;
use super::planner::{Plan, Planner, Scratch, Summary};
use super::query::{ParamAccess, Request};
use crate::schema::declaration::Model;

/// A cache of plans: a linked list that can grow through a shared reference.
#[derive(Default)]
pub(crate) struct LatePlans(OnceCell<Box<LatePlan>>);

struct LatePlan {
    params: &'static [ParamAccess],
    bindings: Vec<Binding>,
    tables: Vec<u16>,
    summary: Summary,
    rest: LatePlans,
}

impl LatePlans {
    /// Returns a signature's plan, which passed `Plan::confirm`. Always pass the same model.
    #[inline(never)]
    pub(crate) fn get(&self, model: &Model, params: &'static [ParamAccess]) -> Plan<'_> {
        let mut list = self;
        loop {
            let plan = list.0.get_or_init(|| Box::new(LatePlan::new(model, params)));
            if std::ptr::eq(plan.params, params) {
                return plan.borrow();
            }
            list = &plan.rest;
        }
    }
}

impl LatePlan {
    fn new(model: &Model, params: &'static [ParamAccess]) -> Self {
        let shapes = model.shapes.len();
        let (mut bindings, mut tables) = (vec![Binding::NONE; shapes], vec![0; shapes]);
        let (request, scratch) = (&Request::new(params), &mut vec![Scratch::NONE; shapes]);
        let summary =
            Planner { model, request, bindings: &mut bindings, tables: &mut tables, scratch }.run();
        check::signature(model, params, &summary);
        tables.truncate(summary.table_count);
        let plan = Self { params, bindings, tables, summary, rest: LatePlans::default() };
        plan.borrow().confirm(0, params);
        plan
    }

    fn borrow(&self) -> Plan<'_> {
        Plan { bindings: &self.bindings, tables: &self.tables, summary: &self.summary }
    }
}
