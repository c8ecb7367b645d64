//! rhai's errors, as a place and a cause.

use std::any::Any;
use std::fmt::Display;

use mangle_core::ValueError;
use rhai::{Dynamic, EvalAltResult, ParseError, ParseErrorType, Position, Scope};

use super::{Host, Outcome};
use crate::convert::{View, to_dynamic};
use crate::error::DataError;

#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) position: Position,
    pub(crate) message: String,
}

/// Turns any error into one that a script can catch.
pub(crate) trait OrRaise<T> {
    fn or_raise(self) -> Outcome<T>;
}

impl<T, E: Display> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> Outcome<T> {
        self.map_err(|error| error.to_string().into())
    }
}

impl Fault {
    pub(crate) fn new(message: impl Display) -> Self {
        Self { position: Position::NONE, message: message.to_string() }
    }

    /// Gives it a place, unless it has one.
    pub(crate) fn or_at(self, position: Position) -> Self {
        Self { position: self.position.or_else(position), ..self }
    }

    pub(super) fn of_panic(panic: &(dyn Any + Send)) -> Self {
        let text = panic.downcast_ref::<&str>().copied();
        let text = text.or_else(|| Some(panic.downcast_ref::<String>()?)).unwrap_or("no message");
        Self::new(format_args!("it caused a panic: {text}"))
    }

    pub(super) fn of_syntax(ParseError(cause, position): ParseError, host: &Host) -> Self {
        let depth = host.limits.expression_depth;
        let message = match *cause {
            ParseErrorType::ExprTooDeep => format!("this nests more than {depth} deep"),
            other => other.to_string(),
        };
        Self { position, message }
    }

    pub(super) fn of_error(mut error: EvalAltResult, host: &Host, scope: &Scope) -> Self {
        use EvalAltResult as Error;
        let (position, limits) = (error.take_position(), &host.limits);
        let message = match error {
            Error::ErrorInFunctionCall(.., inner, _) => {
                return Self::of_error(*inner, host, scope).or_at(position);
            }
            Error::ErrorRuntime(cause, _) | Error::ErrorTerminated(cause, _) => cause.to_string(),
            Error::ErrorPropertyNotFound(name, _) => unknown_field(&name, host, scope),
            Error::ErrorStackOverflow(_) => {
                format!("functions call each other more than {} deep", limits.call_depth)
            }
            Error::ErrorDataTooLarge(what, _) if what.contains("string") => {
                DataError::too_much_text(limits).to_string()
            }
            Error::ErrorDataTooLarge(..) => DataError::too_many_items(limits).to_string(),
            Error::ErrorDataRace(..) => DataError::Locked.to_string(),
            Error::ErrorUnboundThis(_) => {
                "there is no `this` here: call the function as `this.name()`".to_owned()
            }
            // What rhai makes of `map.misspelt += 1`.
            Error::ErrorFunctionNotFound(call, _) if call.contains(" ((), ") => {
                format!("there is no `{call}`: is a name misspelt, or a value missing?")
            }
            other => other.to_string(),
        };
        Self { position, message }
    }
}

/// rhai doesn't say which map it was, so this looks in those that were at hand.
fn unknown_field(name: &str, host: &Host, scope: &Scope) -> String {
    let mut known = Vec::new();
    gather_keys(&to_dynamic(&host.last_import.lock()), 0, &mut known);
    let states: Vec<_> = host.frames.lock().iter().filter_map(|it| it.state.clone()).collect();
    for value in states.iter().chain(scope.iter_raw().map(|(.., value)| value)) {
        gather_keys(value, 0, &mut known);
    }
    let known: Vec<_> = known.iter().map(String::as_str).filter(|&key| key != name).collect();
    let message = ValueError::unknown("field", name, &known).to_string();
    message.split("; expected").next().unwrap_or_default().to_owned()
}

fn gather_keys(value: &Dynamic, depth: usize, keys: &mut Vec<String>) {
    if depth > 8 || value.is_locked() {
        return;
    }
    match View::of(value) {
        View::Array(items) => items.iter().take(1).for_each(|it| gather_keys(it, depth + 1, keys)),
        View::Map(map) => {
            keys.extend(map.keys().map(|key| key.to_string()));
            map.values().for_each(|inner| gather_keys(inner, depth + 1, keys));
        }
        _ => {}
    }
}
