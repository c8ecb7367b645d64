//! Maps from Tiled and LDtk, as they load and reload.

use std::fs;

use mangle_render::assets::Source;
use tempfile::TempDir;

use super::*;

const TILESET: &str = r#"
<tileset firstgid="1" name="land" tilewidth="16" tileheight="16" tilecount="6" columns="6">
 <image source="land.png" width="96" height="16"/>
 <tile id="0"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="1"><objectgroup><object x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object></objectgroup></tile>
 <tile id="2"><properties><property name="tag" type="int" value="3"/></properties>
  <objectgroup><object x="0" y="4"><polyline points="0,0 8,0 16,4"/>
   <properties><property name="tag" type="int" value="5"/><property name="layers" type="int" value="2"/></properties>
  </object></objectgroup></tile>
 <tile id="3"><properties><property name="solid" type="bool" value="true"/>
  <property name="restitution" type="float" value="1"/><property name="friction" value="icy"/></properties></tile>
 <tile id="4"><objectgroup><object x="16" y="6" width="10" height="16" rotation="90"/></objectgroup></tile>
</tileset>"#;

/// A map of one row, with a layer for each of these attributes, properties and cells.
pub(super) fn tmx(layers: &[[&str; 3]]) -> String {
    let layers = layers.iter().map(|[attributes, properties, cells]| {
        let data = format!(r#"<data encoding="csv">{cells}</data>"#);
        let properties = format!("<properties>{properties}</properties>");
        format!(r#"<layer name="L" width="6" height="1" {attributes}>{properties}{data}</layer>"#)
    });
    let head =
        r#"<map orientation="orthogonal" width="6" height="1" tilewidth="16" tileheight="16">"#;
    format!("{head}{TILESET}{}</map>", String::from_iter(layers))
}

pub(super) fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

pub(super) fn game_in(folder: &TempDir) -> Registry<Game> {
    let game = Registry::<Game>::default();
    game.extra_of::<Assets>().unwrap().set_source(Source::folder(folder.path()));
    game
}

fn heights(game: &Registry<Game>) -> [Option<f32>; 6] {
    std::array::from_fn(|column| ground_at(game, column as f32 * 16.0 + 4.0))
}

#[test]
fn tileds_shapes_and_properties_collide_from_the_first_step() {
    let flipped = 2 + (1_u32 << 31);
    let folder = folder(&[("1.tmx", &tmx(&[["", "", &format!("1,2,3,4,5,{flipped}")]]))]);
    let mut game = game_in(&folder);
    game.add(level(Tilemap::from_asset("1.tmx")));
    let [resting, bouncing] = [block(8.0, 4.0), block(56.0, 44.0)].map(|it| game.add(it));
    let warnings = crate::warnings::during(|| run(&mut game, 1));
    assert_eq!(heights(&game), [0.0, -12.0, -4.0, 0.0, -6.0, -4.0].map(Some));
    let expected = "in `1.tmx`, layer `L`, tile 3 of tileset `land`: `friction` must be a number";
    assert!(warnings.iter().any(|it| it.starts_with(expected)), "{warnings:?}");

    assert_eq!(below(&game, 36.0).unwrap().tag, 5);
    let first_layer = QueryFilter::default().with_layers(1);
    assert_eq!(physics(&game).cast_ray(vec2(36.0, 9.0), Vec2::NEG_Y, 99.0, first_layer), None);
    run(&mut game, 32);
    assert_rests(&game, resting, 0.0);
    assert!(position(&game, bouncing).y > 30.0);
    assert_eq!(game.extra().loads, 1);
}

#[test]
fn a_layer_can_be_turned_on_and_off_and_parallax_never_collides() {
    let solid = |value| format!(r#"<property name="solid" type="bool" value="{value}"/>"#);
    let map = tmx(&[
        ["", &solid(false), "1,2,0,0,0,0"],
        [r#"parallaxx="0.5""#, &solid(true), "0,0,1,0,0,0"],
        [r#"visible="0" offsety="3""#, &solid(true), "0,0,0,6,0,0"],
        ["", "", "0,0,0,0,6,1"],
    ]);
    let folder = folder(&[("1.tmx", &map)]);
    let mut game = game_in(&folder);
    let level = game.add(level(Tilemap::from_asset("1.tmx")));
    run(&mut game, 1);
    assert_eq!(heights(&game), [None, None, None, Some(-3.0), None, Some(0.0)]);
    let map = game.get(level).unwrap().tilemap.map().unwrap();
    assert_eq!(
        std::array::from_fn(|x| map.is_solid(ivec2(x as i32, 0))),
        heights(&game).map(|it| it.is_some())
    );
}

#[test]
fn colliders_follow_a_reload_and_keep_what_was_painted() {
    let folder = folder(&[("1.tmx", &tmx(&[["", "", "1,1,0,0,0,0"]]))]);
    let mut game = game_in(&folder);
    let level = game.add(level(Tilemap::from_asset("1.tmx")));
    let thing = game.add(block(8.0, 4.0));
    run(&mut game, 45);
    paint(&mut game, level, ivec2(5, 0), Some(Tile::new(0, 0)));
    fs::write(folder.path().join("1.tmx"), tmx(&[["", "", "0,0,2,0,0,0"]])).unwrap();
    let assets = game.extra_of::<Assets>().unwrap();
    assets.set_blocking(true);
    assets.reload(&Asset::<Map>::from("1.tmx"));
    run(&mut game, 20);
    assert_eq!(heights(&game), [None, None, Some(-12.0), None, None, Some(0.0)]);
    assert!(position(&game, thing).y < -20.0);
}

#[test]
fn an_isometric_tilesets_shapes_lie_on_the_ground() {
    let map = r#"{"orientation": "isometric", "width": 1, "height": 1, "tilewidth": 32, "tileheight": 16,
      "tilesets": [{"firstgid": 1, "name": "iso", "tilewidth": 32, "tileheight": 40, "tilecount": 1, "columns": 1,
        "image": "iso.png", "imagewidth": 32, "imageheight": 40,
        "grid": {"orientation": "isometric", "width": 32, "height": 16},
        "tiles": [{"id": 0, "objectgroup": {"objects": [{"x": 0, "y": 0, "width": 16, "height": 16}]}}]}],
      "layers": [{"type": "tilelayer", "name": "L", "width": 1, "height": 1, "data": [1]}]}"#;
    let folder = folder(&[("1.tmj", map)]);
    let mut game = game_in(&folder);
    game.add(level(Tilemap::from_asset("1.tmj")));
    run(&mut game, 1);
    let heights = [-8.0, 2.0, 14.0, 17.0].map(|x| ground_at(&game, x));
    assert_eq!(heights, [Some(-4.0), Some(-1.0), Some(-7.0), None]);
}

const LDTK: &str = r#"{
  "worldLayout": "Free",
  "defs": {
    "tilesets": [{"uid": 5, "identifier": "Land", "relPath": "land.png", "tileGridSize": 16, "pxWid": 32, "pxHei": 16,
      "enumTags": [{"enumValueId": "OneWay", "tileIds": [1]}]}],
    "layers": [
      {"uid": 1, "identifier": "Trim", "type": "Tiles", "gridSize": 16, "tilesetDefUid": 5},
      {"uid": 2, "identifier": "Ground", "type": "IntGrid", "gridSize": 16,
       "intGridValuesGroups": [{"uid": 1, "identifier": "Solid"}],
       "intGridValues": [{"value": 1, "identifier": "rock", "groupUid": 1}, {"value": 2, "identifier": "mist"},
                         {"value": 3, "identifier": "solid"}]}]},
  "levels": [
    {"identifier": "A", "worldX": 0, "worldY": 0, "pxWid": 40, "pxHei": 16, "layerInstances": [
      {"layerDefUid": 2, "intGridCsv": [1, 2, 3]}]},
    {"identifier": "B", "worldX": 64, "worldY": 32, "pxWid": 32, "pxHei": 16, "layerInstances": [
      {"layerDefUid": 1, "gridTiles": [{"px": [16, 2], "src": [16, 0], "f": 0, "t": 1}, {"px": [16, 0], "src": [0, 0], "f": 0, "t": 0}]},
      {"layerDefUid": 2, "intGridCsv": [1, 0]}]}]}"#;

#[test]
fn an_ldtk_world_collides_by_its_names_and_levels_replace_each_other() {
    let folder = folder(&[("game.ldtk", LDTK)]);
    let mut game = game_in(&folder);
    let level = game.add(level(Tilemap::from_asset("game.ldtk")));
    run(&mut game, 1);
    assert_eq!(heights(&game), [Some(0.0), None, Some(0.0), None, Some(-32.0), Some(-34.0)]);
    assert_eq!([4.0, 36.0].map(|x| below(&game, x).unwrap().tag), [1, 3]);
    assert_eq!(ground_at(&game, 44.0), None, "it is cut off at the level's edge");

    *game.get_mut(level).unwrap().tilemap = Tilemap::from_asset("game.ldtk").with_level("B");
    run(&mut game, 1);
    assert_eq!(heights(&game), [Some(0.0), Some(-2.0), None, None, None, None]);

    *game.get_mut(level).unwrap().tilemap = Tilemap::from_asset("missing.ldtk");
    run(&mut game, 2);
    assert_eq!(heights(&game), [None; 6]);
}
