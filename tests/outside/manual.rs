//! The manual's links resolve, its index is whole, and its Rust is tested.

use std::fs;
use std::path::{Path, PathBuf};

use tui_test_suite::project::ROOT;

/// Every Markdown file below `folder`. The crates' READMEs are links to the top one.
fn pages(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (path, kind) = (entry.path(), entry.file_type().unwrap());
        let name = entry.file_name().to_string_lossy().into_owned();
        if kind.is_dir() && name != "target" && !name.starts_with('.') {
            found.extend(pages(&path));
        } else if kind.is_file() && name.ends_with(".md") {
            found.push(path);
        }
    }
    found
}

/// The lines of a page that are outside its code blocks.
fn prose(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let mut is_code = false;
    let lines = text.lines().filter(|line| {
        is_code ^= line.trim_start().starts_with("```");
        !is_code
    });
    lines.map(str::to_owned).collect()
}

/// Where a page's relative links and images lead.
fn links(page: &Path) -> Vec<String> {
    let lines = prose(page);
    let targets = lines.iter().flat_map(|line| line.split("](").skip(1));
    let targets = targets.filter_map(|rest| Some(rest.split_once(')')?.0.to_owned()));
    targets.filter(|it| !it.contains("://")).collect()
}

/// Whether a heading has this anchor, as GitHub makes them.
fn has_anchor(page: &Path, anchor: &str) -> bool {
    prose(page).iter().any(|line| {
        let title = line.trim_start_matches('#').trim().replace(' ', "-");
        let title = title.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "");
        line.starts_with('#') && title.to_lowercase() == anchor
    })
}

fn broken_links(page: &Path) -> Vec<String> {
    let mut broken = links(page);
    broken.retain(|link| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = match file {
            "" => page.to_owned(),
            _ => page.with_file_name(file),
        };
        !(target.exists() && (anchor.is_empty() || has_anchor(&target, anchor)))
    });
    broken
}

#[test]
fn every_link_resolves() {
    let pages = pages(Path::new(ROOT));
    assert!(pages.contains(&Path::new(ROOT).join("docs/how-to/ci.md")));
    let broken = pages.iter().map(|page| (page, broken_links(page)));
    let broken = Vec::from_iter(broken.filter(|(_, links)| !links.is_empty()));
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn a_planted_link_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("a.md");
    let text = "# It's `here`\n[a](#its-here) [b](a.md#its-here) [c](b.md) ![d](a.md#code)\n\
                ```\n# code\n[e](c.md)\n```\n";
    fs::write(&page, text).unwrap();
    assert_eq!(broken_links(&page), ["b.md", "a.md#code"]);
}

#[test]
fn every_page_is_in_the_index_and_its_rust_is_tested() {
    let docs = Path::new(ROOT).join("docs");
    let index = links(&docs.join("README.md"));
    for page in pages(&docs) {
        let name = page.strip_prefix(&docs).unwrap().to_str().unwrap();
        let is_listed = name == "README.md" || index.iter().any(|link| link == name);
        assert!(is_listed, "docs/README.md lacks {name}");
        for line in fs::read_to_string(&page).unwrap().lines() {
            let tests = match line {
                "```rust,ignore" => include_str!("../../examples/inbox/tests/docs.rs"),
                _ if line.starts_with("```rust") => include_str!("../../src/lib.rs"),
                _ => continue,
            };
            let is_tested = tests.contains(&format!("docs/{name}\""));
            assert!(is_tested, "no test has the {line} block of {name}");
        }
    }
}

#[test]
fn the_tutorial_adds_each_dependency_of_its_app() {
    let manifest = include_str!("../../examples/inbox/Cargo.toml");
    let (_, dependencies) = manifest.split_once("[dependencies]\n").unwrap();
    let tutorial = include_str!("../../docs/tutorial.md").lines();
    let commands = tutorial.filter(|line| line.starts_with("cargo add"));
    let added = Vec::from_iter(commands.flat_map(|line| line.split([' ', '@'])));
    for line in dependencies.lines().take_while(|line| !line.is_empty()) {
        let (name, _) = line.split_once(" = ").unwrap();
        assert!(added.contains(&name), "the tutorial does not add {name}");
    }
}
