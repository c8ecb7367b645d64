//! Gathers mistakes, so that one build shows them all.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

/// Output is still generated beside the errors where it can be, or each use of the item would fail
/// too and bury them.
#[derive(Default)]
pub(crate) struct Errors(Vec<syn::Error>);

impl Errors {
    pub(crate) fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }

    pub(crate) fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error)).ok()
    }

    pub(crate) fn before(self, output: Option<TokenStream>) -> TokenStream {
        self.0.into_iter().map(syn::Error::into_compile_error).chain(output).collect()
    }
}
