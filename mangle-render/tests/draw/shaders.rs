//! Materials: a game's own shaders on sprites, shapes, texts and maps.

use std::fs;

use mangle_render::assets::Source;

use crate::support::*;

#[derive(Mangle, Shader)]
#[shader(file = "paint.glsl")]
struct Paint {
    tint: Color,
    #[shader(skip)]
    note: String,
}

const PAINT: &str =
    "uniform vec4 tint;\nvec4 shade(Pixel pixel) {\n return vec4(tint.rgb, pixel.color.a);\n}";

/// Shows one of its inputs as a colour.
#[derive(Mangle, Shader)]
#[shader(glsl = "
    uniform int input_shown;
    uniform sampler2D image;
    vec4 shade(Pixel pixel) {
        if (input_shown == 0) return vec4(pixel.uv, 0.0, 1.0);
        if (input_shown == 1) return vec4(pixel.position / 100.0, 0.0, 1.0);
        if (input_shown == 2) return vec4(pixel.size / 255.0, pixel.time, 1.0);
        if (input_shown == 3) return color_at(vec2(1.0 - pixel.uv.x, pixel.uv.y));
        return texture(image, pixel.uv * 2.0 - 1.0);
    }
")]
struct Probe {
    input_shown: i32,
    image: Asset<Image>,
}

fn probe(input_shown: i32) -> Option<Probe> {
    Some(Probe { input_shown, image: Asset::new("sheet") })
}

#[derive(Mangle, Default)]
struct Thing {
    transform: Transform2d,
    sprite: Option<Sprite>,
    circle: Option<Circle>,
    rectangle: Option<Rectangle>,
    text: Option<Text>,
    tilemap: Option<Tilemap>,
    paint: Option<Paint>,
    probe: Option<Probe>,
    flash: Option<Flash>,
    parts: Vec<Thing>,
}

#[derive(Schema)]
#[mangle(types(Thing), plugins(RenderPlugin))]
struct Game;

struct Studio {
    folder: tempfile::TempDir,
    assets: Assets,
}

impl Studio {
    fn new(text: impl AsRef<[u8]>) -> (Self, Registry<Game>) {
        let (folder, registry) = (tempfile::tempdir().unwrap(), Registry::default());
        let assets = assets(&registry);
        assets.set_hot_reload(false);
        assets.set_source(Source::folder(folder.path()));
        assets.insert("sheet", image(&[[RED, GREEN], [BLUE, [0; 4]]]));
        let studio = Self { folder, assets };
        studio.save(text);
        (studio, registry)
    }

    fn save(&self, text: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join("paint.glsl"), text).unwrap();
        self.assets.reload(&Asset::<ShaderFile>::new("paint.glsl"));
    }
}

fn paint(pixel: Pixel) -> Option<Paint> {
    Some(Paint { tint: color(pixel), note: String::new() })
}

fn sheet() -> Option<Sprite> {
    Some(Sprite::new("sheet").with_scale(10.0).with_filter(Filter::Nearest))
}

fn square(pixel: Pixel) -> Thing {
    let rectangle = Some(Rectangle::new(Vec2::splat(4.0), Color::WHITE));
    Thing { rectangle, paint: paint(pixel), ..Thing::default() }
}

fn picture_of(thing: Thing) -> Image {
    let (_studio, mut registry) = Studio::new(PAINT);
    registry.add(thing);
    let mut runner = start(&mut registry);
    let picture = frame(&mut runner);
    assert_eq!(canvas(&mut runner).shader_errors(), [""; 0]);
    picture
}

#[test]
fn each_drawable_takes_the_material_beside_it_and_keeps_its_outline() {
    let mut map = Map::new(Vec2::splat(8.0));
    map.add_tileset(Tileset::sheet("sheet", UVec2::ONE).with_fits_cell(true));
    map.add_layer("ground").tiles.set(IVec2::ZERO, Tile::new(0, 0));
    let (map, red) = (std::sync::Arc::new(map), color(RED));
    let things: [&dyn Fn() -> Thing; 3] = [
        &|| Thing { circle: Some(Circle::new(9.5, red).with_outline(3.0)), ..Thing::default() },
        &|| Thing {
            text: Some(Text::new("Ag").with_size(30.0).with_color(red)),
            ..Thing::default()
        },
        &|| Thing { tilemap: Some(Tilemap::new(map.clone())), ..Thing::default() },
    ];
    for thing in things {
        let (plain, painted) =
            (picture_of(thing()), picture_of(Thing { paint: paint(GREEN), ..thing() }));
        assert!(plain.light() > 30.0);
        for (&[red, ..], &painted) in plain.pixels().iter().zip(painted.pixels()) {
            assert_near(painted, [0, red, 0, 255]);
        }
    }
    let sprite = picture_of(Thing { sprite: sheet(), paint: paint(WHITE), ..Thing::default() });
    assert_eq!((sprite.count(WHITE), sprite.at(5.0, -5.0)), (300, BLACK));
}

#[test]
fn a_part_has_its_own_material_and_the_last_material_counts() {
    let part = |x, thing| Thing { transform: Transform2d::at(Vec2::X * x), ..thing };
    let parts = vec![
        part(10.0, Thing { paint: None, ..square(RED) }),
        part(20.0, square(BLUE)),
        part(-10.0, Thing { probe: probe(3), ..square(RED) }),
    ];
    let picture = picture_of(Thing { parts, ..square(GREEN) });
    assert_eq!([-10.0, 0.0, 10.0, 20.0].map(|x| picture.at(x, 0.0)), [WHITE, GREEN, WHITE, BLUE]);
}

#[test]
fn the_inputs_are_as_documented() {
    let at = Transform2d::at(vec2(20.0, 10.0));
    let sprite = |input| {
        picture_of(Thing {
            transform: at,
            sprite: sheet(),
            probe: probe(input),
            ..Thing::default()
        })
    };
    assert_near(sprite(0).at(12.5, 10.5), [32, 121, 0, 255]);
    assert_near(sprite(1).at(12.5, 10.5), [32, 27, 0, 255]);
    assert_near(sprite(2).at(12.5, 10.5), [2, 2, 4, 255]);
    assert_eq!([sprite(3).at(15.0, 15.0), sprite(3).at(15.0, 5.0)], [GREEN, BLACK]);

    let rectangle = Some(Rectangle::new(vec2(20.0, 10.0), Color::WHITE).with_corner_radius(2.0));
    let shape = picture_of(Thing { rectangle, probe: probe(0), ..Thing::default() });
    assert_near(shape.at(-7.5, 2.5), [32, 64, 0, 255]);

    let sizes = [0.0, 2.0].map(|radius| {
        let rectangle = Rectangle::new(vec2(20.0, 10.0), Color::WHITE).with_corner_radius(radius);
        picture_of(Thing { rectangle: Some(rectangle), probe: probe(2), ..Thing::default() })
    });
    sizes.iter().for_each(|it| assert_eq!(it.at(0.5, 0.5)[..2], [20, 10]));

    // An image repeats, and blends across its edges.
    let rectangle = Some(Rectangle::new(Vec2::splat(20.0), Color::WHITE));
    let tiled = picture_of(Thing { rectangle, probe: probe(4), ..Thing::default() });
    assert_eq!([tiled.at(-7.5, 7.5), tiled.at(2.5, -2.5), tiled.at(7.5, 7.5)], [RED, RED, GREEN]);
    assert_near(tiled.at(-9.5, 7.5), [153, 102, 0, 255]);
}

#[test]
fn every_type_of_parameter_arrives() {
    #[derive(Mangle, Shader)]
    #[shader(glsl = "
        uniform highp float level; uniform int count; uniform uint mask; uniform bool is_on;
        uniform vec2 style; uniform vec3 local; uniform vec4 bounds;
        vec4 shade(Pixel pixel) {
            bool is_right = level == -0.5 && count == -3 && mask == 0x80000001u && is_on
                && style == vec2(1, 2) && local == vec3(3, 4, 5) && bounds == vec4(6, 7, 8, 9);
            return vec4(0.0, float(is_right), 0.0, 1.0);
        }
    ")]
    struct All {
        bounds: Vec4,
        level: f32,
        count: i32,
        mask: u32,
        is_on: bool,
        style: Vec2,
        local: Vec3,
    }

    let picture = drawn(|canvas| {
        let (style, local, bounds) =
            (vec2(1.0, 2.0), vec3(3.0, 4.0, 5.0), vec4(6.0, 7.0, 8.0, 9.0));
        let all =
            All { level: -0.5, count: -3, mask: 0x8000_0001, is_on: true, style, local, bounds };
        canvas.shaded(&all, |canvas| canvas.draw(Circle::new(9.0, Color::WHITE), Vec2::ZERO));
    });
    assert_eq!(picture.at(0.0, 0.0), GREEN);
}

#[test]
fn a_hundred_thousand_rows_with_their_own_values_are_one_draw_call() {
    let (_studio, mut registry) = Studio::new(PAINT);
    let tint = |index: u32| [index as u8, (index >> 8) as u8, 7, 255];
    registry.extend((0..100_000).map(|index| {
        let position = uvec2(index % 64, index / 64 % 64).as_vec2() - 31.5;
        let sprite = Some(Sprite::new("sheet").with_region(Region::new(0, 0, 1, 1)));
        let transform = Transform2d::at(position).with_depth(index as f32);
        Thing { transform, sprite, paint: paint(tint(index)), ..Thing::default() }
    }));
    let mut runner = start(&mut registry);
    let picture = frame(&mut runner);
    let stats = canvas(&mut runner).stats();
    assert_eq!((stats.quads, stats.draw_calls), (100_000, 1));
    for index in [96_000, 98_765, 99_999] {
        assert_eq!(picture.pixel(index % 64, 63 - index / 64 % 64), tint(index));
    }
}

#[test]
fn a_material_goes_with_blends_and_flashes() {
    let over = |blend, flash| {
        let rectangle = Some(Rectangle::new(Vec2::splat(4.0), Color::WHITE).with_blend(blend));
        let transform = Transform2d::IDENTITY.with_depth(1.0);
        let top = Thing { transform, rectangle, flash, ..square([0, 128, 255, 255]) };
        picture_of(Thing { parts: vec![top], ..square([100, 100, 0, 255]) }).at(0.0, 0.0)
    };
    assert_near(over(Blend::Additive, None), [100, 228, 255, 255]);
    assert_near(over(Blend::Multiply, None), [0, 50, 0, 255]);
    assert_eq!(over(Blend::Alpha, Some(Flash::new(color(RED), f32::INFINITY))), RED);
}

#[test]
fn a_mistake_names_its_line_and_the_last_good_version_stays() {
    let (studio, mut registry) = Studio::new(PAINT);
    registry.add(square(RED));
    let mut runner = start(&mut registry);
    assert_eq!(frame(&mut runner).count(RED), 16);
    for (from, to, place, cause) in [
        ("tint.rgb", "tnit.rgb", "paint.glsl:3: ", "tnit"),
        ("\n}", "\n", "paint.glsl:3: ", "syntax error"),
        (
            "vec4 tint",
            "vec3 tint",
            "paint.glsl:1: ",
            "`tint` is a `vec3` here, but `Paint` gives a `vec4`",
        ),
        (
            "tint;",
            "tint;\n/* a\n */ uniform float note;",
            "paint.glsl:3: ",
            "`Paint` has no field `note`",
        ),
        ("tint;", "tint = vec4(1);", "line 1: ", "`tint` takes its value from the struct's field"),
        ("tint;", "tint[2];", "line 1: ", "can't be an array"),
        ("vec4 tint", "mat4 tint", "line 1: ", "can't be a `mat4`"),
        ("tint;", "tint", "line 1: ", "needs a `;`"),
        ("return", "/* return", "line 3: ", "has no `*/`"),
        ("return", "return\u{a0}", "line 3: ", "only in comments"),
        ("shade", "main", "line 1: ", "vec4 shade(Pixel pixel)"),
        ("Pixel pixel", "Pixel pixel, int more", "paint.glsl:1: ", "shade"),
    ] {
        studio.save(PAINT.replace(from, to));
        assert_eq!(frame(&mut runner).count(RED), 16, "with `{to}`");
        let errors = canvas(&mut runner).shader_errors();
        let is_named =
            |it: &String| it.contains("paint.glsl") && it.contains(place) && it.contains(cause);
        assert!(errors.len() == 1 && is_named(&errors[0]), "with `{to}`: {errors:?}");
    }
    studio.save(PAINT.replace("tint.rgb", "tint.gbr"));
    assert_eq!(frame(&mut runner).count(BLUE), 16);
    assert!(canvas(&mut runner).shader_errors().is_empty());
}

#[test]
fn a_shader_that_has_never_been_good_is_magenta() {
    for text in [PAINT.replace("return", "retrun"), PAINT.replace("tint", "hue"), String::new()] {
        let (_studio, mut registry) = Studio::new(text);
        registry.add(square(RED));
        let mut runner = start(&mut registry);
        assert_eq!(frame(&mut runner).count(MAGENTA), 16);
        assert_eq!(canvas(&mut runner).shader_errors().len(), 1);
    }
}

#[test]
fn a_mistake_in_the_source_names_the_line_of_the_rust_file() {
    const LINE: u32 = line!() + 4;
    #[derive(Mangle, Shader)]
    #[shader(glsl = "
        vec4 shade(Pixel pixel) {
            return pixel.colour;
        }
    ")]
    struct Wrong;

    let mut registry = Registry::default();
    let mut runner = start(&mut registry);
    sketch(&mut runner, |canvas| {
        canvas.shaded(&Wrong, |it| it.draw(Circle::new(9.0, Color::RED), Vec2::ZERO))
    });
    let errors = canvas(&mut runner).shader_errors();
    assert!(errors[0].starts_with(&format!("{}:{LINE}: ", file!())), "{errors:?}");
}

#[test]
fn a_file_is_read_however_it_was_saved() {
    let text = format!("// Caf\u{e9}: uniform float no;\n{PAINT} // last");
    let wide = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [marked.into_bytes(), text.replace('\n', "\r").into_bytes(), wide] {
        let (_studio, mut registry) = Studio::new(bytes);
        registry.add(square(RED));
        assert_eq!(frame(&mut start(&mut registry)).count(RED), 16);
    }
}

#[test]
fn a_pasted_shader_works_and_its_mistakes_keep_their_lines() {
    let helpers = (0..2000).map(|index| format!("float helper{index}() {{ return 0.0; }}\n"));
    for text in [
        format!("#version 300 es\nprecision mediump float; precision lowp sampler2D;\n{PAINT}"),
        format!(" # version 330 core\n#ifdef GL_ES\nprecision lowp int;\n#endif\n{PAINT}"),
        format!("vec4 first(lowp sampler2D it) {{ return texture(it, vec2(0.0)); }}\n{PAINT}"),
        format!("// \u{8272} \\\n still a comment\n#define SUM(a) \\\r\n a + \\\n a\n{PAINT}"),
        format!("#extension GL_OES_standard_derivatives : enable\n{PAINT}"),
        PAINT.replace("vec4 tint", "vec4 \\\n ti\\\nnt"),
        PAINT.replace(' ', "\t"),
        helpers.collect::<String>() + PAINT,
    ] {
        let (studio, mut registry) = Studio::new(&text);
        registry.add(square(RED));
        let mut runner = start(&mut registry);
        let picture = frame(&mut runner);
        assert_eq!(canvas(&mut runner).shader_errors(), [""; 0], "{text:.99}");
        assert_eq!(picture.count(RED), 16, "{text:.99}");

        studio.save(text.replace("tint.rgb", "tnit.rgb"));
        frame(&mut runner);
        let errors = canvas(&mut runner).shader_errors();
        let place = format!("paint.glsl:{}: ", text.lines().count() - 1);
        assert!(errors[0].starts_with(&place), "{text:.99}: {errors:?}");
    }
}

#[test]
fn a_material_reads_a_cameras_image_and_its_clock_stops_with_animations() {
    #[derive(Mangle)]
    struct Eye(Transform2d, Camera2d, CameraTarget);
    #[derive(Schema)]
    #[mangle(types(Thing, Eye), plugins(RenderPlugin))]
    struct Game;

    let mut registry = Registry::<Game>::default();
    let camera = Camera2d::default().with_background(color(BLUE));
    registry.add(Eye(Transform2d::at(Vec2::X * 900.0), camera, CameraTarget::new("sheet", 8, 8)));
    registry.add(Thing { probe: probe(4), paint: None, ..square(RED) });
    let transform = Transform2d::at(Vec2::X * 10.0);
    registry.add(Thing { transform, probe: probe(2), paint: None, ..square(RED) });
    let mut runner = start(&mut registry);
    runner.step(0.5 - STEP).unwrap();
    let picture = frame(&mut runner);
    assert_eq!(picture.count(BLUE), 16);
    assert!(picture.at(10.0, 0.0)[2].abs_diff(128) <= 1);
    runner.registry_mut().extra_of_mut::<AnimationSpeed>().unwrap().0 = 0.0;
    assert_eq!(frame(&mut runner), picture);
}
