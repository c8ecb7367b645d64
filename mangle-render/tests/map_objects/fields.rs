//! What an object's place, shape and properties become.

use std::f32::consts::FRAC_PI_2;

use crate::game::*;

fn crab(properties: &[&str]) -> Crab {
    all::<Crab>(&mut spawned(&object(1, "Crab", properties))).remove(0)
}

#[test]
fn the_transform_has_the_centre_rotation_and_depth_inside_the_maps_transform() {
    let folder =
        Folder::new(r#"<object type="Coin" x="8" y="2" width="4" height="2" rotation="90"/>"#);
    for (scale, position, rotation) in [
        (vec2(2.0, 2.0), vec2(114.0, -8.0), -FRAC_PI_2),
        (vec2(1.0, -1.0), vec2(107.0, 4.0), FRAC_PI_2),
    ] {
        let mut game = folder.empty_game();
        let transform = Transform2d::at(vec2(100.0, 0.0)).with_scale(scale).with_depth(10.0);
        game.add(Level { transform, ..level(spawning(MAP)) });
        step(&mut game);
        let coin = all::<Coin>(&mut game)[0].transform;
        assert!(coin.position.abs_diff_eq(position, 1e-4), "{coin:?}");
        assert_eq!((coin.rotation, coin.scale, coin.depth), (rotation, scale, 11.0));
        assert_eq!(game.parent(game.handles::<Coin>().next().unwrap()), None);
    }
}

#[test]
fn the_transform_is_found_in_every_form_of_type() {
    let classes = ["Crab", "Lamp", "Flat", "Start", "Marker", "Unknown"];
    let objects = classes.map(|class| format!(r#"<object type="{class}" x="3" y="4"/>"#));
    let game = spawned(&objects.concat());
    let placed = game.iter::<&Transform2d>().filter(|it| it.position == vec2(3.0, -4.0));
    assert_eq!((placed.count(), game.len::<Marker>()), (4, 1));
}

#[test]
fn properties_convert_to_their_fields_types() {
    let crab = crab(&[
        "name:int=12",
        "says=(not: \"RON\")",
        "mass:int=3",
        "legs:float=-8",
        "is_awake:bool=true",
        "tint:color=#80ff0000",
        "portrait:file=../art/crab.png",
        "mood=Guarding(reach: 2, turns: 1)",
        "moods=Angry,Calm",
        "home=1, 2.5",
        "loot.red pearls:int=2",
        "_note=anything",
    ]);
    assert_eq!((&*crab.name, crab.says.as_deref()), ("12", Some("(not: \"RON\")")));
    assert_eq!((crab.body.mass, crab.legs, crab.is_awake), (3.0, -8, true));
    assert_eq!(crab.tint, Color::RED.with_alpha(128.0 / 255.0));
    assert_eq!(crab.portrait.unwrap().path(), "art/crab.png");
    assert_eq!(crab.mood, Mood::Guarding { reach: 2.0, turns: 1 });
    assert_eq!((crab.moods, crab.home), (vec![Mood::Angry, Mood::Calm], vec2(1.0, 2.5)));
    assert_eq!(crab.loot["red pearls"], 2);
}

#[test]
fn other_spellings_convert_too() {
    let crab = crab(&["mood:int=1", "tint=#00ff00", "legs= 6 // or so", "portrait:file=", "home="]);
    assert_eq!((crab.mood, crab.tint, crab.legs), (Mood::Angry, Color::GREEN, 6));
    assert_eq!((crab.portrait, crab.home), (None, Vec2::ZERO));
    let flat = all::<Flat>(&mut spawned(&object(1, "Flat", &["mood=Angry", "velocity=(1, 2)"])));
    assert_eq!((&flat[0].mood, flat[0].body.velocity), (&Mood::Angry, vec2(1.0, 2.0)));
}

#[test]
fn dots_and_classes_reach_inner_fields() {
    let dotted = crab(&[
        "body=(mass: 2)",
        "body.velocity.y:int=5",
        "place.scale.x=3",
        "mood.Guarding.reach=4",
    ]);
    let classed = r#"<object type="Crab"><properties>
        <property name="body" type="class" propertytype="Body"><properties>
            <property name="mass" type="float" value="2"/>
            <property name="place.scale" value="(3, 1)"/>
            <property name="velocity" type="class"><properties><property name="y" type="int" value="5"/></properties></property>
        </properties></property>
        <property name="mood" type="class" propertytype="Guarding"><properties><property name="reach" value="4"/></properties></property>
    </properties></object>"#;
    for Crab { body, mood, .. } in [dotted, all::<Crab>(&mut spawned(classed)).remove(0)] {
        assert_eq!(
            (body.mass, body.velocity, body.place.scale),
            (2.0, vec2(0.0, 5.0), vec2(3.0, 1.0))
        );
        assert_eq!((body.place.depth, mood), (1.0, Mood::Guarding { reach: 4.0, turns: 0 }));
    }
}

#[test]
fn omitted_fields_get_defaults() {
    let crab = crab(&[]);
    assert_eq!(
        (crab.body.velocity, crab.mood, crab.tint),
        (Vec2::ZERO, Mood::Calm, Color::default())
    );
    assert_eq!((crab.says, crab.guards, crab.loot.len()), (None, Handle::default(), 0));
    let lamp = all::<Lamp>(&mut spawned(&object(1, "Lamp", &[]))).remove(0);
    assert_eq!((lamp.watts, lamp.rectangle.color), (60, Color::RED));
}

#[test]
fn the_engines_types_need_no_property() {
    #[data]
    #[derive(Default)]
    struct Nothing {}

    #[data(alias)]
    struct Heading(Vec2);

    #[data]
    struct Torch {
        transform: Transform2d,
        light: Light2d,
        sparks: Emitter2d,
        flash: Flash,
        hidden: Hidden,
        camera: Camera2d,
        tilemap: Tilemap,
        text: Text,
        polygon: Polygon,
        circle: Circle,
        nothing: Nothing,
        heading: Heading,
        state: InState<Screen>,
    }

    #[derive(Schema)]
    #[mangle(types(Level, Torch), states(Screen), plugins(RenderPlugin))]
    struct Cave;

    let sparks =
        "<property name='sparks' value='(rate: 7, life: (0.6, 1.4), color: \"#ffd060\")'/>";
    let folder = Folder::new(&format!(
        "<object type='Torch' width='4' height='4'/>
        <object type='Torch' width='4' height='4'><properties>{sparks}</properties></object>"
    ));
    let mut game = Registry::<Cave>::default();
    assets(&game).set_source(folder.source());
    let level = game.add(level(spawning(MAP)));
    game.process(0.0).unwrap();
    assert_eq!(game.peek::<&Tilemap>(level).unwrap().spawn_error(), None);
    assert!(game.iter::<&Circle>().map(|it| it.radius).eq([2.0; 2]));
    assert!(game.iter::<&Emitter2d>().map(|it| it.rate).eq([Emitter2d::default().rate, 7.0]));
}

#[test]
fn the_name_and_the_shape_fill_plain_fields() {
    let mut game = spawned(
        r#"<object type="Crab" name="Bo" x="10" y="10"><polyline points="0,0 8,4"/></object>
        <object type="Lamp" width="6" height="2"/>"#,
    );
    let crab = all::<Crab>(&mut game).remove(0);
    assert_eq!(
        (&*crab.name, crab.size, crab.body.place.position),
        ("Bo", vec2(8.0, 4.0), vec2(14.0, -12.0))
    );
    assert_eq!(crab.points, [vec2(10.0, -10.0), vec2(18.0, -14.0)]);
    assert_eq!(all::<Lamp>(&mut game)[0].rectangle.size, vec2(6.0, 2.0));
}

#[test]
fn references_become_handles_places_or_paths() {
    let objects = [
        &*object(
            1,
            "Crab",
            &["guards:object=2", "friends=[\"goal\"]", "home:object=3", "points:object=3"],
        ),
        &object(4, "Crab", &["guards=goal", "friends=", "home:object=0"]),
        r#"<object id="2" type="Coin" name="goal"/><object id="3" x="2"><polyline points="0,0 8,0"/></object>"#,
    ];
    let mut game = spawned(&objects.concat());
    let (crabs, coin) = (all::<Crab>(&mut game), game.handles::<Coin>().next().unwrap());
    assert_eq!(
        (crabs[0].guards, &crabs[0].friends, crabs[1].guards),
        (coin, &vec![coin.into()], coin)
    );
    assert_eq!(
        (crabs[0].home, &crabs[0].points),
        (vec2(6.0, 0.0), &vec![vec2(2.0, 0.0), vec2(10.0, 0.0)])
    );
}

#[test]
fn a_tile_gives_its_class_and_properties() {
    let own =
        r#"<object gid="2"><properties><property name="worth" value="9"/></properties></object>"#;
    assert_eq!(worths(&spawned(&format!(r#"<object gid="2"/>{own}<object gid="1"/>"#))), [7, 9]);
}

#[test]
fn a_tuples_fields_go_by_their_types_names_also_in_errors() {
    #[data(alias)]
    struct BurnTime(f32);
    #[data]
    struct Wick(Transform2d, BurnTime);
    #[data]
    struct Torch(#[mangle(compose)] Wick, Option<Light2d>, u8, u8);
    #[derive(Schema)]
    #[mangle(types(Level, Torch), plugins(RenderPlugin))]
    struct Cave;

    let spawn = |properties: &[&str]| {
        let folder = Folder::new(&object(1, "Torch", properties));
        let mut game = Registry::<Cave>::default();
        game.extra_of::<Assets>().unwrap().set_source(folder.source());
        game.add(level(spawning(MAP)));
        game.process(0.0).unwrap();
        let error = game.iter::<&Tilemap>().next().unwrap().spawn_error().map(str::to_owned);
        let torch = game.iter::<(&BurnTime, &Light2d)>().next().map(|it| (*it.0, it.1.radius));
        torch.ok_or(error.unwrap_or_default())
    };
    assert_eq!(spawn(&["burn_time=5", "light.radius=7", "3=1"]), Ok((5.0, 7.0)));
    for (property, cause) in [
        ("burntime=5", "did you mean `burn_time`?"),
        ("light.raduis=5", "`light`: there is no field `raduis`"),
        ("u8=5", "`u8` could be `2` or `3`"),
    ] {
        let error = spawn(&[property]).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_sprite_with_an_image_of_its_own_gets_only_the_tiles_flips() {
    let mut game = spawned(
        r#"<object type="Crate" gid="2147483651" width="16" height="8"><properties>
        <property name="1.image" type="file" value="crate.png"/><property name="2.clip" value="spin"/>
        </properties></object>"#,
    );
    let Crate(_, sprite, animation) = all::<Crate>(&mut game).remove(0);
    assert_eq!(
        sprite,
        Sprite::new("maps/crate.png").with_flip_x(true).with_filter(Filter::Nearest)
    );
    assert_eq!(animation.clip(), Some("spin"));
}
