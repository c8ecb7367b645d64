//! A safe, read-only cursor, for the `inspect` module.
#![expect(unsafe_code, reason = "wraps the cursor's unsafe methods")]

use std::any::Any;
use std::ops::Range;

use super::cursor::{Cursor, ShapeFilter, WalkMode};
use super::node::Node;
use crate::api::any_registry::AnyRegistry;
use crate::handle::AnyHandle;
use crate::model::shape::Shape;
use crate::plan::bind::Binding;
use crate::run::bound_system::BoundSystem;

/// A position on a row or a part. The registry is borrowed, so the cursor's pointers stay valid.
#[derive(Clone)]
pub(crate) struct ReadCursor<'a> {
    pub(crate) registry: &'a AnyRegistry,
    cursor: Cursor,
}

/// Selects every structure.
impl ShapeFilter for [Shape] {
    fn matches(&self, shape: usize) -> bool {
        self[shape].can_match()
    }

    fn descends(&self, _: usize) -> bool {
        true
    }
}

impl<'a> ReadCursor<'a> {
    /// A cursor before the first of `rows`. Call [`next_row`](Self::next_row) before reading.
    pub(crate) fn new(registry: &'a AnyRegistry, table: usize, rows: Range<usize>) -> Self {
        assert!(rows.end <= registry.state.tables[table].len());
        let mut cursor = Cursor::default();
        let mode = WalkMode { one_by_one: true, ..WalkMode::default() };
        cursor.start(&registry.state, mode, table, rows);
        Self { registry, cursor }
    }

    pub(crate) fn next_row(&mut self) -> Option<()> {
        self.cursor.frames.clear();
        // SAFETY: `new` checked that the rows exist.
        unsafe { self.cursor.push_next_row() }
    }

    /// Moves to the current row's next part whose shape matches.
    pub(crate) fn next_part(&mut self, bindings: &[Binding]) -> Option<()> {
        // SAFETY: the row exists, and the borrow of the registry allows reading it.
        unsafe { self.cursor.advance_within(1, bindings, &self.registry.state.cursors) }.map(drop)
    }

    /// Moves into the current value's child with this index, if it exists: a container's element,
    /// or else what `Shape::edges[child]` leads to.
    pub(crate) fn enter(&mut self, child: usize) -> Option<()> {
        let (depth, shape) = (self.cursor.depth() - 1, self.shape());
        self.cursor.frames[depth].next = child;
        let to = self.cursor.select_next_child(depth, shape)?;
        // SAFETY: the frames are valid, and the selected child has the shape `to`.
        unsafe { self.cursor.selected_child(depth).map(|value| self.cursor.push(to, value)) }
    }

    /// A cursor on each part that the current value owns directly.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Self> + use<'a> {
        let (mut owner, depth, state) = (self.clone(), self.cursor.depth(), &self.registry.state);
        // SAFETY: the row exists, and the borrow of the registry allows reading it.
        std::iter::from_fn(move || unsafe {
            owner.cursor.advance_within(depth, state.model.shapes, &state.cursors)?;
            let part = owner.clone();
            owner.cursor.leave(&state.cursors);
            Some(part)
        })
    }

    pub(crate) fn row(&self) -> AnyHandle {
        self.registry.state.tables[self.cursor.table].handle(self.cursor.row)
    }

    pub(crate) fn shape_index(&self) -> usize {
        self.cursor.part().unwrap_or(self.cursor.table)
    }

    pub(crate) fn shape(&self) -> &'static Shape {
        self.node().shape
    }

    /// The shape of each enclosing value, from the row inwards, and the child index taken in it.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (&'static Shape, usize)> {
        let cursor = &self.cursor;
        (0..cursor.depth() - 1)
            .map(|depth| (cursor.node(depth).shape, cursor.frames[depth].next - 1))
    }

    /// The shape and binding of the nearest owner that has a value for an `#[owner]` entry.
    pub(crate) fn owner(
        &self,
        system: &BoundSystem,
        entry: usize,
    ) -> Option<(&'static Shape, Binding)> {
        // SAFETY: the frames are valid, and the borrow of the registry allows reading the row.
        unsafe { self.cursor.find_owner(system, entry) }.map(|(_, shape, binding)| (shape, binding))
    }

    /// Whether an `Option` field holds a value. Gives `None` for a field of any other type.
    pub(crate) fn is_some(&self, index: usize) -> Option<bool> {
        let field = &self.shape().fields[index];
        // SAFETY: the field belongs to the current value, which may be read.
        let payload = || unsafe { field.payload_in(self.node().field(field, index)) };
        field.open_option.map(|_| payload().is_some())
    }

    /// A field of the current value, with any alias unwrapped.
    pub(crate) fn field(&self, index: usize) -> &'a dyn Any {
        let field = &self.shape().fields[index];
        // SAFETY: the field belongs to the current value, which may be read for `'a`.
        unsafe { &*(field.as_any)(self.node().field(field, index)) }
    }

    fn node(&self) -> Node {
        self.cursor.node(self.cursor.depth() - 1)
    }
}
