use mangle_examples::on_the_page;

use super::*;

#[test]
fn the_manual_shows_it_as_it_is() {
    let page = include_str!("../../../../docs/first-platformer.md");
    assert_eq!(on_the_page(page, "rust") + "\n#[cfg(test)]\nmod tests;\n", include_str!("main.rs"));
}

#[test]
fn the_hero_climbs_the_slopes_jumps_onto_a_plank_and_drops_through_it() {
    let mut game = new_game();
    let mut hold = |key, frames| {
        game.extra_of_mut::<Keys>().unwrap().press(key);
        (0..frames).for_each(|_| game.process(1.0 / 60.0).unwrap());
        game.extra_of_mut::<Keys>().unwrap().release(key);
        let (hero, _) = game.iter::<(&Transform2d, &Followed)>().next().unwrap();
        (hero.position.y.round(), game.extra().0)
    };
    assert_eq!(hold(Key::Right, 61), (-121.0, 1));
    assert_eq!(hold(Key::Space, 60), (-89.0, 2));
    assert_eq!(hold(Key::Down, 30), (-121.0, 2));
}
