//! A write by name keeps what serde skips.

use std::collections::{BTreeMap, HashMap, VecDeque};

use mangle_core::Value;
use mangle_core::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Nav {
    speed: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    goal: Option<String>,
    #[serde(skip)]
    path: Vec<u8>,
}

fn nav(speed: u32) -> Nav {
    Nav { speed, goal: None, path: vec![speed as u8, 9] }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Plan {
    Rest,
    Go(Nav),
    Chase {
        range: u32,
        #[serde(default, skip_serializing)]
        secret: u8,
        #[serde(skip)]
        seen: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged {
    Guard {
        range: u32,
        #[serde(skip)]
        seen: String,
    },
    Patrol {
        range: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value")]
enum Adjacent {
    Guard {
        range: u32,
        #[serde(skip)]
        seen: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Flat {
    #[serde(flatten)]
    nav: Nav,
    #[serde(skip)]
    mark: u8,
}

/// Its hidden field follows from the visible one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Side")]
struct Square {
    side: u32,
    #[serde(skip)]
    area: u32,
}

#[derive(Deserialize)]
struct Side {
    side: u32,
}

impl From<Side> for Square {
    fn from(Side { side }: Side) -> Self {
        Self { side, area: side * side }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct OneWay {
    #[serde(default, skip_serializing)]
    secret: u8,
    #[serde(skip_deserializing)]
    shown: u8,
    plain: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Tuple(u32, #[serde(skip)] u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct All {
    nav: Nav,
    maybe: Option<Box<Nav>>,
    list: Vec<Nav>,
    queue: VecDeque<Nav>,
    pair: (Tuple, [Nav; 2]),
    hashed: HashMap<String, Nav>,
    sorted: BTreeMap<u8, Vec<Nav>>,
    plans: Vec<Plan>,
    tagged: Option<Tagged>,
    adjacent: Adjacent,
    flat: Flat,
    square: Square,
    one_way: OneWay,
    #[serde(skip)]
    name: String,
}

fn all() -> All {
    let seen = || "hero".to_owned();
    All {
        nav: nav(1),
        maybe: Some(Box::new(nav(2))),
        list: (3..8).map(nav).collect(),
        queue: [nav(8)].into(),
        pair: (Tuple(1, 2), [nav(9), nav(10)]),
        hashed: (11..20).map(|speed| (speed.to_string(), nav(speed))).collect(),
        sorted: [(1, vec![nav(20)])].into(),
        plans: vec![Plan::Go(nav(21)), Plan::Chase { range: 1, secret: 1, seen: seen() }],
        tagged: Some(Tagged::Guard { range: 1, seen: seen() }),
        adjacent: Adjacent::Guard { range: 1, seen: seen() },
        flat: Flat { nav: nav(22), mark: 3 },
        square: Square { side: 2, area: 5 },
        one_way: OneWay { secret: 1, shown: 2, plain: 3 },
        name: "kept".to_owned(),
    }
}

#[derive(Mangle)]
struct Row {
    all: All,
}

#[derive(Mangle, Default, Serialize, Deserialize)]
struct Session {
    score: u32,
    #[serde(skip)]
    log: Vec<u8>,
}

#[derive(Schema)]
#[mangle(types(Row), extra(Session))]
struct Game;

fn written(registry: &mut Registry<Game>, old: All, value: &Value) -> All {
    let row = registry.add(Row { all: old });
    let write = |mut world: World<Game>| world.reflect().set_field(row, "all", value);
    registry.with_world(write).unwrap().unwrap();
    registry.remove(row).unwrap().all
}

fn rebuilt<T: Serialize + DeserializeOwned>(value: &T) -> T {
    Value::of(value).unwrap().to().unwrap()
}

/// Each makes a change that shows through serde. `number` is never the same twice.
const EDITS: &[fn(&mut All, u32)] = &[
    |_, _| {},
    |all, number| all.nav.speed = number,
    |all, _| all.nav.goal = all.nav.goal.is_none().then(|| "home".to_owned()),
    |all, number| all.maybe.iter_mut().for_each(|nav| nav.speed = number),
    |all, number| all.list.iter_mut().step_by(2).for_each(|nav| nav.speed += number),
    |all, number| all.list.insert(0, rebuilt(&nav(number))),
    |all, _| all.list.reverse(),
    |all, _| drop(all.list.drain(..all.list.len().min(1))),
    |all, number| all.queue[0].speed = number,
    |all, number| (all.pair.0.0, all.pair.1[1].speed) = (number, number),
    |all, number| all.hashed.get_mut("12").unwrap().speed = number,
    |all, number| drop(all.hashed.insert(number.to_string(), Nav::default())),
    |all, number| all.sorted.get_mut(&1).unwrap()[0].speed = number,
    |all, number| {
        for plan in &mut all.plans {
            if let Plan::Go(Nav { speed: it, .. }) | Plan::Chase { range: it, .. } = plan {
                *it = number;
            }
        }
    },
    |all, _| all.plans[0] = Plan::Rest,
    |all, number| {
        if let Some(Tagged::Guard { range, .. }) = &mut all.tagged {
            *range = number;
        }
    },
    |all, _| all.tagged = Some(Tagged::Patrol { range: 1 }),
    |all, number| {
        let Adjacent::Guard { range, .. } = &mut all.adjacent;
        *range = number;
    },
    |all, number| all.flat.nav.speed = number,
    |all, number| all.square = Side { side: number % 1000 + 3 }.into(),
    |all, _| all.one_way.plain ^= 1,
];

#[test]
fn a_write_does_what_the_same_assignment_in_rust_does() {
    for (index, edit) in EDITS.iter().enumerate() {
        let mut expected = all();
        edit(&mut expected, 100);
        let value = Value::of(&expected).unwrap();
        assert_eq!(written(&mut Registry::default(), all(), &value), expected, "edit {index}");
    }
}

#[test]
fn so_does_any_series_of_writes() {
    let (mut registry, mut seed) = (Registry::default(), 7_u32);
    let (mut actual, mut expected) = (all(), all());
    for round in 1..200 {
        if round % 20 == 0 {
            (actual, expected) = (all(), all());
        }
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        EDITS[(seed >> 16) as usize % EDITS.len()](&mut expected, round * 1009);
        actual = written(&mut registry, actual, &Value::of(&expected).unwrap());
        assert_eq!(actual, expected, "round {round}");
    }
}

#[test]
fn a_field_that_is_only_read_can_be_given() {
    let mut value = Value::of(&all()).unwrap();
    value.get_mut("one_way").unwrap().insert("secret", 7);
    let after = written(&mut Registry::default(), all(), &value);
    assert_eq!((after.one_way.secret, after.nav), (7, nav(1)));

    let mut value = Value::of(&all()).unwrap();
    value.get_mut("plans").unwrap().as_list_mut().unwrap()[1].insert("secret", 7);
    let after = written(&mut Registry::default(), all(), &value);
    assert!(matches!(after.plans[1], Plan::Chase { secret: 7, .. }));
}

#[test]
fn a_whole_struct_of_extra_data_keeps_its_hidden_fields() {
    let mut registry = Registry::<Game>::new(Session { score: 1, log: vec![4] });
    let value = Value::of(&Session { score: 2, log: Vec::new() }).unwrap();
    let write = |mut world: World<Game>| world.reflect().set_extra("Session", &value);
    registry.with_world(write).unwrap().unwrap();
    assert_eq!((registry.extra().score, &registry.extra().log[..]), (2, &[4][..]));
}
