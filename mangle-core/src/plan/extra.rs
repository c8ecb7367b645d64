//! Binds `#[extra]` parameters and `when` conditions to extra data.

use super::bind::Binder;
use super::extra_source::{Source, may_be_meant, source_for};
use super::query::{MAX_ENTRIES, ParamAccess, Query, take_first};
use crate::model::shape::UNBOUND;
use crate::schema::declaration::{Declaration, MAX_SCHEMAS, Model, confirm};

/// Where one entry's extra data is.
#[derive(Clone, Copy)]
pub(crate) enum ExtraPlace {
    Nowhere,
    Whole { extra: u8 },
    Field { extra: u8, field: u8, stand_in: bool },
}

#[derive(Clone, Copy)]
pub(crate) enum ExtraFault {
    Missing {
        entry: usize,
    },
    /// Only other schemas have a field of the type, under names that disagree with the entry's.
    Misnamed {
        entry: usize,
    },
    TooFew {
        entry: usize,
    },
    Ambiguous {
        entry: usize,
    },
    /// Both take part of the same data, and one writes.
    Overlap {
        whole: usize,
        other: usize,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct ExtraBinding {
    pub(crate) places: [ExtraPlace; MAX_ENTRIES],
    pub(crate) fault: Option<ExtraFault>,
}

impl ExtraBinding {
    /// `schema` lists the system.
    pub(crate) const fn new(model: &Model, schema: &'static Declaration, query: &Query) -> Self {
        let mut this = Self { places: [ExtraPlace::Nowhere; MAX_ENTRIES], fault: None };
        if query.extras == 0 || model.fault.is_some() {
            return this;
        }
        let wants = query.entries();
        let (mut sources, mut left) = ([0_u32; MAX_SCHEMAS], query.extras);
        while let Some(entry) = take_first(&mut left) {
            match source_for(model, schema, &wants[entry]) {
                Source::Misnamed if !wants[entry].optional && this.fault.is_none() => {
                    this.fault = Some(ExtraFault::Misnamed { entry })
                }
                Source::None | Source::Misnamed => {}
                Source::Several => this.fault = Some(ExtraFault::Ambiguous { entry }),
                Source::Whole(extra) => {
                    this.places[entry] = ExtraPlace::Whole { extra: extra as u8 }
                }
                Source::Fields(extra) => sources[extra] |= 1 << entry,
            }
        }
        count!(extra in 0, model.extras.len() => {
            if sources[extra] != 0 {
                let is_own = model.extras[extra].schema == schema.label.key;
                this.bind_fields(model, wants, sources[extra], extra, is_own);
            }
        });
        let mut left = query.extras;
        while let Some(entry) = take_first(&mut left)
            && this.fault.is_none()
        {
            this.fault = this.fault_of(entry, wants);
        }
        this
    }

    const fn bind_fields(
        &mut self,
        model: &Model,
        wants: &[ParamAccess],
        mut entries: u32,
        extra: usize,
        is_own: bool,
    ) {
        let (mut required, mut optional) = (0, 0);
        while let Some(entry) = take_first(&mut entries) {
            *if wants[entry].optional { &mut optional } else { &mut required } |= 1 << entry;
        }
        let shape = model.extra_shape(extra);
        let mut binder = Binder::new(shape, wants);
        binder.bind(required, optional);
        if let Some(entry) = take_first(&mut (required & !binder.bound)) {
            self.fault = Some(ExtraFault::TooFew { entry });
        } else if let Some(entry) = take_first(&mut binder.ambiguous) {
            self.fault = Some(ExtraFault::Ambiguous { entry });
        }
        count!(entry in 0, wants.len() => {
            let (field, stand_in) = (binder.binding.fields[entry], binder.binding.is_stand_in(entry));
            if field != UNBOUND {
                if !is_own && self.fault.is_none() && !may_be_meant(&shape.fields[field as usize], &wants[entry]) {
                    self.fault = Some(ExtraFault::Ambiguous { entry });
                }
                self.places[entry] = ExtraPlace::Field { extra: extra as u8, field, stand_in };
            }
        });
    }

    const fn fault_of(&self, entry: usize, wants: &[ParamAccess]) -> Option<ExtraFault> {
        match self.places[entry] {
            ExtraPlace::Nowhere if !wants[entry].optional => {
                return Some(ExtraFault::Missing { entry });
            }
            ExtraPlace::Whole { extra: whole } => count!(other in 0, wants.len() => {
                if let ExtraPlace::Whole { extra } | ExtraPlace::Field { extra, .. } = self.places[other]
                    && extra == whole
                    && other != entry
                    && (wants[entry].writes || wants[other].writes)
                {
                    return Some(ExtraFault::Overlap { whole: entry, other });
                }
            }),
            _ => {}
        }
        None
    }
}

impl ExtraPlace {
    /// Panics unless the data really has the type that was asked for.
    pub(crate) fn confirm(self, model: &Model, want: &ParamAccess) {
        let label = match self {
            Self::Nowhere => None,
            Self::Whole { extra } => Some(model.extra_shape(extra.into()).label),
            Self::Field { extra, field, stand_in } => {
                let field = &model.extra_shape(extra.into()).fields[usize::from(field)];
                if stand_in { field.payload } else { field.label }
            }
        };
        if let Some(label) = label {
            confirm(label, want.label);
        }
    }
}
