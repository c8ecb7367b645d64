//! What a program sends, and reads.

use serde_json::json;

use super::*;

/// Editors rely on these lines, so they are never changed.
#[test]
fn protocol_1_is_as_the_manual_has_it() {
    let manual = include_str!("../../../../docs/console.md").replace('\r', "");
    let dialogue = manual.split("```jsonl\n").nth(1).unwrap().split("```").next().unwrap();
    let dialogue = dialogue.replace("\n< ", "\n").replace("0.1.0", env!("CARGO_PKG_VERSION"));
    assert!(dialogue.lines().count() > 10);
    Desk::new().follow(&dialogue);
}

#[test]
fn types_and_rows_are_described_in_full() {
    let mut desk = Desk::new();
    let ships = Vec::from_iter(desk.game.handles::<Ship>());
    desk.game.set_parent(ships[1], ships[0]).unwrap();
    let types = &desk.request(json!({"command": "types"}))["result"];
    assert_eq!(types["types"][0]["count"], 2);
    assert_eq!(types["types"][1]["name"], "Crate<u8>");
    assert_eq!(types["types"][0]["fields"][5], json!({"name": "left.span", "type": "f32"}));
    assert!(types["events"].as_array().unwrap().contains(&json!("Hit")));

    let ship = &desk.request(json!({"command": "show", "row": "Ship:1v1"}))["result"];
    assert_eq!((&ship["parent"], &ship["children"]), (&json!("Ship:0v1"), &json!([])));
    assert_eq!(ship["fields"][1]["value"], 20);
    assert!(ship["fields"][8]["error"].as_str().unwrap().contains("`Serialize`"));
    let session = &desk.request(json!({"command": "show", "extra": "Session"}))["result"];
    assert_eq!(session["fields"][1], json!({"name": "lives", "type": "u8", "value": 0}));

    let page = desk.request(json!({"command": "rows", "type": "Ship", "from": 1, "count": 5}));
    assert_eq!(page["result"], json!({"total": 2, "rows": [{"row": "Ship:1v1", "values": []}]}));
}

#[test]
fn each_error_has_its_kind_and_its_requests_id() {
    let mut desk = Desk::new();
    let set = |value| json!({"command": "set", "row": "Ship:0v1", "path": "order", "value": value});
    let cases = [
        ("protocol", json!({"command": "hello", "protocol": 2})),
        ("request", json!({})),
        ("request", json!({"command": "dance"})),
        ("request", json!({"command": "step", "frames": -1})),
        ("request", json!({"command": "emit", "event": "Jam", "to": "Ship:0v1"})),
        ("request", json!({"command": "set", "path": "lives"})),
        ("syntax", json!({"command": "get", "path": "guns["})),
        ("limit", json!({"command": "rows", "type": "Ship", "count": 10_001})),
        ("limit", json!({"command": "rows", "type": "Ship", "paths": vec!["health"; 17]})),
        ("name", json!({"command": "get", "path": "livse"})),
        ("name", json!({"command": "add", "type": "Boat"})),
        ("name", json!({"command": "emit", "event": "Miss"})),
        ("gone", json!({"command": "drop", "row": "Ship:0v2"})),
        ("value", set(json!(3))),
        ("value", set(json!({"$variant": "Rest", "extra": 1}))),
        ("value", set(json!({"$what": 1}))),
        ("value", set(json!({"$map": [[1]]}))),
        ("script", json!({"command": "eval", "code": "1 +"})),
        ("game", json!({"command": "emit", "event": "Jam"})),
        ("file", json!({"command": "load", "file": "no such save.ron"})),
    ];
    for (id, (kind, mut request)) in cases.into_iter().enumerate() {
        request["id"] = id.into();
        let reply = desk.request(request);
        assert_eq!((&reply["id"], &reply["error"]["kind"]), (&json!(id), &json!(kind)), "{reply}");
    }
    for (line, kind) in [
        ("help", "syntax"),
        (r#"{"id": 1, "command": "quit"} x"#, "syntax"),
        ("[]", "request"),
        (r#"{"id": [], "command": "quit"}"#, "request"),
        (r#"{"command": "status", "command": "quit"}"#, "request"),
    ] {
        let reply: Json = desk.ask(line).parse().unwrap();
        assert_eq!((&reply["id"], &reply["error"]["kind"]), (&Json::Null, &json!(kind)), "{reply}");
    }
    let reply = desk.request(json!({"id": u64::MAX, "command": "eval", "code": "1;\n  nothing"}));
    assert_eq!((&reply["id"], &reply["error"]["line"]), (&json!(u64::MAX), &json!(2)));
}

#[test]
fn notices_wait_for_the_first_line_and_come_in_its_form() {
    let mut desk = Desk::new();
    (0..103).for_each(|number| Console::of(&mut desk.game).unwrap().print(format!("{number}\n")));
    desk.game.process(0.0).unwrap();
    let first = desk.request(json!({"command": "status"}));
    assert_eq!(first, json!({"notice": "print", "text": "0\n"}));
    let rest = Vec::from_iter((0..101).map(|_| desk.line()));
    assert!(rest[99..].contains(&r#"{"notice":"missed","count":3}"#.to_owned()), "{rest:?}");

    desk.give_script("fn update() {\n 1 / 0;\n}");
    let failed = desk.request(json!({"command": "step"}));
    assert_eq!((&failed["notice"], &failed["row"]), (&json!("script_error"), &json!("Ship:0v1")));
    assert_eq!((&failed["file"], &failed["line"]), (&json!("ship.rhai"), &json!(2)));
}

#[test]
fn a_step_that_the_game_doesnt_live_through_is_answered() {
    let mut game = harbour();
    game.extra_mut().lives = 1;
    let requests = r#"{"id":1,"command":"step","frames":500}
        {"id":2,"command":"status"}"#;
    let lines = transcript(&mut game, requests.as_bytes());
    assert!(lines[0].starts_with(r#"{"id":1,"error":{"kind":"ended""#), "{lines:?}");
    assert_eq!(
        (&lines[1..], game.extra().updates),
        (&[r#"{"notice":"exit"}"#.to_owned()][..], 100)
    );
}
