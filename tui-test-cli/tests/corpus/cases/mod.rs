//! The cases, by the kind of fault.

mod checks;
mod crashes;
mod frames;
mod own_input;
mod passing_text;
mod queries;
mod timers;

use crate::case::{Case, Step, Want};

/// Nearly every program starts by showing this.
const READY: Step = Step::Wait(Want::Text("ready"));

const ENTER: Step = Step::Keys("<enter>");

/// What is said of a wait that ran out, and of a workflow's expectation.
const TIMED_OUT: &str = "waited|budget";

const FORBIDDEN: &str = "must never appear";

pub fn all() -> Vec<Case> {
    let groups = [
        ("timers", timers::cases()),
        ("frames", frames::cases()),
        ("crashes", crashes::cases()),
        ("passing_text", passing_text::cases()),
        ("own_input", own_input::cases()),
        ("checks", checks::cases()),
        ("queries", queries::cases()),
    ];
    let mut all = Vec::new();
    for (group, cases) in groups {
        for mut case in cases {
            case.name = format!("{group}::{}", case.name);
            all.push(case);
        }
    }
    all
}
