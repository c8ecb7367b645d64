//! `#[derive(Alias)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput};

use crate::attributes::{each_word, repr, set_once, unknown};
use crate::errors::Errors;
use crate::tokens::{probed, scoped, type_info, with_identity, with_traits};

pub(crate) fn expand(input: &DeriveInput, errors: &mut Errors) -> Option<TokenStream> {
    let mut core = None;
    each_word(&input.attrs, errors, |word, rest| match word.to_string().as_str() {
        "crate" => set_once(&mut core, word, rest),
        _ => Err(unknown(word, "`crate = ..` on an alias")),
    });
    let (field, member) = match &input.data {
        Data::Struct(data) if data.fields.len() == 1 => {
            data.fields.iter().zip(data.fields.members()).next()?
        }
        _ => {
            errors.at(
                &input.ident,
                "an alias is a struct with exactly one field, such as `struct Health(i32);`",
            );
            return None;
        }
    };
    each_word(&field.attrs, errors, |word, _| {
        Err(syn::Error::new(
            word.span(),
            "the field of an alias is never entered, so it takes no flag",
        ))
    });
    if let Some(lifetime) = input.generics.lifetimes().next() {
        errors.at(lifetime, "an alias must be `'static`, so it can't have a lifetime");
        return None;
    }
    if let Some(word) = repr(&input.attrs, "packed").or_else(|| repr(&input.attrs, "align")) {
        errors.at(
            &word,
            format!("an alias must have the layout of its value, so it can't be `repr({word})`"),
        );
        return None;
    }

    let (name, inner) = (&input.ident, &field.ty);
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    let identified = with_identity(&input.generics).where_clause;
    let type_info = type_info(name, &input.generics, quote!(Self), quote!(#inner));
    let (probed, traits) = (probed(inner), with_traits(&[quote!(#inner)]));
    let items = quote! {
        #[automatically_derived]
        unsafe impl #parameters __mangle::Identity for #name #arguments #identified {
            type Value = #inner;
            type Probed = #probed;
            const TYPE_INFO: &'static __mangle::TypeInfo = #type_info.of_alias() #traits;
            type Described<__D: __mangle::Depth> = __mangle::Opaque<Self>;
        }

        #[automatically_derived]
        unsafe impl #parameters __mangle::Wraps<#inner> for #name #arguments #identified {}

        #[automatically_derived]
        impl #parameters __mangle::From<#inner> for #name #arguments #bounds {
            #[inline]
            fn from(__value: #inner) -> Self {
                Self { #member: __value }
            }
        }

        #[automatically_derived]
        impl #parameters __mangle::Deref for #name #arguments #bounds {
            type Target = #inner;

            #[inline]
            fn deref(&self) -> &#inner {
                &self.#member
            }
        }

        #[automatically_derived]
        impl #parameters __mangle::DerefMut for #name #arguments #bounds {
            #[inline]
            fn deref_mut(&mut self) -> &mut #inner {
                &mut self.#member
            }
        }
    };
    Some(scoped("alias", name, core.as_ref(), items))
}
