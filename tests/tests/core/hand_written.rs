//! Systems that implement `System` themselves.

use crate::support::*;

#[test]
fn one_system_can_process_and_receive() {
    struct Counter;
    impl System<Game> for Counter {
        type Signature = &'static mut Id;
        type Event = u32;

        fn process(mut it: Match<Self::Signature, Game>) -> SystemResult {
            *it.fields().ok_or("gone")? += 1;
            Ok(())
        }

        fn receive(factor: &u32, mut it: Match<Self::Signature, Game>) -> SystemResult {
            *it.fields().ok_or("gone")? *= factor;
            Ok(())
        }
    }
    game!(types(Thing, Bag), systems(Counter, note_id));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    registry.add(bag([2]));
    registry.emit(10_u32).unwrap();
    assert_eq!(frame(&mut registry), "11 21");
}

#[test]
fn the_empty_signature_runs_once_in_the_stage_it_names() {
    struct Early;
    impl<R: Schema<Extra = Log>> System<R> for Early {
        type Signature = ();
        type Event = ();
        const STAGE: Option<Stage> = Some(Stage::First);

        fn process(mut it: Match<(), R>) -> SystemResult {
            it.extra_mut().note("early");
            Ok(())
        }
    }
    game!(types(Thing), systems(note_id, Early));

    let mut registry = Registry::<Game>::default();
    registry.extend(things([1, 2]));
    assert_eq!(frame(&mut registry), "early 1 2");
}

#[test]
fn one_that_only_receives_can_hear_everything_and_is_named_in_its_error() {
    struct Grumbler;
    impl System<Game> for Grumbler {
        type Signature = ();
        type Event = AnyEvent;
        const STAGE: Option<Stage> = None;

        fn process(_: Match<(), Game>) -> SystemResult {
            Err("it has no stage".into())
        }

        fn receive(event: &AnyEvent, _: Match<(), Game>) -> SystemResult {
            Err(event.type_name().into())
        }
    }
    game!(systems(Grumbler));

    let mut registry = Registry::<Game>::default();
    registry.process(0.0).unwrap();
    assert_eq!(registry.emit(1_u8).unwrap_err().to_string(), "system `Grumbler` failed: u8");
}

#[test]
fn an_optional_one_may_match_nothing() {
    struct Idle;
    impl System<Game> for Idle {
        type Signature = &'static Health;
        type Event = ();
        const OPTIONAL: bool = true;

        fn process(_: Match<Self::Signature, Game>) -> SystemResult {
            Err("it matched".into())
        }
    }
    game!(types(Thing), systems(Idle, note_id));

    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    assert_eq!(frame(&mut registry), "1");
}
