//! A cave in pixel art: lights and shadows, water, a dissolve, a minimap, particles and a CRT.

mod art;

use mangle_core::prelude::*;
use mangle_render::effects::{Bloom, Crt};
use mangle_render::prelude::*;

const ABOUT: &str = "\
Shaders: a lit cave with water, a dissolve, a minimap, particles and a CRT.
Edit a file in assets/shaders while it runs.

  C  the CRT on or off      Escape  quit";

const WATER_LINE: f32 = -50.0;
const WATER_SIZE: UVec2 = uvec2(320, 40);
/// The mirror's camera doesn't see this layer, so the water doesn't reflect itself.
const WATER_LAYER: u32 = 1;

#[derive(Mangle, Shader)]
#[shader(file = "shaders/water.glsl")]
struct Ripples {
    mirror: Asset<Image>,
    tint: Color,
    ripple: f32,
}

#[derive(Mangle, Shader)]
#[shader(file = "shaders/dissolve.glsl")]
struct Dissolve {
    amount: f32,
    ember: Color,
    noise: Asset<Image>,
}

#[derive(Alias)]
struct Clock(f32);

#[derive(Mangle)]
struct Cave(Transform2d, Tilemap, Occluder, AmbientLight2d);
#[derive(Mangle)]
struct Wall(Transform2d, Sprite, NormalMap);
#[derive(Mangle)]
struct Flame(Transform2d, Light2d, Emitter2d);
#[derive(Mangle)]
struct Wisp(#[mangle(compose)] Flame, Clock);
#[derive(Mangle)]
struct Ghost(Transform2d, Sprite, Dissolve, Unlit, Clock);
#[derive(Mangle)]
struct Pool(Transform2d, Rectangle, Ripples, Unlit, Layers);
#[derive(Mangle)]
struct Minimap(Transform2d, Sprite, Rectangle, OnScreen);
#[derive(Mangle)]
struct Lens(Transform2d, Camera2d, CameraTarget);
#[derive(Mangle)]
struct Eye(Transform2d, Camera2d, Bloom);
#[derive(Mangle)]
struct Television(WholeScreen, Option<Crt>);

#[derive(Schema)]
#[mangle(types(Cave, Wall, Flame, Wisp, Ghost, Pool, Minimap, Lens, Eye, Television))]
#[mangle(systems(tick, wander, haunt, obey_keys), plugins(RenderPlugin))]
struct Game;

#[system]
fn tick(clock: &mut Clock, delta: Delta) {
    *clock += delta.seconds();
}

#[system]
fn wander(clock: &Clock, transform: &mut Transform2d, _: &Light2d) {
    transform.position = vec2(-12.0 + 36.0 * (0.7 * clock).sin(), 2.0 + 14.0 * (1.1 * clock).cos());
}

#[system]
fn haunt(clock: &Clock, dissolve: &mut Dissolve) {
    dissolve.amount = 0.5 - 0.6 * clock.cos();
}

#[system]
fn obey_keys(crt: &mut Option<Crt>, #[extra] keys: &Keys, mut cx: Context<Game>) {
    if keys.just_pressed(Key::C) {
        *crt = crt.xor(Some(Crt::default()));
    }
    if keys.just_pressed(Key::Escape) {
        cx.exit();
    }
}

fn main() -> Result<(), mangle_render::Error> {
    let options = CommandLine::new(ABOUT).parse();
    let mut game = Registry::<Game>::default();
    art::paint(game.extra_of::<Assets>().expect("the plugin has assets"));
    let at = |x, y, depth| Transform2d::at(vec2(x, y)).with_depth(depth);

    // A lit cave.
    let (rock, dark) = (Occluder::Tiles("rock".into()), AmbientLight2d(Color::hex(0x30324c)));
    game.add(Cave(at(-160.0, 92.0, 1.0), Tilemap::new(art::cave()), rock, dark));
    game.add(Wall(at(0.0, 0.0, 0.0), Sprite::new("bricks"), NormalMap("relief".into())));
    game.extend([(-116.0, -17.0), (124.0, -2.0)].map(|(x, y)| flame(at(x, y, 2.0), 0xff9040)));
    game.add(Wisp(flame(at(0.0, 0.0, 2.0), 0x50c0ff), Clock(0.0)));

    // Water, which shows the picture of a camera above it.
    let (UVec2 { x: width, y: height }, size) = (WATER_SIZE, WATER_SIZE.as_vec2());
    let above = at(0.0, WATER_LINE + size.y / 2.0, 0.0);
    game.add(Lens(above, Camera2d::default(), CameraTarget::new("mirror", width, height)));
    let ripples = Ripples { mirror: "mirror".into(), tint: Color::hex(0x0a2848), ripple: 0.006 };
    let surface = Rectangle::new(size, Color::WHITE).with_anchor(Anchor::TOP);
    game.add(Pool(at(0.0, WATER_LINE, 3.0), surface, ripples, Unlit, Layers::only(WATER_LAYER)));

    // A dissolve.
    let dissolve = Dissolve { amount: 0.0, ember: Color::hex(0xffb040), noise: "noise".into() };
    game.add(Ghost(at(24.0, -29.0, 2.0), Sprite::new("ghost"), dissolve, Unlit, Clock(0.0)));

    // A minimap, with no darkness.
    let far = Camera2d::default().with_zoom(0.125).with_lit(false).with_layers(Layers::ALL);
    game.add(Lens(at(0.0, 0.0, 1.0), far, CameraTarget::new("minimap", 40, 22)));
    let frame = Rectangle::new(vec2(42.0, 24.0), Color::hex(0xc8c0a8));
    game.add(Minimap(
        at(36.0, -24.0, 0.0),
        Sprite::new("minimap"),
        frame,
        OnScreen(Anchor::TOP_LEFT),
    ));

    // Passes over the world, and over the whole screen.
    let camera = Camera2d::default().with_layers(Layers::ALL);
    game.add(Eye(at(0.0, 0.0, 0.0), camera, Bloom::default()));
    game.add(Television(WholeScreen, Some(Crt::default())));

    let files =
        Source::default().or(embed!("assets", ["shaders/dissolve.glsl", "shaders/water.glsl"]));
    let app = App::new("Mangle Shaders").size(320, 180).scaling(Scaling::PixelArt);
    app.assets(files).skip_unseen_frames().options(options).run(&mut game)
}

fn flame(at: Transform2d, color: u32) -> Flame {
    let color = Color::hex(color);
    let sparks = Emitter2d::stream(70.0)
        .with_speed(2.0..12.0)
        .with_gravity(Vec2::Y * 70.0)
        .with_life(0.3..0.8)
        .with_size(3.0..6.0)
        .with_size_over_life([1.0, 0.2])
        .with_color_over_life([color.mix(Color::WHITE, 0.4), color, color.with_alpha(0.0)])
        .with_blend(Blend::Additive);
    Flame(at, Light2d::new(135.0, color).with_intensity(1.3).with_softness(3.0), sparks)
}
