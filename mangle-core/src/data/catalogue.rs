//! The names of a registry's types and fields, with the means to read and write each.

use std::any::TypeId;
use std::cell::RefCell;

use crate::data::snapshot::Kept;
use crate::data::state::DataState;
use crate::model::codec::Codec;
use crate::model::description::{Description, Form, Mode};
use crate::model::shape::Shape;
use crate::run::state::State;
use crate::value::skipped_fields::Layouts;
use crate::value::{Step, ValueError};

/// A type of rows or of extra data.
pub(crate) struct Listed {
    pub(crate) kept: Kept,
    pub(super) shape: &'static Shape,
    /// One for each field of the shape.
    pub(crate) codecs: Vec<Codec>,
    /// Likewise: the declared fields that lead to it. A type that isn't split needs none.
    pub(crate) paths: Vec<Vec<&'static str>>,
    /// Likewise. Each has its composed owner before it where it needs that to be found.
    pub(super) names: Vec<String>,
}

/// Built when it is first needed.
pub(crate) struct Catalogue {
    pub(crate) rows: Vec<Listed>,
    /// Those of `rows` again, side by side.
    kept: Vec<Kept>,
    pub(super) extras: Vec<Listed>,
    pub(super) events: Vec<(TypeId, Kept)>,
    /// What writing to fields has found out about their types.
    pub(super) layouts: RefCell<Layouts>,
}

impl State {
    pub(crate) fn catalogue(&self) -> &Catalogue {
        DataState::of(self).catalogue.get_or_init(|| Catalogue::of(self))
    }
}

impl Catalogue {
    fn of(state: &State) -> Self {
        let rows = state.row_types().into_iter().zip(&state.tables).map(|(kept, table)| {
            let codecs = match table.row_type.whole {
                Some(_) => vec![(Vec::new(), kept.vtable.codec)],
                None => codecs(table.row_type.description.get()),
            };
            Listed::new(kept, table.shape, codecs)
        });
        let extras = state.extra_types().into_iter().zip(state.model.declared_extras()).enumerate();
        let extras = extras.map(|(index, (kept, declared))| {
            Listed::new(kept, state.model.extra_shape(index), codecs(declared.description.get()))
        });
        let kept = state.row_types().into_iter().chain(state.extra_types());
        let mut derived: Vec<_> = kept.map(|it| (it.vtable.type_name)()).collect();
        for table in &state.tables {
            add_derived_fields(table.row_type.description.get(), &mut derived);
        }
        for declared in state.model.declared_extras() {
            add_derived_fields(declared.description.get(), &mut derived);
        }
        let ids = state.schedule.saved_events().into_iter().map(|(id, _)| id);
        Self {
            rows: rows.collect(),
            kept: state.row_types(),
            extras: extras.collect(),
            events: ids.zip(state.event_types()).collect(),
            layouts: RefCell::new(Layouts::new(derived.into_iter())),
        }
    }

    pub(crate) fn kept(&self) -> &[Kept] {
        &self.kept
    }

    /// The table of a type of rows.
    pub(crate) fn table(&self, type_name: &str) -> Result<usize, ValueError> {
        let names = || self.rows.iter().map(|listed| &*listed.kept.name);
        let found = names().enumerate().filter(|&(_, name)| name == type_name);
        Ok(only(("type", type_name), found, names())?.0)
    }

    /// A type of rows, or else of extra data.
    pub(super) fn named(&self, type_name: &str) -> Result<&Listed, ValueError> {
        let all = || self.rows.iter().chain(&self.extras);
        let found = all().find(|listed| listed.kept.name == type_name).into_iter();
        only(("type", type_name), found, all().map(|it| &*it.kept.name))
    }
}

/// A field's codec, and the way to it.
type Reached = (Vec<&'static str>, Codec);

/// In the order that `compose` gives the fields.
fn codecs(description: &Description) -> Vec<Reached> {
    let Form::Struct { members, .. } = description.form else { return Vec::new() };
    let each = members.iter().zip(description.codecs).flat_map(|(member, &codec)| {
        let inner = match (member.mode, member.description) {
            (Mode::Compose, Some(inner)) => codecs(inner.get()),
            _ => vec![(Vec::new(), codec)],
        };
        inner.into_iter().map(|(path, codec)| ([vec![member.name], path].concat(), codec))
    });
    each.collect()
}

/// Adds the type names of the fields that match as their own type.
fn add_derived_fields(description: &Description, names: &mut Vec<&'static str>) {
    let Form::Struct { members, .. } = description.form else { return };
    for member in members {
        if let (Mode::Own | Mode::Compose, Some(inner)) = (member.mode, member.description) {
            names.push((member.type_name)());
            if matches!(member.mode, Mode::Compose) {
                add_derived_fields(inner.get(), names);
            }
        }
    }
}

impl Listed {
    fn new(kept: Kept, shape: &'static Shape, fields: Vec<Reached>) -> Self {
        let (paths, codecs) = fields.into_iter().unzip();
        let names = (0..shape.fields.len()).map(|index| shape.field_name(index));
        Self { kept, shape, codecs, paths, names: names.collect() }
    }

    /// The place of the one field that a name means.
    pub(crate) fn field(&self, name: &str) -> Result<usize, ValueError> {
        only(("field", name), self.fields_named(name), self.field_names())
            .map_err(|error| error.inside(&[Step::Field(&self.kept.name)]))
    }

    /// The places of the fields that a name may mean. `body.mass` is `mass` in the composed `body`.
    pub(super) fn fields_named(&self, name: &str) -> impl Iterator<Item = usize> + Clone {
        let (owner, name) = name.rsplit_once('.').map_or((None, name), |(a, b)| (Some(a), b));
        let fields = self.shape.fields;
        let is_declared = fields.iter().any(|it| it.name == name && it.composed_in.is_empty());
        let owner = owner.or(is_declared.then_some(""));
        (0..fields.len()).filter(move |&index| {
            fields[index].name == name && owner.is_none_or(|it| it == fields[index].composed_in)
        })
    }

    pub(super) fn field_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.names.iter().map(String::as_str)
    }
}

/// The only one that was found, or else an error that names the nearest of the `known`.
pub(super) fn only<'a, T>(
    (what, name): (&str, &str),
    mut found: impl Iterator<Item = T>,
    known: impl Iterator<Item = &'a str>,
) -> Result<T, ValueError> {
    match (found.next(), found.next()) {
        (Some(one), None) => Ok(one),
        (None, _) => Err(ValueError::unknown(what, name, &Vec::from_iter(known))),
        _ => Err(ValueError::new(format_args!("more than one {what} is called `{name}`"))),
    }
}
