//! `Value`, with no save around it.

use std::collections::BTreeMap;

use mangle_core::Value;
use mangle_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::everything::{Everything, everything};

#[derive(Mangle, Serialize, Deserialize)]
struct Coin;

#[derive(Schema)]
#[mangle(types(Coin))]
struct Game;

#[derive(Serialize, Deserialize, Debug, PartialEq)]
enum Mood {
    Calm,
    Angry { at: (u8, char) },
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Guard {
    moods: Vec<Mood>,
    ranks: BTreeMap<String, Option<u8>>,
}

fn guard() -> Value {
    let moods = vec![Mood::Calm, Mood::Angry { at: (1, 'x') }];
    Value::of(&Guard { moods, ranks: [("a".into(), Some(1)), ("b".into(), None)].into() }).unwrap()
}

fn refusal<T: serde::de::DeserializeOwned + std::fmt::Debug>(value: impl Into<Value>) -> String {
    value.into().to::<T>().unwrap_err().to_string()
}

#[test]
fn all_that_serde_expresses_comes_back() {
    let original = everything(Registry::<Game>::default().add(Coin).into());
    let value = Value::of(&original).unwrap();
    assert_eq!(value.to::<Everything>().unwrap(), original);
    assert_eq!(value, value.clone());
}

#[test]
fn a_handle_keeps_its_type() {
    let coin = Registry::<Game>::default().add(Coin);
    let value = Value::of(&AnyHandle::from(coin)).unwrap();
    assert_eq!(value.as_handle().and_then(AnyHandle::downcast), Some(coin));
    assert_eq!(value.to::<AnyHandle>().unwrap().downcast(), Some(coin));
    assert_eq!(value.to::<Handle<Coin>>(), Ok(coin));
    assert_eq!(Value::of(&coin), Ok(value));
    assert_eq!(refusal::<Handle<Coin>>(vec![4096.into(), 0.into()]), "expected a handle");
}

#[test]
fn numbers_convert_when_they_fit() {
    assert_eq!(Value::from(3).to(), Ok(3.0f32));
    assert_eq!(Value::from(u128::MAX).to(), Ok(u128::MAX as f64));
    assert_eq!(Value::from(0.5f64).to(), Ok(0.5f32));
    assert_eq!(Value::from(200u64).to(), Ok(Some(200u8)));
    assert_eq!(refusal::<u8>(256), "256 is out of range for `u8`");
    assert_eq!(refusal::<u64>(-1), "-1 is out of range for `u64`");
    assert_eq!(refusal::<f32>(1e40), "1e40 is out of range for `f32`");
    assert_eq!(refusal::<i32>(1.5), "invalid type: floating point `1.5`, expected i32");
    assert_eq!((Value::from(2).as_f64(), Value::from(u64::MAX).as_i64()), (Some(2.0), None));
}

#[test]
fn equality_goes_by_bits_and_names() {
    assert_ne!(Value::from(0.0), Value::from(-0.0));
    assert_eq!(Value::from(f32::NAN), Value::from(f32::NAN));
    let mut turned = guard();
    let moods = turned.remove("moods").unwrap();
    assert_ne!(turned, guard());
    turned.insert("moods", moods);
    assert_eq!(turned, guard());
}

#[test]
fn it_is_shown_like_ron() {
    let text = r#"(moods: [Calm, Angry(at: [1, 'x'])], ranks: {"a": Some(1), "b": None})"#;
    assert_eq!(guard().to_string(), text);
}

#[test]
fn fields_are_edited_in_structs_variants_and_maps() {
    let mut value = guard();
    let ranks = value.get_mut("ranks").unwrap();
    assert!(ranks.rename("a", "b") && !ranks.rename("a", "c") && ranks.insert("d", 4));
    let moods = value.get_mut("moods").and_then(Value::as_list_mut).unwrap();
    assert!(moods[1].insert("at", vec![2.into(), 'y'.into()]) && !Value::from(1).insert("a", 1));
    let expected = Guard {
        moods: vec![Mood::Calm, Mood::Angry { at: (2, 'y') }],
        ranks: [("b".into(), Some(1)), ("d".into(), Some(4))].into(),
    };
    assert_eq!(value.to(), Ok(expected));
}

#[test]
fn an_error_gives_the_path() {
    let spoilt = |spoil: fn(&mut Value)| {
        let mut value = guard();
        spoil(&mut value);
        refusal::<Guard>(value)
    };
    fn moods(guard: &mut Value) -> &mut Vec<Value> {
        guard.get_mut("moods").and_then(Value::as_list_mut).unwrap()
    }
    assert_eq!(
        spoilt(|it| _ = moods(it)[1].insert("at", vec![1.into(), 'x'.into(), 3.into()])),
        "moods[1].Angry.at: expected 2 items, found 3"
    );
    assert_eq!(
        spoilt(|it| moods(it)[0] = "Clam".into()),
        "moods[0]: unknown variant `Clam`; did you mean `Calm`?"
    );
    assert_eq!(
        spoilt(|it| _ = it.get_mut("ranks").unwrap().insert("b", 300)),
        r#"ranks["b"]: 300 is out of range for `u8`"#
    );
    assert_eq!(spoilt(|it| _ = it.remove("ranks")), "missing field `ranks`");
}

#[test]
fn a_type_that_only_wraps_itself_is_refused() {
    #[derive(Serialize, Deserialize, Debug)]
    struct Chain(Option<Box<Chain>>);
    assert_eq!(refusal::<Chain>(1), "this nests deeper than the limit of 120");
    let chain = |links| (0..links).fold(Chain(None), |chain, _| Chain(Some(Box::new(chain))));
    assert!(Value::of(&chain(Value::MAX_DEPTH)).unwrap().to::<Chain>().is_ok());
    assert!(Value::of(&chain(Value::MAX_DEPTH + 1)).is_err());
}
