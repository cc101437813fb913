//! `#[tui_scenario]`: parse the arguments, check the function, render.

mod arguments;
mod function;
mod render;

use proc_macro2::{Span, TokenStream};
use quote::quote;

use crate::errors::Errors;
use arguments::Arguments;
use function::Function;

pub(crate) fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(parsed) = syn::parse2::<syn::ItemFn>(item.clone()) else {
        // If it is a function with a syntax error, the compiler says so.
        let error = syn::Error::new(Span::call_site(), "#[tui_scenario] goes on a function");
        return [error.into_compile_error(), item].into_iter().collect();
    };
    let mut errors = Errors::default();
    let arguments = Arguments::parse(arguments, &mut errors);
    let function = Function::check(parsed, &mut errors);
    if function.takes_bare_terminal() && !arguments.may_name_a_program {
        errors.keep::<()>(Err(syn::Error::new(
            Span::call_site(),
            "a scenario needs a program: add `command = [\"...\"]`, `bin = \"...\"`, or a `fixture` that sets one",
        )));
    }
    match errors.finish() {
        Ok(()) => crate::library::resolve(
            render::render(&arguments, &function),
            arguments.library.as_ref(),
        ),
        Err(errors) => {
            // The function stays, so that its imports do not turn into warnings.
            let (errors, item) = (errors.into_compile_error(), function.item);
            quote!(#errors #[allow(dead_code)] #item)
        }
    }
}

/// A scenario for a function of our own making, which takes no parameter and starts its own program.
#[cfg(feature = "workflow")]
pub(crate) fn expand_without_app(arguments: TokenStream, item: syn::ItemFn) -> TokenStream {
    let mut no_parameter = Errors::default();
    let arguments = Arguments::parse(arguments, &mut no_parameter);
    render::render(&arguments, &Function::check(item, &mut no_parameter))
}
