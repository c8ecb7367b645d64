//! Reports which systems match which rows and parts, for editors and other tools.
//!
//! [`AnyRegistry::systems`] reports on each system, and [`AnyRegistry::inspect`] on a row and its
//! parts. [`AnyRegistry::explain`] prints the same facts.
//!
//! ```
//! # use mangle_core::prelude::*;
//! #[derive(Alias)] struct Heat(f32);
//! #[derive(Mangle)] struct Turret { heat: Option<Heat> }
//! #[derive(Mangle)] struct Ship { turrets: Vec<Turret> }
//! #[system] fn cool(heat: &mut Heat) { *heat *= 0.9 }
//! # #[derive(Schema)] #[mangle(types(Ship), systems(cool))] struct Game;
//! # let mut registry = Registry::<Game>::default();
//! let turrets = vec![Turret { heat: Some(Heat(1.0)) }, Turret { heat: None }];
//! let ship = registry.add(Ship { turrets });
//! assert_eq!(registry.systems().next().unwrap().count_matches(), 1);
//!
//! let cold = registry.inspect(ship).unwrap().parts().last().unwrap();
//! let (system, report) = cold.match_reports().next().unwrap();
//! assert_eq!((cold.path(), system.name()), ("turrets[1]".into(), "cool".into()));
//! assert_eq!(report.mismatches[0].to_string(), "has `None` in `heat`");
//! ```

mod explain;
mod fields;
mod matching;
mod path;
mod planned;
mod structure;
mod systems;

pub use self::fields::{FieldReport, Flag};
pub use self::matching::{Binding, MatchReport, Mismatch, MismatchKind, Source};
pub use self::structure::StructureReport;
pub use self::systems::SystemReport;
use crate::api::any_registry::AnyRegistry;
#[cfg(feature = "scene")]
pub use crate::events::log::{EventKind, EventLog, LoggedEvent};
use crate::handle::AnyHandle;
pub use crate::run::reason::Reason;
pub use crate::run::ways::Ways;

impl AnyRegistry {
    /// Every row, type by type.
    pub fn rows(&self) -> impl Iterator<Item = AnyHandle> {
        let tables = self.state.tables.iter();
        tables.flat_map(|table| (0..table.len()).map(move |row| table.handle(row)))
    }
}
