//! What is sent to the GPU, and when.

use super::*;

fn sent(runner: &mut Runner<'_, Space>) -> usize {
    runner.step(STEP).unwrap();
    canvas(runner).stats().uploads
}

#[test]
fn shared_geometry_and_images_are_sent_once_and_again_when_replaced() {
    let mut registry = space();
    let assets = assets(&registry);
    let map = assets.insert("map", image(&[[RED]]));
    registry.add(strip(0, unlit(WHITE).with_color_map(map.clone())));
    registry.add(strip(1, unlit(BLACK).with_emissive(Color::WHITE).with_emissive_map(map.clone())));
    registry.add(strip(2, unlit(WHITE).with_color_map(map).with_filter(Filter::Nearest)));
    let mut runner = start(&mut registry);
    assert_eq!([sent(&mut runner), sent(&mut runner)], [2, 0]);

    // Each may well be given the address of the one before last.
    for pixel in [GREEN, BLUE, WHITE, RED] {
        assets.insert("map", image(&[[pixel]]));
        assert_eq!([sent(&mut runner), sent(&mut runner)], [1, 0]);
        assert_eq!(runner.screenshot().unwrap().count(pixel), 3 * 8 * 64);
    }
}

#[test]
fn an_image_that_the_game_has_let_go_is_freed() {
    let mut registry = space();
    let assets = assets(&registry);
    registry.add(wall(unlit(WHITE).with_color_map(assets.insert("map", image(&[[RED]])))));
    let mut runner = start(&mut registry);
    sent(&mut runner);
    let held = canvas(&mut runner).stats().textures;
    assets.insert("map", image(&[[GREEN]]));
    assert_eq!([sent(&mut runner), sent(&mut runner), sent(&mut runner)], [1, 0, 0]);
    assert_eq!((canvas(&mut runner).stats().textures, held > 0), (held, true));
}

#[test]
fn every_instance_of_a_growing_crowd_has_its_own_place_and_colour() {
    let mut registry = space();
    let mut runner = start(&mut registry);
    let wanted = Image::from_fn(SIDE, SIDE, |x, y| [x as u8 * 4, y as u8 * 4, 77, 255]);
    for rows in [0..1, 1..20, 20..SIDE] {
        for (x, y) in rows.flat_map(|y| (0..SIDE).map(move |x| (x, y))) {
            let place = vec3(x as f32 - 31.5, 31.5 - y as f32, 0.0);
            runner.registry_mut().add(card(place, Vec2::ONE, unlit(wanted.pixel(x, y))));
        }
        runner.step(STEP).unwrap();
        assert_eq!(canvas(&mut runner).stats().draw_calls, 2, "the meshes, and the tone mapping");
    }
    assert!(runner.screenshot().unwrap() == wanted);
}
