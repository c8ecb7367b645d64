//! Worlds, single levels, and edits to both.

use serde::{Deserialize, Serialize};

use super::*;

fn two_levels() -> [Value; 2] {
    let at =
        |level, x, color| with(level, "", json!({"worldX": x, "worldY": -8, "bgColor": color}));
    [at(level("A", [walls(&[5])]), -24, "#0000FF"), at(level("B", [walls(&[2])]), 0, "#00FF00")]
}

fn corners(map: &Map) -> Vec<Vec2> {
    map.levels().iter().map(|level| level.bounds.point(Anchor::TOP_LEFT)).collect()
}

#[test]
fn each_layout_places_its_levels() {
    for (layout, expected) in [
        ("Free", [vec2(-24.0, 8.0), vec2(0.0, 8.0)]),
        ("GridVania", [vec2(-24.0, 8.0), vec2(0.0, 8.0)]),
        ("LinearHorizontal", [Vec2::ZERO, vec2(72.0, 0.0)]),
        ("LinearVertical", [Vec2::ZERO, vec2(0.0, -72.0)]),
    ] {
        let project = with(project(two_levels()), "", json!({"worldLayout": layout}));
        assert_eq!(corners(&folder(&project).load().unwrap()), expected, "{layout}");
    }
}

#[test]
fn a_world_shows_every_level_and_a_level_shows_alone_at_the_origin() {
    let folder = folder(&project(two_levels()));
    let (map, shown) = (folder.load().unwrap(), folder.picture());
    assert_eq!(area_of(&shown, YELLOW), rect(-24.0, 0.0, -16.0, 8.0));
    assert_eq!(area_of(&shown, GREEN), rect(0.0, -16.0, 24.0, 8.0));
    assert_eq!([-3, 0, 1].map(|x| map.has_flag(ivec2(x, -1), "solid")), [true, false, false]);
    assert_eq!(map.value_in("Walls", ivec2(0, -1)), Some((2, "")));

    let (mut registry, row) = folder.game(false);
    let mut runner = start(&mut registry);
    change(&mut runner, row, |it| it.tilemap = it.tilemap.clone().with_level("A"));
    let shown = frame(&mut runner);
    assert_eq!(area_of(&shown, YELLOW), rect(0.0, -8.0, 8.0, 0.0));
    assert_eq!(shown.count(BLUE), 64 * 64 - 64);
    assert_eq!(runner.registry_mut().extra().0.last().unwrap().1.map.levels().len(), 2);

    change(&mut runner, row, |it| it.tilemap = it.tilemap.clone().with_level("C"));
    assert!(frame(&mut runner).count(MAGENTA) > 0);
    let conflict = runner.registry_mut().peek::<&Tilemap>(row).unwrap().conflict();
    assert_eq!(conflict, Some("there is no level `C`; there are `A`, `B`"));
}

#[test]
fn a_higher_floor_covers_a_lower_one() {
    let upper = with(level("Up", []), "", json!({"worldDepth": 3, "bgColor": "#0000FF"}));
    let lower = level("Down", [walls(&[5]), tiles([tile(8, 0, 0)])]);
    assert_eq!(folder(&project([upper, lower])).picture().count(BLUE), 24 * 24);
}

#[test]
fn worlds_and_separate_files_are_found_by_name() {
    let [a, b] = two_levels();
    let stub =
        |name, file| json!({"identifier": name, "pxWid": 24, "pxHei": 24, "externalRelPath": file});
    let worlds = json!({"worlds": [
        {"identifier": "Day", "levels": [a]},
        {"identifier": "Night", "levels": [stub("A", "game/b.ldtkl"), stub("Gone", "game/c.ldtkl")]},
    ]});
    let folder = folder(&with(project([]), "", worlds)).with("maps/game/b.ldtkl", b.to_string());
    let map = folder.load().unwrap();
    let names = map.levels().iter().map(|level| (&*level.world, &*level.name));
    assert!(names.eq([("Day", "A"), ("Night", "A"), ("Night", "Gone")]));
    let value = |name| Some(map.level(name)?.value_in("Walls", IVec2::ZERO)?.0);
    assert_eq!(["A", "Night/A", "Night", "Gone"].map(value), [Some(5), Some(2), Some(2), None]);
    assert_eq!(map.layers.len(), 1);

    let error = folder.with("maps/game/b.ldtkl", "{\n\"a\": [").load().unwrap_err();
    assert!(error.contains("in `maps/game/b.ldtkl`, line 2: the JSON is malformed"), "{error}");
}

#[derive(Mangle, Clone, Serialize, Deserialize)]
struct Ground(Transform2d, Tilemap);

#[derive(Schema)]
#[mangle(types(Ground), plugins(RenderPlugin))]
struct Saved;

#[test]
fn edits_stay_with_their_level_through_a_save_and_a_new_file() {
    let stacked = || level("A", [tiles([tile(0, 0, 0), tile(0, 0, 1)])]);
    let other = || with(level("B", [tiles([tile(8, 0, 3)])]), "", json!({"worldX": 24}));
    for name in [None, Some("A")] {
        let folder = folder(&project([stacked(), other()]));
        let game = || {
            let registry = Registry::<Saved>::default();
            assets(&registry).set_blocking(true);
            assets(&registry).set_source(assets::Source::folder(folder.0.path()));
            registry
        };
        let (mut first, whole) = (game(), Tilemap::from_asset(PROJECT));
        let tilemap = name.map_or(whole.clone(), |name| whole.with_level(name));
        let row = first.add(Ground(Transform2d::IDENTITY, tilemap));
        first.process(0.0).unwrap();
        let map = first.find::<&mut Tilemap>(row).unwrap().map_mut().unwrap();
        map.layers[0].tiles.set(IVec2::ZERO, Tile::new(0, 1));
        let save = first.save().unwrap();
        assert!(!ron::to_string(&save).unwrap().contains("cell_size"), "only the edit is saved");

        let restore = |levels: Vec<Value>| {
            folder.save(PROJECT, project(levels).to_string());
            let mut second = game();
            second.load(&save).unwrap();
            second.peek::<&Tilemap>(row).unwrap().clone()
        };
        let ids = |tilemap: &Tilemap| {
            let layers = tilemap.map().into_iter().flat_map(|map| &map.layers);
            Vec::from_iter(layers.flat_map(|layer| layer.tiles.stack(IVec2::ZERO)).map(|it| it.id))
        };
        let reordered = restore(vec![other(), stacked()]);
        assert_eq!((ids(&reordered), reordered.level()), (vec![1], name));
        let deleted = restore(vec![other()]);
        assert_eq!(ids(&deleted), [0; 0]);
        assert!(deleted.conflict().unwrap().contains("`A"), "{:?}", deleted.conflict());
    }
}
