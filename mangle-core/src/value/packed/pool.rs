//! Lets a second copy of a packed value share the first copy's long strings and blocks.

use std::collections::HashSet;
use std::convert::Infallible;
use std::sync::Arc;

use super::{number, tag};
use crate::value::Node;

#[derive(Default)]
pub(super) struct Pool {
    blocks: HashSet<Arc<[u8]>>,
    strings: HashSet<Arc<str>>,
}

impl Pool {
    pub(super) fn add(&mut self, value: Node<'_>) {
        let Node::Packed(&[tag, ref rest @ ..], store) = value else { return };
        let index = || number(&mut &*rest) as usize;
        match tag {
            tag::SHARED_STRING => _ = self.strings.insert(store.strings[index()].clone()),
            tag::LONG_LIST..=tag::LONG_STRUCT => {
                let blocks = &store.containers[index()].blocks;
                self.blocks.extend(blocks.iter().map(|block| block.bytes.clone()));
            }
            _ => {}
        }
        let Ok(()) = value.try_for_each_child::<Infallible>(|_, inner| {
            self.add(inner);
            Ok(())
        });
    }

    pub(super) fn block(&self, bytes: &[u8]) -> Arc<[u8]> {
        self.blocks.get(bytes).cloned().unwrap_or_else(|| bytes.into())
    }

    pub(super) fn string(&self, text: &str) -> Arc<str> {
        self.strings.get(text).cloned().unwrap_or_else(|| text.into())
    }
}
