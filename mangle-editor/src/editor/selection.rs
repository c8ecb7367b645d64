//! Which rows are selected.

use mangle_core::prelude::*;

use super::Editor;

#[derive(Default)]
pub(super) struct Selection {
    pub(super) rows: Vec<AnyHandle>,
    part: Option<String>,
}

impl Editor<'_> {
    /// The selected rows, in the order that they were chosen.
    pub fn selection(&self) -> &[AnyHandle] {
        &self.state.selection.rows
    }

    /// Selects these rows and no others.
    pub fn select(&mut self, rows: impl IntoIterator<Item = AnyHandle>) {
        let mut seen = std::collections::HashSet::new();
        let is_new = |&row: &AnyHandle| self.registry.contains(row) && seen.insert(row);
        self.state.selection =
            Selection { rows: rows.into_iter().filter(is_new).collect(), part: None };
    }

    /// The row that was chosen last, which the panels show.
    pub(crate) fn selected(&self) -> Option<AnyHandle> {
        self.selection().last().copied()
    }

    pub(crate) fn toggle_selected(&mut self, row: AnyHandle) {
        let mut rows = self.selection().to_vec();
        if rows.extract_if(.., |it| *it == row).count() == 0 {
            rows.push(row);
        }
        self.select(rows);
    }

    /// The path to a part of the selected row, if that was chosen.
    pub(crate) fn part(&self) -> Option<&str> {
        self.state.selection.part.as_deref().filter(|_| !self.selection().is_empty())
    }

    pub(crate) fn select_part(&mut self, row: AnyHandle, path: impl Into<String>) {
        self.select([row]);
        self.state.selection.part = Some(path.into());
    }
}
