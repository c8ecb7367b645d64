//! Scripts read the devices.

use mangle_core::prelude::*;
use mangle_render::prelude::*;
use mangle_script::{Script, ScriptFile, ScriptPlugin};

use crate::support::assert_fails;

#[derive(Mangle)]
struct Probe {
    seen: String,
    script: Script,
}

#[derive(Schema)]
#[mangle(types(Probe), plugins(RenderPlugin, ScriptPlugin))]
struct Game;

const SOURCE: &str = r#"fn update() {
    this.seen = `${[key_pressed("Space"), key_held("Space"), key_axis("A", "D"), typed_text()]} `
        + `${[mouse_pressed("Left"), mouse_position(), gamepad_held("South"), left_stick()]}`;
}"#;

#[test]
fn keys_the_mouse_and_a_gamepad_go_by_name() {
    let mut registry = Registry::<Game>::default();
    let file = registry.extra_of::<Assets>().unwrap().insert("probe", ScriptFile::new(SOURCE));
    let probe = registry.add(Probe { seen: String::new(), script: Script::new(file) });
    let keys = registry.extra_of_mut::<Keys>().unwrap();
    keys.press(Key::Space);
    keys.press(Key::A);
    keys.type_text("a");
    let mouse = registry.extra_of_mut::<Mouse>().unwrap();
    mouse.press(MouseButton::Left);
    mouse.move_to(vec2(3.0, 4.0));
    let gamepads = registry.extra_of_mut::<Gamepads>().unwrap();
    let pad = gamepads.connect("made up");
    gamepads.press(pad, GamepadButton::South);

    for expected in [
        r#"[true, true, -1.0, "a"] [true, vec2(3, 4), true, vec2(0, 0)]"#,
        r#"[false, true, -1.0, ""] [false, vec2(3, 4), true, vec2(0, 0)]"#,
    ] {
        registry.process(0.001).unwrap();
        assert_eq!(registry.peek::<&String>(probe).unwrap(), expected);
    }
}

#[test]
fn a_wrong_key_and_a_game_without_input_are_errors() {
    assert_fails(r#"key_held("Spcae")"#, "did you mean `Space`?");
    assert_fails(r#"key_held("Space")"#, "doesn't list `RenderPlugin`");
}
