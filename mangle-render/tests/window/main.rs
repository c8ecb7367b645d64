//! A real window under Xvfb, worked with xdotool and judged by what is on the X server's screen.
//!
//! GLFW needs the main thread, so this has no test harness. It runs itself again for each test, on
//! an X server of that test's own.

mod desk;
#[path = "../app/heard.rs"]
mod heard;
mod input;
mod opening;
mod picture;
mod sizes;
mod xvfb;

use std::env;
use std::process::ExitCode;

use crate::xvfb::Xvfb;

/// Set in a child, to the test that it is.
const TEST: &str = "MANGLE_WINDOW_TEST";

const NO_CORE: (&str, &str) = ("MESA_GL_VERSION_OVERRIDE", "2.1");
const NO_ES_3: (&str, &str) = ("MESA_GLES_VERSION_OVERRIDE", "2.0");

struct Test {
    name: &'static str,
    body: fn(),
    variables: &'static [(&'static str, &'static str)],
}

macro_rules! tests {
    ($($body:path $(: $variables:expr)?),* $(,)?) => {
        &[$(Test { name: stringify!($body), body: $body, variables: tests!(@or $($variables)?) }),*]
    };
    (@or $($variables:expr)?) => { [$(&$variables as &[_],)? &[]][0] };
}

const TESTS: &[Test] = tests![
    input::keys_and_text_arrive_in_order,
    input::the_mouse_clicks_scrolls_drags_and_hides,
    input::a_captured_mouse_moves_without_bounds_and_is_let_go,
    input::a_filter_hears_labels_and_modifiers,
    input::the_clipboard_is_the_systems,
    input::losing_the_focus_releases_everything,
    sizes::a_scaled_display_is_filled_and_the_cursor_finds_the_sprite,
    sizes::the_player_and_the_game_can_resize,
    sizes::fullscreen_comes_and_goes,
    sizes::fullscreen_stays_when_the_focus_goes,
    sizes::it_can_start_in_fullscreen,
    sizes::it_is_minimised_restored_and_closed,
    picture::the_window_shows_what_a_screenshot_does,
    picture::it_does_on_opengl_es_too: [NO_CORE],
    opening::the_title_can_be_anything,
    opening::the_icon_is_an_asset,
    opening::a_stall_is_one_short_frame,
    opening::one_opens_at_a_time,
    opening::the_next_window_starts_with_nothing_held,
    opening::it_lives_beside_headless_apps,
    opening::none_opens_in_the_middle_of_a_headless_frame,
    opening::a_steady_frame_allocates_nothing,
    opening::the_games_choice_of_blocking_stays,
    opening::an_old_driver_is_named: [NO_CORE, NO_ES_3],
    opening::a_missing_display_is_named: [("DISPLAY", "")],
];

fn main() -> ExitCode {
    if let Ok(name) = env::var(TEST) {
        (TESTS.iter().find(|test| test.name == name).unwrap().body)();
        return ExitCode::SUCCESS;
    }
    let arguments: Vec<_> = env::args().skip(1).collect();
    let has = |flag: &str| arguments.iter().any(|it| it == flag);
    let (mut wanted, mut skipped, mut rest) = (Vec::new(), Vec::new(), arguments.iter());
    while let Some(argument) = rest.next() {
        match argument.as_str() {
            "--skip" => skipped.extend(rest.next()),
            "--color" | "--format" | "--test-threads" => _ = rest.next(),
            flag if flag.starts_with('-') => {}
            _ => wanted.push(argument),
        }
    }
    let is_in = |name: &str, parts: &[&String]| parts.iter().any(|part| name.contains(*part));
    let is_named = |name| (wanted.is_empty() || is_in(name, &wanted)) && !is_in(name, &skipped);
    if !cfg!(target_os = "linux") || has("--ignored") {
        return ExitCode::SUCCESS;
    }
    if has("--list") {
        TESTS.iter().for_each(|test| println!("{}: test", test.name));
        return ExitCode::SUCCESS;
    }
    let failures = TESTS.iter().filter(|test| is_named(test.name) && !passes(test)).count();
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn passes(test: &Test) -> bool {
    let x = Xvfb::start().with_manager();
    let mut command = x.command(env::current_exe().unwrap());
    command.env(TEST, test.name).envs(test.variables.iter().copied()).current_dir(x.folder());
    // Only Mesa can pretend to be old, and only a UTF-8 locale can type more than ASCII.
    command.env("__GLX_VENDOR_LIBRARY_NAME", "mesa").env("LC_ALL", "C.UTF-8");
    let passed = command.status().unwrap().success();
    println!("test {} ... {}", test.name, if passed { "ok" } else { "FAILED" });
    passed
}
