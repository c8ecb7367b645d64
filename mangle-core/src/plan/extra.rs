//! Binds `#[extra]` parameters and `when` conditions to extra data.

use super::bind::Binder;
use super::extra_source::{Source, may_bind_foreign, source_for};
use super::query::{MAX_ENTRIES, ParamAccess, Request, take_first};
use crate::model::shape::UNBOUND;
use crate::schema::declaration::{Declaration, MAX_EXTRAS, Model, confirm};

/// Where one entry's extra data is. `extra` indexes `Model::extras`, and `field` its fields.
#[derive(Clone, Copy)]
pub(crate) enum ExtraPlace {
    Nowhere,
    Whole { extra: u8 },
    Field { extra: u8, field: u8, in_option: bool },
}

/// Why an entry, given by its index, can't be bound to extra data.
#[derive(Clone, Copy)]
pub(crate) enum ExtraError {
    Missing(usize),
    /// Only other schemas have a field of the type, and its name differs from the entry's.
    Misnamed(usize),
    TooFew(usize),
    Ambiguous(usize),
    /// An entry for a whole struct, and another that overlaps it. At least one is mutable.
    Overlap(usize, usize),
}

#[derive(Clone, Copy)]
pub(crate) struct ExtraBinding {
    pub(crate) places: [ExtraPlace; MAX_ENTRIES],
    pub(crate) error: Option<ExtraError>,
}

impl ExtraBinding {
    /// Binds the query's `#[extra]` entries. `schema` is the schema that lists the system.
    pub(crate) const fn new(model: &Model, schema: &'static Declaration, query: &Request) -> Self {
        let mut this = Self { places: [ExtraPlace::Nowhere; MAX_ENTRIES], error: None };
        if query.extras == 0 || model.error.is_some() {
            return this;
        }
        let params = query.entries();
        let (mut sources, mut left) = ([0_u32; MAX_EXTRAS], query.extras);
        while let Some(entry) = take_first(&mut left) {
            match source_for(model, schema, &params[entry]) {
                Source::Misnamed if !params[entry].optional && this.error.is_none() => {
                    this.error = Some(ExtraError::Misnamed(entry))
                }
                Source::None | Source::Misnamed => {}
                Source::Several => this.error = Some(ExtraError::Ambiguous(entry)),
                Source::Whole(extra) => {
                    this.places[entry] = ExtraPlace::Whole { extra: extra as u8 }
                }
                Source::Fields(extra) => sources[extra] |= 1 << entry,
            }
        }
        count!(extra in 0, model.extras.len() => {
            if sources[extra] != 0 {
                let is_own = model.extras[extra] == schema.ty.key;
                this.bind_fields(model, params, sources[extra], extra, is_own);
            }
        });
        let mut left = query.extras;
        while let Some(entry) = take_first(&mut left)
            && this.error.is_none()
        {
            this.error = this.entry_error(entry, params);
        }
        this
    }

    const fn bind_fields(
        &mut self,
        model: &Model,
        params: &[ParamAccess],
        mut entries: u32,
        extra: usize,
        is_own: bool,
    ) {
        let (mut required, mut optional) = (0, 0);
        while let Some(entry) = take_first(&mut entries) {
            *if params[entry].optional { &mut optional } else { &mut required } |= 1 << entry;
        }
        let shape = model.extra_shape(extra);
        let mut binder = Binder::new(shape, params);
        binder.bind(required, optional);
        if let Some(entry) = take_first(&mut (required & !binder.bound)) {
            self.error = Some(ExtraError::TooFew(entry));
        } else if let Some(entry) = take_first(&mut binder.ambiguous) {
            self.error = Some(ExtraError::Ambiguous(entry));
        }
        count!(entry in 0, params.len() => {
            let (field, in_option) = (binder.binding.fields[entry], binder.binding.is_in_option(entry));
            if field != UNBOUND {
                if !is_own && self.error.is_none() && !may_bind_foreign(&shape.fields[field as usize], &params[entry]) {
                    self.error = Some(ExtraError::Ambiguous(entry));
                }
                self.places[entry] = ExtraPlace::Field { extra: extra as u8, field, in_option };
            }
        });
    }

    const fn entry_error(&self, entry: usize, params: &[ParamAccess]) -> Option<ExtraError> {
        match self.places[entry] {
            ExtraPlace::Nowhere if !params[entry].optional => {
                return Some(ExtraError::Missing(entry));
            }
            ExtraPlace::Whole { extra: whole } => count!(other in 0, params.len() => {
                if let ExtraPlace::Whole { extra } | ExtraPlace::Field { extra, .. } = self.places[other]
                    && extra == whole
                    && other != entry
                    && (params[entry].writes || params[other].writes)
                {
                    return Some(ExtraError::Overlap(entry, other));
                }
            }),
            _ => {}
        }
        None
    }
}

impl ExtraPlace {
    /// Panics if the parameter and the data have the same key but different `TypeId`s.
    pub(crate) fn confirm(self, model: &Model, param: &ParamAccess) {
        let ty = match self {
            Self::Nowhere => None,
            Self::Whole { extra } => Some(model.extra_shape(extra.into()).ty),
            Self::Field { extra, field, in_option } => {
                let field = &model.extra_shape(extra.into()).fields[usize::from(field)];
                if in_option { field.payload } else { field.ty }
            }
        };
        if let Some(ty) = ty {
            confirm(ty, param.ty);
        }
    }
}
