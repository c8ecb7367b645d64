//! The types whose values a registry keeps.

use std::collections::HashSet;

use crate::file::error::FileError;
use crate::model::description::{Description, Form};
use crate::model::type_info::without_paths;
use crate::run::state::State;
use crate::schema::declaration::SchemaList;
use crate::storage::vtable::{TypeVtable, Write};
use crate::value::{DefaultValue, Defaults};

/// A type of rows, of extra data, of events, or of a `#[changed]` parameter.
#[derive(Clone)]
pub(crate) struct Kept {
    /// With its generic arguments and no paths. Two types may share one.
    pub(crate) name: String,
    pub(crate) vtable: &'static TypeVtable,
    pub(crate) is_transient: bool,
}

impl Kept {
    /// Fails unless the type has both of serde's traits.
    pub(crate) fn writer(&self) -> Result<Write, FileError> {
        self.vtable.read.and(self.vtable.write).ok_or_else(|| {
            FileError::new(format_args!(
                "a save can't hold `{}`: derive `Serialize` and `Deserialize` on it, or mark it \
                 `#[mangle(transient)]`",
                self.name
            ))
        })
    }
}

/// The defaults of the described types, and of every type that is a field in them at any depth.
fn defaults_in(mut waiting: Vec<&'static Description>) -> Vec<DefaultValue> {
    let (mut seen, mut defaults) = (HashSet::new(), Vec::new());
    while let Some(description) = waiting.pop() {
        if matches!(description.form, Form::Truncated) || !seen.insert(description.ty.id) {
            continue;
        }
        defaults.extend(description.codecs.iter().filter_map(|codec| codec.default));
        let members = match description.form {
            Form::Struct { members, .. } => Vec::from_iter(members),
            Form::Enum { variants, .. } => variants.iter().flat_map(|it| it.members).collect(),
            Form::Container { element, .. } => {
                waiting.push(element.get());
                continue;
            }
            Form::Opaque | Form::Truncated => continue,
        };
        waiting.extend(members.into_iter().filter_map(|member| Some(member.description?.get())));
    }
    defaults
}

impl State {
    /// The `version` of the schema. A schema that only joins a game to tools has that of the game.
    pub(crate) fn declared_version(&self) -> Option<u32> {
        SchemaList::of(self.model.host).as_slice().iter().rev().find_map(|schema| schema.version)
    }

    /// Those that the derives have seen.
    pub(crate) fn defaults(&self) -> Defaults {
        let (model, extras) = (self.model, self.model.declared_extras());
        Defaults::new(move || {
            let rows = model.tables.iter().map(|table| (table.description, &table.vtable));
            let roots = rows.chain(extras.iter().map(|extra| (extra.description, &extra.vtable)));
            let mut defaults = defaults_in(roots.clone().map(|(link, _)| link.get()).collect());
            defaults.extend(roots.filter_map(|(_, vtable)| vtable.codec.default));
            defaults
        })
    }

    /// One for each table.
    pub(crate) fn row_types(&self) -> Vec<Kept> {
        let kept = self.tables.iter().map(|table| Kept {
            name: table.shape.ty.to_string(),
            vtable: &table.row_type.vtable,
            is_transient: table.row_type.is_transient,
        });
        kept.collect()
    }

    /// One for each struct of extra data.
    pub(crate) fn extra_types(&self) -> Vec<Kept> {
        let kept =
            self.model.declared_extras().into_iter().enumerate().map(|(index, extra)| Kept {
                name: self.model.extra_shape(index).ty.to_string(),
                vtable: &extra.vtable,
                is_transient: extra.is_transient,
            });
        kept.collect()
    }

    /// The events that can be delayed and saved: those that a `#[system]` receives or a schema lists, and that have
    /// serde's traits, `Send` and `Sync`.
    pub(crate) fn event_types(&self) -> Vec<Kept> {
        let kept = self.schedule.saved_events().into_iter().map(|(_, vtable)| Kept {
            name: without_paths((vtable.type_name)()),
            vtable,
            is_transient: false,
        });
        kept.collect()
    }

    /// One for each `#[changed]` parameter, named as `system.parameter`.
    pub(crate) fn watched_types(&self) -> Vec<Kept> {
        let kept = self.watches.iter().map(|watch| {
            let (info, watched) = (watch.system.info, watch.watched);
            let parameter = info.parameters[watched.entry].name;
            let name = match parameter {
                "_" => format!("{}.{}", without_paths(info.name()), watched.entry),
                _ => format!("{}.{parameter}", without_paths(info.name())),
            };
            Kept { name, vtable: &watched.vtable, is_transient: false }
        });
        kept.collect()
    }
}
