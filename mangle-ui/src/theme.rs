//! [`Theme`] and [`Skin`]: how widgets look.

use mangle_core::prelude::*;
use mangle_render::{Color, NineSlice, Text};

/// The background of a widget: a rounded box, or a nine-slice.
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_render::prelude::*;
/// use mangle_ui::prelude::*;
///
/// let plain = Skin::flat(Color::hex(0x203050)).with_border(2.0, Color::WHITE).with_radius(4.0);
/// let wooden = Skin::sliced(NineSlice::new("plank.png", Borders::all(6), Vec2::ZERO));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Skin {
    /// The colour of the box.
    pub fill: Color,
    /// Drawn over the box, at the widget's size. Its own `size` and `anchor` are ignored.
    pub slices: Option<NineSlice>,
    /// The width of a line inside the edge.
    pub border: f32,
    /// That line's colour.
    pub border_color: Color,
    /// The radius of the corners.
    pub radius: f32,
    /// The colour of text on this skin, in place of the theme's.
    pub text_color: Option<Color>,
}

/// Draws nothing.
impl Default for Skin {
    fn default() -> Self {
        Self::flat(Color::TRANSPARENT)
    }
}

impl Skin {
    /// A box of one colour.
    pub const fn flat(fill: Color) -> Self {
        let border_color = Color::TRANSPARENT;
        Self { fill, slices: None, border: 0.0, border_color, radius: 0.0, text_color: None }
    }

    /// A nine-slice.
    pub fn sliced(slices: NineSlice) -> Self {
        Self { slices: Some(slices), ..Self::default() }
    }

    /// Sets [`border`](Self::border) and [`border_color`](Self::border_color).
    #[must_use]
    pub fn with_border(self, border: f32, border_color: Color) -> Self {
        Self { border, border_color, ..self }
    }

    /// Sets [`radius`](Self::radius).
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets [`text_color`](Self::text_color).
    #[must_use]
    pub fn with_text_color(self, color: Color) -> Self {
        Self { text_color: Some(color), ..self }
    }

    fn scale(&mut self, factor: f32) {
        (self.border, self.radius) = ((self.border * factor).ceil(), self.radius * factor);
    }
}

/// The skins of a control.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Skins {
    /// At rest.
    pub normal: Skin,
    /// With the focus, or under the cursor.
    pub focused: Skin,
    /// While the mouse or a finger holds the control.
    pub pressed: Skin,
}

/// The look of all widgets, which [`Ui::theme_mut`](crate::Ui::theme_mut) changes. Sizes are in
/// screen units, and the defaults suit a screen of about 1280 by 720.
///
/// ```
/// use mangle_render::prelude::*;
/// use mangle_ui::prelude::*;
///
/// let mut theme = Theme::new(Color::hex(0xffa030)).scaled(0.5);
/// theme.text = theme.text.with_font("pixel.ttf").with_filter(Filter::Nearest);
/// ```
#[derive(Mangle, Clone, Debug, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Theme {
    /// The font, size, colour and outline of all text. Its string, spans and placing are ignored.
    pub text: Text,
    /// The font size of headings.
    pub heading_size: f32,
    /// The room between widgets.
    pub gap: f32,
    /// The room inside a control's edges: at the left and right, and at the top and bottom.
    pub padding: Vec2,
    /// The room inside a panel's edges.
    pub panel_padding: Vec2,
    /// The width of a slider's track, of a progress bar and of a text field.
    pub control_width: f32,
    /// Covers the screen behind a dialog.
    pub shade: Color,
    /// Behind selected text.
    pub selection: Color,
    /// Panels, dialogs and open drop-downs.
    pub panel: Skin,
    /// Buttons.
    pub button: Skins,
    /// The lines that hold a label with a toggle, a slider, a drop-down or a text field.
    pub line: Skins,
    /// The box of a text field, and the empty part of a bar or a toggle.
    pub track: Skin,
    /// The full part of a bar or a toggle.
    pub fill: Skin,
    /// The part of a slider, a toggle or a scroll bar that moves.
    pub knob: Skin,
}

impl Default for Theme {
    fn default() -> Self {
        Self::new(Color::hex(0x4c9aff))
    }
}

impl Theme {
    /// A dark theme, with this colour for the focus and for bars.
    pub fn new(accent: Color) -> Self {
        let (dark, grey) = (Color::hex(0x161a24), Color::hex(0x303748));
        let skin = |fill| Skin::flat(fill).with_radius(6.0);
        let lit = |base: Color, share| skin(base.mix(accent, share)).with_border(2.0, accent);
        Self {
            text: Text::default().with_size(22.0).with_color(Color::hex(0xf0f2f8)),
            heading_size: 40.0,
            gap: 8.0,
            padding: vec2(16.0, 9.0),
            panel_padding: vec2(24.0, 20.0),
            control_width: 220.0,
            shade: Color::BLACK.with_alpha(0.6),
            selection: accent.with_alpha(0.5),
            panel: Skin::flat(dark).with_radius(10.0).with_border(1.0, grey),
            button: Skins { normal: skin(grey), focused: lit(grey, 0.3), pressed: lit(grey, 0.6) },
            line: Skins {
                normal: Skin::default(),
                focused: lit(dark, 0.2),
                pressed: lit(dark, 0.3),
            },
            track: skin(Color::hex(0x080a10)).with_border(1.0, Color::hex(0x4a5368)),
            fill: skin(accent),
            knob: skin(Color::hex(0xe0e4f0)),
        }
    }

    /// Multiplies every size but a nine-slice's scale: for a small screen, or for larger text.
    #[must_use]
    pub fn scaled(mut self, factor: f32) -> Self {
        let Self { text, heading_size, gap, control_width, button, line, .. } = &mut self;
        for size in [&mut text.size, heading_size, gap, control_width] {
            *size = (*size * factor).round();
        }
        for Skins { normal, focused, pressed } in [button, line] {
            [normal, focused, pressed].into_iter().for_each(|skin| skin.scale(factor));
        }
        for skin in [&mut self.panel, &mut self.track, &mut self.fill, &mut self.knob] {
            skin.scale(factor);
        }
        self.padding = (self.padding * factor).round();
        self.panel_padding = (self.panel_padding * factor).round();
        self
    }

    /// The width of a scroll bar.
    pub(crate) fn bar_width(&self) -> f32 {
        (self.text.size / 3.0).ceil()
    }
}
