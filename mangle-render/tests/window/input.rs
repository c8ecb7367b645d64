//! The real keyboard and mouse.

use crate::desk::*;

pub(crate) fn keys_and_text_arrive_in_order() {
    let mut registry = range();
    let mut desk = Desk::open(app(), &mut registry);
    // All of this happens between two frames.
    xdotool("key a keydown Shift_L key 1 keyup Shift_L key F5 Return");
    let typed = ["+A", "'a'", "-A", "+LeftShift", "+Digit1", "'!'", "-Digit1", "-LeftShift"];
    assert_eq!(desk.hear("-Enter"), [&typed[..], &["+F5", "-F5", "+Enter", "-Enter"]].concat());

    xdotool("key plusminus");
    desk.hear("'±'");

    xdotool("keydown Left");
    desk.hear("*Left");
    let keys = desk.get::<Keys>();
    assert_eq!(keys.axis(Key::Left, Key::Right), -1.0);
    xdotool("keyup Left");
    assert!(!desk.hear("-Left").contains(&"+Left".into()));
}

pub(crate) fn the_mouse_clicks_scrolls_drags_and_hides() {
    let mut registry = range();
    let mut desk = Desk::open(app(), &mut registry);
    desk.aim();
    for (number, name) in [(1, "Left"), (2, "Middle"), (3, "Right"), (8, "Back"), (9, "Forward")] {
        xdotool(&format!("click {number}"));
        assert_eq!(desk.hear("-"), ["+", "-"].map(|sign| format!("{sign}{name} at {TARGET}")));
    }
    for (number, wheel) in [(4, Vec2::Y), (5, -Vec2::Y), (6, -Vec2::X), (7, Vec2::X)] {
        xdotool(&format!("click {number}"));
        desk.hear("wheel");
        assert_eq!(desk.get::<Mouse>().wheel(), wheel);
    }

    // The cursor has the only white pixels.
    for visible in [true, false, true] {
        desk.get::<Window>().set_cursor_visible(visible);
        desk.until("the cursor shows or hides", |_| find(0xffffff).is_some() == visible);
    }

    xdotool("mousedown 1 mousemove_relative 300 10");
    assert_eq!(desk.hear("to ").last().unwrap(), "to [316, 2] by [300, -10]");
    let mouse = desk.get::<Mouse>();
    assert!(mouse.is_held(MouseButton::Left) && !mouse.is_in_window());
    xdotool("mouseup 1");
    desk.hear("-Left");
}

pub(crate) fn a_captured_mouse_moves_without_bounds_and_is_let_go() {
    let mut registry = range();
    let mut desk = Desk::open(app(), &mut registry);
    desk.aim();
    let position = desk.get::<Mouse>().position();
    desk.get::<Window>().set_cursor_captured(true);
    desk.until("the cursor hides", |_| find(0xffffff).is_none());

    // In all, this is much wider than the X screen.
    let mut travel = Vec2::ZERO;
    for step in 1..=30 {
        xdotool("mousemove_relative 100 10");
        desk.until("the motion arrives", |desk| {
            travel += desk.get::<Mouse>().motion();
            travel.x >= 100.0 * step as f32
        });
    }
    assert_eq!((travel, desk.get::<Mouse>().position()), (vec2(3000.0, -300.0), position));

    desk.get::<Window>().set_cursor_captured(false);
    desk.until("the cursor shows", |desk| {
        assert_eq!(desk.get::<Mouse>().motion(), Vec2::ZERO);
        find(0xffffff).is_some()
    });
    desk.aim();
}

pub(crate) fn a_filter_hears_labels_and_modifiers() {
    use WindowSignal::{KeyLabeled, KeyPressed, KeyReleased, ModifiersChanged};
    let mut registry = range();
    let mut desk = Desk::open(app(), &mut registry);
    assert_eq!(desk.get::<Window>().key_label(Key::Slash), Some('/'), "known before any press");
    let (sender, signals) = std::sync::mpsc::channel();
    let _filter = desk.get::<Window>().add_signal_filter(move |signal| sender.send(signal).is_ok());
    desk.get::<Window>().set_cursor_shape(mangle_render::CursorShape::Text);
    xdotool("keydown Control_L key z keyup Control_L key F5");
    desk.hear("-F5");
    let none = mangle_render::Modifiers::default();
    let signals = signals.try_iter().skip_while(|it| !matches!(it, ModifiersChanged(_)));
    let expected = [
        ModifiersChanged(none.with_key(Key::LeftControl, true)),
        KeyPressed(Key::LeftControl),
        KeyLabeled(Key::Z, 'z'),
        KeyPressed(Key::Z),
        KeyReleased(Key::Z),
        ModifiersChanged(none),
    ];
    assert_eq!(signals.take(expected.len()).collect::<Vec<_>>(), expected);
}

pub(crate) fn the_clipboard_is_the_systems() {
    let mut registry = range();
    let mut desk = Desk::open(app(), &mut registry);
    desk.get::<Window>().set_clipboard("née\0\nhere");
    desk.get::<Window>().fetch_clipboard();
    desk.until("the text is back", |desk| desk.get::<Window>().clipboard() == "née\nhere");
}

pub(crate) fn losing_the_focus_releases_everything() {
    let mut registry = range();
    let mut desk = Desk::open(app(), &mut registry);
    xdotool("keydown Shift_L");
    desk.hear("+LeftShift");
    xdotool(&format!("windowminimize --sync {}", desk.id));
    assert!(desk.hear("focused false").contains(&"-LeftShift".into()));
    assert!(!desk.get::<Keys>().is_held(Key::LeftShift));

    xdotool(&format!("keyup Shift_L windowactivate --sync {}", desk.id));
    desk.hear("focused true");
    xdotool("key b");
    desk.hear("'b'");
}
