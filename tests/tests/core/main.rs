//! The behaviour of the core, by topic.

#![forbid(unsafe_code)]

#[macro_use]
mod support;

mod after_frame;
mod binding;
mod borrowed;
mod changes;
mod conditions;
mod containers;
mod data_attribute;
mod deep;
mod delays;
mod derives;
mod destructors;
mod detach;
mod errors;
mod event_log;
mod events;
mod explain;
mod extras;
mod fixed_steps;
mod flags;
mod freezing;
mod hand_written;
mod handles;
mod hidden_fields;
mod identity;
mod inspection;
mod interrupted;
mod layout;
mod lenders;
mod lifecycle;
mod lookups;
mod optional_fields;
mod order;
mod owners;
mod panics;
mod parameters;
mod pending;
mod plugins;
mod provided;
mod queries;
mod queues;
mod random;
mod random_numbers;
mod reflection;
mod reflection_safety;
mod relations;
mod runaway;
mod scale;
mod scoped;
mod several_stages;
mod signatures;
mod snapshots;
mod stages;
mod states;
mod structure_reports;
mod threads;
mod visitors;
mod walks;
