//! Selecting, dragging and looking around in the plane.

use crate::desk::*;
use crate::game::*;

fn click(desk: &mut Desk, x: f32, y: f32) -> Vec<String> {
    let at = desk.in_plane(x, y);
    desk.click_at(at);
    desk.selected()
}

fn has_color(desk: &mut Desk, around: Vec2, color: [u8; 3]) -> bool {
    desk.runner.next_frame().unwrap();
    let (picture, middle) = (desk.runner.screenshot().unwrap(), around.as_uvec2());
    let is_near = |pixel: [u8; 4]| pixel.iter().zip(color).all(|(a, b)| a.abs_diff(b) < 60);
    (0..25).any(|at| is_near(picture.pixel(middle.x + at % 5 - 2, middle.y + at / 5 - 2)))
}

#[test]
fn a_click_selects_and_outlines_and_another_goes_into_a_prefab() {
    let mut desk = Desk::new(LEVEL);
    let (edge, orange) = (desk.in_plane(-240.0, 0.0), [0xff, 0xa7, 0x3c]);
    assert!(!has_color(&mut desk, edge, orange));
    assert_eq!(click(&mut desk, -220.0, -20.0), ["wall"]);
    assert!(has_color(&mut desk, edge, orange));
    assert_eq!(click(&mut desk, 80.0, -155.0), ["fort/keep"]);
    assert_eq!(click(&mut desk, 80.0, -155.0), ["fort/gun"]);
    assert_eq!(click(&mut desk, 0.0, 150.0), ["chest"], "it draws nothing, but has a marker");
    assert!(click(&mut desk, 100.0, 100.0).is_empty());

    let (from, to) = (desk.in_plane(-245.0, 160.0), desk.in_plane(20.0, -20.0));
    desk.drag(from, to);
    assert_eq!(desk.selected(), ["wall", "knob", "chest"]);
}

#[test]
fn a_drag_is_one_edit_that_snaps_and_that_escape_cancels() {
    let mut desk = Desk::new(LEVEL);
    let (from, to) = (desk.in_plane(180.0, -10.0), desk.in_plane(110.0, 40.0));
    desk.hold(MouseButton::Left, from, to);
    assert!(place(desk.game(), "cart").distance(vec2(130.0, 50.0)) < 1.0);
    desk.press(&[Key::Escape]);
    desk.signal(&[WindowSignal::MouseReleased(MouseButton::Left)]);
    assert_eq!((place(desk.game(), "cart").x, desk.editor().can_undo()), (200.0, false));

    desk.click(&["Snap"]);
    desk.drag(from, to);
    assert_edit(&mut desk, LEVEL, "(200, 0)", "(128, 48)");
    desk.control(Key::Z);
    assert_eq!(desk.text(), LEVEL);
}

#[test]
fn the_gizmo_moves_along_an_axis_rotates_and_scales() {
    let mut desk = Desk::new(LEVEL);
    desk.click(&["wall", "Snap"]);
    let (middle, goal) = (desk.in_plane(-200.0, 0.0), desk.in_plane(-160.0, 0.0));
    desk.drag(middle + vec2(60.0, 0.0), goal + vec2(60.0, 45.0));
    desk.press(&[Key::R]);
    desk.drag(goal - vec2(0.0, 50.0), goal - vec2(0.0, 100.0));
    desk.press(&[Key::E]);
    desk.drag(goal + vec2(72.0, 0.0), goal - vec2(2.0, 90.0));
    assert_edit(&mut desk, LEVEL, "(-200, 0)", "(-160, 0), scale: (1, 2), rotation: 1.5708");
    assert!(place(desk.game(), "knob").distance(vec2(-360.0, 0.0)) < 0.1);
}

#[test]
fn it_pans_zooms_about_the_pointer_and_frames() {
    let mut desk = Desk::new(LEVEL);
    let (cart, wall) = (desk.in_plane(200.0, 0.0), desk.in_plane(-200.0, 0.0));
    desk.hold(MouseButton::Right, cart, cart + vec2(-50.0, 30.0));
    desk.signal(&[
        WindowSignal::MouseReleased(MouseButton::Right),
        WindowSignal::MouseScrolled(vec2(0.0, 3.0)),
    ]);
    desk.frames(20);
    assert!(desk.in_plane(200.0, 0.0).distance(cart + vec2(-50.0, 30.0)) < 1.0);
    assert!(desk.in_plane(-200.0, 0.0).x < wall.x - 100.0);
    desk.click(&["knob"]);
    desk.press(&[Key::F]);
    let middle = desk.game().extra_of::<Window>().unwrap().game_area().center();
    assert!(desk.in_plane(-200.0, 100.0).distance(middle) < 1.0 && !desk.editor().can_undo());
}

#[test]
fn a_prefab_is_dropped_and_an_object_added_where_the_pointer_is() {
    let mut desk = Desk::new(LEVEL);
    desk.click(&["Snap"]);
    let (file, goal) = (desk.find("fort.ron"), desk.in_plane(98.0, 62.0));
    desk.drag(file, goal);
    assert_eq!(place(desk.game(), "fort 2/keep"), vec2(96.0, 64.0));
    let goal = desk.in_plane(-64.0, 64.0);
    desk.click_with(MouseButton::Right, goal);
    desk.click(&["Add here", "Ground"]);
    assert!(desk.text().contains("transform: (position: (-64, 64))"));
}

#[test]
fn cameras_and_colliders_are_shown() {
    let mut desk = Desk::new(&scene(
        r#"Walker(sprite: (image: "sheet.png"), camera: (zoom: 16)),
        Block(transform: (position: (200, 0)), shape: (size: (1, 1)), collider: (shape: Ball(radius: 40)))"#,
    ));
    desk.click(&["Grid"]);
    let [frame, rim] = [(0.0, 25.0), (200.0, 40.0)].map(|(x, y)| desk.in_plane(x, y));
    let are_dark = |desk: &mut Desk| {
        desk.runner.next_frame().unwrap();
        let picture = desk.runner.screenshot().unwrap();
        [frame, rim]
            .map(|at| (0..5).all(|step| picture.pixel(at.x as u32, at.y as u32 + step - 2)[0] < 40))
    };
    assert_eq!(are_dark(&mut desk), [false; 2]);
    desk.click(&["View", "Colliders", "View", "Cameras, lights and empty objects"]);
    assert_eq!(are_dark(&mut desk), [true; 2]);
}

#[test]
fn it_takes_the_room_that_the_panels_leave() {
    let mut desk = Desk::new(LEVEL);
    let area = |desk: &mut Desk| desk.game().extra_of::<Window>().unwrap().game_area();
    let before = area(&mut desk);
    desk.drag(vec2(700.0, before.max.y - 1.0), vec2(700.0, 400.0));
    assert!((area(&mut desk).max.y - 400.0).abs() < 3.0, "{:?}", area(&mut desk));
    desk.click(&["Assets"]);
    assert!(area(&mut desk).max.y > before.max.y + 100.0);
}
