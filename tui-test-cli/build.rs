//! Stops a build for Windows. A `compile_error!` would be lost among the errors that follow it.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var_os("CARGO_CFG_UNIX").is_none() {
        println!(
            "cargo::error=the tui-test command needs a Unix system (Linux or macOS). On Windows, run it in WSL."
        );
    }
}
