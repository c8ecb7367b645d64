//! The cave's map and its pictures, made in code.

use mangle_core::prelude::*;
use mangle_render::prelude::*;

const CAVE: &str = "\
########################################
########################################
##############..######....##############
#########..##....####......###..########
#######.....#.....##........#.....######
#####.............##................####
####..............#..................###
###...................................##
##......................##............##
##..........##..........##............##
##..........##........................##
##....................................##
##.................................#####
##..........................#.......####
######.........#............#........###
#####..........#...........##.........##
####..........##...........###........##
####.........####.........####.......###
########################################
########################################
########################################
########################################
########################################";

const GHOST: &str = "\
.....######.....
...##########...
..############..
.##############.
.###oo####oo###.
####oo####oo####
####oo####oo####
################
################
######oooo######
#######oo#######
################
################
################
###.########.###
##...######...##
#.....####.....#";

fn cells(drawing: &str) -> impl Iterator<Item = (IVec2, char)> {
    let rows = (0..).zip(drawing.lines());
    rows.flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, it)| (ivec2(x, y), it)))
}

/// A number from 0 to 1 that looks random, and is the same for each call with one point.
fn grain(x: u32, y: u32) -> f32 {
    fastrand::Rng::with_seed(u64::from(x) << 32 | u64::from(y)).f32()
}

fn opaque(color: Vec3) -> [u8; 4] {
    (color.extend(1.0) * 255.0).to_array().map(|it| it as u8)
}

pub(crate) fn cave() -> Map {
    let mut map = Map::new(Vec2::splat(8.0));
    map.add_tileset(Tileset::sheet("rock", UVec2::splat(8)));
    let tiles = &mut map.add_layer("rock").tiles;
    for (cell, _) in cells(CAVE).filter(|&(_, it)| it == '#') {
        tiles.set(cell, Tile::new(0, (4.0 * grain(cell.x as u32, cell.y as u32)) as u32));
    }
    map
}

pub(crate) fn paint(assets: &Assets) {
    let rock = |x: u32, y: u32| {
        let edge = if x.is_multiple_of(8) || y == 0 {
            0.12
        } else if x % 8 == 7 || y == 7 {
            -0.2
        } else {
            0.0
        };
        opaque(vec3(0.72, 0.66, 0.6) * (0.75 + edge + 0.18 * grain(x / 2, y / 2)))
    };
    assets.insert("rock", Image::from_fn(32, 8, rock));

    // Bricks of 16 by 8, which are higher than their mortar.
    let brick = |x: u32, y: u32| uvec2(x + 8 * (y / 8), y);
    let height = |x, y| {
        let UVec2 { x: across, y: down } = brick(x, y) % uvec2(16, 8);
        across.min(16 - across).min(down.min(8 - down)).min(2) as f32 + 0.5 * grain(x, y)
    };
    let color = |x, y| {
        let shade = 0.7 + 0.3 * grain(brick(x, y).x / 16, y / 8);
        opaque(vec3(0.3, 0.29, 0.34) * shade * (0.6 + 0.2 * height(x, y)))
    };
    let normal = |x: u32, y: u32| {
        let (left, up) = (height(x.saturating_sub(1), y), height(x, y.saturating_sub(1)));
        opaque(vec3(left - height(x + 1, y), height(x, y + 1) - up, 4.0).normalize() / 2.0 + 0.5)
    };
    assets.insert("bricks", Image::from_fn(320, 180, color));
    assets.insert("relief", Image::from_fn(320, 180, normal));

    let rows: Vec<_> = GHOST.lines().map(str::as_bytes).collect();
    let ghost = |x: u32, y: u32| match rows[y as usize / 2][x as usize / 2] {
        b'#' => opaque(vec3(0.62, 0.68, 0.74) - x as f32 / 160.0),
        b'o' => [20, 24, 48, 255],
        _ => [0; 4],
    };
    assets.insert("ghost", Image::from_fn(32, 34, ghost));
    let noise = |x, y| opaque(Vec3::splat(0.6 * grain(x / 4, y / 4) + 0.4 * grain(x, y + 99)));
    assets.insert("noise", Image::from_fn(32, 32, noise));
}
