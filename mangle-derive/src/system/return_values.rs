//! Finds out whether a parallel system uses what `append_deferred`, `drop_deferred` or `is_dropping`
//! returns.
//!
//! Such a value depends on what all earlier rows have queued, so a system that uses one stays on one
//! thread. The search is over tokens, and assumes that anything it doesn't recognise uses a value.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Block, Pat};

use crate::tokens::is_punct;

/// The methods whose result, if any, doesn't depend on other rows.
const ORDER_FREE: [&str; 7] = ["handle", "shape", "post", "post_to", "detach", "arena", "exit"];
const QUEUEING: [&str; 2] = ["append_deferred", "drop_deferred"];

pub(super) fn uses_return_values(context: &Pat, body: &Block) -> bool {
    match context {
        Pat::Wild(_) => false,
        Pat::Ident(binding) if binding.subpat.is_none() => {
            any_use(body.to_token_stream(), &binding.ident.unraw(), false, false)
        }
        _ => true,
    }
}

/// Whether any mention of `context` may use such a value. Only a block has statements, and inside a
/// macro call even a block may be taken apart.
fn any_use(tokens: TokenStream, context: &Ident, is_block: bool, in_macro: bool) -> bool {
    let tokens: Vec<_> = tokens.into_iter().collect();
    tokens.iter().enumerate().any(|(index, token)| {
        let (before, after) = (&tokens[..index], &tokens[index + 1..]);
        match token {
            TokenTree::Group(group) => {
                let is_call =
                    matches!(before, [.., TokenTree::Ident(_), bang] if is_punct(bang, '!'));
                let is_block = group.delimiter() == Delimiter::Brace;
                any_use(group.stream(), context, is_block, in_macro || is_call)
            }
            TokenTree::Ident(name) if name.unraw() == *context => match after {
                [dot, TokenTree::Ident(method), TokenTree::Group(_), rest @ ..]
                    if is_punct(dot, '.') =>
                {
                    let is_among = |names: &[&str]| names.iter().any(|name| method == name);
                    let is_dropped = !in_macro && is_discarded(before, rest, is_block);
                    !(is_among(&ORDER_FREE) || is_among(&QUEUEING) && is_dropped)
                }
                _ => true,
            },
            _ => false,
        }
    })
}

/// Whether the expression between these tokens is a whole statement, or is assigned to `_`.
fn is_discarded(before: &[TokenTree], after: &[TokenTree], is_block: bool) -> bool {
    let ends_statement = is_block && after.first().is_some_and(|next| is_punct(next, ';'));
    match before {
        [] => ends_statement,
        [.., TokenTree::Group(block)] => ends_statement && block.delimiter() == Delimiter::Brace,
        [.., last] if is_punct(last, ';') => ends_statement,
        // `let name: _ =` and `let name @ _ =` keep the value.
        [.., mark, _, _] if is_punct(mark, ':') || is_punct(mark, '@') => false,
        [.., TokenTree::Ident(target), equals] if target == "_" && is_punct(equals, '=') => {
            after.first().is_none_or(|next| is_punct(next, ';') || is_punct(next, ','))
        }
        _ => false,
    }
}
