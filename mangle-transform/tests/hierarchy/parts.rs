//! Parts follow their owners.

use std::f32::consts::FRAC_PI_2;

use mangle_core::prelude::*;
use mangle_transform::{Inherit, Transform2d, Transform2dPlugin, follow_owner_2d};

#[derive(Mangle)]
struct Node {
    transform: Transform2d,
    children: Vec<Node>,
    /// Has no transform, so what it holds hangs from this node.
    bag: Bag,
}

#[derive(Mangle, Default)]
struct Bag(Option<Box<Node>>);

fn node(transform: Transform2d, children: impl IntoIterator<Item = Node>) -> Node {
    Node { transform, children: children.into_iter().collect(), bag: Bag::default() }
}

#[derive(Schema)]
#[mangle(types(Node), plugins(Transform2dPlugin))]
struct Game;

/// Builds a tree, and lists each node's matrix and depth by glam's sums, owners first.
fn random_tree(
    random: &mut fastrand::Rng,
    levels: u32,
    above: (Affine2, f32),
    expected: &mut Vec<(Affine2, f32)>,
) -> Node {
    let mut number = || random.f32() * 4.0 - 2.0;
    let (position, scale) = (vec2(number(), number()), vec2(number(), number()));
    let (rotation, depth) = (number(), number());
    let local = Affine2::from_scale_angle_translation(scale, rotation, position);
    let here = (above.0 * local, above.1 + depth);
    expected.push(here);
    let (children, has_bag) = (random.u32(0..=levels.min(2)), levels > 0 && random.bool());
    let mut child = || random_tree(random, levels - 1, here, expected);
    Node {
        transform: Transform2d::at(position)
            .with_rotation(rotation)
            .with_scale(scale)
            .with_depth(depth),
        children: (0..children).map(|_| child()).collect(),
        bag: Bag(has_bag.then(|| Box::new(child()))),
    }
}

#[test]
fn every_node_is_where_the_product_of_its_owners_puts_it() {
    for seed in 0..50 {
        let (mut registry, mut expected) = (Registry::<Game>::default(), Vec::new());
        let mut random = fastrand::Rng::with_seed(seed);
        registry.add(random_tree(&mut random, 5, (Affine2::IDENTITY, 0.0), &mut expected));
        registry.process(0.0).unwrap();
        let found: Vec<_> = registry.iter::<&Transform2d>().map(Transform2d::world).collect();
        assert_eq!(found.len(), expected.len());
        for (found, (matrix, depth)) in found.into_iter().zip(expected) {
            assert!(found.to_affine().abs_diff_eq(matrix, 1e-3), "seed {seed}");
            assert!((found.depth - depth).abs() < 1e-4, "seed {seed}");
        }
    }
}

#[test]
fn any_node_can_look_at_a_place_in_the_world() {
    let (mut registry, mut random) = (Registry::<Game>::default(), fastrand::Rng::with_seed(1));
    for _ in 0..50 {
        registry.add(random_tree(&mut random, 1, (Affine2::IDENTITY, 0.0), &mut Vec::new()));
    }
    registry.process(0.0).unwrap();
    registry.each::<&mut Transform2d>(|transform| {
        let (target, position) = (vec2(30.0, -40.0), transform.world_position());
        transform.look_at(target);
        transform.look_at(position);
        let world = transform.world();
        assert_eq!(world.position, position);
        assert!(world.x_axis.angle_to(target - position).abs() < 0.01, "{transform:?}");
        assert!(transform.forward().abs_diff_eq((target - position).normalize(), 0.01));
    });
}

#[test]
fn a_part_can_take_only_its_owners_position_and_depth() {
    let owner = Transform2d::at(Vec2::X).with_rotation(1.0).with_scale(-Vec2::ONE).with_depth(2.0);
    let bar = node(
        Transform2d::at(Vec2::Y).with_inherits(Inherit::Position),
        [node(Transform2d::at(Vec2::Y), [])],
    );
    let mut registry = Registry::<Game>::default();
    registry.add(node(owner, [bar]));
    registry.process(0.0).unwrap();
    let expected = [1.0, 2.0].map(|y| Transform2d::at(vec2(1.0, y)).with_depth(2.0).world());
    assert!(registry.iter::<&Transform2d>().skip(1).map(Transform2d::world).eq(expected));
}

#[test]
fn a_chain_of_any_length_adds_up_in_one_frame() {
    let step = Transform2d::at(Vec2::X);
    let mut registry = Registry::<Game>::default();
    registry.add((1..500).fold(node(step, []), |below, _| node(step, [below])));
    registry.run(Stage::Render, 0.0).unwrap();
    let last = registry.iter::<&Transform2d>().last().unwrap();
    assert_eq!(last.world().position, vec2(500.0, 0.0));
}

#[test]
fn a_part_can_leave_its_owner_with_or_without_its_place() {
    let owner = Transform2d::at(vec2(10.0, 0.0)).with_rotation(FRAC_PI_2).with_depth(1.0);
    let mut registry = Registry::<Game>::default();
    let ship =
        registry.add(node(owner.with_scale(vec2(2.0, -2.0)), [node(Transform2d::at(Vec2::X), [])]));
    registry.process(0.0).unwrap();
    let part = registry.get(ship).unwrap().children[0].transform;
    let (copied, moved) = (registry.add(node(part, [])), registry.add(node(part.detached(), [])));
    registry.process(0.0).unwrap();

    let world = |row: Handle<Node>| registry.get(row).unwrap().transform.world();
    assert_eq!(world(copied).position, Vec2::X);
    assert!(world(moved).position.abs_diff_eq(vec2(10.0, 2.0), 1e-5));
    assert!(world(moved).to_affine().abs_diff_eq(part.world().to_affine(), 1e-5));
    assert_eq!(world(moved).depth, 1.0);
}

#[test]
fn systems_see_parts_placed_from_the_first_frame_and_can_ask_again() {
    #[derive(Alias, Default)]
    struct Seen(Vec<f32>);
    #[derive(Mangle, Default)]
    struct Notes(Seen);

    #[system]
    fn look(part: &Transform2d, #[owner] _owner: &Transform2d, #[extra] seen: &mut Seen) {
        seen.push(part.world().position.x);
    }
    #[system(stage = FixedUpdate)]
    fn step(part: &Transform2d, #[owner] owner: &Transform2d, #[extra] seen: &mut Seen) {
        look(part, owner, seen);
    }
    #[system]
    fn advance(transform: &mut Transform2d, _: Root) {
        transform.position.x += 1.0;
    }
    #[derive(Schema)]
    #[expect(clippy::duplicated_attributes, reason = "one system looks three times")]
    #[mangle(types(Node), extra(Notes), plugins(Transform2dPlugin))]
    #[mangle(systems(step, look, advance, look, follow_owner_2d, look))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    registry.add(node(Transform2d::at(vec2(5.0, 0.0)), [node(Transform2d::IDENTITY, [])]));
    registry.process(1.0 / 60.0).unwrap();
    assert_eq!(*registry.extra().0, [5.0, 5.0, 5.0, 6.0]);
}
