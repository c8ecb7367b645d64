use mangle_examples::on_the_page;

use super::*;

#[test]
fn the_manual_shows_it_as_it_is() {
    let page = include_str!("../../../../docs/first-game.md");
    assert_eq!(on_the_page(page, "rust") + "\n#[cfg(test)]\nmod tests;\n", include_str!("main.rs"));
    assert_eq!(on_the_page(page, "ron"), include_str!("../../../assets/tutorial.ron"));
}

#[test]
fn flowers_score_wasps_sting_and_r_starts_again() {
    let mut game = Registry::<Game>::default();
    game.extra_of::<Assets>().unwrap().set_blocking(true);
    game.add(Level(SceneInstance::new("tutorial.ron")));
    let mut hold = |key, frames| {
        game.extra_of_mut::<Keys>().unwrap().press(key);
        (0..frames).for_each(|_| game.process(1.0 / 60.0).unwrap());
        game.extra_of_mut::<Keys>().unwrap().release(key);
        (game.extra().score, game.iter::<&Worth>().count())
    };
    assert_eq!(hold(Key::Right, 45), (1, 5));
    // It meets the outer wasp, stops on the inner ones' round, and waits for both.
    hold(Key::Right, 37);
    assert_eq!(hold(Key::Space, 300), (-8, 2));
    assert_eq!(hold(Key::R, 2), (0, 6));
}
