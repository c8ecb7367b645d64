//! What a type's values may be, and the plain ones that are made for it.

use std::collections::BTreeMap;
use std::num::NonZeroU8;

use mangle_core::prelude::*;
use mangle_core::{Reflect, Value, ValueForm, ValueType};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Alias, Serialize, Deserialize)]
struct Health(i16);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Order {
    Both(Box<Order>, Box<Order>),
    Go { to: Vec2, hurry: Option<f64> },
    Say(String),
    Wait,
}

#[derive(Mangle, Serialize, Deserialize)]
struct Ship {
    health: Health,
    #[serde(default = "seven")]
    crew: u8,
    turn: Quat,
    leader: Option<Handle<Ship>>,
    target: AnyHandle,
}

fn seven() -> u8 {
    7
}

#[derive(Mangle, Serialize, Deserialize)]
struct Buoy(f32);

impl Default for Buoy {
    fn default() -> Self {
        Self(2.5)
    }
}

struct Secret;

#[derive(Mangle)]
struct Vault {
    _secret: Secret,
}

#[derive(Mangle, Default)]
struct Session {
    scores: Vec<u32>,
}

#[derive(Schema)]
#[mangle(types(Ship, Buoy, Vault), extra(Session))]
struct Game;

fn reflect(check: impl FnOnce(&mut Reflect<'_>)) -> Registry<Game> {
    let mut registry = Registry::<Game>::default();
    registry.with_world(|mut world: World<Game>| check(&mut world.reflect())).unwrap();
    registry
}

fn blank<T: DeserializeOwned + 'static>() -> T {
    ValueType::of::<T>().blank().unwrap().to().unwrap()
}

#[test]
fn fields_of_rows_and_extra_data_say_what_they_hold() {
    reflect(|world| {
        let kind = |field| world.field_type("Ship", field).unwrap();
        assert_eq!(kind("health").form(), ValueForm::Int { min: -32768, max: 32767 });
        assert_eq!((kind("turn").form(), kind("turn").name()), (ValueForm::Tuple(4), Some("Quat")));
        let leader = kind("leader").item(0);
        assert_eq!((leader.form(), leader.name()), (ValueForm::Handle, Some("Ship")));
        assert_eq!((kind("target").form(), kind("target").name()), (ValueForm::Handle, None));

        let score = world.field_type("Session", "scores").unwrap().item(9);
        assert_eq!(score.form(), ValueForm::Int { min: 0, max: u32::MAX.into() });

        let error = |ty, field| world.field_type(ty, field).unwrap_err().to_string();
        assert_eq!(error("Ship", "crow"), "Ship: unknown field `crow`; did you mean `crew`?");
        let expected = "Vault._secret: its type doesn't implement `Deserialize`";
        assert_eq!(error("Vault", "_secret"), expected);
    });
}

#[test]
fn a_type_that_contains_itself_is_seen_to_any_depth() {
    let mut order = ValueType::of::<Order>();
    for _ in 0..10 {
        order = order.field("Both").item(1);
    }
    assert_eq!(order.form(), ValueForm::Enum(&["Both", "Go", "Say", "Wait"]));
    assert_eq!(order.field("Go").form(), ValueForm::Struct(&["to", "hurry"]));
    assert_eq!(order.field("Go").field("hurry").item(0).form(), ValueForm::F64);
    assert_eq!(order.field("Say").form(), ValueForm::String);
    assert_eq!(order.field("Wait").form(), ValueForm::Unit);
    assert_eq!(order.field("Flee").form(), ValueForm::Any);
    assert!(matches!(blank::<Order>(), Order::Both(..)));
}

#[test]
fn maps_and_tuples_are_seen_past_what_comes_first() {
    let map = ValueType::of::<BTreeMap<NonZeroU8, (Order, char, bool)>>();
    assert_eq!(map.key().form(), ValueForm::Int { min: 0, max: 255 });
    assert_eq!(map.item(0).item(2).form(), ValueForm::Bool);
    assert_eq!(map.item(0).item(3).form(), ValueForm::Any);
}

#[test]
fn a_blank_row_has_its_defaults_and_otherwise_zeros() {
    let mut rows = Vec::new();
    let mut registry = reflect(|world| {
        for name in ["Ship", "Buoy"] {
            let value = world.blank(name).unwrap();
            rows.push(world.append_deferred(name, &value).unwrap());
        }
        let error = world.blank("Vault").unwrap_err().to_string();
        assert_eq!(error, "Vault: its type doesn't implement `Deserialize`");
    });
    let read = |mut world: World<Game>| {
        let world = world.reflect();
        let ship = ["health", "crew", "turn", "leader"].map(|it| world.field(rows[0], it).unwrap());
        assert_eq!(Value::List(ship.into()).to_string(), "[0, 7, [0.0, 0.0, 0.0, 1.0], None]");
        assert_eq!(world.field(rows[1], "0").unwrap(), Value::F32(2.5));
    };
    registry.with_world(read).unwrap();
}

#[derive(Deserialize)]
struct GridForm {
    size: f32,
    file: Option<String>,
    points: Option<UVec2>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(try_from = "GridForm")]
struct Grid(f32, UVec2);

impl TryFrom<GridForm> for Grid {
    type Error = &'static str;

    fn try_from(form: GridForm) -> Result<Self, Self::Error> {
        let points = form.points.filter(|it| it.min_element() > 1 && form.file.is_none());
        points.map(|points| Self(form.size, points)).ok_or("a grid needs points")
    }
}

#[test]
fn a_type_that_refuses_zeros_gets_more_and_its_neighbours_do_not() {
    assert_eq!(blank::<(u8, NonZeroU8, Grid)>(), (0, NonZeroU8::MIN, Grid(2.0, uvec2(2, 2))));
}

#[test]
fn flattened_and_untagged_types_are_seen_as_far_as_they_allow() {
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(untagged)]
    enum Loose {
        Word(String),
        Words(Vec<String>),
    }
    #[derive(Debug, Default, PartialEq, Deserialize)]
    struct Inner {
        name: String,
        is_on: bool,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Outer {
        at: Vec2,
        loose: Loose,
        #[serde(flatten)]
        inner: Inner,
    }
    let outer = ValueType::of::<Outer>();
    assert_eq!((outer.form(), outer.field("loose").form()), (ValueForm::Any, ValueForm::Any));
    assert_eq!(outer.field("at").name(), Some("Vec2"));
    let loose = Loose::Word(String::new());
    assert_eq!(blank::<Outer>(), Outer { at: Vec2::ZERO, loose, inner: Inner::default() });
}

#[test]
fn a_type_with_no_value_is_an_error() {
    #[derive(Deserialize)]
    struct Knot(#[expect(dead_code)] Box<Knot>);
    #[derive(Deserialize)]
    struct Tree {
        _left: Box<Tree>,
        _right: Box<Tree>,
    }
    #[derive(Deserialize)]
    enum Never {}
    for kind in [ValueType::of::<Knot>(), ValueType::of::<Tree>(), ValueType::of::<Never>()] {
        assert!(kind.blank().is_err(), "{kind:?}");
    }
}
