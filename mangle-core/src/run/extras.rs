//! The extra data of a schema and its plugins.
#![expect(unsafe_code, reason = "extra data is written through shared references")]

use std::any::{Any, TypeId};
use std::ptr::NonNull;

use super::bound_system::Condition;
use crate::plan::extra::ExtraPlace;
use crate::plan::extra_source::main_field;
use crate::schema::declaration::Model;

/// A `Box<dyn Any>` that can be written through a shared reference.
struct Extra {
    id: TypeId,
    value: NonNull<dyn Any>,
}

impl Extra {
    fn new(value: Box<dyn Any>) -> Self {
        Self { id: (*value).type_id(), value: NonNull::from(Box::leak(value)) }
    }
}

impl Drop for Extra {
    fn drop(&mut self) {
        // SAFETY: the pointer came from a `Box`, and `self` is its only owner.
        drop(unsafe { Box::from_raw(self.value.as_ptr()) });
    }
}

/// The extra data in the model's order, and then one `()`. That `()` is what `of_type` finds for
/// any schema that declares no extra data.
pub(crate) struct Extras {
    values: Box<[Extra]>,
    model: &'static Model,
}

impl Extras {
    pub(super) fn new(model: &'static Model, host: Box<dyn Any>) -> Self {
        let mut host = Some(host);
        let values = model.declared_extras().into_iter().enumerate().map(|(index, declared)| {
            let given = host.take_if(|host| (**host).type_id() == model.extra_shape(index).ty.id);
            let value = given.or_else(|| declared.default.map(|make| make()));
            let extra =
                Extra::new(value.expect("the checks make sure that other data has a default"));
            assert_eq!(extra.id, model.extra_shape(index).ty.id, "two schemas share one identity");
            extra
        });
        Self { values: values.chain([Extra::new(Box::new(()))]).collect(), model }
    }

    /// The extra data struct of type `T`, or else the field of type `T` that [`main_field`] picks.
    #[inline]
    pub(crate) fn of_type<T: 'static>(&self) -> Option<NonNull<T>> {
        let whole = self.values.iter().rev().find(|extra| extra.id == TypeId::of::<T>());
        whole
            .map(|extra| extra.value.cast())
            .or_else(|| Some(self.field(TypeId::of::<T>())?.cast()))
    }

    /// The extra data struct of type `T`.
    pub(crate) fn get_mut<T: 'static>(&mut self) -> Option<&mut T> {
        // SAFETY: `self` owns the value, and is borrowed exclusively.
        self.of_type().map(|mut value| unsafe { value.as_mut() })
    }

    /// The extra data struct with this index in the model.
    #[cfg(feature = "scene")]
    pub(crate) fn whole(&mut self, index: usize) -> &mut dyn Any {
        // SAFETY: `self` owns the value, and is borrowed exclusively.
        unsafe { self.values[index].value.as_mut() }
    }

    /// The extra data struct at `index` or, if `field` is given, that field with aliases unwrapped.
    #[cfg(feature = "scene")]
    pub(crate) fn any(&self, index: usize, field: Option<usize>) -> *mut dyn Any {
        let whole = self.values[index].value.as_ptr();
        field.map_or(whole, |field| {
            let field = &self.model.extra_shape(index).fields[field];
            (field.as_any)(whole.cast::<u8>().wrapping_add(field.offset))
        })
    }

    #[cfg(feature = "scene")]
    pub(crate) fn replace(&mut self, index: usize, value: Box<dyn Any>) {
        let new = Extra::new(value);
        assert_eq!(new.id, self.values[index].id, "extra data keeps its type");
        drop(std::mem::replace(&mut self.values[index], new));
    }

    /// The field that [`main_field`] picks for a type.
    fn field(&self, id: TypeId) -> Option<NonNull<u8>> {
        let (extra, field) = main_field(self.model, id)?;
        NonNull::new(self.values[extra].value.as_ptr().cast::<u8>().wrapping_add(field.offset))
    }

    /// A pointer to the data at `place` (null for `Nowhere`), and whether it points at an `Option`
    /// of the type that was asked for.
    #[inline]
    pub(crate) fn at(&self, place: ExtraPlace) -> (*mut u8, bool) {
        let start = |extra: u8| self.values[usize::from(extra)].value.as_ptr().cast::<u8>();
        match place {
            ExtraPlace::Nowhere => (std::ptr::null_mut(), false),
            ExtraPlace::Whole { extra } => (start(extra), false),
            ExtraPlace::Field { extra, field, in_option } => {
                let field = &self.model.extra_shape(extra.into()).fields[usize::from(field)];
                (start(extra).wrapping_add(field.offset), in_option)
            }
        }
    }

    /// A read-only pointer to the data at `place`, inside any `Option`. Null if there is none.
    ///
    /// # Safety
    ///
    /// No extra data is mutably borrowed.
    #[inline]
    pub(super) unsafe fn value_at(&self, place: ExtraPlace) -> *mut u8 {
        let (found, _) = self.at(place);
        let ExtraPlace::Field { extra, field, in_option: true } = place else { return found };
        let field = &self.model.extra_shape(extra.into()).fields[usize::from(field)];
        // SAFETY: `found` points at that field, and the caller promises the rest.
        unsafe { field.payload_in(found) }.unwrap_or(std::ptr::null_mut())
    }

    /// Calls a `when` function on its extra data. Returns `false` without calling it if the data is
    /// missing, or is in an `Option` field that is `None`.
    ///
    /// # Safety
    ///
    /// The condition is bound to this model, `ExtraPlace::confirm` has checked its type, and no
    /// extra data is mutably borrowed.
    pub(super) unsafe fn condition_holds(&self, condition: &Condition) -> bool {
        let (value, in_option) = self.at(condition.place);
        // SAFETY: promised by the caller.
        !value.is_null() && unsafe { condition.when.test.holds(value, in_option) }
    }

    /// Whether the condition holds through a state that pauses the game, or one above that.
    ///
    /// # Safety
    ///
    /// As for [`condition_holds`](Self::condition_holds).
    pub(super) unsafe fn condition_is_in_pause(&self, condition: &Condition) -> bool {
        let Some(test) = condition.when.in_pause else { return false };
        let (value, in_option) = self.at(condition.place);
        // SAFETY: both tests of a `When` take one type, and the caller promises the rest.
        !value.is_null() && unsafe { test.holds(value, in_option) }
    }
}
