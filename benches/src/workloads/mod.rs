//! One module for each workload. Its `peers` module has the other engines' versions.

mod add_remove;
mod chain;
mod churn;
mod events;
mod frag_iter;
mod frame;
mod heavy_compute;
mod many_systems;
mod ordinary;
#[cfg(feature = "peers")]
mod peer_worlds;
mod random_access;
mod schedule;
mod simple_insert;
pub(crate) mod simple_iter;
mod structures;

use crate::Workload;

/// Every workload, in the order of the report.
pub fn all() -> Vec<Workload> {
    vec![
        frame::workload().aim_by_width(4.0, 3.0),
        ordinary::steer::workload().aim_by_width(5.0, 2.5),
        ordinary::particles::workload().aim_by_width(5.0, 2.5),
        ordinary::needs::workload().aim_by_width(5.0, 2.5),
        ordinary::blast::workload().aim_by_width(5.0, 2.5),
        ordinary::drive::workload(),
        ordinary::homing::workload(),
        chain::workload("10k", 10_000).aim_by_width(5.0, 2.5),
        chain::workload("1m", 1_000_000).aim_by_width(3.0, 2.0),
        simple_iter::workload("10k", 10_000).aim(2.3, None),
        simple_iter::workload("1m", 1_000_000).aim(1.25, None),
        simple_insert::workload().aim(1.2, None),
        frag_iter::workload().aim(1.0, None),
        schedule::workload().aim(1.2, None),
        heavy_compute::workload().aim(0.97, None),
        heavy_compute::threads().aim(1.7, None),
        churn::workload().aim(1.1, None),
        add_remove::workload().aim(5.0, None),
        random_access::workload().aim(1.0, None),
        events::broadcast().aim(1.0, None),
        events::targeted().aim(8.0, Some("bevy_ecs")),
        many_systems::workload().aim(10.0, None),
        structures::own_vec(),
        structures::deep_compose(),
        structures::stand_in(),
        structures::tree(),
        chain::scalars("10k", 10_000),
        chain::scalars("1m", 1_000_000),
    ]
}

/// Ends a workload's function, with the peers' versions added if they are built.
macro_rules! and_peers {
    ($workload:expr, $add:ident $(, $argument:expr)*) => {{
        let workload = $workload;
        #[cfg(feature = "peers")]
        let workload = peers::$add(workload $(, $argument)*);
        workload
    }};
}
use and_peers;
