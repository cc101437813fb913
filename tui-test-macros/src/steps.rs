//! `#[tui_steps]`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::{Attribute, Block, FnArg, Ident, ImplItem, Item, Pat, Signature, parse_quote};

use crate::errors::Errors;
use crate::{by_name, library};

pub(crate) fn expand(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let library = library::parse
        .parse2(arguments.clone())
        .unwrap_or_else(|_| {
            errors.add(
                arguments,
                "#[tui_steps] takes no arguments but `crate = path`",
            );
            None
        });
    let mut item = errors.keep(syn::parse2::<Item>(tokens.clone()));
    let mut listing = None;
    match &mut item {
        Some(Item::Impl(block)) => {
            listing = by_name::of_impl(block);
            for member in &mut block.items {
                if let ImplItem::Fn(function) = member {
                    make_step(
                        &mut function.attrs,
                        &function.sig,
                        &mut function.block,
                        &mut errors,
                    );
                }
            }
        }
        Some(Item::Fn(function)) => {
            let listing = by_name::of_function(function);
            function.block.stmts.splice(..0, listing);
            make_step(
                &mut function.attrs,
                &function.sig,
                &mut function.block,
                &mut errors,
            );
        }
        Some(_) => drop(errors.keep::<()>(Err(syn::Error::new(
            Span::call_site(),
            "#[tui_steps] goes on an `impl` block or a function",
        )))),
        None => {}
    }
    // The item stays, so that one mistake does not cause errors wherever it is used.
    let mut output = item.map_or(tokens, ToTokens::into_token_stream);
    output.extend(listing);
    output.extend(errors.finish().err().map(syn::Error::into_compile_error));
    library::resolve(output, library.as_ref())
}

fn make_step(
    attributes: &mut Vec<Attribute>,
    signature: &Signature,
    body: &mut Block,
    errors: &mut Errors,
) {
    if let Some(keyword) = signature.asyncness {
        return errors.add(
            keyword,
            "a step cannot be `async`: the terminal's calls block",
        );
    }
    if signature.constness.is_some() {
        return;
    }
    if !attributes
        .iter()
        .any(|it| it.path().is_ident("track_caller"))
    {
        attributes.push(parse_quote!(#[track_caller]));
    }
    let name = signature.ident.unraw().to_string();
    let shown = signature.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(input) if !is_terminal(&input.ty) => {
            let cfgs = input.attrs.iter().filter(|it| it.path().is_ident("cfg"));
            let shown = show(&input.pat);
            Some(quote!(#(#cfgs)* #shown))
        }
        _ => None,
    });
    let guard = Ident::new("_step", Span::mixed_site());
    let open = parse_quote! {
        let #guard = {
            #[allow(unused_imports)]
            use __tui_test::__private::{ShowByDebug as _, ShowByName as _};
            __tui_test::__private::HelperGuard::enter(#name, &[#(#shown),*])
        };
    };
    body.stmts.insert(0, open);
}

/// A terminal that is passed in is the step's subject, as `self` is, and not an argument.
fn is_terminal(ty: &syn::Type) -> bool {
    match ty {
        syn::Type::Reference(reference) => is_terminal(&reference.elem),
        syn::Type::Path(path) => path
            .path
            .segments
            .last()
            .is_some_and(|it| it.ident == "Terminal"),
        _ => false,
    }
}

fn show(pattern: &Pat) -> TokenStream {
    match pattern {
        Pat::Ident(binding) => {
            let (value, name) = (&binding.ident, binding.ident.unraw().to_string());
            quote!((&__tui_test::__private::Argument(#name, &#value)).show())
        }
        _ => quote!(::std::string::String::from("_")),
    }
}
