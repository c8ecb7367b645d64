//! A registry's types and their fields by name, for reflection, scenes and saves.

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::state::DataState;
use crate::file::error::FileError;
use crate::model::codec::Codec;
use crate::model::description::{Description, Form, Mode};
use crate::model::shape::Shape;
use crate::model::type_info::without_paths;
use crate::run::state::State;
use crate::storage::vtable::TypeVtable;
use crate::value::erased::Erase;
use crate::value::skipped_fields::Layouts;
use crate::value::{Step, ValueError};

type Names = Vec<&'static str>;

/// A type of row, extra data, event or `#[changed]` parameter. Only the first two list fields.
pub(crate) struct NamedType {
    /// With generic arguments but no paths, so two types may share a name.
    pub(crate) name: String,
    pub(crate) vtable: &'static TypeVtable,
    pub(crate) is_transient: bool,
    pub(crate) shape: &'static Shape,
    /// The codec of each field of `shape`.
    pub(crate) codecs: Vec<Codec>,
    /// For each field, the field names that lead to it through `compose`, such as
    /// `["body", "mass"]`. A type stored whole, in one column, has a single empty path.
    pub(crate) paths: Vec<Names>,
    /// For each field, the name that selects it: `mass`, or `body.mass` if `mass` is ambiguous.
    names: Vec<String>,
}

pub(crate) struct Catalogue {
    /// Indexed by table.
    pub(crate) rows: Vec<NamedType>,
    pub(crate) extras: Vec<NamedType>,
    /// The events of `Schedule::saved_events`, in the same order.
    pub(crate) events: Vec<NamedType>,
    event_ids: Vec<TypeId>,
    /// The `#[changed]` parameters, indexed like `State::watches` and named `system.parameter`.
    pub(crate) watched: Vec<NamedType>,
    /// What reflection has learned of types' layouts, to keep `#[serde(skip)]` fields in a write.
    pub(crate) layouts: RefCell<Layouts>,
}

impl Catalogue {
    /// Builds the catalogue on first use. A caller that mutates the state clones the `Rc`.
    pub(crate) fn of(state: &State) -> &Rc<Self> {
        DataState::of(state).catalogue.get_or_init(|| Rc::new(Self::new(state)))
    }

    fn new(state: &State) -> Self {
        let (model, mut derived) = (state.model, Vec::new());
        let mut with_fields = |shape: &'static Shape, vtable, is_transient, description| {
            let mut ty = NamedType::new(shape.ty.to_string(), vtable);
            (ty.shape, ty.is_transient) = (shape, is_transient);
            ty.names = (0..shape.fields.len()).map(|index| shape.field_name(index)).collect();
            derived.push((vtable.type_name)());
            ty.add_fields(description, &[], &mut derived);
            ty
        };
        let rows = Vec::from_iter(model.tables.iter().zip(model.shapes).map(|(it, shape)| {
            let mut ty = with_fields(shape, &it.vtable, it.is_transient, it.description.get());
            if it.whole.is_some() {
                (ty.codecs, ty.paths) = (vec![it.vtable.codec], vec![Vec::new()]);
            }
            ty
        }));
        let extras = model.declared_extras().into_iter().zip(model.extra_shapes());
        let extras = extras
            .map(|(it, shape)| {
                with_fields(shape, &it.vtable, it.is_transient, it.description.get())
            })
            .collect();
        let (event_ids, events) = (state.schedule.saved_events().into_iter())
            .map(|(id, vtable)| (id, NamedType::new(without_paths((vtable.type_name)()), vtable)))
            .unzip();
        let layouts = RefCell::new(Layouts::new(derived.into_iter()));
        Self { rows, extras, events, event_ids, watched: watched_types(state), layouts }
    }

    /// The index of the table whose type has this name.
    pub(crate) fn table(&self, type_name: &str) -> Result<usize, ValueError> {
        let names = || self.rows.iter().map(|ty| &*ty.name);
        let found = names().enumerate().filter(|&(_, name)| name == type_name);
        Ok(exactly_one(("type", type_name), found, names())?.0)
    }

    /// The first type of rows, or else of extra data, that has this name.
    pub(super) fn named(&self, type_name: &str) -> Result<&NamedType, ValueError> {
        let all = || self.rows.iter().chain(&self.extras);
        let found = all().find(|ty| ty.name == type_name).into_iter();
        exactly_one(("type", type_name), found, all().map(|ty| &*ty.name))
    }

    pub(super) fn event(&self, id: TypeId) -> Option<&NamedType> {
        self.event_ids.iter().position(|&it| it == id).map(|index| &self.events[index])
    }
}

/// Names each `#[changed]` parameter for saves. Two plugins may have systems of the same name, so
/// repeats are numbered. Mixing those up in a load only makes a system run once more.
fn watched_types(state: &State) -> Vec<NamedType> {
    let mut counts = HashMap::new();
    let types = state.watches.iter().map(|watch| {
        let (info, watched) = (watch.system.info, watch.watched);
        let mut name = match info.parameters[watched.entry].name {
            "_" => format!("{}.{}", without_paths(info.name()), watched.entry),
            parameter => format!("{}.{parameter}", without_paths(info.name())),
        };
        if let count @ 2.. = *counts.entry(name.clone()).and_modify(|it| *it += 1).or_insert(1) {
            name += &format!(".{count}");
        }
        NamedType::new(name, &watched.vtable)
    });
    types.collect()
}

impl NamedType {
    fn new(name: String, vtable: &'static TypeVtable) -> Self {
        let (codecs, paths, names) = Default::default();
        Self { name, vtable, is_transient: false, shape: &Shape::NOTHING, codecs, paths, names }
    }

    /// Adds a struct's fields, with `compose` flattened as in its shape. `derived` collects the
    /// type names of `own` and `compose` fields that have an identity, for `Layouts::new`.
    fn add_fields(&mut self, of: &Description, outer: &[&'static str], derived: &mut Names) {
        let Form::Struct { members, .. } = of.form else { return };
        for (member, &codec) in members.iter().zip(of.codecs) {
            let path = [outer, &[member.name]].concat();
            if let (Mode::Own | Mode::Compose, Some(_)) = (member.mode, member.description) {
                derived.push((member.type_name)());
            }
            if let (Mode::Compose, Some(inner)) = (member.mode, member.description) {
                self.add_fields(inner.get(), &path, derived);
            } else {
                self.codecs.push(codec);
                self.paths.push(path);
            }
        }
    }

    pub(super) fn is_stack_of_states(&self) -> bool {
        crate::states::is_stack((self.vtable.type_name)())
    }

    /// The index of the field with this name.
    pub(crate) fn field(&self, name: &str) -> Result<usize, ValueError> {
        exactly_one(("field", name), self.fields_named(name), self.field_names())
            .map_err(|error| error.inside(&[Step::Field(&self.name)]))
    }

    /// The indices of the fields that a name may mean. `body.mass` is `mass` in a composed `body`.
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

    /// Returns what makes the type's values serializable, if a save can hold them.
    pub(crate) fn writer(&self) -> Result<Erase, FileError> {
        self.vtable.read.and(self.vtable.write).ok_or_else(|| {
            FileError::new(format_args!(
                "a save can't hold `{}`: derive `Serialize` and `Deserialize` on it, or mark it \
                 `#[mangle(transient)]`",
                self.name
            ))
        })
    }
}

/// The only item of `found`. If there is none, the error suggests the nearest of the `known` names.
pub(super) fn exactly_one<'a, T>(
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
