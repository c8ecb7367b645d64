use crate::waves::{EnemyKind, Waves};

const SAMPLE: &str = "\
// A comment.
[Wave(name: \"One\", groups: [
    (enemy: Dart, count: 3, at: 2, every: 0.5),
])]
";

fn parse(text: &str) -> Result<Waves, String> {
    Waves::parse("w.ron", text.as_bytes()).map_err(|error| error.to_string())
}

#[test]
fn a_group_is_sent_at_its_times() {
    let waves = parse(SAMPLE).unwrap();
    let group = &waves[0].groups[0];
    assert_eq!((&*waves[0].name, group.enemy), ("One", EnemyKind::Dart));
    assert!(!group.is_due(0, 1.9) && group.is_due(0, 2.0));
    assert!(!group.is_due(2, 2.9) && group.is_due(2, 3.0));
    assert!(!group.is_due(3, 100.0));
}

#[test]
fn a_byte_order_mark_and_line_ends_make_no_difference() {
    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    assert_eq!(parse(&windows).unwrap(), parse(SAMPLE).unwrap());
    assert_eq!(parse(&SAMPLE.replace('\n', "\r")).unwrap(), parse(SAMPLE).unwrap());
}

#[test]
fn a_mistake_is_reported_with_its_place_and_cause() {
    for (right, wrong, place, cause) in [
        ("Dart", "Dragon", "3:13", "Dragon"),
        ("every", "evry", "3:36", "evry"),
        ("count: 3, ", "", "3:36", "missing field named `count`"),
        ("at: 2", "count: 2", "3:29", "duplicate"),
        ("count: 3", "count: 0", "3:26", "from 1 to 500"),
        ("count: 3", "count: -3", "3:27", "from 1 to 500"),
        ("count: 3", "count: 65537", "3:26", "from 1 to 500"),
        ("at: 2", "at: -1", "3:33", "from 0 to 600 seconds"),
        ("at: 2", "at: NaN", "3:33", "from 0 to 600 seconds"),
        ("at: 2", "at: 1e40", "3:33", "from 0 to 600 seconds"),
        ("One", "", "2:14", "1 to 24 characters"),
        ("One", "O\\ne", "2:17", "a name can't contain '\\n'"),
        ("Dart", "\x1b[31mDart\x1b[0m", "3:13", "a terminal's colour code"),
        ("(enemy: Dart, count: 3, at: 2, every: 0.5),", "", "4:1", "can't be empty"),
        ("])]", "", "3:48", "Expected"),
        (SAMPLE, "[]", "1:2", "can't be empty"),
        (SAMPLE, " \n", " ", "the file is empty"),
        (SAMPLE, &"[(".repeat(10_000), "1:3", "Expected"),
    ] {
        let error = parse(&SAMPLE.replace(right, wrong)).unwrap_err();
        assert!(error.starts_with(&format!("w.ron:{place}")) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_file_that_is_not_utf8_says_so() {
    let error = Waves::parse("w.ron", b"[\n// caf\xe9\n]").unwrap_err().to_string();
    assert!(error.starts_with("w.ron: line 2, column 7: ") && error.contains("UTF-8"), "{error}");
}
