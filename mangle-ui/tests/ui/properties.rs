//! Random input, against a model of the form.

use crate::stage::*;

#[test]
fn random_keys_do_what_a_simple_model_does() {
    const LINES: [&str; 5] = ["Ripe", "Sugar", "Fruit", "Name", "Yes"];
    let mut random = fastrand::Rng::with_seed(1);
    let (mut player, mut model) = (play(form), Model::default());
    let (mut line, mut steps, mut caret) = (0, 0_i32, 0);
    for _ in 0..400 {
        let key = [Key::Up, Key::Down, Key::Left, Key::Right, Key::Space][random.usize(..5)];
        let way = i32::from(key == Key::Right) - i32::from(key == Key::Left);
        match (key, line) {
            (Key::Up, _) => (line, caret) = ((line + 4) % 5, model.name.len()),
            (Key::Down, _) => (line, caret) = ((line + 1) % 5, model.name.len()),
            (Key::Space, 0) => model.is_on ^= true,
            (Key::Space, 2) => continue,
            (Key::Space, 3) => {
                let letter = random.alphabetic();
                player.write(&letter.to_string());
                model.name.insert(caret, letter);
                caret += 1;
            }
            (Key::Space, 4) => model.log.push(player.focus().into()),
            (_, 1) => steps = (steps + way).clamp(0, 20),
            (_, 2) => model.number = model.number.saturating_add_signed(way as isize).min(2),
            (_, 3) => caret = caret.saturating_add_signed(way as isize).min(model.name.len()),
            _ => {}
        }
        player.tap(&[key]);
        model.level = (f64::from(steps) * 0.05) as f32;
        assert_eq!(*player.model(), model);
        assert_eq!(player.focus().replace("No", "Yes"), LINES[line]);
    }
    assert_eq!(player.leaked(), 0);
}

#[test]
fn no_press_gets_through_a_dialog_and_a_menu_always_has_a_focus() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut player = play(form);
    for _ in 0..600 {
        let point = (vec2(random.f32(), random.f32()) - 0.5) * 600.0;
        let finger = FingerId(random.u32(..3));
        match random.u8(..8) {
            0 => player.get::<Mouse>().press(MouseButton::Left),
            1 => player.get::<Mouse>().release(MouseButton::Left),
            2 => player.get::<Fingers>().move_to(finger, point),
            3 | 4 => player.get::<Fingers>().release(finger),
            5 => player.tap(&[[Key::Enter, Key::Escape, Key::Tab, Key::Left][random.usize(..4)]]),
            _ => player.point(point),
        }
        if random.bool() {
            player.frame();
        }
        let Model { level, number, .. } = *player.model();
        assert!((0.0..=1.0).contains(&level) && number < 3 && !player.focus().is_empty());
    }
    assert_eq!(player.leaked(), 0);
}
