//! Why a value doesn't fit a type, and where in it.

use std::fmt::{self, Display};

use super::suggest::nearest;
use super::{Step, StepRef, Value};

/// A [`Value`] could not be made, or doesn't fit a type.
///
/// It is shown as `turrets[0].health: the cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueError(pub(crate) Box<Fault>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub(crate) path: Vec<Step>,
    pub(crate) cause: String,
    /// The field that a struct asked for in vain, until the error has left that struct.
    pub(super) missing: Option<&'static str>,
}

impl ValueError {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(Box::new(Fault { path: Vec::new(), cause: cause.to_string(), missing: None }))
    }

    pub(crate) fn too_deep() -> Self {
        Self::new(format_args!("this nests deeper than the limit of {}", Value::MAX_DEPTH))
    }

    /// Says that there is no `what`, such as "field", of this name, and which of the `known` names
    /// may have been meant.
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

    /// Puts steps before its path.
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
