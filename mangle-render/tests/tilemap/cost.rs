//! A map costs what can be seen of it.

use crate::level::*;

fn quads(registry: &mut Registry<Game>) -> usize {
    registry.process(STEP).unwrap();
    registry.extra_of::<Canvas>().unwrap().quad_count()
}

#[test]
fn a_million_tiles_cost_only_those_in_view_and_allocate_nothing() {
    let mut map = map_of(square(0..1000, 0));
    map.tilesets[0].tile_mut(0).frames = vec![TileFrame::new(0, 9.0), TileFrame::new(1, 9.0)];
    let (mut registry, _) = game(Tilemap::new(map));
    registry.add(eye(vec2(4000.0, -4000.0), 1.0));
    let mut runner = start(&mut registry);
    assert_eq!(frame(&mut runner).count(RED), (SIDE * SIDE) as usize);
    // Eight by eight, and the ring that touches them.
    assert_eq!(quads(runner.registry()), 10 * 10);
    let steady = allocation_counter::measure(|| assert_eq!(quads(runner.registry()), 10 * 10));
    assert_eq!(steady.count_total, 0);
}

/// A walk over the cells or chunks in view would never end.
#[test]
fn far_out_a_sparse_map_costs_only_its_tiles() {
    let ends = [i32::MIN, -1_000_000, 0, i32::MAX];
    let map = map_of(ends.into_iter().flat_map(|x| ends.map(|y| (x, y, 0))));
    let (mut registry, _) = game(Tilemap::new(map));
    registry.add(eye(Vec2::ZERO, 1e-9));
    assert_eq!(quads(&mut registry), 16);
}
