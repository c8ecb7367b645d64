//! A grid against a simple model.

use std::collections::BTreeMap;

use crate::level::*;

#[test]
fn a_grid_is_a_table_of_cells_and_its_clones_keep_their_own() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut grid, mut model) = (TileGrid::default(), BTreeMap::new());
    let mut snapshots = Vec::new();
    for step in 0..4000 {
        let mut coordinate = || match random.u8(..8) {
            0 => i32::MIN + random.i32(0..2),
            1 => i32::MAX - random.i32(0..2),
            _ => random.i32(-18..18),
        };
        let cell = ivec2(coordinate(), coordinate());
        let flip = Flip::ALL[random.usize(..8)];
        let tile = random.bool().then(|| Tile::new(random.u16(..), random.u32(..)).with_flip(flip));
        let old = match tile {
            Some(tile) => model.insert((cell.y, cell.x), tile),
            None => model.remove(&(cell.y, cell.x)),
        };
        assert_eq!((grid.set(cell, tile), grid.get(cell)), (old, tile));
        if step % 500 == 499 {
            snapshots.push((grid.clone(), model.clone()));
        }
    }
    for (mut grid, model) in snapshots {
        assert!(grid.iter().eq(model.iter().map(|(&(y, x), &tile)| (ivec2(x, y), tile))));
        model.keys().for_each(|&(y, x)| _ = grid.set(ivec2(x, y), None));
        assert_eq!(grid, TileGrid::default(), "an emptied grid keeps no chunk");
    }
}
