//! Paths and distances, against a plain search that knows only the cells' outlines.

use std::cell::Cell;
use std::collections::HashMap;

use crate::level::*;

const SIDE: i32 = 7;

fn walled(size: Option<UVec2>, walls: impl IntoIterator<Item = IVec2>) -> Map {
    let mut map = Map::new(vec2(16.0, 16.0));
    map.size = size;
    map.add_layer("solid").tiles.extend(walls.into_iter().map(|cell| (cell, Tile::new(0, 0))));
    map
}

fn cells() -> impl Iterator<Item = IVec2> + Clone {
    (0..SIDE * SIDE).map(|index| ivec2(index % SIDE, index / SIDE))
}

/// The cost of each step that is allowed. Cells with two corners in common share a side.
fn model_steps(
    map: &Map,
    cost: &dyn Fn(IVec2) -> Option<u32>,
    has_diagonals: bool,
) -> HashMap<(IVec2, IVec2), f32> {
    let corners = HashMap::<_, _>::from_iter(cells().map(|cell| (cell, map.cell_corners(cell))));
    let shared = |a, b| corners[&a].iter().filter(|it| corners[&b].contains(it)).count();
    let pairs = cells().flat_map(|a| cells().map(move |b| (a, b)));
    let step = |(from, to)| {
        let is_beside = |&it: &IVec2| shared(it, from) == 2 && shared(it, to) == 2;
        let open_sides = || cells().filter(is_beside).filter_map(cost).count();
        let length = match shared(from, to) {
            2 => 1.0,
            1 if has_diagonals && open_sides() == 2 => 2f32.sqrt(),
            _ => return None,
        };
        Some(((from, to), length * cost(to)? as f32))
    };
    pairs.filter_map(step).collect()
}

fn model_distances(steps: &HashMap<(IVec2, IVec2), f32>, from: IVec2) -> HashMap<IVec2, f32> {
    let (mut distances, mut has_changed) = (HashMap::from([(from, 0.0)]), true);
    while std::mem::take(&mut has_changed) {
        for (&(a, b), cost) in steps {
            let Some(through) = distances.get(&a).map(|it| it + cost) else { continue };
            if distances.get(&b).is_none_or(|&known| through < known) {
                distances.insert(b, through);
                has_changed = true;
            }
        }
    }
    distances
}

#[test]
fn paths_and_distances_are_the_cheapest_for_every_shape_of_cell() {
    let staggers = [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns];
    let staggered =
        staggers.into_iter().flat_map(|it| [0.0, 8.0].map(|side| CellShape::Staggered(it, side)));
    let plain = [CellShape::Rectangle, CellShape::Isometric, CellShape::Oblique(vec2(4.0, 0.0))];
    let mut random = fastrand::Rng::with_seed(1);
    for (shape, round) in staggered.chain(plain).flat_map(|it| (0..8).map(move |round| (it, round)))
    {
        let (has_diagonals, has_costs) = (round & 1 != 0, round & 2 != 0);
        let mut map =
            walled(Some(UVec2::splat(SIDE as u32)), cells().filter(|_| random.f32() < 0.25));
        map.cell_shape = shape;
        let weights = HashMap::<_, _>::from_iter(
            cells().map(|it| (it, if has_costs { random.u32(1..6) } else { 1 })),
        );
        let cost = |cell| (!map.is_solid(cell)).then(|| weights[&cell]);
        let mut rules = map.pathfinder();
        rules = if has_diagonals { rules.with_diagonals() } else { rules };
        rules = if has_costs { rules.with_cost(cost) } else { rules };

        let (from, reach) = (ivec2(random.i32(0..SIDE), random.i32(0..SIDE)), random.f32() * 12.0);
        let steps = model_steps(&map, &cost, has_diagonals);
        let expected = model_distances(&steps, from);
        let (all, near) = (rules.distances(from, f32::INFINITY), rules.distances(from, reach));
        assert!(all.iter().map(|(_, distance)| distance).is_sorted());
        for to in cells() {
            let walk = |path: Vec<IVec2>| {
                assert_eq!(*path.last().unwrap_or(&from), to);
                [from].iter().chain(&path).zip(&path).map(|(&a, &b)| steps[&(a, b)]).sum()
            };
            let expected = expected.get(&to).copied();
            for found in
                [rules.find_path(from, to).map(walk), all.path_to(to).map(walk), all.get(to)]
            {
                let error = found.unwrap_or(-1.0) - expected.unwrap_or(-1.0);
                assert!(
                    error.abs() < 1e-3,
                    "{shape:?} {round}: {from} to {to}: {found:?}, {expected:?}"
                );
            }
            assert_eq!(near.get(to), all.get(to).filter(|&it| it <= reach));
        }
    }
}

#[test]
fn a_path_leaves_the_tiles_only_on_a_map_with_no_size() {
    let wall = || (0..16).map(|y| ivec2(1, y));
    assert_eq!(walled(Some(uvec2(3, 16)), wall()).find_path(ivec2(0, 1), ivec2(2, 1)), None);
    let path = walled(None, wall()).find_path(ivec2(0, 1), ivec2(2, 1)).unwrap();
    assert_eq!(path, [(0, 0), (0, -1), (1, -1), (2, -1), (2, 0), (2, 1)].map(IVec2::from));
    assert_eq!(walled(Some(UVec2::ZERO), []).find_path(IVec2::ZERO, IVec2::X), None);
}

#[test]
fn ties_are_broken_the_same_way_in_every_run() {
    let path = walled(None, []).find_path(IVec2::ZERO, ivec2(2, 2)).unwrap();
    assert_eq!(path, [(0, 1), (0, 2), (1, 2), (2, 2)].map(IVec2::from));
}

#[test]
fn a_goal_that_cannot_be_reached_costs_little_on_a_vast_map() {
    let ring = (0..9).filter(|&it| it != 4).map(|it| ivec2(it % 3, it / 3));
    let map = walled(None, ring.chain([IVec2::splat(1_000_000), IVec2::splat(-1_000_000)]));
    let asked = Cell::new(0);
    let rules = map.pathfinder().with_diagonals().with_cost(|cell| {
        asked.set(asked.get() + 1);
        (!map.is_solid(cell)).then_some(1)
    });
    let (inside, outside) = (IVec2::ONE, ivec2(500, -700));
    for (from, to) in
        [(outside, inside), (inside, outside), (outside, IVec2::ZERO), (IVec2::MIN, IVec2::MAX)]
    {
        assert_eq!(rules.find_path(from, to), None);
        assert!(asked.take() < 100, "{from} to {to}");
    }
    assert_eq!(map.find_path(IVec2::MAX, IVec2::MAX - 1).map(|it| it.len()), Some(2));
    // A wall that never ends.
    let halves = walled(None, []);
    let halves = halves.pathfinder().with_cost(|cell| (cell.x != 0).then_some(1));
    assert_eq!(halves.find_path(IVec2::NEG_X, IVec2::X), None);
}

#[test]
fn a_path_in_the_world_has_the_centres_of_its_cells() {
    let tilemap = Tilemap::new(walled(Some(uvec2(2, 2)), [ivec2(1, 0)]));
    let at = Transform2d::at(vec2(100.0, 0.0)).with_scale(vec2(2.0, 2.0));
    let path = tilemap.find_path(at, vec2(101.0, -1.0), vec2(160.0, -60.0));
    assert_eq!(path.unwrap(), [vec2(116.0, -48.0), vec2(148.0, -48.0)]);
    assert_eq!(tilemap.find_path(at, Vec2::NAN, vec2(101.0, -1.0)), None);
}

#[cfg(feature = "tiled")]
#[test]
fn a_path_crosses_a_worlds_levels_but_not_the_void_between_them() {
    let room =
        r#"<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8"/>"#;
    let rooms = [0, 16, 40].map(|x| format!(r#"{{"fileName": "room.tmx", "x": {x}}}"#)).join(",");
    let folder = crate::folder::Folder::named("all.world", format!(r#"{{"maps": [{rooms}]}}"#));
    let map = folder.with("room.tmx", room).load().unwrap();
    assert_eq!(
        [3, 5].map(|x| map.find_path(IVec2::ZERO, ivec2(x, 0)).map(|it| it.len())),
        [Some(3), None]
    );
}
