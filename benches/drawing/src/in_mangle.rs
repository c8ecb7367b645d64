//! The scenes in Mangle.

use std::time::Instant;

use mangle_core::prelude::*;
use mangle_render::Error;
use mangle_render::prelude::*;

use crate::{FRAMES, Report, SIZE, STEP, WARM_UP, swarm};

#[derive(Alias)]
pub(crate) struct Velocity(pub(crate) Vec2);

/// Radians a second.
#[derive(Alias)]
pub(crate) struct Spin(pub(crate) f32);

#[derive(Mangle)]
struct Bug(Transform2d, Velocity, Sprite);

#[derive(Mangle)]
struct Spinner(Transform2d, Velocity, Spin, Sprite);

#[derive(Mangle)]
struct Ground(Transform2d, Tilemap);

#[derive(Mangle, Default)]
#[mangle(leaf)]
pub(crate) struct Run {
    pub(crate) sorts: bool,
    /// When the frame was ready for OpenGL.
    pub(crate) ready: Option<Instant>,
}

#[system]
pub(crate) fn fly(transform: &mut Transform2d, velocity: &mut Velocity, delta: Delta) {
    swarm::fly(&mut transform.position, velocity, delta.seconds());
}

#[system]
pub(crate) fn turn(transform: &mut Transform2d, spin: &Spin, delta: Delta) {
    transform.rotation += spin * delta.seconds();
}

#[system(when = |run: &Run| run.sorts)]
fn lower_in_front(transform: &mut Transform2d) {
    transform.depth = -transform.position.y;
}

/// The plugin's systems, its sort among them, come before this.
#[system(stage = Last)]
pub(crate) fn note_ready(#[extra] run: &mut Run) {
    run.ready = Some(Instant::now());
}

#[derive(Schema)]
#[mangle(
    types(Bug, Spinner, Ground),
    systems(fly, turn, lower_in_front, note_ready),
    extra(Run),
    plugins(RenderPlugin)
)]
struct Game;

pub(crate) fn images<R: Schema>(registry: &Registry<R>) -> [Asset<Image>; swarm::IMAGES] {
    let (side, assets) = (swarm::SIDE.into(), registry.extra_of::<Assets>().unwrap());
    std::array::from_fn(|index| {
        let image = Image::from_pixels(side, side, swarm::pixels(index)).unwrap();
        assets.insert(format!("bug {index}"), image)
    })
}

/// With `sorts`, they have eight images among them, and each has a new depth in every frame.
pub(crate) fn sprites(count: usize, sorts: bool) -> Result<Report, Error> {
    let mut registry = Registry::<Game>::new(Run { sorts, ready: None });
    let images = &images(&registry)[..if sorts { swarm::IMAGES } else { 1 }];
    registry.extend(swarm::start(count).zip(images.iter().cycle()).map(
        |((position, velocity), image)| {
            Bug(Transform2d::at(position), Velocity(velocity), Sprite::new(image))
        },
    ));
    measure(registry)
}

/// Sprites that are turned, tinted, of eight images and sorted by y.
pub(crate) fn varied(count: usize) -> Result<Report, Error> {
    let mut registry = Registry::<Game>::new(Run { sorts: true, ready: None });
    let images = images(&registry);
    registry.extend(swarm::start(count).zip(swarm::looks()).map(|((position, velocity), look)| {
        let (at, [r, g, b]) = (Transform2d::at(position).with_rotation(look.rotation), look.tint);
        let sprite = Sprite::new(&images[look.image]).with_color(Color::rgb(r, g, b));
        Spinner(at, Velocity(velocity), Spin(look.spin), sprite)
    }));
    measure(registry)
}

/// A square map of 16-pixel tiles, whose middle fills the window.
pub(crate) fn map(side: i32) -> Result<Report, Error> {
    let mut registry = Registry::<Game>::default();
    let image = Image::from_fn(128, 128, |x, y| [x as u8, y as u8, 90, 255]);
    let image = registry.extra_of::<Assets>().unwrap().insert("tiles", image);
    let mut map = Map::new(Vec2::splat(16.0));
    let tileset = map.add_tileset(Tileset::sheet(image, UVec2::splat(16)));
    let (tiles, mut random) = (&mut map.add_layer("ground").tiles, fastrand::Rng::with_seed(1));
    for cell in 0..side * side {
        tiles.set(ivec2(cell % side, cell / side), Tile::new(tileset, random.u32(..64)));
    }
    registry.add(Ground(Transform2d::at(vec2(-8.0, 8.0) * side as f32), Tilemap::new(map)));
    measure(registry)
}

pub(crate) fn measure<R: Schema>(mut registry: Registry<R>) -> Result<Report, Error> {
    let mut runner = App::new("Mangle").size(SIZE.0, SIZE.1).vsync(false).start(&mut registry)?;
    let mut report = Report::default();
    for frame in 0..WARM_UP + FRAMES {
        let (start, mut outcome) = (Instant::now(), Ok(()));
        let counted = allocation_counter::measure(|| outcome = runner.step(STEP));
        outcome?;
        let ready = runner.registry_mut().extra_of::<Run>().and_then(|run| run.ready).unwrap();
        report.frames.push((ready - start, start.elapsed()));
        if frame >= WARM_UP {
            report.allocations = report.allocations.max(counted.count_total);
        }
    }
    report.draw_calls = runner.registry_mut().extra_of::<Canvas>().unwrap().stats().draw_calls;
    report.note_picture(runner.screenshot()?.pixels());
    Ok(report)
}
