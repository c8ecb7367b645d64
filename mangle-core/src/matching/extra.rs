//! Binds `#[extra]` parameters and `when` conditions to extra data.

use super::bind::{Binder, UNBOUND};
use super::label::{Key, same_name};
use super::model::{Model, confirm};
use super::want::{MAX_ENTRIES, Query, Want, take_first};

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
    /// `schema` lists the system. Its own data is preferred, so a plugin keeps working whatever
    /// fields the game adds.
    pub(crate) const fn new(model: &Model, schema: Key, query: &Query) -> Self {
        let mut this = Self { places: [ExtraPlace::Nowhere; MAX_ENTRIES], fault: None };
        if query.extras == 0 || model.fault.is_some() {
            return this;
        }
        let wants = query.entries();
        let (mut sources, mut left) = ([None; MAX_ENTRIES], query.extras);
        while let Some(entry) = take_first(&mut left) {
            match source_for(model, schema, &wants[entry]) {
                Source::None => {}
                Source::Several => this.fault = Some(ExtraFault::Ambiguous { entry }),
                Source::Whole(extra) => {
                    this.places[entry] = ExtraPlace::Whole { extra: extra as u8 }
                }
                Source::Fields(extra) => sources[entry] = Some(extra),
            }
        }
        count!(extra in 0, model.extras.len() => { this.bind_fields(model, wants, &sources, extra) });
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
        wants: &[Want],
        sources: &[Option<usize>],
        extra: usize,
    ) {
        let (mut required, mut optional) = (0, 0);
        count!(entry in 0, wants.len() => {
            if let Some(source) = sources[entry] && source == extra {
                *if wants[entry].optional { &mut optional } else { &mut required } |= 1 << entry;
            }
        });
        let mut binder = Binder::new(model.extra_shape(extra), wants);
        binder.bind(required, optional);
        if let Some(entry) = take_first(&mut (required & !binder.bound)) {
            self.fault = Some(ExtraFault::TooFew { entry });
        } else if let Some(entry) = take_first(&mut binder.ambiguous) {
            self.fault = Some(ExtraFault::Ambiguous { entry });
        }
        count!(entry in 0, wants.len() => {
            let (field, stand_in) = (binder.binding.fields[entry], binder.binding.is_stand_in(entry));
            if field != UNBOUND {
                self.places[entry] = ExtraPlace::Field { extra: extra as u8, field, stand_in };
            }
        });
    }

    const fn fault_of(&self, entry: usize, wants: &[Want]) -> Option<ExtraFault> {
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
    pub(crate) fn confirm(self, model: &Model, want: &Want) {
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

enum Source {
    None,
    Whole(usize),
    Fields(usize),
    Several,
}

/// Picks the extra data for an entry: the schema's own with a field named like the entry, then one of
/// just that type, then any with such a field, then the schema's own.
const fn source_for(model: &Model, schema: Key, want: &Want) -> Source {
    let (mut best, mut best_rank, mut whole) = (Source::None, 0, None);
    count!(extra in 0, model.extras.len() => {
        let shape = model.extra_shape(extra);
        if shape.label.key == want.key {
            whole = Some(extra);
            continue;
        }
        let mut rank = 0;
        count!(field in 0, shape.fields.len() => {
            if shape.fields[field].offers(want.key) {
                rank |= if same_name(shape.fields[field].name, want.name) { 0b101 } else { 0b001 };
                rank |= if model.extras[extra].schema == schema { 0b010 } else { 0 };
            }
        });
        if rank > best_rank {
            (best, best_rank) = (Source::Fields(extra), rank);
        } else if rank == best_rank && rank != 0 {
            best = Source::Several;
        }
    });
    match whole {
        Some(extra) if best_rank != 0b111 => Source::Whole(extra),
        _ => best,
    }
}
