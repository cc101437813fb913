//! The code that a scenario becomes.
//!
//! Both a registration, for `main!`, and a `#[test]` are emitted. The compiler drops the second
//! under `harness = false`, and nothing reads the first otherwise.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ReturnType};

use super::{Arguments, Function};

pub(super) fn render(arguments: &Arguments, function: &Function) -> TokenStream {
    let item = &function.item;
    let name = &item.sig.ident;
    let entries = format_ident!("__tui_scenario_{}", name, span = Span::call_site());
    let (fixture, body) = (fixture(arguments, function), body(function));
    let (requires, record) = (&arguments.requires, arguments.record);
    let unavailable = match &function.app {
        Some((app, _)) => {
            quote_spanned!(app.span()=> <#app as __tui_test::__private::Subject>::unavailable)
        }
        None => quote!(|| ::std::option::Option::None),
    };
    let ignore = option(function.ignore.as_ref().map(|(_, reason)| quote!(#reason)));
    let should_panic = match &function.should_panic {
        Some(expected) => quote!(With(#expected)),
        None => quote!(No),
    };
    let is_variant = !arguments.sizes.is_empty();
    let sizes = match is_variant {
        true => arguments.sizes.iter().copied().map(Some).collect(),
        false => vec![arguments.size],
    };
    let sizes = Vec::from_iter(
        sizes
            .into_iter()
            .map(|size| option(size.map(|(cols, rows)| quote!((#cols, #rows))))),
    );
    // The user's functions are named in the same closure, and may be called anything.
    let [fx, case, size] =
        ["__fx", "__case", "__size"].map(|it| Ident::new(it, Span::mixed_site()));
    let cases = arguments.cases.iter().map(|(name, own)| {
        let (name, apply) = (
            name.to_string(),
            quote_spanned!(own.span()=> __tui_test::__private::apply(#fx, #own)),
        );
        Some(quote!((#name, (|#fx| #apply) as fn(&mut __tui_test::Fixture))))
    });
    let cases = cases
        .chain(arguments.cases.is_empty().then_some(None))
        .map(option);
    let variants =
        cases.flat_map(|case| Vec::from_iter(sizes.iter().map(|size| quote!((#case, #size)))));
    let tests = tests(arguments, function, &entries);
    let function_name = name.to_string();

    quote! {
        #[doc(hidden)]
        fn #entries() -> ::std::vec::Vec<__tui_test::__private::Scenario> {
            #item
            ::std::vec::Vec::from([#(#variants),*].map(|(#case, #size)| __tui_test::__private::Scenario {
                source: __tui_test::__source!(),
                line: ::std::line!(),
                function: #function_name,
                size: #size,
                case: #case,
                is_variant: #is_variant,
                record: #record,
                requires: &[#(#requires),*],
                unavailable: #unavailable,
                ignore: #ignore,
                should_panic: __tui_test::__private::ShouldPanic::#should_panic,
                fixture: #fixture,
                body: #body,
                assert_snapshot: |name, text| __tui_test::__private::insta::assert_snapshot!(name, text),
                assert_binary_snapshot: |name, bytes| __tui_test::__private::insta::assert_binary_snapshot!(name, bytes),
            }))
        }
        __tui_test::__register!(SCENARIOS: fn() -> ::std::vec::Vec<__tui_test::__private::Scenario> = #entries);
        __tui_test::__register!(AT_EXIT: fn() = __tui_test::__private::fail_if_no_harness);
        #tests
    }
}

fn option(value: Option<TokenStream>) -> TokenStream {
    match value {
        Some(value) => quote!(::std::option::Option::Some(#value)),
        None => quote!(::std::option::Option::None),
    }
}

/// The app's fixture, the command, the scenario's fixture, then the limits: each over the last.
fn fixture(arguments: &Arguments, function: &Function) -> TokenStream {
    let fx = Ident::new("fx", Span::mixed_site());
    let app = function
        .app
        .iter()
        .map(|(app, _)| quote_spanned!(app.span()=> <#app as __tui_test::__private::Subject>::fixture(#fx);));
    let bin = arguments
        .bin
        .iter()
        .map(|bin| quote_spanned!(bin.span()=> #fx.command([__tui_test::bin!(#bin)]);));
    // One call for each, so that they may differ in type.
    let word = |method: &str, word: &Expr| {
        let method = Ident::new(method, word.span());
        quote_spanned!(word.span()=> #fx.#method([#word]);)
    };
    let program = arguments
        .command
        .first()
        .map(|first| word("command", first));
    let args = arguments
        .command
        .iter()
        .skip(1)
        .chain(&arguments.args)
        .map(|arg| word("args", arg));
    let own = arguments
        .fixture
        .iter()
        .map(|own| quote_spanned!(own.span()=> __tui_test::__private::apply(#fx, #own);));
    let clock =
        (arguments.clock.iter()).map(|start| quote_spanned!(start.span()=> #fx.clock(#start);));
    let (timeout, deadline) = (arguments.timeout.iter(), arguments.deadline.iter());
    quote! {
        |#fx| {
            #(#app)* #(#bin)* #program #(#args)* #(#own)* #(#clock)*
            #(#fx.timeout(::std::time::Duration::from_millis(#timeout));)*
            #(#fx.deadline(::std::time::Duration::from_millis(#deadline));)*
        }
    }
}

fn body(function: &Function) -> TokenStream {
    let (fx, name) = (
        Ident::new("fx", Span::mixed_site()),
        &function.item.sig.ident,
    );
    let app = function.app.iter().map(|(app, borrowed)| {
        let borrow = borrowed.then(|| quote!(&mut));
        quote_spanned!(app.span()=> #borrow <#app as __tui_test::__private::Subject>::boot(#fx)?)
    });
    let returns = match &function.item.sig.output {
        ReturnType::Type(_, ty) => quote!(#ty),
        ReturnType::Default => quote!(()),
    };
    let steps = function
        .app
        .iter()
        .map(|(app, _)| crate::by_name::of_app(app));
    quote!(|#fx| {
        #(#steps)*
        <#returns as __tui_test::__private::Outcome>::into_result(#name(#(#app)*))
    })
}

fn tests(arguments: &Arguments, function: &Function, entries: &Ident) -> TokenStream {
    let name = &function.item.sig.ident;
    let ignore = match &function.ignore {
        Some((attribute, _)) => quote!(#attribute),
        None => quote!(#[cfg_attr(not(unix), ignore = "tui-test runs programs on Unix only")]),
    };
    let test = |name: &Ident, entries: TokenStream, index: usize| {
        quote! {
            #[::std::prelude::v1::test]
            #ignore
            fn #name() {
                __tui_test::__register!(STOCK_TESTS: u8 = 0);
                __tui_test::__private::run_as_test(#entries()[#index]);
            }
        }
    };
    // A test, or a module with one for each size.
    let sized = |name: &Ident, entries: TokenStream, case: usize| {
        let each = arguments.sizes.iter().zip(case * arguments.sizes.len()..);
        let each = each.map(|((cols, rows), index)| {
            test(
                &format_ident!("at_{cols}x{rows}"),
                quote!(super::#entries),
                index,
            )
        });
        match arguments.sizes.is_empty() {
            true => test(name, entries.clone(), case),
            false => quote!(mod #name { #(#each)* }),
        }
    };
    if arguments.cases.is_empty() {
        return sized(name, quote!(#entries), 0);
    }
    let cases = arguments.cases.iter().enumerate();
    let cases = cases.map(|(index, (case, _))| sized(case, quote!(super::#entries), index));
    quote!(mod #name { #(#cases)* })
}
