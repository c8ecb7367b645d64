//! Chooses which schema's extra data an `#[extra]` parameter or a `when` condition reads.
//!
//! A system's author wrote its schema's own data, so there the rules for any structure hold. Other
//! schemas' fields are often private and unknown to the author, so type alone isn't enough.

use std::any::TypeId;

use super::query::ParamAccess;
use crate::model::names::{echoes_type, is_name, named_like_type, same_name};
use crate::model::shape::{Field, Shape};
use crate::model::type_info::{Meaning, bit};
use crate::schema::declaration::{Declaration, Joined, Model};

/// The extra data for one entry, by its place in the model.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    None,
    /// Only other schemas have a field of the type, under names that disagree with the entry's.
    Misnamed,
    Whole(usize),
    Fields(usize),
    Several,
}

/// What one struct of extra data has for an entry. The best of its fields counts.
#[derive(Clone, Copy)]
enum Offer {
    Nothing,
    Misnamed,
    /// A field whose name neither agrees with the entry's nor rules it out.
    Typed,
    Named,
    Whole,
}

/// How the schema that has some data is related to the schema that lists the system.
#[derive(Clone, Copy)]
enum Scope {
    Own,
    /// A plugin that the schema reaches.
    Reached,
    /// The game, or another of the game's plugins.
    Outside,
}

/// `schema` lists the system.
pub(crate) const fn source_for(
    model: &Model,
    schema: &'static Declaration,
    want: &ParamAccess,
) -> Source {
    let (mut source, mask) = (Source::None, bit(want.key));
    count!(extra in 0, model.extras.len() => {
        let shape = &model.shapes[model.tables.len() + extra];
        if shape.mask & mask == 0 && shape.label.key != want.key {
            continue;
        }
        let is_own = model.extras[extra].schema == schema.label.key;
        source = match (offer(shape, want, is_own), source) {
            (Offer::Nothing, _) => source,
            (Offer::Misnamed, Source::None) => Source::Misnamed,
            (Offer::Misnamed, _) => source,
            (Offer::Whole, Source::None | Source::Misnamed) => Source::Whole(extra),
            (_, Source::None | Source::Misnamed) => Source::Fields(extra),
            _ => return choose(model, schema, want),
        };
    });
    source
}

/// Chooses among several structs that could serve an entry.
const fn choose(model: &Model, schema: &'static Declaration, want: &ParamAccess) -> Source {
    let (reached, mut best, mut best_rank) = (Joined::of(schema), Source::None, 0);
    let (mut has_own_named, mut plugin_has_it) = (false, false);
    count!(extra in 0, model.extras.len() => {
        let scope = match model.extras[extra].schema {
            owner if owner == schema.label.key => Scope::Own,
            owner if reached.contains(owner) => Scope::Reached,
            _ => Scope::Outside,
        };
        let offer = offer(model.extra_shape(extra), want, matches!(scope, Scope::Own));
        // Without the `plugin` flag a schema is complete, so no game changes what it binds.
        let rank = match (offer, scope) {
            (Offer::Nothing | Offer::Misnamed, _) => continue,
            (Offer::Named, Scope::Own) => 9,
            (Offer::Whole, Scope::Own | Scope::Reached) => 8,
            (Offer::Named, Scope::Reached) => 7,
            (Offer::Whole, Scope::Outside) => if schema.is_plugin { 6 } else { 3 },
            (Offer::Named, Scope::Outside) => if schema.is_plugin { 5 } else { 2 },
            (Offer::Typed, Scope::Own | Scope::Reached) => 4,
            (Offer::Typed, Scope::Outside) => 1,
        };
        has_own_named |= matches!((offer, scope), (Offer::Named, Scope::Own));
        plugin_has_it |= matches!((offer, scope), (Offer::Named | Offer::Whole, Scope::Reached));
        if rank > best_rank {
            best_rank = rank;
            best = if let Offer::Whole = offer { Source::Whole(extra) } else { Source::Fields(extra) };
        } else if rank == best_rank {
            best = Source::Several;
        }
    });
    // `keys: &Keys` asks for the one `Keys`, so an own field of that name mustn't hide a plugin's.
    let hides = has_own_named
        && plugin_has_it
        && !matches!(want.label.meaning, Meaning::Plain)
        && echoes_type(want.name, want.label.name);
    if hides { Source::Several } else { best }
}

const fn offer(shape: &Shape, want: &ParamAccess, is_own: bool) -> Offer {
    if shape.label.key == want.key {
        return Offer::Whole;
    }
    let mut best = Offer::Nothing;
    count!(index in 0, shape.fields.len() => {
        let field = &shape.fields[index];
        if field.key != want.key && field.payload_key != want.key {
            continue;
        } else if is_namesake(field, want) {
            return Offer::Named;
        } else if is_own || may_be_meant(field, want) {
            best = Offer::Typed;
        } else if let Offer::Nothing = best {
            best = Offer::Misnamed;
        }
    });
    best
}

const fn is_namesake(field: &Field, want: &ParamAccess) -> bool {
    same_name(field.name, want.name) || field.has_path(want.name)
}

/// Whether an entry may bind this field of another schema's data.
pub(crate) const fn may_be_meant(field: &Field, want: &ParamAccess) -> bool {
    is_namesake(field, want)
        || match want.label.meaning {
            Meaning::Plain => false,
            Meaning::Declared => {
                !is_name(want.name)
                    || !field.has_name()
                    || echoes_type(want.name, want.label.name)
                    || echoes_type(field.name, want.label.name)
            }
            Meaning::Alias => true,
        }
}

/// The field that `extra_of` gives, after its struct's place in the model. Among several of the
/// type, those in a struct from the type's own crate are preferred, and then one named like the
/// type. So a game's spare copy never hides the plugin's original.
pub(crate) fn main_field(model: &Model, id: TypeId) -> Option<(usize, &'static Field)> {
    let fields = || {
        let shapes = model.extra_shapes().iter().enumerate();
        let all = shapes.flat_map(|(extra, shape)| shape.fields.iter().map(move |it| (extra, it)));
        all.filter(|(_, field)| field.label.is_some_and(|label| label.id == id))
    };
    let mut found = fields();
    let (first, None) = (found.next()?, found.next()) else {
        let rank = |&(extra, field): &(usize, &Field)| {
            field.label.map(|label| {
                let is_at_home = label.shares_crate_with(model.extra_shape(extra).label);
                (is_at_home, named_like_type(field.name, label.name))
            })
        };
        let best = fields().max_by_key(rank)?;
        return (fields().filter(|it| rank(it) == rank(&best)).count() == 1).then_some(best);
    };
    Some(first)
}
