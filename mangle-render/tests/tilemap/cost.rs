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
    assert_eq!(quads(runner.registry_mut()), 10 * 10);
    let steady = allocation_counter::measure(|| assert_eq!(quads(runner.registry_mut()), 10 * 10));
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

#[test]
fn a_split_screen_pays_for_neither_the_cells_between_its_views_nor_those_they_share() {
    let mut map = map_of(square(0..100, 0));
    map.layers[0].color = Color::WHITE.with_alpha(0.5);
    let map = std::sync::Arc::new(map);
    for (second, expected) in [(vec2(704.0, -704.0), 2 * 6 * 10), (vec2(88.0, -80.0), 7 * 10)] {
        let (mut registry, _) = game(Tilemap::new(map.clone()));
        for (left, position) in [(0.0, vec2(80.0, -80.0)), (0.5, second)] {
            let mut half = eye(position, 1.0);
            half.camera.viewport = Rect::new(vec2(left, 0.0), vec2(left + 0.5, 1.0));
            registry.add(half);
        }
        let mut runner = start(&mut registry);
        frame(&mut runner).pixels().iter().for_each(|&it| assert_near(it, [128, 0, 0, 255]));
        assert_eq!(quads(runner.registry_mut()), expected);
    }
}

#[test]
fn far_out_a_repeated_image_has_a_bounded_number_of_copies() {
    let mut map = map_of([]);
    let image = LayerImage::new("colors.png", Vec2::ONE).with_repeat_x(true).with_repeat_y(true);
    map.layers[0].image = Some(image);
    let (mut registry, _) = game(Tilemap::new(map));
    registry.add(eye(Vec2::ZERO, 1e-9));
    assert_eq!(quads(&mut registry), 256 * 256);
}
