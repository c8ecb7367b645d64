//! Scripts push bodies, cast rays and hear collisions.

use mangle_assets::Assets;
use mangle_core::prelude::*;
use mangle_physics::prelude::*;
use mangle_script::{Script, ScriptFile, ScriptPlugin};

#[derive(Mangle)]
struct Flat(Transform2d, Option<Body2d>, Collider2d, Option<Script>);

#[derive(Mangle)]
struct Hero {
    transform: Transform2d,
    collider: Collider2d,
    character: Character2d,
    script: Script,
}

#[derive(Schema)]
#[mangle(types(Flat, Hero), plugins(ScriptPlugin, Physics2dPlugin))]
struct Plane;

#[derive(Mangle)]
struct Solid {
    transform: Transform3d,
    body: Body3d,
    collider: Collider3d,
    script: Script,
}

#[derive(Schema)]
#[mangle(types(Solid), plugins(ScriptPlugin, Physics3dPlugin))]
struct Space;

fn script(registry: &AnyRegistry, source: &str) -> Script {
    Script::new(registry.extra_of::<Assets>().unwrap().insert("it", ScriptFile::new(source)))
}

/// The script of a ball that starts 90 above the ground, after `steps`.
fn ball(source: &str, steps: usize) -> (Script, AnyHandle) {
    let mut registry = Registry::<Plane>::default();
    let slab = Collider2d::cuboid(vec2(800.0, 20.0));
    let ground = registry.add(Flat(Transform2d::IDENTITY, Some(Body2d::fixed()), slab, None));
    let (above, script) = (Transform2d::at(vec2(0.0, 100.0)), Some(script(&registry, source)));
    let ball = registry.add(Flat(above, Some(Body2d::dynamic()), Collider2d::ball(10.0), script));
    (0..steps).for_each(|_| registry.process(1.0 / 60.0).unwrap());
    (registry.peek::<&Script>(ball).unwrap().clone(), ground.into())
}

#[test]
fn a_ray_finds_the_ground_and_not_the_row_that_casts_it() {
    let source = "fn update() {
        let hit = cast_ray(vec2(0, 100), vec2(0, -1), 500);
        state.hit = [hit.row, hit.distance, hit.normal];
        state.misses = [cast_ray(vec2(0, 100), vec2(0, -1), 50), cast_ray(vec2(0, 100), vec2(0, -1), 500, 0)];
        state.found = [rows_at(vec2(9, 0)), rows_near(vec2(0, 100), 95), rows_near(vec2(0, 100), 50)];
    }";
    let (script, ground) = ball(source, 1);
    assert_eq!(script.error(), None);
    assert_eq!(script.get("hit"), Some((ground, 90.0, Vec2::Y)));
    assert_eq!(script.get("misses"), Some([None::<u8>; 2]));
    assert_eq!(script.get("found"), Some([vec![ground], vec![ground], vec![]]));
}

#[test]
fn a_collision_reaches_its_hook() {
    let source = r#"fn on_collision2d(it) {
        if it.phase == "Enter" { state.met = [it.other, it.contact.point.y.round()]; }
    }"#;
    let (script, ground) = ball(source, 60);
    let (other, height) = script.get::<(AnyHandle, f32)>("met").unwrap();
    assert!(other == ground && (height - 10.0).abs() < 3.0, "{height}");
}

#[test]
fn a_character_walks_and_jumps_through_its_fields() {
    let source = "fn fixed_update() {
        this.character.velocity.x = 60;
        if this.character.state.ground != () {
            state.floor = this.character.state.ground.row;
            this.character.jump = 300;
        }
    }";
    let mut registry = Registry::<Plane>::default();
    let slab = Collider2d::cuboid(vec2(800.0, 20.0));
    let ground = registry.add(Flat(Transform2d::IDENTITY, Some(Body2d::fixed()), slab, None));
    let hero = registry.add(Hero {
        transform: Transform2d::at(vec2(0.0, 20.0)),
        collider: Collider2d::ball(10.0),
        character: Character2d::default(),
        script: script(&registry, source),
    });
    (0..20).for_each(|_| registry.process(1.0 / 60.0).unwrap());
    let hero = registry.get(hero).unwrap();
    assert_eq!(
        (hero.script.error(), hero.script.get("floor")),
        (None, Some(AnyHandle::from(ground)))
    );
    assert!(hero.transform.position.abs_diff_eq(vec2(20.0, 66.0), 1.0), "{:?}", hero.transform);
}

#[test]
fn a_row_with_no_body_cannot_be_pushed() {
    let (script, _) = ball(r#"fn start() { row("dead").apply_force(vec2(1, 0)); }"#, 1);
    assert_eq!(script.error().unwrap().message, "`apply_force`: the row has no body");
}

#[test]
fn pushes_change_the_velocity_as_they_should() {
    let source = "fn start() { this.body.gravity_scale = 0; }
        fn fixed_update(step) {
            this.apply_impulse(vec3(2, 0, 0) * this.body.mass);
            this.apply_force(vec3(0, 3, 0) * this.body.mass / step);
            this.body.velocity.z += 1;
        }";
    let mut registry = Registry::<Space>::default();
    let solid = registry.add(Solid {
        transform: Transform3d::IDENTITY,
        body: Body3d::dynamic(),
        collider: Collider3d::ball(1.0),
        script: script(&registry, source),
    });
    (0..3).for_each(|_| registry.process(1.0 / 60.0).unwrap());
    // Its mass is known from the second step on.
    let velocity = registry.peek::<&Body3d>(solid).unwrap().velocity;
    assert!(velocity.abs_diff_eq(vec3(4.0, 6.0, 3.0), 1e-3), "{velocity}");
}

#[test]
fn a_rotation_in_space_is_spelt_as_in_a_scene() {
    let source = "fn start() {
        this.transform.rotation = #{ Degrees: #{ yaw: 180 } };
        this.collider.rotation = this.transform.rotation;
        state.y = this.collider.rotation.Quat.y;
    }";
    let mut registry = Registry::<Space>::default();
    let solid = registry.add(Solid {
        transform: Transform3d::IDENTITY,
        body: Body3d::fixed(),
        collider: Collider3d::ball(1.0),
        script: script(&registry, source),
    });
    registry.process(0.0).unwrap();
    let solid = registry.get(solid).unwrap();
    assert_eq!((solid.script.error(), solid.script.get::<f32>("y")), (None, Some(1.0)));
    assert!(solid.transform.forward().abs_diff_eq(Vec3::Z, 1e-5));
}
