//! Generates a type's identity, and the data that describes its fields.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse_quote;

use super::parse::{Body, Field, Flag, Structure};
use crate::tokens::{check_at, member_name, type_info, with_parameter, with_traits};

pub(super) fn generate(structure: &Structure<'_>) -> TokenStream {
    let Structure { name, generics, body, .. } = structure;
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let type_info = type_info(name, generics, quote!(Self), quote!(Self));
    let is_generic = !generics.params.is_empty();
    let (this, depth) =
        if is_generic { (quote!(Self), quote!(__D, Self)) } else { (quote!(#name), quote!()) };
    let description = match body {
        Body::Opaque => None,
        Body::Struct(fields) => Some(of_struct(&this, &depth, fields)),
        Body::Enum(variants) => Some(of_enum(&this, &depth, variants)),
    };
    let (described, description) = match description {
        None => (quote!(__mangle::Opaque<Self>), quote!()),
        Some(description) if is_generic => {
            let generics = with_parameter(generics, parse_quote!(__D: __mangle::Depth));
            let parameters = generics.split_for_impl().0;
            // Fails to compile if a field's type means something else here than where it was written.
            let fields = if let Body::Struct(fields) = body { &fields[..] } else { &[] };
            let same_types = fields.iter().map(
                |Field { member, ty, .. }| quote!(let _: *mut #ty = &raw mut __value.#member;),
            );
            let description = quote! {
                #[automatically_derived]
                impl #parameters __mangle::DescribeAt<__D> for #name #arguments #bounds {
                    const LINK: __mangle::DescriptionLink = {
                        let _ = |__value: &mut Self| { #(#same_types)* };
                        __mangle::DescriptionLink::new(const { &#description })
                    };
                }
            };
            (quote!(__mangle::Derived<Self, __D>), description)
        }
        Some(description) => {
            let description = quote! {
                static __DESCRIPTION: __mangle::Description = #description;

                #[automatically_derived]
                impl __mangle::Describe for #name {
                    const LINK: __mangle::DescriptionLink = __mangle::DescriptionLink::new(&__DESCRIPTION);
                }
            };
            (quote!(Self), description)
        }
    };
    let transient = structure.is_transient.then(|| {
        quote!(
            const IS_TRANSIENT: __mangle::bool = true;
        )
    });
    let traits = with_traits(&match body {
        Body::Opaque => vec![quote!(Self)],
        _ => body.fields().into_iter().map(|field| field.ty.to_token_stream()).collect(),
    });
    let checks = body.fields().into_iter().filter_map(check);
    quote! {
        #[automatically_derived]
        unsafe impl #parameters __mangle::Identity for #name #arguments #bounds {
            type Value = Self;
            type Probed = Self;
            const TYPE_INFO: &'static __mangle::TypeInfo = #type_info #traits;
            #transient
            type Described<__D: __mangle::Depth> = #described;
        }
        #description
        #(#checks)*
    }
}

fn of_struct(this: &TokenStream, depth: &TokenStream, fields: &[Field<'_>]) -> TokenStream {
    let members = fields.iter().map(|field| {
        let name = &field.member;
        member(field, depth, quote!(__mangle::offset_of!(#this, #name)))
    });
    let types = fields.iter().map(|field| &field.ty);
    quote! {
        __mangle::Description::of_struct::<#this>(
            const { &[#(#members),*] },
            __mangle::Probe::<#this>::IMPLEMENTS_DROP,
            __mangle::codecs!(#(#types),*; #this),
        )
    }
}

fn of_enum(
    this: &TokenStream,
    depth: &TokenStream,
    variants: &[(&syn::Ident, Vec<Field<'_>>)],
) -> TokenStream {
    let (mut described, mut arms) = (Vec::new(), Vec::new());
    for (variant, fields) in variants {
        let mut members = Vec::new();
        for field in fields {
            let (number, name, ty) = (arms.len(), &field.member, &field.ty);
            members.push(member(field, depth, quote!(#number)));
            arms.push(quote! {
                (#this::#variant { #name: __field, .. }, #number) => __mangle::address::<#ty>(&raw const *__field),
            });
        }
        let name = variant.unraw().to_string();
        described
            .push(quote!(__mangle::Variant { name: #name, members: const { &[#(#members),*] } }));
    }
    let types = variants.iter().flat_map(|(_, fields)| fields).map(|field| &field.ty);
    quote! {
        __mangle::Description::of_enum::<#this>(
            const { &[#(#described),*] },
            |__value, __number| match (__value, __number) { #(#arms)* _ => __mangle::None },
            __mangle::codecs!(; #(#types),*),
        )
    }
}

fn member(field: &Field<'_>, depth: &TokenStream, position: TokenStream) -> TokenStream {
    let (name, ty) = (member_name(&field.member), &field.ty);
    let probe = |ty| quote!(__mangle::Probe::<#ty, #depth>::LINK);
    let (mode, description) = match &field.flag {
        Flag::Own => (quote!(Own), probe(ty)),
        Flag::Leaf => (quote!(Leaf), probe(ty)),
        Flag::Compose => (quote!(Compose), probe(&field.split_type())),
        Flag::Alias(alias) => (quote!(Leaf), quote!(__mangle::aliased::<#alias, #ty>())),
    };
    quote!(__mangle::Member::new::<#ty>(#name, #position, __mangle::Mode::#mode, #description))
}

/// A generic field has a bound instead, and is checked for `Drop` when a schema lists its owner.
fn check(field @ Field { ty, member, .. }: &Field<'_>) -> Option<TokenStream> {
    let (name, split) = (member_name(member), field.split_type());
    let check =
        || check_at(ty, quote!(composed::<#split>(#name, __mangle::Probe::<#ty>::IS_SPLIT)));
    (matches!(field.flag, Flag::Compose) && !field.is_generic).then(check)
}
