//! What a UI library needs: raw input, a game area and a painter.
#![expect(unsafe_code, reason = "a painter calls OpenGL")]

use std::sync::{Arc, Mutex};

use glow::HasContext;
use mangle_render::WindowSignal::*;

use crate::support::*;

fn extra<'a, T: 'static>(runner: &'a mut Runner<'_, Sketch>) -> &'a mut T {
    runner.registry_mut().extra_of_mut().unwrap()
}

#[test]
fn a_filter_sees_all_in_order_and_the_game_what_it_lets_through() {
    let mut registry = Registry::<Sketch>::default();
    let mut runner = start(&mut registry);
    let seen = Arc::new(Mutex::new(Vec::new()));
    let sink = seen.clone();
    let passed = [
        KeyPressed(Key::B),
        TextTyped('é'),
        MousePressed(MouseButton::Right),
        MouseScrolled(Vec2::Y),
    ];
    let _filter = extra::<Window>(&mut runner).add_signal_filter(move |signal| {
        sink.lock().unwrap().push(signal);
        passed.contains(&signal)
    });
    let kept = [Focused(false), KeyPressed(Key::A), CursorMoved(Vec2::ONE), CloseRequested];
    let all = [kept, passed].concat();
    all.iter().for_each(|&signal| runner.simulate(signal));
    runner.step(STEP).unwrap();

    assert_eq!(*seen.lock().unwrap(), all);
    assert!(runner.is_running() && !extra::<Window>(&mut runner).is_focused());
    let keys = extra::<Keys>(&mut runner);
    assert_eq!((keys.is_held(Key::A), keys.is_held(Key::B), keys.text()), (false, true, "é"));
    let mouse = extra::<Mouse>(&mut runner);
    assert!(mouse.is_held(MouseButton::Right) && !mouse.is_in_window());
    assert_eq!(mouse.wheel(), Vec2::Y);
}

#[test]
fn the_picture_and_the_mouse_keep_to_the_game_area() {
    let mut registry = Registry::<Sketch>::default();
    let mut runner = start(&mut registry);
    runner.simulate(Resized { units: uvec2(32, 32), pixels: uvec2(SIDE, SIDE), scale: 2.0 });
    extra::<Window>(&mut runner).set_game_area(rect(4.0, 2.0, 20.0, 10.0));
    let fill = |canvas: &mut Canvas| canvas.draw(Circle::new(999.0, color(RED)), Vec2::ZERO);
    for (scaling, shown, screen) in [
        (Scaling::Follow, rect(-24.0, 12.0, 8.0, 28.0), vec2(2.0, 1.0)),
        (Scaling::Fit, rect(-16.0, 12.0, 0.0, 28.0), vec2(16.0, 8.0)),
    ] {
        extra::<Window>(&mut runner).set_scaling(scaling);
        let point = vec2(14.0, 5.0);
        runner.simulate(CursorMoved(point));
        assert_eq!(sketch(&mut runner, fill).bounds(|pixel| pixel != BLACK), shown);
        let mouse = extra::<Mouse>(&mut runner);
        assert_eq!((mouse.position(), mouse.is_in_window()), (screen, true));
        let window = extra::<Window>(&mut runner);
        assert_eq!(
            (window.point_to_screen(point), window.screen_to_point(screen)),
            (screen, point)
        );
    }
    runner.simulate(CursorMoved(vec2(21.0, 5.0)));
    extra::<Window>(&mut runner).set_scaling(Scaling::Follow);
    runner.step(STEP).unwrap();
    assert!(!extra::<Mouse>(&mut runner).is_in_window());

    for (area, pixels) in [(rect(99.0, 99.0, -5.0, f32::NAN), 1), (None, 64 * 64)] {
        extra::<Window>(&mut runner).set_game_area(area);
        assert_eq!(frame(&mut runner).count(RED), pixels);
    }
}

type Log = Arc<Mutex<Vec<&'static str>>>;

struct Resource(glow::Context, glow::Texture, Log);

impl Drop for Resource {
    fn drop(&mut self) {
        // SAFETY: the context is current while a painter is dropped.
        let is_there = unsafe { self.0.is_texture(self.1) };
        self.2.lock().unwrap().push(if is_there { "freed" } else { "lost" });
    }
}

/// Paints a green corner, and leaves the state as awkward as it may.
fn untidy(log: &Log) -> GlPainter {
    let log = log.clone();
    GlPainter::new(move |functions| {
        log.lock().unwrap().push("made");
        assert!(functions.address("gl\0Clear").is_null());
        // SAFETY: the context is current, and these are its functions.
        let gl = unsafe { glow::Context::from_loader_function(|name| functions.address(name)) };
        // SAFETY: the context is current.
        let texture = unsafe { gl.create_texture() }?;
        let held = Resource(gl, texture, log.clone());
        // SAFETY: the context is current, and no call takes a pointer.
        Ok(move |_| unsafe {
            let Resource(gl, texture, _) = &held;
            gl.enable(glow::SCISSOR_TEST);
            gl.scissor(0, 0, 4, 4);
            gl.clear_color(0.0, 1.0, 0.0, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.bind_texture(glow::TEXTURE_2D, Some(*texture));
            gl.color_mask(false, false, false, false);
            gl.blend_equation(glow::FUNC_REVERSE_SUBTRACT);
            gl.enable(glow::CULL_FACE);
            gl.cull_face(glow::FRONT_AND_BACK);
            gl.pixel_store_i32(glow::PACK_ROW_LENGTH, 1);
            gl.bind_framebuffer(glow::FRAMEBUFFER, None);
            Ok(())
        })
    })
}

#[test]
fn a_painter_is_made_and_freed_in_each_context_and_leaves_the_game_unharmed() {
    let (mut registry, log) = (Registry::<Sketch>::default(), Log::default());
    let painter = untidy(&log);
    let draw = move |canvas: &mut Canvas| {
        canvas.draw(Rectangle::new(Vec2::splat(64.0), color(RED)), Vec2::ZERO);
        canvas.paint_over(&painter);
    };
    let mut runner = start(&mut registry);
    let first = sketch(&mut runner, draw);
    assert_eq!((first.count(GREEN), first.count(RED)), (16, 64 * 64 - 16));
    assert!(frame(&mut runner) == first);
    drop(runner);
    assert_eq!(*log.lock().unwrap(), ["made", "freed"]);

    let mut runner = start(&mut registry);
    assert!(frame(&mut runner) == first);
    assert_eq!(sketch(&mut runner, |_| {}).count(GREEN), 0);
    assert_eq!(*log.lock().unwrap(), ["made", "freed", "made", "freed"]);
}

#[test]
fn a_painters_error_ends_the_frame() {
    let mut registry = Registry::<Sketch>::default();
    let mut runner = start(&mut registry);
    extra::<Canvas>(&mut runner).paint_over(&GlPainter::new(|_| Ok(|_| Err("no ink".into()))));
    let error = runner.screenshot().unwrap_err().to_string();
    assert!(error.contains("a painter failed: no ink"), "{error}");
}

#[test]
fn a_painter_that_panics_leaves_no_state_behind() {
    let mut registry = Registry::<Sketch>::default();
    let mut runner = start(&mut registry);
    let failing = GlPainter::new::<_, fn(UVec2) -> _>(|functions| {
        // SAFETY: the context is current, these are its functions, and no call takes a pointer.
        unsafe {
            let gl = glow::Context::from_loader_function(|name| functions.address(name));
            gl.pixel_store_i32(glow::PACK_ROW_LENGTH, 1);
            gl.color_mask(false, false, false, false);
        }
        panic!("it slips")
    });
    extra::<Canvas>(&mut runner).paint_over(&failing);
    let screenshot = std::panic::AssertUnwindSafe(|| runner.screenshot());
    assert!(std::panic::catch_unwind(screenshot).is_err());
    let fill = |canvas: &mut Canvas| canvas.draw(Circle::new(999.0, color(RED)), Vec2::ZERO);
    assert_eq!(sketch(&mut runner, fill).count(RED), 64 * 64);
}

#[test]
fn filters_add_up_and_end_when_they_are_dropped() {
    let mut registry = Registry::<RenderPlugin>::default();
    let mut runner = start(&mut registry);
    let window = runner.registry_mut().extra_of_mut::<Window>().unwrap();
    let [strict, _lax] = [false, true].map(|passes| window.add_signal_filter(move |_| passes));
    runner.simulate(CloseRequested);
    runner.step(STEP).unwrap();
    assert!(runner.is_running());
    drop(strict);
    runner.simulate(CloseRequested);
    runner.step(STEP).unwrap();
    assert!(!runner.is_running());
}

#[test]
fn a_painter_that_runs_another_app_keeps_its_context_even_after_a_panic() {
    let mut registry = Registry::<RenderPlugin>::default();
    let mut runner = start(&mut registry);
    let another_app = || {
        let mut registry = Registry::<RenderPlugin>::default();
        let mut runner = start(&mut registry);
        runner.step(STEP).unwrap();
        let failing = GlPainter::new(|_| Ok(|_| panic!("it slips")));
        runner.registry_mut().extra_of_mut::<Canvas>().unwrap().paint_over(&failing);
        runner.screenshot().is_ok()
    };
    let painter = GlPainter::new(move |_| {
        Ok(move |_| {
            std::panic::catch_unwind(another_app).map_or(Ok(()), |_| Err("no panic".into()))
        })
    });
    runner.step(STEP).unwrap();
    let canvas = runner.registry_mut().extra_of_mut::<Canvas>().unwrap();
    canvas.set_background(Color::RED);
    canvas.paint_over(&painter);
    assert_eq!(runner.screenshot().unwrap().pixel(1, 1), RED);
}
