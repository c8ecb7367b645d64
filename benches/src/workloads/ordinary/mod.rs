//! Systems as games have them, with branches, lengths and enums, on 10,000 rows. Every engine calls
//! the same functions, on the same components.

const ROWS: usize = 10_000;

/// The same random rows for everyone.
fn rows<Row>(mut row: impl FnMut(&mut fastrand::Rng) -> Row) -> impl ExactSizeIterator<Item = Row> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..ROWS).map(move |_| row(&mut random))
}

/// Defines `with_rivals`, which adds plain loops and the peers to a workload. Each `$system` is one
/// pass over all rows, and gets every component. The optimiser removes those that it doesn't use.
/// gecs needs a different name for the archetype each time.
macro_rules! rivals {
    (
        gecs: $archetype:ident, rows: $rows:expr, checksum: $checksum:expr,
        let $input:pat = $make_input:expr;
        |$a:ident: $A:ident, $b:ident: $B:ident, $c:ident: $C:ident| $($system:expr),+ $(,)?
    ) => {
        #[allow(unused_variables, reason = "few systems take all three components")]
        fn with_rivals(workload: Workload) -> Workload {
            type Columns = (Vec<$A>, Vec<$B>, Vec<$C>);
            let frame = |(a, b, c): &mut Columns| {
                let $input = $make_input;
                $(for (($a, $b), $c) in a.iter_mut().zip(&mut *b).zip(&mut *c) {
                    $system;
                })+
            };
            let checksum = |(a, b, c): &mut Columns| {
                sum(a.iter().zip(&*b).zip(&*c).map(|((a, b), c)| $checksum(a, b, c)))
            };
            let workload = workload.with(crate::Engine::Plain, || $rows.collect(), frame, checksum);
            crate::workloads::and_peers!(workload, add)
        }

        #[cfg(feature = "peers")]
        #[allow(unused_variables, reason = "few systems take all three components")]
        mod peers {
            use gecs::prelude::*;
            use gecs::traits::World;

            use super::*;
            use crate::workloads::peer_worlds::*;

            ecs_world! { ecs_archetype!($archetype, dyn, $A, $B, $C); }

            pub(super) fn add(workload: Workload) -> Workload {
                let gecs = || {
                    let mut world = EcsWorld::default();
                    $rows.for_each(|row| _ = world.create::<$archetype>(row));
                    world
                };
                let gecs_frame = |world: &mut EcsWorld| {
                    let $input = $make_input;
                    $(ecs_iter!(world, |$a: &mut $A, $b: &mut $B, $c: &mut $C| $system);)+
                };
                let gecs_sum = |world: &mut EcsWorld| {
                    let mut values = Vec::new();
                    ecs_iter!(world, |a: &$A, b: &$B, c: &$C| values.push($checksum(a, b, c)));
                    sum(values)
                };
                let hecs_frame = |world: &mut hecs::World| {
                    let $input = $make_input;
                    $(for ($a, $b, $c) in world.query_mut::<(&mut $A, &mut $B, &mut $C)>() {
                        $system;
                    })+
                };
                let hecs_sum = |world: &mut hecs::World| {
                    let rows = world.query_mut::<(&$A, &$B, &$C)>().into_iter();
                    sum(rows.map(|(a, b, c)| $checksum(a, b, c)))
                };
                let bevy = || with_query::<(&mut $A, &mut $B, &mut $C)>(bevy_world($rows));
                workload
                    .with(GECS, gecs, gecs_frame, gecs_sum)
                    .with(HECS, || hecs_world($rows), hecs_frame, hecs_sum)
                    .with(
                        BEVY,
                        bevy,
                        |(world, query)| {
                            let $input = $make_input;
                            $(for (mut a, mut b, mut c) in query.contiguous_iter_mut(world).unwrap() {
                                let rows = a.bypass_change_detection().iter_mut();
                                let rows = rows.zip(b.bypass_change_detection());
                                for (($a, $b), $c) in rows.zip(c.bypass_change_detection()) {
                                    $system;
                                }
                            })+
                        },
                        |(world, query)| sum(query.iter(world).map(|(a, b, c)| $checksum(a, b, c))),
                    )
            }
        }
    };
}

pub(super) mod blast;
pub(super) mod drive;
pub(super) mod homing;
pub(super) mod needs;
pub(super) mod particles;
pub(super) mod steer;
