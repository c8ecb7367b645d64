//! A scene with a game's untidiness: several types of row, parts and children, rows that have been
//! dropped and added, and shapes and text among the sprites.

use mangle_core::prelude::*;
use mangle_render::Error;
use mangle_render::prelude::*;

use crate::in_mangle::{Run, Spin, Velocity, fly, images, measure, note_ready, turn};
use crate::{Report, swarm};

#[derive(Mangle)]
struct Tree(Transform2d, Sprite);

#[derive(Mangle)]
struct Walker(Transform2d, Velocity, Sprite, Option<Hidden>);

#[derive(Mangle)]
struct Cart(Transform2d, Velocity, Sprite, Vec<Wheel>);

#[derive(Mangle)]
struct Wheel(Transform2d, Spin, Sprite);

/// A child of a walker.
#[derive(Mangle)]
struct Hat(Transform2d, Sprite);

#[derive(Mangle)]
struct Puddle(Transform2d, Circle);

#[derive(Mangle)]
struct Sign(Transform2d, Rectangle, Text);

#[system]
fn lower_in_front(transform: &mut Transform2d, _: &Velocity) {
    transform.depth = -transform.position.y;
}

#[derive(Schema)]
#[mangle(
    types(Tree, Walker, Cart, Hat, Puddle, Sign),
    systems(fly, turn, lower_in_front, note_ready),
    extra(Run),
    plugins(RenderPlugin)
)]
struct Game;

/// Of `count` sprites, 30% are trees, 30% walkers, 10% their hats, 10% carts and 20% their wheels.
pub(crate) fn town(count: usize, is_pickable: bool) -> Result<Report, Error> {
    let mut registry = Registry::<Game>::default();
    registry.extra_of_mut::<Canvas>().unwrap().set_pickable(is_pickable);
    let (images, mut random) = (images(&registry), fastrand::Rng::with_seed(4));
    let mut looks = swarm::looks();
    let mut sprite = || {
        let swarm::Look { image, tint: [r, g, b], spin, .. } = looks.next().unwrap();
        let sprite =
            Sprite::new(&images[image]).with_anchor(Anchor::BOTTOM).with_flip_x(spin < 0.0);
        let sprite = if image < 4 { sprite.with_region(Region::new(1, 0, 3, 4)) } else { sprite };
        if r < 0.5 { sprite.with_color(Color::rgb(r, g, b)) } else { sprite }
    };
    let mut starts = swarm::start(usize::MAX).map(|(position, velocity)| {
        (Transform2d::at(position).with_depth(-position.y), Velocity(velocity))
    });
    let mut start = || starts.next().unwrap();
    let above = |x, y| Transform2d::at(vec2(x, y)).with_depth(0.01);

    let mut walkers = Vec::new();
    for _ in 0..4 {
        for walker in walkers.extract_if(.., |_| random.u8(..3) == 0) {
            registry.remove(walker);
        }
        while walkers.len() < count * 3 / 10 {
            let ((at, velocity), hidden) = (start(), (random.u8(..100) == 0).then_some(Hidden));
            walkers.push(registry.add(Walker(at, velocity, sprite(), hidden)));
        }
    }
    for &walker in walkers.iter().step_by(3) {
        let hat = registry.add(Hat(above(0.0, 3.0), sprite()));
        registry.set_parent(hat, walker).unwrap();
    }
    registry.extend((0..count * 3 / 10).map(|_| Tree(start().0, sprite())));
    registry.extend((0..count / 10).map(|_| {
        let wheels = [-2.0, 2.0].map(|x| Wheel(above(x, 0.0), Spin(random.f32() * 9.0), sprite()));
        let (at, velocity) = start();
        Cart(at, velocity, sprite(), wheels.into())
    }));
    let puddle = Circle::new(3.0, Color::BLUE);
    registry.extend((0..count / 50).map(|_| Puddle(start().0.with_depth(-1e3), puddle)));
    registry.extend((0..count / 1000).map(|index| {
        let board = Rectangle::new(vec2(60.0, 20.0), Color::GRAY);
        Sign(start().0, board, Text::new(format!("No. {index}")))
    }));
    measure(registry)
}
