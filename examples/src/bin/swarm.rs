//! A stress test: as many moving sprites as you ask for.

use std::f32::consts::TAU;
use std::process::ExitCode;

use mangle_core::prelude::*;
use mangle_render::prelude::*;

const ABOUT: &str = "\
Swarm: fireflies circle a lamp. Hold the left button to move it. F3 shows the figures.";

const MOST: usize = 10_000_000;
const GLOW: Asset<Image> = Asset::new("glow");
/// How hard the lamp pulls, in units a second squared.
const PULL: f32 = 260.0;

#[derive(Alias)]
struct Velocity(Vec2);

#[derive(Mangle)]
struct Firefly {
    transform: Transform2d,
    velocity: Velocity,
    sprite: Sprite,
}

#[derive(Mangle)]
struct Caption(Transform2d, Text, OnScreen);

#[derive(Alias, Default)]
struct Lamp(Vec2);

#[system]
fn obey(
    #[extra] lamp: &mut Lamp,
    #[extra] mouse: &Mouse,
    #[extra] keys: &Keys,
    mut cx: Context<Swarm>,
) {
    if mouse.is_held(MouseButton::Left) {
        *lamp = mouse.world_position();
    }
    if keys.just_pressed(Key::Escape) {
        cx.exit();
    }
}

#[system]
fn fly(transform: &mut Transform2d, velocity: &mut Velocity, #[extra] lamp: &Lamp, delta: Delta) {
    let way = lamp - transform.position;
    *velocity += way * (PULL * delta.seconds() / (way.length() + 1.0));
    transform.position += *velocity * delta.seconds();
}

#[derive(Schema)]
#[mangle(types(Firefly, Caption), systems(obey, fly), extra(Lamp), plugins(RenderPlugin))]
struct Swarm;

/// On one of three arms, at about the speed that keeps it circling.
fn firefly(random: &mut fastrand::Rng, size: f32) -> Firefly {
    let reach = random.f32();
    let spread = (random.f32() - random.f32()) * random.f32() * 1.2;
    let way = Vec2::from_angle(f32::from(random.u8(..3)) * TAU / 3.0 + spread + reach * 6.0);
    // All stay in the window, so that none is culled.
    let radius = 8.0 + reach * 330.0;
    let speed = (PULL * radius).sqrt() * (0.96 + 0.08 * random.f32());
    let color = Color::hex(0xff9030).mix(Color::hex(0x3070ff), reach.sqrt()).with_alpha(0.6);
    let sprite = Sprite::new(GLOW).with_size(Vec2::splat(size));
    Firefly {
        transform: Transform2d::at(way * radius),
        velocity: Velocity(way.perp() * speed),
        sprite: sprite.with_color(color).with_blend(Blend::Additive),
    }
}

fn glow() -> Image {
    Image::from_fn(8, 8, |x, y| {
        let distance = (uvec2(x, y).as_vec2() - 3.5).length() / 4.0;
        [255, 255, 255, ((1.0 - distance).max(0.0) * 255.0) as u8]
    })
}

fn main() -> ExitCode {
    let mut count = None;
    let options = CommandLine::new(ABOUT)
        .value("count", "N", "Show N sprites (default: 100000)", &mut count)
        .parse();
    let count: usize = count.unwrap_or(100_000);
    if count > MOST {
        eprintln!("error: --count is at most {MOST}");
        return ExitCode::from(2);
    }

    let mut registry = Registry::<Swarm>::default();
    registry.extra_of::<Assets>().expect("the plugin brings it").insert(GLOW, glow());
    let mut random = fastrand::Rng::with_seed(options.seed);
    let size = (900.0 / (count as f32).sqrt()).clamp(1.5, 16.0);
    registry.extend((0..count).map(|_| firefly(&mut random, size)));
    let label = Text::new(format!("{count} sprites")).with_anchor(Anchor::BOTTOM_LEFT);
    registry.add(Caption(Transform2d::at(Vec2::splat(16.0)), label, OnScreen(Anchor::BOTTOM_LEFT)));

    let Err(error) = App::new("Mangle Swarm").options(options).run(&mut registry) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
