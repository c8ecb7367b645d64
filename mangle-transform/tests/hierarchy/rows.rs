//! Rows follow their parents.

use mangle_core::prelude::*;
use mangle_transform::{
    Hierarchy, Inherit, PlacedRows, Placement2d, Transform2d, Transform2dPlugin,
};

/// A row that may have no transform of its own, while its part has one.
#[derive(Mangle, Clone)]
struct Thing {
    transform: Option<Transform2d>,
    part: Part,
}

#[derive(Mangle, Clone)]
struct Part(Transform2d);

#[derive(Schema)]
#[mangle(types(Thing), plugins(Transform2dPlugin))]
struct Game;

fn thing(transform: impl Into<Option<Transform2d>>) -> Thing {
    Thing { transform: transform.into(), part: Part(Transform2d::at(Vec2::Y)) }
}

/// Evenly scaled, so that nothing is skewed, and sometimes mirrored.
fn any_transform(random: &mut fastrand::Rng) -> Transform2d {
    let inherits = if random.u8(..5) == 0 { Inherit::Position } else { Inherit::All };
    let scale = vec2(1.0, if random.bool() { 1.0 } else { -1.0 }) * (0.8 + random.f32() * 0.4);
    let mut number = || random.f32() * 4.0 - 2.0;
    let transform = Transform2d::at(vec2(number(), number())).with_rotation(number());
    transform.with_scale(scale).with_depth(number()).with_inherits(inherits)
}

type Place = (Affine2, f32);

fn inside((mut matrix, depth): Place, own: &Transform2d) -> Place {
    if own.inherits == Inherit::Position {
        matrix.matrix2 = Mat2::IDENTITY;
    }
    let local = Affine2::from_scale_angle_translation(own.scale, own.rotation, own.position);
    (matrix * local, depth + own.depth)
}

/// The model: where what hangs from a row belongs, by public fields alone.
fn expected(registry: &Registry<Game>, row: Option<AnyHandle>) -> Place {
    let Some(row) = row else { return (Affine2::IDENTITY, 0.0) };
    let above = expected(registry, registry.parent(row));
    registry.peek::<&Transform2d>(row).map_or(above, |own| inside(above, own))
}

fn is_near(found: Placement2d, (matrix, depth): Place) -> bool {
    found.to_affine().abs_diff_eq(matrix, 1e-2) && (found.depth - depth).abs() < 1e-2
}

fn world_x(registry: &Registry<Game>, row: Handle<Thing>) -> f32 {
    registry.peek::<&Transform2d>(row).unwrap().world_position().x
}

#[test]
fn after_any_changes_each_row_and_part_is_inside_its_ancestors() {
    for seed in 0..40 {
        let (mut registry, mut random) =
            (Registry::<Game>::default(), fastrand::Rng::with_seed(seed));
        for _ in 0..150 {
            let rows: Vec<_> = registry.handles::<Thing>().collect();
            let (a, b) = (random.choice(&rows).copied(), random.choice(&rows).copied());
            match (random.u8(..12), a.zip(b)) {
                (0..=2, Some((a, b))) => drop(registry.set_parent(a, b)),
                (3, Some((a, _))) => drop(registry.remove_parent(a)),
                (4, Some((a, _))) if rows.len() > 12 => drop(registry.remove(a)),
                (5, Some((a, _))) => {
                    let transform = random.bool().then(|| any_transform(&mut random));
                    *registry.get_mut(a).unwrap().transform = transform;
                }
                (6, Some((a, _))) => drop(registry.add(thing(registry.get(a).unwrap().part.0))),
                (7, Some((a, b))) => {
                    *registry.get_mut(a).unwrap().transform = *registry.get(b).unwrap().transform;
                }
                (choice @ 8..=9, Some((a, b))) => {
                    let before = expected(&registry, Some(a.into()));
                    if choice == 8 {
                        registry.remove_parent_in_place(a);
                    } else if registry.set_parent_in_place(a, b).is_err() {
                        continue;
                    }
                    if let Some(own) = registry.peek::<&Transform2d>(a) {
                        assert!(is_near(own.world(), before), "seed {seed}");
                    }
                }
                _ => drop(registry.add(thing(any_transform(&mut random)))),
            }
            if let Some((row, found)) =
                a.and_then(|row| Some((row, registry.placement_of::<Transform2d>(row)?)))
            {
                assert!(is_near(found, expected(&registry, Some(row.into()))), "seed {seed}");
            }
            let stage = random.choice([Stage::Update, Stage::Render]);
            let Some(stage) = stage.filter(|_| random.bool()) else { continue };
            registry.run(stage, 0.0).unwrap();
            assert!(all_are_placed(&registry, stage), "seed {seed}");
        }
    }
}

/// In `Render`, an outermost copy may still remember an owner, and only drawing knows better.
fn all_are_placed(registry: &Registry<Game>, stage: Stage) -> bool {
    let placed = registry.extra_of::<PlacedRows<Transform2d>>().unwrap();
    registry.handles::<Thing>().all(|row| {
        let (thing, place) = (registry.get(row).unwrap(), expected(registry, Some(row.into())));
        let is_at = |transform: &Transform2d, owner, place| {
            is_near(placed.world(transform, owner, row.into()), place)
                && (stage != Stage::Update || is_near(transform.world(), place))
        };
        let (own, part) = (thing.transform.as_ref(), &thing.part.0);
        own.is_none_or(|own| is_at(own, None, place)) && is_at(part, own, inside(place, part))
    })
}

#[test]
fn a_row_that_has_left_is_free_in_a_snapshot_and_in_the_next_step() {
    let mut registry = Registry::<Game>::default();
    let [parent, child] = [10.0, 1.0].map(|x| registry.add(thing(Transform2d::at(vec2(x, 0.0)))));
    registry.set_parent(child, parent).unwrap();
    registry.process(0.0).unwrap();
    assert_eq!(world_x(&registry, child), 11.0);
    registry.remove_parent(child);
    let snapshot = registry.snapshot().unwrap();
    for _ in 0..2 {
        assert_eq!(world_x(&registry, child), 1.0);
        registry.run(Stage::PreFixedUpdate, 0.0).unwrap();
        assert_eq!(world_x(&registry, child), 1.0);
        registry.restore(&snapshot).unwrap();
    }
}

#[test]
fn a_line_of_any_length_adds_up_in_one_look_and_then_allocates_nothing() {
    let mut registry = Registry::<Game>::default();
    let rows: Vec<_> = (0..20_000).map(|_| registry.add(thing(Transform2d::at(Vec2::X)))).collect();
    rows.windows(2).for_each(|pair| registry.set_parent(pair[0], pair[1]).unwrap());
    registry.run(Stage::Render, 0.0).unwrap();
    assert_eq!(world_x(&registry, rows[0]), 20_000.0);
    let mut look = || registry.run(Stage::Render, 0.0).unwrap();
    look();
    assert_eq!(allocation_counter::measure(look).count_total, 0);
}

#[test]
fn a_flat_parent_leaves_the_childs_fields_alone() {
    let mut registry = Registry::<Game>::default();
    let flat = registry.add(thing(Transform2d::IDENTITY.with_scale(Vec2::X)));
    let child = registry.add(thing(Transform2d::at(Vec2::ONE)));
    registry.set_parent_in_place(child, flat).unwrap();
    assert_eq!(registry.peek::<&Transform2d>(child), Some(&Transform2d::at(Vec2::ONE)));
}
