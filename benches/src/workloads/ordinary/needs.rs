//! Three systems of game rules, on an enum, a struct and an integer: a creature's needs follow from
//! what it does, decide what it does next, and hurt or heal it.

use mangle_core::prelude::*;

use crate::Workload;
use crate::parts::*;

components!(Doing(Activity), Needs(Levels));

#[derive(Clone, Copy, PartialEq)]
#[allow(unreachable_pub, reason = "gecs names its components in public items")]
pub enum Activity {
    Working,
    Eating,
    Sleeping,
}

#[derive(Clone, Copy)]
#[allow(unreachable_pub, reason = "gecs names its components in public items")]
pub struct Levels {
    hunger: f32,
    energy: f32,
}

#[derive(Mangle)]
struct Row(Doing, Needs, Health);

#[system]
fn live(doing: &Doing, needs: &mut Needs, delta: Delta) {
    let (hunger, energy) = match doing {
        Activity::Working => (0.31, -0.23),
        Activity::Eating => (-0.9, -0.05),
        Activity::Sleeping => (0.11, 0.47),
    };
    needs.hunger = (needs.hunger + hunger * delta.seconds()).clamp(0.0, 1.0);
    needs.energy = (needs.energy + energy * delta.seconds()).clamp(0.0, 1.0);
}

#[system]
fn decide(doing: &mut Doing, needs: &Needs) {
    match doing {
        Activity::Working if needs.hunger > 0.8 => *doing = Activity::Eating,
        Activity::Working if needs.energy < 0.2 => *doing = Activity::Sleeping,
        Activity::Eating if needs.hunger < 0.1 => *doing = Activity::Working,
        Activity::Sleeping if needs.energy > 0.9 => *doing = Activity::Working,
        _ => {}
    }
}

#[system]
fn mend(health: &mut Health, doing: &Doing, needs: &Needs) {
    if needs.hunger > 0.7 {
        *health = (*health - 2).max(0);
    } else if *doing == Activity::Sleeping {
        *health = (*health + 1).min(1000);
    }
}

#[derive(Schema)]
#[mangle(types(Row), systems(live, decide, mend))]
struct Game;

fn rows() -> impl ExactSizeIterator<Item = (Doing, Needs, Health)> {
    super::rows(|random| {
        let doing = [Activity::Working, Activity::Eating, Activity::Sleeping][random.usize(..3)];
        let needs = Levels { hunger: random.f32(), energy: random.f32() };
        (Doing(doing), Needs(needs), Health(random.i32(0..1000)))
    })
}

fn checksum(_: &Activity, needs: &Levels, health: &i32) -> Vec3 {
    vec3(needs.hunger, needs.energy, *health as f32)
}

rivals! {
    gecs: NeedsRow, rows: rows(), checksum: checksum,
    let delta = Delta::from_seconds(step());
    |doing: Doing, needs: Needs, health: Health|
        live(doing, needs, delta),
        decide(doing, needs),
        mend(health, doing, needs),
}

pub(in crate::workloads) fn workload() -> Workload {
    with_rivals(Workload::new("needs").mangle(
        || registry_of::<Game, _>(rows().map(|(a, b, c)| Row(a, b, c))),
        process,
        |registry| {
            sum(registry.iter::<(&Doing, &Needs, &Health)>().map(|(a, b, c)| checksum(a, b, c)))
        },
    ))
}
