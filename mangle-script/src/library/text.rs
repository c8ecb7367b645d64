//! What strings need beyond rhai's own functions.

use std::any::TypeId;
use std::sync::Arc;

use rhai::{Dynamic, Engine, ImmutableString, Map};

use super::numbers::float;
use crate::error::DataError;
use crate::sandbox::{Host, OrRaise, Outcome};

const CHANNELS: [&str; 4] = ["r", "g", "b", "a"];

pub(super) fn install(engine: &mut Engine, host: &Arc<Host>) {
    // rhai's own build the result before they look at its size.
    type Text = ImmutableString;
    hosted!(engine.register_fn("replace"; host, move |text: &mut Text, old: &str, new: &str| {
        replace(&host, text, old, new)
    }));
    hosted!(engine.register_fn("replace"; host, move |text: &mut Text, old: char, new: &str| {
        replace(&host, text, &old.to_string(), new)
    }));

    // A colour is written as `"#rrggbb"` when that is exact, and otherwise by its channels. A script
    // shouldn't have to know which.
    for (index, channel) in CHANNELS.into_iter().enumerate() {
        engine.register_get(channel, move |text: &mut Text| channels(text).map(|all| all[index]));
        let types = [TypeId::of::<Text>(), TypeId::of::<Dynamic>()];
        engine.register_raw_fn(format!("set${channel}"), types, move |_, arguments| {
            let mut all = channels(&arguments[0].to_string())?;
            all[index] = float(arguments[1])?;
            let map: Map = CHANNELS.into_iter().map(Into::into).zip(all.map(Into::into)).collect();
            *arguments[0] = map.into();
            Ok(())
        });
    }
}

fn replace(host: &Host, text: &mut ImmutableString, old: &str, new: &str) -> Outcome<()> {
    if text.matches(old).count().saturating_mul(new.len()) > host.limits.string_bytes {
        return Err(DataError::too_much_text(&host.limits)).or_raise();
    }
    *text = text.replace(old, new).into();
    Ok(())
}

fn channels(text: &str) -> Outcome<[f64; 4]> {
    let digits = text.strip_prefix('#').unwrap_or_default();
    let rgba = match (digits.len(), u32::from_str_radix(digits, 16)) {
        (6, Ok(rgb)) => rgb << 8 | 0xff,
        (8, Ok(rgba)) => rgba,
        _ => return Err(format!("{text:?} is not a colour, such as \"#ff8000\"").into()),
    };
    Ok(rgba.to_be_bytes().map(|byte| f64::from(f32::from(byte) / 255.0)))
}
