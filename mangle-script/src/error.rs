//! Why a script's value is refused.

use rhai::Dynamic;

use crate::ScriptLimits;

/// A value exceeds a [limit](ScriptLimits), or can't be passed to the game.
#[derive(Debug, thiserror::Error)]
pub(crate) enum DataError {
    #[error("a value has more than {limit} bytes of text")]
    TooMuchText { limit: usize },
    #[error("a value has more than {limit} items")]
    TooManyItems { limit: usize },
    #[error("a value nests more than {limit} deep")]
    TooDeep { limit: usize },
    #[error("the `state` of all scripts together would take more than {limit} bytes of memory")]
    StateTooLarge { limit: usize },
    #[error("a closure can't use the value that it is called on: copy it first")]
    Locked,
    #[error("a function is not plain data")]
    Function,
    #[error("`{0:?}` is not plain data")]
    NotPlain(Dynamic),
}

impl DataError {
    pub(crate) fn too_much_text(limits: &ScriptLimits) -> Self {
        Self::TooMuchText { limit: limits.string_bytes }
    }

    pub(crate) fn too_many_items(limits: &ScriptLimits) -> Self {
        Self::TooManyItems { limit: limits.items }
    }

    pub(crate) fn not_plain(value: &Dynamic) -> Self {
        if value.is_fnptr() { Self::Function } else { Self::NotPlain(value.clone()) }
    }
}
