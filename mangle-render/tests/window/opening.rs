//! Opening a window, running in it, and failing to.

use std::thread;
use std::time::Duration;

use mangle_render::assets::{AssetState, Source};

use crate::desk::*;

fn failure() -> String {
    app().run(&mut range()).unwrap_err().to_string()
}

pub(crate) fn the_title_can_be_anything() {
    let mut registry = range();
    let mut desk = Desk::open(App::new("Ran\0ge").size(64, 64), &mut registry);
    desk.get::<Window>().set_title("Höhle\0 語");
    let ask = format!("getwindowname {}", desk.id);
    desk.until("the title changes", |_| xdotool(&ask) == "Höhle 語");
}

pub(crate) fn the_icon_is_an_asset() {
    let mut registry = range();
    let icon = Image::from_fn(2, 1, |x, _| [[0x11, 0x22, 0x33, 0xff], [0; 4]][x as usize]);
    let icon = registry.extra_of::<Assets>().unwrap().insert("icon", icon);
    let desk = Desk::open(app().icon(icon), &mut registry);
    let ask = ["-id", &desk.id, "-notype", "32x", " $0+", "_NET_WM_ICON"];
    let property = crate::xvfb::run(std::process::Command::new("xprop").args(ask));
    assert_eq!(property, "_NET_WM_ICON 0x2, 0x1, 0xff112233, 0x0");
}

pub(crate) fn a_stall_is_one_short_frame() {
    #[derive(Mangle, Default)]
    struct Log {
        deltas: Vec<f32>,
    }

    #[system]
    fn stall(#[extra] log: &mut Log, delta: Delta) {
        log.deltas.push(delta.seconds());
        thread::sleep(Duration::from_millis(150));
    }

    #[derive(Schema)]
    #[mangle(systems(stall), extra(Log), plugins(RenderPlugin))]
    struct Slow;

    let (mut registry, mut options) =
        (Registry::<Slow>::default(), mangle_render::Options::default());
    options.frames = Some(3);
    app().options(options).run(&mut registry).unwrap();
    assert_eq!(registry.extra().deltas, [0.0, 0.1, 0.1]);
    assert!(!registry.is_running());
}

pub(crate) fn one_opens_at_a_time() {
    let impostor = |body: fn()| {
        thread::Builder::new().name("main".into()).spawn(body).unwrap().join().unwrap();
    };
    let is_refused = || assert!(failure().contains("another is already open"));
    let opens = || Desk::open(app(), &mut range()).aim();

    let mut registry = range();
    let mut desk = Desk::open(app(), &mut registry);
    is_refused();
    impostor(is_refused);
    desk.aim();
    drop(desk);

    impostor(opens);
    opens();
}

pub(crate) fn the_next_window_starts_with_nothing_held() {
    let mut registry = range();
    let mut desk = Desk::open(app(), &mut registry);
    desk.aim();
    xdotool("keydown Shift_L");
    desk.hear("+LeftShift");
    drop(desk);
    xdotool("keyup Shift_L");

    let mut desk = Desk::open(app(), &mut registry);
    assert!(!desk.get::<Keys>().is_held(Key::LeftShift) && !desk.get::<Mouse>().is_in_window());
}

pub(crate) fn it_lives_beside_headless_apps() {
    let picture = |registry: &mut Registry<Range>| {
        let mut runner = app().headless().start(registry)?;
        runner.next_frame().and_then(|()| runner.screenshot())
    };
    let (mut earlier, mut registry) = (range(), range());
    let mut earlier = app().headless().start(&mut earlier).unwrap();
    earlier.next_frame().unwrap();
    let expected = earlier.screenshot().unwrap();

    let mut desk = Desk::open(app(), &mut registry);
    let refusal = picture(&mut range()).unwrap_err().to_string();
    assert!(refusal.contains("run a headless app on another thread"), "{refusal}");
    assert!(thread::spawn(move || picture(&mut range()).unwrap()).join().unwrap() == expected);
    assert!(desk.runner.screenshot().unwrap() == expected);
    drop(desk);
    assert!(earlier.screenshot().unwrap() == expected);
}

pub(crate) fn none_opens_in_the_middle_of_a_headless_frame() {
    let mut registry = range();
    let mut runner = app().headless().start(&mut registry).unwrap();
    runner.next_frame().unwrap();
    let expected = runner.screenshot().unwrap();
    let (sender, refusals) = std::sync::mpsc::channel();
    let opener = mangle_render::GlPainter::new(move |_| {
        sender.send(app().start(&mut range()).map(drop))?;
        Ok(|_| Ok(()))
    });
    runner.registry_mut().extra_of_mut::<Canvas>().unwrap().paint_over(&opener);
    assert!(runner.screenshot().unwrap() == expected);
    let refusal = refusals.try_recv().unwrap().unwrap_err().to_string();
    assert!(refusal.contains("a headless app is drawing on this thread"), "{refusal}");
}

pub(crate) fn a_steady_frame_allocates_nothing() {
    let mut registry = range();
    let mut desk = Desk::open(app(), &mut registry);
    desk.aim();
    let mut play = || (0..10).for_each(|_| desk.runner.next_frame().unwrap());
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}

pub(crate) fn the_games_choice_of_blocking_stays() {
    for (blocking, state) in [(true, AssetState::Loaded), (false, AssetState::Loading)] {
        let mut registry = range();
        let assets = registry.extra_of::<Assets>().unwrap().clone();
        assets.set_blocking(blocking);
        let source = Source::embedded(&[("name.txt", b"Ada")]);
        let _runner = app().assets(source).start(&mut registry).unwrap();
        let name = Asset::<String>::new("name.txt");
        assets.load(&name);
        assert_eq!(assets.state(&name), state);
    }
}

pub(crate) fn an_old_driver_is_named() {
    let message = failure();
    assert!(message.starts_with("can't draw with OpenGL 3.3 or OpenGL ES 3: "), "{message}");
}

pub(crate) fn a_missing_display_is_named() {
    let message = failure();
    assert!(message.contains("there is no display") && message.contains("--headless"), "{message}");
}
