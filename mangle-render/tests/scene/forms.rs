//! How each type is written. These forms are promised for good.

use std::fmt::Debug;

use ron::extensions::Extensions;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::support::*;

fn read<T: DeserializeOwned>(text: &str) -> Result<T, ron::de::SpannedError> {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME).from_str(text)
}

/// `Debug` shows private fields and the sign of zero, which `==` may not.
#[track_caller]
fn survives<T: Serialize + DeserializeOwned + Debug>(value: &T) {
    let through_ron: T = ron::from_str(&ron::to_string(value).unwrap()).unwrap();
    let through_json: T = serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap();
    assert_eq!(format!("{through_ron:?}"), format!("{value:?}"));
    assert_eq!(format!("{through_json:?}"), format!("{value:?}"));
}

#[track_caller]
fn means<T: Serialize + DeserializeOwned + Debug + PartialEq>(text: &str, value: T) {
    assert_eq!(read::<T>(text).unwrap(), value);
    survives(&value);
}

#[track_caller]
fn refused<T: DeserializeOwned + Debug>(text: &str, cause: &str) {
    let error = read::<T>(text).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn omitted_fields_are_those_of_the_constructor() {
    means("()", Transform2d::IDENTITY);
    means("()", Camera2d::default());
    means(r#"(image: "a.png")"#, Sprite::new("a.png"));
    means("(size: (3, 4))", Rectangle::new(vec2(3.0, 4.0), Color::WHITE));
    means("(radius: 2)", Circle::new(2.0, Color::WHITE));
    means("(to: (1, 0))", Line::new(Vec2::ZERO, Vec2::X, 1.0, Color::WHITE));
    means(r#"(string: "Hi")"#, Text::new("Hi"));
    means(r#"(asset: "a.tmx")"#, Tilemap::from_asset("a.tmx"));
    means("(map: (cell_size: (1, 1)))", Tilemap::new(Map::new(Vec2::ONE)));
    means(
        "(sheet: (width: 8, height: 9, columns: 4), cells: (start: 2, end: 5), rate: 10)",
        Animation::new(SpriteSheet::new(8, 9, 4), 2..5, 10.0),
    );
}

#[test]
fn fields_are_written_by_name() {
    means(
        "Transform2d(position: (1, 2), rotation: 3, scale: (4, 5), depth: 6, inherits: Position)",
        Transform2d::at(vec2(1.0, 2.0))
            .with_rotation(3.0)
            .with_scale(vec2(4.0, 5.0))
            .with_depth(6.0)
            .with_inherits(Inherit::Position),
    );
    means(
        r##"Sprite(image: "a.png", region: (x: 1, width: 2, height: 3), size: (1, 1), scale: 2,
            anchor: Top, color: "#ff0000", flip_x: true, filter: Nearest, blend: Additive)"##,
        Sprite::new("a.png")
            .with_region(Region::new(1, 0, 2, 3))
            .with_size(Vec2::ONE)
            .with_scale(2.0)
            .with_anchor(Anchor::TOP)
            .with_color(Color::RED)
            .with_flip_x(true)
            .with_filter(Filter::Nearest)
            .with_blend(Blend::Additive),
    );
    means(
        r#"(string: "é", font: "a.ttf", align: Right, wrap: 90)"#,
        Text::new("é").with_font("a.ttf").with_align(Align::Right).with_wrap(90.0),
    );
    means("Hidden", Some(Hidden));
    means("BottomRight", Some(OnScreen(Anchor::BOTTOM_RIGHT)));
    means("At(0.25, -1)", Anchor(vec2(0.25, -1.0)));
    means("0.5", AnimationSpeed(0.5));
    means("(size: (1, 2), pixels: [0xff0000ff, 0x0000ffff])", image(&[[RED], [BLUE]]));
    means("(Digit1, Left, 2)", (Key::Digit1, MouseButton::Left, GamepadId(2)));
    means("(South, LeftX)", (GamepadButton::South, GamepadAxis::LeftX));
}

#[test]
#[cfg(feature = "sound")]
fn sounds_are_written_by_path() {
    means(r#"(sound: "a.ogg", pan: -1)"#, PlaySound::new("a.ogg").with_pan(-1.0));
    means(r#"(sound: "a.ogg")"#, PlayMusic::new("a.ogg"));
    means("()", StopMusic::new());
}

#[test]
fn a_colour_is_digits_or_numbers() {
    means(r##""#4FD6ff""##, Color::hex(0x4fd6ff));
    means(r##""#00000000""##, Color::TRANSPARENT);
    means("(1, 0.5, 0)", Color::rgb(1.0, 0.5, 0.0));
    means("(1, 0, 0, 0.5)", Color::RED.with_alpha(0.5));
    means("Color(r: 2, g: -0.0, b: 0)", Color::rgb(2.0, -0.0, 0.0));
    assert_eq!(ron::to_string(&Color::hex(0x00d6ff)).unwrap(), r##""#00d6ff""##);
    for text in [r##""#fff""##, r#""red""#, r##""#+fffff""##, r##""#ééé""##, "0xff0000", "Red"] {
        refused::<Color>(text, "a `Color`: \"#rrggbb\"");
    }
    for text in ["(255, 0, 0)", "(1, 1)", "(1, 1, 1, 1, 1)", "(NaN, 0, 0)"] {
        refused::<Color>(text, "3 or 4 numbers from 0 to 1");
    }
}

#[test]
fn every_colour_and_anchor_comes_back_to_the_last_bit() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut number = || match random.u8(..4) {
        0 => random.f32() * 3.0 - 1.0,
        1 => random.choice([0.0, -0.0, 0.5, -0.5, 1.0]).unwrap(),
        _ => f32::from(random.u8(..)) / 255.0,
    };
    for _ in 0..2000 {
        survives(&Color::rgba(number(), number(), number(), number()));
        survives(&Anchor(vec2(number(), number())));
    }
}

#[test]
fn mistakes_are_refused_with_their_cause() {
    refused::<Sprite>("(scale: 2)", "image");
    refused::<Sprite>(r#"(image: "a.png", colour: (1, 1, 1))"#, "colour");
    refused::<Transform2d>("(pos: (1, 2))", "position");
    refused::<Anchor>("Middle", "Center");
    assert_eq!(ron::from_str::<Tilemap>("()"), Ok(Tilemap::default()));
    refused::<Image>("(size: (2, 2), pixels: [0])", "2 by 2 can't have 1 pixels");
    refused::<Tile>("-1", "a tile");
    refused::<TileGrid>("[(from: (2147483647, 0), tiles: [1, 1])]", "pass the last column");
    refused::<TileGrid>("[(from: (0, 0), tiles: [1, 1]), (from: (1, 0), tiles: [2])]", "overlap");
}

#[test]
fn a_map_is_written_with_its_tiles_in_runs() {
    let mut map = Map::new(vec2(8.0, 8.0));
    map.add_tileset(Tileset::sheet("land.png", uvec2(8, 8)));
    let water = map.tilesets[0].tile_mut(3);
    water.frames.push(TileFrame::new(4, 0.5));
    water.properties.set("wet", Property::List(vec![Property::Color(Color::BLUE)]));
    let ground = map.add_layer("ground");
    ground.tiles.set(ivec2(-1, 2), Tile::new(0, 3));
    ground.tiles.set(ivec2(0, 2), Tile::new(1, 4).with_flip(Flip::Clockwise));
    ground.tiles.set(IVec2::MAX, Tile::new(1, 0));
    ground.objects.push(MapObject::new(ObjectShape::Polygon(vec![Vec2::X]), Vec2::Y));
    let text = r##"(
        cell_size: (8, 8),
        tilesets: [(image: "land.png", tile_size: (8, 8), tiles: {
            3: (frames: [(id: 4, seconds: 0.5)], properties: {"wet": List([Color("#0000ff")])}),
        })],
        layers: [(
            name: "ground",
            tiles: [
                (from: (-1, 2), tiles: [3, (tileset: 1, id: 4, flip: Clockwise)]),
                (from: (2147483647, 2147483647), tiles: [(tileset: 1, id: 0)]),
            ],
            objects: [(shape: Polygon([(1, 0)]), position: (0, 1))],
        )],
    )"##;
    means(text, map);
}

#[derive(Mangle)]
struct Blinker(Animation);

#[derive(Schema)]
#[mangle(types(Blinker), plugins(RenderPlugin))]
struct Game;

#[test]
fn hidden_state_comes_back_and_stays_out_of_fresh_values() {
    let fresh = Animation::new(SpriteSheet::new(8, 8, 4), 0..4, 7.0);
    assert!(!ron::to_string(&(&fresh, Transform2d::IDENTITY)).unwrap().contains("progress"));
    let mut registry = Registry::<Game>::default();
    let row = registry.add(Blinker(fresh));
    registry.process(0.33).unwrap();
    survives(registry.peek::<&Animation>(row).unwrap());

    let mut part = Transform2d::IDENTITY;
    part.set_owner(Transform2d::at(Vec2::X).with_rotation(0.3).world());
    survives(&part);
}

#[test]
fn no_progress_in_a_file_makes_an_animation_panic() {
    let mut registry = Registry::<Game>::default();
    for (mode, fraction) in [("Loop", "inf"), ("PingPong", "1"), ("Once", "NaN")] {
        let text = format!(
            "(sheet: (width: 0, height: 0, columns: 0), cells: (start: 1, end: 4), rate: 60,
                mode: {mode}, progress: (step: {}, fraction: {fraction}))",
            u64::MAX
        );
        registry.add(Blinker(read(&text).unwrap()));
    }
    registry.process(1.0).unwrap();
    assert!(registry.iter::<&Animation>().all(|animation| (1..4).contains(&animation.cell())));
}

#[test]
fn colours_and_assets_name_themselves_and_blanks_keep_their_defaults() {
    use mangle_core::{Value, ValueType};

    let kind = ValueType::of::<Sprite>();
    assert_eq!(kind.field("color").name(), Some("Color"));
    assert_eq!(kind.field("image").name(), Some("Asset<Image>"));
    let sprite: Sprite = kind.blank().unwrap().to().unwrap();
    assert_eq!(Value::of(&sprite), Value::of(&Sprite::new("")));

    let transform: Transform2d = ValueType::of::<Transform2d>().blank().unwrap().to().unwrap();
    assert_eq!(transform.scale, Vec2::ONE);
    ValueType::of::<(Tilemap, Color, Tile)>().blank().unwrap();
}
