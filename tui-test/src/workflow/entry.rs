//! A workflow as a `cargo test` entry.

use std::env;
use std::path::{Path, PathBuf};

use super::{Manifest, Options, Verdict};
use crate::harness::{Source, bin_path};
use crate::terminal::Run;

/// The body of each test that `workflows!` makes. `names` are all those it was compiled with.
pub fn run_entry(source: Source, file: &str, names: &[&str], name: &str) -> Result<(), String> {
    // A nextest archive may run far from where it was built.
    let package = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| source.manifest_dir.into());
    let manifest = Manifest::load(&Path::new(&package).join(file)).map_err(|it| it.to_string())?;
    let is_current = manifest
        .workflows
        .iter()
        .map(|it| &*it.name)
        .eq(names.iter().copied());
    let workflow = manifest.workflows.into_iter().find(|it| it.name == name);
    let Some(mut workflow) = workflow.filter(|_| is_current) else {
        return Err(format!(
            "the workflows in {file} are not those that this test was built with\nbuild it again"
        ));
    };
    if let Some(own) = own_binary(&workflow.command[0]) {
        workflow.command[0] = own.to_string_lossy().into_owned();
    }

    let outcome = workflow.run(&Options::default());
    if outcome.verdict == Verdict::Passed {
        return Ok(());
    }
    let mut lines = vec![
        format!("{}: {}", outcome.verdict, outcome.reason),
        format!("workflow: {file}:{}", workflow.line),
    ];
    lines.extend(outcome.notes);
    // The harness shows a screen by itself.
    if Run::current().is_none_or(|run| run.state().view.is_none()) {
        lines.extend(outcome.last_view);
    }
    Err(lines.join("\n"))
}

/// The binary of that name which cargo has built for this test, if there is one.
fn own_binary(name: &str) -> Option<PathBuf> {
    let executable = env::current_exe().ok().filter(|_| !name.contains('/'))?;
    let beside = executable.parent()?.parent()?.join(name);
    Some(bin_path(name, beside.to_str()?)).filter(|path| path.is_file())
}
