//! The window's size, scale and state.

use std::process::Command;

use crate::desk::*;
use crate::xvfb;

const MONITOR: UVec2 = uvec2(1280, 720);

pub(crate) fn a_scaled_display_is_filled_and_the_cursor_finds_the_sprite() {
    for (scale, scaling) in [(2.0, Scaling::Fit), (1.5, Scaling::Fit), (1.5, Scaling::Follow)] {
        let set = "-root -format RESOURCE_MANAGER 8s -set RESOURCE_MANAGER".split(' ');
        xvfb::run(Command::new("xprop").args(set).arg(format!("Xft.dpi: {}", 96.0 * scale)));
        let scaled = |points: UVec2| (points.as_vec2() * scale).as_uvec2();

        let mut registry = range();
        let mut runner = app().scaling(scaling).start(&mut registry).unwrap();
        let window = runner.registry_mut().extra_of::<Window>().unwrap();
        assert_eq!((window.size(), window.scale()), (SIZE.as_vec2(), scale));
        runner.next_frame().unwrap();
        let first = runner.screenshot().unwrap();
        assert_eq!(first.size(), scaled(SIZE));
        assert!(!first.pixels().contains(&[0, 0, 0, 255]), "the first frame has bars");
        drop(runner);

        let mut desk = Desk::open(app().scaling(scaling), &mut registry);
        desk.expect_sizes(scaled(SIZE), scaled(SIZE));
        desk.aim();
        desk.get::<Window>().set_size(160, 90);
        desk.expect_sizes(scaled(SIZE / 2), scaled(SIZE / 2));
    }
}

pub(crate) fn the_player_and_the_game_can_resize() {
    let mut registry = range();
    let mut desk = Desk::open(app(), &mut registry);
    for size in ["1 1", "800 1"] {
        xdotool(&format!("windowsize {} {size}", desk.id));
        desk.hear("size");
    }
    xdotool(&format!("windowmove {0} 0 0 windowsize {0} 640 500", desk.id));
    desk.expect_sizes(uvec2(640, 500), uvec2(640, 360));
    assert_eq!(desk.hear("size").last().unwrap(), "size [640, 500] in [640, 500]");
    assert_eq!(find(BLUE).unwrap().0, uvec2(0, 70));
    desk.aim();

    desk.get::<Window>().set_scaling(Scaling::Follow);
    desk.expect_sizes(uvec2(640, 500), uvec2(640, 500));
    desk.get::<Window>().set_size(300, 400);
    desk.expect_sizes(uvec2(300, 400), uvec2(300, 400));
    assert_eq!(desk.get::<Canvas>().size(), vec2(300.0, 400.0));
    desk.aim();
}

pub(crate) fn fullscreen_comes_and_goes() {
    let mut registry = range();
    let mut desk = Desk::open(app(), &mut registry);
    desk.expect_sizes(SIZE, SIZE);
    let before = find(BLUE);
    desk.get::<Window>().set_fullscreen(true);
    desk.expect_sizes(MONITOR, MONITOR);
    desk.aim();
    desk.get::<Window>().set_fullscreen(false);
    desk.until("the window is back in its place", |_| find(BLUE) == before);
}

/// As at a click on another monitor.
pub(crate) fn fullscreen_stays_when_the_focus_goes() {
    let mut registry = range();
    let mut desk = Desk::open(app().fullscreen(true), &mut registry);
    desk.expect_sizes(MONITOR, MONITOR);
    // The window manager has a window of its own, out of sight.
    let other = xvfb::run(Command::new("xprop").args(["-root", "_NET_SUPPORTING_WM_CHECK"]));
    xdotool(&format!("windowfocus {}", other.rsplit(' ').next().unwrap()));
    let mut events = desk.hear("focused false");
    // The window manager answers this after any request to minimise.
    desk.get::<Window>().set_fullscreen(false);
    desk.until("the window is small", |desk| desk.get::<Window>().pixels() == SIZE);
    desk.expect_sizes(SIZE, SIZE);
    events.extend(heard(desk.runner.registry_mut()));
    assert!(!events.contains(&"minimized true".into()), "{events:?}");
}

pub(crate) fn it_can_start_in_fullscreen() {
    let mut registry = range();
    let mut desk = Desk::open(app().fullscreen(true).vsync(false), &mut registry);
    desk.expect_sizes(MONITOR, MONITOR);
    desk.get::<Window>().set_size(160, 90);
    desk.runner.next_frame().unwrap();
    assert_eq!(desk.get::<Window>().pixels(), MONITOR);
    desk.get::<Window>().set_fullscreen(false);
    desk.expect_sizes(SIZE / 2, SIZE / 2);
}

pub(crate) fn it_is_minimised_restored_and_closed() {
    let mut registry = range();
    let mut desk = Desk::open(app(), &mut registry);
    xdotool(&format!("windowminimize {}", desk.id));
    desk.hear("minimized true");
    desk.until("the window is gone", |_| find(BLUE).is_none());
    assert_eq!(desk.runner.screenshot().unwrap().size(), SIZE);
    desk.get::<Assets>().insert("target", Image::from_fn(4, 4, |_, _| [0, 255, 0, 255]));
    desk.runner.next_frame().unwrap();

    xdotool(&format!("windowactivate --sync {}", desk.id));
    desk.hear("minimized false");
    desk.until("drawing resumes", |_| find(0x00ff00).is_some());

    for refuses in [true, false] {
        desk.get::<Heard>().refuses_to_close = refuses;
        xdotool("key alt+F4");
        desk.hear("close");
        assert_eq!(desk.runner.is_running(), refuses);
    }
    desk.runner.shutdown().unwrap();
    xvfb::wait_until("the window is closed", || find(BLUE).is_none());
    // The game outlives the window, with its sprite and that sprite's image.
    assert_eq!(registry.extra_of::<Heard>().unwrap().shutdowns, 1);
}
