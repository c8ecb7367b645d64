//! The options of `#[system]` that concern states and pausing.

use proc_macro2::{Ident, TokenStream};
use syn::parse::ParseStream;
use syn::{Token, Type, parse_quote};

use super::parse::Options;
use crate::condition::{Condition, StatePattern};
use crate::errors::Errors;

impl Options {
    /// Reads what follows `during`, `on_enter` or `on_exit`.
    pub(super) fn read_state(&mut self, word: &Ident, input: ParseStream<'_>) -> syn::Result<()> {
        input.parse::<Token![=]>()?;
        let message = "a system takes only one of `during`, `on_enter` and `on_exit`";
        match self.state.replace((word.clone(), input.parse()?)) {
            Some(_) => Err(syn::Error::new(word.span(), message)),
            None => Ok(()),
        }
    }

    /// Makes an `on_enter` or `on_exit` system a receiver, and reports options that can't take effect.
    pub(super) fn apply_state(
        &self,
        support: &TokenStream,
        event: &mut Option<Type>,
        errors: &mut Errors,
    ) {
        match &self.state {
            Some((word, _)) if word == "during" => {}
            Some((word, _)) if event.is_some() || self.stage.is_some() => errors.at(
                word,
                format!("an `{word}` system runs when the state changes, so it takes no `stage` or `#[event]`"),
            ),
            Some((word, StatePattern { ty, .. })) if word == "on_enter" => {
                *event = Some(parse_quote!(#support::Entered<#ty>));
            }
            Some((_, StatePattern { ty, .. })) => *event = Some(parse_quote!(#support::Exited<#ty>)),
            None => {}
        }
        let stages = self.stage.iter().chain(&self.more_stages);
        let mut stages = stages.filter_map(|path| path.segments.last());
        let is_fixed =
            self.stage.is_some() && stages.all(|it| it.ident.to_string().ends_with("FixedUpdate"));
        match &self.while_paused {
            Some(word) if event.is_some() => errors.at(
                word,
                "this system runs while paused anyway; for the frame's time, call `real_delta()` on a context",
            ),
            Some(word) if is_fixed => {
                errors.at(word, "a paused game has no fixed steps");
            }
            _ => {}
        }
    }

    pub(super) fn state_condition(&self) -> Option<Condition> {
        let (word, states) = self.state.clone()?;
        Some(if word == "during" { Condition::InStack(states) } else { Condition::OnTop(states) })
    }
}
