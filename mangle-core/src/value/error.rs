//! The error of converting to or from a [`Value`].

use std::fmt::{self, Display};

use super::suggest::nearest;
use super::{Step, StepRef, Value};

/// Serializing to a [`Value`] failed, or a `Value` doesn't fit a type.
///
/// It is shown as `turrets[0].health: the cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueError(pub(crate) Box<ErrorData>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ErrorData {
    pub(crate) path: Vec<Step>,
    pub(crate) cause: String,
    /// The field named by serde's `missing_field`. `ReadContext::fail` clears it, so that an
    /// enclosing struct doesn't conclude that it lacks the field itself.
    pub(super) missing: Option<&'static str>,
}

impl ValueError {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(Box::new(ErrorData { path: Vec::new(), cause: cause.to_string(), missing: None }))
    }

    pub(crate) fn too_deep() -> Self {
        Self::new(format_args!("this nests deeper than the limit of {}", Value::MAX_DEPTH))
    }

    #[inline]
    pub(super) fn check_depth(depth: usize, limit: usize) -> Result<usize, Self> {
        if depth > limit { Err(Self::too_deep()) } else { Ok(depth) }
    }

    /// An error for an unknown name, which suggests the closest of the `known` names. `what` is a
    /// noun such as "field".
    ///
    /// ```
    /// let error = mangle_core::ValueError::unknown("key", "Spcae", &["Enter", "Space"]);
    /// assert_eq!(error.to_string(), "unknown key `Spcae`; did you mean `Space`?");
    /// ```
    pub fn unknown(what: &str, name: &str, known: &[&str]) -> Self {
        Self::new(match nearest(name, known.iter().copied()) {
            Some(near) => format!("unknown {what} `{name}`; did you mean `{near}`?"),
            None if known.is_empty() => format!("unknown {what} `{name}`"),
            None => format!("unknown {what} `{name}`; expected `{}`", known.join("`, `")),
        })
    }

    /// Prepends steps to the error's path.
    pub(crate) fn inside(mut self, steps: &[StepRef<'_>]) -> Self {
        self.0.path.splice(..0, steps.iter().map(|step| step.into_owned()));
        self
    }
}

impl Display for ValueError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path: String = self.0.path.iter().map(Step::to_string).collect();
        if !path.is_empty() {
            write!(formatter, "{}: ", path.strip_prefix('.').unwrap_or(&path))?;
        }
        formatter.write_str(&self.0.cause)
    }
}

impl std::error::Error for ValueError {}

impl serde::ser::Error for ValueError {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause)
    }
}

impl serde::de::Error for ValueError {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause)
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Self::unknown("variant", variant, expected)
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        Self::unknown("field", field, expected)
    }

    fn missing_field(field: &'static str) -> Self {
        let mut error = Self::new(format_args!("missing field `{field}`"));
        error.0.missing = Some(field);
        error
    }
}
