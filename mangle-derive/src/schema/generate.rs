//! Generates a schema's lists as data, and a check for each thing in them.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Generics;
use syn::spanned::Spanned;

use super::forgotten;
use super::parse::{Listed, Schema};
use crate::tokens::{check_at, probed, spanning, type_info};

pub(super) fn generate(schema: &Schema<'_>) -> TokenStream {
    let Schema {
        name, types, systems, plugins, events, extras, states, is_plugin, version, ..
    } = schema;
    let type_info = type_info(name, &Generics::default(), quote!(#name), quote!(#name));
    let plugin_types: Vec<_> = plugins.iter().map(|plugin| &plugin.ty).collect();
    let plugin_parts = |part: TokenStream| {
        plugin_types.iter().map(move |ty| spanning(ty, quote!(<#ty as __mangle::Schema>::#part)))
    };
    let (declarations, stored) = (plugin_parts(quote!(DECLARATION)), plugin_parts(quote!(Stored)));
    let system_count = systems.len() + states.len();
    let first_extra = extras.first().map_or(quote!(()), |ty| quote!(#ty));
    let stacks = states.iter().map(|ty| quote_spanned!(ty.span()=> __mangle::States<#ty>));
    let extras: Vec<_> = extras.iter().map(|ty| quote!(#ty)).chain(stacks).collect();
    let extra_types = extras.iter().map(|ty| {
        let probed = probed(ty);
        quote!(__mangle::ExtraType::new::<#ty>(
            __mangle::Probe::<#ty>::DEFAULT,
            __mangle::vtable!(#ty, #probed: default = DEFAULT, clone = CLONE),
        ))
    });
    let version = version.as_ref().map_or(quote!(__mangle::None), |it| quote!(__mangle::Some(#it)));
    let probed_events = events.iter().map(probed);
    let (probed, forgotten) = (types.iter().map(probed), forgotten::check(schema));
    let (system_list, stores, checks) = (system_list(schema), stores(schema), checks(schema));
    quote! {
        use __mangle::ProbeFallback as _;

        // Statics, since the compiler checks and hashes all that a constant points at, for each constant.
        static __DECLARATION: __mangle::Declaration = __mangle::Declaration {
            ty: #type_info,
            tables: &[#(__mangle::TableType::of::<#types>(__mangle::vtable!(
                #types, #probed: default = DEFAULT, clone_cells = CLONE_CELLS, copy_cells = COPY_CELLS
            ))),*],
            extras: &[#(#extra_types),*],
            events: &[#((
                __mangle::TypeId::of::<#events>(),
                __mangle::vtable!(#events, #probed_events: share = SHARE),
            )),*],
            plugins: &[#(#declarations),*],
            systems: &__SYSTEM_COUNT,
            is_plugin: #is_plugin,
            version: #version,
        };
        static __SYSTEM_COUNT: __mangle::usize = #system_count;
        const __COUNTS: __mangle::Counts = __mangle::Counts::of(&__DECLARATION);
        static __GRAPH: __mangle::Graph<
            { __COUNTS.shapes }, { __COUNTS.fields }, { __COUNTS.edges }, { __COUNTS.blocks() },
        > = __mangle::Graph::of(&__DECLARATION);
        static __SHAPES: [__mangle::Shape; __COUNTS.shapes] = __GRAPH.shapes();
        static __MODEL: __mangle::Model = __GRAPH.model(&__DECLARATION, &__SHAPES);

        #[doc(hidden)]
        #[allow(dead_code)]
        pub struct __Stored(#(#extras,)* #(#types,)* #(#stored,)*);

        #[automatically_derived]
        unsafe impl __mangle::Schema for #name {
            type Extra = #first_extra;
            const DECLARATION: &'static __mangle::Declaration = &__DECLARATION;
            const MODEL: &'static __mangle::Model = &__MODEL;
            type Compiled = __mangle::Sizes<Self, { __COUNTS.tables }, { __COUNTS.shapes }>;
            type Order = __mangle::Ordered<Self, { __DECLARATION.most_steps() }>;
            type SystemList<__Host: __mangle::Schema> = __SystemList<__Host>;
            type Stored = __Stored;
        }
        #system_list
        #stores
        #checks
        #forgotten
    }
}

fn system_list(Schema { name, systems, plugins, states, .. }: &Schema<'_>) -> TokenStream {
    let gated = |listed: &Listed, item: TokenStream| {
        let conditions = listed
            .conditions
            .iter()
            .map(|test| quote!(__mangle::Condition::new(#test, __Host::MODEL, &__DECLARATION)));
        quote!(__mangle::Conditional(#item, &[#(#conditions),*]))
    };
    let plugins = plugins.iter().map(|plugin @ Listed { ty, .. }| {
        gated(
            plugin,
            quote!(<<#ty as __mangle::Schema>::SystemList<__Host> as __mangle::HasSystemList>::SYSTEM_LIST),
        )
    });
    let systems = systems.iter().map(|system @ Listed { ty, .. }| {
        gated(system, quote!(__mangle::bind_system::<(#ty), #name, __Host, _>()))
    });
    quote! {
        #[doc(hidden)]
        pub struct __SystemList<__Host>(__mangle::PhantomData<__Host>);

        #[automatically_derived]
        impl<__Host: __mangle::Schema> __mangle::HasSystemList for __SystemList<__Host> {
            const SYSTEM_LIST: &'static __mangle::SystemList =
                &__mangle::SystemList { schema: &__DECLARATION, plugins: &[#(#plugins),*], systems: &[
                    #(#systems,)*
                    #(__mangle::Conditional(__mangle::bind_system::<__mangle::leave_state<#states>, #name, __Host, _>(), &[]),)*
                ], states: &[#(__mangle::StateMachine::of::<#states>()),*] };
        }
    }
}

/// How many routes the core keeps to plugins that are reached only through others.
const INDIRECT_ROUTES: usize = 24;

fn stores(Schema { name, types, plugins, .. }: &Schema<'_>) -> TokenStream {
    let own =
        types.iter().map(|ty| quote_spanned!(ty.span()=> impl __mangle::Stores<#ty> for #name {}));
    let forwards = (!plugins.is_empty()).then(|| {
        let (indices, routes) = (0..plugins.len(), 1..=plugins.len() + INDIRECT_ROUTES);
        let plugins = plugins.iter().map(|plugin| &plugin.ty);
        quote! {
            const __ROUTES: &__mangle::Routes = &__mangle::Routes::of(&__DECLARATION);
            #(
                impl<__T, const __REST: __mangle::usize> __mangle::Forwards<__T, #indices, __REST> for #name
                where
                    #plugins: __mangle::Stores<__T, __mangle::Route<__REST>>,
                {}
            )*
            #(
                impl<__T> __mangle::Stores<__T, __mangle::Route<#routes>> for #name
                where
                    #name: __mangle::Forwards<__T, { __ROUTES.first_step[#routes] }, { __ROUTES.rest[#routes] }>,
                {}
            )*
        }
    });
    quote! {
        #(#own)*
        #forwards

        #[automatically_derived]
        impl __mangle::Stores<__mangle::DummyRow> for #name {}
    }
}

fn checks(Schema { name, types, systems, plugins, extras, .. }: &Schema<'_>) -> TokenStream {
    let types = types
        .iter()
        .enumerate()
        .map(|(index, ty)| check_at(ty, quote!(listed_type(&__MODEL, #index))));
    let listed = |list: &[Listed], check: TokenStream| -> TokenStream {
        let each = list.iter().enumerate();
        each.map(|(index, Listed { ty, .. })| {
            check_at(ty, quote!(#check(&__MODEL, __SYSTEM_LIST, #index)))
        })
        .collect()
    };
    let joined_at = plugins
        .first()
        .map(|plugin| &plugin.ty)
        .or(extras.last())
        .map_or(quote!(#name), |ty| quote!(#ty));
    let joined = check_at(joined_at, quote!(joined_types(&__MODEL)));
    let (systems, plugins) =
        (listed(systems, quote!(listed_system)), listed(plugins, quote!(listed_plugin)));
    quote! {
        static __SYSTEM_LIST: &__mangle::SystemList = <__SystemList<#name> as __mangle::HasSystemList>::SYSTEM_LIST;
        #(#types)*
        #joined
        #systems
        #plugins
    }
}
