//! Cells of every shape fill the plane, and are drawn where they are picked.

use mangle_render::{CellShape, Stagger};

use crate::level::*;

fn maps() -> impl Iterator<Item = Map> {
    use Stagger::*;
    let staggered = [OddRows, EvenRows, OddColumns, EvenColumns]
        .into_iter()
        .flat_map(|stagger| [0.0, 4.0].map(|side| CellShape::Staggered(stagger, side)));
    let others = [CellShape::Rectangle, CellShape::Isometric, CellShape::Oblique(vec2(3.0, -2.0))];
    others.into_iter().chain(staggered).map(|shape| {
        let mut map = Map::new(vec2(12.0, 8.0));
        map.cell_shape = shape;
        map
    })
}

#[test]
fn a_position_lies_inside_the_cell_that_is_found_for_it() {
    let mut dice = fastrand::Rng::with_seed(1);
    for map in maps() {
        for _ in 0..500 {
            let position = vec2(dice.f32(), dice.f32()) * 100.0 - 50.0;
            let corners = map.cell_corners(map.cell_at(position));
            let mut sides = corners.iter().zip(corners.iter().cycle().skip(1));
            let is_inside = sides.all(|(&from, &to)| (to - from).perp_dot(position - from) > -1e-3);
            assert!(is_inside, "{:?}: {position} in {corners:?}", map.cell_shape);
        }
    }
}

#[test]
fn neighbours_are_the_cells_across_each_side() {
    for map in maps() {
        let tilemap = Tilemap::new(map.clone());
        for cell in [ivec2(0, 0), ivec2(1, 0), ivec2(-2, 1), ivec2(-3, -5)] {
            let corners = map.cell_corners(cell);
            let center = tilemap.cell_to_world(Vec2::ZERO, cell).unwrap();
            assert_eq!(center, corners.iter().sum::<Vec2>() / corners.len() as f32);
            let sides = corners.iter().zip(corners.iter().cycle().skip(1));
            let across = sides.map(|(&from, &to)| map.cell_at(from + to - center).to_array());
            let mut across: Vec<_> = across.collect();
            let mut found: Vec<_> = map.neighbours(cell).map(|it| it.to_array()).collect();
            across.sort_unstable();
            found.sort_unstable();
            assert_eq!(found, across, "{:?}, {cell}", map.cell_shape);
        }
    }
}

#[test]
fn tiles_fill_the_view_and_lower_ones_are_in_front() {
    let tile = |cell: IVec2| (cell.x + 2 * cell.y).rem_euclid(4) as usize;
    let cells = || (-16..16).flat_map(|y| (-16..16).map(move |x| ivec2(x, y)));
    for mut map in maps().filter(|map| !matches!(map.cell_shape, CellShape::Oblique(_))) {
        map.add_tileset(Tileset::sheet("colors.png", uvec2(8, 8)).with_fits_cell(true));
        map.add_layer("").tiles.extend(cells().map(|it| (it, Tile::new(0, tile(it) as u32))));
        let shown = picture(Tilemap::new(map.clone()));
        for (x, y) in
            (-32..32).flat_map(|y| (-32..32).map(move |x| (x as f32, y as f32))).step_by(7)
        {
            let point = vec2(x + 0.5, y + 0.5);
            let covering = cells().filter(|&cell| map.cell_rect(cell).contains(point));
            let front = covering.max_by_key(|&cell| -map.cell_rect(cell).min.y as i32).unwrap();
            assert_eq!(
                shown.at(point.x, point.y),
                COLORS[tile(front)],
                "{:?}, {point}",
                map.cell_shape
            );
        }
    }
}
