//! `#[mangle(..)]` with no derive above it.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::DeriveInput;

use crate::errors::Errors;
use crate::tokens::mentions;

const SCHEMA_WORDS: [&str; 8] =
    ["types", "systems", "plugins", "plugin", "extra", "states", "events", "version"];

/// Adds the derive too, or each use of the type would fail as well.
pub(crate) fn expand(options: TokenStream, item: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let is_schema_word =
        |token| matches!(token, TokenTree::Ident(word) if SCHEMA_WORDS.iter().any(|it| word == it));
    let derive = match options.clone().into_iter().any(is_schema_word) {
        true => quote::format_ident!("Schema"),
        false => quote::format_ident!("Mangle"),
    };
    errors.at(&item.ident, format!("write `#[derive({derive})]` above `#[mangle(..)]`"));
    let mut derives = item.attrs.iter().filter(|it| it.path().is_ident("derive"));
    match derives.any(|it| mentions(it, &derive)) {
        true => item.to_token_stream(),
        false => quote!(#[derive(#derive)] #[mangle(#options)] #item),
    }
}
