//! A camera that follows.

use std::collections::HashSet;

use crate::support::*;

#[data]
#[derive(Default)]
struct Thing {
    transform: Transform2d,
    followed: Option<Followed>,
    slide: Tween<Position2d>,
    rectangle: Option<Rectangle>,
    sprite: Option<Sprite>,
    parts: Vec<Thing>,
}

#[data]
#[derive(Default)]
struct Eye {
    transform: Transform2d,
    camera: Camera2d,
    follow: Follow2d,
    parts: Vec<Thing>,
}

#[derive(Schema)]
#[mangle(types(Thing, Eye), plugins(RenderPlugin))]
struct Game;

struct Scene {
    registry: Registry<Game>,
    hero: Handle<Thing>,
    eye: Handle<Eye>,
}

fn hero_at(position: Vec2) -> Thing {
    Thing { transform: Transform2d::at(position), followed: Some(Followed), ..Thing::default() }
}

impl Scene {
    /// The hero is at the origin, and the camera has snapped to it.
    fn new(follow: Follow2d) -> Self {
        let mut registry = Registry::<Game>::default();
        let eye = registry.add(Eye { follow, ..Eye::default() });
        let hero = registry.add(hero_at(Vec2::ZERO));
        registry.process(0.0).unwrap();
        Self { registry, hero, eye }
    }

    /// Moves the hero, runs a frame, and returns the camera's position.
    fn go(&mut self, to: Vec2, seconds: f32) -> Vec2 {
        self.registry.get_mut(self.hero).unwrap().transform.position = to;
        self.registry.process(seconds).unwrap();
        self.registry.get(self.eye).unwrap().transform.position
    }

    fn follow(&mut self) -> &mut Follow2d {
        self.registry.get_mut(self.eye).unwrap().follow
    }

    fn on_screen(&self, point: Vec2) -> Vec2 {
        self.registry.extra_of::<Canvas>().unwrap().world_to_screen(point)
    }
}

fn rigid() -> Follow2d {
    Follow2d::default().with_lag(0.0)
}

#[test]
fn the_target_drags_the_dead_zone() {
    let mut scene = Scene::new(rigid().with_dead_zone(vec2(40.0, 10.0)).with_offset(Vec2::Y));
    assert_eq!(scene.go(vec2(20.0, -5.0), 0.1), vec2(0.0, 1.0));
    assert_eq!(scene.go(vec2(50.0, -9.0), 0.1), vec2(30.0, -3.0));
    assert_eq!(scene.go(vec2(10.0, 0.0), 0.1), vec2(30.0, -3.0));
}

#[test]
fn the_view_stays_in_its_bounds_or_centres_them() {
    let mut scene = Scene::new(rigid().with_bounds(rect(0.0, 0.0, 2000.0, 500.0)));
    assert_eq!(scene.go(Vec2::ZERO, 0.1), vec2(640.0, 250.0));
    let camera =
        Camera2d::default().with_zoom(2.0).with_viewport(rect(0.5, 0.0, 1.0, 1.0).unwrap());
    *scene.registry.get_mut(scene.eye).unwrap().camera = camera;
    assert_eq!(scene.go(Vec2::splat(9000.0), 0.1), vec2(1840.0, 320.0));
    assert_eq!(scene.on_screen(vec2(2000.0, 500.0)), vec2(640.0, 360.0));

    scene.registry.remove(scene.hero);
    scene.registry.get_mut(scene.eye).unwrap().transform.position = vec2(700.0, -50.0);
    scene.registry.process(0.1).unwrap();
    assert_eq!(scene.registry.get(scene.eye).unwrap().transform.position, vec2(700.0, 180.0));
}

#[test]
fn the_lag_and_the_look_ahead_are_the_same_at_any_frame_rate() {
    for (look_ahead, seconds, expected) in
        [(0.0, 0.2, 20.0 - 15.0 * (1.0 - (-0.2_f32 / 0.15).exp())), (0.5, 5.0, 500.0 - 15.0 + 50.0)]
    {
        for rate in [15.0, 60.0, 145.0] {
            let mut scene = Scene::new(Follow2d::default().with_look_ahead(Vec2::X * look_ahead));
            let frames = 1..=(seconds * rate as f32).round() as u16;
            let path = frames.map(|frame| Vec2::X * 100.0 * f32::from(frame) / rate);
            let end = path.map(|to| scene.go(to, 1.0 / rate)).reduce(|_, last| last).unwrap();
            assert!((end.x - expected).abs() < 0.02, "{rate}: {end} is not {expected}");
        }
    }
}

#[test]
fn it_snaps_on_request_and_to_a_new_target_and_holds_in_a_pause() {
    let mut scene = Scene::new(Follow2d::default());
    let gliding = scene.go(Vec2::X * 500.0, 0.01);
    assert!(0.0 < gliding.x && gliding.x < 50.0);
    scene.registry.set_paused(true);
    assert_eq!(scene.go(Vec2::X * 500.0, 0.1), gliding);
    scene.registry.set_paused(false);
    scene.follow().snap();
    assert_eq!(scene.go(Vec2::X * 500.0, 0.01), Vec2::X * 500.0);

    let other = scene.registry.add(Thing { followed: None, ..hero_at(Vec2::Y * 70.0) });
    scene.follow().target = other.into();
    assert_eq!(scene.go(Vec2::ZERO, 0.01), Vec2::Y * 70.0);
    scene.registry.remove(other);
    assert_eq!(scene.go(Vec2::ZERO, 0.01), Vec2::Y * 70.0);
}

#[test]
fn a_target_that_is_not_finite_is_waited_for() {
    let mut scene = Scene::new(Follow2d::default());
    assert_eq!(scene.go(Vec2::NAN, 0.1), Vec2::ZERO);
    assert_eq!(scene.go(Vec2::ONE, 0.1), Vec2::ONE);
}

#[test]
fn a_shake_moves_only_the_view_and_fades() {
    let mut scene = Scene::new(Follow2d::default());
    scene.registry.get_mut(scene.eye).unwrap().camera.zoom = 4.0;
    let random = scene.registry.extra_of::<Random>().unwrap().clone();
    scene.follow().shake(8.0);
    scene.follow().shake(1.0);
    let offsets = [(); 30].map(|()| {
        assert_eq!(scene.go(Vec2::ZERO, 1.0 / 60.0), Vec2::ZERO);
        scene.on_screen(Vec2::ZERO).abs().max_element()
    });
    let most = |offsets: &[f32]| offsets.iter().copied().fold(0.0, f32::max);
    assert!((4.0..=8.0).contains(&most(&offsets)) && most(&offsets[12..]) < 2.0, "{offsets:?}");
    assert_eq!(most(&offsets[24..]), 0.0);
    assert!(*scene.registry.extra_of::<Random>().unwrap() == random);
}

#[test]
fn a_save_continues_the_glide_and_the_shake() {
    let mut scene = Scene::new(Follow2d::default().with_look_ahead(Vec2::ONE));
    scene.follow().shake(5.0);
    scene.go(Vec2::X * 80.0, 0.02);
    let save = scene.registry.save().unwrap();
    let expected = (scene.go(Vec2::X * 90.0, 0.02), scene.on_screen(Vec2::ZERO));
    scene.registry = Registry::default();
    scene.registry.load(&save).unwrap();
    assert_eq!((scene.go(Vec2::X * 90.0, 0.02), scene.on_screen(Vec2::ZERO)), expected);
}

#[test]
fn parts_and_children_of_the_camera_and_of_the_target_do_not_lag() {
    let mut scene = Scene::new(rigid());
    let hero = scene.registry.get_mut(scene.hero).unwrap();
    (*hero.followed, *hero.parts) = (None, vec![hero_at(Vec2::Y)]);
    scene.registry.get_mut(scene.eye).unwrap().parts.push(Thing::default());
    assert_eq!(scene.go(Vec2::X * 9.0, 0.1), vec2(9.0, 1.0));
    let part = &scene.registry.get(scene.eye).unwrap().parts[0];
    assert_eq!(part.transform.world_position(), vec2(9.0, 1.0));

    let child = scene.registry.add(Thing { parts: vec![Thing::default()], ..Thing::default() });
    scene.registry.set_parent(child, scene.eye).unwrap();
    scene.go(Vec2::X * 30.0, 0.1);
    let part = &scene.registry.get(child).unwrap().parts[0];
    assert_eq!(part.transform.world_position(), vec2(30.0, 1.0));
}

/// The left edges of a walking red hero and of a green post on the screen, in frames of 144 Hz.
fn walk_in_pixel_art(follow: Follow2d, look: Thing, frames: usize) -> (Vec<f32>, Vec<f32>) {
    let mut registry = Registry::<Game>::default();
    assets(&mut registry).insert("hero", image(&[[RED; 3]; 3]));
    registry.add(Eye { follow, ..Eye::default() });
    let slide = Tween::new().by(vec2(37.3, 0.0), 1.0);
    registry.add(Thing { followed: Some(Followed), slide, ..look });
    let rectangle = Some(Rectangle::new(Vec2::splat(2.0), color(GREEN)));
    registry.add(Thing {
        transform: Transform2d::at(vec2(16.0, 6.0)),
        rectangle,
        ..Thing::default()
    });
    let mut options = Options::default();
    options.size = Some(uvec2(192, 48));
    let app = App::new("Test").size(64, 16).scaling(Scaling::PixelArt).options(options);
    let mut runner = app.headless().start(&mut registry).unwrap();
    let edges = (0..frames).map(|_| {
        runner.step(1.0 / 144.0).unwrap();
        let picture = runner.screenshot().unwrap();
        [RED, GREEN].map(|wanted| picture.bounds(|pixel| pixel == wanted).unwrap().min.x).into()
    });
    edges.unzip::<f32, f32, _, _>()
}

#[test]
fn in_pixel_art_neither_the_followed_sprite_nor_the_world_shimmers() {
    let sprite = || Thing { sprite: Some(Sprite::new("hero")), ..Thing::default() };
    let rectangle = Some(Rectangle::new(Vec2::splat(4.0), color(RED)));
    for look in [sprite(), Thing { rectangle, ..Thing::default() }] {
        let (hero, post) = walk_in_pixel_art(rigid(), look, 40);
        assert_eq!(hero.iter().map(|it| *it as i32).collect::<HashSet<_>>().len(), 1, "{hero:?}");
        assert!(post.is_sorted_by(|a, b| a >= b) && post[0] - post[39] >= 27.0, "{post:?}");
    }
    let follow = Follow2d::default().with_dead_zone(Vec2::splat(9.0));
    let (hero, post) = walk_in_pixel_art(follow, sprite(), 140);
    assert!(hero.is_sorted() && hero[139] - hero[0] >= 27.0, "{hero:?}");
    assert!(post.is_sorted_by(|a, b| a >= b) && post[15] == post[0], "{post:?}");
}
