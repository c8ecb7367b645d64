//! [`Style`]: where a widget goes, how large it is, and how its text looks.

use mangle_core::prelude::*;
use mangle_render::{Anchor, Color};

/// A width or a height. A number converts to `Units`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Length {
    /// Screen units.
    Units(f32),
    /// A share of the container, from 0 to 100.
    Percent(f32),
}

impl From<f32> for Length {
    fn from(units: f32) -> Self {
        Self::Units(units)
    }
}

/// Where a container puts its contents, along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub enum Alignment {
    /// At the left, or at the top.
    Start,
    /// In the middle.
    Center,
    /// At the right, or at the bottom.
    End,
    /// Across the container each widget is stretched. Along it, the widgets are spread apart.
    Fill,
}

macro_rules! style {
    ($($(#[$doc:meta])+ $field:ident: $type:ty,)+) => {
        /// The settings of one widget. Each that is `None` is left to the widget and the theme.
        ///
        /// In a system, set them through the methods of [`Element`](crate::Element).
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[non_exhaustive]
        #[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
        pub struct Style {
            $($(#[$doc])+ pub $field: Option<$type>,)+
        }

        impl Style {
            /// Takes from `other` each setting that `self` lacks.
            pub(crate) fn or(self, other: Self) -> Self {
                Self { $($field: self.$field.or(other.$field)),+ }
            }
        }

        impl crate::Element<'_> {
            $(
                $(#[$doc])+
                pub fn $field(mut self, $field: impl Into<$type>) -> Self {
                    self.node().style.$field = Some($field.into());
                    self
                }
            )+
        }
    };
}

style! {
    /// The width. Otherwise a widget fits its contents, or is stretched by its container.
    width: Length,
    /// The height.
    height: Length,
    /// The widget's share of the room that its row or column has to spare.
    grow: f32,
    /// The room between a container's widgets.
    gap: f32,
    /// The room inside the edges: at the left and right, and at the top and bottom.
    padding: Vec2,
    /// The room outside the edges, likewise.
    margin: Vec2,
    /// Takes the widget out of its row or column, and puts it at this point of its container.
    anchor: Anchor,
    /// Moves the widget from where it was laid out, with y upwards.
    offset: Vec2,
    /// Where contents go across a container: sideways in a column or a label, and up or down in a row.
    align: Alignment,
    /// Where contents go along a container.
    justify: Alignment,
    /// The font size of the widget and of all in it.
    text_size: f32,
    /// The text colour of the widget and of all in it.
    color: Color,
    /// Multiplies the opacity of the widget and of all in it.
    opacity: f32,
    /// If false, the widget and all in it are dimmed, and the player can't use them.
    enabled: bool,
}
