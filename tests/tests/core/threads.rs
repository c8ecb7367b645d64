//! What may cross threads.

use std::marker::PhantomData;
use std::rc::Rc;

use crate::support::*;

game!(types(Thing), systems(note_id));

/// Its inherent method hides the trait's only where `T` is `Send`.
struct Probe<T>(PhantomData<T>);

impl<T: Send> Probe<T> {
    fn is_send() -> bool {
        true
    }
}

trait NotSend {
    fn is_send() -> bool {
        false
    }
}

impl<T> NotSend for Probe<T> {}

#[test]
fn a_registry_of_sendable_things_runs_on_another_thread() {
    let mut registry = Registry::<Game>::default();
    registry.add(thing(1));
    assert_eq!(std::thread::spawn(move || frame(&mut registry)).join().unwrap(), "1");
}

#[test]
fn a_registry_is_send_only_if_all_it_stores_is() {
    #[derive(Mangle)]
    struct Shared(Vec<Rc<u8>>);
    #[derive(Schema)]
    #[mangle(types(Shared))]
    struct Local;
    #[derive(Schema)]
    #[mangle(plugins(Local))]
    struct Plugged;

    assert!(Probe::<Registry<Game>>::is_send());
    assert!(!Probe::<Registry<Local>>::is_send() && !Probe::<Registry<Plugged>>::is_send());
    assert!(Probe::<Handle<Shared>>::is_send());
}

#[test]
fn nothing_that_shares_the_queues_can_cross_threads() {
    assert!(!Probe::<&Registry<Game>>::is_send());
    assert!(!Probe::<Context<Game>>::is_send() && !Probe::<&Context<Game>>::is_send());
    assert!(!Probe::<World<Game>>::is_send() && !Probe::<Match<&Id, Game>>::is_send());
    assert!(!Probe::<mangle_core::Walk<Game>>::is_send() && !Probe::<&AnyEvent>::is_send());
    assert!(!Probe::<mangle_core::Iter<&Rc<u8>>>::is_send());
}
