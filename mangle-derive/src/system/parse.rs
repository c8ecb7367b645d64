//! Reads and checks a `#[system]` function, and unwraps the aliases in its parameters.

use proc_macro2::{Delimiter, Group, Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{
    FnArg, ItemFn, Pat, PatType, Path, Token, Type, TypeParamBound, WherePredicate, parse_quote,
};

use super::habits;
use super::iteration::avoids_iter_mut;
use super::return_values::uses_return_values;
use crate::attributes::{set_once, unknown, words};
use crate::condition::{Condition, StatePattern};
use crate::errors::Errors;
use crate::tokens::{bare, last_segment, mentions, reference, spanning, support};

pub(super) struct System {
    /// As it will be compiled.
    pub(super) function: ItemFn,
    pub(super) options: Options,
    pub(super) parameters: Vec<Parameter>,
    /// The type of event that it receives.
    pub(super) event: Option<Type>,
    /// The type parameter that stands for whichever schema runs it.
    pub(super) host: Option<Ident>,
}

#[derive(Default)]
pub(super) struct Options {
    pub(super) stage: Option<Path>,
    /// The stages after the first in `stage = A | B`.
    pub(super) more_stages: Vec<Path>,
    pub(super) when: Option<Condition>,
    /// `during`, `on_enter` or `on_exit`, and its states.
    pub(super) state: Option<(Ident, StatePattern)>,
    pub(super) while_paused: Option<Ident>,
    pub(super) optional: bool,
    pub(super) parallel: bool,
    pub(super) core: Option<Path>,
}

impl Options {
    pub(super) fn read(tokens: TokenStream, errors: &mut Errors) -> Self {
        let mut options = Options::default();
        errors.keep(words(tokens, |word, rest| match word.to_string().as_str() {
            "stage" => {
                set_once(&mut options.stage, word, rest)?;
                while rest.parse::<Option<syn::Token![|]>>()?.is_some() {
                    options.more_stages.push(rest.parse()?);
                }
                Ok(())
            }
            "when" => set_once(&mut options.when, word, rest),
            "during" | "on_enter" | "on_exit" => options.read_state(word, rest),
            "while_paused" => {
                options.while_paused = Some(word.clone());
                Ok(())
            }
            "crate" => set_once(&mut options.core, word, rest),
            "optional" => {
                options.optional = true;
                Ok(())
            }
            "parallel" if cfg!(feature = "parallel") => {
                options.parallel = true;
                Ok(())
            }
            "parallel" => Err(syn::Error::new(
                word.span(),
                "this needs the `parallel` feature of `mangle-core`",
            )),
            _ => Err(unknown(
                word,
                "`stage = ..`, `when = ..`, `during = ..`, `on_enter = ..`, `on_exit = ..`, `while_paused`, `optional`, `parallel` or `crate = ..`",
            )),
        }));
        if let Some(stage) = options.stage.take_if(|stage| stage.is_ident("Startup")) {
            errors.at(stage, "the stage that runs once, at the start, is `Init`");
        }
        // The core's `most_steps` has room for this many.
        if let Some(fourth) = options.more_stages.get(2) {
            errors.at(fourth, "a system runs in at most three stages");
        }
        options
    }
}

pub(super) struct Parameter {
    pub(super) name: String,
    /// The type that implements the core's `Parameter`.
    pub(super) ty: TokenStream,
    pub(super) written: Type,
    /// If it is `#[changed]`, the type of its field.
    pub(super) watched: Option<Type>,
    pub(super) is_exhaustive: bool,
    /// If it is an event, or extra data that isn't optional, the type that it refers to.
    pub(super) shared: Option<Type>,
    /// Whether, if it is a parallel system's context, the system may use what it returns.
    pub(super) uses_return_values: bool,
    /// Whether, if it is a query, the system visibly never calls `iter_mut`.
    pub(super) avoids_iter_mut: bool,
}

impl Parameter {
    pub(super) fn is_reference(&self) -> bool {
        reference(&mut self.written.clone()).is_some()
    }
}

impl System {
    /// Whether the parameters need a check of their own, before any schema lists the system. Only a
    /// lender, which is no reference, or a long list can be wrong by itself.
    pub(super) fn may_conflict(&self) -> bool {
        self.parameters.len() > 16 || !self.parameters.iter().all(Parameter::is_reference)
    }

    /// The parameter that is most likely to lack an `#[event]`: the first `&T`, or else `&mut T`.
    pub(super) fn likely_event(&self) -> Option<&Parameter> {
        let unmarked = self.parameters.iter().filter(|it| it.shared.is_none());
        let references = unmarked
            .filter_map(|it| Some((reference(&mut it.written.clone())?.mutability.is_some(), it)));
        references.min_by_key(|&(is_mutable, _)| is_mutable).map(|(_, parameter)| parameter)
    }

    pub(super) fn read(
        mut options: Options,
        mut function: ItemFn,
        errors: &mut Errors,
    ) -> Option<Self> {
        if !(check_qualifiers(&function, errors) & check_habits(&function, errors)) {
            // An empty system takes its place, so that the schema which lists it adds no error.
            let ItemFn { vis, sig: syn::Signature { ident, generics, .. }, .. } = &function;
            let bounds = &generics.where_clause;
            function = parse_quote!(#vis fn #ident #generics() #bounds {});
        }

        let support = support(options.core.as_ref());
        let (mut parameters, mut event) = (Vec::new(), None);
        for argument in &mut function.sig.inputs {
            let FnArg::Typed(argument) = argument else {
                errors.at(argument, "a system has no `self`: make it a free function that takes the fields it needs, as in `fn walk(speed: &Speed)`");
                return None;
            };
            if options.parallel
                && last_segment(&mut argument.ty).is_some_and(|last| last.ident == "Context")
            {
                let context = &argument.ty;
                *argument.ty = parse_quote!(<#context as #support::InParallel>::Context);
            }
            let written = (*argument.ty).clone();
            let source = take_source(argument, errors);
            let ty = read_parameter(argument, source, &support, &mut event, errors);
            let watched = match bare(&mut written.clone()) {
                _ if source != Some("changed") || ty.is_empty() => None,
                Type::Reference(_) if options.parallel => {
                    errors.at(&written, "a parallel system can't have a `#[changed]` parameter");
                    None
                }
                Type::Reference(reference) => Some((*reference.elem).clone()),
                _ => {
                    errors.at(&written, "a `#[changed]` field is taken as `&T` or `&mut T`; to see one come and go, take `&Option<T>`");
                    None
                }
            };
            let (name, is_exhaustive) = (name_of(&argument.pat), source == Some("exhaustive"));
            let shared = match (source, bare(&mut argument.ty)) {
                (Some("extra" | "event"), Type::Reference(to)) if !ty.is_empty() => {
                    Some((*to.elem).clone())
                }
                _ => None,
            };
            let uses_return_values =
                options.parallel && uses_return_values(&argument.pat, &function.block);
            let avoids_iter_mut = avoids_iter_mut(argument, &function.block);
            parameters.push(Parameter {
                name,
                ty,
                written,
                watched,
                is_exhaustive,
                shared,
                uses_return_values,
                avoids_iter_mut,
            });
        }
        if let (Some(stage), Some(_)) = (&options.stage, &event) {
            errors.at(stage, "a receiver runs on its event, so it can't have a `stage`");
        }
        options.apply_state(&support, &mut event, errors);
        if let (true, syn::ReturnType::Type(_, ty)) = (options.parallel, &function.sig.output) {
            errors.at(ty, "a parallel system returns nothing: an error couldn't stop the rows on other threads");
            options.parallel = false;
        }
        let host = find_host(&function.sig.generics);
        Some(Self { function, options, parameters, event, host })
    }
}

fn check_habits(function: &ItemFn, errors: &mut Errors) -> bool {
    let mut is_fine = true;
    for argument in &function.sig.inputs {
        if let FnArg::Typed(argument) = argument
            && let Some(cure) = habits::cure(argument)
        {
            errors.at(&argument.ty, cure);
            is_fine = false;
        }
    }
    is_fine
}

fn check_qualifiers(ItemFn { attrs, sig: signature, .. }: &ItemFn, errors: &mut Errors) -> bool {
    let is_feature = |name: &Ident| name.unraw() == "target_feature";
    if let Some(attribute) =
        attrs.iter().find(|attribute| attribute.path().get_ident().is_some_and(is_feature))
    {
        errors.at(
            attribute,
            "a system can't have `target_feature`; its loop gets AVX2 by itself where there is any",
        );
    } else if let Some(word) = &signature.asyncness {
        errors.at(word, "a system can't be `async`: remove the word, and keep slow work in extra data that each frame polls");
    } else if let syn::Safety::Unsafe(word) = &signature.safety {
        errors
            .at(word, "a system can't be `unsafe`: the registry has no way to keep its conditions");
    } else {
        return true;
    }
    false
}

/// Takes the macro's own attribute off the parameter.
fn take_source(argument: &mut PatType, errors: &mut Errors) -> Option<&'static str> {
    let source_of = |attribute: &syn::Attribute| {
        ["owner", "extra", "event", "changed", "exhaustive"]
            .into_iter()
            .find(|name| attribute.path().is_ident(name))
    };
    let mut marks = argument.attrs.extract_if(.., |attribute| source_of(attribute).is_some());
    let source = marks.next().as_ref().and_then(source_of);
    for second in marks {
        errors.at(
            second,
            "a parameter takes only one of `#[owner]`, `#[extra]`, `#[event]`, `#[changed]` and `#[exhaustive]`",
        );
    }
    source
}

fn read_parameter(
    argument: &mut PatType,
    source: Option<&str>,
    support: &TokenStream,
    event: &mut Option<Type>,
    errors: &mut Errors,
) -> TokenStream {
    let written = argument.ty.clone();
    if source == Some("event") {
        let heard = match bare(&mut argument.ty) {
            Type::Reference(reference) if is_static(reference) => {
                return refuse(errors, &written, NOT_STATIC);
            }
            Type::Reference(reference) if reference.mutability.is_none() => &*reference.elem,
            _ => return refuse(errors, &written, "an event is taken as `&E`"),
        };
        if event.is_some() {
            return refuse(errors, &written, "a receiver takes one event; `&AnyEvent` hears all");
        }
        *event = Some(heard.clone());
        return quote!(__mangle::EventParam<#heard>);
    }
    let Some(reference) = reference(&mut argument.ty) else {
        return match source {
            Some("changed") | None => quote!(#written),
            Some(source) => refuse(
                errors,
                &written,
                format!("an `#[{source}]` parameter is a reference, or an `Option` of one"),
            ),
        };
    };
    // Each use of the type has the same tokens and span, so that its error is reported only once.
    let field = reference.elem.clone();
    let projected = |item| spanning(&written, quote!(<#field as #support::FieldType>::#item));
    let (value, checked) = (projected(quote!(Value)), projected(quote!(Type)));
    *reference.elem = parse_quote!(#value);
    // The group keeps those spans when the whole parameter is given others.
    let (checked, mut parameter) = (Group::new(Delimiter::None, checked), written.clone());
    if let Some(reference) = crate::tokens::reference(&mut parameter) {
        *reference.elem = parse_quote!(#checked);
    }
    if is_static(reference) {
        return refuse(errors, &written, NOT_STATIC);
    }
    match source {
        Some("owner") if reference.mutability.is_some() => refuse(
            errors,
            &written,
            "an `#[owner]` field is read-only, since all the owner's parts share it",
        ),
        Some("owner") => quote!(__mangle::Owner<#parameter>),
        Some("extra") => quote!(__mangle::Extra<#parameter>),
        _ => quote!(#parameter),
    }
}

/// Reports a parameter, and gives a stand-in for it that causes no further error.
fn refuse(errors: &mut Errors, ty: &Type, message: impl std::fmt::Display) -> TokenStream {
    errors.at(ty, message);
    TokenStream::new()
}

const NOT_STATIC: &str = "a system borrows this only for one call, so it can't be `'static`";

fn is_static(reference: &syn::TypeReference) -> bool {
    reference.lifetime.as_ref().is_some_and(|lifetime| lifetime.ident == "static")
}

fn name_of(pattern: &Pat) -> String {
    match pattern {
        Pat::Ident(binding) => binding.ident.unraw().to_string(),
        Pat::Reference(reference) => name_of(&reference.pat),
        _ => "_".to_owned(),
    }
}

/// The type parameter that is bounded by `Schema` or `Stores`.
fn find_host(generics: &syn::Generics) -> Option<Ident> {
    let is_schema = |bounds: &Punctuated<TypeParamBound, Token![+]>| {
        bounds.iter().any(|bound| match bound {
            TypeParamBound::Trait(bound) => bound
                .path
                .segments
                .last()
                .is_some_and(|last| last.ident == "Schema" || last.ident == "Stores"),
            _ => false,
        })
    };
    let predicates = || generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let host = generics.type_params().find(|parameter| {
        is_schema(&parameter.bounds)
            || predicates().any(|predicate| {
                matches!(predicate, WherePredicate::Type(bounded)
                    if mentions(&bounded.bounded_ty, &parameter.ident) && is_schema(&bounded.bounds))
            })
    });
    host.map(|parameter| parameter.ident.clone())
}
