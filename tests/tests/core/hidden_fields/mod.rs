//! A write by name keeps what serde skips.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::ops::{Range, RangeFrom};

use mangle_core::Value;
use mangle_core::prelude::*;
use ron::ser::PrettyConfig;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
    Go(Nav),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Flat {
    #[serde(flatten)]
    nav: Nav,
    own: u32,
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
struct Generic<T>(Result<T, ()>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Checked {
    #[serde(deserialize_with = "u32::deserialize")]
    level: u32,
    #[serde(skip)]
    mark: u8,
}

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
    adjacent: [Adjacent; 2],
    generic: Generic<Nav>,
    checked: Checked,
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
        adjacent: [Adjacent::Guard { range: 1, seen: seen() }, Adjacent::Go(nav(23))],
        generic: Generic(Ok(nav(24))),
        checked: Checked { level: 1, mark: 2 },
        flat: Flat { nav: nav(22), own: 1, mark: 3 },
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
        for adjacent in &mut all.adjacent {
            let (Adjacent::Guard { range: it, .. } | Adjacent::Go(Nav { speed: it, .. })) =
                adjacent;
            *it = number;
        }
    },
    |all, number| all.flat.own = number,
    |all, number| all.square = Side { side: number % 1000 + 3 }.into(),
    |all, _| all.one_way.plain ^= 1,
    |all, number| all.generic.0.iter_mut().for_each(|nav| nav.speed = number),
    |all, number| all.checked.level = number,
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

/// Defines `after`, which writes `new` over `old` in a field of the given type.
macro_rules! field_of {
    ($type:ty) => {
        #[derive(Mangle)]
        struct Holder {
            field: $type,
        }

        #[derive(Schema)]
        #[mangle(types(Holder))]
        struct Holders;

        fn after(old: $type, new: &impl Serialize) -> $type {
            let (mut registry, value) = (Registry::<Holders>::default(), Value::of(new).unwrap());
            let row = registry.add(Holder { field: old });
            let write = |mut world: World<Holders>| world.reflect().set_field(row, "field", &value);
            registry.with_world(write).unwrap().unwrap();
            registry.remove(row).unwrap().field
        }
    };
}

// After the macro, which it uses.
mod guards;

#[test]
fn packed_and_zero_sized_values_are_written() {
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[repr(C, packed)]
    struct Packed {
        small: u8,
        large: u64,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Empty {}

    type Odd = (Packed, Vec<Empty>, Box<Empty>, Empty, Nav);
    field_of!(Odd);
    let odd = |small: u8| {
        let empties = (0..small).map(|_| Empty {}).collect();
        (Packed { small, large: small.into() }, empties, Box::new(Empty {}), Empty {}, nav(1))
    };
    assert_eq!(after(odd(2), &odd(3)), odd(3));
}

#[test]
fn a_queue_that_wraps_around_keeps_the_hidden_fields_of_its_aligned_items() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[repr(align(64))]
    struct Aligned {
        nav: Nav,
        text: Box<str>,
        list: Box<[u16]>,
    }

    field_of!(VecDeque<Aligned>);
    let queue = |added: u32| {
        let item = |speed| Aligned {
            nav: Nav { speed: speed + added, ..nav(speed) },
            text: speed.to_string().into(),
            list: [1, 2].into(),
        };
        let mut queue = VecDeque::with_capacity(4);
        queue.extend([3, 4].map(item));
        [2, 1].into_iter().for_each(|speed| queue.push_front(item(speed)));
        assert_eq!(queue.as_slices().1.len(), 2);
        queue
    };
    assert_eq!(after(queue(0), &queue(10)), queue(10));
}
