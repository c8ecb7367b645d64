//! Generates a system's type, its description and its loop.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{GenericParam, Generics, ReturnType, parse_quote};

use super::match_arms::separate_arms;
use super::parse::System;
use crate::tokens::{
    check_at, mentions, probed, rename_lifetimes, rewrite, scoped, spanning, support,
    with_parameter,
};

pub(super) fn generate(system: &System) -> TokenStream {
    let function = &system.function;
    let (name, visibility) = (&function.sig.ident, &function.vis);
    let generics = own_generics(system);
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let with_host = with_parameter(&generics, parse_quote!(__Host: __mangle::Schema));
    let with_host = with_host.split_for_impl().0;

    let support = support(system.options.core.as_ref());
    let marker = generics.type_params().map(|parameter| &parameter.ident);
    let marker = (!generics.params.is_empty())
        .then(|| quote!(__types: #support::PhantomData<(#(fn() -> #marker,)*)>));
    // Without it, the copy of the loop for wide vectors might only call the portable function. In a
    // debug build, inlining would recompile every system's loop after an edit to one system.
    let has_inline = function.attrs.iter().any(|attribute| attribute.path().is_ident("inline"));
    let inline = (!has_inline).then(|| {
        quote! {
            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
        }
    });

    let host = quote!(__mangle::GenericHost<__Host>);
    let (accesses, info, run) = (accesses(system, &host), info(system, &host), run(system, &host));
    let with_shared = with_shared(system, &host);
    let check = (generics.params.is_empty() && system.may_conflict()).then(|| {
        let (text, accesses) = (
            name.unraw().to_string(),
            self::accesses(system, &quote!(__mangle::GenericHost<__mangle::NoSchema>)),
        );
        check_at(name, quote!(parameters(#text, #accesses)))
    });
    let items = quote! {
        #[automatically_derived]
        unsafe impl #with_host __mangle::Kernel<__Host> for #name #arguments #bounds {
            const INFO: &'static __mangle::SystemInfo = &__mangle::SystemInfo { parameters: #accesses, #info };

            #[inline(always)]
            #[deny(unsafe_op_in_unsafe_fn)]
            unsafe fn run<const __DENSE: __mangle::bool>(__batch: &__mangle::Batch<'_>) -> __mangle::SystemResult {
                #run
            }

            #with_shared
        }
        #check
    };
    let items = scoped("system", name, system.options.core.as_ref(), items);
    let function = match mentions(&function.block, &format_ident!("match")) {
        true => separate_arms(function.to_token_stream(), &support),
        false => function.to_token_stream(),
    };
    quote! {
        #inline
        #[allow(clippy::too_many_arguments, clippy::type_complexity)]
        #function

        #[doc(hidden)]
        #[allow(non_camel_case_types, dead_code)]
        #visibility struct #name #parameters #bounds { #marker }

        #items
    }
}

/// The generics that a schema fills in when it lists the system: neither lifetimes nor the host.
fn own_generics(System { function, host, .. }: &System) -> Generics {
    let mut generics = function.sig.generics.clone();
    let lifetimes: Vec<_> =
        generics.lifetimes().map(|declared| declared.lifetime.ident.clone()).collect();
    let is_foreign =
        |tokens: &dyn ToTokens| host.iter().chain(&lifetimes).any(|name| mentions(tokens, name));
    let kept = generics.params.iter().filter(|parameter| match parameter {
        GenericParam::Type(parameter) => Some(&parameter.ident) != host.as_ref(),
        GenericParam::Const(_) => true,
        GenericParam::Lifetime(_) => false,
    });
    generics.params = kept.cloned().collect();
    if let Some(clause) = &mut generics.where_clause {
        clause.predicates =
            clause.predicates.iter().filter(|bound| !is_foreign(bound)).cloned().collect();
    }
    generics.type_params_mut().for_each(|parameter| parameter.bounds.push(parse_quote!('static)));
    generics
}

/// Tokens from the function's signature, as they are written outside it.
fn outside(system: &System, tokens: impl ToTokens, host: &TokenStream) -> TokenStream {
    let tokens = rename_lifetimes(tokens, &system.function.sig.generics, "_");
    rewrite(tokens, &|ident: &Ident, is_lifetime| {
        (!is_lifetime && Some(ident) == system.host.as_ref()).then(|| host.clone())
    })
}

/// For each parameter, the path to an item of the core's trait, unless a parameter was refused.
fn parameters(system: &System, host: &TokenStream, item: TokenStream) -> Option<Vec<TokenStream>> {
    let each = system.parameters.iter().map(|parameter| {
        let ty = outside(system, &parameter.ty, host);
        let implementor = quote!(<#ty as __mangle::Parameter>);
        // If a whole path has the span of a by-value type, the compiler drops the trait's own label.
        let path = match parameter.is_reference() {
            true => spanning(&parameter.written, quote!(#implementor::#item)),
            false => spanning(&parameter.written, implementor)
                .into_iter()
                .chain(quote!(::#item))
                .collect(),
        };
        (!ty.is_empty()).then_some(path)
    });
    each.collect()
}

fn accesses(system: &System, host: &TokenStream) -> TokenStream {
    let names = system.parameters.iter().map(|parameter| &parameter.name);
    let parameters = parameters(system, host, quote!(ACCESS)).unwrap_or_default();
    let marks = system.parameters.iter().map(|parameter| {
        let exhaustive = parameter.is_exhaustive.then(|| quote!(.exhaustive()));
        let returns = parameter.uses_return_values.then(|| quote!(.using_return_values()));
        let iteration = parameter.avoids_iter_mut.then(|| quote!(.avoiding_iter_mut()));
        quote!(#exhaustive #returns #iteration)
    });
    quote!(&[#(#parameters.named(#names) #marks),*])
}

fn info(system: &System, host: &TokenStream) -> TokenStream {
    let System { function, options, event, .. } = system;
    let (name, optional) = (function.sig.ident.unraw().to_string(), options.optional);
    let heard = event.as_ref().map_or(quote!(__mangle::None), |event| {
        let event = outside(system, event, host);
        let probed = probed(&event);
        quote!(__mangle::Some(&__mangle::vtable!(#event, #probed: share = SHARE)))
    });
    let watched = watched(system, host).into_iter().map(|(entry, field)| {
        let value = spanning(&field, quote!(<#field as __mangle::Identity>::Value));
        let probed = probed(quote!(<#field as __mangle::Identity>::Probed));
        quote!(__mangle::Watched::new::<Self, #value>(#entry, __mangle::vtable!(#value, #probed:)))
    });
    let stage_of = |path: &syn::Path| match path.get_ident() {
        Some(variant) => quote!(__mangle::Stage::#variant),
        None => quote!(#path),
    };
    let more_stages = options.more_stages.iter().map(stage_of);
    let (stage, event) = match (event, &options.stage) {
        (Some(event), _) => {
            let event = outside(system, event, host);
            (quote!(__mangle::None), quote!(__mangle::Some(__mangle::TypeId::of::<#event>())))
        }
        (None, stage) => {
            let stage = stage.as_ref().map_or(quote!(__mangle::Stage::Update), stage_of);
            (quote!(__mangle::Some(#stage)), quote!(__mangle::None))
        }
    };
    let [when, state] = [options.when.clone(), options.state_condition()]
        .map(|test| test.map_or(quote!(__mangle::None), |test| quote!(__mangle::Some(#test))));
    let while_paused = options.while_paused.is_some();
    let fallible = match &function.sig.output {
        ReturnType::Default => quote!(false),
        ReturnType::Type(_, ty) => {
            let ty = outside(system, ty, host);
            quote!(<#ty as __mangle::SystemOutput>::FALLIBLE)
        }
    };
    let types = system.parameters.iter().map(|parameter| outside(system, &parameter.ty, host));
    let threaded = types.filter(|ty| !ty.is_empty()).map(|ty| quote!(__mangle::threaded::<#ty>()));
    let parallel = if options.parallel { quote!(true #(& #threaded)*) } else { quote!(false) };
    let type_name = match own_generics(system).params.is_empty() {
        true => quote!(__mangle::None),
        false => quote!(__mangle::Some(__mangle::type_name::<Self>)),
    };
    quote! {
        name: #name, type_name: #type_name, stage: #stage, event: #event, when: #when,
        state: #state, while_paused: #while_paused,
        more_stages: 0 #(| 1 << #more_stages as __mangle::usize)*,
        optional: #optional, fallible: #fallible, parallel: #parallel,
        watched: &[#(#watched),*], event_vtable: #heard,
    }
}

/// Names the types of the first four parameters that all rows share, if there are any.
fn with_shared(system: &System, host: &TokenStream) -> Option<TokenStream> {
    let shared = system.parameters.iter().enumerate().filter_map(|(entry, parameter)| {
        let target = outside(system, parameter.shared.as_ref()?, host);
        Some(quote!(__mangle::Shared<#target, #entry>))
    });
    let mut shared = shared.peekable();
    shared.peek()?;
    let shared = shared.chain(std::iter::repeat(quote!(()))).take(4);
    Some(quote! {
        #[inline(always)]
        #[deny(unsafe_op_in_unsafe_fn)]
        unsafe fn with_shared<__L: __mangle::WithShared>(__block: &__mangle::Block<'_>) {
            unsafe { __L::run::<#(#shared),*>(__block) }
        }
    })
}

/// The place of each `#[changed]` parameter, and the type of its field.
fn watched(system: &System, host: &TokenStream) -> Vec<(usize, TokenStream)> {
    let each = system.parameters.iter().enumerate();
    each.filter_map(|(entry, it)| Some((entry, outside(system, it.watched.as_ref()?, host))))
        .collect()
}

/// The loop. Every argument borrows `__batch`, so a system that asks for `&'static mut` is refused.
fn run(system: &System, host: &TokenStream) -> TokenStream {
    let methods = [quote!(fetch), quote!(admits), quote!(get)];
    let [Some(fetch), Some(admits), Some(get)] =
        methods.map(|method| parameters(system, host, quote!(#method::<__DENSE>)))
    else {
        return quote!(__mangle::Ok(()));
    };
    let signature = &system.function.sig;
    let name = &signature.ident;
    let generics = signature.generics.params.iter().filter_map(|parameter| match parameter {
        GenericParam::Type(syn::TypeParam { ident, .. })
        | GenericParam::Const(syn::ConstParam { ident, .. }) => Some(outside(system, ident, host)),
        GenericParam::Lifetime(_) => None,
    });
    let entries = 0..get.len();
    let fetches: Vec<_> = entries.clone().map(|entry| format_ident!("__fetch{entry}")).collect();
    let values: Vec<_> = entries.clone().map(|entry| format_ident!("__value{entry}")).collect();
    // The call repeats a parameter's error, and a repeat at the same span isn't shown.
    let mut call = quote!(#name::<#(#generics),*>(#(#values),*));
    if let Some(likely_event) = system.likely_event() {
        call = spanning(&likely_event.written, call);
    }
    let call = match &signature.output {
        ReturnType::Default => quote!(#call;),
        ReturnType::Type(_, ty) => {
            let check = quote_spanned!(ty.span()=> into_system_result);
            quote!(use __mangle::IntoSystemResult as _; __mangle::ReturnValue(#call).#check()?;)
        }
    };
    let gets: Vec<_> = (system.parameters.iter().zip(get).zip(&fetches))
        .map(|((parameter, get), fetch)| {
            let get = quote!(#get(__batch, &#fetch, __index));
            if parameter.is_reference() { spanning(&parameter.written, get) } else { get }
        })
        .collect();
    let call = quote! {
        #(let #values = unsafe { #gets };)*
        #call
    };
    let (places, types): (Vec<_>, Vec<_>) = watched(system, host).into_iter().unzip();
    let seen: Vec<_> = places.iter().map(|entry| format_ident!("__seen{entry}")).collect();
    let fields = places.iter().map(|&entry| &gets[entry]);
    let fields: Vec<_> = fields.map(|get| quote!(&*unsafe { #get })).collect();
    let branches = match places.is_empty() {
        true => quote!({ #call }),
        // The copy is taken afterwards, so that the system's own writes don't count.
        false => quote! {
            {
                #[allow(unused_imports)]
                use __mangle::Unwatchable as _;
                if #(#seen.differs(__index, #fields))||* {
                    { #call }
                    #(#seen.remember(__index, #fields);)*
                }
            } else {
                #(#seen.forget(__index);)*
            }
        },
    };
    quote! {
        #(let #fetches = unsafe { #fetch(__batch, #entries) };)*
        #(let mut #seen = __mangle::ChangeTracker::<<#types as __mangle::Identity>::Value>::of::<Self>(__batch, #places);)*
        let (mut __index, __end) = (__batch.start, __batch.end);
        while __index < __end {
            if true #(&& unsafe { #admits(__batch, &#fetches, __index) })* #branches
            __index += 1;
        }
        __mangle::Ok(())
    }
}
