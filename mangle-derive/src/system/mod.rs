//! `#[system]`.

mod generate;
mod habits;
mod iteration;
mod match_arms;
mod parse;
mod return_values;
mod states;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{FnArg, ItemFn, Path};

use crate::errors::Errors;

pub(crate) fn expand(
    tokens: TokenStream,
    function: ItemFn,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let options = parse::Options::read(tokens.clone(), errors);
    if let Some(versions) = split_on_cfg(&tokens, options.core.as_ref(), &function) {
        return Some(versions);
    }
    Some(generate::generate(&parse::System::read(options, function, errors)?))
}

/// An attribute macro sees a parameter whatever its `#[cfg]` says. So this gives the compiler the
/// system with and without the first such parameter, to choose from.
fn split_on_cfg(
    options: &TokenStream,
    core: Option<&Path>,
    function: &ItemFn,
) -> Option<TokenStream> {
    let mut with = function.clone();
    let (index, cfg) = with.sig.inputs.iter_mut().enumerate().find_map(|(index, input)| {
        let FnArg::Typed(input) = input else { return None };
        let place = input.attrs.iter().position(|it| it.path().is_ident("cfg"))?;
        Some((index, input.attrs.remove(place)))
    })?;
    let condition = &cfg.meta.require_list().ok()?.tokens;
    let mut without = function.clone();
    let others = function.sig.inputs.iter().enumerate().filter(|(place, _)| *place != index);
    without.sig.inputs = others.map(|(_, input)| input.clone()).collect();
    let core = crate::tokens::core_path(core);
    Some(quote! {
        #[cfg(#condition)] #[#core::system(#options)] #with
        #[cfg(not(#condition))] #[#core::system(#options)] #without
    })
}
