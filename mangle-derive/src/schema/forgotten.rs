//! Names the cure for a function that is listed in `systems(..)` without `#[system]`.
//!
//! `#[system]` declares a type with the function's name, and the compiler's own error says only that
//! it expected a type. So each name is looked up again, with a stand-in to fall back on.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{Path, Type};

use super::parse::Schema;
use crate::tokens::spanning;

pub(super) fn check(Schema { name, systems, is_unindented, .. }: &Schema<'_>) -> TokenStream {
    let paths = systems.iter().filter_map(|listed| match &listed.ty {
        Type::Path(path) if path.qself.is_none() => Some(&path.path),
        _ => None,
    });
    let mut names = BTreeSet::new();
    let mut modules = BTreeMap::new();
    for path in paths.filter(|path| path.segments.iter().all(|it| it.arguments.is_none())) {
        let segments: Vec<_> = path.segments.iter().map(|segment| &segment.ident).collect();
        match segments[..] {
            [system] if system != *name => _ = names.insert(system),
            [ref module @ .., system] if !module.is_empty() => {
                modules.entry(module.to_vec()).or_insert((path, BTreeSet::new())).1.insert(system);
            }
            _ => {}
        }
    }
    // A glob import sees the module's items but not a function's, and in a module the names might mean
    // something else. So a schema that may be inside a function isn't checked.
    let here = (*is_unindented && !names.is_empty()).then(|| in_own_module(name, &names));
    let elsewhere = modules.iter().map(|(module, (path, names))| in_module(path, module, names));
    quote!(#here #(#elsewhere)*)
}

fn in_own_module(schema: &Ident, names: &BTreeSet<&Ident>) -> TokenStream {
    let checks = checks(quote!(is_declared), names);
    quote! {
        #[allow(dead_code, non_camel_case_types, unused_imports)]
        const _: () = {
            type #schema = __mangle::Undeclared;
            #(type #names = __mangle::Undeclared;)*
            {
                use self::*;
                if !__mangle::Probe::<#schema>::IS_UNDECLARED {
                    #checks
                }
            }
        };
    }
}

/// `path` is that of one of the systems.
fn in_module(path: &Path, module: &[&Ident], names: &BTreeSet<&Ident>) -> TokenStream {
    let (root, checks) = (&path.leading_colon, checks(quote!(is_visible), names));
    let spelt = quote!(#root #(#module)::*);
    // A system may have its module's name, which its stand-in or the glob would then hide.
    let (alias, module) =
        match ["crate", "self", "super", "$crate"].iter().any(|it| module[0] == it) {
            true => (None, spelt),
            false => (Some(quote!(use #spelt as __module;)), quote!(__module)),
        };
    quote! {
        #[allow(dead_code, non_camel_case_types, unused_imports)]
        const _: () = {
            #alias
            {
                #(type #names = __mangle::Undeclared;)*
                {
                    use #module::*;
                    #checks
                }
            }
        };
    }
}

fn checks(check: TokenStream, names: &BTreeSet<&Ident>) -> TokenStream {
    let checks = names.iter().map(|system| {
        let text = system.unraw().to_string();
        spanning(
            system,
            quote!(__mangle::check::#check(#text, __mangle::Probe::<#system>::IS_UNDECLARED)),
        )
    });
    quote!(#(#checks;)*)
}
