//! The menus.

use crate::prelude::*;
use crate::session::{Aftermath, Demo};
use crate::view::looks::{CYAN, GOLD, GREEN, NIGHT, PALE, RED, lettering};

/// The last explosion has this many seconds to itself, and keys meant for the battle choose nothing.
const MOMENT: f32 = 0.9;

#[system(stage = Init)]
pub fn dress(#[extra] ui: &mut Ui) {
    let mut theme = Theme::new(CYAN);
    let plate = |fill, edge| Skin::flat(fill).with_radius(3.0).with_border(1.5, edge);
    theme.text = lettering("".into(), 20.0, Color::WHITE);
    (theme.shade, theme.panel) = (NIGHT.with_alpha(0.66), plate(NIGHT, CYAN.with_alpha(0.45)));
    theme.button.normal = plate(NIGHT.with_alpha(0.7), CYAN.with_alpha(0.45));
    theme.button.focused = plate(CYAN, Color::WHITE).with_text_color(NIGHT);
    *ui.theme_mut() = theme;
}

#[system(when = Phase::Title)]
pub fn title(
    #[extra] ui: &mut Ui,
    #[extra] phase: &mut States<Phase>,
    #[extra] demo: &mut Demo,
    mut cx: Context<Arena>,
) {
    let page = ui.column(|ui| {
        ui.image(Sprite::new("images/logo.png").with_scale(0.5));
        ui.text(Text::new("Outlast every wave. Your gun aims by itself.").with_size(19.0));
        let choices = ui.menu(|ui| {
            for (label, is_demo) in [("Play", false), ("Watch", true)] {
                if ui.button(label).clicked() {
                    *demo = is_demo;
                    cx.post(NewGame);
                }
            }
            if ui.button("Settings").clicked() {
                phase.push(Phase::Settings);
            }
            if ui.button("Quit").clicked() || ui.back() {
                cx.exit();
            }
        });
        choices.width(300.0).margin(vec2(0.0, 30.0));
    });
    page.align(Alignment::Center).offset(vec2(-270.0, 20.0));
}

#[system(while_paused)]
pub fn interrupt(#[extra] actions: &mut Actions, #[extra] phase: &mut States<Phase>) {
    match phase.current() {
        Phase::Title | Phase::Settings => {}
        _ if actions.just_pressed(Act::Restart) => phase.set(Phase::Playing),
        Phase::Playing if actions.just_pressed(Act::Pause) => phase.push(Phase::Paused),
        Phase::Paused if actions.just_pressed(Act::Pause) => phase.pop(),
        _ => {}
    }
    actions.set_touch_controls_hidden(!phase.is(Phase::Playing));
}

#[system(when = Phase::Paused)]
pub fn pause(#[extra] ui: &mut Ui, #[extra] phase: &mut States<Phase>) {
    let dialog = ui.dialog("Paused", |ui| {
        if ui.button("Resume").clicked() || ui.back() {
            phase.pop();
        }
        if ui.button("Settings").clicked() {
            phase.push(Phase::Settings);
        }
        way_out(ui, "Restart", phase);
        ui.label("F5: save    F9: load").text_size(13.0).color(PALE).align(Alignment::Center);
    });
    dialog.width(360.0);
}

#[system(when = Phase::Lost | Phase::Won)]
pub fn ending(
    #[extra] ui: &mut Ui,
    #[extra] phase: &mut States<Phase>,
    #[extra] score: &Score,
    #[extra] aftermath: &mut Aftermath,
    delta: Delta,
) {
    *aftermath += delta.seconds();
    let (heading, color) =
        if phase.is(Phase::Won) { ("Victory", GREEN) } else { ("Game over", RED) };
    let record = if score.points >= score.best.max(1) { "    New best!" } else { "" };
    if *aftermath > MOMENT {
        ui.dialog("", |ui| {
            ui.heading(heading).text_size(64.0).color(color);
            let result = format_args!("Score {}{record}", score.points);
            ui.label(result).color(GOLD).align(Alignment::Center).margin(vec2(0.0, 12.0));
            way_out(ui, "Play again", phase);
            if ui.back() {
                phase.set(Phase::Title);
            }
        });
    }
}

fn way_out(ui: &mut Ui, again: &str, phase: &mut States<Phase>) {
    for (label, next) in [(again, Phase::Playing), ("Main menu", Phase::Title)] {
        if ui.button(label).clicked() {
            phase.set(next);
        }
    }
}
