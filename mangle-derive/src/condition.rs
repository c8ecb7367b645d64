//! Run conditions: a function of extra data, or a pattern of states.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Pat, Path, Token};

#[derive(Clone)]
pub(crate) enum Condition {
    Function(Expr),
    OnTop(StatePattern),
    InStack(StatePattern),
}

/// What follows `when`.
impl Parse for Condition {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let ahead = input.fork();
        let is_pattern = ahead.parse::<StatePattern>().is_ok_and(|it| it.looks_like_a_variant)
            && (ahead.is_empty() || ahead.peek(Token![,]) || ahead.peek(Token![=>]));
        if is_pattern { input.parse().map(Self::OnTop) } else { input.parse().map(Self::Function) }
    }
}

/// An expression for the core's `When`.
impl ToTokens for Condition {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (test, StatePattern { ty, pattern, .. }) = match self {
            Self::Function(test) => return tokens.extend(quote!(__mangle::When::new(#test))),
            Self::OnTop(states) => (quote!(on_top), states),
            Self::InStack(states) => (quote!(in_stack), states),
        };
        tokens.extend(quote!({
            fn __test<const __IN_PAUSE: __mangle::bool>(__states: &__mangle::States<#ty>) -> __mangle::bool {
                __mangle::#test(__states, __IN_PAUSE, |__state| __mangle::matches!(__state, #pattern))
            }
            __mangle::When::of_states(__test::<false>, __test::<true>)
        }));
    }
}

/// A pattern such as `Screen::Lost | Screen::Level(_)`.
#[derive(Clone)]
pub(crate) struct StatePattern {
    /// The enum: the first variant's path, without the variant.
    pub(crate) ty: Path,
    pattern: Pat,
    /// Whether the names' cases rule out a function or a constant.
    looks_like_a_variant: bool,
}

impl Parse for StatePattern {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        let Some(path) = first_path(&pattern).filter(|path| path.segments.len() > 1) else {
            let message = "expected a state with its enum's name, as in `Screen::Playing`";
            return Err(syn::Error::new_spanned(pattern, message));
        };
        let looks_like_a_variant = path.segments.iter().rev().take(2).all(|segment| {
            let name = segment.ident.to_string();
            name.starts_with(char::is_uppercase) && !name.contains('_')
        });
        let segments = path.segments.iter().take(path.segments.len() - 1).cloned().collect();
        Ok(Self { ty: Path { segments, ..path.clone() }, pattern, looks_like_a_variant })
    }
}

fn first_path(pattern: &Pat) -> Option<&Path> {
    match pattern {
        Pat::Or(or) => first_path(or.cases.first()?),
        Pat::Paren(inner) => first_path(&inner.pat),
        Pat::Path(variant) => Some(&variant.path),
        Pat::Struct(variant) => Some(&variant.path),
        Pat::TupleStruct(variant) => Some(&variant.path),
        _ => None,
    }
}
