//! rhai's own `pad` never ends on an empty string, and doesn't count a map's keys.

use std::sync::Arc;

use rhai::{Array, Dynamic, Engine, ImmutableString};

use crate::error::DataError;
use crate::sandbox::{Host, OrRaise, Outcome, weigh_copies};

pub(super) fn install(engine: &mut Engine, host: &Arc<Host>) {
    hosted!(engine.register_fn("pad"; host, move |text: &mut ImmutableString, length: i64, with: &str| {
        pad_text(&host, text, length, with)
    }));
    hosted!(engine.register_fn("pad"; host, move |items: &mut Array, length: i64, with: Dynamic| {
        pad_array(&host, items, length, with)
    }));
}

fn lacking(wanted: i64, length: usize) -> usize {
    usize::try_from(wanted.max(0)).unwrap_or(usize::MAX).saturating_sub(length)
}

fn pad_text(host: &Host, text: &mut ImmutableString, length: i64, with: &str) -> Outcome<()> {
    let lacking = lacking(length, text.chars().count());
    if lacking > host.limits.string_bytes {
        return Err(DataError::too_much_text(&host.limits)).or_raise();
    }
    text.make_mut().extend(with.chars().cycle().take(lacking));
    Ok(())
}

fn pad_array(host: &Host, items: &mut Array, length: i64, with: Dynamic) -> Outcome<()> {
    let lacking = lacking(length, items.len());
    host.spend(weigh_copies(&with, lacking, &host.limits).or_raise()?)?;
    items.resize(items.len() + lacking, with);
    Ok(())
}
