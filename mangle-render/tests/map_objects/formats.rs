//! Templates, Tiled's JSON and worlds, LDtk's entities, and scenes that hold a map.

use serde_json::json;

use crate::game::*;
use crate::logs::logged;

#[test]
fn a_template_gives_its_class_and_properties_and_is_named_in_errors() {
    let own = r#"<properties><property name="worth" type="int" value="5"/></properties>"#;
    let folder = Folder::new(&format!(
        r#"<object template="coin.tx"/><object template="coin.tx">{own}</object>"#
    ));
    let template = |property| format!("<template>{}</template>", object(0, "Coin", &[property]));
    folder.write("maps/coin.tx", &template("worth:int=1"));
    assert_eq!(worths(&folder.game().0), [1, 5]);

    folder.write("maps/coin.tx", &template("wroth:int=1"));
    let expected = "maps/1.tmx:4: `Coin` 0: there is no field `wroth`; did you mean `worth`?
  the object's template is maps/coin.tx";
    assert_eq!(logged(|| folder.game()).1, [expected]);
}

#[test]
fn each_level_of_a_world_has_its_own_ids() {
    let folder =
        Folder::new(&(object(1, "Coin", &["worth=1"]) + &object(2, "Crab", &["guards:object=1"])));
    let objects = json!([
        {"id": 2, "type": "Crab", "x": 0, "y": 0, "properties": [
            {"name": "guards", "type": "object", "value": 1},
            {"name": "body", "type": "class", "value": {"velocity": {"x": 1.5}}},
        ]},
        {"id": 1, "type": "Coin", "x": 5, "y": 0, "properties": [{"name": "worth", "type": "int", "value": 2}]},
    ]);
    let layers = json!([{"type": "objectgroup", "objects": objects}]);
    let map = json!({"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": layers});
    folder.write("maps/2.tmj", &map.to_string());
    let world = json!({"maps": [{"fileName": "1.tmx"}, {"fileName": "2.tmj", "x": 100}]});
    folder.write("maps/all.world", &world.to_string());

    let (mut game, level) = folder.game_of(spawning("maps/all.world"));
    let crabs = all::<Crab>(&mut game);
    let guarded = |crab: &Crab| {
        game.peek::<(&Worth, &Transform2d)>(crab.guards).map(|it| (*it.0, it.1.position.x))
    };
    assert_eq!(Vec::from_iter(crabs.iter().filter_map(guarded)), [(1, 0.0), (2, 105.0)]);
    assert_eq!(crabs[1].body.velocity, vec2(1.5, 0.0));

    *tilemap(&mut game, level) = spawning("maps/all.world").with_level("2");
    step(&mut game);
    assert_eq!((worths(&game), all::<Coin>(&mut game)[0].transform.position.x), (vec![2], 5.0));
}

fn project(mood: &str) -> String {
    let field = |name, kind, value| json!({"__identifier": name, "__type": kind, "__value": value});
    let crab = json!({"defUid": 3, "iid": "crab", "px": [8, 16], "__tags": ["foe"], "fieldInstances": [
        field("mood", "LocalEnum.Mood", json!(mood)),
        field("says", "String", json!(null)),
        field("guards", "EntityRef", json!({"entityIid": "far"})),
        field("friends", "Array<EntityRef>", json!([{"entityIid": "crab"}])),
        field("points", "Array<Point>", json!([{"cx": 0, "cy": 0}, {"cx": 2, "cy": 0}])),
    ]});
    let level = |name, x, entity| {
        let layers = json!([{"layerDefUid": 1, "entityInstances": [entity]}]);
        json!({"identifier": name, "worldX": x, "pxWid": 32, "pxHei": 32, "layerInstances": layers})
    };
    let project = json!({
        "worldLayout": "Free",
        "defs": {
            "layers": [{"uid": 1, "identifier": "Things", "type": "Entities", "gridSize": 8}],
            "entities": [
                {"uid": 2, "identifier": "Coin"},
                {"uid": 3, "identifier": "Crab", "width": 4, "height": 8, "pivotX": 0.5, "pivotY": 1},
            ],
        },
        "levels": [level("Beach", 0, crab), level("Cave", 32, json!({"defUid": 2, "iid": "far", "px": [0, 0]}))],
    });
    format!("{project:#}")
}

#[test]
fn ldtks_entities_are_spawned() {
    let folder = Folder::new("");
    folder.write("game.ldtk", &project("Angry"));
    let (mut game, _) = folder.game_of(spawning("game.ldtk"));
    let crab = all::<Crab>(&mut game).remove(0);
    assert_eq!(
        (crab.body.place.position, crab.size, crab.mood),
        (vec2(8.0, -12.0), vec2(4.0, 8.0), Mood::Angry)
    );
    assert_eq!(crab.points, [vec2(4.0, -4.0), vec2(20.0, -4.0)]);
    assert!(game.contains(crab.guards) && game.shape_of(crab.friends[0]).unwrap().is::<Crab>());

    // A reference into a level that isn't shown is dead.
    let (mut game, _) = folder.game_of(spawning("game.ldtk").with_level("Beach"));
    assert_eq!((all::<Crab>(&mut game)[0].guards, game.len::<Coin>()), (Handle::default(), 0));

    let text = project("Angyr");
    folder.write("game.ldtk", &text);
    let line = text.lines().position(|line| line.contains("__tags")).unwrap();
    let cause = "`mood`: there is no variant `Angyr`; did you mean `Angry`?";
    let expected = format!("game.ldtk:{line}: `Crab` crab in level `Beach`: {cause}");
    assert_eq!(logged(|| folder.game_of(spawning("game.ldtk"))).1, [expected]);
}

#[test]
fn a_scene_asks_for_spawning() {
    let folder = Folder::new(&coins([1, 2]));
    for (field, expected) in [("", 0), ("spawns_objects: true", 2)] {
        let text = format!(
            "(version: 1, objects: [Backdrop(transform: (), tilemap: (asset: {MAP:?}, {field}))])"
        );
        let mut game = folder.empty_game();
        game.load_scene(&Scene::parse("level.ron", &text).unwrap()).unwrap();
        step(&mut game);
        assert_eq!(game.len::<Coin>(), expected);
    }
}
