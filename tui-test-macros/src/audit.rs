//! `audit!`: one `cargo test` entry for each check.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Error, Meta, Path, Result, Token, bracketed};

type List<T> = Punctuated<T, Token![,]>;

fn names(input: ParseStream<'_>) -> Result<List<Ident>> {
    let inside;
    bracketed!(inside in input);
    List::parse_terminated(&inside)
}

/// Takes `library [checks] arguments`.
pub(crate) fn expand(input: TokenStream) -> Result<TokenStream> {
    let parse = |input: ParseStream<'_>| {
        let (library, checks) = (Path::parse_mod_style(input)?, names(input)?);
        Ok((library, checks, List::<Meta>::parse_terminated(input)?))
    };
    let (library, checks, all) = parse.parse2(input)?;
    let (mut quit, mut skipped, mut arguments) = (None, List::new(), Vec::new());
    for meta in &all {
        match meta {
            Meta::NameValue(it) if it.path.is_ident("quit") => quit = Some(&it.value),
            Meta::NameValue(it) if it.path.is_ident("skip") => {
                let value = &it.value;
                skipped = names.parse2(quote!(#value))?;
            }
            other => arguments.push(other),
        }
    }
    if let Some(unknown) = skipped.iter().find(|it| !checks.iter().any(|c| c == *it)) {
        let known = Vec::from_iter(checks.iter().map(Ident::to_string)).join(", ");
        let message = format!("there is no such check; expected one of: {known}");
        return Err(Error::new(unknown.span(), message));
    }
    let missing = "give the keys that end the program, as in `quit = \"q\"`";
    let quit = quit.ok_or_else(|| Error::new_spanned(&all, missing))?;
    let entries = checks.iter().map(|check| {
        let name = check.to_string();
        let ignore = (skipped.iter().any(|it| it == check)).then(|| quote!(#[ignore = "skipped"]));
        quote! {
            #[#library::tui_scenario(crate = #library, #(#arguments),*)]
            #ignore
            fn #check(fixture: #library::Fixture) {
                #library::__private::explore::run_entry(fixture, #quit, #name);
            }
        }
    });
    Ok(quote! {
        mod audit {
            #[allow(unused_imports)]
            use super::*;
            #(#entries)*
        }
    })
}
