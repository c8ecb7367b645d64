//! Reads and checks a schema's lists.

use std::collections::HashSet;

use proc_macro2::Ident;
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::{DeriveInput, Expr, Path, Token, Type, parenthesized, token};

use crate::attributes::{each_word, set_once, unknown};
use crate::errors::Errors;

pub(super) struct Schema<'a> {
    pub(super) name: &'a Ident,
    pub(super) types: Vec<Type>,
    pub(super) systems: Vec<Listed>,
    pub(super) plugins: Vec<Listed>,
    pub(super) events: Vec<Type>,
    pub(super) extra: Option<Type>,
    pub(super) is_plugin: bool,
    pub(super) version: Option<Expr>,
    pub(super) core: Option<Path>,
    /// Whether the declaration starts at the left margin, as one outside any function does.
    pub(super) is_unindented: bool,
}

/// A system or a plugin, with the conditions of the groups around it.
pub(super) struct Listed {
    pub(super) ty: Type,
    pub(super) conditions: Vec<Expr>,
}

impl<'a> Schema<'a> {
    pub(super) fn read(input: &'a DeriveInput, errors: &mut Errors) -> Option<Self> {
        if !input.generics.params.is_empty() {
            errors.at(&input.generics, "a schema can't be generic; its types and systems can");
            return None;
        }
        let (mut types, mut extras, mut systems, mut plugins) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let (mut events, mut is_plugin, mut version, mut core) = (Vec::new(), false, None, None);
        each_word(&input.attrs, errors, |word, rest| match word.to_string().as_str() {
            "types" => read_types(rest, &mut types),
            "extra" => read_types(rest, &mut extras),
            "events" => read_types(rest, &mut events),
            "systems" => read_list(rest, &mut systems),
            "plugins" => read_list(rest, &mut plugins),
            "version" => set_once(&mut version, word, rest),
            "crate" => set_once(&mut core, word, rest),
            "plugin" if !rest.peek(token::Paren) => {
                is_plugin = true;
                Ok(())
            }
            _ => Err(unknown(
                word,
                "`types(..)`, `systems(..)`, `extra(..)`, `events(..)`, `plugins(..)`, `plugin`, `version = ..` or `crate = ..`",
            )),
        });

        // Two spellings of one type are left to the compiler.
        let mut seen = HashSet::new();
        types.retain(|ty| {
            let text = ty.to_token_stream().to_string();
            let first = seen.insert(text.clone());
            if !first {
                errors.at(ty, format!("`{}` is listed twice", text.replace(' ', "")));
            }
            first
        });
        if let Some(second) = extras.get(1) {
            errors.at(second, "a schema has one `extra` struct: give this one a schema of its own, and list that in `plugins(..)`");
        }
        let start = input.attrs.first().map(|first| first.pound_token.span);
        let is_unindented = start.is_some_and(|start| start.unwrap().column() == 1);
        Some(Self {
            is_unindented,
            name: &input.ident,
            types,
            systems,
            plugins,
            events,
            extra: extras.into_iter().next(),
            is_plugin,
            version,
            core,
        })
    }
}

fn read_types(input: ParseStream<'_>, types: &mut Vec<Type>) -> syn::Result<()> {
    let inside;
    parenthesized!(inside in input);
    types.extend(inside.parse_terminated(Type::parse, Token![,])?);
    Ok(())
}

fn read_list(input: ParseStream<'_>, list: &mut Vec<Listed>) -> syn::Result<()> {
    let inside;
    parenthesized!(inside in input);
    read_group(&inside, &[], list)
}

mod keyword {
    syn::custom_keyword!(when);
}

fn read_group(
    input: ParseStream<'_>,
    conditions: &[Expr],
    list: &mut Vec<Listed>,
) -> syn::Result<()> {
    while !input.is_empty() {
        if input.peek(keyword::when) && input.peek2(token::Paren) {
            input.parse::<keyword::when>()?;
            let group;
            parenthesized!(group in input);
            let condition = group.parse()?;
            if group.parse::<Option<Token![=>]>>()?.is_none() {
                return Err(group.error("expected `=>`, as in `when(playing => steer, shoot)`"));
            }
            read_group(&group, &[conditions, &[condition]].concat(), list)?;
        } else {
            list.push(Listed { ty: input.parse()?, conditions: conditions.to_vec() });
        }
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(())
}
