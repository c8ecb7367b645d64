//! Queries on random maps, against a model that looks at each tile's picture.

use fastrand::Rng;
use mangle_core::glam::BVec2;
use mangle_render::{CellShape, Stagger};

use super::*;

const SIZE: Vec2 = vec2(16.0, 24.0);
const OFFSET: Vec2 = vec2(3.0, -2.0);

/// The tile with id `n` has the tag `n`. Tile 0 is a whole cell, and tile 5 is empty.
fn tileset() -> Tileset {
    let mut tiles = Tileset::sheet("tiles.png", SIZE.as_uvec2()).with_offset(OFFSET);
    let boxed = |shape, x, y, size| MapObject::new(shape, vec2(x, y)).with_size(size);
    let hook = [(0.0, 0.0), (6.0, 0.0), (6.0, -18.0), (16.0, -12.0), (16.0, -24.0), (0.0, -24.0)];
    tiles.tile_mut(0).properties.set("solid", Property::Bool(true));
    tiles.tile_mut(1).shapes.push(boxed(ObjectShape::Rectangle, 0.0, -8.0, vec2(16.0, 6.0)));
    tiles.tile_mut(2).shapes.push(polygon(&hook));
    tiles.tile_mut(3).shapes.push(boxed(ObjectShape::Ellipse, 2.0, -4.0, vec2(12.0, 20.0)));
    let bar = boxed(ObjectShape::Rectangle, 2.0, -10.0, vec2(12.0, 5.0));
    tiles.tile_mut(4).shapes.push(bar.with_rotation(0.5));
    (0..5).for_each(|id| tiles.tile_mut(id).properties.set("tag", Property::Int(id as i32)));
    tiles
}

/// Whether a pixel of a tile's picture, with y down, is in the tile's shape.
fn is_filled(id: u32, pixel: Vec2) -> bool {
    let within = |point: Vec2, size| point.cmpge(Vec2::ZERO).all() && point.cmple(size).all();
    match id {
        1 => within(pixel - vec2(0.0, 8.0), vec2(16.0, 6.0)),
        2 => within(pixel, SIZE) && (pixel.x <= 6.0 || pixel.y >= 18.0 - (pixel.x - 6.0) * 0.6),
        3 => ((pixel - vec2(8.0, 14.0)) / vec2(6.0, 10.0)).length() <= 1.0,
        4 => within(Vec2::from_angle(0.5).rotate(pixel - vec2(2.0, 10.0)), vec2(12.0, 5.0)),
        _ => false,
    }
}

/// The tags at a position of the map, as bits.
fn tags_at(map: &Map, position: Vec2) -> u32 {
    let mut tags = 0;
    for layer in &map.layers {
        let (position, own) = (position - layer.offset, map.cell_at(position - layer.offset));
        tags |= u32::from(layer.tiles.get(own).is_some_and(|tile| tile.id == 0));
        for cell in (0..49).map(|index| own + ivec2(index % 7 - 3, index / 7 - 3)) {
            let Some(tile) = layer.tiles.get(cell) else { continue };
            // As Tiled defines them: the diagonal flip comes first.
            let bits = tile.flip as u8;
            let room = if bits & 4 != 0 { SIZE.yx() } else { SIZE };
            let from_corner = position - map.cell_rect(cell).min - OFFSET;
            let shown = vec2(from_corner.x, room.y - from_corner.y);
            let pixel = Vec2::select(BVec2::new(bits & 1 != 0, bits & 2 != 0), room - shown, shown);
            let pixel = if bits & 4 != 0 { pixel.yx() } else { pixel };
            tags |= u32::from(is_filled(tile.id, pixel)) << tile.id;
        }
    }
    tags
}

#[test]
fn points_and_rays_agree_with_the_tiles_pictures() {
    let shapes = [
        CellShape::Rectangle,
        CellShape::Rectangle,
        CellShape::Isometric,
        CellShape::Oblique(vec2(4.0, 2.0)),
        CellShape::Staggered(Stagger::OddRows, 8.0),
        CellShape::Staggered(Stagger::EvenColumns, 0.0),
    ];
    let mut counts = [0; 2];
    for (seed, shape) in (0..).zip(shapes) {
        let dice = &mut Rng::with_seed(seed);
        let mut map = Map::new(vec2(16.0, 20.0));
        map.cell_shape = shape;
        map.add_tileset(tileset());
        map.add_layer("a");
        map.add_layer("b").offset = vec2(5.0, 7.5);
        let (mut game, level) = game_of(map);
        let scale = [vec2(1.0, 1.0), vec2(-2.0, 1.5), vec2(0.7, -1.0)][seed as usize % 3];
        let at = Transform2d::at(vec2(40.0, -9.0)).with_rotation(seed as f32).with_scale(scale);
        *game.get_mut(level).unwrap().transform = at;
        for round in 0..5 {
            let map = game.get_mut(level).unwrap().tilemap.map_mut().unwrap();
            for _ in 0..if round == 0 { 120 } else { 25 } {
                let id = dice.u32(0..8).saturating_sub(2);
                let tile = Tile::new(0, id).with_flip(Flip::ALL[dice.usize(..8)]);
                let cell = ivec2(dice.i32(-6..6), dice.i32(-6..6));
                map.layers[dice.usize(..2)]
                    .tiles
                    .set(cell, Some(tile).filter(|_| dice.u8(..4) > 0));
            }
            run(&mut game, 1);
            let map = game.get(level).unwrap().tilemap.map().unwrap();
            (0..30).for_each(|_| compare(map, at, physics(&game), dice, &mut counts));
        }
    }
    assert!(counts.iter().all(|&count| count > 150), "{counts:?}");
}

/// Tests one point, and a ray from it. Counts the points that were inside, and the rays that hit.
fn compare(map: &Map, at: Transform2d, physics: &Physics2d, dice: &mut Rng, counts: &mut [u32; 2]) {
    // An ellipse's polygon is up to 0.09 inside it.
    let around = |it: Vec2| (0..8).map(move |k| it + Vec2::from_angle(k as f32 * 0.785) * 0.15);
    let is_deep = |it| tags_at(map, it) != 0 && around(it).all(|it| tags_at(map, it) != 0);
    let tags_near = |it| around(it).fold(tags_at(map, it), |tags, it| tags | tags_at(map, it));
    let (at, filter) = (at.local().to_affine(), QueryFilter::default());
    let start = (vec2(dice.f32(), dice.f32()) - 0.5) * 180.0;
    let from = at.transform_point2(start);
    if !physics.rows_at(from, filter).is_empty() {
        counts[0] += 1;
        return assert_ne!(tags_near(start), 0, "{start} is empty");
    }
    assert!(!is_deep(start), "{start} is solid");

    let direction = Vec2::from_angle(dice.f32() * 7.0);
    let along = |distance: f32| at.inverse().transform_point2(from + direction * distance);
    let hit = physics.cast_ray(from, direction, 40.0, filter);
    let free = hit.map_or(40.0, |hit| hit.distance);
    assert!((0..free as u32).all(|it| !is_deep(along(it as f32))), "{start} {direction} {hit:?}");
    if let Some(hit) = hit {
        counts[1] += 1;
        let tags = (0..4).fold(0, |tags, k| tags | tags_near(along(free + k as f32 * 0.05)));
        assert_ne!(tags & 1 << hit.tag, 0, "{start} {direction} {hit:?}");
    }
}
