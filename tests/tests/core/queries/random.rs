//! Random worlds and random uses of queries, compared with plain vectors.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use super::*;

#[derive(Mangle, Clone, Debug)]
struct Gun {
    health: Health,
}

#[derive(Mangle, Clone, Debug)]
enum Mount {
    Bare,
    Armed(Gun),
    Plated { health: Health },
}

#[derive(Mangle, Clone, Debug)]
struct Ship {
    health: Option<Health>,
    guns: Vec<Gun>,
    mount: Mount,
}

#[derive(Mangle)]
struct Medic {
    health: Health,
    friendly: Friendly,
}

/// Numbers stand for ships, by the order in which they were added.
#[derive(Clone, Debug)]
enum Step {
    Add(Ship),
    Remove(usize),
    Number,
    Double(usize),
    Hit(usize),
    Swap(usize, usize),
    Gather,
}

struct Act(Step, Vec<AnyHandle>);

#[system]
fn act(
    #[event] Act(step, rows): &Act,
    own: &mut Health,
    _: &Friendly,
    mut others: Query<(&mut Health, Without<Friendly>)>,
) {
    let row = |number: usize| rows.get(number).copied().unwrap_or_default();
    match *step {
        Step::Number => {
            let all: Vec<_> = others.iter_mut().collect();
            all.into_iter().zip(1..).for_each(|((health, _), place)| *health += place);
        }
        Step::Double(ship) => others.each_in(row(ship), |(health, _)| *health *= 2),
        Step::Hit(ship) => others.get_mut(row(ship)).into_iter().for_each(|(it, _)| *it -= 7),
        Step::Swap(a, b) => {
            if let Some(((a, _), (b, _))) = others.get_pair_mut(row(a), row(b)) {
                std::mem::swap(a, b);
            }
        }
        Step::Gather => {
            *own = others.len() as i32;
            others.each(|(health, _)| *own ^= *health);
        }
        Step::Add(_) | Step::Remove(_) => {}
    }
}

game!(types(Medic, Ship), systems(act));

/// The ships in the table's order, each with its number.
#[derive(Default)]
struct Model {
    ships: Vec<(usize, Ship)>,
    added: usize,
    medic: i32,
}

impl Model {
    /// The health of the chosen ships, and then that of their parts.
    fn healths(&mut self, only: Option<usize>) -> Vec<&mut i32> {
        let (mut rows, mut parts) = (Vec::new(), Vec::new());
        for (_, ship) in self.ships.iter_mut().filter(|it| only.is_none_or(|only| only == it.0)) {
            rows.extend(&mut ship.health);
            parts.extend(ship.guns.iter_mut().map(|gun| &mut gun.health));
            if let Mount::Armed(Gun { health }) | Mount::Plated { health } = &mut ship.mount {
                parts.push(health);
            }
        }
        rows.into_iter().chain(parts).map(|health| &mut health.0).collect()
    }

    fn own(&mut self, number: usize) -> Option<&mut i32> {
        Some(&mut self.ships.iter_mut().find(|it| it.0 == number)?.1.health.as_mut()?.0)
    }

    fn apply(&mut self, step: Step) {
        match step {
            Step::Add(ship) => {
                self.ships.push((self.added, ship));
                self.added += 1;
            }
            Step::Remove(ship) => {
                if let Some(place) = self.ships.iter().position(|it| it.0 == ship) {
                    self.ships.swap_remove(place);
                }
            }
            Step::Number => self.healths(None).into_iter().zip(1..).for_each(|(it, n)| *it += n),
            Step::Double(ship) => self.healths(Some(ship)).into_iter().for_each(|it| *it *= 2),
            Step::Hit(ship) => self.own(ship).into_iter().for_each(|it| *it -= 7),
            Step::Swap(a, b) => {
                if let (Some(first), Some(second)) = (self.own(a).copied(), self.own(b).copied()) {
                    *self.own(a).unwrap() = second;
                    *self.own(b).unwrap() = first;
                }
            }
            Step::Gather => {
                let all = self.healths(None);
                self.medic = all.iter().fold(all.len() as i32, |total, it| total ^ **it);
            }
        }
    }
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let health = || (0..50).prop_map(Health);
    let gun = || health().prop_map(|health| Gun { health });
    let mount = prop_oneof![
        Just(Mount::Bare),
        gun().prop_map(Mount::Armed),
        health().prop_map(|health| Mount::Plated { health }),
    ];
    let ship = (option::weighted(0.7, health()), vec(gun(), 0..4), mount);
    let number = || 0..5_usize;
    let step = prop_oneof![
        3 => ship.prop_map(|(health, guns, mount)| Step::Add(Ship { health, guns, mount })),
        1 => number().prop_map(Step::Remove),
        1 => Just(Step::Number),
        1 => number().prop_map(Step::Double),
        1 => number().prop_map(Step::Hit),
        1 => (number(), number()).prop_map(|(a, b)| Step::Swap(a, b)),
        1 => Just(Step::Gather),
    ];
    vec(step, 0..20)
}

#[test]
fn queries_agree_with_plain_vectors() {
    for_random(60, steps(), |steps| {
        let (mut registry, mut model) = (Registry::<Game>::default(), Model::default());
        registry.add(Medic { health: Health(0), friendly: Friendly });
        let mut rows: Vec<Handle<Ship>> = Vec::new();
        for step in steps {
            match &step {
                Step::Add(ship) => rows.push(registry.add(ship.clone())),
                Step::Remove(ship) => _ = rows.get(*ship).map(|&row| registry.remove(row)),
                _ => {
                    let rows = rows.iter().map(|&row| row.into()).collect();
                    registry.emit(Act(step.clone(), rows)).unwrap();
                }
            }
            model.apply(step);
            let mut expected = vec![model.medic];
            expected.extend(model.healths(None).into_iter().map(|health| *health));
            assert_eq!(all::<Health>(&registry), expected);
        }
    });
}
