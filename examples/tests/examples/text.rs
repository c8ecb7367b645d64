//! What the text-only examples print.

use std::process::Command;

use crate::stdout;

#[test]
fn flags() {
    let printed = stdout(&mut Command::new(env!("CARGO_BIN_EXE_flags")));
    let (frame, explanation) = printed.split_once("\n\n").unwrap();
    let expected = "\
corrode: the hull is down to 99
corrode: the fore turret is down to 19
corrode: the aft turret is down to 29
corrode: the barrel is down to 11
inspect: the spare turret is still at 20
gauge: the barrel holds 200 litres";
    assert_eq!(frame, expected);
    assert!(explanation.contains("staves"), "{explanation}");
}

#[test]
fn events() {
    let expected = "\
shout: before emit
  Ada is woken by a shout
  Bram is woken by a shout
shout: after emit
write_letter: before post
write_letter: after post
  Ada is woken by a letter
  Bram is woken by a letter
main: emit_to Bram
  Bram is woken by a nudge
";
    assert_eq!(stdout(&mut Command::new(env!("CARGO_BIN_EXE_events"))), expected);
}

#[test]
fn queues() {
    let expected = "  added 8
split: queues a drop of 8, and two appends of 4
look: sees 8; is_dropping is true, and dropping it again gives false
  dropped 8
  added 4
  added 4
look_again: sees 4
look_again: sees 4
main: 2 rocks; contains(boulder) is false
";
    assert_eq!(stdout(&mut Command::new(env!("CARGO_BIN_EXE_queues"))), expected);
}
