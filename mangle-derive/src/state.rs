//! `#[state]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput, Variant};

use crate::attributes::{set_once, unknown, words};
use crate::data::derives;
use crate::errors::Errors;
use crate::tokens::scoped;

pub(crate) fn expand(
    options: TokenStream,
    mut item: DeriveInput,
    errors: &mut Errors,
) -> TokenStream {
    let mut core = None;
    errors.keep(words(options, |word, rest| match word.to_string().as_str() {
        "crate" => set_once(&mut core, word, rest),
        _ => Err(unknown(word, "`crate = ..`; `pauses` goes on a variant")),
    }));
    let variants = match &mut item.data {
        Data::Enum(data) if !data.variants.is_empty() && item.generics.params.is_empty() => {
            &mut data.variants
        }
        _ => {
            errors.at(&item.ident, "states are an enum with at least one variant and no generics");
            return item.into_token_stream();
        }
    };
    let pausing: Vec<_> = (variants.iter_mut())
        .filter_map(|variant| take_pauses(variant, errors).then(|| variant.ident.clone()))
        .collect();
    let is_default = |it: &&Variant| it.attrs.iter().any(|it| it.path().is_ident("default"));
    let default = variants.iter().find(is_default);
    let traits = &["Mangle", "Debug", "PartialEq", "Default"][..3 + usize::from(default.is_some())];
    let Variant { ident: first, fields, .. } = default.unwrap_or(&variants[0]);
    let (name, members) = (&item.ident, fields.members());
    let implementation = quote! {
        #[automatically_derived]
        impl __mangle::StateEnum for #name {
            fn first() -> Self {
                Self::#first { #(#members: __mangle::Default::default()),* }
            }

            fn pauses(&self) -> __mangle::bool {
                false #(|| __mangle::matches!(self, Self::#pausing { .. }))*
            }
        }
    };
    let implementation = scoped("state", name, core.as_ref(), implementation);
    let derives = derives(&item, traits, core.as_ref());
    quote!(#derives #[mangle(leaf)] #item #implementation)
}

/// Takes `#[state(pauses)]` off the variant, and returns whether it was there.
fn take_pauses(variant: &mut Variant, errors: &mut Errors) -> bool {
    let mut pauses = false;
    for attribute in variant.attrs.extract_if(.., |it| it.path().is_ident("state")) {
        errors.keep(attribute.meta.require_list().and_then(|list| {
            words(list.tokens.clone(), |word, _| {
                pauses |= word == "pauses";
                if word == "pauses" { Ok(()) } else { Err(unknown(word, "`pauses`")) }
            })
        }));
    }
    pauses
}
