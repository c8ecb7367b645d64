//! Where a tile is drawn, and what it shows.

use crate::level::*;

#[test]
fn cells_count_right_and_down_from_the_origin() {
    let shown = picture(Tilemap::new(map_of([(0, 0, 0), (2, 1, 1), (-1, -3, 2)])));
    assert_eq!(area_of(&shown, RED), rect(0.0, -8.0, 8.0, 0.0));
    assert_eq!(area_of(&shown, GREEN), rect(16.0, -16.0, 24.0, -8.0));
    assert_eq!(area_of(&shown, BLUE), rect(-8.0, 16.0, 0.0, 24.0));
}

#[test]
fn a_red_tile_among_green_ones_shows_no_green_and_no_gaps() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut map = Map::new(Vec2::splat(8.0));
    map.add_tileset(Tileset::sheet("ringed.png", uvec2(8, 8)));
    let tiles = square(-24..24, 4)
        .map(|(x, y, id)| (ivec2(x, y), Tile::new(0, id).with_flip(Flip::ALL[random.usize(..8)])));
    map.add_layer("ground").tiles.extend(tiles);
    let (mut registry, level) = game(Tilemap::new(map));
    let ringed = Image::from_fn(24, 24, |x, y| if (x / 8, y / 8) == (1, 1) { RED } else { GREEN });
    assets(&registry).insert("ringed.png", ringed);
    let camera = registry.add(eye(Vec2::ZERO, 1.0));
    let mut runner = start(&mut registry);
    for filter in [Filter::Nearest, Filter::Linear] {
        for zoom in [0.37, 0.5, 1.0, 1.01, 1.5, 2.0, 3.3, 17.0] {
            for step in 0..8 {
                // Eighths put edges right on the middles of pixels. Half of the runs are turned.
                let offset = Vec2::splat(step as f32 / 8.0);
                let turn = if step % 2 == 1 { random.f32() * 6.0 } else { 0.0 };
                change(&mut runner, camera, |it| *it = eye(offset, zoom));
                change(&mut runner, level, |it| {
                    (it.tilemap.filter, it.transform.rotation) = (filter, turn);
                });
                let red = frame(&mut runner).count(RED);
                assert_eq!(red, (SIDE * SIDE) as usize, "{filter:?} at {offset}, {zoom}, {turn}");
            }
        }
    }
}

/// What each of [`Flip::ALL`] shows at the top left, top right, bottom left and bottom right.
pub(crate) const FLIPPED: [[Pixel; 4]; 8] = [
    [RED, GREEN, BLUE, WHITE],
    [GREEN, RED, WHITE, BLUE],
    [BLUE, WHITE, RED, GREEN],
    [WHITE, BLUE, GREEN, RED],
    [RED, BLUE, GREEN, WHITE],
    [BLUE, RED, WHITE, GREEN],
    [GREEN, WHITE, RED, BLUE],
    [WHITE, GREEN, BLUE, RED],
];

pub(crate) fn quarters(shown: &Image) -> [Pixel; 4] {
    [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| cell(shown, x, y))
}

#[test]
fn a_tile_lies_in_each_of_eight_ways() {
    for (flip, expected) in Flip::ALL.into_iter().zip(FLIPPED) {
        let mut map = Map::new(Vec2::splat(16.0));
        map.add_tileset(Tileset::sheet("colors.png", uvec2(16, 16)));
        map.add_layer("ground").tiles.set(IVec2::ZERO, Tile::new(0, 0).with_flip(flip));
        assert_eq!(quarters(&picture(Tilemap::new(map))), expected, "{flip:?}");
    }
}

#[test]
fn the_filter_is_sharp_unless_it_is_changed() {
    let mut map = map_of([(0, 0, 0)]);
    map.cell_size = Vec2::splat(32.0);
    map.tilesets[0] = Tileset::sheet("colors.png", uvec2(16, 16)).with_fits_cell(true);
    assert_eq!(picture(Tilemap::new(map.clone())).count(RED), 16 * 16);
    assert_eq!(picture(Tilemap::new(map).with_filter(Filter::Linear)).count(RED), 15 * 15);
}

#[test]
fn a_large_tile_stands_on_its_cell_and_is_seen_when_the_cell_is_not() {
    let shown = |cell, flip, offset| {
        let mut map = map_of([]);
        let mut tall = Tileset::default().with_offset(offset);
        tall.tile_mut(7).image = Some(("tall.png".into(), Region::new(0, 0, 8, 40)));
        let tile = Tile::new(map.add_tileset(tall), 7).with_flip(flip);
        map.layers[0].tiles.set(cell, tile);
        let (mut registry, _) = game(Tilemap::new(map));
        assets(&registry).insert("tall.png", Image::from_fn(8, 40, |_, _| RED));
        area_of(&frame(&mut start(&mut registry)), RED)
    };
    assert_eq!(shown(ivec2(0, 7), Flip::None, Vec2::ZERO), rect(0.0, -32.0, 8.0, -24.0));
    assert_eq!(shown(ivec2(-8, 0), Flip::Clockwise, Vec2::ZERO), rect(-32.0, -8.0, -24.0, 0.0));
    assert_eq!(shown(ivec2(20, 0), Flip::None, vec2(-160.0, -8.0)), rect(0.0, -16.0, 8.0, 24.0));
}

#[test]
fn the_order_says_which_tile_is_on_top_across_chunks() {
    use TileOrder::*;
    for (order, top) in [(RightDown, WHITE), (RightUp, GREEN), (LeftDown, BLUE), (LeftUp, RED)] {
        let mut map = map_of([(-1, -1, 0), (0, -1, 1), (-1, 0, 2), (0, 0, 3)]);
        (map.cell_size, map.order) = (Vec2::splat(2.0), order);
        assert_eq!(picture(Tilemap::new(map)).at(3.0, 3.0), top, "{order:?}");
    }
}

#[test]
fn each_pixel_shows_the_cell_under_it_however_map_and_camera_lie() {
    let mut random = fastrand::Rng::with_seed(3);
    let tiles = square(-40..40, 0).map(|(x, y, _)| (x, y, random.u32(..5)));
    let map = map_of(tiles.filter(|tile| tile.2 < 4));
    let tilemap = Tilemap::new(map.clone());
    let (mut registry, level) = game(tilemap.clone());
    let camera = registry.add(eye(Vec2::ZERO, 1.0));
    let mut runner = start(&mut registry);
    for _ in 0..20 {
        let mut anyhow = || {
            let mut scale = || (0.6 + random.f32()) * if random.bool() { 1.0 } else { -1.0 };
            let scale = vec2(scale(), scale());
            let position = vec2(random.f32(), random.f32()) * 200.0 - 100.0;
            Transform2d::at(position).with_rotation(random.f32() * 6.3).with_scale(scale)
        };
        let (at, from) = (anyhow(), anyhow());
        change(&mut runner, level, |it| it.transform = at);
        change(&mut runner, camera, |it| it.transform = from);
        let (shown, canvas) = (frame(&mut runner), canvas(&mut runner));
        let cell_at = |point| tilemap.world_to_cell(at, canvas.screen_to_world(point)).unwrap();
        for (x, y, _) in square(-32..32, 0) {
            let point = ivec2(x, y).as_vec2() + 0.5;
            let cell = cell_at(point);
            let nudges = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
            if nudges.iter().all(|&nudge| cell_at(point + nudge * 0.1) == cell) {
                let expected = map.layers[0].tiles.get(cell).map(|tile| COLORS[tile.id as usize]);
                assert_eq!(shown.at(point.x, point.y), expected.unwrap_or(BLACK));
            }
        }
        let middle = tilemap.cell_to_world(at, ivec2(-3, 7)).unwrap();
        assert_eq!(tilemap.world_to_cell(at, middle), Some(ivec2(-3, 7)));
    }
}

#[test]
fn a_tile_that_cant_be_had_is_a_placeholder_in_its_cell() {
    let mut map = map_of([(0, 0, 4), (1, 0, u32::MAX), (0, 1, 0)]);
    let broken = [
        Tileset::sheet("missing.png", uvec2(8, 8)),
        Tileset::sheet("colors.png", uvec2(8, 8)).with_margin(u32::MAX),
        Tileset::default(),
    ];
    map.tilesets.extend(broken);
    map.layers[0].tiles.extend((1..5).map(|set| (ivec2(-i32::from(set), 0), Tile::new(set, 0))));
    let shown = picture(Tilemap::new(map));
    assert_eq!((shown.count(MAGENTA), shown.count(RED)), (6 * 32, 64));
    assert_eq!(area_of(&shown, MAGENTA), rect(-32.0, -8.0, 16.0, 0.0));
}

#[test]
fn a_map_with_no_size_or_place_draws_nothing() {
    for bad in [0.0, f32::NAN, f32::INFINITY] {
        let mut map = map_of([(0, 0, 0)]);
        let (mut registry, level) = game(Tilemap::new(map.clone()));
        let flat = Transform2d::IDENTITY.with_scale(vec2(bad, 1.0));
        assert_eq!(Tilemap::new(map.clone()).world_to_cell(flat, Vec2::ZERO), None);
        map.cell_size.x = bad;
        registry.add(Level { transform: Transform2d::IDENTITY, tilemap: Tilemap::new(map) });
        let mut runner = start(&mut registry);
        change(&mut runner, level, |it| it.transform = flat);
        assert_eq!(frame(&mut runner).count(BLACK), (SIDE * SIDE) as usize, "{bad}");
    }
}
