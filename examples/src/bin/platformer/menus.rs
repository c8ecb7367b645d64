//! The screens, but for the save slots.

use crate::prelude::*;

const GOLD: Color = Color::hex(0xffd24a);

#[system(stage = Init)]
pub fn dress(#[extra] ui: &mut Ui) {
    let mut theme = Theme::new(GOLD).scaled(0.25);
    theme.text = theme.text.with_font("platformer/font.grid").with_size(10.0);
    (theme.heading_size, theme.shade) = (20.0, Color::TRANSPARENT);
    *ui.theme_mut() = theme;
}

/// Buttons that each open a screen over the current one.
fn open(ui: &mut Ui, screen: &mut States<Screen>, choices: &[(&str, Screen)]) {
    for (label, next) in choices {
        if ui.button(label).clicked() {
            screen.push(next.clone());
        }
    }
}

pub fn back(ui: &mut Ui, label: &str, screen: &mut States<Screen>) {
    if ui.button(label).clicked() || ui.back() {
        screen.pop();
    }
}

#[system(when = Screen::Title)]
pub fn title(#[extra] ui: &mut Ui, #[extra] screen: &mut States<Screen>) {
    ui.dialog("Heart of the Hill", |ui| {
        if ui.button("Play").clicked() {
            screen.set(Screen::Level("meadow".into()));
        }
        open(ui, screen, &[("Load", Screen::Loading), ("Settings", Screen::Settings)]);
    })
    .offset(vec2(0.0, 30.0));
}

#[system(while_paused)]
pub fn play(#[extra] actions: &mut Actions, #[extra] screen: &mut States<Screen>) {
    let is_playing = matches!(screen.current(), Screen::Level(_));
    actions.set_touch_controls_hidden(!is_playing);
    if is_playing && actions.just_pressed(Act::Pause) {
        screen.push(Screen::Paused);
    }
}

#[system(when = Screen::Talking(_))]
pub fn talk(#[extra] ui: &mut Ui, #[extra] screen: &mut States<Screen>) {
    let Screen::Talking(speech) = screen.current().clone() else { return };
    let (page, later) = speech.split_once('\n').unwrap_or((&speech, ""));
    let dialog = ui.dialog("", |ui| {
        ui.typewriter(page, 50.0);
        if ui.button("Next").clicked() {
            screen.pop();
            if !later.is_empty() {
                screen.push(Screen::Talking(later.into()));
            }
        }
    });
    dialog.width(212.0).offset(vec2(0.0, 55.0));
}

#[system(when = Screen::Paused)]
pub fn pause(#[extra] ui: &mut Ui, #[extra] screen: &mut States<Screen>) {
    ui.dialog("Paused", |ui| {
        back(ui, "Resume", screen);
        open(ui, screen, &[("Save", Screen::Saving), ("Load", Screen::Loading)]);
        open(ui, screen, &[("Settings", Screen::Settings)]);
        if ui.button("Title").clicked() {
            screen.set(Screen::Title);
        }
    });
}

#[system(when = Screen::Settings)]
pub fn settings(
    #[extra] ui: &mut Ui,
    #[extra] screen: &mut States<Screen>,
    #[extra] window: &mut Window,
    #[extra] actions: &mut Actions,
    #[extra] audio: &mut Audio,
) {
    ui.dialog("Settings", |ui| {
        ui.slider("Music", &mut audio.music_volume, 0.0..=1.0);
        ui.slider("Effects", &mut audio.effects_volume, 0.0..=1.0);
        ui.fullscreen("Fullscreen", window);
        ui.bindings(actions.bindings_mut(), 0, window);
        back(ui, "Back", screen);
    });
}

#[system(when = Screen::Won)]
pub fn ending(#[extra] ui: &mut Ui, #[extra] screen: &mut States<Screen>, #[extra] score: &Score) {
    ui.dialog("The Heart is yours!", |ui| {
        ui.label(format_args!("Coins: {}    Falls: {}", score.coins, score.falls));
        if ui.button("Title").clicked() {
            screen.set(Screen::Title);
        }
    });
}

#[system(stage = Render, during = Screen::Level(_))]
pub fn count_coins(#[extra] ui: &mut Ui, #[extra] score: &Score) {
    let counter = ui.panel(|ui| _ = ui.label(format_args!("Coins: {}", score.coins)).color(GOLD));
    counter.anchor(Anchor::TOP_LEFT).margin(Vec2::splat(4.0));
}
