//! Events that wait for game time.

use std::sync::Arc;

use mangle_core::PendingPost;

use crate::support::*;

#[system]
fn note_word(#[event] word: &&'static str, #[extra] log: &mut Log) {
    log.note(word);
}

game!(types(Thing, Bag), systems(note_word, note_ping));

fn after<R: Schema<Extra = Log>>(registry: &mut Registry<R>, seconds: f32) -> String {
    log_of(registry, |registry| registry.process(seconds))
}

#[test]
fn those_due_together_arrive_soonest_first_and_then_as_posted() {
    let mut registry = Registry::<Game>::default();
    for (seconds, word) in [(3.0, "last"), (2.0, "b"), (1.0, "a"), (2.0, "c")] {
        registry.post_after(seconds, word);
    }
    assert_eq!(
        [0.5, 2.0, 0.25, 0.25].map(|step| after(&mut registry, step)),
        ["", "a b c", "", "last"]
    );
    assert_eq!(registry.game_time(), 3.0);
}

#[test]
fn a_delay_that_is_not_positive_is_zero_and_an_endless_one_never_ends() {
    let mut registry = Registry::<Game>::default();
    for (seconds, word) in [(0.0, "a"), (-5.0, "b"), (f32::NAN, "c"), (f32::INFINITY, "never")] {
        registry.post_after(seconds, word);
    }
    assert_eq!([0.0, f32::MAX].map(|step| after(&mut registry, step)), ["a b c", ""]);
}

#[test]
fn rounding_does_not_cost_a_frame() {
    for rate in [30, 60, 100, 144] {
        let mut registry = Registry::<Game>::default();
        registry.post_after(1.0, "now");
        let frames = (1..200).find(|_| after(&mut registry, 1.0 / rate as f32) == "now");
        assert_eq!(frames, Some(rate));
    }
}

#[test]
fn it_arrives_after_the_first_stage_and_its_work_is_flushed() {
    #[system(stage = First)]
    fn first(mut world: World<Game>) {
        let time = world.game_time();
        world.extra_mut().note(time);
        world.post_after(0.0, Ping);
    }
    #[system]
    fn spawn(#[event] _: &Ping, delta: Delta, mut cx: Context<Game>) {
        cx.append_deferred(thing(delta.seconds() as u32));
    }
    #[system(stage = PreUpdate)]
    fn second(id: &Id, #[extra] log: &mut Log) {
        log.note(format!("#{id}"));
    }
    game!(types(Thing), systems(first, spawn, second));

    assert_eq!(after(&mut Registry::<Game>::default(), 2.0), "2 #2");
}

#[test]
fn one_that_posts_itself_again_comes_once_a_frame() {
    #[system]
    fn again(#[event] word: &&'static str, mut cx: Context<Game>) {
        cx.post_after(0.0, *word);
    }
    game!(systems(again, note_word));

    let mut registry = Registry::<Game>::default();
    registry.post_after(0.0, "a");
    registry.post_after(1.0, "b");
    assert_eq!([1.0, 0.0].map(|step| after(&mut registry, step)), ["a b", "a b"]);
}

#[test]
fn a_target_and_its_parts_hear_it_unless_it_is_gone() {
    let mut registry = Registry::<Game>::default();
    let (row, gone) = (registry.add(bag([1, 2])), registry.add(thing(3)));
    registry.post_to_after(row, 1.0, Ping);
    registry.post_to_after(gone, 1.0, Ping);
    registry.remove(gone);
    registry.add(thing(4));
    assert_eq!(after(&mut registry, 1.0), "ping1 ping2");
}

#[test]
fn only_one_that_is_waiting_can_be_called_off() {
    let mut registry = Registry::<Game>::default();
    let [sent, cancelled] = ["a", "b"].map(|word| registry.post_after(0.0, word));
    assert!(!registry.cancel_post(PendingPost::default()));
    assert!(registry.cancel_post(cancelled) && !registry.cancel_post(cancelled));
    assert_eq!(frame(&mut registry), "a");
    assert!(!registry.cancel_post(sent));
}

#[test]
fn a_pause_holds_back_time_and_events_but_not_systems() {
    #[system]
    fn note_delta(delta: Delta, #[extra] log: &mut Log) {
        log.note(delta.seconds());
    }
    game!(systems(note_delta, note_word));

    let mut registry = Registry::<Game>::default();
    registry.post_after(0.0, "a");
    registry.post_after(2.0, "b");
    registry.set_game_time_paused(true);
    assert_eq!((after(&mut registry, 5.0), registry.game_time()), ("5".into(), 0.0));
    registry.set_game_time_paused(false);
    assert_eq!(after(&mut registry, 1.0), "a 1");
}

#[test]
fn after_an_error_the_rest_come_in_the_next_frame() {
    #[system]
    fn fail(#[event] _: &Ping) -> Result<(), &'static str> {
        Err("no")
    }
    game!(systems(fail, note_word));

    let mut registry = Registry::<Game>::default();
    registry.post_after(0.0, Ping);
    registry.post_after(0.0, "next");
    assert!(registry.process(0.0).is_err());
    assert_eq!(frame(&mut registry), "next");
}

#[test]
fn the_event_is_destroyed_however_its_wait_ends() {
    let (mut registry, event) = (Registry::<Game>::default(), Arc::new(()));
    let [_, second, _] = [0.0, 1.0, 2.0].map(|seconds| registry.post_after(seconds, event.clone()));
    frame(&mut registry);
    registry.cancel_post(second);
    assert_eq!(Arc::strong_count(&event), 2);
    registry.clear();
    assert_eq!(Arc::strong_count(&event), 1);
    registry.post_after(1.0, event.clone());
    drop(registry);
    assert_eq!(Arc::strong_count(&event), 1);
}

mod held_back {
    use super::*;

    #[derive(Mangle, Default)]
    struct Switches {
        playing: bool,
    }

    #[derive(Schema)]
    #[mangle(extra(Switches))]
    struct SwitchPlugin;

    fn playing(switches: &Switches) -> bool {
        switches.playing
    }

    #[system]
    fn boom(#[event] _: &Ping, #[extra] log: &mut Log) {
        log.note("boom");
    }

    #[system]
    fn trace(#[event] event: &AnyEvent, #[extra] log: &mut Log) {
        log.note(if event.is::<Ping>() { "traced" } else { "" });
    }

    game!(
        types(Thing),
        plugins(SwitchPlugin),
        systems(boom, when(playing => note_ping, note_word, trace))
    );

    fn resume(registry: &mut Registry<Game>) {
        registry.extra_of_mut::<Switches>().unwrap().playing = true;
    }

    #[test]
    fn each_receiver_hears_it_once_and_a_logger_is_not_waited_for() {
        let mut registry = Registry::<Game>::default();
        let [first, second] = [1, 2].map(|id| registry.add(thing(id)));
        registry.post_to_after(second, 2.0, Ping);
        registry.post_to_after(first, 1.0, Ping);
        assert_eq!([3.0, 3.0].map(|step| after(&mut registry, step)), ["boom boom", ""]);

        registry.post_to_after(first, 0.0, Ping);
        resume(&mut registry);
        let heard = [0.0, 9.0].map(|step| after(&mut registry, step));
        assert_eq!(heard, ["ping1 ping2 boom ping1 traced", ""]);
    }

    #[test]
    fn it_can_be_cancelled_and_waits_for_the_clock_too() {
        let mut registry = Registry::<Game>::default();
        let [cancelled, _] = ["a", "b"].map(|word| registry.post_after(1.0, word));
        assert_eq!(after(&mut registry, 2.0), "");
        assert!(registry.cancel_post(cancelled));
        registry.set_game_time_paused(true);
        resume(&mut registry);
        assert_eq!(after(&mut registry, 1.0), "");
        registry.set_game_time_paused(false);
        assert_eq!(after(&mut registry, 0.0), "b");
    }

    #[test]
    fn events_for_rows_that_are_gone_do_not_pile_up() {
        #[system]
        fn count(#[event] _: &Arc<()>, id: &mut Id) {
            *id += 1;
        }
        game!(types(Thing), plugins(SwitchPlugin), systems(when(playing => count)));

        let (mut registry, event) = (Registry::<Game>::default(), Arc::new(()));
        for _ in 0..100 {
            let row = registry.add(thing(0));
            registry.post_to_after(row, 0.0, event.clone());
            registry.process(1.0).unwrap();
            registry.remove(row);
        }
        assert!(Arc::strong_count(&event) < 10);
    }
}
