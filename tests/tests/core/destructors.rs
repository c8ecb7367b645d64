//! Every value is destroyed once, also when a destructor panics.

use crate::support::*;

struct Bomb {
    armed: bool,
    _token: Token,
}

impl Drop for Bomb {
    fn drop(&mut self) {
        assert!(!self.armed, "bang");
    }
}

#[derive(Mangle)]
struct Row(Token, Bomb, Id, Token);

/// Its tokens are `10 * id` and the two numbers after. Row 2 panics when it is destroyed.
fn row(id: u32, ledger: &Ledger) -> Row {
    let bomb = Bomb { armed: id == 2, _token: ledger.token(id * 10 + 1) };
    Row(ledger.token(id * 10), bomb, Id(id), ledger.token(id * 10 + 2))
}

fn tokens_of(ids: impl IntoIterator<Item = u32>) -> Vec<u32> {
    ids.into_iter().flat_map(|id| id * 10..id * 10 + 3).collect()
}

#[derive(Mangle)]
struct Rack(Vec<Row>);

#[system]
fn detach_up_to(#[event] last: &u32, id: &Id, mut cx: Context<Game>) {
    if id <= last {
        cx.detach();
    }
}

#[system]
fn queue_and_fail(
    #[event] (ledger, ids): &(Ledger, [u32; 2]),
    mut cx: Context<Game>,
) -> SystemResult {
    ids.iter().for_each(|&id| _ = cx.append_deferred(row(id, ledger)));
    Err("so that nothing is flushed".into())
}

game!(types(Row, Rack), systems(detach_up_to, queue_and_fail));

fn four_rows() -> (Registry<Game>, Ledger) {
    let (mut registry, ledger) = (Registry::<Game>::default(), Ledger::default());
    registry.extend((1..=4).map(|id| row(id, &ledger)));
    (registry, ledger)
}

#[test]
fn a_destructor_that_panics_in_a_flush_leaves_no_half_row() {
    let (mut registry, ledger) = four_rows();
    assert_eq!(panic_of(|| registry.emit(3_u32)), "bang");
    frame(&mut registry);
    assert_eq!(ledger.destroyed(), tokens_of(1..=3));
    let left = registry.iter::<(&Token, &Id, &Token)>();
    assert!(left.map(|(a, id, b)| (*a.number, *id, *b.number)).eq([(40, 4, 42)]));
}

#[test]
fn a_destructor_that_panics_in_clear_leaves_nothing_and_kills_every_handle() {
    let (mut registry, ledger) = four_rows();
    let rack = registry.add(Rack(vec![row(5, &ledger)]));
    let handles: Vec<_> = registry.handles::<Row>().collect();
    assert_eq!(panic_of(|| registry.clear()), "bang");
    assert_eq!(ledger.destroyed(), tokens_of(1..=5));
    registry.add(row(6, &ledger));
    assert!(!registry.contains(rack) && !handles.iter().any(|&old| registry.contains(old)));
    assert_eq!(ids(&registry), [6]);
}

#[test]
fn a_destructor_that_panics_in_teardown_spares_nothing_else() {
    let (mut registry, ledger) = four_rows();
    registry.add(Rack(vec![row(5, &ledger)]));
    registry.emit((ledger.clone(), [6_u32, 7])).unwrap_err();
    assert_eq!(panic_of(|| drop(registry)), "bang");
    assert_eq!(ledger.destroyed(), tokens_of(1..=7));
}

#[test]
fn a_destructor_that_panics_in_a_detach_leaves_a_whole_vec() {
    let (mut registry, ledger) = (Registry::<Game>::default(), Ledger::default());
    registry.add(Rack((1..=4).map(|id| row(id, &ledger)).collect()));
    assert_eq!(panic_of(|| registry.emit(3_u32)), "bang");
    assert_eq!(ids(&registry).last(), Some(&4));
    drop(registry);
    assert_eq!(ledger.destroyed(), tokens_of(1..=4));
}

#[test]
fn appends_that_are_never_flushed_are_destroyed_once() {
    let (mut registry, ledger) = (Registry::<Game>::default(), Ledger::default());
    registry.emit((ledger.clone(), [2_u32, 3])).unwrap_err();
    assert_eq!(panic_of(|| registry.clear()), "bang");
    registry.emit((ledger.clone(), [4_u32, 5])).unwrap_err();
    assert_eq!(ledger.destroyed(), tokens_of(2..=3));
    drop(registry);
    assert_eq!(ledger.destroyed(), tokens_of(2..=5));
}

#[test]
fn a_type_with_its_own_drop_is_destroyed_once_as_a_leaf_or_a_part() {
    #[derive(Mangle)]
    struct Guard(Id, Ledger);
    impl Drop for Guard {
        fn drop(&mut self) {
            self.1.token(*self.0);
        }
    }
    #[derive(Mangle)]
    struct Post(Guard, #[mangle(leaf)] Guard);
    game!(types(Post, Token));

    let (mut registry, ledger) = (Registry::<Game>::default(), Ledger::default());
    let post = registry.add(Post(Guard(Id(1), ledger.clone()), Guard(Id(2), ledger.clone())));
    let token = registry.add(ledger.token(3));
    registry.with_mut(post, |_| ()).and(registry.with_mut(token, |_| ())).unwrap();
    let taken = registry.remove(token);
    assert_eq!((ledger.destroyed(), ids(&registry)), (vec![], vec![1]));
    drop((registry, taken));
    assert_eq!(ledger.destroyed(), [1, 2, 3]);
}

#[test]
fn extra_data_is_destroyed_once_and_may_have_its_own_drop() {
    #[derive(Mangle)]
    struct Session(Token);
    impl Drop for Session {
        fn drop(&mut self) {
            *self.0.number += 1;
        }
    }
    #[derive(Schema)]
    #[mangle(extra(Session))]
    struct Game;

    let ledger = Ledger::default();
    drop(Registry::<Game>::new(Session(ledger.token(1))));
    assert_eq!(ledger.destroyed(), [2]);
}
