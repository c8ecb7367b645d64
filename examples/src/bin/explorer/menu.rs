//! The count of gems, the pause and the end. The camera frees the mouse whenever the game is paused.

use mangle_ui::prelude::*;

use crate::*;

#[state]
pub(crate) enum Screen {
    Playing,
    #[state(pauses)]
    Paused,
    #[state(pauses)]
    Won,
}

#[derive(Schema)]
#[mangle(plugin, plugins(UiPlugin), states(Screen), systems(count_gems, pause, lose_focus, menu))]
pub(crate) struct MenuPlugin;

#[system(when = Screen::Playing)]
fn count_gems(gems: Query<&PointLight>, #[extra] ui: &mut Ui) {
    let count = ui.panel(|ui| _ = ui.label(format_args!("Gems left: {}", gems.iter().count())));
    count.anchor(Anchor::TOP_LEFT).margin(Vec2::splat(16.0));
}

/// A browser that takes the pointer lock away sends Escape, unless it has lost the focus too.
#[system(when = Screen::Playing)]
fn pause(#[extra] actions: &Actions, #[extra] screen: &mut States<Screen>) {
    if actions.just_pressed(Act::Pause) {
        screen.push(Screen::Paused);
    }
}

#[system(when = Screen::Playing)]
fn lose_focus(#[event] event: &WindowFocused, #[extra] screen: &mut States<Screen>) {
    if !event.focused {
        screen.push(Screen::Paused);
    }
}

#[system(when = Screen::Paused | Screen::Won)]
fn menu(
    #[extra] ui: &mut Ui,
    #[extra] actions: &Actions,
    #[extra] screen: &mut States<Screen>,
    mut cx: Context<MenuPlugin>,
) {
    let (is_won, toggles) = (screen.is(Screen::Won), actions.just_pressed(Act::Pause));
    ui.dialog(if is_won { "You found every gem!" } else { "Paused" }, |ui| {
        if !is_won && (ui.button("Resume").clicked() | ui.back() | toggles) {
            screen.pop();
        }
        if ui.button("Start again").clicked() {
            screen.set(Screen::Playing);
        }
        if ui.button("Quit").clicked() {
            cx.exit();
        }
    });
}
