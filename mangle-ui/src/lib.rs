//! Menus and other user interfaces for Mangle.
//!
//! List [`UiPlugin`] among a schema's plugins. In each frame, a system then says what is on the
//! screen, and hears what the player has done with it:
//!
//! ```
//! use mangle_core::prelude::*;
//! use mangle_ui::prelude::*;
//!
//! #[system]
//! fn title(#[extra] ui: &mut Ui, mut cx: Context<Game>) {
//!     ui.menu(|ui| {
//!         ui.heading("Slime Mine");
//!         if ui.button("Quit").clicked() {
//!             cx.exit();
//!         }
//!     });
//! }
//!
//! #[derive(Schema)]
//! #[mangle(systems(title), plugins(UiPlugin))]
//! struct Game;
//! # let mut registry = Registry::<Game>::default();
//! # registry.process(0.0).unwrap();
//! # assert_eq!(registry.extra_of::<Ui>().unwrap().focused(), Some("Quit"));
//! ```
//!
//! With the `scene` feature, rows with a [`Widget`] can be written in scenes, and so can a [`Theme`].

mod element;
mod find;
mod input;
mod layout;
mod paint;
mod placing;
mod plugin;
mod rows;
mod style;
mod theme;
mod tree;
mod ui;
mod widgets;

pub use self::element::Element;
pub use self::find::NotPressable;
pub use self::input::{Drag, Interaction, Sense, UiFeedback};
pub use self::plugin::UiPlugin;
pub use self::rows::{Widget, WidgetChanged, WidgetClicked, WidgetKind, WidgetLeft};
pub use self::style::{Alignment, Length, Style};
pub use self::theme::{Skin, Skins, Theme};
pub use self::ui::Ui;
pub use self::widgets::SliderValue;

#[cfg(doctest)]
#[doc = include_str!("../../docs/ui.md")]
struct Manual;

/// What most games need: `use mangle_ui::prelude::*;`.
pub mod prelude {
    pub use crate::{
        Alignment, Element, Length, Sense, Skin, Theme, Ui, UiFeedback, UiPlugin, Widget,
        WidgetChanged, WidgetClicked, WidgetKind, WidgetLeft,
    };
}
