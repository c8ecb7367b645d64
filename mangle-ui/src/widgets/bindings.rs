//! The widget that rebinds a game's actions.

use mangle_core::prelude::*;
use mangle_render::{Bindings, DeviceClass, Rebound, Slot, Window};

use crate::element::Element;
use crate::input::{Listener, Sense};
use crate::style::Alignment;
use crate::ui::Ui;

/// How long a slot waits for a button. A gamepad has no button to spare for giving up.
const PATIENCE_SECONDS: f32 = 5.0;

impl Ui {
    /// The controls that rebind one player's [actions](mangle_render::Actions): a choice of keyboard or
    /// gamepad, a line of slots for each action, and a button that resets them.
    ///
    /// A pressed slot takes the next key or button, unless Escape or five seconds come first. If
    /// another action had that button, the two swap. Delete, Backspace or West empties a slot. Tests
    /// find a slot by its action and its number, as in "Fly up 1".
    ///
    /// ```
    /// # use mangle_core::prelude::*;
    /// # use mangle_render::prelude::*;
    /// # use mangle_ui::prelude::*;
    /// #[system]
    /// fn controls(#[extra] ui: &mut Ui, #[extra] actions: &mut Actions, #[extra] window: &Window) {
    ///     ui.dialog("Controls", |ui| _ = ui.bindings(actions.bindings_mut(), 0, window));
    /// }
    /// ```
    #[track_caller]
    pub fn bindings(
        &mut self,
        bindings: &mut Bindings,
        player: usize,
        window: &Window,
    ) -> Element<'_> {
        let mut has_changed = false;
        let column = self.column(|ui| {
            // The list opens on the device that the player has in hand.
            if ui.shown.get(ui.current().id).is_none() {
                ui.input.lists_gamepad = ui.input.uses_gamepad;
            }
            let mut choice = usize::from(ui.input.lists_gamepad);
            ui.drop_down("Controls", &mut choice, &["Keyboard", "Gamepad"]);
            ui.input.lists_gamepad = choice == 1;
            let class = [DeviceClass::Keyboard, DeviceClass::Gamepad][choice];
            let indent = Vec2::X * ui.theme.padding.x;
            for row in 0..bindings.row_count() {
                let line = ui.row(|ui| {
                    ui.label(bindings.row_label(row)).grow(1.0);
                    for index in 0..bindings.slot_count(class) {
                        has_changed |=
                            ui.slot(bindings, Slot { player, row, class, index }, window);
                    }
                });
                line.padding(indent);
            }
            if ui.button("Reset controls").clicked() {
                bindings.reset(player);
                has_changed = true;
            }
        });
        Element { has_changed, ..column }
    }

    /// Returns whether the player has set or emptied the slot.
    fn slot(&mut self, bindings: &mut Bindings, slot: Slot, window: &Window) -> bool {
        let (before, size, padding) =
            (bindings.get(slot), self.theme.text.size, self.box_padding());
        // Small letters, as a bitmap font has, can't shrink and stay legible.
        let letters = (0.8 * size).round().max(size.min(14.0));
        let label = format_args!("{} {}", bindings.row_label(slot.row), slot.index + 1);
        let button = self.control(label, Sense::Click, |ui, player| {
            let control = ui.current().id;
            if player.is_clicked {
                let (class, seconds_left) = (slot.class, PATIENCE_SECONDS);
                ui.input.listener = Some(Listener { control, class, seconds_left });
            }
            ui.input
                .refusal
                .take_if(|it| it.0 == control && (player.is_clicked || !player.is_focused));
            match ui.input.heard {
                Some((heard_by, Some(binding))) if heard_by == control => {
                    if let Rebound::Needed(other) = bindings.set(slot, binding) {
                        ui.input.refusal = Some((control, other.row));
                    }
                }
                Some((heard_by, None)) if heard_by == control => bindings.clear(slot),
                _ => {}
            }
            let listener = ui.input.listener.filter(|it| it.control == control);
            let refusal = ui.input.refusal.filter(|it| it.0 == control);
            let shown = match (listener, refusal, bindings.get(slot)) {
                (Some(it), ..) => ui.label(format_args!("Press one: {}", it.seconds_left.ceil())),
                (_, Some((_, row)), _) => {
                    ui.label(format_args!("{} needs it", bindings.row_label(row)))
                }
                (.., Some(binding)) => ui.label(binding.label(window)),
                (.., None) => ui.label("-").opacity(0.5),
            };
            shown.align(Alignment::Center);
        });
        let mut button = button.width((7.5 * size).round()).padding(padding).text_size(letters);
        button.node().can_be_emptied = true;
        bindings.get(slot) != before
    }
}
