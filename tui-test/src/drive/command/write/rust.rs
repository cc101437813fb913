//! A script as a scenario. Every piece of text goes through `Debug`, which makes it a literal.

use std::collections::BTreeSet;

use super::{Draft, Script};
use crate::drive::command::Setup;
use crate::drive::pointer::Pointer;
use crate::drive::script::{Check, Step};
use crate::input::parse_keys;
use crate::screen::Position;

/// Keywords, and the names that the file itself uses.
const TAKEN: &str = "abstract as async await become box break const continue crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref \
    return self static struct super trait true try type typeof unsafe unsized use virtual where while \
    yield main fixture gone regex secret tui_test";

const SECRET: &str = r#"/// What was typed at a password prompt is not in this file.
fn secret(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("set {variable} to the password"))
}

"#;

#[derive(Default)]
struct Writer {
    imports: BTreeSet<&'static str>,
    /// Comments, and statements without their `;`.
    lines: Vec<String>,
    /// The last line is an [`Action`](crate::Action).
    is_action: bool,
    secrets: usize,
}

pub(super) fn draft(script: &Script, stem: &str) -> Draft {
    let has_app = script.setup.as_ref().is_some_and(|it| it.agent_factory);
    let term = if has_app { "app.terminal()" } else { "term" };
    let mut writer = Writer::default();
    for (index, step) in script.steps.iter().enumerate() {
        writer
            .lines
            .extend(script.comments.get(&index).map(|it| format!("// {it}")));
        writer.add(step, term, has_app);
    }
    let body = writer.body();
    let variables = (1..=writer.secrets).map(|n| {
        format!("a password was left out: the scenario reads it from TUI_TEST_SECRET_{n}")
    });
    let mut remarks: Vec<String> = variables.collect();
    let Some(setup) = &script.setup else {
        remarks.push("these are the steps since the pause: paste them in its place".into());
        return Draft {
            text: body,
            remarks,
        };
    };

    let (fixture, mut arguments) = (writer.fixture(setup), Vec::new());
    if let Some((program, args)) = setup.command.split_first() {
        let program = match setup.program_is_local {
            true => format!(
                "concat!(env!(\"CARGO_MANIFEST_DIR\"), {:?})",
                format!("/{}", program.trim_start_matches("./"))
            ),
            false => format!("{program:?}"),
        };
        let words = args
            .iter()
            .fold(program, |words, arg| format!("{words}, {arg:?}"));
        arguments.push(format!("command = [{words}]"));
    }
    arguments.push(format!("size = \"{}x{}\"", setup.size.0, setup.size.1));
    arguments.extend((!fixture.is_empty()).then(|| "fixture = fixture".into()));
    arguments.extend(setup.timeout.map(|it| match it.subsec_millis() {
        0 => format!("timeout = \"{}s\"", it.as_secs()),
        _ => format!("timeout = \"{}ms\"", it.as_millis()),
    }));
    let unused = if script.steps.is_empty() { "_" } else { "" };
    let (panes, parameter) = match has_app {
        true => (
            "use tui_test::panes::{AgentFactory, Nav};\n",
            format!("mut {unused}app: Nav<AgentFactory>"),
        ),
        false => ("", format!("{unused}term: &mut Terminal")),
    };
    writer.imports.extend((!has_app).then_some("Terminal"));
    writer.imports.insert("tui_scenario");
    let imports = match &Vec::from_iter(writer.imports)[..] {
        [only] => (*only).into(),
        all => format!("{{{}}}", all.join(", ")),
    };
    let (arguments, name) = (arguments.join(", "), function_name(stem));
    let secret = if writer.secrets > 0 { SECRET } else { "" };
    let text = format!(
        "{panes}use tui_test::{imports};\n\n{fixture}{secret}#[tui_scenario({arguments})]\nfn {name}({parameter}) {{\n{body}}}\n\ntui_test::main!();\n"
    );
    Draft { text, remarks }
}

/// A step as a remark names it, such as `press("enter")`.
pub(in crate::drive::command) fn describe(step: &Step) -> String {
    let mut writer = Writer::default();
    writer.add(step, "", false);
    writer.lines.concat().trim_start_matches('.').into()
}

fn function_name(stem: &str) -> String {
    let words = stem
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|it| !it.is_empty());
    let name = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
    match name.starts_with(char::is_alphabetic) && !TAKEN.split_whitespace().any(|it| it == name) {
        true => name,
        false => format!("recorded_{name}").trim_end_matches('_').into(),
    }
}

impl Writer {
    fn add(&mut self, step: &Step, term: &str, has_app: bool) {
        let follows_action = std::mem::replace(&mut self.is_action, true);
        let call = match step {
            Step::Keys(keys) => match parse_keys(keys)[..] {
                [key] => format!("press({:?})", key.to_string()),
                _ => format!("keys({keys:?})"),
            },
            Step::Type(text) => format!("type_text({text:?})"),
            Step::Secret(_) => {
                self.secrets += 1;
                format!("type_secret(&secret(\"TUI_TEST_SECRET_{}\"))", self.secrets)
            }
            Step::Submit(line) => format!("submit_line({line:?})"),
            Step::Paste(text) => format!("paste({text:?})"),
            Step::Bytes(bytes) => format!("send_bytes(b\"{}\")", bytes.escape_ascii()),
            Step::Click(target) => format!("click({})", self.condition(target)),
            Step::Mouse(pointer) => format!("mouse({})", self.mouse(pointer)),
            Step::Resize(cols, rows) => format!("resize({cols}, {rows})"),
            _ => return self.add_other(step, term, has_app, follows_action),
        };
        self.lines.push(format!("{term}.{call}"));
    }

    fn add_other(&mut self, step: &Step, term: &str, has_app: bool, follows_action: bool) {
        self.is_action = false;
        let line = match step {
            Step::Until(check) if follows_action => {
                let action = self.lines.pop().unwrap_or_default();
                format!("{action}.until({})", self.condition(check))
            }
            Step::Until(check) | Step::Wait(check) | Step::Assert(check) => {
                let method = if check.gone { "wait_gone" } else { "wait_for" };
                let present = Check {
                    gone: false,
                    ..check.clone()
                };
                format!("{term}.{method}({})", self.condition(&present))
            }
            Step::Relaunch if has_app => "app.relaunch()".into(),
            Step::Relaunch => format!("{term}.relaunch()"),
            Step::Settle => format!("{term}.settle()"),
            Step::Snapshot(name) => format!("{term}.snapshot({name:?})"),
            Step::NoOrphans => format!("{term}.assert_no_orphans()"),
            Step::Exit(code) => format!("assert_eq!({term}.wait_exit().code(), {code:?})"),
            Step::Called {
                source,
                rebinds,
                is_action,
            } => {
                self.is_action = *is_action;
                format!("{}{source}", if *rebinds { "let mut app = " } else { "" })
            }
            _ => return,
        };
        self.lines.push(line);
    }

    fn body(&self) -> String {
        let each = self.lines.iter().enumerate().map(|(index, line)| {
            // A mode that is never borrowed needs no `mut`.
            let next = self.lines[index + 1..]
                .iter()
                .find(|it| !it.starts_with("//"));
            let binding = match next {
                None => "let _app",
                Some(next) if next.starts_with("let ") => "let app",
                Some(_) => "let mut app",
            };
            match line.strip_prefix("let mut app") {
                _ if line.starts_with("//") => format!("    {line}\n"),
                Some(rest) => format!("    {binding}{rest};\n"),
                None => format!("    {line};\n"),
            }
        });
        each.collect()
    }

    fn condition(&mut self, check: &Check) -> String {
        let wrappers = [("regex", check.regex), ("gone", check.gone)].into_iter();
        wrappers
            .filter(|it| it.1)
            .fold(format!("{:?}", check.text), |inner, (function, _)| {
                self.imports.insert(function);
                format!("{function}({inner})")
            })
    }

    fn mouse(&mut self, pointer: &Pointer) -> String {
        self.imports.extend(["Mouse", "Point"]);
        let cell = |at: Position| format!("Point::cell({}, {})", at.row, at.col);
        let places = match pointer.gesture {
            "drag" => format!("{}, {}", cell(pointer.at), cell(pointer.to)),
            _ => cell(pointer.at),
        };
        let gesture = format!("Mouse::{}({places})", pointer.gesture);
        pointer
            .with
            .iter()
            .fold(gesture, |mouse, with| format!("{mouse}.{with}()"))
    }

    /// The function, or nothing if it would be empty.
    fn fixture(&mut self, setup: &Setup) -> String {
        let env = setup
            .env
            .iter()
            .map(|variable| match variable.split_once('=') {
                Some((name, value)) => format!("env({name:?}, {value:?})"),
                None => format!("env_inherit({variable:?})"),
            });
        let repos = setup
            .git_repos
            .iter()
            .map(|path| format!("git_repo({path:?}, GitRepo::new().commit(\"Start\"))"));
        let copies = setup
            .copies
            .iter()
            .map(|(from, to)| format!("copy({from:?}, {to:?})"));
        let cwd = setup.cwd.iter().map(|path| format!("cwd({path:?})"));
        let calls: String = env
            .chain(repos)
            .chain(copies)
            .chain(cwd)
            .map(|call| format!("    fx.{call};\n"))
            .collect();
        if calls.is_empty() {
            return calls;
        }
        self.imports.insert("Fixture");
        self.imports
            .extend(setup.git_repos.first().map(|_| "GitRepo"));
        format!("fn fixture(fx: &mut Fixture) {{\n{calls}}}\n\n")
    }
}
