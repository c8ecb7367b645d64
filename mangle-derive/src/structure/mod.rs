//! `#[derive(Mangle)]`.

mod describe;
mod parse;
mod storage;

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use crate::errors::Errors;
use crate::tokens::scoped;

pub(crate) fn expand(input: &DeriveInput, errors: &mut Errors) -> Option<TokenStream> {
    let structure = parse::Structure::read(input, errors)?;
    let (description, storage) = (describe::generate(&structure), storage::generate(&structure));
    Some(scoped(
        "structure",
        &input.ident,
        structure.core.as_ref(),
        quote!(use __mangle::ProbeFallback as _; #description #storage),
    ))
}
