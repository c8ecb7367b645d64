//! Generic types whose associated constants compute plans and schedules at compile time.

use std::any::Any;
use std::marker::PhantomData;

use super::bound_system::{BoundSystem, Condition, RunMode, SystemInfo, SystemList};
use super::kernel::{IntoKernel, Kernel, Kernels};
use super::lanes::fusion;
use super::queries;
use super::schedule::{Schedule, Steps};
use super::state::State;
use crate::api::schema::{NoSchema, Schema};
use crate::api::signature::Signature;
use crate::model::identity::Identity;
use crate::plan::bind::Binding;
use crate::plan::check;
use crate::plan::extra::ExtraBinding;
use crate::plan::planner::{Plan, Planner, Scratch, Summary};
use crate::plan::query::{ParamAccess, Request};
use crate::schema::declaration::{Declaration, Model};
use crate::storage::table::Table;

/// A schema's compile-time data. The implementor supplies the array lengths.
pub trait Compiled {
    /// Holds the plan of `Q` against the schema's types.
    type Planned<Q: HasAccesses>: HasPlan;
    /// `[Table; N]`, with one table for each registered type.
    type Tables;
    /// An empty state, with this extra data.
    fn new_state(extra: Box<dyn Any>) -> State<Self::Tables>;
    /// Unsizes the array of tables to a slice.
    fn state(state: &State<Self::Tables>) -> &State;
    /// Unsizes the array of tables to a slice.
    fn state_mut(state: &mut State<Self::Tables>) -> &mut State;
}

/// Holds a schema's schedule. It is apart from [`Compiled`], so that an incremental build keeps the
/// plans when a system is added.
pub trait HasSchedule {
    /// The schema's systems, in running order.
    const SCHEDULE: &'static Schedule;
}

/// A system or a signature: something that a plan can be made for.
pub trait HasAccesses {
    /// What each entry accesses.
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

/// Implements `HasSchedule` for `R`. The derive supplies the most steps that there can be.
pub struct Ordered<R, const STEPS: usize>(PhantomData<R>);

impl<R: Schema, const STEPS: usize> Ordered<R, STEPS> {
    const ORDER: &'static Steps<STEPS> = &Steps::of(<R::SystemList<R>>::SYSTEM_LIST, FILLER);
}

impl<R: Schema, const STEPS: usize> HasSchedule for Ordered<R, STEPS> {
    const SCHEDULE: &'static Schedule = &Self::ORDER.schedule(<R::SystemList<R>>::SYSTEM_LIST);
}

/// Implements `Compiled` for `R`. The derive supplies the numbers of tables and shapes.
pub struct Sizes<R, const TABLES: usize, const SHAPES: usize>(PhantomData<R>);

impl<R: Schema, const TABLES: usize, const SHAPES: usize> Compiled for Sizes<R, TABLES, SHAPES> {
    type Planned<Q: HasAccesses> = Planned<R, Q, SHAPES>;
    type Tables = [Table; TABLES];

    fn new_state(extra: Box<dyn Any>) -> State<Self::Tables> {
        State::new(R::MODEL, <R::Order>::SCHEDULE, const { &fusion::of_schema::<R>() }, extra)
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

/// The plan of `Q` against the types of the schema `C`.
pub struct Planned<C, Q, const SHAPES: usize>(PhantomData<(C, Q)>);

/// The arrays that a [`Plan`] borrows.
struct Matches<const SHAPES: usize> {
    bindings: [Binding; SHAPES],
    tables: [u16; SHAPES],
    summary: Summary,
}

impl<const SHAPES: usize> Matches<SHAPES> {
    const fn new(model: &Model, accesses: &[ParamAccess]) -> Self {
        let (mut bindings, mut tables) = ([Binding::NONE; SHAPES], [0; SHAPES]);
        let planner = Planner {
            model,
            request: &Request::new(accesses),
            bindings: &mut bindings,
            tables: &mut tables,
            scratch: &mut [Scratch::NONE; SHAPES],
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

/// The signature `S` of a look-up or a walk, in the schema `R`.
pub(crate) struct SignatureIn<S, R>(PhantomData<(S, R)>);

impl<S: Signature, R> HasAccesses for SignatureIn<S, R> {
    const ACCESSES: &'static [ParamAccess] = S::ACCESSES;
}

impl<S: Signature, R: Schema> SignatureIn<S, R> {
    pub(crate) const PLAN: Plan<'static> = <<R::Compiled as Compiled>::Planned<Self>>::PLAN;

    /// Each public method evaluates this itself, so that a compile error points at the user's call.
    pub(crate) const CHECKED: () = check::signature(R::MODEL, S::ACCESSES, Self::PLAN.summary);
}

/// Checks that `R` registers `T`, for methods that can't require it with a trait bound.
pub(crate) struct Registered<T, R>(PhantomData<(T, R)>);

impl<T: Identity, R: Schema> Registered<T, R> {
    /// Each public method evaluates this itself, so that a compile error points at the user's call.
    pub(crate) const CHECKED: () = check::registered(R::MODEL, T::TYPE_INFO);
}

/// The system `K`, which `P` lists, in a registry of `R`.
pub(super) struct ListedSystem<K, P, R>(PhantomData<(K, P, R)>);

impl<K: Kernel<R>, P, R> HasAccesses for ListedSystem<K, P, R> {
    const ACCESSES: &'static [ParamAccess] = K::INFO.parameters;
}

impl<K: Kernel<R>, P: Schema, R: Schema> ListedSystem<K, P, R> {
    pub(super) const BOUND: &'static BoundSystem = &{
        let plan = <<R::Compiled as Compiled>::Planned<Self>>::PLAN;
        let mut system = bind(K::INFO, plan, R::MODEL, P::DECLARATION);
        if system.mode.has_query {
            system.queries = Some(queries::of::<Self, R>());
        }
        BoundSystem { kernels: Kernels::of::<Self>(&system, R::MODEL), ..system }
    };
}

const fn bind(
    info: &'static SystemInfo,
    plan: Plan<'static>,
    model: &Model,
    schema: &'static Declaration,
) -> BoundSystem {
    let request = Request::new(info.parameters);
    BoundSystem {
        info,
        mode: RunMode::of(info, &request),
        plan,
        queries: None,
        kernels: Kernels::NONE,
        extras: ExtraBinding::new(model, schema, &request),
        condition: match info.when {
            Some(when) => Some(Condition::new(when, model, schema)),
            None => None,
        },
        state_condition: match info.state {
            Some(when) => Some(Condition::new(when, model, schema)),
            None => None,
        },
    }
}

/// Fills the unused elements of `Steps`.
const FILLER: &BoundSystem = &{
    const MODEL: &Model = NoSchema::MODEL;
    const MATCHES: &Matches<0> = &Matches::new(MODEL, &[]);
    bind(&SystemInfo::BLANK, MATCHES.plan(), MODEL, MODEL.host)
};

/// Binds the system `S`, which `P` lists, to a registry of `R`.
pub const fn bind_system<S: IntoKernel<P, R, How>, P: Schema, R: Schema, How>()
-> &'static BoundSystem {
    ListedSystem::<S::Kernel, P, R>::BOUND
}
