//! Finds out whether a system may call a query's `iter_mut`, which matches that nest don't allow.
//!
//! Only a schema knows whether they nest, and a query's methods know no schema. So the search is over
//! tokens, and assumes that anything it doesn't recognise iterates. It only moves the error to
//! compile time: `iter_mut` checks for itself too.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Block, Pat, PatType};

use crate::tokens::{is_punct, last_segment, reference};

/// The methods of a query that writes, other than `iter_mut`.
const SAFE: [&str; 9] = [
    "each",
    "each_in",
    "get_mut",
    "get_pair_mut",
    "first_mut",
    "single_mut",
    "len",
    "is_empty",
    "contains",
];

/// The answer is `false` for most parameters that are no queries, which spares them a mark.
pub(super) fn avoids_iter_mut(parameter: &mut PatType, body: &Block) -> bool {
    if reference(&mut parameter.ty).is_some() {
        return false;
    }
    let name = last_segment(&mut parameter.ty).map(|last| last.ident.to_string());
    let calls = match (&*parameter.pat, name.as_deref()) {
        (_, Some("Delta" | "Context" | "World" | "Match" | "AnyHandle")) => None,
        (Pat::Wild(_), _) => Some(0),
        (Pat::Ident(binding), _) if binding.subpat.is_none() => {
            safe_uses(body.to_token_stream(), &binding.ident.unraw())
        }
        _ => None,
    };
    calls.is_some_and(|calls| calls > 0 || name.as_deref() == Some("Query"))
}

/// The number of mentions of `query`, or `None` if any of them may lead to `iter_mut`.
fn safe_uses(tokens: TokenStream, query: &Ident) -> Option<usize> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let uses = tokens.iter().enumerate().map(|(index, token)| match token {
        TokenTree::Group(group) => safe_uses(group.stream(), query),
        TokenTree::Ident(name) if name.unraw() == *query => {
            match (&tokens[..index], &tokens[index + 1..]) {
                // A field or method of the same name.
                ([.., dot], _) if is_punct(dot, '.') => Some(0),
                (_, [dot, TokenTree::Ident(method), ..]) if is_punct(dot, '.') => {
                    SAFE.iter().any(|safe| method == safe).then_some(1)
                }
                ([.., shared], _) if is_punct(shared, '&') => Some(1),
                _ => None,
            }
        }
        _ => Some(0),
    });
    uses.sum()
}
