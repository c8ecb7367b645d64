//! The derives for shaders and for actions. `mangle-render` exports them, and documents them on the
//! traits of the same names.

mod action;

use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Expr, ExprLit, Field, Ident, Lit, Result, parse_macro_input};

/// Implements the trait `Shader`, for a struct that has a `#[shader(..)]` attribute.
#[proc_macro_derive(Shader, attributes(shader))]
pub fn derive_shader(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    derive(&parse_macro_input!(input), "Shader").unwrap_or_else(Error::into_compile_error).into()
}

/// Implements the trait `PostProcess`, for a struct that has a `#[shader(..)]` attribute.
#[proc_macro_derive(PostProcess, attributes(shader))]
pub fn derive_post_process(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    derive(&parse_macro_input!(input), "PostProcess")
        .unwrap_or_else(Error::into_compile_error)
        .into()
}

/// Implements the trait `Action`, and `Clone` and `Copy`, for an enum.
#[proc_macro_derive(Action, attributes(action, bind))]
pub fn derive_action(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    action::derive(&parse_macro_input!(input), &render_crate())
        .unwrap_or_else(Error::into_compile_error)
        .into()
}

fn render_crate() -> Ident {
    let name = match crate_name("mangle-render") {
        Ok(FoundCrate::Name(name)) => name,
        Ok(FoundCrate::Itself) | Err(_) => "mangle_render".to_owned(),
    };
    Ident::new(&name, Span::call_site())
}

fn derive(input: &DeriveInput, trait_name: &str) -> Result<TokenStream> {
    let (name, trait_name) = (&input.ident, format_ident!("{trait_name}"));
    let Data::Struct(data) = &input.data else {
        return Err(Error::new(name.span(), "a shader's parameters are the fields of a struct"));
    };
    if !input.generics.params.is_empty() {
        return Err(Error::new(input.generics.span(), "a shader's struct can't be generic"));
    }
    let (mut names, mut values) = (Vec::new(), Vec::new());
    for field in &data.fields {
        if !is_skipped(field)? {
            let needs_name =
                || Error::new(field.span(), "a parameter needs the name of its uniform");
            let ident = field.ident.as_ref().ok_or_else(needs_name)?;
            names.push(ident.unraw().to_string());
            values.push(quote_spanned!(field.ty.span()=> &self.#ident));
        }
    }
    let (source, text) = (source(input)?, name.unraw().to_string());
    let render = render_crate();
    Ok(quote! {
        #[automatically_derived]
        impl ::#render::#trait_name for #name {
            fn record(&self, canvas: &mut ::#render::Canvas) -> ::#render::__private::Recorded {
                use ::#render::__private as __render;
                static INFO: __render::ShaderInfo =
                    __render::ShaderInfo { name: #text, source: #source, parameters: &[#(#names),*] };
                __render::record(canvas, &INFO, &[#(#values),*])
            }
        }

        #[automatically_derived]
        impl ::#render::__private::Provides for #name {
            type Trait = dyn ::#render::#trait_name;

            fn provide(&self) -> &Self::Trait {
                self
            }
        }
    })
}

/// Reads `#[shader(file = ..)]` or `#[shader(glsl = ..)]`.
fn source(input: &DeriveInput) -> Result<TokenStream> {
    const FORMS: &str =
        "write one of `#[shader(file = \"water.glsl\")]` and `#[shader(glsl = \"..\")]`";
    let mut found = None;
    for attribute in input.attrs.iter().filter(|it| it.path().is_ident("shader")) {
        attribute.parse_nested_meta(|meta| {
            let is_file = meta.path.is_ident("file");
            if found.is_some() || !(is_file || meta.path.is_ident("glsl")) {
                return Err(meta.error(FORMS));
            }
            found = Some(match meta.value()?.parse()? {
                path if is_file => quote!(__render::ShaderSource::File(#path)),
                Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => {
                    let line = text.span().unwrap().line().max(1);
                    quote!(__render::ShaderSource::Inline(#text, ::core::file!(), #line))
                }
                text => {
                    let place = format!("the shader of `{}`", input.ident.unraw());
                    quote!(__render::ShaderSource::Inline(#text, #place, 1))
                }
            });
            Ok(())
        })?;
    }
    found.ok_or_else(|| Error::new(input.ident.span(), FORMS))
}

fn is_skipped(field: &Field) -> Result<bool> {
    let mut is_skipped = false;
    for attribute in field.attrs.iter().filter(|it| it.path().is_ident("shader")) {
        attribute.parse_nested_meta(|meta| {
            is_skipped = meta.path.is_ident("skip");
            if is_skipped {
                Ok(())
            } else {
                Err(meta.error("a field takes only `#[shader(skip)]`"))
            }
        })?;
    }
    Ok(is_skipped)
}
