//! What only Mangle has, beside the same data walked by hand.

use mangle_core::prelude::*;

use super::simple_iter::{self, advance};
use crate::parts::*;
use crate::{Engine, Workload};

const ROWS: usize = 10_000;

components!(Cooldown(f32), Burning(i32));

#[system]
fn cool(cooldown: &mut Cooldown, delta: Delta) {
    *cooldown -= delta.seconds();
}

fn sum_cooldowns<R: Schema>(registry: &mut Registry<R>) -> u64 {
    sum(registry.iter::<&Cooldown>().copied())
}

/// 10,000 ships, each with four turrets in a `Vec`.
pub(super) fn own_vec() -> Workload {
    #[derive(Mangle, Clone)]
    struct Turret(Position, Cooldown);
    #[derive(Mangle)]
    struct Ship(Vec<Turret>);
    #[derive(Schema)]
    #[mangle(types(Ship), systems(cool))]
    struct Game;

    #[inline(always)]
    fn by_hand(ships: &mut impl AsMut<[Ship]>) {
        let delta = Delta::from_seconds(step());
        for ship in ships.as_mut() {
            ship.0.iter_mut().for_each(|turret| cool(&mut turret.1, delta));
        }
    }

    let ships = || things(ROWS).map(|(_, at, ..)| Ship(vec![Turret(at, Cooldown(at.x)); 4]));
    Workload::new("own_vec")
        .mangle(move || registry_of::<Game, _>(ships()), process, sum_cooldowns)
        .by_hand(
            move || Vec::from_iter(ships()),
            by_hand,
            |ships| sum(ships.iter().flat_map(|ship| &ship.0).map(|turret| turret.1.0)),
        )
}

/// `simple_iter`, with the two fields three and four levels of `compose` down.
pub(super) fn deep_compose() -> Workload {
    #[derive(Mangle)]
    struct Place(Position);
    #[derive(Mangle)]
    struct Body(#[mangle(compose)] Place, Velocity);
    #[derive(Mangle)]
    struct Actor(#[mangle(compose)] Body, Rotation);
    #[derive(Mangle)]
    struct Visible(#[mangle(compose)] Actor, Transform);
    #[derive(Mangle)]
    struct Hero(#[mangle(compose)] Visible);
    #[derive(Schema)]
    #[mangle(types(Hero), systems(advance))]
    struct Game;

    let hero = |(transform, position, rotation, velocity)| {
        Hero(Visible(Actor(Body(Place(position), velocity), rotation), transform))
    };
    Workload::new("deep_compose")
        .mangle(move || registry_of::<Game, _>(things(ROWS).map(hero)), process, sum_positions)
        .by_hand(|| Columns::of(things(ROWS)), simple_iter::by_hand, Columns::checksum)
}

/// 10,000 rows, of which a scattered half are burning.
pub(super) fn stand_in() -> Workload {
    #[derive(Mangle)]
    struct Creature(Health, Option<Burning>);
    #[system]
    fn burn(health: &mut Health, burning: &Burning) {
        *health = health.wrapping_sub(*burning);
    }
    #[derive(Schema)]
    #[mangle(types(Creature), systems(burn))]
    struct Game;

    #[inline(always)]
    fn by_hand((healths, states): &mut (Vec<Health>, Vec<Option<Burning>>)) {
        for (health, state) in healths.iter_mut().zip(states) {
            if let Some(burning) = state {
                burn(health, burning);
            }
        }
    }

    let rows = || {
        shuffled(0..ROWS as i32)
            .into_iter()
            .map(|n| (Health(n), (n % 2 == 0).then_some(Burning(n % 7))))
    };
    Workload::new("stand_in")
        .mangle(
            move || registry_of::<Game, _>(rows().map(|(health, state)| Creature(health, state))),
            process,
            |registry| sum(registry.iter::<&Health>().copied()),
        )
        .by_hand(
            move || rows().collect(),
            by_hand,
            |(healths, _)| sum(healths.iter().map(|health| health.0)),
        )
}

/// One tree of 21,845 nodes, with four children to a node.
pub(super) fn tree() -> Workload {
    #[derive(Mangle)]
    struct Node(Cooldown, Vec<Node>);
    #[derive(Schema)]
    #[mangle(types(Node), systems(cool))]
    struct Game;

    fn grow(depth: u8) -> Node {
        let children =
            if depth == 0 { Vec::new() } else { (0..4).map(|_| grow(depth - 1)).collect() };
        Node(Cooldown(depth.into()), children)
    }

    fn by_hand(nodes: &mut [Node], delta: Delta) {
        for Node(cooldown, children) in nodes {
            cool(cooldown, delta);
            if !children.is_empty() {
                by_hand(children, delta);
            }
        }
    }

    fn checksum(Node(cooldown, children): &Node) -> u64 {
        children.iter().map(checksum).fold(sum([cooldown.0]), u64::wrapping_add)
    }

    Workload::new("tree").mangle(|| registry_of::<Game, _>([grow(7)]), process, sum_cooldowns).with(
        Engine::Plain,
        || [grow(7)],
        |roots| by_hand(roots, Delta::from_seconds(step())),
        |[root]| checksum(root),
    )
}
