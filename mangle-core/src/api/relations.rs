//! The methods for parents and children, which the registry and the contexts share.

use crate::handle::RawHandle;
use crate::run::state::State;
use crate::storage::relations::RelationError;

/// The parent and child methods. The type needs a `state()` whose result lives for `$life`.
macro_rules! relation_methods {
    ($life:lifetime) => {
        /// Immediately makes `child` the last child of `parent`, replacing any earlier parent. When
        /// a row is dropped, so are its children. Either row may still be queued for appending.
        ///
        /// # Errors
        ///
        /// A handle is dead, or `parent` is `child` or one of its descendants. Nothing changes.
        pub fn set_parent(
            &mut self,
            child: impl Into<AnyHandle>,
            parent: impl Into<AnyHandle>,
        ) -> Result<(), crate::storage::relations::RelationError> {
            self.state().set_parent(child.into().raw, parent.into().raw)
        }

        /// Unlinks a row from its parent, and returns the parent. The row keeps its own children.
        pub fn remove_parent(&mut self, child: impl Into<AnyHandle>) -> Option<AnyHandle> {
            let parent = self.state().remove_parent(child.into().raw);
            parent.map(|parent| self.state().any_handle(parent))
        }

        /// A row's parent, as set by [`set_parent`](Self::set_parent).
        #[inline]
        pub fn parent(&self, child: impl Into<AnyHandle>) -> Option<AnyHandle> {
            let parent = self.state().relations.borrow().parent(child.into().raw);
            parent.map(|parent| self.state().any_handle(parent))
        }

        /// A row's children, in the order they were linked.
        pub fn children(&self, parent: impl Into<AnyHandle>) -> Relatives<$life> {
            Relatives::new(self.state(), Order::Children, parent.into())
        }

        /// A row's parent, grandparent, and so on.
        pub fn ancestors(&self, child: impl Into<AnyHandle>) -> Relatives<$life> {
            Relatives::new(self.state(), Order::Ancestors, child.into())
        }

        /// A row's children, each followed by its own descendants.
        pub fn descendants(&self, parent: impl Into<AnyHandle>) -> Relatives<$life> {
            Relatives::new(self.state(), Order::Descendants { depth: 1 }, parent.into())
        }

        /// Every row that has children, in the order of their [`rank`](crate::AnyHandle::rank).
        #[inline]
        pub fn parents(&self) -> Relatives<$life> {
            Relatives::new(self.state(), Order::Parents, AnyHandle::default())
        }
    };
}

impl State {
    pub(crate) fn set_parent(
        &self,
        child: RawHandle,
        parent: RawHandle,
    ) -> Result<(), RelationError> {
        match (self.is_alive(child), self.is_alive(parent)) {
            (false, _) => Err(RelationError::DeadChild),
            (_, false) => Err(RelationError::DeadParent),
            _ => {
                self.snapshot_row_walks();
                self.relations.borrow_mut().link(child, parent)
            }
        }
    }

    pub(crate) fn remove_parent(&self, child: RawHandle) -> Option<RawHandle> {
        self.snapshot_row_walks();
        self.relations.borrow_mut().remove_parent(child)
    }

    /// Unlinks a row that is being dropped, and queues its children for dropping.
    pub(crate) fn drop_children_deferred(&self, row: RawHandle) {
        self.relations.borrow_mut().forget(row, |child| {
            self.drop_deferred(self.any_handle(child));
        });
    }
}
