//! Reading `#[mangle(..)]` and `#[repr(..)]`.

use proc_macro2::{Ident, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Meta, Token};

use crate::errors::Errors;

/// Calls `read` for each comma-separated word of every `#[mangle(..)]`.
pub(crate) fn each_word(
    attributes: &[Attribute],
    errors: &mut Errors,
    mut read: impl FnMut(&Ident, ParseStream<'_>) -> syn::Result<()>,
) {
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("mangle")) {
        let list = attribute.meta.require_list();
        errors.keep(list.and_then(|list| words(list.tokens.clone(), &mut read)));
    }
}

/// Calls `read` for each comma-separated word, with whatever follows that word.
pub(crate) fn words(
    tokens: proc_macro2::TokenStream,
    mut read: impl FnMut(&Ident, ParseStream<'_>) -> syn::Result<()>,
) -> syn::Result<()> {
    let parser = |input: ParseStream<'_>| {
        while !input.is_empty() {
            read(&input.call(Ident::parse_any)?, input)?;
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    };
    parser.parse2(tokens)
}

/// Reads `= value` into a setting that may be given only once.
pub(crate) fn set_once<T: syn::parse::Parse>(
    setting: &mut Option<T>,
    word: &Ident,
    input: ParseStream<'_>,
) -> syn::Result<()> {
    input.parse::<Token![=]>()?;
    match setting.replace(input.parse()?) {
        Some(_) => Err(syn::Error::new(word.span(), format!("`{word}` is given twice"))),
        None => Ok(()),
    }
}

pub(crate) fn unknown(word: &Ident, expected: &str) -> syn::Error {
    syn::Error::new(word.span(), format!("unknown option `{word}`: expected {expected}"))
}

/// The word, if it is in a `#[repr(..)]`.
pub(crate) fn repr(attributes: &[Attribute], word: &str) -> Option<Ident> {
    let lists = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident("repr") => Some(list.tokens.clone()),
        _ => None,
    });
    lists.flatten().find_map(|token| match token {
        TokenTree::Ident(ident) if ident == word => Some(ident),
        _ => None,
    })
}
