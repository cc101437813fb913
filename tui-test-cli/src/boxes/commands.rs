//! The subcommands of `box`, from the first check to the last removal.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use tui_test::__private::duration;

use super::console::{BOX_FAILED, note, or_warn};
use super::container::{COPY, Container, MOCK, Mode, Plan, script};
use super::engine::Engine;
use super::files::Inputs;
use super::inventory::{self, GRACE, unique_name};
use super::lock::Lock;
use super::project::Project;
use super::results::Destination;
use super::settings::{BoxFlags, CommonFlags, Settings};
use super::{cleanup, image, interrupt};
use crate::error::Result;

const BANNER: &str = "\
this is a throwaway container. What is real here, and what is a stand-in:
  /box/repo  a copy of your project, without .git and ignored files; edits stay in the box
  /box/mock  a STAND-IN git repository, with one commit and no remote
  /box/home  a STAND-IN home and git identity: none of your config, credentials or tmux sessions
Run `cargo build` in /box/repo, and its programs are on the shell's PATH.
Only target/tui-test/ and pending snapshots come back.";

#[derive(clap::Subcommand)]
pub(super) enum Action {
    /// Run a command on a copy of the project, and bring back reports and pending snapshots
    Run {
        #[command(flatten)]
        flags: BoxFlags,
        /// Run only the scenarios whose names contain this
        #[arg(conflicts_with = "command")]
        filter: Option<OsString>,
        /// [default: cargo test]
        #[arg(last = true)]
        command: Vec<OsString>,
    },
    /// Open a shell for play-testing, in a mock repository
    Shell {
        #[command(flatten)]
        flags: BoxFlags,
    },
    /// Start a detached box, and print its name once it is ready
    Start {
        #[command(flatten)]
        flags: BoxFlags,
        /// Pin the name [default: a unique one]
        #[arg(long)]
        name: Option<String>,
        /// When the box ends itself, such as 90s, 30m or 2d [default: 6h]
        #[arg(long)]
        lifetime: Option<String>,
    },
    /// Run a command in a detached box
    Exec {
        /// What `box start` printed
        name: String,
        /// [default: the play-test shell]
        #[arg(last = true)]
        command: Vec<OsString>,
    },
    /// Bring back a detached box's results, and remove it
    Stop {
        /// What `box start` printed
        name: String,
    },
    /// Remove our stopped containers, images and volumes; only report running ones
    Clean,
}

struct Session {
    project: Project,
    settings: Settings,
    engine: Engine,
}

pub(super) fn dispatch(common: CommonFlags, action: Action) -> Result<u8> {
    match action {
        Action::Run {
            flags,
            filter,
            mut command,
        } => {
            if command.is_empty() {
                command = ["cargo", "test"]
                    .map(OsString::from)
                    .into_iter()
                    .chain(filter)
                    .collect();
            }
            Session::new(common, flags, None)?.attached(Mode::Run, &command)
        }
        Action::Shell { flags } => Session::new(common, flags, None)?.attached(Mode::Shell, &[]),
        Action::Start {
            flags,
            name,
            lifetime,
        } => {
            let name =
                name.map_or_else(|| Ok(unique_name()), |name| inventory::full_name(&name))?;
            Session::new(common, flags, lifetime)?.start(&name)
        }
        Action::Exec { name, command } => {
            let name = inventory::full_name(&name)?;
            let session = Session::new(common, BoxFlags::default(), None)?;
            use_box(&mut Container::open(&session.engine, &name)?, &command)
        }
        Action::Stop { name } => {
            let name = inventory::full_name(&name)?;
            let session = Session::new(common, BoxFlags::default(), None)?;
            let mut container = Container::open(&session.engine, &name)?;
            let collected = container.collect();
            session.close(container).and(collected).map(|()| 0)
        }
        Action::Clean => {
            let session = Session::new(common, BoxFlags::default(), None)?;
            cleanup::clean(&session.engine, &Lock::take()?, |line| {
                drop(writeln!(std::io::stdout(), "{line}"))
            })
            .map(|()| 0)
        }
    }
}

/// Runs `command`, or the play-test shell if there is none, and collects the results.
fn use_box(container: &mut Container, command: &[OsString]) -> Result<u8> {
    let status = if command.is_empty() {
        note(BANNER);
        container.run(Path::new(MOCK), &script(include_str!("inside/shell.sh")))?
    } else {
        container.run(&container.directory.clone(), command)?
    };
    // A pass whose results were lost must not look like a whole one.
    let lost = or_warn(container.collect()).is_none();
    Ok(if lost && status == 0 {
        BOX_FAILED
    } else {
        status
    })
}

impl Session {
    fn new(common: CommonFlags, flags: BoxFlags, lifetime: Option<String>) -> Result<Self> {
        let project = Project::find()?;
        let settings = Settings::resolve(&project, common, flags, lifetime)?;
        let engine = Engine::find(settings.engine, settings.runtime.as_deref())?;
        Ok(Self {
            project,
            settings,
            engine,
        })
    }

    fn attached(&self, mode: Mode, command: &[OsString]) -> Result<u8> {
        let mut container = self.open(mode, &unique_name())?;
        let status = use_box(&mut container, command);
        or_warn(self.close(container));
        status
    }

    fn start(&self, name: &str) -> Result<u8> {
        let container = self.open(Mode::Detached, name)?;
        self.clean_up(&container.image);
        // A box whose name nobody learns is of no use to anyone.
        if let Err(error) =
            interrupt::check().and_then(|()| Ok(writeln!(std::io::stdout(), "{name}")?))
        {
            or_warn(self.close(container));
            return Err(error);
        }
        note(BANNER);
        // Where both engines work, the other one would not know this box.
        let engine = self
            .settings
            .engine
            .map(|kind| format!(" --engine {kind}"))
            .unwrap_or_default();
        note(format_args!(
            "ready. It ends itself after {} and {GRACE}s of grace.\n  tui-test box exec{engine} {name} [-- COMMAND]\n  tui-test box stop{engine} {name}",
            duration::format(Duration::from_secs(self.settings.lifetime))
        ));
        Ok(0)
    }

    /// Returns a box that is ready, or else leaves nothing behind.
    fn open(&self, mode: Mode, name: &str) -> Result<Container<'_>> {
        self.project.check()?;
        self.engine.check_caps()?;
        if let Some(warning) = cleanup::low_disk(&self.engine) {
            note(format_args!("warning: {warning}"));
        }
        let inputs = Inputs::gather(&self.project)?;
        let lock = Lock::take()?;
        let mut container = self.create(mode, name, &inputs, &lock).inspect_err(|_| {
            cleanup::after_exit(&self.engine, &self.settings, None, &lock);
        })?;
        let started = container.start(mode);
        drop(lock);
        match started.and_then(|()| container.prepare(mode, &inputs)) {
            Ok(()) => Ok(container),
            Err(error) => {
                or_warn(self.close(container));
                Err(error)
            }
        }
    }

    fn create(
        &self,
        mode: Mode,
        name: &str,
        inputs: &Inputs,
        lock: &Lock,
    ) -> Result<Container<'_>> {
        let Self {
            project,
            settings,
            engine,
        } = self;
        interrupt::check()?;
        let others = cleanup::remove_expired(engine, lock)?;
        let image = &image::provide(engine, project, settings, lock)?;
        interrupt::check()?;
        let cache = &cleanup::claim_cache(engine, &project.key(), &others, lock)?;
        let home = Destination {
            root: project.root.clone(),
            target: project.target(),
        };
        let directory = Path::new(COPY)
            .join(project.relative(&project.current))
            .components()
            .collect();
        Container::create(
            engine,
            Plan {
                mode,
                name,
                image,
                cache,
                inputs,
                home,
                directory,
                settings,
            },
        )
    }

    fn close(&self, container: Container) -> Result<()> {
        let image = container.image.clone();
        let removed = container.remove();
        self.clean_up(&image);
        removed
    }

    fn clean_up(&self, image: &str) {
        // If an interrupt finds the lock taken, its holder will clean up in turn.
        match Lock::take() {
            Ok(lock) => cleanup::after_exit(&self.engine, &self.settings, Some(image), &lock),
            Err(_) if interrupt::status().is_some() => {}
            Err(error) => note(format_args!("warning: {error}")),
        }
    }
}

/// For `tui-test doctor`: the engine's version, and warnings about it, its disk and expired boxes.
pub(crate) fn diagnose() -> (Option<String>, Vec<String>) {
    let engine = match Session::new(CommonFlags::default(), BoxFlags::default(), None) {
        Ok(session) => session.engine,
        Err(error) => return (None, vec![error.to_string()]),
    };
    let mut warnings = Vec::from_iter(engine.check_caps().err().map(|it| it.to_string()));
    let version = format!("{} {}", engine.kind, engine.version().unwrap_or_default());
    let version = warnings.is_empty().then_some(version);
    warnings.extend(cleanup::low_disk(&engine));
    match inventory::containers(&engine) {
        Ok(containers) => {
            warnings.extend(containers.iter().filter(|it| it.is_expired()).map(|it| {
                let (name, removal) = (it.name(), cleanup::removal(&engine, it));
                format!("{name} has expired\nThe next box to start removes it, or: {removal}")
            }))
        }
        Err(error) => warnings.push(error.to_string()),
    }
    (version, warnings)
}
