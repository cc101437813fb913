//! Scenarios and workflows in YAML, through the `tui-test` command as its users run it.

mod audit;
mod commands;
#[cfg(target_os = "linux")]
mod explore;
mod files;
mod journeys;
mod judging;
mod pacing;
mod reports;
mod rig;
mod running;
mod scenarios;
mod scenarios_fixtures;
mod scenarios_runs;
mod scenarios_secrets;
mod subject;

// Under the stock harness, and with this package's own binary as the program.
tui_test::workflows!("tests/workflows/own.yaml");

/// The scenario that `tui-test init` writes.
mod first_scenario {
    include!("../../src/init/first.rs.txt");
}
