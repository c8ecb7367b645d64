//! Readers and writers that are odd, endless, stuck or closed.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;

#[test]
fn input_is_read_as_people_save_it() {
    let text =
        "\u{FEFF}add Crate<u8>(name: \"é\", item: 1)\r\n\r\n \t get Crate<u8> name \rget lives";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(bytes));
    for bytes in [text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let lines = transcript(&mut harbour(), io::Cursor::new(bytes));
        assert_eq!(lines, ["Crate<u8>:0v1", "\"é\"", "0"]);
    }
}

#[test]
fn a_line_that_is_too_long_is_refused_alone() {
    let padded = |length| b"{\"command\":\"status\"}".chain(io::repeat(b' ')).take(length as u64);
    let input = (padded(3 * Console::MAX_LINE).chain(&b"\n"[..])).chain(padded(Console::MAX_LINE));
    let lines = transcript(&mut harbour(), input);
    assert!(lines[0].contains(r#""limit","message":"this line is longer than the limit of 1 MiB"#));
    assert_eq!(lines[1..], [r#"{"id":null,"result":{"paused":true,"time":0.0}}"#]);
}

#[test]
fn a_line_with_malformed_bytes_is_refused_and_later_lines_still_run() {
    let input = b"add Crate<u8>(name: \"caf\xe9\", item: 1)\n\xe2\nget lives";
    let lines = transcript(&mut harbour(), &input[..]);
    assert!(lines[0].contains("this line is not UTF-8, from character 25"), "{lines:?}");
    assert!(lines[1].contains("this line is not UTF-8, from character 1"), "{lines:?}");
    assert_eq!(lines[2..], ["0"]);
}

#[test]
fn a_first_line_shorter_than_a_byte_order_mark_is_answered_at_once() {
    for line in [b"x\n", b"\xff\n", b"\xef\n"] {
        let mut desk = Desk::new();
        desk.keyboard.write_all(line).unwrap();
        assert!(desk.line().starts_with("error"));
    }
}

#[test]
fn characters_and_byte_order_marks_may_be_split_between_reads() {
    let input = (b"\xef".chain(&b"\xbb\xbfadd Crate<u8>(name: \"\xc3"[..]))
        .chain(&b"\xa9\", item: 1)\r"[..])
        .chain("\n\u{FEFF}get Crate<u8> name".as_bytes());
    assert_eq!(transcript(&mut harbour(), input), ["Crate<u8>:0v1", "\"é\""]);
}

#[test]
fn an_error_quotes_only_so_much() {
    let line = format!("get {}", "é".repeat(100_000));
    assert!(transcript(&mut harbour(), io::Cursor::new(line))[0].len() < 2100);
}

#[test]
fn a_flood_is_answered_in_order() {
    let requests = (0..3000).map(|id| format!("{{\"id\":{id},\"command\":\"status\"}}\n"));
    let lines = transcript(&mut harbour(), io::Cursor::new(String::from_iter(requests)));
    assert!(lines.iter().map(|line| line.parse::<Json>().unwrap()["id"].clone()).eq(0..3000));
}

/// Repeats a line for ever, and counts how often.
struct Endless(&'static [u8], Arc<AtomicUsize>);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.fetch_add(1, Relaxed);
        { self.0 }.read(buffer)
    }
}

#[test]
fn a_writer_that_takes_nothing_holds_up_commands_and_notices_but_no_frame() {
    let (mut game, taken) = (harbour(), Arc::new(AtomicUsize::new(0)));
    game.extra_mut().tree = Tree::Text("x".repeat(1 << 18), 'x');
    let (replies, writer) = io::pipe().unwrap();
    let request = br#"{"command":"get","path":"tree"}
        "#;
    Console::of(&mut game).unwrap().attach(Endless(request, taken.clone()), writer).unwrap();
    play_until(&mut game, |_| (taken.load(Relaxed) > 20).then_some(()));
    for _ in 0..300 {
        Console::of(&mut game).unwrap().print("anyone?");
        game.process(0.0).unwrap();
    }
    assert!(taken.load(Relaxed) < 30, "{taken:?} requests were read");

    let lines = lines_of(replies);
    game.shutdown().unwrap();
    let notices = Vec::from_iter(lines.iter().filter(|line| line.starts_with(r#"{"notice""#)));
    assert_eq!(notices, [r#"{"notice":"missed","count":300}"#, r#"{"notice":"exit"}"#]);
}

#[test]
fn a_game_that_was_paused_goes_on_when_the_input_ends() {
    let mut game = Registry::<Game>::default();
    assert_eq!(transcript(&mut game, &b"pause\nstep 2"[..]).len(), 2);
    assert!(game.is_running() && !game.is_frozen());

    game.set_frozen(true);
    assert_eq!(transcript(&mut game, &b"get lives"[..]), ["0"]);
    assert!(game.is_frozen());
}

#[test]
fn a_closed_output_detaches_the_console() {
    let (mut game, (_, writer)) = (harbour(), io::pipe().unwrap());
    Console::of(&mut game).unwrap().attach(Endless(b"status\n", Arc::default()), writer).unwrap();
    play_until(&mut game, |game| (!Console::of(game).unwrap().is_attached()).then_some(()));
    assert!(game.is_running());
}

#[test]
fn nothing_runs_after_quit() {
    let mut game = harbour();
    assert_eq!(transcript(&mut game, &b"quit\nset lives 1"[..]), ["ok"]);
    assert_eq!((game.is_running(), game.extra().lives), (false, 0));
}
