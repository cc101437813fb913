//! The attribute macros of `tui-test`. Use them through that crate.

#[cfg(feature = "explore")]
mod audit;
mod by_name;
mod duration;
mod errors;
mod library;
mod scenario;
mod steps;
#[cfg(feature = "workflow")]
mod workflows;

use proc_macro::TokenStream;

/// Makes a function a `cargo test` entry that boots a program and drives it.
///
/// The function takes `&mut Terminal`, or a type that implements `App` (by value or by `&mut`),
/// or a `Fixture`, which it launches by itself.
/// It returns `()` or `Result<(), E>`. `#[ignore]` and `#[should_panic]` work as on a `#[test]`.
///
/// | Argument | Meaning |
/// |---|---|
/// | `command = ["vim", "a.txt"]` | the program and its arguments; no shell reads them |
/// | `bin = "name"` | in place of `command`: a binary of your own package |
/// | `args = ["--demo"]` | arguments to add to `bin`, or to the app's own command |
/// | `fixture = path` | a `fn(&mut Fixture)` or a closure, applied over the app's own |
/// | `size = "80x24"` | columns by rows, from 2x2 to 1000x1000; the default is 100x30 |
/// | `sizes = ["80x24", "40x10"]` | one entry for each, named `function::at_80x24` |
/// | `cases = [dark, light]` | one entry for each of these fixtures, named `function::dark`; or `dark = \|fx\| …` |
/// | `timeout = "5s"` | for each wait, in `ms`, `s`, `m`, `h` or `d`; the default is 25s |
/// | `deadline = "2m"` | for the whole scenario; the default is 5m, or 4 timeouts if that is more |
/// | `clock = "2031-03-04T09:00:00Z"` | puts the sandbox on a virtual clock, which starts at that date |
/// | `requires = ["tmux"]` | skips it if a program is not on `PATH`, or fails it if `CI` is set |
/// | `record` | writes its trace and summary page even if it passes |
/// | `crate = path` | the library, if your `Cargo.toml` renames it; the other macros take this too |
#[proc_macro_attribute]
pub fn tui_scenario(arguments: TokenStream, item: TokenStream) -> TokenStream {
    scenario::expand(arguments.into(), item.into()).into()
}

/// Makes each function of an `impl` block, or one free function, a named step.
///
/// Reports then show `select("beta")` in place of its keys and waits, and a failure inside it
/// points at the line of the scenario that called it. An argument shows by `Debug` if it has that,
/// and otherwise by its parameter's name. While a scenario is paused, `tui-test drive call` can
/// call a step by name.
#[proc_macro_attribute]
pub fn tui_steps(arguments: TokenStream, item: TokenStream) -> TokenStream {
    steps::expand(arguments.into(), item.into()).into()
}

/// Makes each workflow of a manifest a `cargo test` entry: `workflows!("tui-test.yaml");`.
///
/// The path is relative to the package's root. The tests are in a module named after the file, as
/// in `tui_test_workflows::deploy_plan`, and are built again when the file changes. A manifest
/// that is missing or has no workflows is a compile error. It needs the `workflow` feature.
#[cfg(feature = "workflow")]
#[proc_macro]
pub fn workflows(input: TokenStream) -> TokenStream {
    workflows::expand(input.into()).into()
}

/// The body of `audit!`, which gives it the library's path and the names of the checks.
#[cfg(feature = "explore")]
#[doc(hidden)]
#[proc_macro]
pub fn audit_entries(input: TokenStream) -> TokenStream {
    let expanded = audit::expand(input.into());
    expanded
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
