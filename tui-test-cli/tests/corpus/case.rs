//! A case as data, which each front end turns into its own words.

use crate::program::Program;
use crate::{drive, scenario, yaml};

type Str = &'static str;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Front {
    Rust,
    /// `terminal_workflows`.
    Yaml,
    Drive,
    /// `terminal_scenarios`.
    Scenario,
}

/// A condition.
#[derive(Clone, Copy, Debug)]
pub enum Want {
    Text(Str),
    Regex(Str),
    AnyCase(Str),
    AnyOf(&'static [Str]),
    AllOf(&'static [Str]),
    Count(Str, usize),
    /// Text within the box of this title.
    Boxed(Str, Str),
    /// A change in the first so many rows.
    Change(u16),
    Gone(&'static Want),
}

#[derive(Clone, Copy, Debug)]
pub enum Step {
    // Settings, which hold from the start.
    Size(u16, u16),
    Mask(Str),
    Never(Want),
    /// `never`, of text that would stay. `drive` refutes it at the end.
    NeverStays(Str),
    AllowPanics,
    SettleMillis(u64),
    /// A variable of the test's own process.
    HostEnv(Str, Str),
    /// The output has this, whatever the verdict.
    Warns(Str),

    Keys(Str),
    Submit(Str),
    Paste(Str),
    Bytes(Str),
    Terminate,
    Relaunch,

    Wait(Want),
    /// Belongs to the input before it.
    Until(Want),
    Settle,
    /// `screen()` or `drive screen` has this.
    Shows(Str),
    Lacks(Str),
    /// `drive assert`. A scenario settles first.
    Assert(Str),
    /// `drive refute`. A scenario waits for it to go.
    Refute(Str),
    /// A snapshot with these rows is stored already. `drive` compares its `screen`.
    Snapshot(Str),
    /// No snapshot is stored, and the one that is accepted must have these rows.
    NewSnapshot(Str),
    /// `patterns::seek`, in the first five rows.
    Seek(Str),
    /// Waits for the exit, with this status or by a signal.
    Exit(Option<i32>),
    /// The test ends. A drive has no end that judges, so it asserts this text.
    End(Str),
}

/// One direction of a case.
#[derive(Clone)]
pub struct Script {
    pub program: Program,
    pub steps: Vec<Step>,
    /// A piece of the message, if it must fail. `|` separates alternatives.
    pub failure: Option<Str>,
    /// Whether it may fail only when its last wait runs out, which is then kept short.
    pub runs_out: bool,
}

pub struct Case {
    pub name: String,
    sound: Script,
    broken: Script,
    left_out: Vec<Front>,
    pub in_soak: bool,
}

impl Script {
    pub fn size(&self) -> (u16, u16) {
        let chosen = self.steps.iter().find_map(|step| match step {
            Step::Size(cols, rows) => Some((*cols, *rows)),
            _ => None,
        });
        chosen.unwrap_or((60, 10))
    }

    /// In seconds, for the step at `index`.
    pub fn timeout(&self, index: usize) -> u64 {
        let is_last = (self.steps[index + 1..].iter()).all(|it| matches!(it, Step::Until(_)));
        if is_last && self.runs_out { 2 } else { 20 }
    }
}

/// A case whose two directions are the same, until its methods make them differ.
pub fn case(name: impl Into<String>, program: Program, steps: &[Step]) -> Case {
    let sound = Script {
        program,
        steps: steps.to_vec(),
        failure: None,
        runs_out: false,
    };
    Case {
        name: name.into(),
        broken: sound.clone(),
        sound,
        left_out: Vec::new(),
        in_soak: false,
    }
}

impl Case {
    /// The broken direction gives the program the argument `broken`.
    pub fn broken(self, says: Str) -> Self {
        let program = self.sound.program.clone().arg("broken");
        self.broken_program(program, says)
    }

    pub fn broken_program(mut self, program: Program, says: Str) -> Self {
        self.broken.program = program;
        self.fails(says)
    }

    pub fn broken_steps(mut self, steps: &[Step], says: Str) -> Self {
        self.broken.steps = steps.to_vec();
        self.fails(says)
    }

    fn fails(mut self, says: Str) -> Self {
        self.broken.failure = Some(says);
        self.broken.runs_out = says.starts_with("waited");
        self
    }

    /// For a message that is more than "waited".
    pub fn runs_out(mut self) -> Self {
        self.broken.runs_out = true;
        self
    }

    /// For a front end in which the same steps mean something else.
    pub fn not_in(mut self, front: Front) -> Self {
        self.left_out.push(front);
        self
    }

    pub fn in_soak(mut self, is_in: bool) -> Self {
        self.in_soak = is_in;
        self
    }

    pub fn scripts(&self) -> [(String, &Script); 2] {
        assert!(self.broken.failure.is_some(), "{} never fails", self.name);
        [("sound", &self.sound), ("broken", &self.broken)]
            .map(|(direction, script)| (format!("{}::{direction}", self.name), script))
    }

    /// Those that can express both directions.
    pub fn fronts(&self) -> Vec<Front> {
        let can_express = |front: &Front| {
            [&self.sound, &self.broken].iter().all(|it| match front {
                Front::Rust => true,
                Front::Yaml => yaml::workflow(it).is_some(),
                Front::Drive => drive::commands(it).is_some(),
                // Its steps mean what they do in Rust.
                Front::Scenario => {
                    !self.left_out.contains(&Front::Rust) && scenario::scenario(it).is_some()
                }
            })
        };
        let all = [Front::Rust, Front::Yaml, Front::Drive, Front::Scenario].into_iter();
        all.filter(|it| !self.left_out.contains(it) && can_express(it))
            .collect()
    }
}
