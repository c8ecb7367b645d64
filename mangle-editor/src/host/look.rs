//! The editor's sizes and colours.

use egui::{Color32, FontId, TextStyle, Theme};

pub(super) fn apply(context: &egui::Context) {
    context.set_fonts(super::fonts::definitions(&[]));
    context.set_theme(Theme::Dark);
    context.options_mut(|options| {
        // The game's area is in the window's points, and a second pass would repeat every edit.
        options.zoom_with_keyboard = false;
        options.max_passes = std::num::NonZeroUsize::MIN;
        // Or a click would be lost in a slow frame.
        options.input_options.max_click_duration = f64::INFINITY;
    });
    context.all_styles_mut(|style| {
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = egui::vec2(6.0, 4.0);
        for text in [TextStyle::Body, TextStyle::Button] {
            style.text_styles.insert(text, FontId::proportional(12.0));
        }
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        style.text_styles.insert(TextStyle::Heading, FontId::proportional(15.0));
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(0x1e, 0x21, 0x28);
        visuals.window_fill = Color32::from_rgb(0x25, 0x29, 0x32);
        visuals.extreme_bg_color = Color32::from_rgb(0x13, 0x15, 0x1a);
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(0x35, 0x3a, 0x47);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(0x30, 0x35, 0x40);
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(0xbc);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(0xd4);
        visuals.selection.bg_fill = Color32::from_rgb(0x2c, 0x56, 0x8c);
        visuals.error_fg_color = Color32::from_rgb(0xff, 0x7b, 0x72);
    });
}
