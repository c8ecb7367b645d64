//! Types, fields and events by name.

use mangle_core::{Reflect, Value};
use serde::{Deserialize, Serialize};

use crate::support::*;

/// A type alias hides the reference from the derives.
type Label = &'static str;

/// Has no identity.
#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Aim {
    angle: f32,
    #[serde(default)]
    locked: bool,
}

#[derive(Mangle)]
struct Wing {
    span: f32,
}

/// Has none of serde's traits itself.
#[derive(Mangle)]
struct Plane {
    #[mangle(compose)]
    left: Wing,
    health: Health,
    #[mangle(compose)]
    right: Wing,
    #[mangle(alias = Id)]
    number: u32,
    aim: Aim,
    label: Label,
    built: std::time::Instant,
    escort: Option<Handle<Plane>>,
}

#[derive(Mangle, Serialize, Deserialize, Debug, PartialEq)]
enum Weather {
    Calm,
    Wind { speed: u8 },
}

#[derive(Mangle, Serialize, Deserialize, Default)]
struct Rules {
    lives: u8,
    health: i64,
}

#[derive(Serialize, Deserialize)]
struct Hit(i32);

#[derive(Serialize, Deserialize)]
struct Rumour {
    about: String,
}

#[system]
fn take_hit(#[event] hit: &Hit, health: &mut Health) {
    *health -= hit.0;
}

#[system]
fn overhear(#[event] event: &AnyEvent, mut world: World<Game>) {
    let reflect = world.reflect();
    let heard =
        reflect.event_name(event).map(|name| (name.to_owned(), reflect.event(event).unwrap()));
    match heard {
        Some((name, value)) => world.extra_mut().note(format_args!("{name}={value}")),
        None => assert!(reflect.event(event).is_err()),
    }
}

#[derive(Schema)]
#[mangle(extra(Rules), events(Rumour))]
struct Plugin;

game!(types(Plane, Weather), systems(take_hit, overhear), plugins(Plugin));

fn plane() -> Plane {
    Plane {
        left: Wing { span: 1.0 },
        health: Health(10),
        right: Wing { span: 2.0 },
        number: 7,
        aim: Aim { angle: 0.5, locked: true },
        label: "Spirit",
        built: std::time::Instant::now(),
        escort: None,
    }
}

fn reflect<T>(registry: &mut Registry<Game>, work: impl FnOnce(&mut Reflect<'_>) -> T) -> T {
    registry.with_world(|mut world: World<Plugin>| work(&mut world.reflect())).unwrap()
}

fn fields<const N: usize>(fields: [(&'static str, Value); N]) -> Value {
    Value::Struct(fields.map(|(name, value)| (name.into(), value)).into())
}

#[test]
fn fields_are_read_and_written_as_systems_see_them() {
    let mut registry = Registry::<Game>::default();
    let (first, second) = (registry.add(plane()), registry.add(plane()));
    reflect(&mut registry, |world| {
        let names = ["left.span", "health", "right.span", "number", "aim", "label", "escort"];
        let values = names.map(|name| world.field(second, name).unwrap().to_string());
        assert_eq!(
            values,
            ["1.0", "10", "2.0", "7", "(angle: 0.5, locked: true)", "\"Spirit\"", "None"]
        );
        world.set_field(second, "right.span", &3.into()).unwrap();
        world.set_field(second, "health", &(-4).into()).unwrap();
        world.set_field(second, "number", &8.into()).unwrap();
        world.set_field(second, "aim", &fields([("angle", 2.into())])).unwrap();
        world.set_field(second, "escort", &AnyHandle::from(first).into()).unwrap();
    });
    let row = registry.get(second).unwrap();
    assert_eq!((*row.left.span, *row.right.span, row.health.0, *row.number), (1.0, 3.0, -4, 8));
    assert_eq!((row.aim, *row.escort), (&Aim { angle: 2.0, locked: false }, Some(first)));
    assert_eq!(registry.get(first).unwrap().health.0, 10);
}

#[test]
fn every_listed_name_finds_its_field() {
    let mut registry = Registry::<Game>::default();
    let row = registry.add(plane());
    reflect(&mut registry, |world| {
        let names = world.field_names(world.type_of(row).unwrap()).unwrap();
        let expected = "left.span health right.span number aim label built escort";
        assert!(names.clone().eq(expected.split(' ')));
        assert!(names.filter(|name| world.field(row, name).is_err()).eq(["built"]));
        assert!(world.field_names("Rules").unwrap().eq(["lives", "health"]));
        assert!(world.field_names("Rule").is_err());
        assert_eq!(world.type_of(AnyHandle::default()), None);
    });
}

#[test]
fn a_map_does_for_a_struct_or_a_variant_and_nothing_in_it_is_passed_over() {
    let map = |key: &str, value: Value| Value::Map(vec![(key.into(), value)]);
    let mut registry = Registry::<Game>::default();
    let (row, weather) = (registry.add(plane()), registry.add(Weather::Calm));
    reflect(&mut registry, |world| {
        let mut aim = map("angle", 3.into());
        world.set_field(row, "aim", &aim).unwrap();
        aim.insert("lokced", true);
        let error = world.set_field(row, "aim", &aim).unwrap_err();
        assert!(error.to_string().ends_with("did you mean `locked`?"), "{error}");
        let named = Value::Variant("Aim".into(), Some(fields([("angle", 1.into())]).into()));
        let error = world.set_field(row, "aim", &named).unwrap_err();
        assert!(error.to_string().contains("with no name before them"), "{error}");

        let wind = || fields([("speed", 4.into())]);
        world.set_field(weather, "Weather", &fields([("Wind", wind())])).unwrap();
        world.set_field(weather, "Weather", &map("Wind", wind())).unwrap();
        let gusty = fields([("speed", 5.into()), ("gusts", 1.into())]);
        for value in [map("Wind", gusty.clone()), fields([("Wind", gusty)])] {
            let error = world.set_field(weather, "Weather", &value).unwrap_err();
            assert!(error.to_string().contains("unknown field `gusts`"), "{error}");
        }
    });
    assert_eq!(registry.get(row).unwrap().aim, &Aim { angle: 3.0, locked: false });
    assert_eq!(registry.remove(weather), Some(Weather::Wind { speed: 4 }));
}

#[test]
fn a_mistake_is_named_and_changes_nothing() {
    let mut registry = Registry::<Game>::default();
    let (row, weather) = (registry.add(plane()), registry.add(Weather::Calm));
    reflect(&mut registry, |world| {
        let misspelt = fields([("angle", 1.into()), ("lokced", true.into())]);
        let cases = [
            ("span", 1.into(), "Plane: more than one field is called `span`"),
            ("number", (-1).into(), "Plane.number: -1"),
            ("health", "full".into(), "Plane.health: invalid type: string"),
            ("aim", misspelt, "Plane.aim.lokced: unknown field `lokced`; did you mean `locked`?"),
            ("label", "Other".into(), "Plane.label: invalid type"),
            ("built", 1.into(), "Plane.built: its type doesn't implement `Deserialize`"),
            ("escort", AnyHandle::from(weather).into(), "this must refer to a `Plane`"),
        ];
        for (name, value, expected) in cases {
            let before = world.field(row, name).ok();
            let error = world.set_field(row, name, &value).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
            assert_eq!(world.field(row, name).ok(), before);
        }
        assert!(world.field(row, "built").unwrap_err().to_string().contains("`Serialize`"));
        assert!(world.field(AnyHandle::default(), "health").is_err());
        assert!(world.rows("Plan").err().unwrap().to_string().contains("did you mean `Plane`?"));
    });
}

#[test]
fn rows_are_appended_and_a_whole_row_is_one_field() {
    let mut registry = Registry::<Game>::default();
    let wind = Value::of(&Weather::Wind { speed: 9 }).unwrap();
    let row = reflect(&mut registry, |world| {
        assert!(world.types().map(|(name, _)| name).eq(["Plane", "Weather"]));
        assert!(world.append_deferred("Plane", &Value::Unit).is_err());
        world.append_deferred("Weather", &"Calm".into()).unwrap()
    });
    assert_eq!(registry.shape_of(row).unwrap().name(), "Weather");
    reflect(&mut registry, |world| {
        assert!(world.rows("Weather").unwrap().eq([row]));
        world.set_field(row, "Weather", &wind).unwrap();
    });
    assert_eq!(registry.remove(row.downcast().unwrap()), Some(Weather::Wind { speed: 9 }));
    assert!(registry.shape_of(row).is_none());
}

#[test]
fn extra_data_goes_by_field_or_by_struct() {
    let mut registry = Registry::<Game>::default();
    reflect(&mut registry, |world| {
        assert!(world.extra_types().map(|(name, _)| name).eq(["Rules", "Log"]));
        world.set_extra("Rules", &fields([("lives", 1.into()), ("health", 2.into())])).unwrap();
        world.set_extra("lives", &3.into()).unwrap();
        world.set_extra("Log.words", &vec!["hello".into()].into()).unwrap();
        assert_eq!(world.extra("Rules").unwrap().to_string(), "(lives: 3, health: 2)");
        assert!(world.extra("Log").is_err() && world.extra("Log.lives").is_err());
    });
    assert_eq!(registry.extra_mut().take(), "hello");
}

#[test]
fn events_go_by_name_if_they_are_received_or_listed() {
    let mut registry = Registry::<Game>::default();
    let (_, second) = (registry.add(plane()), registry.add(plane()));
    reflect(&mut registry, |world| {
        assert!(world.event_types().eq(["Hit", "Rumour"]));
        world.emit(None, "Hit", &1.into()).unwrap();
        world.emit(Some(second.into()), "Hit", &2.into()).unwrap();
        world.emit(None, "Rumour", &fields([("about", "rain".into())])).unwrap();
        let error = world.emit(None, "Hitt", &1.into()).unwrap_err();
        assert_eq!(error.to_string(), "unknown event `Hitt`; did you mean `Hit`?");
        assert!(world.emit(None, "Hit", &0.5.into()).is_err());
    });
    registry.emit(Ping).unwrap();
    assert!(registry.iter::<&Health>().eq(&[9, 7]));
    assert_eq!(registry.extra_mut().take(), "Hit=1 Hit=2 Rumour=(about: \"rain\")");
}

#[test]
fn an_id_names_one_row_for_good() {
    let mut registry = Registry::<Game>::default();
    let old = registry.add(Weather::Calm);
    registry.remove(old);
    let new = registry.add(Weather::Calm);
    reflect(&mut registry, |world| {
        let rows = [old.into(), new.into(), AnyHandle::default()];
        assert_eq!(rows.map(|row| world.id(row)), ["Weather:0v1", "Weather:0v2", "dead"]);
        assert_eq!(rows.map(|row| world.handle(&world.id(row)).unwrap()), rows);
        for id in ["", "Weather", "Weather:0", "Weather:0v0", "Weather:0v9999999", "Wether:0v1"] {
            assert!(world.handle(id).is_err(), "{id}");
        }
    });
}

#[test]
fn a_sender_can_ask_whether_a_row_would_hear() {
    #[derive(Schema)]
    #[mangle(types(Plane, Weather), systems(take_hit))]
    struct Quiet;

    let mut registry = Registry::<Quiet>::default();
    let (plane, weather) = (registry.add(plane()), registry.add(Weather::Calm));
    let heard = registry.with_world(|world: World<Quiet>| {
        [
            world.is_heard::<Hit>(plane),
            world.is_heard::<Hit>(weather),
            world.is_heard::<Ping>(plane),
        ]
    });
    assert_eq!(heard.unwrap(), [true, false, false]);
}

#[test]
fn the_games_extra_data_wins_a_name_that_a_plugin_has_too() {
    #[derive(Mangle, Default)]
    struct Board {
        keys: u8,
    }
    #[derive(Mangle)]
    struct Purse {
        keys: u32,
    }
    #[derive(Schema)]
    #[mangle(extra(Board))]
    struct Input;
    #[derive(Schema)]
    #[mangle(extra(Purse), plugins(Input))]
    struct Dungeon;

    let mut registry = Registry::<Dungeon>::new(Purse { keys: 3 });
    let read = |mut world: World<Dungeon>| {
        ["keys", "Board.keys"].map(|name| world.reflect().extra(name).unwrap().as_i64())
    };
    assert_eq!(registry.with_world(read).unwrap(), [Some(3), Some(0)]);
}
