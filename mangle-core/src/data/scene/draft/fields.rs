//! Writes changes to fields, and checks them by reading the new text back.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};

use super::group::patched;
use super::naming::NameError;
use super::notation::{HandleNamer, arguments_text, field_notation, quoted, sort_key};
use super::rewrite::{Rewriter, Scope};
use super::row::Layout;
use super::splice::Splices;
use super::syntax::Node;
use super::{FieldEdit, PendingEdit, SceneDraft};
use crate::data::catalogue::{Catalogue, NamedType};
use crate::data::reflect::build;
use crate::data::scene::parse::EntryKind;
use crate::file::error::FileError;
use crate::handle::{AnyHandle, RawHandle};
use crate::value::{Value, ValueError};

/// An object's current value and its wanted value, in scene notation.
struct Goal {
    object: usize,
    from: Value,
    to: Value,
    /// How much text to rewrite, as an index into [`Scope::ALL`].
    scope: usize,
}

impl PendingEdit<'_> {
    pub(super) fn set(&mut self, changes: &[FieldEdit]) -> Result<(), FileError> {
        let mut by_object = BTreeMap::<_, Vec<_>>::new();
        changes.iter().for_each(|change| by_object.entry(change.object).or_default().push(change));
        let (mut layouts, mut goals) = (HashMap::new(), Vec::new());
        for (object, changes) in by_object {
            self.draft.entry_of(object)?;
            let layout = layouts
                .entry(self.table(object))
                .or_insert_with(|| Layout::of(self.row_type(object)));
            goals.extend(self.goal(object, &changes, layout)?);
        }
        let numbers = self.name_targets(goals.iter().map(|goal| &goal.to))?;
        // Write and read back. An object that reads back wrong is retried with the next `Scope`.
        while !goals.is_empty() {
            let (splices, before) = (self.write(&goals, &numbers)?, self.draft.clone());
            let (text, patch) = splices.apply(before.text());
            self.draft.set_text(&text)?;
            let mut is_right = true;
            for goal in &mut goals {
                if let Err(error) = self.verify(goal, &layouts[&self.table(goal.object)]) {
                    (goal.scope, is_right) = (goal.scope + 1, false);
                    Scope::ALL.get(goal.scope).ok_or(error)?;
                }
            }
            if is_right {
                self.change.patches.push(patch);
                break;
            }
            self.draft = before;
        }
        Ok(())
    }

    fn goal(
        &self,
        object: usize,
        changes: &[&FieldEdit],
        layout: &Layout,
    ) -> Result<Option<Goal>, FileError> {
        let (ty, from) = (self.row_type(object), self.read(object)?);
        let mut to = from.clone();
        for change in changes {
            let locate = |error: ValueError| self.draft.error_at(object, error);
            let field = ty.field(change.field).map_err(locate)?;
            let notation = |value: &Value| {
                let mut value = value.clone();
                value.map_handles(|row| self.live_or_dead(row));
                let built = build(ty.codecs[field], &value).map_err(locate)?;
                field_notation(ty.codecs[field], &*built).ok_or_else(|| {
                    self.draft.error_at(object, format_args!("`{}` can't be written", change.field))
                })
            };
            let (old, new) = (notation(change.old)?, notation(change.new)?);
            to[field] = Some(patched(to[field].as_ref().unwrap_or(&old), &old, &new));
        }
        let changed = layout.assemble(&from).zip(layout.assemble(&to)).filter(|it| it.0 != it.1);
        Ok(changed.map(|(from, to)| Goal { object, from, to, scope: 0 }))
    }

    /// Replaces a handle with the dead handle if its row is neither in the registry nor in the
    /// scene.
    fn live_or_dead(&self, row: AnyHandle) -> AnyHandle {
        let is_known =
            || self.known_rows.get_or_init(|| self.rows.iter().copied().collect()).contains(&row);
        let is_dead = row == AnyHandle::default() || !self.registry.contains(row) && !is_known();
        if is_dead { AnyHandle::default() } else { row }
    }

    fn verify(&self, goal: &Goal, layout: &Layout) -> Result<(), FileError> {
        let actual = layout.assemble(&self.read(goal.object)?);
        if actual.is_some_and(|actual| sort_key(&actual, true) == sort_key(&goal.to, true)) {
            return Ok(());
        }
        let name = &self.row_type(goal.object).name;
        let cause =
            format_args!("a `{name}` reads this in a way of its own, so edit it in the file");
        Err(self.draft.error_at(goal.object, cause))
    }

    fn write(
        &self,
        goals: &[Goal],
        numbers: &HashMap<RawHandle, usize>,
    ) -> Result<Splices, FileError> {
        let (draft, mut splices) = (&self.draft, Splices::default());
        let namer = |handle| draft.handle_name(numbers, handle);
        let (mut overrides, mut written) = (BTreeMap::<_, Vec<_>>::new(), HashMap::new());
        for (index, entry) in draft.file().entries.iter().enumerate() {
            let EntryKind::Include(include) = &entry.kind else { continue };
            for (key, span) in &include.overrides {
                written.insert((index, &*key.text), span.start);
            }
        }
        for goal in goals {
            let entry = draft.entry_of(goal.object)?;
            let added = draft.rewrite(goal, entry, &written, &namer, &mut splices);
            if let Some(added) = added.map_err(|cause| draft.error_at(goal.object, cause))? {
                overrides.entry(entry).or_default().push(added);
            }
        }
        for (entry, added) in overrides {
            draft.add_to_field(entry, "overrides", ["{", "}"], added, &mut splices);
        }
        Ok(splices)
    }

    /// Deserializes an object from the text, and returns each field in scene notation.
    fn read(&self, object: usize) -> Result<Vec<Option<Value>>, FileError> {
        Ok(self.notations(self.table(object), &*self.row_reader().read(object, |_, _| ())?))
    }

    pub(super) fn notations(&self, table: usize, row: &dyn Any) -> Vec<Option<Value>> {
        let state = &self.registry.state;
        let codecs = Catalogue::of(state).rows[table].codecs.iter().enumerate();
        codecs
            .map(|(field, &codec)| field_notation(codec, state.tables[table].field_of(row, field)))
            .collect()
    }

    fn table(&self, object: usize) -> usize {
        self.rows[object].raw.table()
    }

    fn row_type(&self, object: usize) -> &NamedType {
        &Catalogue::of(&self.registry.state).rows[self.table(object)]
    }
}

impl SceneDraft {
    /// Adds the splices for one goal, or returns the text of a new override if the goal needs one.
    /// `index` is the object's entry. `overrides` maps `(include's entry, object's name)` to the
    /// offset of an existing override.
    fn rewrite(
        &self,
        goal: &Goal,
        index: usize,
        overrides: &HashMap<(usize, &str), usize>,
        namer: HandleNamer,
        splices: &mut Splices,
    ) -> Result<Option<String>, NameError> {
        let (entry, Goal { object, from, to, scope }) = (&self.file().entries[index], goal);
        let mut rewriter =
            Rewriter { scope: Scope::ALL[*scope], is_override: false, namer, splices };
        if !matches!(entry.kind, EntryKind::Include(_)) {
            let node = Node::at(self.text(), entry.span.start);
            return rewriter.object(node, from, to).map(|()| None);
        }
        let name = self
            .expanded()
            .name_in_include(&self.expanded().objects[*object])
            .ok_or_else(|| NameError::UnnamedOverride { prefab: self.prefab_name(*object) })?;
        rewriter.is_override = true;
        match overrides.get(&(index, &*name)) {
            Some(&start) => rewriter.object(Node::at(self.text(), start), from, to).map(|()| None),
            None => {
                let arguments = arguments_text(&rewriter.difference(from, to), namer)?;
                Ok(Some(format!("{}: {arguments}", quoted(&name))))
            }
        }
    }
}
