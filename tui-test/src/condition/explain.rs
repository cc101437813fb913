//! Why a condition does not hold.

use super::describe::{quoted, times};
use super::haystack::{Haystack, Layout};
use super::nearest::nearest;
use super::search::{Count, Look, Search, has_echo};
use super::{Condition, Node, Scene};
use crate::screen::{Area, Missing, Position, Region, Screen};

/// How many parts, places or titles an explanation lists.
const MAX_LISTED: usize = 5;
/// How many matches it counts.
const MAX_COUNTED: usize = 1000;
/// How many cells it searches for near misses.
const MAX_CELLS: u32 = 60_000;

const ECHO: &str = "only as the echo of the test's own typing";

/// How the line about similar text begins.
const NEAREST_TEXT: &str = "nearest: \"";

impl Condition {
    /// Lines for a failure report. There are none if it holds, or if nothing comes close.
    pub(crate) fn explain(&self, scene: &Scene<'_>) -> Vec<String> {
        let mut unmet = Vec::new();
        self.collect_unmet(true, scene, &mut unmet);
        let mut lines = Vec::new();
        for (part, truth) in unmet.iter().take(MAX_LISTED) {
            let reasons = part.reasons(*truth, scene);
            if self.is_list() {
                lines.push(format!("not met: {}", part.phrase(*truth)));
                lines.extend(reasons.iter().map(|reason| format!("  {reason}")));
            } else {
                lines.extend(reasons);
            }
        }
        if unmet.len() > MAX_LISTED {
            lines.push(format!("not met: {} more", unmet.len() - MAX_LISTED));
        }
        lines
    }

    /// The same, without a guess at similar text if the program has crashed. The crash is the
    /// reason then, and its report is full of words.
    pub(crate) fn explain_given_crash(&self, has_crashed: bool, scene: &Scene<'_>) -> Vec<String> {
        let mut lines = self.explain(scene);
        lines.retain(|it| !(has_crashed && it.trim_start().starts_with(NEAREST_TEXT)));
        lines
    }

    /// The simple conditions that stand in the way, each with what it should be.
    fn collect_unmet<'a>(
        &'a self,
        truth: bool,
        scene: &Scene<'_>,
        unmet: &mut Vec<(&'a Self, bool)>,
    ) {
        if self.is_surely(truth, scene) {
            return;
        }
        if self.parts().is_empty() {
            unmet.push((self, truth));
        }
        let truth = truth != matches!(self.0, Node::Gone(_));
        for part in self.parts() {
            part.collect_unmet(truth, scene, unmet);
        }
    }

    fn reasons(&self, truth: bool, scene: &Scene<'_>) -> Vec<String> {
        let screen = scene.screen;
        vec![match &self.0 {
            Node::Search(search) => return search.reasons(truth, scene),
            #[cfg(feature = "graphics")]
            Node::Pixels(pixels) => return pixels.reasons(truth, screen),
            Node::Changes(region) => match region.resolve(screen) {
                Err(missing) => no_region(region, missing, screen),
                Ok(area) if truth && scene.hides_echo() && holds_echo(screen, &area) => {
                    "the echo of the test's own typing is not a change".to_owned()
                }
                Ok(_)
                    if truth
                        && self.judge(&Scene {
                            masks: &[],
                            ..*scene
                        }) =>
                {
                    "only masked cells have changed".to_owned()
                }
                Ok(_) => return Vec::new(),
            },
            Node::CursorAt(at) if !Area::of(screen).contains(*at) => {
                format!("{at} is outside the {} screen", size(screen))
            }
            Node::CursorAt(_) if scene.cursor_follows_echo() => {
                format!(
                    "the echo of the test's own typing left the cursor at {}",
                    screen.cursor()
                )
            }
            Node::CursorAt(_) => format!("the cursor is at {}", screen.cursor()),
            Node::Title(_) if screen.title().is_empty() => {
                "the program has set no title".to_owned()
            }
            Node::Title(_) => format!("the title is {}", quoted(screen.title())),
            Node::Selected(row) => match (screen.is_selected(row), screen.selected_text()) {
                (None, _) => {
                    "no pointer or bar marks a row of its list: `select` learns other marks".into()
                }
                (_, Some(text)) => format!("the selected row is {}", quoted(&text)),
                _ => return Vec::new(),
            },
            Node::Predicate(_, test) if truth && scene.hides_echo() && test(screen) => {
                "it holds only with the echo of the test's own typing".to_owned()
            }
            _ => return Vec::new(),
        }]
    }
}

impl Search {
    fn reasons(&self, truth: bool, scene: &Scene<'_>) -> Vec<String> {
        let screen = scene.screen;
        let area = match self.region.resolve(screen) {
            Ok(area) => area,
            Err(missing) => return vec![no_region(&self.region, missing, screen)],
        };
        let found = self.find_all(screen, &area, true, MAX_COUNTED);
        let is_echo = |at: &&Vec<Position>| !scene.echo_counts && has_echo(screen, at);
        let echoes = found.iter().filter(is_echo).count();
        let lead = match (found.len(), truth) {
            (0, true) if self.count != Count::Exactly(0) => return self.near_misses(screen, &area),
            (0, _) => return Vec::new(),
            (1, false) => "still".to_owned(),
            (1, true) if self.count == Count::AtLeast(1) && self.nth.is_none() => {
                "found".to_owned()
            }
            (MAX_COUNTED, _) => format!("found {MAX_COUNTED} times or more,"),
            (n, true) => format!("found {},", times(n)),
            (n, false) => format!("still there {},", times(n)),
        };
        let places = listed(found.iter().map(|at| at[0].to_string()).collect(), "; ");
        vec![match echoes {
            0 => format!("{lead} at {places}"),
            n if n < found.len() => format!("{lead} at {places}, but {} {ECHO}", times(n)),
            _ if truth => format!("{lead} at {places}, but {ECHO}"),
            _ => format!("{lead} at {places}, as the echo of the test's own typing"),
        }]
    }

    fn near_misses(&self, screen: &Screen, area: &Area) -> Vec<String> {
        let window = window(screen, area);
        let mut lines = Vec::from_iter(self.near_miss(screen, area, &window));
        if window != Area::of(screen) {
            let rows = Region::rows(window.rows);
            lines.push(format!(
                "only {rows} of this large screen were searched for near misses"
            ));
        }
        lines
    }

    /// Drops the demands on a match one at a time, to see which one stands in the way.
    fn near_miss(&self, screen: &Screen, area: &Area, window: &Area) -> Option<String> {
        let inside = Area {
            rows: area.rows.start.max(window.rows.start)..area.rows.end.min(window.rows.end),
            cols: area.cols.clone(),
        };
        let mut loose = self.clone();
        loose.nth = None;
        let first = |loose: &Search, area| loose.find(screen, area, true, 1).pop();
        let found = |at: Vec<Position>, but: &str| Some(format!("found at {}, but {but}", at[0]));

        loose.look = Look::default();
        if let Some(at) = first(&loose, &inside) {
            let style = self.look.misfit(screen, &at)?.style();
            return found(at, &format!("it is {style}, not {}", self.look));
        }
        if let Some(at) = first(&loose, window) {
            let how = if at.iter().any(|at| area.contains(*at)) {
                "partly "
            } else {
                ""
            };
            return found(at, &format!("{how}outside {}", self.region));
        }
        loose.whole_word = false;
        if let Some(at) = first(&loose, &inside) {
            return found(at, "only as part of a longer word");
        }
        let laid_out = |change: fn(&mut Layout)| {
            let mut layout = self.layout();
            change(&mut layout);
            let hay = Haystack::new(screen, &inside, layout);
            self.candidates(&hay, |_| true).next()
        };
        if let Some(at) = laid_out(|layout| layout.reveal = true) {
            return found(at, "it is concealed");
        }
        if self.pattern.is_regex {
            if let Some(at) = laid_out(|layout| layout.padded = true) {
                return found(
                    at,
                    "only with the blanks that end the row, which a regex does not see",
                );
            }
            loose.pattern.ignore_case();
            return found(first(&loose, &inside)?, "in another case");
        }
        let rejoined = laid_out(|layout| layout.rejoined = true);
        if let Some(at) = rejoined.filter(|at| at[0].row != at[at.len() - 1].row) {
            return found(
                at,
                "broken over rows by the program; wrapped() would match it",
            );
        }
        let near = [&inside, window].map(|area| nearest(&self.pattern.source, screen, area));
        let near = near
            .into_iter()
            .flatten()
            .min_by_key(|near| near.distance)?;
        let mut line = format!("nearest: {} at {}", quoted(&near.text), near.cells[0]);
        if has_echo(screen, &near.cells) {
            line += ", which is the echo of the test's own typing";
        } else if !area.contains(near.cells[0]) {
            line += &format!(", outside {}", self.region);
        }
        Some(line)
    }
}

/// The whole screen; or, of a huge one, the rows of `area` that are nearest to the cursor.
fn window(screen: &Screen, area: &Area) -> Area {
    let height = (MAX_CELLS / u32::from(screen.cols())).clamp(1, screen.rows().into()) as u16;
    let middle = screen
        .cursor()
        .row
        .clamp(area.rows.start, area.rows.end - 1);
    let top = middle
        .saturating_sub(height / 2)
        .min(screen.rows() - height);
    Area {
        rows: top..top + height,
        cols: 0..screen.cols(),
    }
}

fn holds_echo(screen: &Screen, area: &Area) -> bool {
    area.positions().any(|at| has_echo(screen, &[at]))
}

fn size(screen: &Screen) -> String {
    format!("{}x{}", screen.cols(), screen.rows())
}

pub(crate) fn no_region(region: &Region, missing: Missing<'_>, screen: &Screen) -> String {
    let title = match missing {
        Missing::NoBox(title) => title,
        Missing::NoText(text) => {
            return format!("there is no {}, as whole words, to go by", quoted(text));
        }
        Missing::Ambiguous(text) => {
            let areas = region.areas(screen).unwrap_or_default().into_iter();
            let places = listed(
                areas.map(|it| Region::rows(it.rows).to_string()).collect(),
                "; ",
            );
            return format!(
                "{} is in several places, so this may mean {places}: narrow it to one pane",
                quoted(text)
            );
        }
        Missing::OffScreen => {
            return format!("no cell of the {} screen is in {region}", size(screen));
        }
    };
    let titles: Vec<String> = screen.box_titles().iter().map(|t| quoted(t)).collect();
    if titles.is_empty() {
        return format!(
            "no box is titled {}, and no other box has a title",
            quoted(title)
        );
    }
    format!(
        "no box is titled {}; the titles are {}",
        quoted(title),
        listed(titles, ", ")
    )
}

fn listed(mut items: Vec<String>, separator: &str) -> String {
    if items.len() > MAX_LISTED {
        items.truncate(MAX_LISTED);
        items.push("…".to_owned());
    }
    items.join(separator)
}
