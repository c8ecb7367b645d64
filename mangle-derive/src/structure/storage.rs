//! Generates what a table needs of a type: its moves to and from columns, and its views.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Member, parse_quote};

use super::parse::{Body, Field, Flag, Structure};
use crate::tokens::with_parameter;

pub(super) fn generate(structure: &Structure<'_>) -> TokenStream {
    let Structure { name, generics, body, .. } = structure;
    let (parameters, arguments, bounds) = generics.split_for_impl();
    // Keeps the core's own types out of the help for a missing derive. In a game, the attribute
    // would fail under `no_implicit_prelude`.
    let is_in_core = structure.core.as_ref().is_some_and(|core| core.is_ident("crate"));
    let unlisted = is_in_core.then(|| quote!(#[diagnostic::do_not_recommend]));
    let Body::Struct(fields) = body else {
        return quote! {
            #[automatically_derived]
            #unlisted
            unsafe impl #parameters __mangle::Structure for #name #arguments #bounds {
                type Ref<'__a> = &'__a Self;
                type Mut<'__a> = &'__a mut Self;
                #[inline]
                unsafe fn view<'__a>(__columns: &mut __mangle::Columns) -> Self::Ref<'__a> {
                    unsafe { &*__columns.cell() }
                }
                #[inline]
                unsafe fn view_mut<'__a>(__columns: &mut __mangle::Columns) -> Self::Mut<'__a> {
                    unsafe { &mut *__columns.cell() }
                }
            }
        };
    };
    let transfers = fields.iter().map(|field @ Field { member, ty, flag, .. }| match flag {
        Flag::Compose => {
            let split = field.split_type();
            quote! {
                let __field: *mut #ty = &raw mut (*__value).#member;
                <#split as __mangle::Structure>::transfer::<__OPERATION>(__field.cast(), __columns);
            }
        }
        _ => quote!(__columns.transfer::<#ty, __OPERATION>(&raw mut (*__value).#member);),
    });
    let members: Vec<_> = fields.iter().map(|field| &field.member).collect();
    let (shared_struct, shared) = view(structure, fields, "Ref", quote!(view), quote!());
    let (unique_struct, unique) = view(structure, fields, "Mut", quote!(view_mut), quote!(mut));
    quote! {
        #shared_struct
        #unique_struct

        #[automatically_derived]
        impl #parameters __mangle::Split for #name #arguments #bounds {
            const IMPLEMENTS_DROP: __mangle::bool = __mangle::Probe::<Self>::IMPLEMENTS_DROP;
        }

        #[automatically_derived]
        #unlisted
        unsafe impl #parameters __mangle::Structure for #name #arguments #bounds {
            const IS_SPLIT: __mangle::bool = true;

            #[inline]
            unsafe fn transfer<const __OPERATION: __mangle::u8>(__value: *mut Self, __columns: &mut __mangle::Columns) {
                unsafe {
                    // Fails to compile if the struct has a field or a `packed` that this macro
                    // didn't see.
                    if false {
                        let Self { #(#members: _),* } = *__value;
                        #(let _ = &(*__value).#members;)*
                    }
                    #(#transfers)*
                }
            }
            #shared
            #unique
        }
    }
}

/// A struct of references with the type's field names, and the trait items that make one.
fn view(
    Structure { name, visibility, generics, .. }: &Structure<'_>,
    fields: &[Field<'_>],
    kind: &str,
    method: TokenStream,
    mutable: TokenStream,
) -> (TokenStream, TokenStream) {
    let kind: Ident = format_ident!("{kind}");
    let view = format_ident!("__{}{kind}", name, span = proc_macro2::Span::call_site());
    let arguments = generics.split_for_impl().1;
    let view_generics = with_parameter(generics, parse_quote!('__a));
    let (view_parameters, view_arguments, bounds) = view_generics.split_for_impl();

    let declared = fields.iter().map(|field @ Field { member, visibility, ty, flag, .. }| {
        let split = field.split_type();
        let label = matches!(member, Member::Named(_)).then(|| quote!(#member:));
        match flag {
            Flag::Compose => {
                quote!(#visibility #label <#split as __mangle::Structure>::#kind<'__a>,)
            }
            _ => quote!(#visibility #label &'__a #mutable #ty,),
        }
    });
    let values = fields.iter().map(|field @ Field { member, ty, flag, .. }| match flag {
        Flag::Compose => {
            let split = field.split_type();
            quote!(#member: <#split as __mangle::Structure>::#method(__columns),)
        }
        _ => quote!(#member: &#mutable *__columns.cell::<#ty>(),),
    });
    let marker = quote!(__mangle::PhantomData<(&'__a (), fn() -> #name #arguments)>);
    let (body, marker_name) = match fields.first().map(|field| &field.member) {
        Some(Member::Unnamed(_)) => {
            (quote!((#(#declared)* #marker) #bounds;), Member::from(fields.len()))
        }
        _ => (quote!(#bounds { #(#declared)* __row: #marker }), parse_quote!(__row)),
    };
    let definition = quote! {
        #[doc(hidden)]
        #[allow(dead_code)]
        #visibility struct #view #view_parameters #body
    };
    let items = quote! {
        type #kind<'__a> = #view #view_arguments;

        #[inline]
        unsafe fn #method<'__a>(__columns: &mut __mangle::Columns) -> #view #view_arguments {
            unsafe { #view { #(#values)* #marker_name: __mangle::PhantomData } }
        }
    };
    (definition, items)
}
