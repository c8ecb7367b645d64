//! The plans of a system's `Query` parameters, which are computed at compile time.

use std::marker::PhantomData;

use super::bound_system::BoundSystem;
use super::constants::{Compiled, HasAccesses, HasPlan};
use crate::api::schema::Schema;
use crate::plan::clash::{Clash, Nesting, Side};
use crate::plan::planner::Plan;
use crate::plan::query::{MAX_ENTRIES, ParamAccess, Role};
use crate::schema::declaration::Model;

/// One `Query` parameter, bound to a registry's types.
#[derive(Clone, Copy)]
pub(crate) struct BoundQuery {
    pub(crate) entries: &'static [ParamAccess],
    pub(crate) plan: Plan<'static>,
    /// Why the matches can't all be borrowed at once, if they can't.
    pub(crate) nesting: Option<Nesting>,
}

/// All the queries of one system.
pub(crate) struct Queries {
    pub(crate) of_parameter: [Option<BoundQuery>; MAX_ENTRIES],
    /// The first clash among the system's parameters, which `run/check.rs` reports.
    pub(crate) clash: Option<Clash>,
}

impl BoundSystem {
    /// The system's queries, each with its parameter's name.
    pub(crate) fn queries(
        &self,
    ) -> impl Iterator<Item = (&'static str, &'static BoundQuery)> + use<> {
        let bound = self.queries.map_or(&[][..], |queries| &queries.of_parameter);
        let each = self.info.parameters.iter().zip(bound);
        each.filter_map(|(param, query)| Some((param.name, query.as_ref()?)))
    }
}

/// The queries of the system `K` in a registry of `R`.
///
/// The compiler evaluates a function's constants only when the function is called. So a system
/// without queries costs no build time here, and the macro needn't know which types are queries.
pub(super) const fn of<K: HasAccesses, R: Schema>() -> &'static Queries {
    const {
        &{
            let mut of_parameter = [None; MAX_ENTRIES];
            count!(index in 0, K::ACCESSES.len() => {
                if let (Role::Query(entries), ..MAX_ENTRIES) = (K::ACCESSES[index].role, index) {
                    let plan = plan_at::<K, R>(index);
                    let nesting = Nesting::find(R::MODEL, &Side::query(index, entries, plan));
                    of_parameter[index] = Some(BoundQuery { entries, plan, nesting });
                }
            });
            let own = Side::system(K::ACCESSES, plan::<K, R>());
            Queries { clash: first_clash(R::MODEL, &own, &of_parameter), of_parameter }
        }
    }
}

const fn first_clash(model: &Model, own: &Side, queries: &[Option<BoundQuery>]) -> Option<Clash> {
    count!(index in 0, queries.len() => {
        let Some(query) = &queries[index] else { continue };
        let query = Side::query(index, query.entries, query.plan);
        if let clash @ Some(_) = Clash::find(model, own, &query) {
            return clash;
        }
        count!(earlier in 0, index => {
            if let Some(BoundQuery { entries, plan, .. }) = queries[earlier]
                && let clash @ Some(_) = Clash::find(model, &Side::query(earlier, entries, plan), &query)
            {
                return clash;
            }
        });
    });
    None
}

/// The signature of the query that is parameter `INDEX` of the system `K`.
struct QueryAt<K, const INDEX: usize>(PhantomData<K>);

impl<K: HasAccesses, const INDEX: usize> HasAccesses for QueryAt<K, INDEX> {
    const ACCESSES: &'static [ParamAccess] = match K::ACCESSES[INDEX].role {
        Role::Query(entries) => entries,
        _ => &[],
    };
}

const fn plan<Q: HasAccesses, R: Schema>() -> Plan<'static> {
    <<R::Compiled as Compiled>::Planned<Q>>::PLAN
}

const fn plan_at<K: HasAccesses, R: Schema>(index: usize) -> Plan<'static> {
    macro_rules! among {
        ($($each:literal)*) => {
            match index {
                $($each => plan::<QueryAt<K, $each>, R>(),)*
                _ => unreachable!(),
            }
        };
    }
    const { assert!(MAX_ENTRIES == 32) };
    among!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31)
}
