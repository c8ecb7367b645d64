//! Checks `#[exhaustive]` parameters: no field of such a parameter's type may go unbound.

use super::bound_system::{BoundSystem, Conditional, SystemList};
use crate::model::const_string::ConstString;
use crate::model::shape::Shape;
use crate::model::type_info::{Key, bit};
use crate::plan::mismatch::FailedEntries;
use crate::plan::query::{Request, Role, take_first};
use crate::schema::declaration::Model;

/// A field that no `#[exhaustive]` parameter of its type gets.
#[derive(Clone, Copy)]
pub(super) struct UnboundField {
    shape: usize,
    field: usize,
    entry: usize,
}

impl UnboundField {
    /// The first unbound field of a type that `system` takes as `#[exhaustive]`.
    pub(super) const fn find(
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

    /// Whether any system of the game takes the field as `#[exhaustive]`. Several systems may cover
    /// one type between them, as the 2D and 3D text systems do.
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

    /// Appends the cause and the fix to an error message that starts with the system's name.
    pub(super) const fn describe(
        self,
        model: &Model,
        system: &BoundSystem,
        message: &mut ConstString,
    ) {
        let (shape, accesses) = (&model.shapes[self.shape], system.info.parameters);
        let (field, access) = (&shape.fields[self.field], &accesses[self.entry]);
        let binding = &system.plan.bindings[self.shape];
        message.text(" would never get the ").type_name(access.ty).text(" in the field `");
        message.field(field).text("` of ").shape(shape);
        if field.offers(access.key) && !binding.matches {
            let request = Request::new(accesses);
            FailedEntries::of(shape, &request).describe(shape, &request, message.text(", which "));
            message.text(": add what is missing");
        } else {
            if field.offers(access.key) {
                message.text(", since it takes just one from each structure: move it into a part");
            } else {
                message.text(", since it doesn't look inside containers: make each element a part");
            }
            message.text(", which is a struct with its own ").type_name(access.ty);
            count!(entry in 0, accesses.len() => {
                let other = &accesses[entry];
                if matches!(other.role, Role::Field) && !other.optional && entry != self.entry {
                    message.text(" and ").type_name(other.ty);
                }
            });
        }
        message.text(". If the field is only kept for later use, give it an `Alias`");
    }
}

/// Whether one of the system's filters excludes the shape.
const fn filters_out(system: &BoundSystem, shape: &Shape) -> bool {
    let accesses = system.info.parameters;
    count!(entry in 0, accesses.len() => {
        match accesses[entry].role {
            Role::Root if !shape.is_row() => return true,
            Role::Part if shape.is_row() => return true,
            Role::Without => count!(field in 0, shape.fields.len() => {
                if shape.fields[field].key == accesses[entry].key {
                    return true;
                }
            }),
            _ => {}
        }
    });
    false
}
