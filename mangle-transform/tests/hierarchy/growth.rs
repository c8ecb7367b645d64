//! Each of these would take many minutes if it were quadratic.

use mangle_core::prelude::*;
use mangle_transform::{Hierarchy, Transform2d, Transform2dPlugin, Transform3dPlugin};

const LENGTH: usize = 60_000;

#[derive(Mangle)]
struct Node(Transform2d);

#[derive(Mangle)]
struct Plain;

#[derive(Schema)]
#[mangle(types(Node, Plain), plugins(Transform2dPlugin, Transform3dPlugin))]
struct Game;

fn node(x: usize) -> Node {
    Node(Transform2d::at(vec2(x as f32, 0.0)))
}

fn placed_x(registry: &Registry<Game>, row: Handle<Node>) -> usize {
    registry.placement_of::<Transform2d>(row).unwrap().position.x as usize
}

#[test]
fn a_chain_is_built_asked_about_and_taken_apart_in_place() {
    let mut registry = Registry::<Game>::default();
    let mut rows = vec![registry.add(node(0))];
    for x in 1..LENGTH {
        rows.push(registry.add(node(x)));
        registry.set_parent_in_place(rows[x], rows[x - 1]).unwrap();
    }
    assert!(registry.iter::<&Transform2d>().skip(1).all(|it| it.position == Vec2::X));

    registry.get_mut(rows[0]).unwrap().0.position.x = 5.0;
    assert!(rows.iter().rev().map(|&row| placed_x(&registry, row)).eq((5..LENGTH + 5).rev()));
    rows.iter().rev().for_each(|&row| registry.remove_parent_in_place(row));
    assert!(registry.iter::<&Transform2d>().map(|it| it.position.x as usize).eq(5..LENGTH + 5));
}

#[test]
fn a_system_builds_a_chain_of_new_rows_in_place() {
    let mut registry = Registry::<Game>::default();
    let built = registry.with_world(|mut world: World<Game>| {
        let rows: Vec<_> = (0..LENGTH).map(|x| world.append_deferred(node(x))).collect();
        rows.windows(2).try_for_each(|pair| world.set_parent_in_place(pair[1], pair[0]))
    });
    built.unwrap().unwrap();
    registry.run(Stage::First, 0.0).unwrap();
    assert!(registry.iter::<&Transform2d>().skip(1).all(|it| it.position == Vec2::X));
    assert!(registry.iter::<&Transform2d>().map(|it| it.world_position().x as usize).eq(0..LENGTH));
}

#[test]
fn a_comb_with_a_plain_spine_is_placed() {
    for has_top in [false, true] {
        let mut registry = Registry::<Game>::default();
        let (top, mut teeth) = (registry.add(node(100)), Vec::new());
        let mut above = has_top.then_some(AnyHandle::from(top));
        for _ in 0..LENGTH {
            let (link, child, tip) =
                (registry.add(Plain), registry.add(node(1)), registry.add(node(2)));
            registry.set_parent(tip, child).unwrap();
            registry.set_parent(child, link).unwrap();
            above.replace(link.into()).inspect(|&above| registry.set_parent(link, above).unwrap());
            teeth.push(tip);
        }
        registry.process(0.0).unwrap();
        let expected = if has_top { 103.0 } else { 3.0 };
        assert!(
            teeth.iter().all(|&tip| registry.get(tip).unwrap().0.world_position().x == expected)
        );
    }
}
