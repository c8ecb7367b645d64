//! Generates a type's identity, and the data that describes its fields.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::parse_quote;

use super::parse::{Body, Field, Flag, Structure};
use crate::tokens::{check_at, label, member_name, with_parameter};

pub(super) fn generate(structure: &Structure<'_>) -> TokenStream {
    let Structure { name, generics, body, .. } = structure;
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let label = label(name, generics, quote!(Self), quote!(Self));
    let description = match body {
        Body::Opaque => None,
        Body::Struct(fields) => Some(of_struct(fields)),
        Body::Enum(variants) => Some(of_enum(variants)),
    };
    let described = match description {
        Some(_) => quote!(__mangle::Derived<Self, __D>),
        None => quote!(__mangle::Opaque<Self>),
    };
    let description = description.map(|description| {
        let generics = with_parameter(generics, parse_quote!(__D: __mangle::Depth));
        let parameters = generics.split_for_impl().0;
        quote! {
            #[automatically_derived]
            impl #parameters __mangle::DescribeAt<__D> for #name #arguments #bounds {
                const DESCRIPTION: &'static __mangle::Description = &#description;
            }
        }
    });
    // A generic type is checked when a schema lists it.
    let checks = body.fields().into_iter().filter(|_| generics.params.is_empty()).filter_map(check);
    quote! {
        #[automatically_derived]
        unsafe impl #parameters __mangle::Identity for #name #arguments #bounds {
            type Value = Self;
            const LABEL: &'static __mangle::Label = #label;
            type Described<__D: __mangle::Depth> = #described;
        }
        #description
        #(#checks)*
    }
}

fn of_struct(fields: &[Field<'_>]) -> TokenStream {
    let members = fields.iter().map(|field| {
        let name = &field.member;
        member(field, quote!(__mangle::offset_of!(Self, #name)))
    });
    quote!(__mangle::Description::of_struct::<Self>(&[#(#members),*], __mangle::Probe::<Self>::IMPLEMENTS_DROP))
}

fn of_enum(variants: &[(&syn::Ident, Vec<Field<'_>>)]) -> TokenStream {
    let (mut described, mut arms) = (Vec::new(), Vec::new());
    for (variant, fields) in variants {
        let mut members = Vec::new();
        for field in fields {
            let (number, name, ty) = (arms.len(), &field.member, &field.ty);
            members.push(member(field, quote!(#number)));
            arms.push(quote! {
                (Self::#variant { #name: __field, .. }, #number) => __mangle::address::<#ty>(&raw const *__field),
            });
        }
        let name = variant.unraw().to_string();
        described.push(quote!(__mangle::Variant { name: #name, members: &[#(#members),*] }));
    }
    quote! {
        __mangle::Description::of_enum::<Self>(&[#(#described),*], |__value, __number| {
            match (__value, __number) { #(#arms)* _ => __mangle::None }
        })
    }
}

fn member(field: &Field<'_>, position: TokenStream) -> TokenStream {
    let (name, ty) = (member_name(&field.member), &field.ty);
    let probe = quote!(__mangle::Probe::<#ty, __D>::DESCRIPTION);
    let (mode, description) = match &field.flag {
        Flag::Own => (quote!(Own), probe),
        Flag::Leaf => (quote!(Leaf), probe),
        Flag::Compose => (quote!(Compose), quote!(__mangle::composed::<#ty, __D>())),
        Flag::Alias(alias) => (quote!(Leaf), quote!(__mangle::aliased::<#alias, #ty, __D>())),
    };
    quote!(__mangle::Member::new::<#ty>(#name, #position, __mangle::Mode::#mode, #description))
}

fn check(Field { ty, flag, .. }: &Field<'_>) -> Option<TokenStream> {
    matches!(flag, Flag::Compose).then(|| check_at(ty, quote!(composed::<#ty>())))
}
