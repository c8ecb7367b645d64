//! Reads and checks a type that derives `Mangle`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{
    Data, DeriveInput, Fields, Generics, Member, Path, Token, Type, Visibility, parse_quote,
};

use crate::attributes::{each_word, repr, set_once, unknown};
use crate::errors::Errors;
use crate::tokens::{mentions, rewrite, with_identity};

pub(super) struct Structure<'a> {
    pub(super) name: &'a Ident,
    pub(super) visibility: &'a Visibility,
    /// With the bounds that the generated items need.
    pub(super) generics: Generics,
    pub(super) core: Option<Path>,
    pub(super) is_transient: bool,
    pub(super) body: Body<'a>,
}

pub(super) enum Body<'a> {
    /// A leaf, or a marker.
    Opaque,
    Struct(Vec<Field<'a>>),
    /// Only the variants that have fields.
    Enum(Vec<(&'a Ident, Vec<Field<'a>>)>),
}

pub(super) struct Field<'a> {
    pub(super) member: Member,
    pub(super) visibility: &'a Visibility,
    /// With `Self` spelt out, since the type is also used inside other items.
    pub(super) ty: TokenStream,
    pub(super) flag: Flag,
    /// Whether the type names a parameter of the structure.
    pub(super) is_generic: bool,
}

impl Field<'_> {
    /// The type that a composed field is split as.
    pub(super) fn split_type(&self) -> TokenStream {
        let ty = &self.ty;
        match self.is_generic {
            true => ty.clone(),
            false => {
                quote!(<__mangle::Composed<#ty, { __mangle::Probe::<#ty>::IS_SPLIT }> as __mangle::OrNothing>::Split)
            }
        }
    }
}

pub(super) enum Flag {
    Own,
    Compose,
    Leaf,
    Alias(Box<Type>),
}

impl<'a> Structure<'a> {
    pub(super) fn read(input: &'a DeriveInput, errors: &mut Errors) -> Option<Self> {
        let (mut leaf, mut is_transient, mut core) = (false, false, None);
        each_word(&input.attrs, errors, |word, rest| match word.to_string().as_str() {
            "leaf" => {
                leaf = true;
                Ok(())
            }
            "transient" => {
                is_transient = true;
                Ok(())
            }
            "crate" => set_once(&mut core, word, rest),
            _ => Err(unknown(word, "`leaf`, `transient` or `crate = ..` on a type")),
        });
        if let Some(lifetime) = input.generics.lifetimes().next() {
            errors.at(
                lifetime,
                "a type that derives `Mangle` must be `'static`, so it can't have a lifetime",
            );
            return None;
        }
        if let Some(packed) = repr(&input.attrs, "packed").filter(|_| !leaf) {
            errors.at(
                packed,
                "systems can't borrow the fields of a packed struct: mark it `#[mangle(leaf)]`",
            );
            leaf = true;
        }

        let name = &input.ident;
        let arguments = input.generics.split_for_impl().1;
        let turbofish = arguments.as_turbofish();
        let spell_self = |ident: &Ident, _| (ident == "Self").then(|| quote!(#name #turbofish));
        let mut read = |fields| read_fields(fields, &input.generics, leaf, &spell_self, errors);
        let body = match &input.data {
            Data::Struct(data) if matches!(data.fields, Fields::Unit) => Body::Opaque,
            Data::Struct(data) => Body::Struct(read(&data.fields)),
            Data::Enum(data) => {
                let variants = data.variants.iter().filter(|variant| !variant.fields.is_empty());
                let variants: Vec<_> =
                    variants.map(|variant| (&variant.ident, read(&variant.fields))).collect();
                let flags = data.variants.iter().flat_map(|variant| &variant.attrs);
                for flag in flags.filter(|attribute| attribute.path().is_ident("mangle")) {
                    errors.at(flag, "a flag goes on a variant's field, not on the variant");
                }
                if variants.is_empty() { Body::Opaque } else { Body::Enum(variants) }
            }
            Data::Union(_) if leaf => Body::Opaque,
            Data::Union(data) => {
                errors.at(data.union_token, "a union can't be entered: mark it `#[mangle(leaf)]`");
                Body::Opaque
            }
        };
        let body = if leaf { Body::Opaque } else { body };

        let mut generics = with_identity(&input.generics);
        let clause = rewrite(generics.make_where_clause(), &spell_self);
        generics.where_clause = syn::parse2(clause).ok();
        for Field { ty, flag, is_generic, .. } in body.fields() {
            if *is_generic && matches!(flag, Flag::Compose) {
                generics.make_where_clause().predicates.push(parse_quote!(#ty: __mangle::Split));
            }
        }
        Some(Self { name, visibility: &input.vis, generics, core, is_transient, body })
    }
}

impl<'a> Body<'a> {
    pub(super) fn fields(&self) -> Vec<&Field<'a>> {
        match self {
            Self::Opaque => Vec::new(),
            Self::Struct(fields) => fields.iter().collect(),
            Self::Enum(variants) => variants.iter().flat_map(|(_, fields)| fields).collect(),
        }
    }
}

fn read_fields<'a>(
    fields: &'a Fields,
    generics: &Generics,
    in_leaf: bool,
    spell_self: &impl Fn(&Ident, bool) -> Option<TokenStream>,
    errors: &mut Errors,
) -> Vec<Field<'a>> {
    let read = |(field, member): (&'a syn::Field, Member)| {
        let ty = rewrite(field.ty.to_token_stream(), spell_self);
        let types = generics.type_params().map(|parameter| &parameter.ident);
        let is_generic = types
            .chain(generics.const_params().map(|parameter| &parameter.ident))
            .any(|name| mentions(&ty, name));
        Field {
            member,
            visibility: &field.vis,
            ty,
            flag: read_flag(field, in_leaf, errors),
            is_generic,
        }
    };
    fields.iter().zip(fields.members()).map(read).collect()
}

fn read_flag(field: &syn::Field, in_leaf: bool, errors: &mut Errors) -> Flag {
    let mut first: Option<(Ident, Flag)> = None;
    each_word(&field.attrs, errors, |word, rest| {
        let flag = match word.to_string().as_str() {
            "own" => Flag::Own,
            "compose" => Flag::Compose,
            "leaf" => Flag::Leaf,
            "alias" => rest.parse::<Token![=]>().and_then(|_| rest.parse()).map(Flag::Alias)?,
            _ => return Err(unknown(word, "`own`, `compose`, `leaf` or `alias = ..` on a field")),
        };
        let message = match &first {
            _ if in_leaf => {
                format!("`{word}` has no effect here: the fields of a `leaf` type are never seen")
            }
            Some((earlier, _)) => {
                format!("a field takes one flag, and this has both `{earlier}` and `{word}`")
            }
            None => {
                first = Some((word.clone(), flag));
                return Ok(());
            }
        };
        Err(syn::Error::new(word.span(), message))
    });
    first.map_or(Flag::Own, |(_, flag)| flag)
}
