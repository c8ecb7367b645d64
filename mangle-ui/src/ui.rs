//! [`Ui`], which gathers each frame's widgets.

use std::fmt::{self, Display, Write};
use std::hash::Hash;
use std::panic::Location;

use mangle_core::prelude::*;
use mangle_render::{Canvas, Text};
use rustc_hash::FxHashMap;

use crate::element::Element;
use crate::input::{InputState, Interaction, Sense};
use crate::style::{Alignment, Style};
use crate::theme::Theme;
use crate::tree::{Background, Flow, Id, Node, SCREEN, Tree};

/// How deeply containers may nest. Layout recurses, so the stack sets a limit.
const MAX_DEPTH: usize = 48;

/// The user interface, which a system takes as `#[extra] ui: &mut Ui`.
///
/// Each method that adds a widget returns an [`Element`], to style the widget and to ask what the
/// player did. A widget lasts for one frame, so add it in every frame, in any stage from `First` to
/// `Render` but the fixed ones. Labels are any `Display`, and are shown as they are, with no markup.
#[derive(Mangle, Default)]
#[mangle(leaf, transient)]
pub struct Ui {
    pub(crate) theme: Theme,
    /// This frame's widgets so far.
    pub(crate) tree: Tree,
    /// The last frame's widgets, which the player sees and input goes by.
    pub(crate) shown: Tree,
    pub(crate) input: InputState,
    /// The container that widgets are being added to, and how many containers are around that one.
    parent: usize,
    depth: usize,
    /// What the ids of the next widgets derive from.
    seed: Id,
    /// How many widgets have had each id so far, as those in a loop do.
    repeats: FxHashMap<Id, u32>,
    layers: u32,
    /// The dialogs and open drop-downs, in the order in which they opened.
    pub(crate) covers: Vec<Id>,
    pub(crate) screen_height: f32,
    /// The real time since the last frame.
    pub(crate) frame_seconds: f32,
    /// The theme's text, whose string is reused for each label.
    pub(crate) pen: Text,
    /// The text that `pen` was copied from.
    pen_source: Text,
    has_warned_of_depth: bool,
}

impl Ui {
    /// The widgets' depth on the screen layer. Draw at a greater depth to cover them.
    pub const DEPTH: f32 = 1e6;

    /// The look of all widgets.
    pub fn theme(&self) -> &Theme {
        &self.theme
    }

    /// The theme, to change it.
    pub fn theme_mut(&mut self) -> &mut Theme {
        &mut self.theme
    }

    /// Whether the player has asked to leave the menu or dialog that this is called in, with Escape
    /// or a gamepad's East button. Outside any, this is about the last one added. While nothing asks,
    /// those buttons reach the game.
    pub fn back(&mut self) -> bool {
        // An open drop-down is no menu of the game's.
        let is_games = |node: &Node| node.is_scope && !node.hears_back;
        let scope = self.scope_around().or_else(|| self.tree.nodes.iter().rposition(is_games));
        let Some(node) = scope.map(|it| &mut self.tree.nodes[it]) else { return false };
        node.hears_back = true;
        self.input.left == Some(node.id)
    }

    /// Adds widgets that keep their focus and scrolling by `key`. Otherwise widgets are told apart
    /// by the line of code that adds them, and then by their order. So give a key to each item of a
    /// list that can be reordered.
    pub fn keyed<T>(&mut self, key: impl Hash, contents: impl FnOnce(&mut Self) -> T) -> T {
        self.start();
        let outer = self.seed;
        // In a list, the key takes the place of the row's number.
        let container = self.current();
        let is_row = container.list_row.is_some() && container.id == outer;
        self.seed = if is_row { self.tree.nodes[container.parent].id } else { outer }.with(key);
        let result = contents(self);
        self.seed = outer;
        result
    }

    /// Adds a control of the game's own: a row that the player can click and move the focus to. It
    /// looks like a button unless it is given a [`background`](Element::background). Tests find it by
    /// `label`, which isn't shown.
    ///
    /// ```
    /// use mangle_ui::prelude::*;
    ///
    /// fn stars<'a>(ui: &'a mut Ui, label: &str, count: &mut usize) -> Element<'a> {
    ///     ui.control(label, Sense::Adjust, |ui, player| {
    ///         *count = count.saturating_add_signed(player.steps as isize).min(5);
    ///         ui.label(label).grow(1.0);
    ///         ui.label(format_args!("{:☆<5}", "★".repeat(*count)));
    ///     })
    /// }
    /// ```
    #[track_caller]
    pub fn control(
        &mut self,
        label: impl Display,
        sense: Sense,
        contents: impl FnOnce(&mut Self, Interaction),
    ) -> Element<'_> {
        let style = Style {
            padding: Some(self.theme.padding),
            align: Some(Alignment::Center),
            justify: Some(Alignment::Center),
            ..Style::default()
        };
        let (label, background) = (self.store(label), Background::Control(|it| &it.button));
        let node = Node { flow: Flow::Row, style, label, background, ..Node::default() };
        let index = self.add(Node { sense: Some(sense), ..node });
        let interaction = self.input.interaction(self.tree.nodes[index].id);
        self.fill(index, |ui| contents(ui, interaction))
    }

    /// The menu or dialog that widgets are being added to.
    pub(crate) fn scope_around(&mut self) -> Option<usize> {
        self.start();
        self.tree.outwards(self.parent).find(|&it| self.tree.nodes[it].is_scope)
    }

    /// Keeps a label for this frame.
    pub(crate) fn store(&mut self, label: impl Display) -> std::ops::Range<usize> {
        let start = self.tree.labels.len();
        // Only the label's `Display` can fail, and then what was written is shown.
        let _ = write!(self.tree.labels, "{label}");
        start..self.tree.labels.len()
    }

    /// Adds the screen's node, if this frame has none yet.
    fn start(&mut self) {
        if self.tree.nodes.is_empty() {
            let center = Some(Alignment::Center);
            let style = Style { align: center, justify: center, ..Style::default() };
            self.tree.nodes.push(Node { style, ..Node::default() });
        }
    }

    /// Adds a node to the current container, and returns its index.
    #[track_caller]
    pub(crate) fn add(&mut self, node: Node) -> usize {
        self.start();
        let id = self.seed.with(Location::caller());
        let repeats = self.repeats.entry(id).or_default();
        *repeats += 1;
        let (id, layer) = (id.with(*repeats), self.tree.nodes[self.parent].layer);
        self.tree.nodes.push(Node { id, parent: self.parent, layer, ..node });
        self.tree.nodes.len() - 1
    }

    /// Moves a node out of its container, to a new layer in front of all others.
    pub(crate) fn bring_to_front(&mut self, index: usize) {
        self.layers += 1;
        let node = &mut self.tree.nodes[index];
        (node.parent, node.layer) = (SCREEN, self.layers);
    }

    /// Adds what `contents` adds to the node at `index`.
    pub(crate) fn fill(&mut self, index: usize, contents: impl FnOnce(&mut Self)) -> Element<'_> {
        if self.depth < MAX_DEPTH {
            let outer = (self.parent, self.seed, self.depth);
            (self.parent, self.seed) = (index, self.tree.nodes[index].id);
            self.depth += 1;
            contents(self);
            (self.parent, self.seed, self.depth) = outer;
        } else if !std::mem::replace(&mut self.has_warned_of_depth, true) {
            mangle_core::log::warn!("widgets inside more than {MAX_DEPTH} containers are left out");
        }
        self.element(index)
    }

    #[track_caller]
    pub(crate) fn container(
        &mut self,
        node: Node,
        contents: impl FnOnce(&mut Self),
    ) -> Element<'_> {
        let index = self.add(node);
        self.fill(index, contents)
    }

    #[track_caller]
    pub(crate) fn leaf(&mut self, node: Node) -> Element<'_> {
        let index = self.add(node);
        self.element(index)
    }

    pub(crate) fn element(&mut self, index: usize) -> Element<'_> {
        Element { ui: self, index, has_changed: false }
    }

    /// The container that widgets are being added to.
    pub(crate) fn current(&self) -> &Node {
        &self.tree.nodes[self.parent]
    }

    /// Forgets the widgets of a frame that an error has cut short.
    pub(crate) fn discard(&mut self) {
        self.tree.clear();
        self.repeats.clear();
        (self.parent, self.depth, self.seed, self.layers) = Default::default();
    }

    /// Replaces this frame's nodes so far by the first `count` of the last frame.
    pub(crate) fn repeat_shown(&mut self, count: usize) {
        if count != 0 {
            self.discard();
            self.tree.nodes.extend(self.shown.nodes.iter().take(count).cloned());
            let ends = self.tree.nodes.iter().map(|it| it.label.end.max(it.widest.end));
            let end = ends.max().unwrap_or(0);
            self.tree.labels.push_str(&self.shown.labels[..end]);
            self.layers = self.tree.nodes.iter().map(|it| it.layer).max().unwrap_or(0);
        }
    }

    /// Lays the frame's widgets out, draws them, and keeps them for the next frame's input.
    pub(crate) fn finish(&mut self, canvas: &mut Canvas, assets: &mangle_render::Assets) {
        let is_restyled = self.pen_source != self.theme.text;
        if is_restyled {
            (self.pen, self.pen_source) = (self.theme.text.clone(), self.theme.text.clone());
            self.pen.spans.clear();
        }
        if !self.tree.nodes.is_empty() {
            self.lay_out(canvas, assets);
        } else {
            self.covers.clear();
        }
        self.input.settle(&mut self.tree, &self.shown, canvas.screen());
        self.paint(canvas);
        std::mem::swap(&mut self.tree, &mut self.shown);
        self.discard();
    }
}

impl fmt::Debug for Ui {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Ui").field("focused", &self.focused()).finish_non_exhaustive()
    }
}
