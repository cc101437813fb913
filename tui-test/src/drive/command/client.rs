//! Commands to a drive that is running.

use std::io::BufReader;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use serde_json::{Value, json};

use super::Setup;
use super::write::{Output, Script};
use crate::drive::directory::Directory;
use crate::drive::script::Step;
use crate::drive::wire::{self, Answer, Refusal};
use crate::emulator::Emulator;
use crate::error::Context;

/// A drive answers a question at once, unless its process has been suspended.
const PATIENCE: Duration = Duration::from_secs(30);

/// A drive, by its name. Every method fails if it is not running, or refuses.
#[derive(Debug)]
pub struct Drive(pub String);

/// What each running drive says of itself.
///
/// # Errors
///
/// If their directory is not private.
pub fn list() -> Answer<Vec<Value>> {
    let names = Directory::open()?.names();
    let about = |name| Drive(name).ask(json!({ "do": "about" })).ok();
    Ok(names.into_iter().filter_map(about).collect())
}

impl Drive {
    /// Sends a request, and gives the connection.
    pub(super) fn open(&self, mut request: Value) -> Answer<BufReader<UnixStream>> {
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
        let what = || format!("reach the drive `{name}`");
        let stream = UnixStream::connect(socket).failed_to(what)?;
        request["version"] = wire::VERSION.into();
        wire::send(&stream, &request).failed_to(what)?;
        Ok(BufReader::new(stream))
    }

    fn answer(&self, from: &mut BufReader<UnixStream>) -> Answer {
        let silence = || Refusal::failed(format!("the drive `{}` gave no answer", self.0));
        wire::decode(wire::receive(from).ok_or_else(silence)?)
    }

    /// For what is answered at once.
    fn ask(&self, request: Value) -> Answer {
        let mut connection = self.open(request)?;
        let _ = connection.get_ref().set_read_timeout(Some(PATIENCE));
        self.answer(&mut connection)
    }

    /// For what waits its turn.
    fn order(&self, request: Value) -> Answer {
        self.answer(&mut self.open(request)?)
    }

    /// Makes the steps in order, and gives what they have to print.
    pub fn make(&self, steps: &[Step], timeout: Option<Duration>) -> Answer<Vec<String>> {
        let steps: Vec<Value> = steps.iter().map(Step::to_json).collect();
        let timeout = timeout.map(|it| it.as_millis() as u64);
        let printed =
            self.order(json!({ "do": "steps", "steps": steps, "timeout_ms": timeout }))?;
        Ok(wire::strings(&printed).unwrap_or_default())
    }

    /// The screen, in the format of `screen --json`.
    pub fn screen(&self) -> Answer {
        self.ask(json!({ "do": "screen" }))
    }

    /// The screen as a PNG file.
    pub fn png(&self) -> Answer<Vec<u8>> {
        let mut picture = self.ask(json!({ "do": "screen", "picture": true }))?;
        let Some(((cols, rows), paint)) =
            wire::pair(&picture["size"]).zip(picture["paint"].as_str())
        else {
            return Ok(
                serde_json::from_value(picture["png"].take()).failed_to(|| "read the picture")?
            );
        };
        let mut emulator = Emulator::new(cols, rows);
        emulator.feed(paint.as_bytes());
        Ok(emulator.screen().to_png())
    }

    /// A line for each process in the sandbox.
    pub fn processes(&self) -> Answer<Vec<String>> {
        Ok(wire::strings(&self.ask(json!({ "do": "ps" }))?).unwrap_or_default())
    }

    /// The mode, and how to call each of its helpers.
    pub fn helpers(&self) -> Answer<(String, Vec<String>)> {
        let answer = self.order(json!({ "do": "helpers" }))?;
        Ok(wire::string(&answer["mode"])
            .zip(wire::strings(&answer["helpers"]))
            .unwrap_or_default())
    }

    /// Writes what has been done so far, and gives remarks on what had to be left out.
    pub fn save(&self, output: &Output) -> Answer<Vec<String>> {
        let answer = self.ask(json!({ "do": "script" }))?;
        let steps = answer["steps"]
            .as_array()
            .into_iter()
            .flatten()
            .map(Step::from_json);
        let steps: Option<Vec<Step>> = steps.collect();
        let script = Script {
            setup: Setup::from_json(&answer["setup"]),
            steps: steps.ok_or_else(|| {
                Refusal::failed("the drive has a step that this command does not know")
            })?,
            ..Script::default()
        };
        let mut draft = output.draft(&script)?;
        output.write(&draft.text)?;
        draft.remarks.extend(wire::string(&answer["remark"]));
        Ok(draft.remarks)
    }

    /// Lets a paused scenario go on.
    pub fn resume(&self) -> Answer<()> {
        self.order(json!({ "do": "resume" })).map(drop)
    }

    /// Ends the drive, and returns once its name is free.
    pub fn stop(&self) -> Answer<()> {
        let mut connection = self.open(json!({ "do": "stop" }))?;
        self.answer(&mut connection)?;
        wire::receive(&mut connection).map_or(Ok(()), |cleaned| wire::decode(cleaned).map(drop))
    }
}
