//! Functions that a game gives to its scripts.

use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

use mangle_core::Value;
use mangle_core::prelude::*;
use rhai::{Dynamic, Engine};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::ScriptPlugin;
use crate::sandbox::{Host, Outcome};

/// The first parameter of a [`ScriptFunction`]: who calls it, and in what game.
#[derive(Debug)]
#[non_exhaustive]
pub struct ScriptCall<'a, 'world> {
    /// The row whose script is running. For a line in the console it may be a dead handle.
    pub row: AnyHandle,
    /// The game. Reach its extra data with `extra_of`. To append its types, post an event.
    pub world: &'a mut World<'world, ScriptPlugin>,
}

/// A function or closure that scripts can call, once it is [registered](crate::Scripts::register).
///
/// It takes a `&mut` [`ScriptCall`] and up to six values that have `Deserialize`, and gives one
/// that has `Serialize`. The `Err` of a `Result`, such as a `String`, is an error in the script.
///
/// ```
/// # use mangle_core::prelude::*;
/// # use mangle_script::{ScriptCall, Scripts};
/// #[derive(Alias)] struct Health(i32);
///
/// /// A script says `heal(friend, 5)`, or `friend.heal(5)`.
/// fn heal(call: &mut ScriptCall, row: AnyHandle, amount: i32) -> Result<i32, &'static str> {
///     let health = call.world.find::<&mut Health>(row).ok_or("it has no health")?;
///     *health += amount;
///     Ok(*health)
/// }
///
/// # let mut scripts = Scripts::default();
/// scripts.register("heal", heal);
/// ```
#[diagnostic::on_unimplemented(
    message = "scripts can't call `{Self}`",
    note = "it must take `&mut ScriptCall` and up to six `Deserialize` values, and give a `Serialize` one",
    note = "a closure must name the types of its parameters, and be `Fn + Send + Sync + 'static`"
)]
pub trait ScriptFunction<Parameters>: Erase<Parameters> {}

impl<Parameters, F: Erase<Parameters>> ScriptFunction<Parameters> for F {}

use sealed::{CallError, Erase};

mod sealed {
    use mangle_core::ValueError;

    use super::{ScriptCall, Value};

    /// An argument or the return value could not be converted.
    #[derive(Debug, thiserror::Error)]
    pub enum CallError {
        #[error("argument {}: {cause}", index + 1)]
        Argument { index: usize, cause: ValueError },
        #[error(transparent)]
        Output(ValueError),
    }

    pub trait Erase<Parameters>: Send + Sync + 'static {
        const ARITY: usize;

        fn call_with(&self, call: &mut ScriptCall, arguments: &[Value])
        -> Result<Value, CallError>;
    }
}

macro_rules! functions {
    ($($arity:literal: $($parameter:ident $index:literal)*;)*) => {$(
        impl<Function, Output, $($parameter),*> Erase<fn($($parameter),*) -> Output> for Function
        where
            Function: Fn(&mut ScriptCall, $($parameter),*) -> Output + Send + Sync + 'static,
            Output: Serialize,
            $($parameter: DeserializeOwned,)*
        {
            const ARITY: usize = $arity;

            fn call_with(&self, call: &mut ScriptCall, _given: &[Value]) -> Result<Value, CallError> {
                let output = self(call, $(argument::<$parameter>(_given, $index)?),*);
                Value::of(&output).map_err(CallError::Output)
            }
        }
    )*};
}

functions! {
    0: ;
    1: A 0;
    2: A 0 B 1;
    3: A 0 B 1 C 2;
    4: A 0 B 1 C 2 D 3;
    5: A 0 B 1 C 2 D 3 E 4;
    6: A 0 B 1 C 2 D 3 E 4 F 5;
}

fn argument<T: DeserializeOwned>(given: &[Value], index: usize) -> Result<T, CallError> {
    let whole = || match given[index] {
        Value::F64(float) if float as i64 as f64 == float => Value::from(float as i64).to().ok(),
        _ => None,
    };
    given[index].to().or_else(|cause| whole().ok_or(CallError::Argument { index, cause }))
}

type Erased = dyn Fn(&mut ScriptCall, &[Value]) -> Result<Value, CallError> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Registered {
    name: String,
    arity: usize,
    function: Arc<Erased>,
}

impl Registered {
    pub(crate) fn new<Parameters, F: ScriptFunction<Parameters>>(name: &str, function: F) -> Self {
        let function =
            move |call: &mut ScriptCall, given: &[Value]| function.call_with(call, given);
        Self { name: name.to_owned(), arity: F::ARITY, function: Arc::new(function) }
    }

    pub(crate) fn signature(&self) -> (&str, usize) {
        (&self.name, self.arity)
    }

    pub(crate) fn install(&self, engine: &mut Engine, host: &Arc<Host>) {
        let (function, host) = (self.clone(), host.clone());
        let types = vec![TypeId::of::<Dynamic>(); self.arity];
        engine.register_raw_fn(self.name.as_str(), types, move |_, given| {
            function.call(&host, given)
        });
    }

    fn call(&self, host: &Host, given: &[&mut Dynamic]) -> Outcome<Dynamic> {
        let given = given.iter().map(|value| host.export(value, None));
        let (given, row) = (given.collect::<Outcome<Vec<_>>>()?, host.frame(|frame| frame.row));
        let refuse = |cause: &dyn fmt::Display| format!("`{}`: {cause}", self.name).into();
        let output = host.world(|world| {
            let mut call = ScriptCall { row: row.unwrap_or_default(), world };
            (self.function)(&mut call, &given).map_err(|cause| refuse(&cause))
        })?;
        let output = match output {
            Value::Variant(name, Some(inner)) if name == "Ok" => *inner,
            Value::Variant(name, Some(cause)) if name == "Err" => {
                return Err(cause.as_str().map_or_else(|| refuse(&cause), |text| refuse(&text)));
            }
            other => other,
        };
        if output == Value::Unit { Ok(Dynamic::UNIT) } else { host.import(output) }
    }
}
