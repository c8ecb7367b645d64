//! Writes a new object.

use super::Editing;
use super::notation::{Brackets, Term, quoted};
use super::row::Layout;
use crate::data::reflect::build;
use crate::data::scene::row_reader::read_row;
use crate::data::scene::type_names::TypeNames;
use crate::file::error::FileError;
use crate::handle::AnyHandle;
use crate::value::Value;

impl Editing<'_> {
    pub(super) fn add(
        &mut self,
        type_name: &str,
        value: &Value,
        parent: Option<usize>,
    ) -> Result<(), FileError> {
        let state = &self.registry.state;
        let table = state.catalogue().table(type_name).map_err(|error| self.draft.error(error))?;
        let listed = &state.catalogue().rows[table];
        let row = build(listed.kept.vtable.codec, value).map_err(|it| self.draft.error(it))?;
        let fields = self.terms(table, &*row);
        let typed = Layout::of(listed).assemble(&fields);
        let term = refine(value, typed.as_ref());
        let numbers = self.name_targets([&term].into_iter())?;

        let (draft, word) = (&self.draft, state.tables[table].shape.name());
        let spell = |term: &Term| {
            let arguments = term.spell_as_arguments(&|bits| draft.handle_name(&numbers, bits));
            arguments.map(|arguments| format!("{word}{arguments}")).map_err(|it| draft.error(it))
        };
        let named = |name: &str| {
            let object = draft.expanded().names.get("", name);
            object.map_or(AnyHandle::default(), |object| self.rows[object])
        };
        let means_the_row = |term: &Term| {
            let read =
                |text: String| read_row(&listed.kept, &text, &|name, _| Ok((named(name), ""))).ok();
            let again = spell(term).ok().and_then(read);
            again.is_some_and(|again| self.terms(table, &*again) == fields)
        };
        let mut text = spell(&pruned(term, typed.as_ref(), &means_the_row))?;
        let checked = read_row(&listed.kept, &text, &|name, _| Ok((named(name), "")));
        checked
            .map_err(|(_, cause)| draft.error(format_args!("no scene can hold {text}: {cause}")))?;
        let mut types = TypeNames::new(state.catalogue().kept());
        if types.find(word) != Ok(table) {
            text = format!("(type: {}, object: {text})", quoted(&types.spell(table)));
        }
        self.append(text, 1, parent)
    }
}

/// The fields that the value has, spelt as their types would where that is known.
fn refine(value: &Value, typed: Option<&Term>) -> Term {
    match (value, typed) {
        (Value::Struct(fields), Some(Term::Group(typed))) if typed.kind == Brackets::Fields => {
            let field = |(name, value): &(std::borrow::Cow<str>, Value)| {
                let key = Some(Term::key(name));
                let term = refine(value, typed.get(&key));
                (key, term)
            };
            Term::group(Brackets::Fields, fields.iter().map(field).collect())
        }
        (Value::List(items), Some(Term::Group(typed))) if typed.items.len() == items.len() => {
            let mut refined = typed.clone();
            let item = |((_, term), value): (&mut (_, Term), _)| *term = refine(value, Some(term));
            refined.items.iter_mut().zip(items).for_each(item);
            Term::Group(refined)
        }
        (_, Some(typed)) if *typed != Term::key("_") => typed.clone(),
        _ => Term::guess(value),
    }
}

/// Leaves out each field, at any depth of structs, without which the whole is still right. One that
/// `typed` lacks can't be read back, and so stays.
fn pruned(mut term: Term, typed: Option<&Term>, is_right: &dyn Fn(&Term) -> bool) -> Term {
    let Some(typed) = typed.and_then(Term::as_group).filter(|it| it.kind == Brackets::Fields)
    else {
        return term;
    };
    for (key, typed) in typed.items.iter().rev() {
        let Term::Group(group) = &term else { break };
        let Some(index) = group.items.iter().position(|item| item.0 == *key) else { continue };
        let with = |value: Option<Term>| {
            let mut group = group.clone();
            match value {
                Some(value) => group.items[index].1 = value,
                None => _ = group.items.remove(index),
            }
            Term::Group(group)
        };
        let is_right_inside = |inner: &Term| is_right(&with(Some(inner.clone())));
        let inner = || pruned(group.items[index].1.clone(), Some(typed), &is_right_inside);
        term = Some(with(None)).filter(is_right).unwrap_or_else(|| with(Some(inner())));
    }
    term
}
