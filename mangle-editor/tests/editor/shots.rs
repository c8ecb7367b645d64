use crate::desk::*;
use crate::game::*;
fn shot(desk: &mut Desk, name: &str) {
    desk.frames(3);
    desk.runner.next_frame().unwrap();
    desk.runner.screenshot().unwrap().save(format!("/tmp/shots/{name}.png")).unwrap();
}
#[test]
fn shots() {
    let folder = Folder::new(&scene(
        r#"(name: "g", object: Ground(tilemap: ())), (name: "a", object: Walker(sprite: (image: "sheet.png"), script: "a.rhai", animation: (sheet: (width: 16, height: 16, columns: 4), cells: (start: 0, end: 8), rate: 8, marks: [2]))),
    (name: "robot", object: Prop(model: (file: "robot.glb"), animator: (clip: "Walk"))), (name: "sun", object: Prop(transform: (position: (1, 2, 0), rotation: Facing(-1, -1, -1)), sun: (intensity: 3))), (name: "lamp", object: Prop(transform: (position: (-1, 1, 0)), lamp: (range: 1)))"#,
    ));
    folder.write("robot.glb", include_bytes!("../../../examples/assets/models/robot.glb"));
    folder.write("land.png", include_bytes!("../../../examples/assets/maps/land.png"));
    folder.write(
        "a.rhai",
        include_str!("../../../examples/assets/scripted/paddle.rhai")
            .replace("let push =", "let push = ="),
    );
    let mut desk = Desk::at(folder);
    desk.click(&["g", "Tiles", "Add a tileset", "land.png", "Box"]);
    desk.drag(vec2(400.0, 150.0), vec2(500.0, 220.0));
    desk.hold(MouseButton::Left, vec2(600.0, 150.0), vec2(700.0, 220.0));
    shot(&mut desk, "0");
    desk.signal(&[WindowSignal::MouseReleased(MouseButton::Left)]);
    desk.click(&["a", "Script", "Open a.rhai"]);
    desk.drag(vec2(800.0, 575.0), vec2(800.0, 400.0));
    shot(&mut desk, "1");
    desk.click(&["Timeline"]);
    shot(&mut desk, "2");
    desk.click(&["robot", "Lighting", "Rotate"]);
    desk.press(&[Key::F]);
    shot(&mut desk, "3");
    println!("{}", desk.text());
}
