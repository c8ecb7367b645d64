//! What a file hands to the game.

use super::*;

#[test]
fn objects_reach_their_row_with_y_upwards() {
    let body = r#"<objectgroup offsetx="100" offsety="200" draworder="index">
        <object id="7" name="pit" type="Trap" x="1" y="90" width="6" height="4" rotation="90"/>
        <object x="2" y="3"><point/></object>
        <object width="2" height="3"><ellipse/></object>
        <object><capsule/></object>
        <object><polygon points="0,0  4,5 "/></object>
        <object><polyline points="0,0 -1,-2"/></object>
        <object><text>Hi &amp; bye</text></object></objectgroup>"#;
    let folder = Folder::new(tmx("", body));
    let (mut registry, level) = folder.game(false);
    frame(&mut start(&mut registry));
    let [(row, event)] = &registry.extra().0[..] else { panic!("not one event") };
    assert_eq!((*row, event.is_reload), (level.into(), false));
    assert_eq!(registry.get(level).unwrap().tilemap.map(), Some(&*event.map));

    let objects: Vec<_> = event.map.objects().collect();
    let pit = objects[0];
    assert_eq!((pit.id, &*pit.name, &*pit.class, pit.size), (7, "pit", "Trap", vec2(6.0, 4.0)));
    assert!(pit.center().abs_diff_eq(vec2(99.0, -293.0), 1e-3), "{}", pit.center());
    assert_eq!(objects[1].position, vec2(102.0, -203.0));
    let shapes = [
        ObjectShape::Rectangle,
        ObjectShape::Point,
        ObjectShape::Ellipse,
        ObjectShape::Capsule,
        ObjectShape::Polygon(vec![Vec2::ZERO, vec2(4.0, -5.0)]),
        ObjectShape::Polyline(vec![Vec2::ZERO, vec2(-1.0, 2.0)]),
        ObjectShape::Text("Hi & bye".into()),
    ];
    assert!(objects.iter().map(|object| &object.shape).eq(&shapes));
}

#[test]
fn tile_objects_are_aligned_turned_faded_and_ordered() {
    let shown = |attributes: &str, objects: &str| {
        let text = tmx("", &format!("<objectgroup>{objects}</objectgroup>"));
        Folder::new(text.replace("firstgid", &format!("{attributes} firstgid"))).picture()
    };
    let wide = r#"<object gid="1" x="2" y="4" width="20" height="6""#;
    let red = |attributes, rest| area_of(&shown(attributes, &format!("{wide} {rest}/>")), RED);
    assert_eq!(red("", ""), rect(2.0, -4.0, 22.0, 2.0));
    assert_eq!(red("", r#"rotation="90""#), rect(2.0, -24.0, 8.0, -4.0));
    assert_eq!(red(r#"objectalignment="top""#, ""), rect(-8.0, -10.0, 12.0, -4.0));
    assert_eq!(red("", r#"visible="0""#), None);
    assert_near(shown("", &format!(r#"{wide} opacity="0.5"/>"#)).at(5.0, 0.0), [128, 0, 0, 255]);
    assert_eq!(shown("", r#"<object gid="2" y="2"/><object gid="3"/>"#).at(4.0, 3.0), GREEN);
}

#[test]
fn a_template_gives_what_its_object_leaves_out() {
    let template = r#"<template><tileset firstgid="1" source="../../sets/other.tsx"/>
        <object name="chest" type="Loot" gid="3" width="4" height="4"><properties>
        <property name="gold" type="int" value="1"/><property name="script" type="file" value="open.txt"/>
        </properties></object></template>"#;
    let body = r#"<objectgroup><object template="things/chest.tx" x="8"/>
        <object template="things/chest.tx" class="Mimic" x="16"><properties>
        <property name="gold" type="int" value="9"/></properties></object></objectgroup>"#;
    let folder = Folder::new(tmx("", body))
        .with("maps/things/chest.tx", template)
        .with("sets/other.tsx", format!("<tileset {SHEET}</tileset>"));
    assert_eq!(area_of(&folder.picture(), BLUE), rect(8.0, 0.0, 20.0, 4.0));
    let map = folder.load().unwrap();
    let facts = map.objects().map(|it| (&*it.class, it.properties.number("gold")));
    assert!(facts.eq([("Loot", Some(1.0)), ("Mimic", Some(9.0))]));
    assert!(map.objects().all(|it| it.properties.text("script") == Some("maps/things/open.txt")));
    assert!(map.images().map(Asset::path).eq(["colors.png"; 2]));
}

#[test]
fn a_tile_has_a_class_shapes_and_properties_of_every_type() {
    let tile = r##"<tile id="1" type="Wall"><properties>
        <property name="solid" type="bool" value="true"/>
        <property name="drag" type="float" value="0.5"/>
        <property name="glow" type="color" value="#00ff0000"/>
        <property name="unset" type="color" value=""/>
        <property name="door" type="object" value="7"/>
        <property name="loot" type="class" propertytype="Loot"><properties>
          <property name="names" type="list"><item value="a"/></property></properties></property>
        </properties><objectgroup><object x="1" y="2" width="3" height="4"/></objectgroup>
        </tile></tileset>"##;
    let text = tmx("", &layer("", "1,2,0,0")).replace("</tileset>", tile);
    let map = Folder::new(text).load().unwrap();
    assert_eq!([0, 1].map(|x| map.has_flag(ivec2(x, 0), "solid")), [false, true]);

    let (mut loot, mut expected) = (Properties::default(), Properties::default());
    loot.set("names", Property::List(vec![Property::Text("a".into())]));
    expected.set("solid", Property::Bool(true));
    expected.set("drag", Property::Float(0.5));
    expected.set("glow", Property::Color(Color::rgba(1.0, 0.0, 0.0, 0.0)));
    expected.set("door", Property::Object(7));
    expected.set("loot", Property::Class("Loot".into(), loot));
    let wall = map.info(Tile::new(0, 1)).unwrap();
    assert_eq!((&*wall.class, &wall.properties), ("Wall", &expected));
    assert_eq!(Some(wall.shapes[0].bounds()), rect(1.0, -6.0, 4.0, -2.0));
}
