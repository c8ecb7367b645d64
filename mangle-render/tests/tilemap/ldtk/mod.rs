//! Maps from LDtk's projects.

mod drawn;
mod entities;
mod flaws;
mod levels;
mod mutation;

use serde_json::{Value, json};

use crate::folder::*;
use crate::level::*;

const PROJECT: &str = "maps/game.ldtk";

/// The `uid`s of the layers.
const TILES: u32 = 10;
const WALLS: u32 = 11;
const THINGS: u32 = 12;

/// A project with `colors.png` as tileset 1, three layers with cells of 8, and the entity 20.
fn project(levels: impl IntoIterator<Item = Value>) -> Value {
    json!({
        "jsonVersion": "1.5.3", "defaultGridSize": 8, "worldLayout": "Free",
        "bgColor": "#000000", "defaultLevelBgColor": "#000000",
        "defs": {
            "tilesets": [{
                "uid": 1, "identifier": "Colors", "relPath": "../colors.png",
                "pxWid": 16, "pxHei": 16, "tileGridSize": 8, "spacing": 0, "padding": 0,
                "enumTags": [{"enumValueId": "Hot", "tileIds": [0]}],
                "customData": [{"tileId": 0, "data": "lava"}],
            }],
            "layers": [
                {"uid": TILES, "identifier": "Tiles", "type": "Tiles", "gridSize": 8, "tilesetDefUid": 1},
                {
                    "uid": WALLS, "identifier": "Walls", "type": "IntGrid", "gridSize": 8,
                    "intGridValues": [
                        {"value": 5, "identifier": "stone", "color": "#FFFF00", "groupUid": 1},
                        {"value": 2, "identifier": null, "color": "#00FFFF", "groupUid": 0},
                    ],
                    "intGridValuesGroups": [{"uid": 1, "identifier": "solid"}],
                },
                {"uid": THINGS, "identifier": "Things", "type": "Entities", "gridSize": 8},
            ],
            "entities": [{
                "uid": 20, "identifier": "Door", "width": 8, "height": 8, "pivotX": 0, "pivotY": 0,
                "renderMode": "Tile", "tileRenderMode": "Stretch", "tileOpacity": 1,
            }],
        },
        "levels": Vec::from_iter(levels),
    })
}

/// A level of 24 by 24. The top layer comes first.
fn level(name: &str, layers: impl IntoIterator<Item = Value>) -> Value {
    json!({"identifier": name, "pxWid": 24, "pxHei": 24, "layerInstances": Vec::from_iter(layers)})
}

fn one_level(layers: impl IntoIterator<Item = Value>) -> Value {
    project([level("Only", layers)])
}

fn tile(x: i32, y: i32, id: u32) -> Value {
    json!({"px": [x, y], "src": [id % 2 * 8, id / 2 * 8], "t": id, "f": 0, "a": 1})
}

fn tiles(tiles: impl IntoIterator<Item = Value>) -> Value {
    json!({"layerDefUid": TILES, "gridTiles": Vec::from_iter(tiles)})
}

fn walls(values: &[i32]) -> Value {
    json!({"layerDefUid": WALLS, "intGridCsv": values})
}

fn things(entities: impl IntoIterator<Item = Value>) -> Value {
    json!({"layerDefUid": THINGS, "entityInstances": Vec::from_iter(entities)})
}

/// Adds members to the object that a JSON pointer names.
fn with(mut value: Value, pointer: &str, members: Value) -> Value {
    let Value::Object(members) = members else { panic!("{members} is not an object") };
    value.pointer_mut(pointer).unwrap().as_object_mut().unwrap().extend(members);
    value
}

fn folder(project: &Value) -> Folder {
    Folder::named(PROJECT, format!("{project:#}"))
}

const YELLOW: Pixel = [255, 255, 0, 255];
