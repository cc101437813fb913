//! `tui-test init`: a first manifest, or a first scenario. It never overwrites a file.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, value};
use tui_test::__private::{create_file, write_file};

use crate::error::{Context, Error, Result};
use crate::workflows::{FILE_NAMES, find_in};

const MANIFEST: &str = include_str!("first.yaml");
const SCENARIO: &str = include_str!("first.rs.txt");
const TEST: &str = "tui";

/// The library in the checkout that this command was built from. It is not on crates.io.
const LIBRARY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tui-test");

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Add a manifest even in a cargo package
    #[arg(long)]
    manifest: bool,
    /// The folder of the tui-test library [default: where this command was built from]
    #[arg(long, value_name = "DIR", conflicts_with = "manifest")]
    library: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let package = match args.manifest || !Path::new("Cargo.toml").exists() {
        true => None,
        false => Some(fs::read_to_string("Cargo.toml").failed_to("read `Cargo.toml`")?),
    };
    let parsed = package
        .as_deref()
        .map(str::parse::<DocumentMut>)
        .transpose();
    let parsed = parsed
        .failed_to("read `Cargo.toml`")
        .map_err(Error::usage)?;
    let message = match parsed.filter(|it| it.contains_key("package")) {
        Some(cargo) => add_scenario(
            cargo,
            package.is_some_and(|it| it.contains("\r\n")),
            args.library,
        )?,
        None => add_manifest()?,
    };
    let _ = writeln!(std::io::stdout(), "{message}");
    Ok(ExitCode::SUCCESS)
}

fn create(path: &str, text: &str) -> Result<()> {
    create_file(path.as_ref(), text.as_bytes()).failed_to(format!("create `{path}`"))
}

fn add_manifest() -> Result<String> {
    if let Some(found) = find_in(Path::new("")) {
        return Err(Error::usage(format!(
            "`{}` is already here; add scenarios to it under `terminal_scenarios`",
            found.display()
        )));
    }
    create(FILE_NAMES[0], MANIFEST)?;
    Ok(format!(
        "created {}\nnext: tui-test run --watch",
        FILE_NAMES[0]
    ))
}

fn add_scenario(mut cargo: DocumentMut, is_crlf: bool, library: Option<PathBuf>) -> Result<String> {
    let file = format!("tests/{TEST}.rs");
    let targets = cargo.get("test").and_then(Item::as_array_of_tables);
    let is_declared = targets.is_some_and(|all| {
        all.iter()
            .any(|it| it.get("name").and_then(Item::as_str) == Some(TEST))
    });
    if is_declared
        || Path::new(&file).exists()
        || Path::new(&format!("tests/{TEST}/main.rs")).exists()
    {
        return Err(Error::usage(format!(
            "this package already has a test named `{TEST}`; for a manifest, use `tui-test init --manifest`"
        )));
    }

    let depends = |kind| {
        cargo
            .get(kind)
            .is_some_and(|it| it.get("tui-test").is_some())
    };
    if !depends("dependencies") && !depends("dev-dependencies") {
        let library = library.unwrap_or_else(|| LIBRARY.into());
        let found = fs::canonicalize(&library)
            .ok()
            .filter(|it| it.join("src/lib.rs").is_file());
        let found = found.ok_or_else(|| {
            Error::usage(format!(
                "the tui-test library is not in `{}`; name its folder with --library",
                library.display()
            ))
        })?;
        let dependency = InlineTable::from_iter([("path", &*found.to_string_lossy())]);
        let table = cargo
            .entry("dev-dependencies")
            .or_insert(toml_edit::table())
            .as_table_like_mut();
        let table =
            table.ok_or_else(|| Error::usage("`dev-dependencies` in Cargo.toml is not a table"))?;
        table.insert("tui-test", value(dependency));
    }
    // With `test = [...]` written inline, the stock harness runs the scenario just as well.
    if let Some(targets) = cargo
        .entry("test")
        .or_insert(ArrayOfTables::new().into())
        .as_array_of_tables_mut()
    {
        targets.push(Table::from_iter([
            ("name", value(TEST)),
            ("harness", value(false)),
        ]));
    }
    let text = match is_crlf {
        true => cargo
            .to_string()
            .replace("\r\n", "\n")
            .replace('\n', "\r\n"),
        false => cargo.to_string(),
    };

    create(&file, SCENARIO)?;
    write_file(Path::new("Cargo.toml"), text.as_bytes())
        .failed_to("write `Cargo.toml`")
        .inspect_err(|_| drop(fs::remove_file(&file)))?;
    Ok(format!(
        "created {file}, and added it to Cargo.toml\nnext: cargo test --test {TEST}"
    ))
}
