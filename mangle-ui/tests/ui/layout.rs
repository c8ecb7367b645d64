//! Where widgets go.

use crate::stage::*;

fn block<'a>(ui: &'a mut Ui, label: &str, width: f32, height: f32) -> Element<'a> {
    ui.control(label, Sense::Click, |_, _| {}).padding(Vec2::ZERO).width(width).height(height)
}

fn rect(left: f32, top: f32, width: f32, height: f32) -> Rect {
    Rect::new(vec2(left, top - height), vec2(left + width, top))
}

#[test]
fn rows_and_columns_have_gaps_padding_and_room_to_spare() {
    let player = play(|ui, _| {
        let row = |ui: &mut Ui| {
            block(ui, "a", 40.0, 20.0);
            ui.space();
            block(ui, "b", 60.0, 40.0);
        };
        let column = ui.column(|ui| {
            ui.row(row).gap(0.0);
            block(ui, "c", 30.0, 30.0).width(Length::Percent(50.0)).offset(vec2(1.0, 2.0));
        });
        column.width(300.0).gap(10.0).padding(vec2(20.0, 5.0));
    });
    assert_eq!(player.rect("a"), rect(-130.0, 30.0, 40.0, 20.0));
    assert_eq!(player.rect("b"), rect(70.0, 40.0, 60.0, 40.0));
    assert_eq!(player.rect("c"), rect(-129.0, -8.0, 130.0, 30.0));
}

#[test]
fn a_grid_fills_equal_columns_a_row_at_a_time() {
    let player = play(|ui, _| {
        let cells = |ui: &mut Ui| (0..5).for_each(|it| _ = ui.button(it).height(50.0));
        ui.grid(3, cells).width(320.0).gap(10.0);
    });
    assert_eq!(player.rect("0"), rect(-160.0, 55.0, 100.0, 50.0));
    assert_eq!(player.rect("2"), rect(60.0, 55.0, 100.0, 50.0));
    assert_eq!(player.rect("4"), rect(-50.0, -5.0, 100.0, 50.0));
}

#[test]
fn anchors_follow_their_container_and_the_window() {
    let mut game = game_of(|ui, _| {
        block(ui, "corner", 40.0, 20.0).anchor(Anchor::BOTTOM_RIGHT).margin(vec2(10.0, 5.0));
        ui.column(|ui| _ = block(ui, "badge", 10.0, 10.0).anchor(Anchor::TOP))
            .width(100.0)
            .height(80.0);
    });
    let mut runner =
        App::new("").size(400, 300).scaling(Scaling::Follow).headless().start(&mut game).unwrap();
    let mut find = |size: Option<Vec2>| {
        if let Some(size) = size {
            let window = runner.registry_mut().extra_of_mut::<Window>().unwrap();
            window.set_size(size.x as u32, size.y as u32);
        }
        (0..2).for_each(|_| runner.step(STEP).unwrap());
        ["corner", "badge"]
            .map(|it| runner.registry_mut().extra_of::<Ui>().unwrap().find(it).unwrap())
    };
    assert_eq!(find(None), [rect(150.0, -125.0, 40.0, 20.0), rect(-5.0, 40.0, 10.0, 10.0)]);
    assert_eq!(find(Some(vec2(200.0, 100.0)))[0], rect(50.0, -25.0, 40.0, 20.0));
}

#[test]
fn a_long_label_wraps_to_its_container_and_follows_its_text() {
    let mut player = play(|ui, model| {
        ui.column(|ui| _ = ui.label(&model.name)).width(200.0).anchor(Anchor::LEFT);
        ui.dialog("", |ui| _ = ui.label(format_args!("{} ", model.name)));
    });
    let mut sizes = |words: usize| {
        let text = vec!["marmalade"; words].join(" ");
        player.model().name.clone_from(&text);
        player.frame();
        [player.rect(&text).size(), player.rect(&format!("{text} ")).size()]
    };
    let [line, _] = sizes(1);
    assert_eq!(line.x, 200.0);
    assert!((sizes(4)[0].y - 4.0 * line.y).abs() < 4.0);
    let [_, in_dialog] = sizes(15);
    assert!(in_dialog.x < 1280.0 && (in_dialog.y - 2.0 * line.y).abs() < 2.0, "{in_dialog}");
}

#[test]
fn a_dialog_that_is_too_high_scrolls_and_keeps_its_title() {
    let mut player = play(|ui, model| {
        ui.dialog("Levels", |ui| (0..40).for_each(|it| _ = model.button(ui, it)));
    });
    let title = player.rect("Levels");
    assert!(title.max.y < 360.0 && player.ui().find("39").is_none());
    player.tap(&[Key::Up]);
    assert_eq!((player.focus(), player.rect("Levels")), ("39", title));
    assert!(player.rect("39").min.y > -360.0 && player.ui().find("0").is_none());
}

#[test]
fn bad_numbers_and_endless_nesting_do_no_harm() {
    fn nest(ui: &mut Ui) {
        ui.column(nest);
    }
    let mut player = play(|ui, model| {
        for bad in [f32::NAN, f32::INFINITY, -5.0, f32::MAX] {
            let (both, mut value) = (Vec2::splat(bad), bad);
            let odd = |ui: &mut Ui| {
                ui.label("odd").width(bad).height(Length::Percent(bad)).text_size(bad).grow(bad);
                ui.slider("odd", &mut value, bad..=1.0).padding(both).margin(both).offset(both);
                ui.list(usize::MAX, bad, |ui, _| _ = ui.progress(bad)).gap(bad).opacity(bad);
                ui.grid(0, |ui| _ = ui.drop_down("odd", &mut 7, &[""; 0]));
            };
            ui.column(odd).anchor(Anchor(both));
        }
        nest(ui);
        ui.dialog("", |ui| _ = model.button(ui, "Fine"));
    });
    player.click("Fine");
    assert_eq!(player.log(), "Fine");
}

#[test]
fn a_label_is_never_markup() {
    const SLY: &str = "<b>[color=red]{0} \\n &amp; ##id";
    assert_eq!(play(|ui, _| _ = ui.button(SLY)).texts(), [SLY]);
}
