//! What matches what, what it costs, and the log.

use crate::desk::*;
use crate::game::*;

#[test]
fn a_row_shows_its_flags_its_systems_and_why_others_miss() {
    let mut desk = Desk::new(LEVEL);
    desk.click(&["cart", "Matches"]);
    desk.assert_shows("leaf, Some");
    desk.assert_shows("mut transform = transform, speed = speed when Some");
    desk.click(&["wall"]);
    assert!(desk.find_all("slide").is_empty());
    for title in ["Matched by", "Missed by one"] {
        let header = desk.texts().into_iter().find(|text| text.starts_with(title)).unwrap();
        desk.click(&[&header]);
    }
    desk.assert_shows("has `None` in `speed`");
}

#[test]
fn a_system_shows_its_matches_and_its_cost() {
    let mut desk = Desk::new(LEVEL);
    desk.click(&["Systems", "Find a system"]);
    desk.enter("slid");
    desk.click(&["▶ Play", "slide"]);
    desk.frames(20);
    ["× 1", "Matches Block", "Runs on Block"].into_iter().for_each(|part| desk.assert_shows(part));
    let is_a_time =
        |text: &String| text.strip_suffix(" ms").is_some_and(|it| it.parse::<f32>().unwrap() > 0.0);
    assert!(desk.texts().iter().any(is_a_time), "{:?}", desk.texts());
    desk.click(&["Select its matches"]);
    assert_eq!(desk.selected(), ["cart"]);
}

#[test]
fn events_are_logged_with_their_values_and_can_be_muted() {
    let mut desk = Desk::new(LEVEL);
    desk.click(&["Events", "Step", "Step"]);
    desk.assert_shows("(frame: 2)");
    desk.click(&["Tick × 2"]);
    assert!(desk.find_all("(frame: 2)").is_empty());
    desk.click(&["Tick × 2", "Resume"]);
    desk.frames(15);
    let constant = |name: &str| ["Tick", "InputArriving", "InputOffered"].contains(&name);
    assert!(desk.game().event_log().kinds().iter().all(|it| it.is_muted == constant(&it.name)));
}
