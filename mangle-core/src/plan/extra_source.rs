//! Chooses which schema's extra data an `#[extra]` parameter or a `when` condition reads.
//!
//! The data of the system's own schema binds like any structure. The fields of other schemas are
//! often private and unknown to the system's author, so a matching type alone isn't enough.

use std::any::TypeId;

use super::query::ParamAccess;
use crate::model::names::{is_name, is_part_of_type_name, named_like_type, same_name};
use crate::model::shape::{Field, Shape};
use crate::model::type_info::{TypeKind, bit};
use crate::schema::declaration::{Declaration, Model, SchemaList};

/// The struct of extra data that an entry reads, as an index into `Model::extras`.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    None,
    /// Only other schemas have a field of the type, and its name differs from the entry's.
    Misnamed,
    Whole(usize),
    Fields(usize),
    Several,
}

/// How well a struct of extra data fits an entry, judged by its best field.
#[derive(Clone, Copy)]
enum Fit {
    Nothing,
    Misnamed,
    /// A field has the type, and its name neither matches the entry's nor rules the field out.
    Typed,
    Named,
    Whole,
}

/// Chooses the struct of extra data for one entry. `schema` is the schema that lists the system.
pub(crate) const fn source_for(
    model: &Model,
    schema: &'static Declaration,
    param: &ParamAccess,
) -> Source {
    let (mut source, mask) = (Source::None, bit(param.key));
    count!(extra in 0, model.extras.len() => {
        let shape = &model.shapes[model.tables.len() + extra];
        if shape.mask & mask == 0 && shape.ty.key != param.key {
            continue;
        }
        let is_own = model.extras[extra] == schema.ty.key;
        source = match (fit(shape, param, is_own), source) {
            (Fit::Nothing, _) => source,
            (Fit::Misnamed, Source::None) => Source::Misnamed,
            (Fit::Misnamed, _) => source,
            (Fit::Whole, Source::None | Source::Misnamed) => Source::Whole(extra),
            (_, Source::None | Source::Misnamed) => Source::Fields(extra),
            _ => return choose(model, schema, param),
        };
    });
    source
}

/// Chooses among several structs that could serve an entry.
const fn choose(model: &Model, schema: &'static Declaration, param: &ParamAccess) -> Source {
    let (included, mut best, mut best_rank) = (SchemaList::of(schema), Source::None, 0);
    let (mut has_own_named, mut plugin_has_it) = (false, false);
    count!(extra in 0, model.extras.len() => {
        let is_own = model.extras[extra] == schema.ty.key;
        // Data that isn't included belongs to the game, or to another of the game's plugins.
        let is_included = is_own || included.contains(model.extras[extra]);
        let fit = fit(model.extra_shape(extra), param, is_own);
        // The highest rank wins. The game's data can outrank included data only for a schema with
        // the `plugin` flag, since any other schema is complete without a game.
        let rank = match fit {
            Fit::Nothing | Fit::Misnamed => continue,
            Fit::Named if is_own => 9,
            Fit::Whole if is_included => 8,
            Fit::Named if is_included => 7,
            Fit::Whole => if schema.is_plugin { 6 } else { 3 },
            Fit::Named => if schema.is_plugin { 5 } else { 2 },
            Fit::Typed => if is_included { 4 } else { 1 },
        };
        has_own_named |= is_own && matches!(fit, Fit::Named);
        plugin_has_it |= is_included && !is_own && matches!(fit, Fit::Named | Fit::Whole);
        if rank > best_rank {
            best_rank = rank;
            best = if let Fit::Whole = fit { Source::Whole(extra) } else { Source::Fields(extra) };
        } else if rank == best_rank {
            best = Source::Several;
        }
    });
    // A name like that in `keys: &Keys` only repeats the type. So if the schema has a field `keys`
    // and one of its plugins has `Keys` too, neither wins.
    let hides = has_own_named
        && plugin_has_it
        && !matches!(param.ty.kind, TypeKind::BuiltIn)
        && is_part_of_type_name(param.name, param.ty.name);
    if hides { Source::Several } else { best }
}

const fn fit(shape: &Shape, param: &ParamAccess, is_own: bool) -> Fit {
    if shape.ty.key == param.key {
        return Fit::Whole;
    }
    let mut best = Fit::Nothing;
    count!(index in 0, shape.fields.len() => {
        let field = &shape.fields[index];
        if field.key != param.key && field.payload_key != param.key {
            continue;
        } else if has_same_name(field, param) {
            return Fit::Named;
        } else if is_own || may_bind_foreign(field, param) {
            best = Fit::Typed;
        } else if let Fit::Nothing = best {
            best = Fit::Misnamed;
        }
    });
    best
}

const fn has_same_name(field: &Field, param: &ParamAccess) -> bool {
    same_name(field.name, param.name) || field.has_path(param.name)
}

/// Whether an entry may bind this field of another schema's data.
pub(crate) const fn may_bind_foreign(field: &Field, param: &ParamAccess) -> bool {
    has_same_name(field, param)
        || match param.ty.kind {
            TypeKind::BuiltIn => false,
            TypeKind::Derived => {
                !is_name(param.name)
                    || !field.has_name()
                    || is_part_of_type_name(param.name, param.ty.name)
                    || is_part_of_type_name(field.name, param.ty.name)
            }
            TypeKind::Alias => true,
        }
}

/// The field that `extra_of` returns, with the index of its struct. Of several fields of the type,
/// one in a struct from the type's own crate wins, and then one named like the type. So a game's
/// copy of a plugin's value never hides the original. A tie gives `None`.
pub(crate) fn main_field(model: &Model, id: TypeId) -> Option<(usize, &'static Field)> {
    let fields = || {
        let shapes = model.extra_shapes().iter().enumerate();
        let all = shapes.flat_map(|(extra, shape)| shape.fields.iter().map(move |it| (extra, it)));
        all.filter(|(_, field)| field.ty.is_some_and(|ty| ty.id == id))
    };
    let mut found = fields();
    let (first, None) = (found.next()?, found.next()) else {
        let rank = |&(extra, field): &(usize, &Field)| {
            field.ty.map(|ty| {
                let is_same_crate = ty.shares_crate_with(model.extra_shape(extra).ty);
                (is_same_crate, named_like_type(field.name, ty.name))
            })
        };
        let best = fields().max_by_key(rank)?;
        return (fields().filter(|it| rank(it) == rank(&best)).count() == 1).then_some(best);
    };
    Some(first)
}
