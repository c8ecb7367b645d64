//! Which rows hang from which.

use crate::handle::RawHandle;
use crate::run::state::State;
use crate::storage::relations::RelationError;

/// For a type that can reach the state for `$life`.
macro_rules! relation_methods {
    ($life:lifetime, |$this:ident| $state:expr) => {
        /// Makes `child` the last child of `parent`, at once, in place of any parent it had. When a
        /// row is dropped, so are its children. Either row may still be waiting for the flush.
        ///
        /// # Errors
        ///
        /// A handle is dead, or `parent` is `child` or one of its descendants. Nothing changes.
        pub fn set_parent(
            &mut self,
            child: impl Into<AnyHandle>,
            parent: impl Into<AnyHandle>,
        ) -> Result<(), crate::storage::relations::RelationError> {
            let $this = self;
            $state.set_parent(child.into().raw, parent.into().raw)
        }

        /// Frees a row from its parent, and returns that. It keeps its own children.
        pub fn remove_parent(&mut self, child: impl Into<AnyHandle>) -> Option<AnyHandle> {
            let $this = self;
            let parent = $state.remove_parent(child.into().raw);
            parent.map(|parent| $state.any_handle(parent))
        }

        /// The row that [`set_parent`](Self::set_parent) gave this one.
        #[inline]
        pub fn parent(&self, child: impl Into<AnyHandle>) -> Option<AnyHandle> {
            let $this = self;
            let parent = $state.relations.borrow().parent(child.into().raw);
            parent.map(|parent| $state.any_handle(parent))
        }

        /// A row's children, in the order they were given to it.
        pub fn children(
            &self,
            parent: impl Into<AnyHandle>,
        ) -> crate::api::relatives::Relatives<$life> {
            let $this = self;
            crate::api::relatives::Relatives::children(&$state, parent.into().raw)
        }

        /// A row's parent, then that one's, and so on.
        pub fn ancestors(
            &self,
            child: impl Into<AnyHandle>,
        ) -> crate::api::relatives::Relatives<$life> {
            let $this = self;
            crate::api::relatives::Relatives::ancestors(&$state, child.into().raw)
        }

        /// A row's children, each followed by its own descendants.
        pub fn descendants(
            &self,
            parent: impl Into<AnyHandle>,
        ) -> crate::api::relatives::Relatives<$life> {
            let $this = self;
            crate::api::relatives::Relatives::descendants(&$state, parent.into().raw)
        }

        /// Every row that has children, in the order of their [`rank`](crate::AnyHandle::rank).
        #[inline]
        pub fn parents(&self) -> crate::api::relatives::Relatives<$life> {
            let $this = self;
            crate::api::relatives::Relatives::parents(&$state)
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

    /// Queues the children of a row that is going.
    pub(crate) fn drop_children_deferred(&self, row: RawHandle) {
        self.relations.borrow_mut().forget(row, |child| {
            self.drop_deferred(self.any_handle(child));
        });
    }
}
