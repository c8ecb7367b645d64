//! `#[derive(Signature)]`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, GenericParam, Generics, WherePredicate, parse_quote};

use crate::attributes::{each_word, set_once, unknown};
use crate::errors::Errors;
use crate::tokens::{
    last_segment, option_payload, reference, rename_lifetimes, scoped, with_identity,
    with_parameter,
};

/// The entries that stand for themselves, and not for a reference to a field of their type.
const FILTERS: [&str; 4] = ["Without", "Root", "Live", "AnyHandle"];

struct Entry<'a> {
    field: &'a syn::Field,
    name: &'a Ident,
    ty: TokenStream,
}

pub(crate) fn expand(input: &DeriveInput, errors: &mut Errors) -> Option<TokenStream> {
    let mut core = None;
    each_word(&input.attrs, errors, |word, rest| match word.to_string().as_str() {
        "crate" => set_once(&mut core, word, rest),
        _ => Err(unknown(word, "`crate = ..` on a signature")),
    });
    let Data::Struct(syn::DataStruct { fields: fields @ Fields::Named(_), .. }) = &input.data
    else {
        errors.at(
            &input.ident,
            "a signature is a struct with named fields; without names, use a tuple",
        );
        return None;
    };
    let entries: Vec<_> =
        fields.iter().filter_map(|field| read_entry(field, &input.generics, errors)).collect();
    Some(scoped("signature", &input.ident, core.as_ref(), generate(input, &entries)))
}

fn read_entry<'a>(
    field: &'a syn::Field,
    generics: &Generics,
    errors: &mut Errors,
) -> Option<Entry<'a>> {
    let mut flag = None;
    each_word(&field.attrs, errors, |word, _| {
        flag = Some(word.clone()).filter(|word| word == "mut");
        flag.as_ref().map(drop).ok_or_else(|| unknown(word, "`mut` on a signature's field"))
    });
    let mut ty = field.ty.clone();
    let is_filter =
        last_segment(&mut ty).is_some_and(|last| FILTERS.iter().any(|name| last.ident == name));
    let entry = if is_filter || reference(&mut ty).is_some() {
        if let Some(flag) = &flag {
            errors.at(flag, "`mut` goes on a field whose type is a plain `T` or `Option<T>`");
        }
        ty.into_token_stream()
    } else if let Some(payload) = option_payload(&mut ty) {
        quote!(__mangle::Option<&'static #flag #payload>)
    } else {
        quote!(&'static #flag #ty)
    };
    Some(Entry {
        field,
        name: field.ident.as_ref()?,
        ty: rename_lifetimes(entry, generics, "static"),
    })
}

fn generate(input: &DeriveInput, entries: &[Entry<'_>]) -> TokenStream {
    let (name, visibility) = (&input.ident, &input.vis);
    let generics = with_identity(&input.generics);
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let view = format_ident!("__{}Fields", name, span = Span::call_site());
    let mut view_generics = generics.clone();
    view_generics.params = generics
        .params
        .iter()
        .filter(|parameter| !matches!(parameter, GenericParam::Lifetime(_)))
        .cloned()
        .collect();
    let view_generics = with_parameter(&view_generics, parse_quote!('__a));
    let (view_parameters, view_arguments, _) = view_generics.split_for_impl();

    let count = entries.len();
    let indices: Vec<_> = (0..count).collect();
    let names: Vec<_> = entries.iter().map(|entry| entry.name).collect();
    let types: Vec<_> = entries.iter().map(|entry| &entry.ty).collect();
    let texts = names.iter().map(|name| name.unraw().to_string());
    let visibilities = entries.iter().map(|entry| &entry.field.vis);
    // With `for`, a bound that is plainly false is no error: the trait is then just not implemented.
    let mut read_only = generics.clone();
    let entry_bounds = types
        .iter()
        .map(|ty| -> WherePredicate { parse_quote!(for<'__a> #ty: __mangle::ReadOnly) });
    read_only.make_where_clause().predicates.extend(entry_bounds);
    let read_only = read_only.where_clause;
    quote! {
        #[doc(hidden)]
        #[allow(dead_code)]
        #visibility struct #view #view_parameters #bounds {
            #(#visibilities #names: <#types as __mangle::Parameter>::Item<'__a>,)*
            __match: __mangle::PhantomData<&'__a ()>,
        }

        #[automatically_derived]
        unsafe impl #parameters __mangle::Signature for #name #arguments #bounds {
            type Fields<'__a> = #view #view_arguments;
            type Fetches = [__mangle::Fetch; #count];
            const ACCESSES: &'static [__mangle::ParamAccess] = {
                // The struct itself is never built, so its fields would be reported as unused.
                let _ = |__self: &Self| { #(let _ = &__self.#names;)* };
                &[#(<#types as __mangle::Parameter>::ACCESS.named(#texts)),*]
            };

            #[inline(always)]
            unsafe fn fetches<const __DENSE: __mangle::bool>(__batch: &__mangle::Batch<'_>, __first: __mangle::usize) -> Self::Fetches {
                unsafe { [#(<#types as __mangle::Parameter>::fetch::<__DENSE>(__batch, __first + #indices)),*] }
            }

            #[inline(always)]
            unsafe fn admits<const __DENSE: __mangle::bool, const __FILTERS: __mangle::bool>(
                __batch: &__mangle::Batch<'_>,
                __fetches: &Self::Fetches,
                __index: __mangle::usize,
            ) -> __mangle::bool {
                unsafe { true #(&& __mangle::entry_admits::<#types, __DENSE, __FILTERS>(__batch, &__fetches[#indices], __index))* }
            }

            #[inline(always)]
            unsafe fn get<'__a, const __DENSE: __mangle::bool>(
                __batch: &__mangle::Batch<'_>,
                __fetches: &Self::Fetches,
                __index: __mangle::usize,
            ) -> Self::Fields<'__a> {
                unsafe {
                    #view {
                        #(#names: __mangle::entry_get::<#types, __DENSE>(__batch, &__fetches[#indices], __index),)*
                        __match: __mangle::PhantomData,
                    }
                }
            }
        }

        #[automatically_derived]
        unsafe impl #parameters __mangle::ReadOnly for #name #arguments #read_only {}
    }
}
