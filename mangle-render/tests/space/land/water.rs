//! What water lets through, and what it mirrors.

use super::stage::*;

const STILL: Water = Water::new(vec2(200.0, 200.0)).with_steepness(0.0).with_color(Color::BLACK);

fn lake(water: Water) -> Thing {
    Thing { water: Some(water), ..Thing::default() }
}

fn bed(color: Color, depth: f32) -> Thing {
    plain(Mesh::Plane { size: Vec2::splat(200.0) }, color, Vec3::NEG_Y * depth)
}

/// By Schlick's form of Fresnel's law.
fn mirrored_share(way: Vec3) -> f32 {
    0.02 + 0.98 * (1.0 - way.normalize().y.abs()).powi(5)
}

#[test]
fn it_mirrors_more_at_a_grazing_angle() {
    let mut registry = Registry::default();
    let mut set = Set::new(&mut registry);
    let sky = Sky::new(Color::RED, Color::RED, Color::RED);
    set.change(set.camera, |it| (it.ambient, it.sky) = (None, Some(sky)));
    for mirrors in [true, false] {
        let lake = set.add(lake(STILL.with_mirrors(mirrors)));
        for eye in [vec3(0.0, 9.0, 1.0), vec3(0.0, 3.0, 9.0), vec3(0.0, 1.0, 9.0)] {
            let picture = set.look(eye, Vec3::ZERO);
            assert_light(set.light_at(&picture, Vec3::ZERO), Vec3::X * mirrored_share(eye));
        }
        set.runner.registry_mut().remove(lake);
    }
}

#[test]
fn a_reflection_is_where_the_mirror_puts_it() {
    let mut registry = Registry::default();
    let mut set = Set::new(&mut registry);
    let level = Vec3::Y * 2.0;
    let lake = set.add(Thing { water: Some(STILL.with_clarity(0.01)), ..at(level) });
    let (ball, image) = (vec3(2.0, 3.2, -3.0), vec3(2.0, 0.8, -3.0));
    set.add(plain(Mesh::sphere(0.5), Color::GREEN, ball));
    // A mirror that didn't cut off what is under it would show this in front of the ball.
    let eye = vec3(-1.0, 3.0, 9.0);
    set.add(plain(Mesh::sphere(0.3), Color::RED, eye.with_y(1.0).lerp(ball, 0.2)));

    for projection in [Camera3d::default().projection, Projection::Orthographic { height: 9.0 }] {
        set.change(set.camera, |it| it.camera.as_mut().unwrap().projection = projection);
        let picture = set.look(eye, level);
        let is_parallel = matches!(projection, Projection::Orthographic { .. });
        let share = mirrored_share(if is_parallel { level } else { image } - eye);
        // Ambient light stands in for the sky, so all else is grey.
        assert_light(set.light_at(&picture, image), Vec3::Y * share);
        for miss in [Vec3::X, Vec3::NEG_X, Vec3::NEG_Y] {
            let light = set.light_at(&picture, image + miss * 0.75);
            assert_light(light, Vec3::splat(light.z));
        }
    }
    set.change(lake, |it| it.water.as_mut().unwrap().mirrors = false);
    let picture = set.after(0.0);
    let light = set.light_at(&picture, image);
    assert_light(light, Vec3::splat(light.z));
}

#[test]
fn the_bed_fades_with_depth_into_the_waters_colour() {
    let mut registry = Registry::default();
    let mut set = Set::new(&mut registry);
    let lake = set.add(lake(STILL.with_color(Color::BLUE).with_clarity(6.0).with_shore(0.1)));
    let bed = set.add(bed(Color::RED, 0.0));
    for depth in [0.25_f32, 1.0, 9.0] {
        set.change(bed, |it| it.transform.position.y = -depth);
        let picture = set.look(vec3(0.0, 9.0, 1.0), Vec3::ZERO);
        let expected = vec3((-depth).exp(), 0.0, 1.0 - (-depth / 2.0).exp());
        assert_light(set.light_at(&picture, Vec3::ZERO), expected * 0.98 + 0.02);
    }

    // Halfway down its shore, half of even murky water is there.
    set.change(lake, |it| it.water = it.water.map(|it| it.with_clarity(0.1).with_shore(18.0)));
    let picture = set.after(0.0);
    assert_light(set.light_at(&picture, Vec3::ZERO), vec3(0.5, 0.0, 0.5));
}

#[test]
fn transparent_things_are_under_it_or_over_it_wherever_its_middle_is() {
    let mut registry = Registry::default();
    let mut set = Set::new(&mut registry);
    set.add(lake(STILL.with_clarity(0.01).with_mirrors(false)));
    let (over, under) = (vec3(0.0, 1.0, -3.0), vec3(0.0, -1.0, 2.5));
    for place in [over, under] {
        set.add(plain(Mesh::cube(1.0), Color::RED.with_alpha(0.5), place));
    }
    let picture = set.look(vec3(0.0, 9.0, 9.0), Vec3::ZERO);
    assert_light(set.light_at(&picture, over), vec3(0.51, 0.01, 0.01));
    assert_light(set.light_at(&picture, under), Vec3::splat(0.02));
}

#[test]
fn its_waves_run_on_game_time() {
    let mut registry = Registry::default();
    let mut set = Set::new(&mut registry);
    set.add(lake(STILL.with_steepness(0.2)));
    let first = set.look(vec3(0.0, 2.0, 6.0), Vec3::ZERO);
    assert!(set.after(0.0) == first);
    let later = set.after(0.5);
    let moved = first.pixels().iter().zip(later.pixels()).filter(|(a, b)| a != b).count();
    assert!(moved > first.pixels().len() / 3, "{moved}");
    set.runner.registry_mut().set_frozen(true);
    assert!(set.after(0.5) == later);
}

#[test]
fn the_sun_glints_where_it_is_mirrored() {
    let mut registry = Registry::default();
    let mut set = Set::new(&mut registry);
    set.change(set.camera, |it| it.ambient = None);
    let transform = Transform3d::at(vec3(0.0, 9.0, -9.0)).looking_at(Vec3::ZERO, Vec3::Y);
    set.add(Thing { transform, sun: Some(DirectionalLight::default()), ..Thing::default() });
    set.add(lake(STILL));
    let picture = set.look(vec3(0.0, 9.0, 9.0), Vec3::ZERO);
    assert_light(set.light_at(&picture, Vec3::ZERO), Vec3::ONE);
    assert_light(set.light_at(&picture, Vec3::X * 3.0), Vec3::ZERO);
}

#[test]
fn senseless_numbers_and_a_view_from_below_are_drawn_without_error() {
    let mut registry = Registry::default();
    let mut set = Set::new(&mut registry);
    let lake = set.add(lake(STILL));
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let water = STILL.with_clarity(bad).with_shore(bad).with_wavelength(bad);
        let water = water.with_wind(Vec2::splat(bad)).with_color(Color::BLUE);
        set.change(lake, |it| it.water = Some(water.with_steepness(bad)));
        for height in [9.0, -9.0] {
            let picture = set.look(vec3(0.0, height, 1.0), Vec3::ZERO);
            let light = set.light_at(&picture, Vec3::ZERO);
            assert!(light.z > 0.3 && light.x < 0.1, "{light} with {bad}, from {height}");
        }
    }
}
