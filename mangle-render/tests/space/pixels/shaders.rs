//! A game's own shaders on meshes, models and terrain.

use mangle_render::assets::Source;

use super::*;

#[derive(Mangle, Shader)]
#[shader(file = "look.glsl")]
struct Look {
    tint: Color,
    amount: f32,
    image: Asset<Image>,
}

fn look(pixel: Pixel, amount: f32) -> Option<Look> {
    Some(Look { tint: color(pixel), amount, image: Asset::new("sheet") })
}

#[derive(Mangle, Default)]
struct Prop {
    transform: Transform3d,
    mesh: Option<Mesh>,
    material: Option<Material>,
    model: Option<Model>,
    terrain: Option<Terrain>,
    lod: Option<Lod>,
    look: Option<Look>,
}

#[derive(Mangle)]
struct Badge(Transform2d, Circle, Option<Look>);

/// Three cubes, of which the first two have shaders of their own.
#[derive(Mangle)]
struct Cubes;

impl Draw3d for Cubes {
    fn draw_3d(&self, canvas: &mut Canvas, _: Placement3d) {
        let cube = (Mesh::cube(8.0), unlit(WHITE));
        canvas.shaded(&look(RED, 0.0).unwrap(), |canvas| {
            canvas.draw_3d(&cube, Vec3::X * -10.0);
            canvas.shaded(&look(GREEN, 0.0).unwrap(), |canvas| canvas.draw_3d(&cube, Vec3::ZERO));
        });
        canvas.draw_3d(&cube, Vec3::X * 10.0);
    }
}

#[derive(Mangle)]
struct Stack(Transform3d, Cubes, Option<Look>);

#[derive(Schema)]
#[mangle(types(Prop, Badge, Stack, Thing, Eye, Sun, Mist), systems(draw_each_3d::<Cubes>))]
#[mangle(plugins(Render3dPlugin))]
struct Game;

const PAINT: &str = "void surface(inout Surface it) { it.color = tint; }";
const SHIFT: &str = "void vertex(inout Vertex it) { it.position.x += amount; }";

struct Studio(tempfile::TempDir, Assets);

impl Studio {
    fn new(code: &str) -> (Self, Registry<Game>) {
        let (folder, mut registry) = (tempfile::tempdir().unwrap(), Registry::<Game>::default());
        registry.add(front_eye());
        let assets = assets(&registry);
        assets.set_hot_reload(false);
        assets.set_source(Source::folder(folder.path()));
        assets.insert("sheet", image(&[[BLUE]]));
        let studio = Self(folder, assets);
        studio.save(code);
        (studio, registry)
    }

    /// The code starts on line 2.
    fn save(&self, code: &str) {
        let text =
            format!("uniform vec4 tint; uniform float amount; uniform sampler2D image;\n{code}");
        std::fs::write(self.0.path().join("look.glsl"), text).unwrap();
        self.1.reload(&Asset::<ShaderFile>::new("look.glsl"));
    }
}

fn shaded(Thing(transform, mesh, material): Thing, look: Option<Look>) -> Prop {
    Prop { transform, mesh: Some(mesh), material: Some(material), look, ..Prop::default() }
}

fn square(x: f32) -> Thing {
    card(Vec3::X * x, Vec2::splat(8.0), unlit(WHITE))
}

fn slanting_sun() -> Sun {
    let shadows = Shadows::default().with_distance(120.0).with_cascades(1).with_resolution(256);
    sun(vec3(1.0, 0.0, 1.0), DirectionalLight::default().with_shadows(shadows))
}

#[test]
fn rows_have_their_own_values_and_share_a_call_in_each_pass() {
    let (_studio, mut registry) = Studio::new(&[PAINT, SHIFT].concat());
    let dot = |index: u32| {
        let at = uvec3(index % 50, index / 50, 0).as_vec3() + vec3(-25.5, 0.5, 0.0);
        let tint = [(index % 50 * 5) as u8, (index / 50 * 10) as u8, 255, 255];
        shaded(card(at, Vec2::ONE, unlit(WHITE)), look(tint, 1.0))
    };
    registry.add(slanting_sun());
    registry.add(dot(0));
    let runner = &mut start(&mut registry);
    frame(runner);
    let one = canvas(runner).stats();
    runner.registry_mut().extend((1..1000).map(dot));
    let picture = frame(runner);
    let many = canvas(runner).stats();
    assert_eq!((many.meshes, many.draw_calls), (1000, one.draw_calls));
    assert_near(picture.at(-24.5, 0.5), [0, 0, 255, 255]);
    assert_near(picture.at(24.5, 19.5), [245, 190, 255, 255]);
}

#[test]
fn plain_meshes_among_shaded_meshes_stay_plain() {
    let (_studio, mut registry) = Studio::new(PAINT);
    let looks = [None, None, look(RED, 0.0), None, look(GREEN, 0.0), look(BLUE, 0.0), None];
    registry.extend((0..).zip(looks).map(|(index, look)| shaded(strip(index, unlit(WHITE)), look)));
    let picture = render(&mut registry);
    let found: Vec<_> = (0..7).map(|index| in_strip(&picture, index)).collect();
    assert_eq!(found, [WHITE, WHITE, RED, WHITE, GREEN, BLUE, WHITE]);
}

#[test]
fn the_innermost_shader_counts_for_what_a_game_draws_itself() {
    let (_studio, mut registry) = Studio::new(PAINT);
    registry.add(Stack(Transform3d::IDENTITY, Cubes, look(BLUE, 0.0)));
    let picture = render(&mut registry);
    assert_eq!([-10.0, 0.0, 10.0].map(|x| picture.at(x, 0.0)), [RED, GREEN, BLUE]);
}

#[test]
fn each_output_is_lit_shadowed_and_fogged_as_the_materials_setting_is() {
    let picture = |code: &str, material: Material, look| {
        let (_studio, mut registry) = Studio::new(code);
        registry.add(slanting_sun());
        registry.add(Mist(Fog::new(900.0)));
        registry.add(card(Vec3::Z * 16.0, Vec2::splat(8.0), matt(WHITE)));
        registry.add(shaded(wall(material), look));
        render(&mut registry)
    };
    let orange = [200, 120, 40, 255];
    let material = matt(orange).with_metallic(0.5).with_roughness(0.7);
    let material = material.with_emissive(color([0, 0, 90, 255])).with_emissive_strength(2.0);
    let expected = picture(PAINT, material.clone(), None);
    assert!(expected.at(-16.0, 0.0)[0] + 30 < expected.at(16.0, 0.0)[0], "the card casts a shadow");
    let sets_all = "void surface(inout Surface it) {
        it.color = tint; it.metallic = 0.5; it.roughness = 0.7;
        it.emissive = vec3(0.0, 0.0, 90.0 / 255.0); it.emissive_strength = 2.0;
    }";
    for (code, material) in
        [(sets_all, matt(GREEN)), ("void surface(inout Surface it) {}", material)]
    {
        let found = picture(code, material, look(orange, 0.0));
        found.pixels().iter().zip(expected.pixels()).for_each(|(a, b)| assert_near(*a, *b));
    }
    let turned = "void surface(inout Surface it) { it.normal = vec3(amount, 0.0, 1.0); }";
    let [towards, away] =
        [1.0, -1.0].map(|it| picture(turned, matt(GREY), look(RED, it)).at(16.0, 0.0));
    assert!(towards[0] > away[0] + 30, "{towards:?}, {away:?}");
}

#[test]
fn shadows_follow_moved_vertices_and_cut_pixels() {
    let discards = "if (it.position.y > 0.0 && fwidth(gl_FragCoord.x) > 0.0) discard;";
    let fades = "it.color.a = step(it.position.y, 0.0);";
    for (cut, alpha) in [(discards, AlphaMode::Opaque), (fades, AlphaMode::Mask(0.5))] {
        let code = format!("#pragma reach 20\n{SHIFT} void surface(inout Surface it) {{ {cut} }}");
        let (_studio, mut registry) = Studio::new(&code);
        registry.add(slanting_sun());
        registry.add(wall(matt(WHITE)));
        let caster = card(Vec3::Z * 16.0, vec2(8.0, 16.0), unlit(RED).with_alpha_mode(alpha));
        registry.add(shaded(caster, look(RED, 20.0)));
        let picture = render(&mut registry);
        assert_eq!(picture.bounds(|it| it == RED), rect(16.0, -8.0, 24.0, 0.0));
        let is_dark = |x, y| picture.at(x, y)[1] < 20;
        assert!(is_dark(4.0, -4.0) && !is_dark(4.0, 4.0) && !is_dark(-16.0, -4.0));
    }
}

#[test]
fn a_mesh_is_culled_only_beyond_its_reach() {
    for (pragma, x, meshes) in [("", 36.9, 1), ("", 37.1, 0), ("#pragma reach 40", 70.0, 1)] {
        let (_studio, mut registry) = Studio::new(&format!("{pragma}\n{SHIFT}"));
        registry.add(shaded(square(x), look(RED, -40.0)));
        let runner = &mut start(&mut registry);
        assert_eq!(frame(runner).count(WHITE) > 0, meshes > 0);
        assert_eq!(canvas(runner).stats().meshes, meshes);
    }
}

#[test]
fn the_inputs_describe_the_mesh() {
    for (code, expected) in [
        ("void surface(inout Surface it) { it.color.rgb = vec3(it.uv, 0.0); }", [239, 16, 0, 255]),
        (
            "void surface(inout Surface it) { it.color.rgb = it.position / 25.5; }",
            [135, 35, 0, 255],
        ),
        ("void surface(inout Surface it) { it.color.rgb = it.normal * it.to_camera; }", BLUE),
        ("void surface(inout Surface it) { it.color = texture(image, it.uv); }", BLUE),
        ("vec4 shade(Pixel pixel) { return color_at(pixel.uv) * tint; }", RED),
        (
            "void vertex(inout Vertex it) { it.uv = vec2(it.origin.x / 20.0, it.local.x + 0.5); }
            void surface(inout Surface it) { it.color.rgb = vec3(it.uv, 0.0); }",
            [128, 239, 0, 255],
        ),
    ] {
        let (_studio, mut registry) = Studio::new(code);
        registry.add(shaded(square(10.0), look(RED, 0.0)));
        assert_near(render(&mut registry).at(13.5, 3.5), expected);
    }
}

#[test]
fn models_levels_and_terrain_take_a_shader() {
    let glow = "void surface(inout Surface it) {
        it.color = vec4(0.0, 0.0, 0.0, 1.0); it.metallic = 1.0;
        it.emissive = tint.rgb; it.emissive_strength = 1.0;
    }";
    let model = || Some(Model::new("arm.glb"));
    let upright = Transform3d::IDENTITY.with_rotation(Quat::from_rotation_x(1.5));
    let large = Transform3d::IDENTITY.with_scale(Vec3::splat(10.0));
    let terrain = Some(Terrain::flat(Vec2::splat(20.0), UVec2::splat(3)).unwrap());
    for prop in [
        Prop { transform: large, model: model(), ..Prop::default() },
        Prop { transform: large, model: model(), lod: Some(Lod::default()), ..Prop::default() },
        Prop { transform: upright, terrain, ..Prop::default() },
    ] {
        let (studio, mut registry) = Studio::new(glow);
        std::fs::write(
            studio.0.path().join("arm.glb"),
            include_bytes!("../models/samples/arm.glb"),
        )
        .unwrap();
        registry.add(Prop { look: look(GREEN, 0.0), ..prop });
        let picture = render(&mut registry);
        assert!(picture.pixels().iter().filter(|it| it[0] < 60 && it[1] == 255).count() > 10);
    }
}

#[test]
fn a_mistake_in_either_stage_names_its_line_and_the_last_good_version_stays() {
    let (studio, mut registry) = Studio::new("void surface(inout Surface it) { oops; }");
    registry.add(slanting_sun());
    registry.add(shaded(square(0.0), look(RED, 0.0)));
    let runner = &mut start(&mut registry);
    assert_eq!(frame(runner).count(MAGENTA), 64);
    studio.save(PAINT);
    assert_eq!(frame(runner).count(RED), 64);
    for (code, place, cause) in [
        (
            "\nvoid vertex(inout Vertex it) { it.position = position; }",
            "look.glsl:3: ",
            "`position'",
        ),
        ("void surface(inout Surface it) { it.colour = tint; }", "look.glsl:2: ", "colour"),
        ("#pragma reach far\nvoid vertex(inout Vertex it) {}", "line 2: ", "#pragma reach 2.5"),
        ("void paint(inout Surface it) {}", "line 1: ", "void surface(inout Surface it)"),
    ] {
        studio.save(code);
        assert_eq!(frame(runner).count(RED), 64);
        let errors = canvas(runner).shader_errors().concat();
        assert!(errors.contains(place) && errors.contains(cause), "{errors}");
    }
}

#[test]
fn a_circle_needs_shade_and_one_file_can_serve_both() {
    let (studio, mut registry) = Studio::new(PAINT);
    registry.add(shaded(square(20.0), look(RED, 0.0)));
    registry.add(Badge(Transform2d::IDENTITY, Circle::new(5.0, Color::WHITE), look(GREEN, 0.0)));
    let runner = &mut start(&mut registry);
    let picture = frame(runner);
    assert_eq!((picture.at(0.0, 0.0), picture.at(20.0, 0.0)), (MAGENTA, RED));
    assert!(canvas(runner).shader_errors()[0].contains("`Look` is used in 2D"));

    studio.save(&[PAINT, "vec4 shade(Pixel pixel) { return tint; }"].concat());
    let picture = frame(runner);
    assert_eq!((picture.at(0.0, 0.0), picture.at(20.0, 0.0)), (GREEN, RED));
    assert!(canvas(runner).shader_errors().is_empty());
}
