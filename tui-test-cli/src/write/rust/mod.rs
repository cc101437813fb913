//! A script as a scenario. Every piece of text goes through `Debug`, which makes it a literal.

mod values;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use tui_test::__private::engine::wire::Played;
use tui_test::__private::engine::{ConditionForm, Short, Step, parse_keys};

use super::paths::Paths;
use super::{Draft, Script, secret_variable};
use crate::setup::Setup;

/// Keywords, and the names that the file itself uses.
const TAKEN: &str = "abstract as async await become box break const continue crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref \
    return self static struct super trait true try type typeof unsafe unsized use virtual where while \
    yield main fixture all any changes cursor_at exited gone patterns regex secret selected text title tui_test";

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
    /// The last line is an `Action`.
    is_action: bool,
    /// How many passwords have had to be given a variable.
    secrets: usize,
    reads_secret: bool,
    /// The variables whose secrets a condition seeks.
    sought: BTreeSet<String>,
    /// The waits have a timeout of their own.
    is_timed: bool,
}

pub(super) fn draft(script: &Script, stem: &str, path: &Path) -> Draft {
    let profile = script
        .setup
        .as_ref()
        .and_then(|it| it.profile)
        .map(|it| it.type_name());
    let has_app = profile.is_some();
    let term = if has_app { "app.terminal()" } else { "term" };
    let mut writer = Writer::default();
    for (index, step) in script.steps.iter().enumerate() {
        writer
            .lines
            .extend(script.comments.get(&index).map(|it| format!("// {it}")));
        writer.add(step, term);
    }
    writer.set_timeout(None, term);
    let body = writer.body();
    let variables = (1..=writer.secrets).map(|n| {
        format!(
            "a password was left out: the scenario reads it from {}",
            secret_variable(n)
        )
    });
    let mut remarks: Vec<String> = variables.collect();
    let Some(setup) = &script.setup else {
        remarks.push("these are the steps since the pause: paste them in its place".into());
        return Draft {
            text: body,
            remarks,
        };
    };

    let paths = Paths::of_rust(&setup.started_in, path);
    let (fixture, mut arguments) = (writer.fixture(setup, &paths), Vec::new());
    if let Some((program, args)) = setup.command.split_first() {
        let program = match setup.program_is_local.then(|| paths.rewrite(program)) {
            Some(path) if Path::new(&path).is_relative() => {
                format!(
                    "concat!(env!(\"CARGO_MANIFEST_DIR\"), {:?})",
                    format!("/{path}")
                )
            }
            path => format!("{:?}", path.as_ref().unwrap_or(program)),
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
    let (panes, parameter) = match profile {
        Some(profile) => (
            format!("use tui_test::panes::{{{profile}, Nav}};\n"),
            format!("mut {unused}app: Nav<{profile}>"),
        ),
        None => (String::new(), format!("{unused}term: &mut Terminal")),
    };
    writer.imports.extend((!has_app).then_some("Terminal"));
    writer.imports.insert("tui_scenario");
    let imports = match &Vec::from_iter(writer.imports)[..] {
        [only] => (*only).into(),
        all => format!("{{{}}}", all.join(", ")),
    };
    let (arguments, name) = (arguments.join(", "), function_name(stem));
    let secret = if writer.reads_secret { SECRET } else { "" };
    let text = format!(
        "{panes}use tui_test::{imports};\n\n{fixture}{secret}#[tui_scenario({arguments})]\nfn {name}({parameter}) {{\n{body}}}\n\ntui_test::main!();\n"
    );
    Draft { text, remarks }
}

/// A step as a remark names it, such as `press("enter")`.
pub(crate) fn describe(step: &Step) -> String {
    let mut writer = Writer::default();
    writer.add(&Played::Step(step.clone()), "");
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
    fn set_timeout(&mut self, timeout: Option<Duration>, term: &str) {
        let was_timed = std::mem::replace(&mut self.is_timed, timeout.is_some());
        let line = match timeout.map(|it| self.duration(it)) {
            Some(time) if was_timed => format!("{term}.set_timeout({time})"),
            Some(time) => format!("let usual = {term}.set_timeout({time})"),
            None if was_timed => format!("{term}.set_timeout(usual)"),
            None => return,
        };
        self.lines.push(line);
    }

    fn add(&mut self, played: &Played, term: &str) {
        let follows_action = std::mem::replace(&mut self.is_action, false);
        let step = match played {
            Played::Step(step) => step,
            Played::Timeout(timeout) => return self.set_timeout(*timeout, term),
            Played::Helper {
                source,
                rebinds,
                is_action,
            } => {
                self.is_action = *is_action;
                return (self.lines).push(format!(
                    "{}{source}",
                    if *rebinds { "let mut app = " } else { "" }
                ));
            }
        };
        if let Step::Stdout(Short(it)) = step {
            let wanted = it
                .equals
                .iter()
                .chain(&it.contains)
                .filter(|it| !it.is_empty());
            self.lines
                .extend(wanted.map(|it| format!("{term}.wait_stdout({it:?})")));
            if it.equals.is_none() && it.lacks.is_none() {
                return;
            }
        }
        if let Step::MouseOn { target, .. } = step {
            let target = self.condition(target);
            self.lines.push(format!("let at = {term}.locate({target})"));
        }
        let line = match (self.input(step), step) {
            (Some(call), _) => {
                self.is_action = true;
                format!("{term}.{call}")
            }
            (_, Step::Until(it)) if follows_action => {
                let action = self.lines.pop().unwrap_or_default();
                format!("{action}.until({})", self.condition(it))
            }
            (_, Step::Until(it) | Step::Wait(it)) => {
                match ConditionForm::of(it).and_then(|it| it.gone) {
                    Some(it) => format!("{term}.wait_gone({})", self.form(&it.0)),
                    _ => format!("{term}.wait_for({})", self.condition(it)),
                }
            }
            (_, Step::Relaunch) => format!("{}.relaunch()", term.trim_end_matches(".terminal()")),
            (_, Step::Settle) => format!("{term}.settle()"),
            (_, Step::SettleWithin(region)) => {
                format!("{term}.settle_within({})", self.region(region))
            }
            (_, Step::Snapshot(it)) => {
                let (name, styled) = (&it.name, if it.styled { "_styled" } else { "" });
                match &it.within {
                    Some(region) => format!(
                        "{term}.snapshot{styled}_within({name:?}, {})",
                        self.region(region)
                    ),
                    None => format!("{term}.snapshot{styled}({name:?})"),
                }
            }
            (_, Step::Select(Short(it))) => {
                self.imports.insert("patterns");
                match it.keys.map(|keys| keys.map(|it| it.0.to_string())) {
                    Some([back, forward]) => format!(
                        "patterns::select_with({term}, {:?}, {back:?}, {forward:?})",
                        it.row
                    ),
                    None => format!("patterns::select({term}, {:?})", it.row),
                }
            }
            (_, Step::Assert(it)) => format!("{term}.assert({})", self.condition(it)),
            (_, Step::Never(it)) => format!("{term}.never({})", self.condition(it)),
            (_, Step::HoldsFor { condition, time }) => {
                format!(
                    "{term}.holds_for({}, {})",
                    self.condition(condition),
                    self.duration(*time)
                )
            }
            (_, Step::File(Short(it))) => return self.lines.extend(values::file(it, term)),
            (_, Step::Stdout(Short(it))) => format!(
                "assert!({})",
                values::contents(it, &format!("{term}.stdout()"))
            ),
            (_, Step::Mode(it)) => return self.lines.extend(values::mode(it, term)),
            (_, Step::Still(name)) => format!("{term}.still({name:?})"),
            (_, Step::Restored) => format!("{term}.assert_restored()"),
            (_, Step::WaitExit) => format!("{term}.wait_exit()"),
            (_, Step::NoOrphans) => format!("{term}.assert_no_orphans()"),
            (_, Step::Exit(code)) => format!("assert_eq!({term}.wait_exit().code(), {code:?})"),
            (_, other) => format!(
                "compile_error!({:?})",
                format!("write this step by hand: {other:?}")
            ),
        };
        self.lines.push(line);
    }

    /// The call for a step that gives an `Action`.
    fn input(&mut self, step: &Step) -> Option<String> {
        Some(match step {
            Step::Keys(keys) => match parse_keys(keys)[..] {
                [key] => format!("press({:?})", key.to_string()),
                _ => format!("keys({keys:?})"),
            },
            Step::Type(text) => format!("type_text({text:?})"),
            Step::Secret(_) => {
                self.secrets += 1;
                format!(
                    "type_secret(&{})",
                    self.secret(&secret_variable(self.secrets))
                )
            }
            Step::SecretFrom { env } => format!("type_secret(&{})", self.secret(env)),
            Step::Press(key) => format!("press({:?})", key.to_string()),
            Step::TypeSlowly { text, gap } => {
                format!("type_slowly({text:?}, {})", self.duration(*gap))
            }
            Step::Advance(time) => format!("advance({})", self.duration(*time)),
            Step::Jump(time) => format!("jump({})", self.duration(*time)),
            Step::Hold { key, times } => format!("hold({:?}, {times})", key.to_string()),
            Step::MouseOn { action, button, .. } => {
                format!("mouse({})", self.mouse_on(*action, *button))
            }
            Step::Close => "close()".into(),
            Step::Submit(line) => format!("submit_line({line:?})"),
            Step::Paste(text) => format!("paste({text:?})"),
            Step::Bytes(bytes) => format!("send_bytes(b\"{}\")", bytes.escape_ascii()),
            Step::Click(target) => format!("click({})", self.condition(target)),
            Step::Mouse(gesture) => format!("mouse({})", self.mouse(gesture)),
            Step::Focus(focused) => format!("focus({focused})"),
            Step::Theme(theme) => format!("set_theme(tui_test::Theme::{theme:?})"),
            Step::Signal(signal) => format!("signal(tui_test::Signal::{signal:?})"),
            Step::Resize(cols, rows) => format!("resize({cols}, {rows})"),
            _ => return None,
        })
    }

    fn body(&self) -> String {
        let each = self.lines.iter().enumerate().map(|(index, line)| {
            // A mode that is never borrowed needs no `mut`.
            let next = self.lines[index + 1..]
                .iter()
                .find(|it| !it.starts_with("//"));
            let binding = match next {
                None => "let _app",
                Some(next) if next.starts_with("let mut app") => "let app",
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

    /// The function, or nothing if it would be empty.
    fn fixture(&mut self, setup: &Setup, paths: &Paths) -> String {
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
            .map(|(from, to)| format!("copy({:?}, {to:?})", paths.rewrite(from)));
        let stdin = setup.stdin.iter().map(|bytes| match str::from_utf8(bytes) {
            Ok(text) => format!("stdin({text:?})"),
            Err(_) => format!("stdin(b\"{}\")", bytes.escape_ascii()),
        });
        // A failure could quote one before it has been typed.
        let secrets = self
            .sought
            .iter()
            .map(|it| format!("secret(&secret({it:?}))"));
        let exposed = (setup.exposed.iter()).map(|it| format!("expose({:?})", paths.rewrite(it)));
        let cwd = setup.cwd.iter().map(|path| format!("cwd({path:?})"));
        let calls: String = env
            .chain(repos)
            .chain(copies)
            .chain(exposed)
            .chain(cwd)
            .chain(
                setup
                    .emulation()
                    .map(|it| format!("emulation(tui_test::Emulation::{it:?})")),
            )
            .chain(
                setup
                    .theme()
                    .map(|it| format!("theme(tui_test::Theme::{it:?})")),
            )
            .chain(setup.clock.as_ref().map(|it| format!("clock({it:?})")))
            .chain(stdin)
            .chain(secrets)
            .chain(setup.switches().map(|it| format!("{it}()")))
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
