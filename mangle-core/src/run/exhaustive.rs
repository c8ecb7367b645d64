//! Checks `#[exhaustive]` parameters: no field of such a parameter's type may go unbound.

use super::bound_system::{BoundSystem, Conditional, SystemList};
use crate::model::const_string::ConstString;
use crate::model::shape::{Field, Shape};
use crate::model::type_info::{Argument, Key, NO_KEY, TypeInfo, bit};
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

    /// Fails if no system gets a field whose type is `NeedsSystem`.
    #[track_caller]
    pub(super) const fn refuse_unserved(model: &Model, host: &'static SystemList) {
        count!(index in 0, model.shapes.len() => {
            let shape = &model.shapes[index];
            count!(field in 0, if shape.can_match() { shape.fields.len() } else { 0 } => {
                if let Some(ty) = innermost_type(&shape.fields[field])
                    && let Some(fix) = ty.traits.needs_system
                    && !(Self { shape: index, field, entry: 0 }).is_bound_by_any(host, ty.key)
                {
                    let mut message = ConstString::new();
                    message.text("no system gets the ").type_name(ty).text(" in the field `");
                    message.field(&shape.fields[field]).text("` of ").shape(shape);
                    message.text(": ").text(fix).fail();
                }
            });
        });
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

/// The field's type, or the type inside its `Option` or its containers.
const fn innermost_type(field: &Field) -> Option<&'static TypeInfo> {
    let Some(mut ty) = field.ty else { return None };
    if field.element_key == NO_KEY {
        return if field.payload.is_some() { field.payload } else { field.ty };
    }
    while ty.key != field.element_key
        && let [Argument::Type(inner), ..] = ty.arguments
    {
        ty = inner;
    }
    Some(ty)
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
