//! The viewport and the tools in 3D.

use crate::desk::*;
use crate::game::*;

const YARD: &str = r#"(name: "box", object: Prop(transform: (position: (-2, 0, 0)), mesh: Cuboid(size: (1, 1, 1)), material: ())),
    (name: "lamp", object: Prop(transform: (position: (2, 1, 0)), lamp: (intensity: 5))),
    (name: "sun", object: Prop(transform: (position: (0, 2, -2)), sun: (intensity: 3)))"#;

fn transform(desk: &mut Desk, name: &str) -> Transform3d {
    let row = named(&mut desk.editor(), name);
    *desk.game().peek::<&Transform3d>(row).unwrap()
}

#[test]
fn meshes_and_lights_are_selected_from_any_side() {
    let mut desk = Desk::new(&scene(YARD));
    for (name, [x, y, z]) in
        [("box", [-2.0, 0.2, 0.0]), ("lamp", [2.0, 1.0, 0.0]), ("sun", [0.0, 2.0, -2.0])]
    {
        let before = desk.in_space(x, y, z);
        desk.hold(MouseButton::Right, vec2(300.0, 100.0), vec2(400.0, 110.0));
        desk.signal(&[WindowSignal::MouseReleased(MouseButton::Right)]);
        let at = desk.in_space(x, y, z);
        assert!(at.distance(before) > 5.0, "the camera has gone round");
        desk.click_at(at);
        assert_eq!(desk.selected(), [name]);
    }
}

#[test]
fn the_gizmo_moves_and_turns_about_the_worlds_axes() {
    let mut desk = Desk::new(&scene(YARD));
    desk.click(&["box", "Snap"]);
    let (middle, above) = (desk.in_space(-2.0, 0.0, 0.0), desk.in_space(-2.0, 1.0, 0.0));
    let arm = 72.0 / desk.in_space(-2.0, 0.0, 0.0).distance(above);
    let (from, to) = (middle.lerp(above, arm * 0.7), desk.in_space(-2.0, 1.0 + arm * 0.7, 0.0));
    desk.drag(from, to);
    assert_eq!(transform(&mut desk, "box").position, vec3(-2.0, 1.0, 0.0));
    let goal = desk.in_space(0.0, 1.0, 1.0);
    desk.drag(above, goal);
    assert_edit(&mut desk, &scene(YARD), "(-2, 0, 0)", "(0, 1, 1)");

    // Seen from above, the ring about y is a circle.
    desk.hold(MouseButton::Right, vec2(300.0, 100.0), vec2(300.0, 500.0));
    desk.signal(&[WindowSignal::MouseReleased(MouseButton::Right)]);
    [Key::E, Key::F].into_iter().for_each(|key| desk.press(&[key]));
    let (middle, arm) = (desk.in_space(0.0, 1.0, 1.0), Vec2::from_angle(0.3) * 72.0);
    desk.drag(middle + arm, middle - arm.perp());
    assert!(
        transform(&mut desk, "box")
            .rotation
            .abs_diff_eq(Quat::from_rotation_y(90_f32.to_radians()), 1e-5)
    );
    desk.fill("rotation", "45");
    assert!(
        transform(&mut desk, "box")
            .rotation
            .abs_diff_eq(Quat::from_rotation_y(45_f32.to_radians()), 1e-5)
    );
}

#[test]
fn brushes_sculpt_and_paint_and_each_stroke_is_one_edit() {
    let level =
        scene(r#"(name: "land", object: Prop(terrain: (size: (16, 16), points: (17, 17))))"#);
    let mut desk = Desk::new(&level);
    desk.click(&["Terrain"]);
    let button = desk.find_all("land")[1].center();
    desk.click_at(button);
    let (from, to) = (desk.in_space(-5.0, 0.0, 0.0), desk.in_space(-4.0, 0.0, 0.0));
    desk.drag(from, to);
    let heights = |desk: &mut Desk| {
        let terrain = desk.game().iter::<&Terrain>().next().unwrap();
        [-4.5, 6.0].map(|x| terrain.height_at(vec2(x, 0.0)).unwrap())
    };
    let raised = heights(&mut desk);
    assert!(raised[0] > 0.0 && raised[1] == 0.0, "{raised:?}");
    desk.click(&["Layer 1"]);
    desk.drag(from, to);
    assert!(desk.text().contains("(layer: 1, from: ("), "{}", desk.text());

    desk.control(Key::S);
    desk.editor().open("level.ron").unwrap();
    assert_eq!(heights(&mut desk), raised);
    let saved = desk.text();
    desk.click(&["land", "Raise"]);
    desk.drag(from, to);
    assert_ne!(heights(&mut desk), raised);
    desk.control(Key::Z);
    assert_eq!((heights(&mut desk), desk.text()), (raised, saved));
    desk.click(&["Start from a heightmap", "sheet.png"]);
    assert!(desk.text().contains(r#"heightmap: "sheet.png""#) && !desk.text().contains("heights"));
}

#[test]
fn a_brush_works_under_the_cursor_on_land_that_has_been_moved() {
    let land = "transform: (position: (3, 0, 0)), terrain: (size: (32, 32), points: (33, 33))";
    let mut desk = Desk::new(&scene(&format!(r#"(name: "land", object: Prop({land}))"#)));
    desk.click(&["Terrain"]);
    let button = desk.find_all("land")[1].center();
    desk.click_at(button);
    let under_the_cursor = desk.in_space(-2.0, 0.0, 0.0);
    desk.drag(under_the_cursor, under_the_cursor + Vec2::X);
    let terrain = desk.game().iter::<&Terrain>().next().unwrap();
    let [left, middle, right] =
        [-6.0, -5.0, -4.0].map(|x| terrain.height_at(vec2(x, 0.0)).unwrap());
    assert!(left < middle && middle > right, "{left} {middle} {right}");
}

#[test]
fn the_lighting_panel_edits_lights_that_are_not_selected() {
    let mut desk = Desk::new(&scene(YARD));
    desk.click(&["Lighting", "3"]);
    desk.enter("0.5");
    assert_edit(&mut desk, &scene(YARD), "intensity: 3", "intensity: 0.5");
}

#[test]
fn a_models_clip_is_scrubbed() {
    let folder = Folder::new(&scene(
        r#"(name: "robot", object: Prop(model: (file: "robot.glb"), animator: ()))"#,
    ));
    folder.write("robot.glb", include_bytes!("../../../examples/assets/models/robot.glb"));
    let mut desk = Desk::at(folder);
    let file =
        desk.game().extra_of::<Assets>().unwrap().wait(&Asset::<Gltf>::new("robot.glb")).unwrap();
    let clip = &file.clips()[0];
    desk.click(&["robot", "Timeline", "no clip", clip.name()]);
    let (text, ruler) = (desk.text(), desk.find("Preview").y + 40.0);
    assert!(text.contains(&format!("animator: (clip: \"{}\")", clip.name())), "{text}");
    let middle = desk.game().extra_of::<Window>().unwrap().game_area().center().x;
    desk.drag(vec2(300.0, ruler), vec2(middle, ruler));
    let time = desk.game().iter::<&Animator>().next().unwrap().time();
    assert!((time / clip.duration() - 0.5).abs() < 0.02 && desk.text() == text, "{time}");
}
