//! Pieces of output that several macros need.

use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{GenericParam, Generics, Member, Path, PathArguments, Type, parse_quote};

/// The path of the core's support module.
pub(crate) fn support(given: Option<&Path>) -> TokenStream {
    let core = core_path(given);
    quote!(#core::__private)
}

/// The path in `crate = ..`, or else the name that the manifest gives the dependency.
pub(crate) fn core_path(given: Option<&Path>) -> TokenStream {
    if let Some(path) = given {
        return quote!(#path);
    }
    let name = match crate_name("mangle-core") {
        Ok(FoundCrate::Name(name)) => name,
        Ok(FoundCrate::Itself) | Err(_) => "mangle_core".to_owned(),
    };
    let name = Ident::new(&name, Span::call_site());
    quote!(::#name)
}

/// Hides the items that a macro makes for `name` from the user's module. Inside, the support module
/// is `__mangle`.
///
/// The compiler tells the `const _`s of a module apart by counting them. With those, a new system
/// would rename the items of every later system and derive, and all would be compiled again.
pub(crate) fn scoped(
    macro_name: &str,
    name: &Ident,
    given: Option<&Path>,
    items: TokenStream,
) -> TokenStream {
    let support = support(given);
    let scope = format_ident!("__mangle_{macro_name}_{}", name.unraw(), span = Span::call_site());
    quote! {
        #[doc(hidden)]
        #[allow(non_local_definitions)]
        const #scope: () = { use #support as __mangle; #items };
    }
}

/// A constant that calls one of the core's checks, and reports its failure at the user's tokens.
pub(crate) fn check_at(tokens: impl ToTokens, call: TokenStream) -> TokenStream {
    let call = spanning(tokens, quote!(__mangle::check::#call));
    quote!(const _: () = #call;)
}

/// Generated code that the compiler takes to stand where the user's tokens do, so that errors in it
/// are shown there, and those that repeat are shown once. It must not contain `unsafe`.
pub(crate) fn spanning(tokens: impl ToTokens, code: TokenStream) -> TokenStream {
    let mut spans = tokens.into_token_stream().into_iter().map(|token| token.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    let last = spans.last().unwrap_or(first);
    // A span runs from the first token to the last.
    let mut code: Vec<_> = code.into_iter().collect();
    code.iter_mut().for_each(|token| token.set_span(first));
    code.last_mut().into_iter().for_each(|token| token.set_span(last));
    code.into_iter().collect()
}

/// An expression for the `TypeInfo` of `Self`, whose generics are given.
pub(crate) fn type_info(
    name: &Ident,
    generics: &Generics,
    this: TokenStream,
    value: TokenStream,
) -> TokenStream {
    let name = name.unraw().to_string();
    let arguments = generics.params.iter().filter_map(|parameter| match parameter {
        GenericParam::Type(syn::TypeParam { ident, .. }) => {
            Some(quote!(__mangle::Argument::Type(<#ident as __mangle::Identity>::TYPE_INFO)))
        }
        GenericParam::Const(syn::ConstParam { ident, .. }) => {
            Some(quote!(__mangle::Argument::Value(#ident as __mangle::i128)))
        }
        GenericParam::Lifetime(_) => None,
    });
    // The version tells apart two copies of one crate, and the column a type from its namesake in an
    // inner block. Inside a macro, `line!()` is the line of the macro's call, and so tells apart the
    // types of two calls. Only the difference counts, or an edit above a type would rebuild its users.
    let line = Span::call_site().unwrap().line() as u32;
    let version = std::env::var("CARGO_PKG_VERSION").unwrap_or_default();
    let origin = quote! {
        __mangle::concat!(#version, __mangle::module_path!(), "::", __mangle::column!())
    };
    quote! {
        &__mangle::TypeInfo::new::<#this, #value>(#name, #origin, &[#(#arguments),*])
            .distinguished_by(__mangle::line!().wrapping_sub(#line))
    }
}

/// The type to ask about serde's traits in place of this one. The compiler ignores lifetimes when it
/// answers, so it would say that `&'static str` can be deserialised, and then refuse to do it.
pub(crate) fn probed(ty: impl ToTokens) -> TokenStream {
    let ty = ty.into_token_stream();
    if ty.to_string().contains('&') { quote!(__mangle::NoSerde) } else { ty }
}

/// The generics, with every type parameter required to have an identity.
pub(crate) fn with_identity(generics: &Generics) -> Generics {
    let mut bounded = generics.clone();
    for syn::TypeParam { ident, .. } in generics.type_params() {
        bounded.make_where_clause().predicates.push(parse_quote!(#ident: __mangle::Identity));
    }
    bounded
}

/// The generics with one more parameter in front.
pub(crate) fn with_parameter(generics: &Generics, parameter: GenericParam) -> Generics {
    let mut more = generics.clone();
    more.params.insert(0, parameter);
    more
}

/// A field's name as users see it.
pub(crate) fn member_name(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

/// Rewrites identifiers at any depth. `rewrite` is also told whether one names a lifetime.
pub(crate) fn rewrite(
    tokens: impl ToTokens,
    rewrite_one: &impl Fn(&Ident, bool) -> Option<TokenStream>,
) -> TokenStream {
    let mut after_quote = false;
    let rewritten = tokens.into_token_stream().into_iter().map(|token| {
        let is_lifetime = after_quote;
        after_quote = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '\'');
        match token {
            TokenTree::Group(group) => {
                let mut inner = Group::new(group.delimiter(), rewrite(group.stream(), rewrite_one));
                inner.set_span(group.span());
                inner.into_token_stream()
            }
            TokenTree::Ident(ident) => {
                rewrite_one(&ident, is_lifetime).unwrap_or_else(|| ident.into_token_stream())
            }
            other => other.into_token_stream(),
        }
    });
    rewritten.collect()
}

/// Gives the tokens every lifetime of the generics under another name, such as `_` or `static`.
pub(crate) fn rename_lifetimes(
    tokens: impl ToTokens,
    generics: &Generics,
    name: &str,
) -> TokenStream {
    rewrite(tokens, &|ident, is_lifetime| {
        let declared =
            is_lifetime && generics.lifetimes().any(|declared| declared.lifetime.ident == *ident);
        declared.then(|| Ident::new(name, ident.span()).into_token_stream())
    })
}

pub(crate) fn mentions(tokens: impl ToTokens, name: &Ident) -> bool {
    tokens.into_token_stream().into_iter().any(|token| match token {
        TokenTree::Group(group) => mentions(group.stream(), name),
        TokenTree::Ident(ident) => ident == *name,
        _ => false,
    })
}

pub(crate) fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

/// The type inside any parentheses, including the invisible ones around a macro's `$ty`.
pub(crate) fn bare(ty: &mut Type) -> &mut Type {
    match ty {
        Type::Group(group) => bare(&mut group.elem),
        Type::Paren(parenthesised) => bare(&mut parenthesised.elem),
        other => other,
    }
}

/// The last segment of a type's path.
pub(crate) fn last_segment(ty: &mut Type) -> Option<&mut syn::PathSegment> {
    match bare(ty) {
        Type::Path(path) if path.qself.is_none() => path.path.segments.last_mut(),
        _ => None,
    }
}

/// The `T` of a type that is spelt `Option<T>`.
pub(crate) fn option_payload(ty: &mut Type) -> Option<&mut Type> {
    let segment = last_segment(ty).filter(|segment| segment.ident == "Option")?;
    let PathArguments::AngleBracketed(arguments) = &mut segment.arguments else { return None };
    match arguments.args.first_mut()? {
        syn::GenericArgument::Type(payload) => Some(payload),
        _ => None,
    }
}

/// The reference in `&T`, `&mut T`, or an `Option` of either.
pub(crate) fn reference(ty: &mut Type) -> Option<&mut syn::TypeReference> {
    let ty = if option_payload(ty).is_some() { option_payload(ty)? } else { ty };
    match bare(ty) {
        Type::Reference(reference) => Some(reference),
        _ => None,
    }
}

/// A call that records in a `TypeInfo` the traits of `Self`, whose fields have these types.
pub(crate) fn with_traits(fields: &[TokenStream]) -> TokenStream {
    let fields = quote!(__mangle::Probe::<(#(#fields,)*)>);
    let names_lock = names_lock(fields.clone());
    quote! {
        .with_traits({
            #[allow(unused_imports)]
            use __mangle::ProbeFallback as _;
            __mangle::Traits {
                is_copy: #fields::IS_COPY,
                is_clone: #fields::IS_CLONE,
                is_sync: __mangle::Probe::<Self>::IS_SYNC,
                names_lock: #names_lock,
                provision: __mangle::Probe::<Self>::PROVISION,
                needs_system: __mangle::Probe::<Self>::NEEDS_SYSTEM,
            }
        })
    }
}

/// No trait tells a type that threads can write through a shared reference, so this goes by name.
fn names_lock(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => names_lock(group.stream()),
        TokenTree::Ident(name) => {
            let name = name.to_string();
            let is_atomic = name.strip_prefix("Atomic").is_some_and(|kind| {
                ["Bool", "Cell", "Isize", "Ptr", "Usize"].contains(&kind)
                    || kind.ends_with(|last: char| last.is_ascii_digit())
            });
            is_atomic || ["Mutex", "RwLock", "Sender", "SyncSender"].contains(&name.as_str())
        }
        _ => false,
    })
}
