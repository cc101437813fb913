//! The variables that run a scenario many times, under chaos, or with another keyboard or terminal.

use std::hash::{BuildHasher, RandomState};
use std::{env, fmt};

use crate::emulator::{Emulation, Keyboard};
use crate::error::{Error, Result};

const REPEAT: &str = "TUI_TEST_REPEAT";
const CHAOS: &str = "TUI_TEST_CHAOS";
const KEYBOARD: &str = "TUI_TEST_KEYBOARD";
const EMULATION: &str = "TUI_TEST_EMULATION";

const MAX_REPEATS: u32 = 1_000_000;

const KEYBOARDS: [(&str, Keyboard); 3] = [
    ("legacy", Keyboard::Legacy),
    ("modify-other-keys", Keyboard::ModifyOtherKeys),
    ("kitty", Keyboard::Kitty),
];

/// How one run of a scenario differs from an ordinary one. It displays as the variables that
/// replay it, each followed by a space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RunVariant {
    pub chaos: Option<u32>,
    pub keyboard: Keyboard,
    pub emulation: Emulation,
}

/// Every variant that the variables ask for.
pub(crate) struct RunVariants {
    repeats: u32,
    first_seed: Option<u32>,
    keyboards: Vec<Keyboard>,
    emulations: Vec<Emulation>,
}

impl RunVariants {
    pub fn from_env() -> Result<Self> {
        Self::chosen(None, None)
    }

    /// With values in place of two of the variables.
    pub fn chosen(repeats: Option<u32>, chaos: Option<&str>) -> Result<Self> {
        let repeats = variable(
            REPEAT,
            repeats.map(|it| it.to_string()),
            "a number from 1 to 1000000",
            |text| text.parse().ok().filter(|n| (1..=MAX_REPEATS).contains(n)),
        )?;
        let seed = variable(
            CHAOS,
            chaos.map(str::to_owned),
            "`random` or a seed up to 4294967295",
            |text| {
                let random = || (RandomState::new().hash_one(0) % 999_999_999) as u32 + 1;
                (text == "random").then(random).or(text.parse().ok())
            },
        )?;
        let wanted = "`all`, `legacy`, `modify-other-keys` or `kitty`";
        let keyboards = variable(KEYBOARD, None, wanted, |text| {
            let named = KEYBOARDS
                .iter()
                .filter(|(name, _)| ["all", name].contains(&text));
            Some(named.map(|(_, it)| *it).collect::<Vec<_>>()).filter(|it| !it.is_empty())
        })?;
        let wanted =
            "`all`, or some of `xterm`, `modern`, `16-color` and `silent` with commas between";
        let emulations = variable(EMULATION, None, wanted, |text| match text {
            "all" => Some(Emulation::ALL.to_vec()),
            _ => text.split(',').map(|it| it.trim().parse().ok()).collect(),
        })?;
        Ok(Self {
            repeats: repeats.unwrap_or(1),
            first_seed: seed.filter(|&seed| seed != 0),
            keyboards: keyboards.unwrap_or_else(|| vec![Keyboard::default()]),
            emulations: emulations.unwrap_or_else(|| vec![Emulation::default()]),
        })
    }

    /// For a terminal outside a scenario, which nothing can run again.
    pub fn only(&self) -> RunVariant {
        RunVariant {
            chaos: self.first_seed,
            keyboard: match self.keyboards[..] {
                [keyboard] => keyboard,
                _ => Keyboard::default(),
            },
            emulation: match self.emulations[..] {
                [emulation] => emulation,
                _ => Emulation::default(),
            },
        }
    }

    /// Each variant, with the line that a failure's report gets if there are several.
    pub fn rounds(&self) -> impl Iterator<Item = (RunVariant, Option<String>)> {
        let count = self.repeats as usize * self.keyboards.len() * self.emulations.len();
        let variants = (0..self.repeats).flat_map(move |repeat| {
            // 0 would replay as no chaos.
            let chaos = self.first_seed.map(|seed| seed.wrapping_add(repeat).max(1));
            self.emulations.iter().flat_map(move |&emulation| {
                let keyboards = self.keyboards.iter();
                keyboards.map(move |&keyboard| RunVariant {
                    chaos,
                    keyboard,
                    emulation,
                })
            })
        });
        let note =
            move |number| (count > 1).then(|| format!("failed in round {number} of {count}"));
        variants.zip((1..).map(note))
    }
}

impl fmt::Display for RunVariant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(seed) = self.chaos {
            write!(f, "{CHAOS}={seed} ")?;
        }
        if self.emulation != Emulation::default() {
            write!(f, "{EMULATION}={} ", self.emulation)?;
        }
        let keyboard = KEYBOARDS.iter().find(|(_, it)| *it == self.keyboard);
        keyboard.map_or(Ok(()), |(name, _)| write!(f, "{KEYBOARD}={name} "))
    }
}

/// `None` if it is unset or empty.
fn variable<T>(
    name: &str,
    chosen: Option<String>,
    wanted: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    let value = chosen
        .map(Into::into)
        .or(env::var_os(name))
        .filter(|value| !value.is_empty());
    let parsed = value.map(|value| {
        (value.to_str().and_then(|text| parse(text.trim())))
            .ok_or_else(|| Error::new(format!("{name} is {value:?}, not {wanted}")))
    });
    parsed.transpose()
}
