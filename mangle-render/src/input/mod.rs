//! The keyboard, as state and as events.

mod key;
mod keys;

use mangle_core::prelude::*;

pub use self::key::Key;
use self::keys::KeyChange;
pub use self::keys::{KeyPressed, KeyReleased, Keys};

#[derive(Schema)]
#[mangle(systems(deliver_keys), extra(Keys))]
pub(crate) struct InputPlugin;

#[system(stage = First)]
fn deliver_keys(#[extra] keys: &mut Keys, mut cx: Context<InputPlugin>) {
    keys.begin_frame(|change| match change {
        KeyChange::Down(key) => cx.post(KeyPressed { key }),
        KeyChange::Up(key) => cx.post(KeyReleased { key }),
    });
}
