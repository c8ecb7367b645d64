//! The constants in which models, plans and schedules are computed, once for each set of types.

use std::any::Any;
use std::marker::PhantomData;

use super::bound_system::{BoundSystem, Condition, RunMode, SystemInfo, SystemList};
use super::kernel::{IntoKernel, Kernel, Kernels};
use super::schedule::{Schedule, Steps};
use super::state::State;
use crate::api::schema::Schema;
use crate::api::signature::Signature;
use crate::model::identity::Identity;
use crate::plan::bind::Binding;
use crate::plan::check;
use crate::plan::extra::ExtraBinding;
use crate::plan::planner::{OwnerEntries, Plan, Planner, Summary};
use crate::plan::query::{ParamAccess, Query};
use crate::schema::declaration::{Declaration, Model};
use crate::storage::table::Table;

/// A schema's constants. The implementor knows how long their arrays are.
pub trait Compiled {
    /// Its systems.
    const SCHEDULE: &'static Schedule;
    /// Plans `Q` against its types.
    type Planned<Q: HasAccesses>: HasPlan;
    /// An array of its tables.
    type Tables;
    /// An empty state, with this extra data.
    fn new_state(extra: Box<dyn Any>) -> State<Self::Tables>;
    /// Forgets the array's length.
    fn state(state: &State<Self::Tables>) -> &State;
    /// Forgets the array's length.
    fn state_mut(state: &mut State<Self::Tables>) -> &mut State;
}

/// Anything that has entries.
pub trait HasAccesses {
    /// The entries.
    const ACCESSES: &'static [ParamAccess];
}

/// Holds a plan.
pub trait HasPlan {
    /// The plan.
    const PLAN: Plan<'static>;
}

/// Holds a schema's systems, bound to some registry.
pub trait HasSystemList {
    /// The systems.
    const SYSTEM_LIST: &'static SystemList;
}

/// Compiles `R` into arrays of the lengths in its `Counts`.
pub struct Sizes<R, const TABLES: usize, const SHAPES: usize, const STEPS: usize>(PhantomData<R>);

impl<R: Schema, const TABLES: usize, const SHAPES: usize, const STEPS: usize>
    Sizes<R, TABLES, SHAPES, STEPS>
{
    const ORDER: &'static Steps<STEPS> = &Steps::of(<R::SystemList<R>>::SYSTEM_LIST, FILLER);
}

impl<R: Schema, const TABLES: usize, const SHAPES: usize, const STEPS: usize> Compiled
    for Sizes<R, TABLES, SHAPES, STEPS>
{
    const SCHEDULE: &'static Schedule = &Self::ORDER.schedule(<R::SystemList<R>>::SYSTEM_LIST);
    type Planned<Q: HasAccesses> = Planned<R, Q, SHAPES>;
    type Tables = [Table; TABLES];

    fn new_state(extra: Box<dyn Any>) -> State<Self::Tables> {
        State::new(R::MODEL, Self::SCHEDULE, extra)
    }

    #[inline(always)]
    fn state(state: &State<Self::Tables>) -> &State {
        state
    }

    #[inline(always)]
    fn state_mut(state: &mut State<Self::Tables>) -> &mut State {
        state
    }
}

/// The plan of `Q` in `C`.
pub struct Planned<C, Q, const SHAPES: usize>(PhantomData<(C, Q)>);

/// The arrays that a [`Plan`] borrows.
struct Matches<const SHAPES: usize> {
    bindings: [Binding; SHAPES],
    tables: [u16; SHAPES],
    summary: Summary,
}

impl<const SHAPES: usize> Matches<SHAPES> {
    const fn new(model: &Model, wants: &[ParamAccess]) -> Self {
        let (mut bindings, mut tables) = ([Binding::NONE; SHAPES], [0; SHAPES]);
        let planner = Planner {
            model,
            query: &Query::new(wants),
            bindings: &mut bindings,
            tables: &mut tables,
            scratch: &mut [OwnerEntries::NONE; SHAPES],
        };
        let summary = planner.run();
        Self { bindings, tables, summary }
    }

    const fn plan(&self) -> Plan<'_> {
        let tables = self.tables.split_at(self.summary.table_count).0;
        Plan { bindings: &self.bindings, tables, summary: &self.summary }
    }
}

impl<C: Schema, Q: HasAccesses, const SHAPES: usize> Planned<C, Q, SHAPES> {
    const MATCHES: &'static Matches<SHAPES> = &Matches::new(C::MODEL, Q::ACCESSES);
}

impl<C: Schema, Q: HasAccesses, const SHAPES: usize> HasPlan for Planned<C, Q, SHAPES> {
    const PLAN: Plan<'static> = Self::MATCHES.plan();
}

/// A signature that a look-up or a walk asks for.
pub(crate) struct SignatureIn<S, R>(PhantomData<(S, R)>);

impl<S: Signature, R> HasAccesses for SignatureIn<S, R> {
    const ACCESSES: &'static [ParamAccess] = S::ACCESSES;
}

impl<S: Signature, R: Schema> SignatureIn<S, R> {
    pub(crate) const PLAN: Plan<'static> = <<R::Compiled as Compiled>::Planned<Self>>::PLAN;

    /// Named by each public method itself, so that the compiler's note shows the user's call.
    pub(crate) const CHECKED: () = check::signature(R::MODEL, S::ACCESSES, Self::PLAN.summary);
}

/// A type that a method needs to be registered, where no trait bound can say so.
pub(crate) struct Registered<T, R>(PhantomData<(T, R)>);

impl<T: Identity, R: Schema> Registered<T, R> {
    /// Named by each public method itself, so that the compiler's note shows the user's call.
    pub(crate) const CHECKED: () = check::registered(R::MODEL, T::TYPE_INFO);
}

/// The system `K`, which `P` lists, in a registry of `R`.
pub(crate) struct ListedSystem<K, P, R>(PhantomData<(K, P, R)>);

impl<K: Kernel<R>, P, R> HasAccesses for ListedSystem<K, P, R> {
    const ACCESSES: &'static [ParamAccess] = K::INFO.parameters;
}

impl<K: Kernel<R>, P: Schema, R: Schema> ListedSystem<K, P, R> {
    pub(crate) const BOUND: &'static BoundSystem = &{
        let plan = <<R::Compiled as Compiled>::Planned<Self>>::PLAN;
        let system = bind(K::INFO, plan, R::MODEL, P::DECLARATION);
        BoundSystem { kernels: Kernels::of::<Self>(&system, R::MODEL), ..system }
    };
}

const fn bind(
    info: &'static SystemInfo,
    plan: Plan<'static>,
    model: &Model,
    schema: &'static Declaration,
) -> BoundSystem {
    let query = Query::new(info.parameters);
    BoundSystem {
        info,
        mode: RunMode::of(info, &query),
        plan,
        kernels: Kernels::NONE,
        extras: ExtraBinding::new(model, schema, &query),
        condition: match info.when {
            Some(when) => Some(Condition::new(when, model, schema)),
            None => None,
        },
    }
}

const FILLER: &BoundSystem = &{
    const MODEL: &Model = crate::api::schema::NoSchema::MODEL;
    const MATCHES: &Matches<0> = &Matches::new(MODEL, &[]);
    const INFO: &SystemInfo = &SystemInfo {
        name: "",
        type_name: None,
        stage: None,
        event: None,
        parameters: &[],
        when: None,
        optional: true,
        fallible: false,
        parallel: false,
        watched: &[],
        event_vtable: None,
    };
    bind(INFO, MATCHES.plan(), MODEL, MODEL.host)
};

/// The record of the system `S`, which `P` lists, in a registry of `R`.
pub const fn bind_system<S: IntoKernel<P, R, How>, P: Schema, R: Schema, How>()
-> &'static BoundSystem {
    ListedSystem::<S::Kernel, P, R>::BOUND
}
