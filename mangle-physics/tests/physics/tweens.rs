//! A tweened platform, its rider and a following camera, in either order of the plugins.

use mangle_core::prelude::*;
use mangle_physics::prelude::*;
use mangle_render::prelude::*;

#[derive(Mangle)]
struct Lift(Transform2d, Body2d, Collider2d, Tween<Position2d>);
#[derive(Mangle)]
struct Rider(Transform2d, Body2d, Collider2d, Followed);
#[derive(Mangle)]
struct Eye(Transform2d, Camera2d, Follow2d);

/// Where the lift, the rider and the camera were in the last `Render`.
#[derive(Mangle, Default)]
struct Drawn(Vec<Vec2>);

#[system(stage = Render)]
fn draw(transforms: Query<&Transform2d>, #[extra] drawn: &mut Drawn) {
    drawn.0 = transforms.iter().map(|it| it.position).collect();
}

#[derive(Schema)]
#[mangle(types(Lift, Rider, Eye), extra(Drawn), systems(draw))]
#[mangle(plugins(Physics2dPlugin, RenderPlugin))]
struct PhysicsFirst;

#[derive(Schema)]
#[mangle(types(Lift, Rider, Eye), extra(Drawn), systems(draw))]
#[mangle(plugins(RenderPlugin, Physics2dPlugin))]
struct RenderFirst;

/// Gives the true positions at the end.
fn ride<R>(rate: u16) -> Vec<Vec2>
where
    R: Schema<Extra = Drawn> + Stores<Lift> + Stores<Rider> + Stores<Eye>,
{
    let mut game = Registry::<R>::new(Drawn::default());
    let path = Tween::new().wait(0.5).by(vec2(64.0, 16.0), 1.0).ease(Ease::SineInOut).ping_pong();
    let (deck, feet) =
        (Collider2d::cuboid(vec2(90.0, 10.0)), Collider2d::cuboid(Vec2::splat(20.0)));
    game.add(Lift(Transform2d::IDENTITY, Body2d::kinematic(), deck, path));
    game.add(Rider(Transform2d::at(Vec2::Y * 15.0), Body2d::dynamic(), feet, Followed));
    game.add(Eye(Transform2d::IDENTITY, Camera2d::default(), Follow2d::default().with_lag(0.0)));
    for frame in 1..=rate * 5 / 2 {
        game.process(1.0 / f32::from(rate)).unwrap();
        let [lift, rider, eye] = game.extra().0[..] else { panic!("three rows are drawn") };
        assert!((rider - lift).abs_diff_eq(Vec2::Y * 15.0, 0.3), "{frame}: {rider} is off {lift}");
        assert_eq!(eye, rider);
        let time = f32::from(frame) / f32::from(rate) - 1.0 / 60.0;
        let fraction = if time < 2.0 { time - 0.5 } else { 3.0 - time };
        assert!((lift.x - 64.0 * Ease::SineInOut.at(fraction)).abs() < 0.02, "{frame}: {lift}");
    }
    game.iter::<(&Transform2d, &Body2d)>().map(|(it, _)| it.position).collect()
}

#[test]
fn a_tweened_platform_carries_its_rider_and_the_camera_keeps_up() {
    let expected = ride::<PhysicsFirst>(30);
    assert_eq!(ride::<PhysicsFirst>(144), expected);
    assert_eq!(ride::<RenderFirst>(144), expected);
}
