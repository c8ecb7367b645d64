//! The rules, with no picture.

use super::*;

fn started() -> Registry<Game> {
    let mut registry = game(0);
    registry.extra_of::<Assets>().unwrap().set_blocking(true);
    play(&mut registry, 2);
    registry
}

#[track_caller]
fn play(registry: &mut Registry<Game>, frames: usize) {
    for _ in 0..frames {
        registry.process(1.0 / 60.0).unwrap();
        assert_eq!(complaint(registry), "");
    }
}

fn complaint(registry: &Registry<Game>) -> &str {
    &registry.iter::<(&Text, &OnScreen)>().next().unwrap().0.string
}

fn paddle(registry: &Registry<Game>) -> Vec2 {
    registry.get(registry.handles::<Paddle>().next().unwrap()).unwrap().transform.position
}

#[test]
fn by_itself_it_breaks_bricks_and_keeps_its_ball() {
    let mut registry = started();
    let ball = registry.handles::<Ball>().next().unwrap();
    assert_eq!(registry.len::<Brick>(), 77);
    play(&mut registry, 200);
    let (broken, score) = (77 - registry.len::<Brick>() as u32, registry.extra().score);
    assert!(broken >= 2 && score >= 10 * broken && registry.contains(ball), "{broken}, {score}");
}

#[test]
fn a_key_takes_the_paddle_as_far_as_the_side() {
    let mut registry = started();
    registry.extra_of_mut::<Keys>().unwrap().press(Key::A);
    play(&mut registry, 35);
    assert_eq!(paddle(&registry).x, -420.0);
}

#[test]
fn a_gift_brings_a_ball_and_a_cleared_wall_the_next() {
    let mut registry = started();
    let (transform, script) =
        (Transform2d::at(paddle(&registry)), Script::new("scripted/gift.rhai"));
    registry.add(Picture {
        transform,
        sprite: Sprite::new("images/glow.png"),
        script: Some(script),
    });
    for brick in registry.handles::<Brick>().collect::<Vec<_>>() {
        registry.remove(brick);
    }
    play(&mut registry, 1);
    let Tally { score, wall } = *registry.extra();
    assert_eq!((registry.len::<Ball>(), score, wall, registry.len::<Brick>()), (2, 50, 2, 77));
}

#[test]
fn a_mistake_is_shown_and_the_rest_goes_on() {
    let mut registry = started();
    let mistake = mangle_script::ScriptFile::new("fn update() { this.txet = 1; }");
    registry.extra_of::<Assets>().unwrap().insert("scripted/referee.rhai", mistake);
    (0..50).for_each(|_| registry.process(1.0 / 60.0).unwrap());
    assert!(complaint(&registry).starts_with("scripted/referee.rhai:1:"));
    assert!(registry.extra().score > 0);
}
