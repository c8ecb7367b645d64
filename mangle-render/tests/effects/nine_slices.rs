//! Nine-slices.

use crate::stage::*;

const BORDERS: Borders = Borders { left: 1, right: 2, top: 2, bottom: 1 };

/// Red gives a pixel's column in the sheet, and green its row.
fn texel(column: u32, row: u32) -> Pixel {
    [20 * column as u8, 20 * row as u8, 255, 255]
}

/// A region of 6 by 6 inside a sheet, whose middle part is 3 by 3.
fn panel(game: &Game, size: Vec2) -> NineSlice {
    let sheet = assets(game).insert("sheet", Image::from_fn(10, 10, texel));
    NineSlice::new(sheet, BORDERS, size).with_region(Region::new(1, 1, 6, 6))
}

fn shown(at: Transform2d, size: Vec2, change: impl FnOnce(NineSlice) -> NineSlice) -> Image {
    let mut game = Game::default();
    game.add(Thing {
        transform: at,
        nine_slice: Some(change(panel(&game, size))),
        ..Thing::default()
    });
    picture_after(&mut game, STEP)
}

/// Checks which of the sheet's columns and rows each pixel shows, from the top left.
#[track_caller]
fn assert_shows(change: impl FnOnce(NineSlice) -> NineSlice, columns: &[u32], rows: &[u32]) {
    let size = vec2(columns.len() as f32, rows.len() as f32);
    let picture = shown(Transform2d::IDENTITY, size, |it| {
        change(it.with_anchor(Anchor::TOP_LEFT).with_filter(Filter::Nearest))
    });
    assert_eq!(picture.bounds(is_lit), rect(0.0, -size.y, size.x, 0.0));
    for (y, &row) in (SIDE / 2..).zip(rows) {
        let found = Vec::from_iter((SIDE / 2..).take(columns.len()).map(|x| picture.pixel(x, y)));
        assert_eq!(found, Vec::from_iter(columns.iter().map(|&column| texel(column, row))));
    }
}

fn tiled(slice: NineSlice) -> NineSlice {
    slice.with_edges(SliceFill::Tile).with_center(SliceFill::Tile)
}

#[test]
fn borders_keep_their_pixels_while_the_rest_stretches_or_repeats() {
    assert_shows(|it| it, &[1, 2, 2, 3, 3, 4, 4, 5, 6], &[1, 2, 3, 4, 5, 6]);
    assert_shows(tiled, &[1, 2, 3, 4, 2, 3, 4, 2, 5, 6], &[1, 2, 3, 4, 5, 3, 4, 6]);
    assert_shows(|it| tiled(it).with_scale(2.0), &[1, 1, 2, 2, 5, 5, 6, 6], &[1, 1, 2, 2, 6, 6]);
}

#[test]
fn borders_shrink_in_a_small_size_and_a_negative_size_mirrors() {
    assert_shows(|it| it.with_scale(4.0), &[1, 5, 6], &[1, 1, 2, 2, 6, 6]);
    let mirrored = |mut it: NineSlice| {
        it.size.x *= -1.0;
        it
    };
    assert_shows(mirrored, &[6, 5, 4, 3, 2, 1], &[1, 2, 6]);
}

#[test]
fn borders_that_meet_or_overlap_leave_no_hole() {
    let halves = |mut it: NineSlice| {
        it.borders = Borders { left: 3, right: 3, top: u16::MAX, bottom: u16::MAX };
        it
    };
    assert_shows(halves, &[1, 2, 3, 4, 4, 4, 5, 6], &[1, 2, 3, 4, 5, 6, 6, 6]);
}

#[test]
fn an_empty_centre_is_not_drawn() {
    let picture =
        shown(Transform2d::IDENTITY, vec2(20.0, 10.0), |it| it.with_center(SliceFill::Empty));
    assert_eq!(SIDE * SIDE - picture.count(BLACK) as u32, 20 * 10 - 17 * 7);
}

#[test]
fn parts_meet_without_seams_and_sample_only_their_region() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..12 {
        let at =
            Transform2d::at(vec2(random.f32(), random.f32())).with_rotation(random.f32() * 7.0);
        let (size, scale) =
            (30.0 + 10.0 * vec2(random.f32(), random.f32()), 0.5 + random.f32() * 3.0);
        let picture = shown(at, size, |it| {
            let it = it.with_scale(scale).with_color(Color::WHITE.with_alpha(0.5));
            if round % 2 == 0 { tiled(it) } else { it }
        });
        let to_local = at.local().to_affine().inverse();
        let is_inside =
            |it: &Vec2| to_local.transform_point2(*it).abs().cmplt(size / 2.0 - 0.1).all();
        for point in pixel_centers().filter(is_inside) {
            let [red, green, blue, _] = picture.at(point.x, point.y);
            let is_in_region = [red, green].iter().all(|it| (9..=61).contains(it));
            assert!(blue.abs_diff(128) <= 1 && is_in_region, "round {round}, at {point}");
        }
    }
}

#[test]
fn no_size_or_scale_makes_too_many_quads() {
    let odd = [0.0, -3.0, 1e-30, 500.0, 1e30, f32::INFINITY, f32::NAN];
    for (width, scale) in odd.into_iter().flat_map(|width| odd.map(|scale| (width, scale))) {
        let mut game = Game::default();
        let nine_slice = Some(tiled(panel(&game, vec2(width, 3.0))).with_scale(scale));
        game.add(Thing { nine_slice, ..Thing::default() });
        let quads = quads_after(&mut game, STEP);
        assert!(quads <= 258 * 258 && (width != 500.0 || quads > 0), "{width} {scale}: {quads}");
        assert!(width.is_finite() || quads == 0);
    }
}

#[test]
fn a_middle_of_one_pixel_is_one_quad_even_if_tiled() {
    let mut game = Game::default();
    let mut panel = panel(&game, Vec2::splat(60.0)).with_region(Region::new(0, 0, 4, 4));
    (panel.edges, panel.center) = (SliceFill::Tile, SliceFill::Tile);
    game.add(Thing { nine_slice: Some(panel), ..Thing::default() });
    assert_eq!(quads_after(&mut game, STEP), 9);
}
