//! Names the cure for a function that is listed in `systems(..)` without `#[system]`.
//!
//! `#[system]` declares a type with the function's name, and the compiler's own error says only that
//! it expected a type. So each name is looked up again, with a stand-in to fall back on.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;
use syn::Type;
use syn::ext::IdentExt;

use super::parse::Schema;
use crate::tokens::spanning;

pub(super) fn check(
    Schema { name, systems, is_unindented, .. }: &Schema<'_>,
) -> Option<TokenStream> {
    let names = systems.iter().filter_map(|listed| match &listed.ty {
        Type::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    });
    let names: BTreeSet<_> = names.filter(|system| system != name).collect();
    let checks = names.iter().map(|system| {
        let text = system.unraw().to_string();
        spanning(
            system,
            quote!(__mangle::check::is_declared(#text, __mangle::Probe::<#system>::IS_UNDECLARED)),
        )
    });
    // A glob import sees the module's items but not a function's, and in a module the names might mean
    // something else. So a schema that may be inside a function isn't checked.
    (*is_unindented && !names.is_empty()).then(|| {
        quote! {
            #[allow(dead_code, non_camel_case_types, unused_imports)]
            const _: () = {
                type #name = __mangle::Undeclared;
                #(type #names = __mangle::Undeclared;)*
                {
                    use self::*;
                    if !__mangle::Probe::<#name>::IS_UNDECLARED {
                        #(#checks;)*
                    }
                }
            };
        }
    })
}
