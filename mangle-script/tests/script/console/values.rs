//! Whatever the console shows can be given back to it, and nothing that it is given makes it panic.

use fastrand::Rng;
use serde_json::json;

use super::*;

fn tree(dice: &mut Rng, row: AnyHandle, depth: u32) -> Tree {
    let inner = |dice: &mut Rng| tree(dice, row, depth + 1);
    let character = |dice: &mut Rng| match dice.bool() {
        true => dice.char(..),
        false => dice.choice(['"', '\'', '\\', '\n', '\0', '$', ')', ' ']).unwrap(),
    };
    match dice.u8(..if depth < 4 { 12 } else { 8 }) {
        0 => Tree::Leaf,
        1 => Tree::Unit(()),
        2 => Tree::Flag(dice.bool()),
        3 => Tree::Wide(dice.i128(..) >> dice.u8(..128), dice.u128(..) >> dice.u8(..3)),
        4 => Tree::Floats(f32::from_bits(dice.u32(..)), f64::from_bits(dice.u64(..))),
        5 => Tree::Floats(dice.choice([f32::NAN, -0.0, f32::MAX]).unwrap(), f64::NEG_INFINITY),
        6 => Tree::Text((0..dice.u8(..5)).map(|_| character(dice)).collect(), character(dice)),
        7 => Tree::One((dice.u8(..),)),
        8 => Tree::Maybe(dice.bool().then(|| dice.bool().then(|| inner(dice).into()))),
        9 => Tree::Branches((0..dice.u8(..4)).map(|_| inner(dice)).collect()),
        10 => {
            let follow = [row, AnyHandle::default()].map(Order::Follow);
            let keys = [Order::Rest, Order::Sunk, Order::Guard { post: 1 }, Order::Patrol(1, 2)];
            let keys = dice.choose_multiple(keys.into_iter().chain(follow), 2);
            Tree::Keyed(keys.into_iter().map(|key| (key, inner(dice))).collect())
        }
        _ => Tree::Named { inner: inner(dice).into() },
    }
}

fn check_round_trips(mut desk: Desk, get: impl Fn(&mut Desk) -> String) {
    let mut dice = Rng::with_seed(1);
    let row = desk.game.handles::<Ship>().next().unwrap().into();
    for _ in 0..300 {
        desk.game.extra_mut().tree = tree(&mut dice, row, 0);
        let set = get(&mut desk);
        let original = std::mem::replace(&mut desk.game.extra_mut().tree, Tree::One((0,)));
        let answer = desk.ask(&set);
        // As text, since NaN equals nothing.
        assert_eq!(
            format!("{:?}", desk.game.extra().tree),
            format!("{original:?}"),
            "{set} {answer}"
        );
    }
}

#[test]
fn a_value_as_text_can_be_typed_back() {
    check_round_trips(Desk::new(), |desk| format!("set tree {}", desk.ask("get tree")));
}

#[test]
fn a_value_as_json_can_be_sent_back() {
    check_round_trips(Desk::new(), |desk| {
        let reply = desk.request(json!({"command": "get", "path": "tree"}));
        json!({"command": "set", "path": "tree", "value": reply["result"]["value"]}).to_string()
    });
}

#[test]
fn deep_nesting_is_refused_and_the_deepest_allowed_fits_the_stack() {
    let nested = |depth| format!("{}Leaf{}", "Branches([".repeat(depth), "])".repeat(depth));
    let mut desk = Desk::new();
    assert_eq!(desk.ask(&format!("set tree {}", nested(59))), nested(59));
    for deep in [nested(70), "(".repeat(9000), "{".repeat(9000), "Some(".repeat(9000)] {
        assert!(desk.ask(&format!("set tree {deep}")).contains("deeper than the limit of 120"));
    }
    assert!(desk.ask(&format!("get tree{}", "[0]".repeat(9000))).contains("limit of 120"));

    let mut desk = Desk::new();
    for deep in ["[", r#"{"$some":"#].map(|open| open.repeat(5000)) {
        let reply = desk.ask(&format!(r#"{{"command":"set","path":"tree","value":{deep}"#));
        assert!(reply.contains(r#""kind":"limit""#), "{reply}");
    }
}

#[test]
fn every_mangled_request_gets_one_reply() {
    let lines = [
        r#"set Ship:0v1 guns[0].aim Some((1e3, -0x1f))"#,
        r#"set tree Keyed({Guard(post: 1): Text("é\n", '\''), Follow(Ship:1v1): One((1,))})"#,
        r#"rows Crate<u8> name from 3"#,
        r#"emit Hit(damage: 1) to Ship:1v1"#,
        r#"add Ship(cargo: {"tea": 1}, order: Patrol(1, 2))"#,
    ];
    let request =
        r#"{"id":"é","command":"set","path":"tree","value":{"$map":[[{"$row":"dead"},1]]}}"#;
    let (mut dice, mut input) = (Rng::with_seed(2), "{}\n".to_owned());
    let mut mangled = |line: &str| {
        let mut line = Vec::from_iter(line.chars());
        for _ in 0..dice.u8(1..4) {
            let (at, other) = (dice.usize(..line.len()), dice.usize(..line.len()));
            match dice.u8(..3) {
                0 => drop(line.remove(at)),
                1 => line.insert(at, line[other]),
                _ => {
                    line[at] =
                        dice.choice("<>(:.'\"\\é\u{a0}9".chars().collect::<Vec<_>>()).unwrap()
                }
            }
        }
        String::from_iter(line)
    };
    for line in lines.iter().cycle().take(1500) {
        input += &format!("{}\n", json!({"command": "line", "text": mangled(line)}));
        input += &format!("{}\n", mangled(request));
    }
    let replies = transcript(&mut harbour(), io::Cursor::new(input));
    assert_eq!(replies.len(), 3001);
    assert!(replies.iter().all(|reply| reply.parse::<Json>().unwrap().get("id").is_some()));
    assert!(replies.iter().any(|reply| reply.starts_with(r#"{"id":null,"result""#)));
}
