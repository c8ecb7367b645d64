//! Edits to fields. They show at once, and become one step of the history when the gesture ends.

use std::collections::HashSet;

use mangle_core::prelude::*;
use mangle_core::tools::{FieldEdit, SceneEdit};
use mangle_core::{Field, Identity, Reflect, Value, ValueError};

use super::history::{Action, FieldRecord};
use super::previews::Previews;
use super::{Editor, Error};

/// A field of a row, or with no row some extra data.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub(super) row: Option<AnyHandle>,
    pub(super) name: String,
}

impl Place {
    fn read(&self, reflect: &Reflect) -> Result<Value, ValueError> {
        match self.row {
            Some(row) => reflect.field(row, &self.name),
            None => reflect.extra(&self.name),
        }
    }

    pub(super) fn write(&self, reflect: &mut Reflect, value: &Value) -> Result<(), ValueError> {
        match self.row {
            Some(row) => reflect.set_field(row, &self.name, value),
            None => reflect.set_extra(&self.name, value),
        }
    }
}

/// What has been touched since the last commit, and what it held before.
#[derive(Default)]
pub(super) struct Gesture {
    before: Vec<(Place, Value)>,
    touched: HashSet<Place>,
}

impl Editor<'_> {
    /// The value of a row's field.
    ///
    /// # Errors
    ///
    /// The row is gone, it has no such field, or the field's type lacks `Serialize`.
    pub fn field(&mut self, row: AnyHandle, name: &str) -> Result<Value, Error> {
        Ok(self.reflect(|reflect| reflect.field(row, name))?)
    }

    /// Sets a row's field. All that is set before the next [`commit_edit`](Self::commit_edit) is one edit.
    ///
    /// # Errors
    ///
    /// As for [`field`](Self::field), or the value doesn't fit.
    pub fn set_field(&mut self, row: AnyHandle, name: &str, value: &Value) -> Result<(), Error> {
        self.set(Place { row: Some(row), name: name.to_owned() }, value)
    }

    /// Like [`set_field`](Self::set_field), for extra data. No scene holds that, so it isn't saved.
    ///
    /// # Errors
    ///
    /// Not exactly one has that name, or the value doesn't fit.
    pub fn set_extra(&mut self, name: &str, value: &Value) -> Result<(), Error> {
        self.set(Place { row: None, name: name.to_owned() }, value)
    }

    /// Like [`set_field`](Self::set_field), for the row's field of type `T`. Gives `None` if it has
    /// none, or `T` lacks `Serialize`.
    pub fn change<T: Identity<Value = T>, U>(
        &mut self,
        row: AnyHandle,
        change: impl FnOnce(&mut T) -> U,
    ) -> Option<U> {
        let name = self.field_name::<T>(row)?;
        self.touch(&Place { row: Some(row), name }).ok()?;
        self.world(|world| world.find::<&mut T>(row).map(change))
    }

    /// Changes a field only to be looked at. Play loads the scene again first.
    pub(crate) fn preview<T: Identity<Value = T>>(
        &mut self,
        row: AnyHandle,
        change: impl FnOnce(&mut T),
    ) {
        // It would be taken for a part of the edit.
        if self.is_in_gesture() {
            return;
        }
        self.world(|world| world.find::<&mut T>(row).map(change));
        self.state.objects.is_unpublished |= self.state.play.is_none();
        self.state.revision += 1;
    }

    pub(crate) fn field_names(&mut self, type_name: &str) -> Vec<String> {
        self.reflect(|reflect| {
            reflect.field_names(type_name).into_iter().flatten().map(str::to_owned).collect()
        })
    }

    /// Whether any type of row has a field that is a `T`, or stands in for one.
    pub(crate) fn is_in_schema<T: Identity>(&self) -> bool {
        self.registry.row_counts().any(|(shape, _)| shape.fields().iter().any(holds::<T>))
    }

    /// That of the row's own field that is a `T`, or stands in for one.
    pub(crate) fn field_name<T: Identity>(&mut self, row: AnyHandle) -> Option<String> {
        let fields = self.shape_of(row)?.fields();
        let position = fields.iter().position(holds::<T>)?;
        self.reflect(|reflect| {
            Some(reflect.field_names(reflect.type_of(row)?).ok()?.nth(position)?.to_owned())
        })
    }

    /// Ends a gesture: what it changed is written into the scene, as one step to undo. The panels
    /// call this when the button goes up, and every other kind of edit calls it first.
    ///
    /// # Errors
    ///
    /// The scene can't say it, as when the type refuses the value. The gesture has been taken back.
    pub fn commit_edit(&mut self) -> Result<(), Error> {
        let action = self.end_gesture()?;
        let selection = self.selected_targets();
        self.record(action.into_iter().collect(), selection);
        Ok(())
    }

    /// Takes back what has been set since the last [`commit_edit`](Self::commit_edit).
    pub fn cancel_edit(&mut self) {
        let before = std::mem::take(&mut self.state.gesture).before;
        self.write_all(before.iter().rev().map(|(place, value)| (place, value)));
    }

    /// Whether there is something to commit or cancel.
    pub(crate) fn is_in_gesture(&self) -> bool {
        !self.state.gesture.before.is_empty()
    }

    pub(super) fn end_gesture(&mut self) -> Result<Option<Action>, Error> {
        let before = std::mem::take(&mut self.state.gesture).before;
        if before.is_empty() {
            return Ok(None);
        }
        let changed: Vec<_> = self.reflect(|reflect| {
            let compare = |(place, old): (Place, Value)| {
                let new = place.read(reflect).ok().filter(|new| *new != old)?;
                Some((place, old, new))
            };
            before.into_iter().filter_map(compare).collect()
        });
        if changed.is_empty() {
            return Ok(None);
        }
        let state = &mut self.state;
        let written: Vec<_> = (changed.iter().filter(|_| state.play.is_none()))
            .filter_map(|(place, old, new)| {
                let object = state.objects.number(place.row?)?;
                Some((object, &*place.name, [old, new].map(without_owners)))
            })
            .collect();
        let written: Vec<_> = (written.iter())
            .map(|&(object, field, [ref old, ref new])| FieldEdit { object, field, old, new })
            .collect();
        let text = (!written.is_empty()).then(|| {
            state.draft.edit(self.registry, &state.objects.rows, SceneEdit::Set(&written))
        });
        let text = text.transpose().inspect_err(|_| {
            self.write_all(changed.iter().rev().map(|(place, old, _)| (place, old)));
        })?;
        let text = text.filter(|text| !text.is_empty());
        self.state.objects.is_unpublished |= text.is_some();
        let edit = |(place, old, new)| FieldRecord::new(place, old, new, &self.state.objects);
        Ok(Some(Action::Fields { edits: changed.into_iter().map(edit).collect(), text }))
    }

    /// A row that the game has dropped meanwhile is passed over.
    pub(super) fn write_all<'v>(&mut self, values: impl Iterator<Item = (&'v Place, &'v Value)>) {
        self.reflect(|reflect| values.for_each(|(place, value)| _ = place.write(reflect, value)));
        self.state.revision += 1;
        self.follow_parents();
    }

    fn set(&mut self, place: Place, value: &Value) -> Result<(), Error> {
        self.touch(&place)?;
        let previews = place.row.map(|row| Previews::of(self, row));
        self.reflect(|reflect| place.write(reflect, value))?;
        previews.into_iter().for_each(|previews| previews.put_back(self));
        Ok(())
    }

    fn touch(&mut self, place: &Place) -> Result<(), ValueError> {
        self.state.revision += 1;
        if !self.state.gesture.touched.contains(place) {
            let value = self.reflect(|reflect| place.read(reflect))?;
            self.state.gesture.touched.insert(place.clone());
            self.state.gesture.before.push((place.clone(), value));
        }
        Ok(())
    }
}

/// Whether a field is a `T`, or an `Option` of one.
pub(crate) fn holds<T: Identity>(field: &Field) -> bool {
    field.is::<T>() || field.is::<Option<T>>()
}

/// A transform notes where its owner is, which no scene should say.
fn without_owners(value: &Value) -> Value {
    let is_placement = |owner: &Value| match owner {
        Value::Option(Some(inner)) => inner.get("x_axis").is_some(),
        _ => false,
    };
    let mut value = value.clone();
    let mut waiting = vec![&mut value];
    while let Some(inner) = waiting.pop() {
        if ["position", "rotation", "scale", "inherits"]
            .iter()
            .all(|name| inner.get(name).is_some())
            && inner.get("owner").is_some_and(is_placement)
        {
            inner.remove("owner");
        }
        match inner {
            Value::Option(held) | Value::Variant(_, held) => waiting.extend(held.as_deref_mut()),
            Value::List(items) => waiting.extend(items),
            Value::Map(entries) => waiting.extend(entries.iter_mut().map(|entry| &mut entry.1)),
            Value::Struct(fields) => waiting.extend(fields.iter_mut().map(|field| &mut field.1)),
            _ => {}
        }
    }
    value
}
