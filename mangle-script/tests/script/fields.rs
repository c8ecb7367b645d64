//! Fields by name, and the values that they become.

use mangle_core::prelude::*;

use crate::support::*;

#[test]
fn a_change_deep_in_a_field_is_written_through() {
    let bat = after(
        "this.transform.position.x += 1.5; this.transform.position.y = 2;
         this.transform.rotation -= 1; this.bag.cell.x += 3; this[\"health\"] += 4;
         this.tag = \"pip\"; this.tag += \"!\";",
    );
    assert_eq!(bat.transform, Place { position: vec2(1.5, 2.0), rotation: -1.0, cache: 0 });
    assert_eq!((bat.bag.cell, bat.health.0, &*bat.tag), (ivec2(3, 0), 4, "pip!"));
}

#[test]
fn a_variable_holds_a_copy() {
    let bat = after("let at = this.transform.position; at.x = 9;");
    assert_eq!(bat.transform.position, Vec2::ZERO);
}

#[test]
fn integers_and_floats_mix() {
    assert_eq!(after("this.health = 8; this.health *= 0.5;").health.0, 4);
    assert_eq!(value_of::<f64>("sqrt(16) + cos(0) + floor(2) + clamp(7, 0, 1.5)"), 8.5);
    assert_eq!(value_of::<f64>("lerp(2, 4, 0.25) + max(1, 0.5)"), 3.5);
    assert_fails("this.health += 0.5;", "Bat.health: invalid type: floating point `0.5`");
    assert_fails("extra.score -= 1;", "-1 is out of range for `u32`");
}

#[test]
fn vectors_have_arithmetic_and_geometry() {
    for (expression, expected) in [
        ("vec2(1, 2) + vec2(0.5, 1) * 2", vec2(2.0, 4.0)),
        ("-(2 * vec2(1, 2) / vec2(1, 4)) / 2.0", vec2(-1.0, -0.5)),
        ("let v = vec2(3, 4); v -= vec2(3, 0); v[0] = 1; v *= 2; v", vec2(2.0, 8.0)),
        ("vec2(0, 5).normalize() + vec2(0, 0).normalize()", Vec2::Y),
        ("vec2(0, 0).move_towards(vec2(9, 0), 2).lerp(vec2(4, 2), 0.5)", vec2(3.0, 1.0)),
        ("vec2(6, 8).clamp_length(5)", vec2(3.0, 4.0)),
        ("vec2(6, -8).clamp(vec2(-1, -1), vec2(1, 1))", vec2(1.0, -1.0)),
        ("from_angle(0).rotate(PI() / 2)", Vec2::Y),
    ] {
        assert!(value_of::<Vec2>(expression).abs_diff_eq(expected, 1e-6), "{expression}");
    }
    assert_eq!(value_of::<f64>("vec2(3, 4).length() + vec3(1, 2, 3).dot(vec3(1, 1, 1))"), 11.0);
    assert_eq!(value_of::<Vec3>("vec3(1, 0, 0).cross(vec3(0, 1, 0))"), Vec3::Z);
    assert_eq!(
        value_of::<String>("`${vec2(1, 2.5)} ${vec2(1, 2) == vec2(1, 2)}`"),
        "vec2(1, 2.5) true"
    );
    assert_fails(
        "vec2(1, 2) + vec3(1, 2, 3)",
        "expected a vector of 2 numbers, found vec3(1, 2, 3)",
    );
    assert_fails("vec2(1, 2).z", "this vector has only 2 numbers");
}

#[test]
fn a_list_of_floats_stays_a_list_at_any_length() {
    let bat = after("for n in 0..6 { this.weights.push(n); } this.weights[1] += 0.5;");
    assert_eq!(bat.weights, [0.0, 1.5, 2.0, 3.0, 4.0, 5.0]);
}

#[test]
fn enums_are_names_or_maps_of_one_entry() {
    assert_eq!(after(r#"if this.order == "Rest" { this.order = "Flee"; }"#).order, Order::Flee);
    let guard = "this.order = #{ Guard: #{ post: vec2(1, 2) } }; this.order.Guard.post.y += 1;";
    assert_eq!(after(guard).order, Order::Guard { post: vec2(1.0, 3.0) });
    assert_fails(r#"this.order = "Flea";"#, "did you mean `Flee`?");
}

#[test]
fn none_is_unit() {
    let bat = after("if this.target == () { this.target = this; this.target.health = 5; }");
    assert_eq!((bat.target.is_some(), bat.health.0), (true, 5));
    assert_eq!(after("this.target = this; this.target = ();").target, None);
}

#[test]
fn what_a_script_cannot_spell_survives_a_write_beside_it() {
    let (mut cave, bat) =
        Cave::with(r#"fn start() { this.bag.slots["7"] += "s"; this.bag.slots["9"] = "map"; }"#);
    let bag = Bag { slots: [(7, "key".into())].into(), serial: u64::MAX - 1, cell: IVec2::ONE };
    *cave.0.get_mut(bat).unwrap().bag = bag.clone();
    cave.run(1);
    let slots = [(7, "keys".into()), (9, "map".into())].into();
    assert_eq!(cave.bat(bat).bag, Bag { slots, ..bag });
}

#[test]
fn looking_at_a_field_does_not_write_it() {
    let (mut cave, bat) = Cave::with("fn start() { this.transform.keys(); this.transform.len(); }");
    cave.0.get_mut(bat).unwrap().transform.cache = 7;
    cave.run(1);
    assert_eq!(cave.bat(bat).transform.cache, 7);
}

#[test]
fn a_colour_in_hex_has_channels() {
    let faded = r##"let it = #{ color: "#ff0000" }; it.color.a -= 0.25; it.color.r + it.color.a"##;
    assert_eq!(value_of::<f64>(faded), 1.75);
    assert_fails(r#""red".r"#, "is not a colour");
}

#[test]
fn a_misspelt_name_gives_the_nearest() {
    assert_eq!(
        failure_of("fn update() {\n  this.helth += 1;\n}"),
        "bat.rhai:2:7: Bat: unknown field `helth`; did you mean `health`? (in Bat:0v1)"
    );
    assert_fails("this.transform.positon.x += 1;", "did you mean `position`?");
    assert_fails("print(this.transform.rotaton);", "did you mean `rotation`?");
    assert_fails("this.transform.rotaton = 1;", "did you mean `rotation`?");
    assert_fails("extra.scroe += 1;", "did you mean `score`?");
    assert_fails("state.count = 1; state.cuont += 1;", "is a name misspelt");
    assert_fails("state.count = 1; print(state.cuont);", "did you mean `count`?");
    assert_fails(r#"rows("Rokc")"#, "did you mean `Rock`?");
    assert_fails(r#"append("Rock", #{ mass: 1, mas: 1 })"#, "`mas`");
    assert_fails(r#"emit("Hti")"#, "did you mean `Hit`?");
}
