use super::*;

#[track_caller]
fn becomes(before: &str, field: &str, new: impl Serialize, after: &str) {
    let mut bench = Bench::new(before);
    bench.set(0, field, new).unwrap();
    assert_eq!(bench.objects(), after);
}

#[test]
fn only_what_differs_is_written() {
    becomes("Rock(at: (1.50, /* up */ 2))", "at", vec2(1.5, 3.0), "Rock(at: (1.50, /* up */ 3))");
    becomes("Rock(size: 0x10)", "size", 16, "Rock(size: 0x10)");
    becomes("Rock", "size", 2, "Rock(size: 2)");
    becomes("Rock()", "note", "a \"b\"\n", r#"Rock(note: "a \"b\"\n")"#);
    becomes("Rock(size: 1,)", "at", Vec2::X, "Rock(size: 1, at: (1, 0),)");
    becomes(
        "Rock(\n  size: 1 // big\n)",
        "at",
        Vec2::X,
        "Rock(\n  size: 1, // big\n  at: (1, 0),\n)",
    );
    becomes("Pair(1, [2, 3])", "1", vec2(2.0, 4.0), "Pair(1, [2, 4])");
    becomes(
        "Weather(Rain(amount: 1))",
        "Weather",
        Weather::Rain { amount: 2.0 },
        "Weather(Rain(amount: 2))",
    );
    becomes("Weather(Rain(amount: 1))", "Weather", Weather::Dry, "Weather(Dry)");
}

#[test]
fn wrappers_and_serdes_names_are_kept() {
    becomes("Tower(hp: Some(Health(3)))", "health", Some(4), "Tower(hp: Some(Health(4)))");
    becomes("Tower(hp: Some(Health(3)))", "health", None::<i32>, "Tower(hp: None)");
    becomes("Tower()", "health", Some(4), "Tower(hp: 4)");
    let gun = Gun { barrels: 2, ..Gun::default() };
    becomes(
        "Tower(spare: Some(Gun()))",
        "spare",
        Some(&gun),
        "Tower(spare: Some(Gun(barrels: 2)))",
    );
    becomes(
        "Tower(spare: (sight: \"x\", barrels: 2))",
        "spare",
        Some(&gun),
        "Tower(spare: (barrels: 2))",
    );
}

#[test]
fn more_is_written_where_defaults_would_get_it_wrong() {
    let gun = Gun { barrels: 2, ..cannon() };
    becomes("Tower()", "main_gun", gun, "Tower(mainGun: (range: 90, barrels: 2))");
    becomes("Cart()", "mass", 3.0, "Cart(body: (mass: 3, drag: 1))");
}

#[test]
fn lists_keep_their_other_items() {
    let lines = |items: &[&str]| format!("Tower(orders: [\n  {}\n])", items.join("\n  "));
    let (go, turn) = (Order::Go(Vec2::ONE), Order::Turn(1.0, 2.0));
    let before = lines(&["Wait, // first", "Go((1.0, 1.0)), // second"]);
    becomes(&before, "orders", [&go], &lines(&["Go((1.0, 1.0)), // second"]));
    let after = lines(&["Wait, // first", "Turn(1, 2),", "Go((1.0, 1.0)), // second"]);
    becomes(&before, "orders", [&Order::Wait, &turn, &go], &after);
    becomes("Tower(orders: [Wait, Wait])", "orders", [Order::Wait], "Tower(orders: [Wait])");
    becomes("Tower(orders: [Wait])", "orders", [(); 0], "Tower(orders: [])");
    let stock = BTreeMap::from([("b", 2), ("a", 1)]);
    becomes(
        "Tower(tags: [1, 2, 3, 4, 5])",
        "stock",
        stock,
        r#"Tower(tags: [1, 2, 3, 4, 5], stock: {"a": 1, "b": 2})"#,
    );
}

#[test]
fn what_only_the_game_changed_is_not_written() {
    let mut bench = Bench::new("Rock(at: (1, 2))");
    let [old, new] = [vec2(50.0, 2.0), vec2(50.0, 3.0)].map(|at| Value::of(&at).unwrap());
    bench
        .edit(SceneEdit::Set(&[FieldEdit { object: 0, field: "at", old: &old, new: &new }]))
        .unwrap();
    assert_eq!(bench.objects(), "Rock(at: (1, 3))");
}

#[test]
fn an_included_object_gets_an_override() {
    let mut bench = Bench::new(r#"(include: "parts/fort.ron")"#);
    bench.set(0, "size", 4).unwrap();
    bench.set(1, "main_gun", Gun::default()).unwrap();
    bench.set(0, "at", Vec2::Y).unwrap();
    let overrides =
        "\n    \"keep\": (size: 4, at: (0, 1)),\n    \"gun\": (mainGun: (sight: None)),\n";
    assert_eq!(
        bench.objects(),
        format!(r#"(include: "parts/fort.ron", overrides: {{{overrides}}})"#)
    );
    let error = bench.set(2, "size", 1).unwrap_err().to_string();
    assert!(error.starts_with("a.ron:1:24: this object has no name in parts/fort.ron"), "{error}");
}

#[test]
fn a_handle_gives_its_object_a_name() {
    let mut bench = Bench::new(r#"Rock(), Rock(), (include: "parts/fort.ron")"#);
    bench.set(0, "friend", bench.loaded.rows()[1]).unwrap();
    bench.set(1, "friend", bench.loaded.rows()[3]).unwrap();
    let named = r#"(name: "rock", object: Rock(friend: "fort/gun")), (name: "fort", include: "parts/fort.ron")"#;
    assert_eq!(bench.objects(), format!(r#"Rock(friend: "rock"), {named}"#));
    let stranger = bench.registry.add(Rock::default());
    assert!(bench.set(0, "friend", stranger).unwrap_err().message().contains("not in the scene"));
}

#[test]
fn a_value_that_no_scene_can_hold_is_refused() {
    let mut bench = Bench::new("Tower()");
    assert!(bench.set(0, "heat", 3.0).unwrap_err().message().contains("no field `heat`"));
    assert!(bench.set(0, "orders", "many").unwrap_err().to_string().starts_with("a.ron:1:24: "));
    let edit = SceneEdit::Remove(&[0]);
    assert!(bench.draft.edit(&bench.registry, &[], edit).unwrap_err().message().contains("rows"));
}

#[test]
fn maps_keep_their_order_and_comments() {
    let lines = |items: &[&str]| format!("Tower(stock: {{\n  {}\n}})", items.join("\n  "));
    let before = lines(&[r#""z": 1, // tuned"#, r#""b": 2,"#]);
    let after = lines(&[r#""z": 5, // tuned"#, r#""a": 3,"#]);
    becomes(&before, "stock", BTreeMap::from([("a", 3), ("z", 5)]), &after);
}
