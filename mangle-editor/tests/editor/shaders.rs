//! Shaders among the assets and in the text panel.

use mangle_render::ShaderFile;

use crate::desk::*;
use crate::game::*;

const GLOWING: &str =
    r#"(name: "a", object: Decor(shape: (size: (200, 200)), material: (glow: 1)))"#;

fn with_shader(text: &str) -> Desk {
    let folder = Folder::new(&scene(GLOWING));
    folder.write("glow.glsl", text);
    let mut desk = Desk::at(folder);
    desk.click(&["Shader", "Open a shader", "glow.glsl"]);
    desk
}

fn retype(desk: &mut Desk, text: &str) {
    let inside = desk.find("Open a shader") + vec2(300.0, 60.0);
    desk.click_at(inside);
    desk.control(Key::A);
    for line in text.lines() {
        desk.write(line);
        desk.press(&[Key::Enter]);
    }
}

fn shader(uniform: &str, color: &str) -> String {
    format!("uniform {uniform};\nvec4 shade(Pixel pixel) {{\nreturn vec4({color}, 1.0);\n}}\n")
}

#[test]
fn a_saved_shader_shows_at_once_and_keeps_its_encoding() {
    let as_on_windows = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let mut desk = with_shader(&as_on_windows(&shader("float glow", "glow, 0.0, 0.0")));
    assert_eq!(desk.color_at(37.0, 37.0), [255, 0, 0]);
    let green = shader("float glow", "0.0, glow, 0.0");
    retype(&mut desk, &green);
    desk.control(Key::S);
    desk.assert_shows("Saved glow.glsl");
    assert_eq!(desk.folder.read("glow.glsl"), as_on_windows(&green));
    assert_eq!(desk.color_at(37.0, 37.0), [0, 255, 0]);

    desk.click(&["a"]);
    desk.fill("glow", "0.2");
    assert_eq!(desk.color_at(37.0, 37.0), [0, 51, 0]);
}

#[test]
fn a_shaders_mistakes_show_at_their_lines_and_the_last_good_version_stays() {
    let good = shader("float glow", "glow, 0.0, 0.0");
    let mut desk = with_shader(&good);
    desk.picture();
    retype(&mut desk, &shader("float glow = 1.0", "0.0"));
    desk.assert_shows("glow.glsl:1: the parameter `glow` takes its value");
    for (uniform, color, report) in [
        ("float glow", "gloow, 0.0, 0.0", "glow.glsl:3: "),
        ("vec2 glow", "glow, 0.0", "glow.glsl:1: `glow` is a `vec2` here, but `Glow` gives"),
    ] {
        retype(&mut desk, &shader(uniform, color));
        desk.control(Key::S);
        assert_eq!(desk.color_at(37.0, 37.0), [255, 0, 0]);
        desk.assert_shows(report);
        // The watcher reads a saved file once more.
        desk.game().extra_of::<Assets>().unwrap().reload(&Asset::<ShaderFile>::new("glow.glsl"));
        desk.frames(2);
        desk.assert_shows(report);
    }
    retype(&mut desk, &good);
    desk.control(Key::S);
    desk.picture();
    assert!(!desk.texts().iter().any(|text| text.starts_with("glow.glsl:")));
}

#[test]
fn a_pass_shows_the_mistake_of_its_latest_version() {
    let folder = Folder::new(&scene(r##"Decor(camera: (), pass: (wash: "#00ff00"))"##));
    folder.write("wash.glsl", shader("vec4 wash", "waash.rgb"));
    let mut desk = Desk::at(folder);
    desk.click(&["Shader", "Open a shader", "wash.glsl"]);
    retype(&mut desk, &shader("vec3 wash", "wash"));
    desk.control(Key::S);
    desk.click(&["Game view"]);
    desk.picture();
    desk.assert_shows("wash.glsl:1: `wash` is a `vec3` here");
}

#[test]
fn a_new_shader_works_as_it_starts() {
    let mut desk = Desk::new(&scene(GLOWING));
    assert_eq!(desk.color_at(37.0, 37.0), [255, 0, 255]);
    desk.click(&["Shader", "or name a new one"]);
    desk.enter("glow");
    desk.control(Key::S);
    assert_eq!(desk.color_at(37.0, 37.0), [255; 3]);
    assert_eq!(desk.game().extra_of::<Canvas>().unwrap().shader_errors(), [""; 0]);
}

#[test]
fn shaders_are_listed_and_offered_for_fields() {
    let level = scene(r#"(name: "a", object: Decor(source: ""))"#);
    let folder = Folder::new(&level);
    folder.write("glow.glsl", "// Mine.");
    let mut desk = Desk::at(folder);
    desk.click(&["Shaders"]);
    assert_eq!(["glow.glsl", "sheet.png"].map(|it| desk.find_all(it).len()), [1, 0]);
    desk.click(&["a", "…"]);
    assert_eq!(["glow.glsl", "sheet.png"].map(|it| desk.find_all(it).len()), [2, 0]);
    let in_menu = desk.find_all("glow.glsl")[1].center();
    desk.click_at(in_menu);
    let button = desk.find_all("Edit")[1].center();
    desk.click_at(button);
    assert_edit(&mut desk, &level, r#""""#, r#""glow.glsl""#);
    desk.assert_shows("// Mine.");
}
