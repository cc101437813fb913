//! Settings: a flag beats a variable, which beats the table in Cargo.toml.

use std::path::PathBuf;

use toml_edit::{DocumentMut, Item, Value};
use tui_test::__private::duration;

use super::engine::Kind;
use super::project::Project;
use super::units::{self, GB};
use crate::error::{Context, Error, Result};

const KEYS: &[&str] = &[
    "base",
    "cache-limit",
    "containerfile",
    "engine",
    "env",
    "image",
    "lifetime",
    "memory",
    "network",
    "pids",
    "runtime",
];

/// Variables that would point the box at the host, or break its layout.
const RESERVED: &[&str] = &[
    "HOME",
    "PATH",
    "CARGO_HOME",
    "CARGO_TARGET_DIR",
    "TMUX",
    "TMUX_PANE",
];

#[derive(clap::Args, Default)]
pub(super) struct CommonFlags {
    /// docker or podman [default: the first that works]
    #[arg(long, global = true)]
    engine: Option<String>,
    /// The OCI runtime, such as runc [default: the engine's]
    #[arg(long, global = true)]
    runtime: Option<String>,
    /// Ceiling for the cache volumes together, or `off` [default: 10g]
    #[arg(long, global = true, value_name = "SIZE")]
    cache_limit: Option<String>,
}

#[derive(clap::Args, Default)]
pub(super) struct BoxFlags {
    /// Use this image as it is, and build none
    #[arg(long)]
    image: Option<String>,
    /// Build this file, in its own directory, instead of the default (Rust, tmux, git)
    #[arg(long, value_name = "FILE")]
    containerfile: Option<String>,
    /// The image to build on, passed as the build argument BASE
    #[arg(long, value_name = "IMAGE")]
    base: Option<String>,
    /// Build the image even if its inputs have not changed
    #[arg(long)]
    rebuild: bool,
    /// The engine's network, such as `none` or `host` [default: left to the engine]
    #[arg(long)]
    network: Option<String>,
    /// Most processes and threads at once [default: 1024]
    #[arg(long, value_name = "COUNT")]
    pids: Option<String>,
    /// Most memory, with no swap on top [default: 8g]
    #[arg(long, value_name = "SIZE")]
    memory: Option<String>,
    /// Pass a variable of this name into the box; may be repeated
    #[arg(long, short, value_name = "NAME")]
    env: Vec<String>,
}

pub(super) enum ImageSource {
    Ready(String),
    Build {
        file: Option<PathBuf>,
        base: Option<String>,
        always: bool,
    },
}

pub(super) struct Settings {
    pub(super) engine: Option<Kind>,
    pub(super) runtime: Option<String>,
    pub(super) cache_limit: Option<u64>,
    pub(super) image: ImageSource,
    pub(super) network: Option<String>,
    pub(super) pids: u32,
    pub(super) memory: u64,
    pub(super) lifetime: u64,
    pub(super) env: Vec<String>,
}

/// In order of precedence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Flag,
    Variable,
    Table,
}

/// A setting as it was written, and where.
#[derive(Clone)]
struct Given {
    text: String,
    source: Source,
    place: String,
}

impl Given {
    fn parse<T>(&self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
        parse(&self.text).ok_or_else(|| {
            Error::usage(format!(
                "{} is {:?}: expected {expected}",
                self.place, self.text
            ))
        })
    }

    /// A name for the engine, which must not take it for a flag.
    fn word(&self) -> Result<String> {
        self.parse("a name", |text| {
            let plain = text.starts_with(|c| c != '-') && !text.contains(char::is_whitespace);
            plain.then(|| text.to_owned())
        })
    }
}

/// The entries of the tables in Cargo.toml: a package's, then its workspace's.
struct Tables(Vec<(String, Given, PathBuf)>);

impl Tables {
    fn read(project: &Project) -> Result<Self> {
        let mut entries = Vec::new();
        for (directory, section) in [
            (&project.package, "package"),
            (&project.workspace, "workspace"),
        ] {
            let path = directory.join("Cargo.toml");
            if !path.exists() {
                continue;
            }
            let text = std::fs::read_to_string(&path)
                .failed_to(format_args!("read `{}`", path.display()))?;
            let document: DocumentMut = text
                .parse()
                .map_err(|error| Error::usage(format!("{}: {error}", path.display())))?;
            let keys = [section, "metadata", "tui-test", "box"];
            let Some(item) = keys
                .iter()
                .try_fold(document.as_item(), |item, key| item.get(key))
            else {
                continue;
            };
            let name = format!("[{}] of {}", keys.join("."), path.display());
            let table = item
                .as_table_like()
                .ok_or_else(|| Error::usage(format!("{name} is not a table")))?;
            for (key, item) in table.iter() {
                let place = format!("`{key}` in {name}");
                if !KEYS.contains(&key) {
                    return Err(Error::usage(format!(
                        "{place} is not a setting; there are {}",
                        KEYS.join(", ")
                    )));
                }
                let text = plain(key, item).ok_or_else(|| {
                    Error::usage(format!("{place} has the wrong type: {}", item.type_name()))
                })?;
                entries.push((
                    key.to_owned(),
                    Given {
                        text,
                        source: Source::Table,
                        place,
                    },
                    directory.clone(),
                ));
            }
        }
        Ok(Self(entries))
    }

    fn entry(&self, key: &str) -> Option<&(String, Given, PathBuf)> {
        self.0.iter().find(|entry| entry.0 == key)
    }

    fn pick(&self, key: &str, flag: Option<String>) -> Option<Given> {
        if let Some(text) = flag {
            return Some(Given {
                text,
                source: Source::Flag,
                place: format!("--{key}"),
            });
        }
        let place = format!("TUI_TEST_BOX_{}", key.to_uppercase().replace('-', "_"));
        if let Some(text) = std::env::var_os(&place).filter(|text| !text.is_empty()) {
            return Some(Given {
                text: text.to_string_lossy().into_owned(),
                source: Source::Variable,
                place,
            });
        }
        self.entry(key).map(|entry| entry.1.clone())
    }
}

fn plain(key: &str, item: &Item) -> Option<String> {
    match item.as_value()? {
        Value::String(text) => Some(text.value().clone()),
        Value::Integer(number) => Some(number.value().to_string()),
        Value::Array(names) if key == "env" => Some(
            names
                .iter()
                .map(Value::as_str)
                .collect::<Option<Vec<_>>>()?
                .join(","),
        ),
        _ => None,
    }
}

impl Settings {
    pub(super) fn resolve(
        project: &Project,
        common: CommonFlags,
        flags: BoxFlags,
        lifetime: Option<String>,
    ) -> Result<Self> {
        let tables = Tables::read(project)?;
        let word = |key, flag| tables.pick(key, flag).map(|given| given.word()).transpose();
        let env = (!flags.env.is_empty()).then(|| flags.env.join(","));
        Ok(Self {
            image: image_source(&tables, &flags)?,
            engine: tables
                .pick("engine", common.engine)
                .map(|given| given.parse("docker or podman", Kind::named))
                .transpose()?,
            runtime: word("runtime", common.runtime)?,
            network: word("network", flags.network)?,
            cache_limit: tables.pick("cache-limit", common.cache_limit).map_or(
                Ok(Some(10 * GB)),
                |given| {
                    given.parse("a size such as 10g, or off", |text| {
                        if text == "off" {
                            Some(None)
                        } else {
                            units::size(text).map(Some)
                        }
                    })
                },
            )?,
            // Zero would mean no cap to the engines, and the runtime itself needs a few threads.
            pids: tables.pick("pids", flags.pids).map_or(Ok(1024), |given| {
                given.parse("a number from 16 to 4194304", |text| {
                    text.parse()
                        .ok()
                        .filter(|count| (16..=1 << 22).contains(count))
                })
            })?,
            memory: tables
                .pick("memory", flags.memory)
                .map_or(Ok(8 * GB), |given| {
                    given.parse("a size such as 8g, at least 32m", |text| {
                        units::size(text).filter(|bytes| *bytes >= 32 << 20)
                    })
                })?,
            lifetime: tables
                .pick("lifetime", lifetime)
                .map_or(Ok(6 * 3600), |given| {
                    given.parse("a time from 1s to 365d, such as 6h", |text| {
                        duration::parse(text)
                            .map(|it| it.as_secs())
                            .filter(|seconds| (1..=365 * 86400).contains(seconds))
                    })
                })?,
            env: tables
                .pick("env", env)
                .map_or(Ok(Vec::new()), |given| variable_names(&given))?,
        })
    }
}

fn image_source(tables: &Tables, flags: &BoxFlags) -> Result<ImageSource> {
    let file = tables.pick("containerfile", flags.containerfile.clone());
    let base = tables.pick("base", flags.base.clone());
    if let Some(image) = tables.pick("image", flags.image.clone()) {
        match file.iter().chain(&base).min_by_key(|given| given.source) {
            Some(conflict) if conflict.source == image.source => {
                return Err(Error::usage(format!(
                    "{} uses an image as it is, and {} builds one: choose one",
                    image.place, conflict.place
                )));
            }
            Some(conflict) if conflict.source < image.source => {}
            _ => return Ok(ImageSource::Ready(image.word()?)),
        }
    }
    let file = file.map(|given| {
        let beside = tables
            .entry("containerfile")
            .filter(|_| given.source == Source::Table);
        let directory = beside.map(|entry| entry.2.clone()).unwrap_or_default();
        given.parse("a file that exists", |text| {
            directory
                .join(text)
                .canonicalize()
                .ok()
                .filter(|path| path.is_file())
        })
    });
    Ok(ImageSource::Build {
        file: file.transpose()?,
        base: base.map(|given| given.word()).transpose()?,
        always: flags.rebuild,
    })
}

fn variable_names(given: &Given) -> Result<Vec<String>> {
    let names = given
        .text
        .split(',')
        .map(str::trim)
        .filter(|name| !name.is_empty());
    names
        .map(|name| {
            // A value may be a secret, so it is not repeated.
            let problem = if let Some((name, _)) = name.split_once('=') {
                format!("takes names only: export {name}, and give its name")
            } else if RESERVED.contains(&name) {
                format!("names {name}, which describes the host and cannot be passed")
            } else if !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
                format!("has {name:?}, which is not a variable's name")
            } else {
                return Ok(name.to_owned());
            };
            Err(Error::usage(format!("{} {problem}", given.place)))
        })
        .collect()
}
