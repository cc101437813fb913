//! Commands to a drive that is running.

use std::io::BufReader;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use serde::de::DeserializeOwned;
use tui_test::__private::engine::directory::Directory;
use tui_test::__private::engine::screen_after;
use tui_test::__private::engine::wire::{
    self, About, Answer, HelperList, Order, Picture, Refusal, Request, SavedScript, ScreenText,
    Versioned,
};

use crate::error::Failed;
use crate::write::{Output, Script};

/// A drive answers a question at once, unless its process has been suspended.
const PATIENCE: Duration = Duration::from_secs(30);

/// A drive, by its name. Every method fails if it is not running, or refuses.
#[derive(Debug)]
pub struct Drive(pub String);

/// What each running drive says of itself.
pub fn list() -> Answer<Vec<About>> {
    let names = Directory::open()?.names();
    let about = |name| Drive(name).ask(Request::About).ok();
    Ok(names.into_iter().filter_map(about).collect())
}

impl Drive {
    /// Sends a request, and gives the connection.
    pub(super) fn open(&self, body: Request) -> Answer<BufReader<UnixStream>> {
        let (name, directory) = (&self.0, Directory::open()?);
        let (names, socket) = (directory.names(), directory.socket(name));
        drop(directory);
        if !names.contains(name) {
            let others = match names.is_empty() {
                true => "start one: tui-test drive start -- COMMAND".into(),
                false => format!("these are running: {}", names.join(", ")),
            };
            return Err(Refusal::failed(format!(
                "no drive is named `{name}`\n{others}"
            )));
        }
        let what = format!("reach the drive `{name}`");
        let stream = UnixStream::connect(socket).or_refuse(&what)?;
        let version = body.version();
        wire::send(&stream, &Versioned { version, body }).or_refuse(&what)?;
        Ok(BufReader::new(stream))
    }

    fn answer<T: DeserializeOwned>(&self, from: &mut BufReader<UnixStream>) -> Answer<T> {
        let silence = || {
            Err(Refusal::failed(format!(
                "the drive `{}` gave no answer",
                self.0
            )))
        };
        wire::receive_answer(from).unwrap_or_else(silence)
    }

    /// For what is answered at once.
    fn ask<T: DeserializeOwned>(&self, request: Request) -> Answer<T> {
        let mut connection = self.open(request)?;
        let _ = connection.get_ref().set_read_timeout(Some(PATIENCE));
        self.answer(&mut connection)
    }

    /// For what waits its turn.
    fn order<T: DeserializeOwned>(&self, request: Request) -> Answer<T> {
        self.answer(&mut self.open(request)?)
    }

    /// Has the steps played in order, and gives what they have to print.
    pub fn play(&self, steps: Vec<Order>, timeout: Option<Duration>) -> Answer<Vec<String>> {
        let timeout_ms = timeout.map(|it| it.as_millis() as u64);
        self.order(Request::Steps { steps, timeout_ms })
    }

    pub fn about(&self) -> Answer<About> {
        self.ask(Request::About)
    }

    pub fn screen(&self, styles: bool) -> Answer<ScreenText> {
        self.ask(Request::Screen {
            picture: false,
            styles,
        })
    }

    /// The screen as a PNG file.
    pub fn png(&self) -> Answer<Vec<u8>> {
        Ok(
            match self.ask(Request::Screen {
                picture: true,
                styles: false,
            })? {
                Picture::Png { png } => png,
                Picture::Paint { size, paint } => screen_after(size, &paint).to_png(),
            },
        )
    }

    /// A line for each process in the sandbox.
    pub fn processes(&self) -> Answer<Vec<String>> {
        self.ask(Request::Ps)
    }

    pub fn helpers(&self) -> Answer<HelperList> {
        self.order(Request::Helpers)
    }

    /// Writes what has been done so far, and gives remarks on what had to be left out.
    pub fn save(&self, output: &Output) -> Answer<Vec<String>> {
        let SavedScript {
            setup,
            steps,
            remark,
            warnings,
        } = self.ask(Request::Script)?;
        let setup = setup.map(|it| serde_json::from_str(&it)).transpose();
        let mut draft = output.draft(&Script {
            setup: setup.or_refuse("read how the drive was started")?,
            steps,
            ..Script::default()
        })?;
        output.write(&draft.text)?;
        draft.remarks.extend(remark.into_iter().chain(warnings));
        Ok(draft.remarks)
    }

    /// Lets a paused scenario go on.
    pub fn resume(&self) -> Answer<()> {
        self.order(Request::Resume)
    }

    /// Ends the drive, and returns once its name is free.
    pub fn stop(&self) -> Answer<()> {
        let mut connection = self.open(Request::Stop)?;
        self.answer::<()>(&mut connection)?;
        wire::receive_answer(&mut connection).unwrap_or(Ok(()))
    }
}
