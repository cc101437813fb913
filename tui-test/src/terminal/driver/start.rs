//! Starts a program on a terminal, and stops it.

use std::os::fd::AsFd;
use std::time::Duration;

use rustix::process::test_kill_process_group;
use rustix::termios::tcgetpgrp;

use super::{Driver, Wake, never, rest};
use crate::condition::Mask;
use crate::emulator::{CELL_PIXELS, Emulator};
use crate::error::{Error, Result};
use crate::process::{Child, Signal};
use crate::sandbox::{Launch, Pane, Sandbox, check_size};
use crate::trace::{Trace, TraceWriter};

/// How long a program has to act on SIGHUP before it is killed.
const HANGUP_GRACE: Duration = Duration::from_secs(2);

impl Launch {
    pub(crate) fn validate(&self) -> Result<()> {
        check_size(self.size)?;
        if self.timeout.is_zero() {
            return Err(Error::new("the timeout must be more than zero"));
        }
        self.masks.iter().try_for_each(check_mask)?;
        self.never.iter().try_for_each(|never| never.validate())
    }
}

fn check_mask(mask: &Mask) -> Result<()> {
    let Mask::Matches(pattern) = mask else {
        return Ok(());
    };
    pattern.validate()?;
    match pattern.is_locatable() {
        true => Ok(()),
        false => Err(Error::new(format!(
            "cannot mask {pattern}: a mask is text or a regex"
        ))),
    }
}

impl Driver {
    /// `launch` has been validated.
    pub fn start(sandbox: Sandbox, launch: Launch) -> Result<Self> {
        let mut emulator = Emulator::new(launch.size.0, launch.size.1);
        #[cfg(feature = "graphics")]
        if launch.kitty {
            emulator.enable_graphics(sandbox.image_fetcher());
        }
        let program = sandbox.prepare(&launch.command)?;
        let pty = sandbox.supervisor().open_pty(launch.size, CELL_PIXELS)?;
        let slave = pty.open_slave()?;
        let spawn = |spawn| sandbox.supervisor().spawn(&spawn, [slave.as_fd(); 3]);
        let (child, tmux) = if launch.in_tmux {
            let (pane, channel) = Pane::create(&sandbox, launch.size)?;
            let client = spawn(sandbox.prepare(&pane.attach_command())?)?;
            (Child::start(channel, &program)?, Some((pane, client)))
        } else {
            (spawn(program)?, None)
        };
        emulator.set_tap(!launch.never.is_empty());
        Ok(Self {
            trace: TraceWriter::new(
                launch.trace.clone().unwrap_or_else(Trace::new),
                &launch.command,
                &emulator.screen(),
            ),
            screen: emulator.screen(),
            emulator,
            rest: rest::State::new(sandbox.supervisor().probe()),
            launch,
            sandbox,
            pty,
            child,
            tmux,
            inbox: Vec::new(),
            fed: 0,
            bytes_read: 0,
            ending: None,
            exit: None,
            exit_awaited: false,
            broken: None,
            echo: Default::default(),
            transcript: Default::default(),
            never: never::Watch::default(),
            #[cfg(feature = "workflow")]
            watch: None,
            outbox: Default::default(),
            lone_esc: None,
            held_button: Default::default(),
            chaos: None,
            variant: Default::default(),
            spectator: None,
            last_action: None,
        })
    }

    pub fn add_mask(&mut self, mask: Mask) -> Result<()> {
        check_mask(&mask)?;
        self.launch.masks.push(mask);
        self.rest.unsettle();
        Ok(())
    }

    /// Ends the program as closing its window would, and waits until it has gone.
    pub fn stop(&mut self) -> Result<()> {
        let job = tcgetpgrp(&self.pty).ok().filter(|_| self.tmux.is_none());
        for (signal, limit) in [
            (Signal::Hangup, HANGUP_GRACE),
            (Signal::Kill, self.launch.timeout),
        ] {
            if self.exit.is_none() {
                self.child.signal(signal);
                // A stopped program would not act on the hangup.
                self.child.signal(Signal::Continue);
                let end = self.sandbox.clock().after(limit);
                self.drive(end, Wake::Output, |driver| Ok(driver.exit))?;
            }
        }
        // Behind a wrapper script the real program is hung up on only now, and may hold a lock.
        if let Some(job) = job {
            let end = self.sandbox.clock().after(HANGUP_GRACE);
            self.drive(end, Wake::Tick(Duration::from_millis(5)), |_| {
                Ok(test_kill_process_group(job).err())
            })?;
        }
        if let Some((pane, _)) = &self.tmux {
            pane.close(&self.sandbox);
        }
        match self.exit {
            Some(_) => Ok(()),
            None => Err(Error::new(format!(
                "waited {} for {} to end",
                self.spent(),
                self.program_name()
            ))),
        }
    }
}
