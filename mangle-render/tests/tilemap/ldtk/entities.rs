//! Entities and their fields.

use super::*;

fn field(name: &str, kind: &str, value: Value) -> Value {
    json!({"__identifier": name, "__type": kind, "__value": value})
}

pub(super) fn door() -> Value {
    json!({"defUid": 20, "iid": "door", "px": [8, 16], "width": 16, "__tags": ["exit"], "fieldInstances": [
        field("count", "Int", json!(-3)),
        field("speed", "Float", json!(2)),
        field("open", "Bool", json!(true)),
        field("sign", "Multilines", json!(r"a\nb\\n")),
        field("tint", "Color", json!("#FF0000")),
        field("sound", "FilePath", json!("../creak.ogg")),
        field("key", "LocalEnum.Key", json!("Gold")),
        field("path", "Array<Point>", json!([{"cx": 1, "cy": 0}, null])),
        field("icon", "Tile", json!({"tilesetUid": 1, "x": 8, "y": 8, "w": 8, "h": 8})),
        field("twin", "EntityRef", json!({"entityIid": "twin"})),
        field("unset", "String", Value::Null),
    ]})
}

#[test]
fn an_entity_is_an_object_with_its_fields_in_world_or_level_space() {
    let twin = level("B", [things([json!({"defUid": 20, "iid": "twin", "px": [0, 0]})])]);
    let fields =
        json!({"worldX": 100, "fieldInstances": [field("music", "String", json!("calm"))]});
    let project = project([with(level("A", [things([door()])]), "", fields), twin]);
    let pivot = json!({"pivotX": 0.5, "pivotY": 1});
    let world = folder(&with(project, "/defs/entities/0", pivot)).load().unwrap();
    assert_eq!(world.levels()[0].properties.text("music"), Some("calm"));
    let twin = world.objects().nth(1).unwrap().id;
    for (map, left) in [(&*world, 100.0), (&world.level("A").unwrap(), 0.0)] {
        let door = map.objects().next().unwrap();
        assert_eq!(
            (&*door.class, Some(door.bounds())),
            ("Door", rect(left, -16.0, left + 16.0, -8.0))
        );
        let text = |text: &str| Property::Text(text.into());
        let expected = [
            ("count", Property::Int(-3)),
            ("speed", Property::Float(2.0)),
            ("open", Property::Bool(true)),
            ("sign", text("a\nb\\n")),
            ("tint", Property::Color(Color::RED)),
            ("sound", Property::File("creak.ogg".into())),
            ("key", text("Gold")),
            ("path", Property::List(vec![Property::Point(vec2(left + 12.0, -4.0))])),
            ("icon", Property::Tile(Tile::new(0, 3))),
            ("twin", Property::Object(twin)),
            ("__iid", text("door")),
            ("__tags", Property::List(vec![text("exit")])),
        ];
        assert_eq!(door.properties.0, expected.map(|(name, it)| (name.into(), it)).into());
        assert_ne!(door.id, twin);
    }
}

#[test]
fn an_entitys_tile_fills_its_box_in_each_mode() {
    let whole = json!({"tilesetUid": 1, "x": 0, "y": 0, "w": 16, "h": 16});
    // The areas of red, green, blue and white.
    for (mode, [width, height], areas) in [
        ("Stretch", [24, 8], [48, 48, 48, 48]),
        ("FitInside", [24, 8], [16, 16, 16, 16]),
        ("Cover", [24, 12], [144, 144, 0, 0]),
        ("FullSizeCropped", [24, 8], [64, 64, 0, 0]),
        ("FullSizeUncropped", [24, 8], [64, 64, 64, 64]),
        ("Repeat", [24, 8], [128, 64, 0, 0]),
        ("NineSlice", [24, 20], [12 * 12, 12 * 12, 12 * 8, 12 * 8]),
    ] {
        let door =
            json!({"defUid": 20, "px": [0, 0], "width": width, "height": height, "__tile": whole});
        let look = json!({"tileRenderMode": mode, "nineSliceBorders": [4, 4, 4, 4]});
        let shown = folder(&with(one_level([things([door])]), "/defs/entities/0", look)).picture();
        assert_eq!(COLORS.map(|color| shown.count(color)), areas, "{mode}");
    }
}
