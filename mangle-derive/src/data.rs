//! `#[data]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, DeriveInput, Path, Token};

use crate::attributes::{set_once, unknown, words};
use crate::errors::Errors;
use crate::tokens::{mentions, support};

pub(crate) fn expand(options: TokenStream, item: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let (mut is_alias, mut core) = (is_derived(item, "Alias"), None);
    errors.keep(words(options, |word, rest| match word.to_string().as_str() {
        "alias" => {
            is_alias = true;
            Ok(())
        }
        "crate" => set_once(&mut core, word, rest),
        _ => Err(unknown(word, "`alias` or `crate = ..`")),
    }));
    let derives = derives(item, &[if is_alias { "Alias" } else { "Mangle" }], core.as_ref());
    quote!(#derives #item)
}

/// The attributes that derive `Clone`, serde's traits and `others`, unless the item derives them.
pub(crate) fn derives(item: &DeriveInput, others: &[&str], core: Option<&Path>) -> TokenStream {
    let support = support(core);
    let names = others.iter().chain(&["Clone", "Serialize", "Deserialize"]);
    let names = names.filter(|name| !is_derived(item, name)).map(|name| format_ident!("{name}"));

    let names_crate = |list| lists(item, list).any(|it| mentions(it, &format_ident!("crate")));
    // Only a derive that is listed here declares the attribute in time for it.
    let needs_path = !(is_derived(item, "Serialize") && is_derived(item, "Deserialize"));
    let serde = (needs_path && !names_crate("serde")).then(|| {
        let path = format!("{support}::serde");
        quote!(#[serde(crate = #path)])
    });
    let mangle = core.filter(|_| !names_crate("mangle")).map(|it| quote!(#[mangle(crate = #it)]));
    quote!(#[derive(#(#support::derive::#names),*)] #serde #mangle)
}

fn lists<'a>(item: &'a DeriveInput, name: &str) -> impl Iterator<Item = &'a Attribute> {
    item.attrs.iter().filter(move |attribute| attribute.path().is_ident(name))
}

fn is_derived(item: &DeriveInput, name: &str) -> bool {
    let parse = Punctuated::<Path, Token![,]>::parse_terminated;
    let mut paths = lists(item, "derive").flat_map(|it| it.parse_args_with(parse)).flatten();
    paths.any(|path| path.segments.last().is_some_and(|last| last.ident == name))
}
