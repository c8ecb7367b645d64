//! Writes a new object.

use super::PendingEdit;
use super::group::{Brackets, Group, Key};
use super::notation::{self, UNKNOWN, arguments_text, quoted};
use super::row::Layout;
use crate::data::catalogue::Catalogue;
use crate::data::reflect::build;
use crate::data::scene::row_reader::read_row;
use crate::data::scene::type_names::TypeNames;
use crate::file::error::FileError;
use crate::handle::AnyHandle;
use crate::value::Value;

impl PendingEdit<'_> {
    pub(super) fn add(
        &mut self,
        type_name: &str,
        value: &Value,
        parent: Option<usize>,
    ) -> Result<(), FileError> {
        let state = &self.registry.state;
        let table =
            Catalogue::of(state).table(type_name).map_err(|error| self.draft.error(error))?;
        let ty = &Catalogue::of(state).rows[table];
        let row = build(ty.vtable.codec, value).map_err(|it| self.draft.error(it))?;
        let fields = self.notations(table, &*row);
        let typed = Layout::of(ty).assemble(&fields);
        let notation = refine(value, typed.as_ref());
        let numbers = self.name_targets([&notation].into_iter())?;

        let (draft, word) = (&self.draft, state.tables[table].shape.name());
        let text_of = |notation: &Value| {
            let arguments = arguments_text(notation, &|handle| draft.handle_name(&numbers, handle));
            arguments.map(|arguments| format!("{word}{arguments}")).map_err(|it| draft.error(it))
        };
        let named = |name: &str| {
            let object = draft.expanded().names.get("", name);
            object.map_or(AnyHandle::default(), |object| self.rows[object])
        };
        let read = |text: &str| read_row(ty, text, &|name, _| Ok((named(name), "")));
        let reads_back = |notation: &Value| {
            let row = text_of(notation).ok().and_then(|text| read(&text).ok());
            row.is_some_and(|row| self.notations(table, &*row) == fields)
        };
        let mut text = text_of(&pruned(notation, typed.as_ref(), &reads_back))?;
        read(&text)
            .map_err(|(_, cause)| draft.error(format_args!("no scene can hold {text}: {cause}")))?;
        let mut types = TypeNames::new(&Catalogue::of(state).rows);
        if types.find(word) != Ok(table) {
            text = format!("(type: {}, object: {text})", quoted(&types.spell(table)));
        }
        self.append(text, 1, parent)
    }
}

/// Converts the caller's `value` to scene notation (see `notation.rs`). `typed` is the notation of
/// the row that was built from `value`, and shows how the type spells each field. The result has
/// only the fields of `value`, each copied from `typed`, or guessed where `typed` lacks it.
fn refine(value: &Value, typed: Option<&Value>) -> Value {
    match (value, typed, typed.and_then(Group::of)) {
        (Value::Struct(fields), Some(typed), Some(Group { brackets: Brackets::Fields, .. })) => {
            let fields =
                fields.iter().map(|(name, it)| (name.clone(), refine(it, typed.get(name))));
            Value::Struct(fields.collect())
        }
        (Value::List(items), _, Some(group)) if group.items.len() == items.len() => {
            let pairs = group.items.iter().zip(items);
            group.with_items(pairs.map(|(&(key, typed), item)| (key, refine(item, Some(typed)))))
        }
        (_, Some(typed), _) if *typed != UNKNOWN => typed.clone(),
        _ => notation::of_untyped(value),
    }
}

/// Drops the fields of `value` that needn't be written, in nested structs too: a field goes if
/// `is_right` accepts the value without it. `typed` is the notation of the whole row. A field that
/// `typed` lacks can't be checked by reading it back, and so stays.
fn pruned(mut value: Value, typed: Option<&Value>, is_right: &dyn Fn(&Value) -> bool) -> Value {
    for (key, typed) in typed.and_then(Group::of).into_iter().flat_map(|it| it.items).rev() {
        let Key::Field(name) = key else { break };
        let mut without = value.clone();
        let Some(field) = without.remove(name) else { continue };
        let with = |field: &Value| {
            let mut copy = value.clone();
            copy.insert(name, field.clone());
            copy
        };
        value = match is_right(&without) {
            true => without,
            false => with(&pruned(field, Some(typed), &|field| is_right(&with(field)))),
        };
    }
    value
}
