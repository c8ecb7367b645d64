//! Lends the world to rhai, whose functions must be `'static`.
#![expect(unsafe_code, reason = "a borrow has to pass through the interpreter")]

use std::sync::atomic::AtomicPtr;
use std::thread::{self, ThreadId};

use mangle_core::World;
use parking_lot::Mutex;

use crate::ScriptPlugin;

#[derive(Default)]
pub(super) struct Loan(Mutex<Slot>);

#[derive(Default)]
struct Slot {
    /// Only this thread may touch the slot, so all changes to it nest as its calls do.
    lender: Option<ThreadId>,
    /// `None` while it is borrowed. The pointer is atomic only so as to be `Send`.
    world: Option<AtomicPtr<()>>,
}

/// Puts the slot back as it was, also in a panic.
struct Restore<'a>(&'a Loan, Slot);

impl Drop for Restore<'_> {
    fn drop(&mut self) {
        std::mem::swap(&mut *self.0.0.lock(), &mut self.1);
    }
}

impl Loan {
    /// Makes `world` what [`borrow`](Self::borrow) gives until `work` returns.
    pub(super) fn lend<T>(&self, world: &mut World<ScriptPlugin>, work: impl FnOnce() -> T) -> T {
        let lender = Some(thread::current().id());
        let world = Some(AtomicPtr::new(std::ptr::from_mut(world).cast()));
        let mut slot = self.0.lock();
        assert!(slot.lender.is_none() || slot.lender == lender, "another thread runs the scripts");
        let _restore = Restore(self, std::mem::replace(&mut *slot, Slot { lender, world }));
        drop(slot);
        work()
    }

    /// Gives `None` if this thread has lent no world, or it is borrowed already.
    pub(super) fn borrow<T>(&self, work: impl FnOnce(&mut World<ScriptPlugin>) -> T) -> Option<T> {
        let lender = Some(thread::current().id());
        let mut slot = self.0.lock();
        let is_own = slot.lender == lender;
        let world = slot.world.take_if(|_| is_own)?.into_inner();
        drop(slot);
        let _restore = Restore(self, Slot { lender, world: Some(AtomicPtr::new(world)) });
        // SAFETY: the pointer is from a `&mut World` that a call of `lend`, further up this thread's
        // stack, holds and doesn't use. It is out of the slot until `work` is over, so this is the
        // only reference made from it. `work` must accept any lifetimes, so it can neither keep the
        // reference nor swap the world for another.
        Some(work(unsafe { &mut *world.cast() }))
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use mangle_core::prelude::*;

    use super::*;

    #[derive(Schema)]
    #[mangle(plugins(ScriptPlugin))]
    struct Game;

    fn with_world(work: impl FnOnce(&mut World<ScriptPlugin>)) {
        Registry::<Game>::default().with_world(|mut world| work(&mut world)).unwrap();
    }

    fn is_lent(loan: &Loan) -> bool {
        loan.borrow(|world| world.game_time()).is_some()
    }

    #[test]
    fn the_world_is_there_only_during_the_loan() {
        let loan = Loan::default();
        assert!(!is_lent(&loan));
        with_world(|world| loan.lend(world, || assert!(is_lent(&loan) && is_lent(&loan))));
        assert!(!is_lent(&loan));
    }

    #[test]
    fn it_is_borrowed_twice_only_by_being_lent_on() {
        let loan = Loan::default();
        let inner = |world: &mut World<ScriptPlugin>| {
            [is_lent(&loan), loan.lend(world, || is_lent(&loan)), is_lent(&loan)]
        };
        with_world(|world| {
            assert_eq!(loan.lend(world, || loan.borrow(inner)), Some([false, true, false]));
        });
    }

    #[test]
    fn a_panic_ends_the_loan() {
        let loan = Loan::default();
        with_world(|world| {
            let fail = || loan.lend(world, || loan.borrow(|_| panic!("on purpose")));
            assert!(catch_unwind(AssertUnwindSafe(fail)).is_err());
        });
        assert!(!is_lent(&loan));
    }

    #[test]
    fn another_thread_can_neither_borrow_nor_lend() {
        let loan = Loan::default();
        let others = || {
            thread::scope(|scope| {
                assert!(!scope.spawn(|| is_lent(&loan)).join().unwrap());
                assert!(scope.spawn(|| with_world(|it| loan.lend(it, || ()))).join().is_err());
            });
            assert!(is_lent(&loan));
        };
        with_world(|world| loan.lend(world, others));
    }
}
