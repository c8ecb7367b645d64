//! The derive for an enum of actions.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{
    Attribute, Data, DeriveInput, Error, Expr, Fields, Ident, LitStr, Result, Token, Variant,
};

mod keyword {
    syn::custom_keyword!(player);
}

/// What `#[action(..)]` says.
#[derive(Default)]
struct Options {
    name: Option<LitStr>,
    label: Option<LitStr>,
    dead_zone: Option<Expr>,
}

impl Options {
    fn read(attributes: &[Attribute], is_variant: bool) -> Result<Self> {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|it| it.path().is_ident("action")) {
            attribute.parse_nested_meta(|meta| {
                match meta.path.get_ident().map(Ident::to_string).as_deref() {
                    Some("name") => options.name = Some(meta.value()?.parse()?),
                    Some("label") if is_variant => options.label = Some(meta.value()?.parse()?),
                    Some("dead_zone") if is_variant => {
                        options.dead_zone = Some(meta.value()?.parse()?);
                    }
                    _ if is_variant => {
                        return Err(meta.error("expected `name`, `label` or `dead_zone`"));
                    }
                    _ => return Err(meta.error("the enum takes only `#[action(name = \"..\")]`")),
                }
                Ok(())
            })?;
        }
        Ok(options)
    }

    fn name(&self, ident: &Ident) -> String {
        self.name.as_ref().map_or_else(|| ident.unraw().to_string(), LitStr::value)
    }
}

pub(crate) fn derive(input: &DeriveInput, render: &Ident) -> Result<TokenStream> {
    let (name, visibility) = (&input.ident, &input.vis);
    let Data::Enum(data) = &input.data else {
        return Err(Error::new(name.span(), "a game's actions are the variants of an enum"));
    };
    if !input.generics.params.is_empty() {
        return Err(Error::new(input.generics.span(), "an enum of actions can't be generic"));
    }
    if let Some(bind) = input.attrs.iter().find(|it| it.path().is_ident("bind")) {
        return Err(Error::new_spanned(bind, "`#[bind(..)]` goes on a variant"));
    }
    let mut names = Vec::new();
    let infos = data.variants.iter().map(|variant| info(variant, &mut names, render));
    let infos = infos.collect::<Result<Vec<_>>>()?;
    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let (indices, text) = (0..variants.len(), Options::read(&input.attrs, false)?.name(name));
    let plugin = format_ident!("__{}Plugin", name.unraw());
    let core = quote!(::#render::__private::core);
    Ok(quote! {
        #[automatically_derived]
        impl ::core::clone::Clone for #name {
            fn clone(&self) -> Self {
                *self
            }
        }

        #[automatically_derived]
        impl ::core::marker::Copy for #name {}

        const _: () = {
            #[#core::prelude::system(crate = #core, stage = PreInit)]
            fn register_actions(#[extra] actions: &mut ::#render::Actions) {
                actions.register::<#name>();
            }

            // For a plugin that a `when` kept from the init stages.
            #[#core::prelude::system(crate = #core)]
            fn register_actions_late(
                #[event] _: &::#render::InputArriving,
                #[extra] actions: &mut ::#render::Actions,
            ) {
                actions.register::<#name>();
            }

            #[derive(#core::prelude::Schema, ::core::fmt::Debug)]
            #[mangle(crate = #core, systems(register_actions, register_actions_late))]
            #[mangle(plugins(::#render::__private::SharedActionsPlugin))]
            #visibility struct #plugin;

            #[automatically_derived]
            impl ::#render::Action for #name {
                type Plugin = #plugin;
                const NAME: &'static ::core::primitive::str = #text;
                const ALL: &'static [Self] = &[#(Self::#variants),*];

                fn index(self) -> ::core::primitive::usize {
                    match self { #(Self::#variants => #indices,)* }
                }

                fn info(self) -> ::#render::__private::ActionInfo {
                    #[allow(unused_imports)]
                    use ::#render::bind::*;
                    match self { #(Self::#variants => #infos,)* }
                }
            }
        };
    })
}

/// The expression for a variant's `ActionInfo`. `names` has those of the earlier variants.
fn info(variant: &Variant, names: &mut Vec<String>, render: &Ident) -> Result<TokenStream> {
    if !matches!(variant.fields, Fields::Unit) {
        return Err(Error::new(variant.fields.span(), "an action can't have fields"));
    }
    let options = Options::read(&variant.attrs, true)?;
    let name = options.name(&variant.ident);
    if names.contains(&name) {
        return Err(Error::new(variant.ident.span(), format!("two actions are named `{name}`")));
    }
    names.push(name.clone());
    let label = options.label.map_or_else(|| words(&variant.ident), |label| label.value());
    let mut binds = Vec::new();
    for attribute in variant.attrs.iter().filter(|it| it.path().is_ident("bind")) {
        let (player, list) = attribute.parse_args_with(|input: ParseStream<'_>| {
            let mut player = None;
            if input.peek(keyword::player) && input.peek2(Token![=]) {
                input.parse::<keyword::player>()?;
                input.parse::<Token![=]>()?;
                player = Some(input.parse()?);
                input.parse::<Token![,]>()?;
            }
            Ok((optional(player), input.parse_terminated(Expr::parse, Token![,])?))
        })?;
        binds.extend(list.iter().map(|it| quote_spanned!(it.span()=> .bind(#player, #it))));
    }
    let private = quote!(::#render::__private);
    let kind = if binds.is_empty() { quote!(#private::ButtonAction) } else { quote!(_) };
    let dead_zone = optional(options.dead_zone);
    Ok(quote!(#private::Builder::<#kind>::new(#name, #label, #dead_zone) #(#binds)* .finish()))
}

fn optional(value: Option<Expr>) -> TokenStream {
    value.map_or(
        quote!(::core::option::Option::None),
        |it| quote!(::core::option::Option::Some(#it)),
    )
}

/// Turns `DropBomb` into "Drop bomb", `Slot2` into "Slot 2", and `ToggleHUD` into "Toggle HUD".
fn words(ident: &Ident) -> String {
    let letters: Vec<_> = ident.unraw().to_string().chars().collect();
    let mut text = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let is_lower = |at: usize| letters.get(at).is_some_and(|it| it.is_lowercase());
        if at > 0 && letter.is_uppercase() && is_lower(at + 1) {
            text.push(' ');
            text.extend(letter.to_lowercase());
        } else {
            text.extend((at > 0 && !letter.is_lowercase() && is_lower(at - 1)).then_some(' '));
            text.push(letter);
        }
    }
    text
}
