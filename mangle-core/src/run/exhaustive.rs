//! Checks `#[exhaustive]` parameters: no field of such a parameter's type may go unbound.

use crate::model::const_string::ConstString;
use crate::model::shape::Shape;
use crate::model::type_info::{Key, bit};
use crate::plan::mismatch::FailedEntries;
use crate::plan::query::{Query, Role, take_first};
use crate::run::bound_system::{BoundSystem, Conditional, SystemList};
use crate::schema::declaration::Model;

/// A field that no `#[exhaustive]` parameter of its type gets.
#[derive(Clone, Copy)]
pub(crate) struct Unreached {
    shape: usize,
    field: usize,
    entry: usize,
}

impl Unreached {
    /// The first such field for one of the host's systems.
    pub(crate) const fn find(
        model: &Model,
        host: &'static SystemList,
        system: &BoundSystem,
    ) -> Option<Self> {
        let mut entries = system.mode.exhaustive;
        while let Some(entry) = take_first(&mut entries) {
            let key = system.info.parameters[entry].key;
            let mask = bit(key);
            count!(index in 0, model.shapes.len() => {
                let shape = &model.shapes[index];
                if (shape.mask | shape.element_mask) & mask == 0 || !shape.can_match() {
                    continue;
                }
                count!(field in 0, shape.fields.len() => {
                    let (it, this) = (&shape.fields[field], Self { shape: index, field, entry });
                    if (it.key == key || it.payload_key == key || it.element_key == key)
                        && !this.is_bound_by(system, key)
                        && !filters_out(system, shape)
                        && !this.is_bound_by_any(host, key)
                    {
                        return Some(this);
                    }
                });
            });
        }
        None
    }

    const fn is_bound_by(self, system: &BoundSystem, key: Key) -> bool {
        let (binding, mut entries) = (&system.plan.bindings[self.shape], system.mode.exhaustive);
        while let Some(entry) = take_first(&mut entries) {
            let wanted = system.info.parameters[entry].key;
            if binding.matches && binding.fields[entry] as usize == self.field && wanted == key {
                return true;
            }
        }
        false
    }

    /// Systems may share a type, as those that draw text in 2D and in 3D do.
    const fn is_bound_by_any(self, host: &'static SystemList, key: Key) -> bool {
        let (lists, len) = host.joined();
        count!(index in 0, len => {
            let mut systems = lists[index].systems;
            while let [Conditional(system, _), rest @ ..] = systems {
                if system.mode.exhaustive != 0 && self.is_bound_by(system, key) {
                    return true;
                }
                systems = rest;
            }
        });
        false
    }

    /// Goes on from the system's name with the cause and the cure.
    pub(crate) const fn describe(
        self,
        model: &Model,
        system: &BoundSystem,
        sentence: &mut ConstString,
    ) {
        let (shape, wants) = (&model.shapes[self.shape], system.info.parameters);
        let (field, want) = (&shape.fields[self.field], &wants[self.entry]);
        let binding = &system.plan.bindings[self.shape];
        sentence.text(" would never get the ").type_name(want.ty).text(" in the field `");
        sentence.field(field).text("` of ").shape(shape);
        if field.offers(want.key) && !binding.matches {
            let query = Query::new(wants);
            FailedEntries::of(shape, &query).describe(shape, &query, sentence.text(", which "));
            sentence.text(": add what is missing");
        } else {
            if field.offers(want.key) {
                sentence.text(", since it takes just one from each structure: move it into a part");
            } else {
                sentence
                    .text(", since it doesn't look inside containers: make each element a part");
            }
            sentence.text(", which is a struct with its own ").type_name(want.ty);
            count!(entry in 0, wants.len() => {
                let other = &wants[entry];
                if matches!(other.role, Role::Field) && !other.optional && entry != self.entry {
                    sentence.text(" and ").type_name(other.ty);
                }
            });
        }
        sentence.text(". If the field is only kept for later use, give it an `Alias`");
    }
}

/// Whether the system passes over the shape on purpose.
const fn filters_out(system: &BoundSystem, shape: &Shape) -> bool {
    let wants = system.info.parameters;
    count!(entry in 0, wants.len() => {
        match wants[entry].role {
            Role::Root if !shape.is_row() => return true,
            Role::Part if shape.is_row() => return true,
            Role::Without => count!(field in 0, shape.fields.len() => {
                if shape.fields[field].key == wants[entry].key {
                    return true;
                }
            }),
            _ => {}
        }
    });
    false
}
