//! Edits to which objects there are. Each changes the text, and loads the scene from it again.

use std::sync::Arc;

use mangle_core::prelude::*;
use mangle_core::tools::{SceneChange, SceneEdit};

use super::blanks::blank;
use super::history::Action;
use super::objects::{Renumbering, Target};
use super::{Editor, Error};

impl Editor<'_> {
    /// The types that a scene can hold, in the order of the schema.
    pub(crate) fn creatable_types(&mut self) -> Arc<[String]> {
        if let Some(known) = &self.state.creatable_types {
            return known.clone();
        }
        let names: Vec<_> = self.reflect(|reflect| {
            let is_fit = |name: &&str| *name != "EditedScene" && reflect.blank(name).is_ok();
            reflect.types().map(|(name, _)| name).filter(is_fit).map(str::to_owned).collect()
        });
        self.state.creatable_types.insert(names.into()).clone()
    }

    /// Adds an object with its type's defaults, and selects it. With no parent it is put at the
    /// [spawn point](Self::set_spawn_point).
    ///
    /// # Errors
    ///
    /// No scene can hold that type, the parent can't have children, or the game is playing.
    pub fn create(
        &mut self,
        type_name: &str,
        parent: Option<AnyHandle>,
    ) -> Result<AnyHandle, Error> {
        let (number, value) =
            (self.parent_number(parent)?, self.reflect(|it| blank(it, type_name))?);
        self.restructure(
            SceneEdit::Add { type_name, value: &value, parent: number },
            |editor, change| {
                editor.welcome(change, number.is_none());
            },
        )?;
        self.selected().ok_or(Error::NotInScene)
    }

    /// Includes the scene at this path among the assets, and selects its top objects. They are
    /// placed as [`create`](Self::create) would.
    ///
    /// # Errors
    ///
    /// The file doesn't load, or includes this one; or as for `create`.
    pub fn add_prefab(&mut self, path: &str, parent: Option<AnyHandle>) -> Result<(), Error> {
        let (parent, assets) = (self.parent_number(parent)?, self.assets().clone());
        let mut stamps = std::mem::take(&mut self.state.file.prefabs);
        let reader = &mut |path: &str| stamps.read(&assets, path).map_err(Into::into);
        let outcome =
            self.restructure(SceneEdit::Include { path, parent, reader }, |editor, change| {
                editor.welcome(change, parent.is_none());
            });
        self.state.file.prefabs = stamps;
        outcome
    }

    /// Copies objects with their children, and selects the copies.
    ///
    /// # Errors
    ///
    /// One is made by the game or is inside a prefab, or the game is playing.
    pub fn duplicate(&mut self, rows: &[AnyHandle]) -> Result<(), Error> {
        let objects = self.numbers(rows)?;
        self.restructure(SceneEdit::Duplicate(&objects), |editor, change| {
            editor.welcome(change, false)
        })
    }

    /// Removes objects with their children. Handles to them become dead.
    ///
    /// # Errors
    ///
    /// As for [`duplicate`](Self::duplicate).
    pub fn delete(&mut self, rows: &[AnyHandle]) -> Result<(), Error> {
        let objects = self.numbers(rows)?;
        self.restructure(SceneEdit::Remove(&objects), |_, _| ())
    }

    /// Gives objects another parent, or none. They stay where they are in the world.
    ///
    /// # Errors
    ///
    /// As for [`duplicate`](Self::duplicate), or one would be its own ancestor.
    pub fn reparent(&mut self, rows: &[AnyHandle], parent: Option<AnyHandle>) -> Result<(), Error> {
        let (objects, parent) = (self.numbers(rows)?, self.parent_number(parent)?);
        self.follow_parents();
        let before: Vec<_> = rows.iter().map(|&row| self.whereabouts(row)).collect();
        self.restructure(SceneEdit::Reparent { objects: &objects, parent }, |editor, change| {
            for (&object, whereabouts) in objects.iter().zip(before) {
                // One that was below another of them has only gone along.
                let moved = change.new_index(object).filter(|&it| {
                    editor.state.draft.parent(it) == parent.and_then(|it| change.new_index(it))
                });
                if let Some(object) = moved {
                    editor.return_to(editor.state.objects.row(Target::Object(object)), whereabouts);
                }
            }
        })
    }

    /// Names an object, or with `""` takes its name away. Handles to it follow.
    ///
    /// # Errors
    ///
    /// The name is taken or not allowed, or as for [`duplicate`](Self::duplicate).
    pub fn rename(&mut self, row: AnyHandle, name: &str) -> Result<(), Error> {
        let object = self.numbers(&[row])?[0];
        self.restructure(SceneEdit::Rename { object, name }, |_, _| ())
    }

    /// What `finish` sets is part of the same step.
    fn restructure(
        &mut self,
        edit: SceneEdit,
        finish: impl FnOnce(&mut Self, &SceneChange),
    ) -> Result<(), Error> {
        if self.state.play.is_some() {
            return Err(Error::Playing);
        }
        self.attach();
        self.commit_edit()?;
        let selected = self.selected_targets();
        let change = self.state.draft.edit(self.registry, &self.state.objects.rows, edit)?;
        if change.is_empty() {
            return Ok(());
        }
        if let Err(error) = self.publish(Renumbering::Done(&change)) {
            _ = self.take_back(&[Action::Structure(change)]);
            self.select_targets(&selected);
            return Err(error);
        }
        finish(self, &change);
        // An object that can't be moved is still worth having.
        let placed = self.end_gesture();
        let placed = self.report(placed).flatten();
        self.record([Action::Structure(change)].into_iter().chain(placed).collect(), selected);
        Ok(())
    }

    fn welcome(&mut self, change: &SceneChange, moves: bool) {
        let added: Vec<_> = change.added().iter().map(|&it| self.objects()[it]).collect();
        if moves {
            self.move_to_spawn_point(&added);
        }
        self.select(added);
    }

    fn numbers(&self, rows: &[AnyHandle]) -> Result<Vec<usize>, Error> {
        rows.iter().map(|&row| self.state.objects.number(row).ok_or(Error::NotInScene)).collect()
    }

    /// The row that holds the scene stands for its top.
    fn parent_number(&self, parent: Option<AnyHandle>) -> Result<Option<usize>, Error> {
        let parent = parent.filter(|&row| Some(row) != self.holder());
        Ok(self.numbers(parent.as_slice())?.pop())
    }
}
