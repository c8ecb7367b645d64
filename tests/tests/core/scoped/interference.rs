//! Receivers that change the way while an event is on it. A memory checker sees the most here.

use mangle_core::Error;
use proptest::collection::vec;

use super::random::{Joint, Limb, any_limb};
use crate::support::*;

/// What the receivers are yet to do, from the last.
#[derive(Mangle)]
struct Script(Vec<u32>);

#[system]
fn interfere(#[event] _: &Ping, mut it: Match<&mut Id, Game>) -> Result<(), Error> {
    let own: *const u32 = it.fields().expect("a part that is gone hears nothing");
    assert!(it.iter::<&Id>().any(|id| std::ptr::eq(id, own)), "the match is in no row");
    let Some(number) = it.extra_mut().0.pop() else { return Ok(()) };
    let (row, mut each) = (it.handle(), 0..);
    let mut is_picked = || each.next() == Some(number / 12 % 3);
    match number % 12 {
        0 => it.detach(),
        1 => it.each_in::<&mut Vec<Limb>>(row, |limbs| {
            limbs.truncate(if is_picked() { 0 } else { usize::MAX });
            limbs.shrink_to_fit();
        }),
        2 => it
            .each_in::<&mut Vec<Limb>>(row, |limbs| *limbs = limbs.iter().rev().cloned().collect()),
        3 => it.each_in::<&mut Joint>(row, |joint| match joint {
            _ if !is_picked() => {}
            Joint::Ball(..) => *joint = Joint::Hinge(None),
            _ => *joint = Joint::Ball(Id(0), things([1, 2])),
        }),
        4 => _ = it.stop_event(),
        5 => _ = it.replace_event(Ping),
        6 => it.post_down(row, Ping),
        7 => it.emit_to(row, Ping)?,
        8 | 9 => it.emit_up_from_here(Ping)?,
        _ => it.emit_down_from_here(Ping)?,
    }
    it.fields().into_iter().for_each(|id| *id += 1);
    Ok(())
}

#[system]
fn touch(#[event] _: &Ping, id: &mut Id, #[owner] above: &Id, mut cx: Context<Game>) {
    *id = (*id + above) % 99;
    if id.is_multiple_of(9) {
        cx.detach();
    }
}

#[derive(Schema)]
#[mangle(types(Limb), systems(interfere, touch), extra(Script))]
struct Game;

#[test]
fn a_receiver_is_only_ever_given_a_part_that_is_there() {
    for_random(20, (any_limb(), any_limb(), vec(0..36_u32, 0..30)), |(first, second, script)| {
        let mut registry = Registry::<Game>::new(Script(script));
        let [parent, child] = [first, second].map(|limb| registry.add(limb));
        registry.set_parent(child, parent).unwrap();
        registry.emit_down(parent, Ping).unwrap();
        registry.emit(Ping).unwrap();
    });
}
