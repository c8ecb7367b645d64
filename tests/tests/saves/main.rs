//! Saves, and the values that they are made of.

#![forbid(unsafe_code)]

mod damage;
mod defaults;
mod everything;
mod exact;
mod files;
mod fixtures;
mod formats;
mod game;
mod handles;
mod kinds;
mod later_fields;
mod memory;
mod migrations;
mod rebuilds;
mod refusals;
mod round_trips;
mod support;
mod transient;
mod values;
mod versions;
