//! The behaviour of the core, by topic.

#![forbid(unsafe_code)]

#[macro_use]
mod support;

mod binding;
mod borrowed;
mod conditions;
mod containers;
mod deep;
mod derives;
mod destructors;
mod detach;
mod errors;
mod events;
mod explain;
mod fixed_steps;
mod flags;
mod hand_written;
mod handles;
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
mod plugins;
mod queues;
mod random;
mod runaway;
mod scale;
mod shared_loops;
mod signatures;
mod stages;
mod threads;
mod walks;
