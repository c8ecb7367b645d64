//! Queries whose matches, or whose systems' matches, are parts.

use super::*;

#[derive(Mangle)]
struct Wheel {
    id: Id,
    health: Health,
}

#[derive(Mangle)]
struct Cart {
    wheels: Vec<Wheel>,
    spares: [Wheel; 1],
    towed: Option<Box<Wheel>>,
}

fn cart() -> Cart {
    let wheel = |id| Wheel { id: Id(id), health: Health(0) };
    Cart { wheels: vec![wheel(1), wheel(2)], spares: [wheel(3)], towed: Some(Box::new(wheel(4))) }
}

#[test]
fn a_part_and_a_query_can_write_different_fields_of_the_same_parts() {
    #[system]
    fn spread(id: &mut Id, mut all: Query<&mut Health>) {
        let all: Vec<_> = all.iter_mut().collect();
        *id *= 10;
        all.into_iter().for_each(|health| *health += *id as i32);
        *id += 1;
    }
    game!(types(Cart), systems(spread));

    let mut registry = Registry::<Game>::default();
    registry.add(cart());
    frame(&mut registry);
    assert_eq!((ids(&registry), all::<Health>(&registry)), (vec![11, 21, 31, 41], vec![100; 4]));
}

#[test]
fn a_detached_part_stays_until_no_query_can_refer_to_it() {
    #[derive(Mangle)]
    struct Purse {
        coins: Vec<Coin>,
    }
    #[derive(Mangle)]
    struct Coin {
        token: Token,
    }
    #[system]
    fn spend(_: &Token, all: Query<&Token>, #[extra] log: &mut Log, mut cx: Context<Game>) {
        let mut tokens = all.iter();
        let first = tokens.next().unwrap();
        cx.detach();
        log.note(*first.number + tokens.map(|token| *token.number).sum::<u32>());
    }
    game!(types(Purse), systems(spend));

    let (mut registry, ledger) = (Registry::<Game>::default(), Ledger::default());
    for numbers in [[1, 2], [10, 20]] {
        registry.add(Purse { coins: numbers.map(|it| Coin { token: ledger.token(it) }).into() });
    }
    assert_eq!(frame(&mut registry), "33 33 30 30");
    assert_eq!(ledger.destroyed(), [1, 2, 10, 20]);
}

#[test]
fn each_lends_matches_that_nest() {
    #[system]
    fn sprout(mut nodes: Query<(&Id, &mut Vec<Node>)>, #[extra] log: &mut Log) {
        log.note(nodes.len());
        nodes.each(|(&id, children)| {
            if id < 3 {
                *children = vec![node(id + 1, []), node(id + 2, [])];
            }
        });
    }
    game!(types(Node), systems(sprout));

    let mut registry = Registry::<Game>::default();
    registry.add(node(1, [node(9, [])]));
    assert_eq!(frame(&mut registry), "2");
    assert_eq!(ids(&registry), [1, 2, 3, 4, 3]);
}

#[test]
fn iter_mut_allows_a_tree_if_the_fields_hold_no_matches() {
    #[system]
    fn reverse(mut all: Query<&mut Id>) {
        let mut all: Vec<_> = all.iter_mut().collect();
        while let [first, .., last] = &mut all[..] {
            std::mem::swap(*first, *last);
            all.pop();
            all.remove(0);
        }
    }
    game!(types(Node), systems(reverse));

    let mut registry = Registry::<Game>::default();
    registry.add(node(1, [node(2, [node(3, [])]), node(4, [])]));
    frame(&mut registry);
    assert_eq!(ids(&registry), [4, 3, 2, 1]);
}

#[test]
fn iter_mut_panics_on_nested_matches_if_a_macro_hides_the_call() {
    macro_rules! iterate {
        ($query:ident . $method:ident ()) => {
            $query.iter_mut().count()
        };
    }
    #[system]
    fn sneak(mut nodes: Query<&mut Vec<Node>>) {
        iterate!(nodes.len());
    }
    game!(types(Node), systems(sneak));

    let mut registry = Registry::<Game>::default();
    assert!(panic_of(|| frame(&mut registry)).contains("because its matches nest"));
}

#[test]
fn an_owners_field_can_be_written_if_a_nearer_owner_always_hides_it() {
    #[derive(Mangle)]
    struct Train {
        health: Health,
        cars: Vec<Car>,
    }
    #[derive(Mangle)]
    struct Car {
        health: Health,
        load: Vec<Thing>,
    }
    #[system]
    fn add_up(_: &Id, #[owner] health: &Health, mut trains: Query<(&mut Health, Root)>) {
        *trains.single_mut().unwrap().0 += health;
    }
    game!(types(Train), systems(add_up));

    let mut registry = Registry::<Game>::default();
    let cars = [1, 10].map(|health| Car { health: Health(health), load: things(0..2) });
    registry.add(Train { health: Health(0), cars: cars.into() });
    frame(&mut registry);
    assert_eq!(all::<Health>(&registry), [22, 1, 10]);
}

#[test]
fn a_receiver_can_replace_the_parts_that_an_event_is_travelling_through() {
    #[derive(Mangle)]
    struct Crate {
        things: Vec<Thing>,
    }
    #[system]
    fn empty(#[event] _: &Ping, mut all: Query<&mut Vec<Thing>>) {
        all.each(|inside| *inside = things(7..9));
    }
    #[system]
    fn send(mut it: Match<&Id, Game>) -> SystemResult {
        if it.fields() == Some(&1) {
            it.emit_up_from_here(Ping)?;
        }
        let id = it.fields().copied();
        it.extra_mut().note(id.unwrap_or(0));
        Ok(())
    }
    game!(types(Crate), systems(send, empty));

    let mut registry = Registry::<Game>::default();
    registry.add(Crate { things: things(1..5) });
    assert_eq!(frame(&mut registry), "7 8");
}
