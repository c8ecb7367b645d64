//! What a paused frame runs, and with what delta.

use super::*;

#[data]
struct Ring;

macro_rules! loggers {
    ($($name:ident($($options:tt)*))*) => {$(
        #[system($($options)*)]
        fn $name(#[extra] log: &mut Log, delta: Delta) {
            log.0.push(format!("{}:{}", stringify!($name), delta.seconds()));
        }
    )*};
}

loggers! {
    first(stage = First)
    step(stage = FixedUpdate)
    update()
    marked(while_paused)
    dialog(when = Screen::Paused)
    draw(stage = Render)
    shared()
    widget()
}

#[system]
fn ring(#[event] _: &Ring, #[extra] log: &mut Log, cx: Context<Timed>) {
    log.0.push(format!("ring:{}", cx.real_delta().seconds()));
}

#[derive(Schema)]
#[mangle(extra(Log), states(Screen), systems(first, step, update, marked, dialog, draw, ring))]
struct Timed;

#[test]
fn a_pause_holds_steps_delays_and_updates_and_nothing_piles_up() {
    let mut registry = Registry::<Timed>::default();
    registry.set_fixed_step(2.0);
    registry.post_after(1.5, Ring);
    assert_eq!(frame(&mut registry, 1.0), "first:1 update:1 marked:1 draw:1");
    registry.set_paused(true);
    assert_eq!(frame(&mut registry, 9.0), "first:0 marked:9 draw:0");
    registry.set_paused(false);
    screen(&mut registry).push(Paused);
    registry.emit(Ring).unwrap();
    assert_eq!(frame(&mut registry, 7.0), "ring:9 first:0 marked:7 dialog:7 draw:0");
    screen(&mut registry).pop();
    assert_eq!(frame(&mut registry, 1.0), "first:1 ring:1 step:2 update:1 marked:1 draw:1");
    assert_eq!(registry.game_time(), 2.0);
}

#[test]
fn a_pause_in_a_fixed_step_ends_the_steps_and_its_menu_waits_a_frame() {
    #[system(stage = PostFixedUpdate)]
    fn open(#[extra] screen: &mut States<Screen>) {
        screen.push(Paused);
    }
    #[derive(Schema)]
    #[mangle(plugins(Timed), systems(open))]
    struct Opening;

    let mut registry = Registry::<Opening>::default();
    registry.set_fixed_step(1.0);
    assert_eq!(frame(&mut registry, 5.0), "first:5 step:1 marked:5 draw:0");
    assert_eq!(frame(&mut registry, 5.0), "first:0 marked:5 dialog:5 draw:0");
}

#[test]
fn a_plugin_of_a_pausing_state_runs_but_not_those_that_the_game_shares() {
    #[derive(Schema)]
    #[mangle(extra(Log), systems(shared))]
    struct Shared;
    #[derive(Schema)]
    #[mangle(plugins(Shared), systems(widget))]
    struct Menu;
    #[derive(Schema)]
    #[mangle(states(Screen), plugins(Shared, when(Screen::Paused => Menu)))]
    struct WithMenu;

    let mut registry = Registry::<WithMenu>::default();
    assert_eq!(frame(&mut registry, 1.0), "shared:1");
    screen(&mut registry).push(Paused);
    assert_eq!(frame(&mut registry, 1.0), "widget:1");
}

#[test]
fn neighbouring_systems_on_a_large_table_each_get_their_own_delta() {
    #[derive(Mangle)]
    struct Spark(f32);
    #[system(stage = Render)]
    fn held(age: &mut f32, delta: Delta) {
        *age += delta.seconds();
    }
    #[system(stage = Render, while_paused)]
    fn lively(age: &mut f32, delta: Delta) {
        *age += 10.0 * delta.seconds();
    }
    #[derive(Schema)]
    #[mangle(types(Spark), systems(held, lively))]
    struct Sparks;

    let mut registry = Registry::<Sparks>::default();
    registry.extend((0..300).map(|_| Spark(0.0)));
    for (is_paused, age) in [(false, 11.0), (true, 21.0), (false, 32.0)] {
        registry.set_paused(is_paused);
        registry.process(1.0).unwrap();
        assert!(registry.iter::<&f32>().all(|&it| it == age));
    }
}
