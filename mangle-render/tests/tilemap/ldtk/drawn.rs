//! Layers look as they do in LDtk.

use super::*;

#[test]
fn stacked_moved_and_faded_tiles_keep_their_order_and_are_cut_at_the_levels_edge() {
    let faded = with(tile(0, 0, 2), "", json!({"a": 0.5}));
    let layer = tiles([tile(0, 0, 0), faded, tile(11, 8, 1), tile(8, 8, 3), tile(20, 16, 2)]);
    let folder = folder(&one_level([layer]));
    let (map, shown) = (folder.load().unwrap(), folder.picture());
    assert_near(cell(&shown, 0, 0), [127, 0, 128, 255]);
    assert_eq!(area_of(&shown, GREEN), rect(16.0, -16.0, 19.0, -8.0));
    assert_eq!(area_of(&shown, BLUE), rect(20.0, -24.0, 24.0, -16.0));
    assert!(map.layers[0].tiles.stack(IVec2::ZERO).map(|tile| tile.id).eq([0, 2]));
    assert!(map.has_flag(IVec2::ZERO, "Hot") && !map.has_flag(IVec2::ONE, "Hot"));
    assert_eq!(map.info(Tile::new(0, 0)).unwrap().properties.text("data"), Some("lava"));

    let text = ron::to_string(&map.layers[0].tiles).unwrap();
    assert_eq!(ron::from_str::<TileGrid>(&text).unwrap(), map.layers[0].tiles);
    let mut grid = map.layers[0].tiles.clone();
    grid.set(IVec2::ZERO, Tile::new(0, 2));
    assert_eq!(grid.stack(IVec2::ZERO).count(), 1, "even the top tile replaces the stack");
}

#[test]
fn a_tile_larger_than_its_cell_hangs_from_the_top_left_and_flips_about_the_cell() {
    let red = rect(8.0, -16.0, 16.0, -8.0);
    for flips in 0..4 {
        let project = one_level([tiles([with(tile(8, 8, 0), "", json!({"f": flips}))])]);
        let shown =
            folder(&with(project, "/defs/tilesets/0", json!({"tileGridSize": 16}))).picture();
        let step = |bit: i32| if flips & bit == 0 { 2 } else { 0 };
        assert_eq!((area_of(&shown, RED), cell(&shown, step(1), step(2))), (red, WHITE));
    }
}

#[test]
fn a_flipped_tile_is_cut_on_the_right_side() {
    let project = one_level([tiles([with(tile(16, 16, 0), "", json!({"f": 1}))])]);
    let project = with(project, "/defs/tilesets/0", json!({"tileGridSize": 16}));
    let shown = folder(&with(project, "/defs/layers/0", json!({"gridSize": 16}))).picture();
    assert_eq!(shown.count(GREEN), 64);
    assert_eq!([RED, BLUE, WHITE].map(|it| shown.count(it)), [0; 3]);
}

#[test]
fn padding_spacing_and_a_sheet_that_grew_keep_each_tile() {
    let sheet = json!({"tileGridSize": 4, "padding": 2, "spacing": 4, "pxWid": 16, "pxHei": 16});
    let layer =
        tiles([json!({"px": [4, 0], "t": 3}), json!({"px": [0, 0], "src": [10, 2], "t": 0})]);
    let project = with(one_level([layer]), "/defs/tilesets/0", sheet);
    let wider = Image::from_fn(40, 16, |x, y| colors().pixel(x.min(15), y));
    let project = with(project, "/defs/layers/0", json!({"gridSize": 4}));
    let shown = folder(&project).with_image("colors.png", &wider).picture();
    assert_eq!(area_of(&shown, GREEN), rect(0.0, -4.0, 4.0, 0.0));
    assert_eq!(area_of(&shown, WHITE), rect(4.0, -4.0, 8.0, 0.0));
}

#[test]
fn layers_have_their_own_cells_offsets_opacity_and_visibility() {
    let moved = with(walls(&[0, 5]), "", json!({"pxOffsetX": 1}));
    let hidden = with(tiles([tile(8, 8, 2)]), "", json!({"visible": false}));
    let project = one_level([moved, hidden, tiles([tile(0, 0, 0), tile(16, 16, 1)])]);
    let project = with(project, "/defs/layers/1", json!({"gridSize": 4, "pxOffsetY": 2}));
    let folder = folder(&with(project, "/defs/layers/0", json!({"displayOpacity": 0.5})));
    let (map, shown) = (folder.load().unwrap(), folder.picture());
    assert_eq!(area_of(&shown, YELLOW), rect(5.0, -6.0, 9.0, -2.0));
    assert_near(cell(&shown, 2, 2), [0, 128, 0, 255]);
    assert_eq!(cell(&shown, 1, 1), BLACK);
    assert_eq!(map.value_at("Walls", vec2(8.5, -5.5)), Some((5, "stone")));
    assert_eq!(map.value_at("Walls", vec2(4.5, -5.5)), None);
    assert_eq!(map.tile_at("Tiles", vec2(17.0, -17.0)), Some(Tile::new(0, 1)));
}

#[test]
fn an_int_grid_with_rules_shows_its_tiles_and_keeps_its_values() {
    let layer = with(walls(&[5, 0, 0, 2]), "", json!({"autoLayerTiles": [tile(8, 0, 1)]}));
    let folder = folder(&with(one_level([layer]), "/defs/layers/1", json!({"tilesetDefUid": 1})));
    let (map, shown) = (folder.load().unwrap(), folder.picture());
    assert_eq!([cell(&shown, 0, 0), cell(&shown, 1, 0)], [BLACK, GREEN]);
    let values = [IVec2::ZERO, IVec2::X, IVec2::Y].map(|cell| map.value_in("Walls", cell));
    assert_eq!(values, [Some((5, "stone")), None, Some((2, ""))]);
    assert!(["stone", "solid"].iter().all(|flag| map.has_flag(IVec2::ZERO, flag)));
    assert!(map.layer("Walls tiles").is_some());
}

#[test]
fn parallax_is_about_the_levels_middle_or_scales_from_its_corner() {
    for (scales, red) in [(false, rect(2.0, -8.0, 10.0, 0.0)), (true, rect(4.0, -4.0, 8.0, 0.0))] {
        let parallax = json!({"parallaxFactorX": 0.5, "parallaxScaling": scales});
        let project = with(one_level([tiles([tile(8, 0, 0)])]), "/defs/layers/0", parallax);
        assert_eq!(area_of(&folder(&project).picture(), RED), red);
    }
}

#[test]
fn a_background_image_is_fitted_to_its_level() {
    for (fit, red, white) in [
        ("Unscaled", rect(8.0, -8.0, 16.0, 0.0), 64),
        ("Contain", rect(16.0, -4.0, 20.0, 0.0), 16),
        ("Cover", rect(0.0, -8.0, 12.0, 0.0), 0),
        ("CoverDirty", rect(0.0, -4.0, 12.0, 0.0), 48),
        ("Repeat", rect(8.0, -8.0, 16.0, 0.0), 128),
    ] {
        let height = if matches!(fit, "Unscaled" | "Repeat") { 16 } else { 8 };
        let background = json!({
            "bgRelPath": "../colors.png", "bgPos": fit, "bgPivotX": 1, "bgPivotY": 0, "pxHei": height,
        });
        let shown = folder(&with(one_level([]), "/levels/0", background)).picture();
        assert_eq!((area_of(&shown, RED), shown.count(WHITE)), (red, white), "{fit}");
    }
}

#[test]
fn the_forms_of_old_versions_mean_the_same() {
    let old_walls = |tiles: Value| {
        let layer = json!({"layerDefUid": WALLS, "intGrid": [{"coordId": 4, "v": 0}]});
        with(layer, "", tiles)
    };
    let by_cell = json!([{"coordId": 3, "tileId": 1, "flips": 0}]);
    let stamps = json!([{"coordId": 0, "flips": 0, "tiles": [{"tileId": 1, "__x": 0, "__y": 8}]}]);
    let hidden = json!({"tiles": [{"coordId": 3, "tileId": 2}]});
    for (version, tiles) in [
        ("0.2.1", json!({"autoTiles": [{"tiles": by_cell}, hidden]})),
        ("0.3.1", json!({"autoTiles": [{"results": stamps}]})),
        ("0.5.0", json!({"autoLayerTiles": [{"px": [0, 8], "src": [8, 0], "f": 0, "d": [1, 3]}]})),
    ] {
        let definition = json!({"autoTilesetDefUid": 1, "intGridValues": [{"identifier": "old"}]});
        let project = with(one_level([old_walls(tiles)]), "/defs/layers/1", definition);
        let text = format!("\u{feff}{:#}", with(project, "", json!({"jsonVersion": version})));
        let text = text.replace(": 8,", ": 8.0,").replace(": 16,", ": 16.0,").replace('\n', "\r\n");
        let folder = Folder::named("maps/old.json", text);
        assert_eq!(area_of(&folder.picture(), GREEN), rect(0.0, -16.0, 8.0, -8.0), "{version}");
        assert_eq!(folder.load().unwrap().value_in("Walls", IVec2::ONE), Some((1, "old")));
    }
}
