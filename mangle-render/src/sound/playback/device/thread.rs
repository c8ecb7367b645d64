//! The thread that keeps a stream open on the default device, whenever there is a device.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use mangle_core::log;

use super::Feed;
use super::stream::Stream;

/// Returns when the first attempt to open the device has ended.
pub(super) fn start(feed: Feed) {
    let (attempting, attempt) = mpsc::channel::<()>();
    let builder = thread::Builder::new().name("mangle-sound".into());
    match builder.spawn(move || keep_playing(&feed, attempting)) {
        Ok(_) => _ = attempt.recv(),
        Err(cause) => log::warn!("no thread for sound, so the game is silent: {cause}"),
    }
}

/// Drops `attempting` after the first attempt.
fn keep_playing(feed: &Feed, attempting: impl Sized) {
    let (mut attempting, mut has_warned) = (Some(attempting), false);
    loop {
        let played = Stream::open(feed).and_then(|stream| {
            attempting = None;
            stream.play(feed)
        });
        let Err(cause) = played else { return };
        if !std::mem::replace(&mut has_warned, true) {
            log::warn!("no sound device, so the game is silent until there is one: {cause}");
        }
        attempting = None;
        if !play_unheard_for_a_second(feed) {
            return;
        }
    }
}

/// Sounds go on without a device, or all that the game has started would play when one appears.
fn play_unheard_for_a_second(feed: &Feed) -> bool {
    const RATE: u32 = 8000;
    const CHUNKS: u32 = 20;
    (0..CHUNKS).all(|_| {
        thread::sleep(Duration::from_secs(1) / CHUNKS);
        feed.fill(&mut [0.0; (RATE / CHUNKS) as usize], 1, RATE)
    })
}
