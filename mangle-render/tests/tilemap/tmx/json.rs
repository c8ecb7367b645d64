//! A JSON file gives the same map as its XML twin.

use super::*;

pub(super) const WHOLE: &str = r##"{ "type": "map", "orientation": "orthogonal", "infinite": false,
"width": 2 , "height": 2 , "tilewidth": 8 , "tileheight": 8 ,
"tilesets": [{ "firstgid": 1 , "name": "colors", "tilewidth": 8 , "tileheight": 8 ,
  "image": "..\/colors.png", "transparentcolor": "#ff00ff", "tileoffset": { "x": 1 , "y": 2 },
  "tiles": [{ "id": 1 , "type": "Wall", "animation": [{ "tileid": 2 , "duration": 10 }],
    "objectgroup": { "objects": [{ "width": 3 , "height": 4 , "ellipse": true }] } }] }],
"layers": [{ "type": "group", "name": "all", "offsetx": 1.5 , "layers": [
  { "type": "tilelayer", "width": 2 , "height": 2 , "visible": false, "data": [ 1 , 2 ,
    0 , 2147483652 ] },
  { "type": "tilelayer", "encoding": "base64", "compression": "",
    "chunks": [{ "x": -1 , "y": 0 , "width": 1 , "height": 1 , "data": "AwAAAA==" }] },
  { "type": "imagelayer", "image": "../colors.png", "repeatx": true, "x": 0 , "y": 0 },
  { "type": "objectgroup", "objects": [
    { "id": 7 , "gid": 2 , "x": 1 , "y": 2 , "type": "", "rotation": 90 },
    { "polygon": [{ "x": 0 , "y": 0 }, { "x": 1 , "y": 2 }] },
    { "text": { "text": "Hi", "wrap": true } },
    { "template": "t.tx", "properties": [
      { "name": "solid", "type": "bool", "value": true },
      { "name": "loot", "type": "class", "propertytype": "Loot", "value": { "gold": 3 } },
      { "name": "names", "type": "list", "value": [{ "type": "string", "value": "a" }] }] }] }] }] }"##;

const TWIN: &str = r##"<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="colors" tilewidth="8" tileheight="8">
  <image source="../colors.png" trans="ff00ff"/><tileoffset x="1" y="2"/>
  <tile id="1" type="Wall"><animation><frame tileid="2" duration="10"/></animation>
  <objectgroup><object width="3" height="4"><ellipse/></object></objectgroup></tile></tileset>
<group name="all" offsetx="1.5">
  <layer width="2" height="2" visible="0"><data encoding="csv">1,2,0,2147483652</data></layer>
  <layer><data encoding="csv"><chunk x="-1" width="1" height="1">3</chunk></data></layer>
  <imagelayer repeatx="1"><image source="../colors.png"/></imagelayer>
  <objectgroup><object id="7" gid="2" x="1" y="2" rotation="90"/>
    <object><polygon points="0,0 1,2"/></object><object><text>Hi</text></object>
    <object template="t.tx"><properties><property name="solid" type="bool" value="true"/>
      <property name="loot" type="class" propertytype="Loot"><properties>
        <property name="gold" type="int" value="3"/></properties></property>
      <property name="names" type="list"><item value="a"/></property></properties></object>
  </objectgroup></group></map>"##;

#[test]
fn a_map_and_its_template_may_be_json() {
    let xml = "<template><object name='chest' width='2' height='3'/></template>";
    let json = r#"{"type": "template", "object": {"name": "chest", "width": 2, "height": 3}}"#;
    let expected = Folder::new(TWIN).with("maps/t.tx", xml).load().unwrap();
    assert_eq!((expected.layers.len(), expected.objects().count()), (4, 4));
    for text in [WHOLE.to_owned(), format!("\u{feff}{}", WHOLE.replace('\n', "\r\n"))] {
        assert_eq!(Folder::new(text).with("maps/t.tx", json).load().unwrap(), expected);
    }
}

#[test]
fn a_tileset_from_before_tiled_1_2_keeps_its_tiles_properties() {
    let old = r#"{"tilewidth": 8, "tileheight": 8, "image": "../colors.png",
        "tiles": {"1": {"type": "Wall"}}, "tileproperties": {"1": {"drag": 2}},
        "tilepropertytypes": {"1": {"drag": "float"}}}"#;
    let folder = Folder::new(tmx("", "<tileset firstgid='5' source='a.tsj'/>"));
    let map = folder.with("maps/a.tsj", old).load().unwrap();
    let wall = map.info(Tile::new(1, 1)).unwrap();
    assert_eq!((&*wall.class, wall.properties.get("drag")), ("Wall", Some(&Property::Float(2.0))));
}

#[test]
fn broken_json_is_placed() {
    let deep = r#"{"layers": ["#.repeat(1000) + &"]}".repeat(1000);
    for (text, cause) in [
        (WHOLE[..200].to_owned(), "the JSON is malformed: EOF while parsing a string at line 3"),
        (WHOLE.replace("2147483652", "-1"), "line 8: `-1` is not a tile's number"),
        (WHOLE.replace(r#""tiles": ["#, r#""tiles": [3, "#), "line 5: expected an object"),
        (WHOLE.replace(r#""map""#, r#""tileset""#), "expected <map>, but found <tileset>"),
        (deep, "nested at most 64 deep"),
    ] {
        let error = Folder::new(text).load().expect_err(cause);
        assert!(error.contains(cause), "{error}");
    }
}
