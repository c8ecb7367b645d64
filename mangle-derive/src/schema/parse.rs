//! Reads and checks a schema's lists.

use std::collections::HashSet;

use proc_macro2::Ident;
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::{DeriveInput, Expr, Path, Token, Type, parenthesized, token};

use crate::attributes::{each_word, set_once, unknown};
use crate::condition::Condition;
use crate::errors::Errors;

pub(super) struct Schema<'a> {
    pub(super) name: &'a Ident,
    pub(super) types: Vec<Type>,
    pub(super) systems: Vec<Listed>,
    pub(super) plugins: Vec<Listed>,
    pub(super) events: Vec<Type>,
    pub(super) extras: Vec<Type>,
    pub(super) states: Vec<Type>,
    pub(super) is_plugin: bool,
    pub(super) version: Option<Expr>,
    pub(super) core: Option<Path>,
    /// Whether the declaration starts at the left margin, as one outside any function does.
    pub(super) is_unindented: bool,
}

/// A system or a plugin, with the conditions of the groups around it.
pub(super) struct Listed {
    pub(super) ty: Type,
    pub(super) conditions: Vec<Condition>,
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
        let mut states = Vec::new();
        each_word(&input.attrs, errors, |word, rest| match word.to_string().as_str() {
            "types" => read_types(rest, &mut types),
            "extra" => read_types(rest, &mut extras),
            "states" => read_types(rest, &mut states),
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
                "`types(..)`, `systems(..)`, `extra(..)`, `states(..)`, `events(..)`, `plugins(..)`, `plugin`, `version = ..` or `crate = ..`",
            )),
        });

        types.retain(|ty| !is_misplaced_system(ty, errors));
        plugins.retain(|plugin| !is_misplaced_system(&plugin.ty, errors));
        systems.retain(|system| !is_method(&system.ty, errors));

        remove_repeats(&mut types, errors);
        remove_repeats(&mut extras, errors);
        remove_repeats(&mut states, errors);
        extras.retain(|ty| !is_stack_of_states(ty, errors));
        let start = input.attrs.first().map(|first| first.pound_token.span);
        let is_unindented = start.is_some_and(|start| start.unwrap().column() == 1);
        Some(Self {
            is_unindented,
            name: &input.ident,
            types,
            systems,
            plugins,
            events,
            extras,
            states,
            is_plugin,
            version,
            core,
        })
    }
}

/// Two spellings of one type are left to the compiler.
fn remove_repeats(types: &mut Vec<Type>, errors: &mut Errors) {
    let mut seen = HashSet::new();
    types.retain(|ty| {
        let text = ty.to_token_stream().to_string();
        let first = seen.insert(text.clone());
        if !first {
            errors.at(ty, format!("`{}` is listed twice", text.replace(' ', "")));
        }
        first
    });
}

/// The names in a type's path, if it is only a path.
fn segments(ty: &Type) -> Vec<String> {
    let Type::Path(syn::TypePath { qself: None, path, .. }) = ty else { return Vec::new() };
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}

/// Goes by the case of the name, since the compiler would ask for a derive on the function.
/// `self::name` is a way out for a type in lower case.
fn is_misplaced_system(ty: &Type, errors: &mut Errors) -> bool {
    const PRIMITIVES: [&str; 16] = [
        "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16",
        "u32", "u64", "u128", "usize",
    ];
    let segments = segments(ty);
    let is_system = |name: &&String| {
        !name.contains(char::is_uppercase)
            && name.contains(char::is_lowercase)
            && !PRIMITIVES.contains(&name.as_str())
    };
    let Some(name) = segments.last().filter(is_system).filter(|_| segments[0] != "self") else {
        return false;
    };
    errors.at(ty, format!("`{name}` is named like a system, so list it in `systems(..)`"));
    true
}

/// As plain extra data, a stack would never apply its changes. `self::States` is a way out.
fn is_stack_of_states(ty: &Type, errors: &mut Errors) -> bool {
    let is_stack = ty.to_token_stream().to_string().replace(' ', "").starts_with("States<");
    if is_stack {
        errors.at(ty, "list the enum in `states(..)`, which adds its `States` to the extra data");
    }
    is_stack
}

fn is_method(ty: &Type, errors: &mut Errors) -> bool {
    let is_method = matches!(&segments(ty)[..], [.., owner, name]
        if owner.starts_with(char::is_uppercase) && name.starts_with(char::is_lowercase));
    if is_method {
        errors.at(ty, "a method can't be a system: move it out of its `impl`");
    }
    is_method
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
    syn::custom_keyword!(during);
}

fn read_group(
    input: ParseStream<'_>,
    conditions: &[Condition],
    list: &mut Vec<Listed>,
) -> syn::Result<()> {
    while !input.is_empty() {
        if (input.peek(keyword::when) || input.peek(keyword::during)) && input.peek2(token::Paren) {
            let is_when = input.parse::<Ident>()? == "when";
            let group;
            parenthesized!(group in input);
            let condition =
                if is_when { group.parse()? } else { Condition::InStack(group.parse()?) };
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
