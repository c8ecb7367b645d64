//! `#[derive(Schema)]`.

mod forgotten;
mod generate;
mod parse;

use proc_macro2::TokenStream;
use syn::DeriveInput;

use crate::errors::Errors;
use crate::tokens::scoped;

pub(crate) fn expand(input: &DeriveInput, errors: &mut Errors) -> Option<TokenStream> {
    let schema = parse::Schema::read(input, errors)?;
    Some(scoped("schema", &input.ident, schema.core.as_ref(), generate::generate(&schema)))
}
