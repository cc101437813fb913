//! Holds the source to the shape that `docs/internals/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use tui_test_suite::project::ROOT;

/// A module of the library imports only from the rows above it, and from its left.
const LAYERS: &[&[&str]] = &[
    &["system", "error", "duration", "date"],
    &["screen", "input"],
    &["condition", "emulator"],
    &["step", "trace"],
    &["process", "sandbox"],
    &["driver"],
    &["report", "snapshot"],
    &["terminal"],
    &["app", "panes"],
    &["remote", "workflow", "explore", "audit"],
    &["harness"],
    &["private", "__private", "fuzz"],
];

const LIBRARY: &str = "tui-test/src/lib.rs";
const COMMAND: &str = "tui-test-cli/src/main.rs";

/// The text of each Rust file of the product, by its path from the repository's root.
struct Sources(BTreeMap<String, String>);

/// A path from a crate's root.
type Name = Vec<String>;

/// One crate, without its tests.
#[derive(Default)]
struct Crate {
    modules: BTreeSet<Name>,
    /// What each `use` brings in, by the name that it then has.
    aliases: BTreeMap<Name, Name>,
    /// A file, the module in it, and a path that is written there.
    mentions: Vec<(String, Name, Name)>,
}

impl Sources {
    fn load() -> Self {
        let mut files = BTreeMap::new();
        let mut pending: Vec<_> = ["", "-cli", "-macros", "-yaml"]
            .map(|it| format!("tui-test{it}/src"))
            .into();
        while let Some(path) = pending.pop() {
            let full = Path::new(ROOT).join(&path);
            if full.is_dir() {
                let names = fs::read_dir(full)
                    .unwrap()
                    .map(|it| it.unwrap().file_name());
                pending.extend(names.map(|name| format!("{path}/{}", name.display())));
            } else if path.ends_with(".rs") {
                files.insert(path, fs::read_to_string(full).unwrap());
            }
        }
        Self(files)
    }

    fn with(mut self, file: &str, code: &str) -> Self {
        *self.0.get_mut(file).expect(file) += code;
        self
    }

    fn parse(&self, root: &str) -> Crate {
        let mut krate = Crate::default();
        krate.read_file(self, root, root.rsplit_once('/').unwrap().0, &[]);
        krate
    }

    fn upward_imports(&self) -> Vec<String> {
        let order = LAYERS.concat();
        let rank = |module: &str| order.iter().position(|it| *it == module);
        let library = self.parse(LIBRARY);
        let top = library.modules.iter().filter(|it| it.len() == 1);
        let unplaced = top.filter(|it| rank(&it[0]).is_none());
        let unplaced = unplaced.map(|it| format!("{} has no layer", it[0]));
        let upward = library.imports(&[]).into_iter();
        let upward = upward.filter(|((from, to), _)| rank(to) > rank(from));
        let upward = upward.map(|((from, to), at)| format!("{from} imports {to}: {at}"));
        unplaced.chain(upward).collect()
    }

    fn all_cycles(&self) -> Vec<String> {
        let command = self.parse(COMMAND);
        [
            self.parse(LIBRARY).cycles(&["report"]),
            command.cycles(&[]),
            command.cycles(&["boxes"]),
            command.cycles(&["doctor"]),
        ]
        .concat()
    }

    fn stray_unsafe(&self) -> Vec<String> {
        fn has_unsafe(tokens: TokenStream) -> bool {
            tokens.into_iter().any(|token| match token {
                TokenTree::Group(group) => has_unsafe(group.stream()),
                other => is(&other, "unsafe"),
            })
        }
        self.files_where(|file, text| {
            !file.starts_with("tui-test/src/process/os/") && has_unsafe(text.parse().unwrap())
        })
    }

    fn stray_agent_factory(&self) -> Vec<String> {
        self.files_where(|file, text| {
            let may_name_it = |line: &str| match file.strip_prefix("tui-test/src/panes/") {
                Some("agent_factory.rs" | "tests.rs") => true,
                Some(_) => [
                    "//!",
                    "///",
                    "mod agent_factory;",
                    "pub use agent_factory::",
                ]
                .iter()
                .any(|it| line.trim_start().starts_with(it)),
                None => file == "tui-test-cli/src/profiles.rs",
            };
            let letters = |line: &str| line.to_lowercase().replace([' ', '_', '-'], "");
            (text.lines()).any(|line| letters(line).contains("agentfactory") && !may_name_it(line))
        })
    }

    fn files_where(&self, is_wanted: impl Fn(&str, &str) -> bool) -> Vec<String> {
        let wanted = self.0.iter().filter(|(file, text)| is_wanted(file, text));
        wanted.map(|(file, _)| file.clone()).collect()
    }
}

impl Crate {
    fn read_file(&mut self, sources: &Sources, file: &str, src: &str, module: &[String]) {
        let tokens = sources.0[file].parse().expect(file);
        for child in self.read(tokens, file, module) {
            let stem = format!("{src}/{}", child.join("/"));
            let files = [format!("{stem}.rs"), format!("{stem}/mod.rs")];
            // A module with a `#[path]` stands in for a sibling, and has no file of its own name.
            if let Some(file) = files.iter().find(|it| sources.0.contains_key(*it)) {
                self.read_file(sources, file, src, &child);
            }
        }
    }

    /// Returns the modules that are declared here and written in other files.
    fn read(&mut self, tokens: TokenStream, file: &str, module: &[String]) -> Vec<Name> {
        self.modules.insert(module.to_vec());
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let (mut rest, mut declared) = (&tokens[..], Vec::new());
        while let [first, after @ ..] = rest {
            rest = match (first, after) {
                (TokenTree::Punct(_), [TokenTree::Group(attribute), ..])
                    if is(first, "#") && is_for_tests(&attribute.to_string()) =>
                {
                    let end = after
                        .iter()
                        .position(|it| is(it, ";") || braces(it).is_some());
                    end.map_or(&[], |end| &after[end + 1..])
                }
                (_, [name, body, after @ ..]) if is(first, "mod") => {
                    let child = [module, &[name.to_string()]].concat();
                    match braces(body) {
                        Some(body) => declared.extend(self.read(body, file, &child)),
                        None => declared.push(child),
                    }
                    after
                }
                // `$crate::` is expanded in the user's code.
                (_, [_, _, after @ ..]) if is(first, "$") && is(&rest[1], "crate") => after,
                (TokenTree::Ident(_), _) => {
                    let is_use = is(first, "use");
                    let mut paths = Vec::new();
                    let after = read_paths(if is_use { after } else { rest }, vec![], &mut paths);
                    for (path, alias) in paths.into_iter().filter(|it| is_use || it.0.len() > 1) {
                        let path = absolute(module, &path);
                        if is_use {
                            self.aliases
                                .insert([module, &[alias]].concat(), path.clone());
                        }
                        self.mentions.push((file.into(), module.to_vec(), path));
                    }
                    after
                }
                (TokenTree::Group(group), _) => {
                    declared.extend(self.read(group.stream(), file, module));
                    after
                }
                _ => after,
            };
        }
        declared
    }

    /// Follows re-exports to where `path` is defined.
    fn resolve(&self, path: &[String]) -> Name {
        let mut resolved = Name::new();
        for segment in path {
            resolved.push(segment.clone());
            match self.aliases.get(&resolved) {
                // `use regex::regex` names another crate, and not itself.
                Some(target)
                    if !self.modules.contains(&resolved) && !target.starts_with(&resolved) =>
                {
                    resolved = self.resolve(target);
                }
                _ => {}
            }
        }
        resolved
    }

    /// Each import among the children of `parent` that is part of a cycle.
    fn cycles(&self, parent: &[&str]) -> Vec<String> {
        let imports = self.imports(parent);
        assert!(!imports.is_empty(), "found no import in {parent:?}");
        let reaches = |start: &String, goal: &String| {
            let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
            while let Some(module) = pending.pop() {
                let next = imports.keys().filter(|(from, _)| from == module);
                pending.extend(next.map(|(_, to)| to).filter(|to| seen.insert(*to)));
            }
            seen.contains(goal)
        };
        let cyclic = imports.iter().filter(|((from, to), _)| reaches(to, from));
        cyclic
            .map(|((from, to), at)| format!("{from} imports {to}: {at}"))
            .collect()
    }

    /// Which children of `parent` import which, each with one place that does it.
    fn imports(&self, parent: &[&str]) -> BTreeMap<(String, String), String> {
        let child = |name: &[String]| {
            let child = name.get(..=parent.len())?;
            (child[..parent.len()] == *parent && self.modules.contains(child))
                .then(|| child[parent.len()].clone())
        };
        let imports = self.mentions.iter().filter_map(|(file, module, path)| {
            let (from, to) = (child(module)?, child(&self.resolve(path))?);
            (from != to).then(|| ((from, to), format!("crate::{} in {file}", path.join("::"))))
        });
        imports.collect()
    }
}

fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(word) => word == text,
        TokenTree::Punct(mark) => text.starts_with(mark.as_char()),
        _ => false,
    }
}

fn braces(token: &TokenTree) -> Option<TokenStream> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group.stream()),
        _ => None,
    }
}

fn is_for_tests(attribute: &str) -> bool {
    let attribute = attribute.replace(' ', "");
    attribute == "[cfg(test)]" || attribute.starts_with("[cfg(all(test,")
}

/// Reads one path, or a tree of them, each with the name that a `use` gives it. Returns what follows.
fn read_paths<'a>(
    tokens: &'a [TokenTree],
    mut path: Name,
    paths: &mut Vec<(Name, String)>,
) -> &'a [TokenTree] {
    let [first, rest @ ..] = tokens else {
        return tokens;
    };
    if let Some(list) = braces(first) {
        let list: Vec<_> = list.into_iter().collect();
        for item in list.split(|it| is(it, ",")) {
            read_paths(item, path.clone(), paths);
        }
        return rest;
    }
    if !is(first, "self") || path.is_empty() {
        path.push(first.to_string());
    }
    let (alias, rest) = match rest {
        [a, b, rest @ ..] if is(a, ":") && is(b, ":") => return read_paths(rest, path, paths),
        [word, alias, rest @ ..] if is(word, "as") => (alias.to_string(), rest),
        _ => (path[path.len() - 1].clone(), rest),
    };
    paths.push((path, alias));
    rest
}

fn absolute(module: &[String], path: &[String]) -> Name {
    let mut name = module.to_vec();
    for segment in path {
        match &**segment {
            "crate" => name.clear(),
            "super" => drop(name.pop()),
            "self" => {}
            _ => name.push(segment.clone()),
        }
    }
    name
}

#[track_caller]
fn assert_none(found: Vec<String>) {
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[track_caller]
fn assert_finds(found: Vec<String>, wanted: &str) {
    assert!(found.iter().any(|it| it.contains(wanted)), "{found:#?}");
}

#[test]
fn a_module_imports_only_from_the_layers_above() {
    assert_none(Sources::load().upward_imports());
}

#[test]
fn no_modules_import_each_other() {
    assert_none(Sources::load().all_cycles());
}

#[test]
fn unsafe_stays_in_one_module() {
    assert_none(Sources::load().stray_unsafe());
}

#[test]
fn only_its_profile_names_agent_factory() {
    assert_none(Sources::load().stray_agent_factory());
}

#[test]
fn a_planted_import_is_found_however_it_is_written() {
    let planted = |code| {
        let found = (Sources::load().with("tui-test/src/screen/row.rs", code)).upward_imports();
        Vec::from_iter(found.into_iter().filter(|it| it.contains("screen/row.rs")))
    };
    for code in [
        "use crate::terminal::Terminal;",
        "use crate::{Error, {Terminal as T}};",
        "use super::super::terminal::{self};",
        "fn f() { g!(crate::Terminal::new()) }",
        "#[cfg(test)] mod tests {} mod inner { fn f(_: &crate::Action) {} }",
    ] {
        assert_finds(planted(code), "screen imports terminal");
    }
    assert_finds(planted("use crate::Key;"), "screen imports input");
    assert_none(planted(
        "/// [`crate::Terminal`]\nconst A: &str = \"crate::Terminal\"; // crate::Terminal\n\
         use crate::Error; #[cfg(test)] mod tests { use crate::Terminal; }",
    ));
    let unplaced = Sources::load().with(LIBRARY, "mod extra {}");
    assert_finds(unplaced.upward_imports(), "extra has no layer");
}

#[test]
fn a_planted_cycle_is_found() {
    for (file, code, wanted) in [
        (
            "-cli/src/error.rs",
            "use crate::show;",
            "error imports show",
        ),
        (
            "-cli/src/boxes/units.rs",
            "use super::diagnose;",
            "units imports commands",
        ),
        (
            "-cli/src/doctor/finding.rs",
            "use super::tools::check;",
            "finding imports tools",
        ),
        (
            "/src/report/events.rs",
            "use super::Recorder;",
            "events imports recorder",
        ),
    ] {
        let sources = Sources::load().with(&format!("tui-test{file}"), code);
        assert_finds(sources.all_cycles(), wanted);
    }
}

#[test]
fn a_planted_word_is_found() {
    let file = "tui-test/src/panes/nav.rs";
    let planted = |code| Sources::load().with(file, code);
    assert_finds(planted("fn f() { unsafe {} }").stray_unsafe(), file);
    assert_finds(
        planted("use super::AgentFactory;").stray_agent_factory(),
        file,
    );
}
