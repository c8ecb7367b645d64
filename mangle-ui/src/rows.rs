//! [`Widget`], which makes rows a user interface that a scene can hold.

use mangle_core::prelude::*;
use mangle_render::{Hidden, Sprite};

use crate::element::Element;
use crate::plugin::UiPlugin;
use crate::style::Style;
use crate::theme::Theme;
use crate::ui::Ui;

/// Shows the row that has this field as a widget. A container's children are its contents, in the
/// order in which they were linked, and `Hidden` hides them all. Only a row's own field counts, not a part's.
///
/// The player's changes are made to the field, and the row hears [`WidgetClicked`],
/// [`WidgetChanged`] and [`WidgetLeft`].
///
/// ```
/// use mangle_core::prelude::*;
/// use mangle_ui::prelude::*;
///
/// #[derive(Mangle)] struct QuitButton(Widget);
///
/// let quit = QuitButton(Widget::new(WidgetKind::Button("Quit".into())));
/// ```
#[derive(Mangle, Clone, Debug, Default, PartialEq)]
#[mangle(leaf)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(default, deny_unknown_fields))]
pub struct Widget {
    /// What the widget is.
    pub kind: WidgetKind,
    /// Its place, size and text.
    pub style: Style,
}

impl Widget {
    /// A widget with the theme's style.
    pub fn new(kind: WidgetKind) -> Self {
        Self { kind, style: Style::default() }
    }
}

/// The kinds of [`Widget`]. Each is the method of [`Ui`] with its name.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "scene", serde(deny_unknown_fields))]
pub enum WidgetKind {
    /// Its children, one under another.
    #[default]
    Column,
    /// Its children, side by side.
    Row,
    /// Its children, in this many columns.
    Grid(usize),
    /// A column on a panel.
    Panel,
    /// A column that scrolls.
    Scroll,
    /// A column that takes the focus.
    Menu,
    /// A menu in front of everything, with this title.
    Dialog(String),
    /// Empty room.
    Space,
    /// Text.
    Label(String),
    /// Large text.
    Heading(String),
    /// A sprite.
    Image(Sprite),
    /// A bar, filled by a fraction from 0 to 1.
    Progress(f32),
    /// A button with this label.
    Button(String),
    /// A switch.
    Toggle {
        /// The label.
        label: String,
        /// Whether the switch is on.
        on: bool,
    },
    /// A slider.
    Slider {
        /// The label.
        label: String,
        /// The value.
        value: f32,
        /// The values at the left and at the right.
        range: (f32, f32),
    },
    /// A drop-down.
    DropDown {
        /// The label.
        label: String,
        /// The options.
        options: Vec<String>,
        /// The index of the option that is shown.
        chosen: usize,
    },
    /// A text field.
    TextField {
        /// The label.
        label: String,
        /// The string that the player edits.
        text: String,
    },
}

/// The event that a button's row hears at a click, and a text field's at Enter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub struct WidgetClicked;

/// The event that a row hears when the player has changed the value in its [`Widget`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub struct WidgetChanged;

/// The event that a menu's or a dialog's row hears when the player goes [back](Ui::back). If no
/// receiver matches the row, Escape and East reach the game instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "scene", derive(serde::Serialize, serde::Deserialize))]
pub struct WidgetLeft;

/// The rows whose widgets are in no other.
#[derive(Mangle, Default)]
#[mangle(leaf, transient)]
pub(crate) struct RootWidgets(Vec<AnyHandle>);

/// A theme in a scene is the game's theme, so that the editor can change it.
#[system(optional, stage = PreRender)]
pub(crate) fn take_theme(theme: &Theme, _: Without<Hidden>, #[extra] ui: &mut Ui) {
    if ui.theme != *theme {
        ui.theme.clone_from(theme);
    }
}

#[system(optional, stage = PreRender)]
pub(crate) fn find_roots(
    _: &Widget,
    _: Root,
    #[extra] roots: &mut RootWidgets,
    cx: Context<UiPlugin>,
) {
    roots.0.push(cx.handle());
}

fn has_rows(roots: &RootWidgets) -> bool {
    !roots.0.is_empty()
}

#[system(stage = PreRender, when = has_rows)]
pub(crate) fn show_widgets(mut world: World<UiPlugin>) {
    const LISTED: &str = "the plugin lists it";
    let mut rows = std::mem::take(&mut world.extra_of_mut::<RootWidgets>().expect(LISTED).0);
    let mut ui = std::mem::take(world.extra_mut());
    rows.retain(|&row| {
        let is_in_widget = world.parent(row).is_some_and(|it| world.peek::<&Widget>(it).is_some());
        !is_in_widget && world.ancestors(row).all(|it| world.peek::<&Hidden>(it).is_none())
    });
    rows.sort_unstable_by_key(|row| row.rank());
    rows.drain(..).for_each(|row| show(row, &mut ui, &mut world));
    *world.extra_mut() = ui;
    world.extra_of_mut::<RootWidgets>().expect(LISTED).0 = rows;
}

fn show(row: AnyHandle, ui: &mut Ui, world: &mut World<UiPlugin>) {
    ui.keyed(row, |ui| {
        let Some((widget, _)) = world.find::<(&mut Widget, Without<Hidden>)>(row) else { return };
        // The contents need the world, so the kind is taken out meanwhile.
        let (mut kind, style) = (std::mem::take(&mut widget.kind), widget.style);
        let is_scope = matches!(kind, WidgetKind::Menu | WidgetKind::Dialog(_));
        let contents = |ui: &mut Ui| {
            if is_scope && world.is_heard::<WidgetLeft>(row) && ui.back() {
                world.post_to(row, WidgetLeft);
            }
            world.children(row).for_each(|child| show(child, ui, world));
        };
        let mut element = add(&mut kind, ui, contents);
        let node = element.node();
        (node.style, node.row) = (style.or(node.style), Some(row));
        let is_button = matches!(kind, WidgetKind::Button(_) | WidgetKind::TextField { .. });
        if element.changed() {
            world.post_to(row, WidgetChanged);
        }
        if is_button && element.clicked() {
            world.post_to(row, WidgetClicked);
        }
        if let Some(widget) = world.find::<&mut Widget>(row) {
            widget.kind = kind;
        }
    });
}

fn add<'a>(kind: &mut WidgetKind, ui: &'a mut Ui, contents: impl FnOnce(&mut Ui)) -> Element<'a> {
    match kind {
        WidgetKind::Column => ui.column(contents),
        WidgetKind::Row => ui.row(contents),
        WidgetKind::Grid(columns) => ui.grid(*columns, contents),
        WidgetKind::Panel => ui.panel(contents),
        WidgetKind::Scroll => ui.scroll(contents),
        WidgetKind::Menu => ui.menu(contents),
        WidgetKind::Dialog(title) => ui.dialog(title, contents),
        WidgetKind::Space => ui.space(),
        WidgetKind::Label(label) => ui.label(label),
        WidgetKind::Heading(label) => ui.heading(label),
        WidgetKind::Image(sprite) => ui.image(sprite.clone()),
        WidgetKind::Progress(fraction) => ui.progress(*fraction),
        WidgetKind::Button(label) => ui.button(label),
        WidgetKind::Toggle { label, on } => ui.toggle(label, on),
        WidgetKind::Slider { label, value, range } => ui.slider(label, value, range.0..=range.1),
        WidgetKind::DropDown { label, options, chosen } => ui.drop_down(label, chosen, options),
        WidgetKind::TextField { label, text } => ui.text_field(label, text),
    }
}
