use crate::game;
use crate::prelude::*;

/// One test, because the land takes seconds to build in a debug build.
#[test]
fn it_shows_three_coloured_shadows_drops_its_toys_and_is_sculpted_by_the_mouse() {
    let mut registry = game();
    let app = App::new("Test").size(256, 144).headless();
    let mut runner = app.start(&mut registry).unwrap();
    runner.registry_mut().process(0.0).unwrap();
    runner.registry_mut().process(1.0 / 60.0).unwrap();
    let picture = runner.screenshot().unwrap();

    // Each light's shadow of the statue's head lacks that light's colour.
    let registry = runner.registry_mut();
    let (head, floor) = (vec3(4.6, 2.5, 11.6), 0.3);
    let canvas = registry.extra_of::<Canvas>().unwrap();
    let color_at = |point| {
        let Vec2 { x, y } = canvas.world_to_screen_3d(point).unwrap();
        let [r, g, b, _] = picture.pixel((128.0 + x) as u32, (72.0 - y) as u32);
        vec3(r.into(), g.into(), b.into())
    };
    let lit = color_at(vec3(7.0, floor, 14.5));
    let shadows = registry.iter::<(&Transform3d, &DirectionalLight)>().map(|(sun, _)| {
        let lost = lit - color_at(head + sun.forward() * (floor - head.y) / sun.forward().y);
        (lost.max_position(), lost.max_element() > 30.0)
    });
    assert_eq!(shadows.collect::<Vec<_>>(), [(0, true), (1, true), (2, true)]);

    let far_shore = canvas.world_to_screen_3d(vec3(0.0, 0.0, -60.0)).unwrap();
    let land = |registry: &Registry<_>| -> f64 {
        let heights = registry.iter::<&Terrain>().flat_map(|land| land.heights().iter());
        heights.copied().map(f64::from).sum()
    };
    let before = land(registry);
    registry.extra_of_mut::<Keys>().unwrap().press(Key::LeftShift);
    let mouse = registry.extra_of_mut::<Mouse>().unwrap();
    mouse.move_to(far_shore);
    mouse.press(MouseButton::Left);
    registry.process(0.1).unwrap();
    assert!(land(registry) > before + 10.0);
    assert_eq!(registry.iter::<&Body3d>().filter(|body| body.velocity.y < -0.5).count(), 7);
}

#[test]
fn a_soak_of_frames_and_reloads_leaks_no_gl_object() {
    crate::soak::assert_no_gl_leak(&mut game(), 3, 60, |registry| {
        registry.each::<&mut SceneInstance>(SceneInstance::restart);
        let assets = registry.extra_of::<Assets>().unwrap();
        assets.reload(&Asset::<mangle_render::Heightmap>::new("showcase/valley.png"));
    });
}
