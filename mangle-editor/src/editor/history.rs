//! Undo and redo.

use mangle_core::Value;
use mangle_core::tools::SceneChange;

use super::fields::Place;
use super::objects::{Objects, Renumbering, Target};
use super::{Editor, Error};

#[derive(Default)]
pub(super) struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// Numbers the texts that the scene has had. The one that was opened is 0.
    versions: u64,
}

struct Step {
    actions: Vec<Action>,
    selected_before: Vec<Target>,
    selected_after: Vec<Target>,
    /// The text's, after this step.
    version: u64,
}

pub(super) enum Action {
    Fields { edits: Vec<FieldRecord>, text: Option<SceneChange> },
    Structure(SceneChange),
}

pub(super) struct FieldRecord {
    row: Option<Target>,
    name: String,
    old: Kept,
    new: Kept,
}

impl FieldRecord {
    pub(super) fn new(place: Place, old: Value, new: Value, objects: &Objects) -> Self {
        let [old, new] = [old, new].map(|value| Kept::new(value, objects));
        Self { row: place.row.map(|row| objects.target(row)), name: place.name, old, new }
    }
}

/// A value, with what its handles stood for.
struct Kept(Value, Vec<Target>);

impl Kept {
    fn new(mut value: Value, objects: &Objects) -> Self {
        let mut targets = Vec::new();
        value.map_handles(|handle| {
            targets.push(objects.target(handle));
            handle
        });
        Self(value, targets)
    }

    fn revive(&self, objects: &Objects) -> Value {
        let (mut value, mut targets) = (self.0.clone(), self.1.iter());
        value.map_handles(|handle| targets.next().map_or(handle, |&it| objects.row(it)));
        value
    }
}

impl History {
    pub(super) fn version(&self) -> u64 {
        self.done.last().map_or(0, |step| step.version)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Back,
    Forward,
}

impl Editor<'_> {
    /// Whether there is an edit to undo. The game's play has a history of its own.
    pub fn can_undo(&self) -> bool {
        self.is_in_gesture() || !self.state.history.done.is_empty()
    }

    /// Whether an edit has been undone, and none made since.
    pub fn can_redo(&self) -> bool {
        !self.state.history.undone.is_empty()
    }

    /// Takes back the last edit, if there is one.
    ///
    /// # Errors
    ///
    /// As for [`commit_edit`](Self::commit_edit), or the scene didn't load.
    pub fn undo(&mut self) -> Result<(), Error> {
        self.commit_edit()?;
        let Some(step) = self.state.history.done.pop() else { return Ok(()) };
        let outcome = self.take_back(&step.actions);
        self.select_targets(&step.selected_before);
        self.state.history.undone.push(step);
        outcome
    }

    /// Makes the last edit that was undone again, if there is one.
    ///
    /// # Errors
    ///
    /// As for [`undo`](Self::undo).
    pub fn redo(&mut self) -> Result<(), Error> {
        self.commit_edit()?;
        let Some(step) = self.state.history.undone.pop() else { return Ok(()) };
        let outcome = self.replay(step.actions.iter(), Direction::Forward);
        self.select_targets(&step.selected_after);
        self.state.history.done.push(step);
        outcome
    }

    pub(super) fn record(&mut self, actions: Vec<Action>, selected_before: Vec<Target>) {
        if actions.is_empty() {
            return;
        }
        let selected_after = self.selected_targets();
        let history = &mut self.state.history;
        let mut version = history.version();
        if actions.iter().any(|action| !matches!(action, Action::Fields { text: None, .. })) {
            history.versions += 1;
            version = history.versions;
        }
        history.undone.clear();
        history.done.push(Step { actions, selected_before, selected_after, version });
    }

    pub(super) fn take_back(&mut self, actions: &[Action]) -> Result<(), Error> {
        self.replay(actions.iter().rev(), Direction::Back)
    }

    pub(super) fn selected_targets(&self) -> Vec<Target> {
        self.selection().iter().map(|&row| self.state.objects.target(row)).collect()
    }

    pub(super) fn select_targets(&mut self, targets: &[Target]) {
        let rows: Vec<_> = targets.iter().map(|&it| self.state.objects.row(it)).collect();
        if rows != self.selection() {
            self.select(rows);
        }
    }

    /// It goes on after an error, so that the text stays in step with the history.
    fn replay<'s>(
        &mut self,
        actions: impl Iterator<Item = &'s Action>,
        direction: Direction,
    ) -> Result<(), Error> {
        let is_back = direction == Direction::Back;
        let mut outcome = Ok(());
        for action in actions {
            if let Action::Fields { text: Some(change), .. } | Action::Structure(change) = action {
                let draft = &mut self.state.draft;
                if is_back { draft.undo(change) } else { draft.redo(change) }?;
                self.state.objects.is_unpublished = true;
            }
            match action {
                Action::Fields { edits, .. } => self.set_fields(edits, direction),
                Action::Structure(change) => {
                    let moved = if is_back { Renumbering::Undone } else { Renumbering::Done };
                    outcome = outcome.and(self.publish(moved(change)));
                }
            }
        }
        outcome
    }

    fn set_fields(&mut self, edits: &[FieldRecord], direction: Direction) {
        let objects = &self.state.objects;
        let revive = |edit: &FieldRecord| {
            let place = Place { row: edit.row.map(|it| objects.row(it)), name: edit.name.clone() };
            let kept = if direction == Direction::Back { &edit.old } else { &edit.new };
            (place, kept.revive(objects))
        };
        let mut values: Vec<_> = edits.iter().map(revive).collect();
        // Extra data may have been set both whole and by a field.
        if direction == Direction::Back {
            values.reverse();
        }
        self.write_all(values.iter().map(|(place, value)| (place, value)));
    }
}
