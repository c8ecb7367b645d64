//! A transform and a drawable field are drawn wherever in a type they are.

use std::f32::consts::FRAC_PI_2;

use crate::support::*;

#[derive(Mangle)]
pub(crate) struct Dot {
    transform: Transform2d,
    sprite: Sprite,
    pub(crate) hidden: Option<Hidden>,
    pub(crate) on_screen: Option<OnScreen>,
    parts: Vec<Dot>,
}

#[derive(Mangle)]
struct Wrapper(#[mangle(compose)] Dot);

#[derive(Mangle)]
pub(crate) struct Eye(pub(crate) Transform2d, pub(crate) Camera2d);

#[derive(Schema)]
#[mangle(types(Dot, Wrapper, Eye), plugins(RenderPlugin))]
pub(crate) struct Game;

pub(crate) fn dot(pixel: Pixel, x: f32, y: f32, parts: impl IntoIterator<Item = Dot>) -> Dot {
    Dot {
        transform: Transform2d::at(vec2(x, y)),
        sprite: Sprite::new("dot").with_color(color(pixel)),
        hidden: None,
        on_screen: None,
        parts: parts.into_iter().collect(),
    }
}

pub(crate) fn game() -> Registry<Game> {
    let registry = Registry::default();
    assets(&registry).insert("dot", image(&[[WHITE; 2]; 2]));
    registry
}

pub(crate) fn find(picture: &Image, pixel: Pixel) -> Option<(f32, f32)> {
    picture.bounds(|it| it == pixel).map(|bounds| bounds.point(Anchor::CENTER).into())
}

#[test]
fn parts_follow_their_owners_to_any_depth_in_the_same_frame() {
    let mut registry = game();
    let arm = dot(GREEN, 10.0, 0.0, [dot(BLUE, 0.0, 5.0, [])]);
    let robot = registry.add(Wrapper(dot(RED, 2.0, 3.0, [arm])));
    registry.add(dot(WHITE, -20.0, -20.0, []));
    let mut runner = start(&mut registry);
    let places = |picture| [RED, GREEN, BLUE, WHITE].map(|it| find(&picture, it).unwrap());
    assert_eq!(places(frame(&mut runner)), [(2.0, 3.0), (12.0, 3.0), (12.0, 8.0), (-20.0, -20.0)]);

    let transform = runner.registry_mut().find::<&mut Transform2d>(robot).unwrap();
    (transform.rotation, transform.scale) = (FRAC_PI_2, Vec2::splat(2.0));
    let picture = frame(&mut runner);
    assert_eq!(picture.count(BLUE), 16);
    assert_eq!(places(picture)[..3], [(2.0, 3.0), (2.0, 23.0), (-8.0, 23.0)]);
}

#[test]
fn a_part_covers_its_owner_unless_its_depth_is_less() {
    let mut registry = game();
    let mut shadow = dot(BLUE, 1.0, 0.0, []);
    shadow.transform.depth = -0.5;
    let mut owner = dot(RED, 0.0, 0.0, [dot(GREEN, -1.0, 0.0, []), shadow]);
    owner.transform.depth = 5.0;
    registry.extend([owner, dot(WHITE, 2.0, 0.0, [])]);
    let picture = frame(&mut start(&mut registry));
    assert_eq!([-0.5, 0.5, 1.5, 2.5].map(|x| picture.at(x, 0.0)), [GREEN, RED, BLUE, WHITE]);
}

#[test]
fn hiding_an_owner_hides_what_it_owns() {
    let mut registry = game();
    let owner = dot(RED, 0.0, 0.0, [dot(GREEN, 4.0, 0.0, [dot(BLUE, 4.0, 0.0, [])])]);
    let owner = registry.add(Dot { hidden: Some(Hidden), ..owner });
    let mut runner = start(&mut registry);
    assert_eq!(frame(&mut runner).count(BLACK), 64 * 64);
    let row = runner.registry_mut().get_mut(owner).unwrap();
    row.parts[0].parts[0].hidden = row.hidden.take();
    let picture = frame(&mut runner);
    assert_eq!([RED, GREEN, BLUE].map(|pixel| picture.count(pixel)), [4, 4, 0]);
}

#[test]
fn what_is_on_screen_keeps_to_its_corner_wherever_the_camera_is() {
    let mut registry = game();
    let badge = dot(RED, 4.0, -4.0, [dot(GREEN, 6.0, 0.0, [])]);
    registry.add(Dot { on_screen: Some(OnScreen(Anchor::TOP_LEFT)), ..badge });
    registry.add(dot(BLUE, 1001.0, 0.0, []));
    registry.add(Eye(Transform2d::at(vec2(1000.0, 0.0)), Camera2d::default().with_zoom(3.0)));
    let picture = frame(&mut start(&mut registry));
    let places = [RED, GREEN, BLUE].map(|it| find(&picture, it).unwrap());
    assert_eq!(places, [(-28.0, 28.0), (-22.0, 28.0), (3.0, 0.0)]);
}

#[test]
fn a_part_on_screen_and_its_parts_stay_put_while_their_owner_moves() {
    let mut registry = game();
    let gauge = dot(RED, 4.0, -4.0, [dot(GREEN, 6.0, 0.0, [])]);
    let gauge = Dot { on_screen: Some(OnScreen(Anchor::TOP_LEFT)), ..gauge };
    registry.add(dot(BLUE, 500.0, 0.0, [gauge]));
    let picture = frame(&mut start(&mut registry));
    assert_eq!([RED, GREEN].map(|it| find(&picture, it).unwrap()), [(-28.0, 28.0), (-22.0, 28.0)]);
}

#[test]
fn a_row_made_from_a_part_is_drawn_without_the_old_owner_at_once() {
    let mut registry = game();
    let part = dot(GREEN, 4.0, 0.0, [dot(BLUE, 4.0, 0.0, [])]);
    let owner = registry.add(dot(RED, 20.0, 0.0, [part]));
    let mut runner = start(&mut registry);
    frame(&mut runner);
    let part = runner.registry_mut().get_mut(owner).unwrap().parts.remove(0);
    runner.registry_mut().add(part);
    runner.registry_mut().run(Stage::First, 0.0).unwrap();
    runner.registry_mut().run(Stage::Render, 0.0).unwrap();
    let picture = runner.screenshot().unwrap();
    assert_eq!([GREEN, BLUE].map(|it| find(&picture, it).unwrap()), [(4.0, 0.0), (8.0, 0.0)]);
}

#[test]
fn a_game_can_be_replaced_under_its_runner() {
    let mut registry = game();
    registry.add(dot(WHITE, 0.0, 0.0, []));
    let mut runner = start(&mut registry);
    assert_eq!(frame(&mut runner).count(WHITE), 4);
    *runner.registry_mut() = Registry::default();
    assets(runner.registry_mut()).insert("dot", image(&[[GREEN; 2]; 2]));
    runner.registry_mut().add(dot(WHITE, 0.0, 0.0, []));
    let picture = frame(&mut runner);
    assert_eq!((picture.size(), picture.count(GREEN)), (UVec2::splat(SIDE), 4));
}

#[test]
fn a_steady_frame_allocates_nothing_and_takes_one_draw_call_at_any_count() {
    for count in [10, 3000] {
        let (mut registry, mut random) = (game(), fastrand::Rng::with_seed(4));
        assets(&registry).insert("other", image(&[[RED; 3]; 3]));
        registry.extend((0..count).map(|index| {
            let mut row = dot(RED, random.f32() * 20.0, 0.0, [dot(GREEN, 1.0, 1.0, [])]);
            row.transform.depth = random.f32();
            row.sprite.image = ["dot", "other"][index % 2].into();
            row
        }));
        let mut runner = start(&mut registry);
        let mut play = || (0..3).for_each(|_| runner.step(STEP).unwrap());
        play();
        assert_eq!(allocation_counter::measure(play).count_total, 0);
        let stats = canvas(&mut runner).stats();
        assert_eq!((stats.quads, stats.draw_calls), (2 * count, 1));
    }
}
