use super::*;

const CAMP: &str = r#"
    // The camp.
    (name: "tent", object: Rock(size: 1), children: [
        (name: "peg", object: Rock(friend: "tent", note: "tent")), // holds it
    ]),
    Rock(friend: "peg"),
    (name: "fort", include: "parts/fort.ron", overrides: { "keep": (friend: "tent") }),
"#;

fn add(bench: &mut Bench, type_name: &str, value: Value, parent: Option<usize>) -> SceneChange {
    bench.edit(SceneEdit::Add { type_name, value: &value, parent }).unwrap()
}

fn fields(fields: &[(&'static str, Value)]) -> Value {
    Value::Struct(fields.iter().map(|(name, value)| ((*name).into(), value.clone())).collect())
}

#[test]
fn a_new_object_says_no_more_than_it_must() {
    let mut bench = Bench::new("");
    add(
        &mut bench,
        "Rock",
        fields(&[("size", 0.into()), ("at", Value::of(&Vec2::X).unwrap())]),
        None,
    );
    add(&mut bench, "Crate<bool>", fields(&[("item", true.into())]), None);
    let change = add(&mut bench, "Weather", Value::of(&Weather::Dry).unwrap(), Some(0));
    assert_eq!(
        (change.added(), change.new_index(1), change.old_index(1)),
        (&[1][..], Some(2), None)
    );
    let expected = r#"
    (object: Rock(at: (1, 0)), children: [
        Weather(Dry),
    ]),
    (type: "Crate<bool>", object: Crate(item: true)),
"#;
    assert_eq!(bench.objects(), expected);
    bench.edit(SceneEdit::Remove(&[1, 2])).unwrap();
    add(&mut bench, "Rock", fields(&[("secret", 7.into()), ("size", 0.into())]), None);
    assert_eq!(bench.objects(), "\n    Rock(at: (1, 0)),\n    Rock(secret: 7),\n");
}

#[test]
fn copies_have_their_own_names_and_refer_to_each_other() {
    let mut bench = Bench::new(CAMP);
    assert_eq!(bench.edit(SceneEdit::Duplicate(&[1, 0])).unwrap().added(), [2]);
    let copy = r#"    (name: "tent 2", object: Rock(size: 1), children: [
        (name: "peg 2", object: Rock(friend: "tent 2", note: "tent")), // holds it
    ]),
    Rock("#;
    assert_eq!(bench.objects(), CAMP.replace("    Rock(", copy));
}

#[test]
fn handles_follow_a_name_and_die_with_their_object() {
    let mut bench = Bench::new(CAMP);
    bench.edit(SceneEdit::Rename { object: 0, name: "hut" }).unwrap();
    assert_eq!(
        bench.objects(),
        CAMP.replace("\"tent\"", "\"hut\"").replace("note: \"hut", "note: \"tent")
    );
    for (name, cause) in [("", "needs a name"), ("peg", "is taken"), ("a/b", "contain `/`")] {
        let error = bench.edit(SceneEdit::Rename { object: 0, name }).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
    bench.edit(SceneEdit::Remove(&[0])).unwrap();
    let left = r#"
    // The camp.
    Rock(friend: ""),
    (name: "fort", include: "parts/fort.ron", overrides: { "keep": (friend: "") }),
"#;
    assert_eq!(bench.objects(), left);
}

#[test]
fn an_entry_moves_with_its_children_and_comments() {
    let mut bench = Bench::new(CAMP);
    let change = bench.edit(SceneEdit::Reparent { objects: &[0], parent: Some(2) }).unwrap();
    assert_eq!([0, 1, 2, 3].map(|old| change.new_index(old).unwrap()), [1, 2, 0, 3]);
    let moved = r#"
    (object: Rock(friend: "peg"), children: [
        (name: "tent", object: Rock(size: 1), children: [
            (name: "peg", object: Rock(friend: "tent", note: "tent")), // holds it
        ]),
    ]),
"#;
    assert!(bench.objects().contains(moved), "{}", bench.objects());
    let error = bench.edit(SceneEdit::Reparent { objects: &[0], parent: Some(2) }).unwrap_err();
    assert!(error.message().contains("its own descendant"));
}

#[test]
fn an_include_is_edited_whole() {
    let mut bench = Bench::new(CAMP);
    for edit in [SceneEdit::Remove(&[4]), SceneEdit::Reparent { objects: &[2], parent: Some(3) }] {
        assert!(bench.edit(edit).unwrap_err().message().contains("part of parts/fort.ron"));
    }
    let mut include =
        |path| bench.edit(SceneEdit::Include { path, parent: None, reader: &mut read });
    assert!(include("a.ron").unwrap_err().message().contains("itself"));
    assert!(include("b.ron").unwrap_err().message().contains("no such file"));
    assert_eq!(include("parts/fort.ron").unwrap().added(), [6]);
    assert_eq!(bench.draft.name(7).unwrap(), "fort 2/gun");
    assert_eq!((bench.draft.prefab(7), bench.draft.prefab(0)), (Some("parts/fort.ron"), None));
    bench.edit(SceneEdit::Remove(&[3, 4, 6])).unwrap();
    assert_eq!(bench.draft.len(), 3);
}

#[test]
fn a_comment_goes_only_with_the_object_whose_line_it_ends() {
    let text = "(object: Rock(), children: [\n  // Rock(size: 9),\n  Rock(size: 1), // small\n]), // big\nRock(size: 2)";
    let mut bench = Bench::new(text);
    bench.edit(SceneEdit::Reparent { objects: &[1], parent: None }).unwrap();
    bench.edit(SceneEdit::Remove(&[1])).unwrap();
    for kept in ["// Rock(size: 9),", "// small", "// big", "Rock(size: 1)"] {
        assert!(bench.objects().contains(kept), "{}", bench.objects());
    }
}
