//! `#[system]`.

mod generate;
mod habits;
mod iteration;
mod match_arms;
mod parse;
mod return_values;
mod states;

use proc_macro2::TokenStream;
use syn::ItemFn;

use crate::errors::Errors;

pub(crate) fn expand(
    options: TokenStream,
    function: ItemFn,
    errors: &mut Errors,
) -> Option<TokenStream> {
    Some(generate::generate(&parse::System::read(options, function, errors)?))
}
