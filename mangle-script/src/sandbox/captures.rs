//! The variables that closures share. One that holds its own closure would never be freed.

use std::collections::HashMap;

use rhai::Dynamic;

use super::weight::{Allowed, weigh};
use crate::ScriptLimits;

/// By the address of the value.
#[derive(Default)]
pub(crate) struct Captures(HashMap<usize, Dynamic>);

fn address(shared: &Dynamic) -> Option<usize> {
    Some(std::ptr::from_ref::<Dynamic>(&*shared.read_lock()?).addr())
}

impl Captures {
    pub(super) fn note(&mut self, shared: &Dynamic) {
        if let Some(address) = address(shared) {
            self.0.entry(address).or_insert_with(|| shared.clone());
        }
    }

    /// Empties them, but for those that are `needed` and have no loop in them.
    pub(super) fn release(&mut self, limits: &ScriptLimits, needed: impl Fn(&Dynamic) -> bool) {
        for (_, mut shared) in self.0.drain() {
            if !(needed(&shared) && weigh(&shared, limits, Allowed::Anything).is_ok()) {
                let _old = shared.write_lock::<Dynamic>().map(|mut value| value.take());
            }
        }
    }
}

pub(super) fn is_same(one: &Dynamic, other: &Dynamic) -> bool {
    address(one) == address(other)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use mangle_core::prelude::*;
    use rhai::{Caches, Scope};

    use crate::sandbox::{Code, Frame, block};
    use crate::{ScriptPlugin, Scripts};

    #[derive(Schema)]
    #[mangle(plugins(ScriptPlugin))]
    struct Game;

    #[test]
    fn a_closure_that_holds_itself_is_freed() {
        let mut game = Registry::<Game>::default();
        let sandbox = game.with_world(|mut world| Scripts::sandbox(&mut world)).unwrap();
        let functions = &sandbox.compile("let f = 0; f = || [f, token];").unwrap();
        let (token, mut scope) = (Arc::new(()), Scope::new());
        scope.push("token", token.clone());
        let body = &block(functions.statements().iter().cloned());
        let caches = &mut Caches::new();
        let code = Code { body, functions, caches, scope: &mut scope, operations: 999 };
        assert!(sandbox.run(None, Frame::default(), code).result.is_ok());
        drop(scope);
        assert_eq!(Arc::strong_count(&token), 1);
    }
}
