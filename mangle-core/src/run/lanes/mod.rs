//! Lane loops: row-local systems compiled so that the optimiser runs many rows at once.
//!
//! A plain loop over `&mut Vec3` rarely vectorises: a write under an `if` must stay conditional, and
//! the coordinates of neighbouring rows lie apart. A lane loop first transposes a few rows of each
//! column into *planes*, with one plane for each 4-byte word of the field. It then copies each row's
//! words into a local, runs the systems on the locals, and writes every word back. So branches
//! become selects, and each vector load reads one word of many rows.
//!
//! The systems see the same values in the same order of operations, so the results are unchanged.
//! Rust values may be moved by copying their bytes, which is all that happens to a field here.

pub(crate) mod bound_loop;
pub(crate) mod fusion;
mod kernel;
pub(crate) mod plan;
mod preload;
mod route;
pub(crate) mod shared;
#[cfg(all(target_arch = "x86_64", not(miri)))]
mod x86;

use std::marker::PhantomData;

use self::bound_loop::{Block, LaneLoop};
use self::kernel::StaticPlan;
use self::plan::LanePlan;
use self::shared::WithShared;
use super::bound_system::BoundSystem;
use super::kernel::{OnBatch, StaticSystem};
use super::reason::Reason;
use crate::api::schema::Schema;
use crate::model::shape::UNBOUND;
use crate::schema::declaration::Model;

/// The rows that are transposed at a time. A lane loop takes only a multiple of this.
pub(crate) const STRIDE: usize = 32;

/// Why this build has no lane loops, if it has none. Unoptimised, they would only cost compile
/// time. Miri checks their aliasing, and so always has them.
pub(crate) const ABSENT: Option<Reason> = if cfg!(miri) {
    None
} else if cfg!(debug_assertions) {
    Some(Reason::DebugBuild)
} else if cfg!(any(target_arch = "x86_64", target_feature = "neon", target_feature = "simd128")) {
    None
} else {
    Some(Reason::NoVectors)
};

/// The most loops for one system. Types need different loops if they differ in which optional
/// entries they have, or in which fields are `Option`s.
const MAX_VARIANTS: usize = 4;

/// The lane loops of one system.
#[derive(Clone, Copy)]
pub(crate) struct SystemLoops {
    /// Runs the system on the row of a batch that is `in_lanes`. Lane loops inline this.
    pub(crate) one_row: OnBatch,
    pub(crate) variants: [Option<LaneLoop>; MAX_VARIANTS],
}

/// The lane loops of `B`, which is `system`.
pub(crate) const fn compile<B: StaticSystem>(
    system: &BoundSystem,
    model: &Model,
) -> Option<SystemLoops> {
    if ABSENT.is_some() || !system.mode.row_local {
        return None;
    }
    let tables = variant_tables(system, model);
    macro_rules! each {
        ($($variant:literal)*) => {
            [$(match tables[$variant] {
                Some(table) => Some(LaneLoop::of::<Alone<B, $variant>>(table)),
                None => None,
            }),*]
        };
    }
    match tables[0] {
        Some(_) => Some(SystemLoops { one_row: kernel::one_row::<B>, variants: each!(0 1 2 3) }),
        None => None,
    }
}

/// The first table that needs each variant of the system's loop.
const fn variant_tables(system: &BoundSystem, model: &Model) -> [Option<u16>; MAX_VARIANTS] {
    let (mut tables, mut patterns, mut len) = ([None; _], [(0, 0); MAX_VARIANTS], 0);
    count!(index in 0, system.plan.tables.len() => {
        let table = system.plan.tables[index];
        let binding = &system.plan.bindings[table as usize];
        let (mut bound, mut is_new) = (0_u32, len < MAX_VARIANTS);
        count!(entry in 0, system.info.parameters.len() => {
            bound |= ((binding.fields[entry] != UNBOUND) as u32) << (entry % 32);
        });
        count!(seen in 0, len => {
            is_new &= patterns[seen].0 != bound || patterns[seen].1 != binding.in_options;
        });
        if is_new && LanePlan::EMPTY.with(system, table as usize, model).is_ok() {
            (tables[len], patterns[len]) = (Some(table), (bound, binding.in_options));
            len += 1;
        }
    });
    tables
}

/// One variant of the loop that has `B` as its only member.
struct Alone<B, const VARIANT: usize>(PhantomData<B>);

#[expect(unsafe_code, reason = "passes on a call to a lane loop")]
impl<B: StaticSystem, const VARIANT: usize> StaticPlan for Alone<B, VARIANT> {
    const SYSTEMS: &'static [Option<&'static BoundSystem>] = &[Some(B::SYSTEM)];
    const PLAN: &'static LanePlan = &{
        let table = B::SYSTEM.kernels.lanes.unwrap().variants[VARIANT].unwrap().table;
        LanePlan::of(Self::SYSTEMS, table as usize, B::Host::MODEL)
    };

    #[inline(always)]
    unsafe fn with_shared<L: WithShared>(block: &Block<'_>) {
        // SAFETY: promised by the caller, and `B` is the only member.
        unsafe { B::with_shared::<L>(block) }
    }
}
