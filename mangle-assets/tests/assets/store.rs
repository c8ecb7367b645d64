//! Loading, unloading and threads.

use std::sync::{Arc, Barrier};
use std::thread;

use mangle_assets::*;
use mangle_core::BoxError;

use crate::support::*;

fn in_background(files: &'static [(&str, &[u8])]) -> Assets {
    let assets = Assets::default();
    assets.set_source(Source::embedded(files));
    assets
}

#[test]
fn a_load_runs_on_another_thread_and_arrives_in_an_update() {
    struct Place(thread::ThreadId);
    impl AssetKind for Place {
        fn load(_: &[u8], _: &mut Loader) -> Result<Self, BoxError> {
            Ok(Self(thread::current().id()))
        }
    }
    let (assets, place) = (in_background(&[("a", b"")]), Asset::<Place>::new("a"));
    assert!(assets.peek(&place).is_none());
    assert_eq!(assets.state(&place), AssetState::Unloaded);
    assert!(assets.get(&place).is_none());
    assert_eq!((assets.state(&place), assets.pending()), (AssetState::Loading, 1));

    let events = settle(&assets);
    assert_eq!(events.len(), 1);
    assert_eq!(
        (events[0].asset(), events[0].change()),
        (Some(place.clone()), &AssetChange::Loaded)
    );
    assert_ne!(assets.peek(&place).unwrap().0, thread::current().id());
}

#[test]
fn one_path_under_two_kinds_is_two_assets() {
    let assets = in_background(&[("a.sum", b"one")]);
    let text = Asset::<String>::new("a.sum");
    assets.load(&A);
    assets.load(&text);
    let events = settle(&assets);
    let seen = events.iter().map(|event| (event.is(&A), event.is(&text), event.error().is_some()));
    assert_eq!(seen.collect::<Vec<_>>(), [(true, false, true), (false, true, false)]);
    assets.unload(&A);
    assert_eq!(*assets.peek(&text).unwrap(), "one");
}

#[test]
fn a_panic_is_a_failure_and_loading_goes_on() {
    for blocking in [false, true] {
        let assets = in_background(&[("bad", b"panic"), ("a.sum", b"1")]);
        assets.set_blocking(blocking);
        assets.load::<Sum>(&"bad".into());
        assets.load(&A);
        assert_says(settle(&assets)[0].error().unwrap(), &["`bad`", "panicked: told to panic"]);
        assert_eq!(assets.peek(&A).unwrap().0, 1);
    }
}

#[test]
fn a_load_under_way_loses_to_what_comes_after_it() {
    static MEETING: Barrier = Barrier::new(2);
    struct Held(Vec<u8>);
    impl AssetKind for Held {
        fn load(bytes: &[u8], _: &mut Loader) -> Result<Self, BoxError> {
            if bytes == b"old" {
                MEETING.wait();
                MEETING.wait();
            }
            Ok(Self(bytes.to_vec()))
        }
    }
    const HELD: Asset<Held> = Asset::new("held");
    let outcome = |interrupt: &dyn Fn(&Assets)| {
        let assets = in_background(&[("held", b"old")]);
        assets.load(&HELD);
        MEETING.wait();
        interrupt(&assets);
        MEETING.wait();
        // The worker takes jobs in order, so the held one has come back when this one has.
        assets.load(&A);
        let events = settle(&assets).iter().filter(|event| event.is(&HELD)).count();
        (assets.peek(&HELD).map(|held| held.0.clone()), events)
    };
    let new = Some(b"new".to_vec());
    assert_eq!(outcome(&|assets| assets.unload(&HELD)), (None, 0));
    assert_eq!(outcome(&|assets| drop(assets.insert(HELD, Held("new".into())))), (new.clone(), 0));
    let load_anew = |assets: &Assets| {
        assets.unload(&HELD);
        assets.set_source(Source::embedded(&[("held", b"new")]));
        assets.load(&HELD);
    };
    assert_eq!(outcome(&load_anew), (new, 1));
}

#[test]
fn blocked_threads_all_get_the_same_value() {
    let assets = in_background(&[("a.sum", b"7")]);
    assets.load(&A);
    assets.set_blocking(true);
    let values = thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(|| assets.get(&A).unwrap())).map(|it| it.join().unwrap())
    });
    assert!(values.iter().all(|value| Arc::ptr_eq(value, &values[0])));
    assert_eq!(settle(&assets).len(), 1);
}

#[test]
fn a_value_may_use_the_store_as_it_is_dropped() {
    struct Owner(Assets, Asset<i32>);
    impl Drop for Owner {
        fn drop(&mut self) {
            self.0.unload(&self.1);
        }
    }
    let assets = Assets::default();
    let [first, second] = ["first", "second"].map(|name| assets.insert(name, 0));
    assets.insert("owner", Owner(assets.clone(), first.clone()));
    let owner = assets.insert("owner", Owner(assets.clone(), second.clone()));
    assert_eq!((assets.peek(&first), assets.peek(&second)), (None, Some(Arc::new(0))));
    assets.unload(&owner);
    assert_eq!(assets.peek(&second), None);
}
