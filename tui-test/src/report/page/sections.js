// The parts of the page that do not move.

const { run, chapters, media } = data;
const checks = data.notes.filter((note) => note.type === "check");
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const badge = (verdict) => make("span", `badge ${verdict}`, verdict);
const setFacts = (element, facts) => element.replaceChildren(...facts.filter(Boolean).map((fact) => make("span", "", fact)));

function duration(micros) {
  if (micros >= 6e8) return micros >= 72e8 ? `${+(micros / 36e8).toFixed(2)} h` : `${+(micros / 6e7).toFixed(2)} min`;
  if (micros >= 1e6) return `${(micros / 1e6).toFixed(2)} s`;
  return `${(micros / 1e3).toFixed(micros < 1e3 ? 2 : micros < 1e4 ? 1 : 0)} ms`;
}

function addRow(section, ...cells) {
  section.hidden = false;
  section.querySelector("tbody").append(make("tr", "", ...cells.map((cell) => make("td", "", cell))));
}

// A virtual clock's time, and how far a step has moved it.
const date = (micros) => new Date(Math.min(micros / 1000, 8e15)).toISOString().replace(".000", "");
const moved = (step) => step?.clock_end > step?.clock && `clock +${duration(step.clock_end - step.clock)}`;

function drawHeader() {
  $("#verdict").append(badge(run.verdict));
  $("#name").textContent = run.name;
  const times = chapters.map(({ step }) => step?.key_to_screen).filter(Number.isFinite).sort((a, b) => a - b);
  setFacts($("#facts"), [
    run.suite,
    counted(chapters.length - 1, "step"),
    checks.length && `${checks.filter((check) => check.ok).length} of ${counted(checks.length, "check")} passed`,
    run.duration && duration(run.duration),
    times.length && `key to screen: median ${duration(times[times.length >> 1])}, slowest ${duration(times.at(-1))}`,
    run.started && new Date(run.started * 1000).toLocaleString(),
  ]);
  const warn = (text) => $("#warnings").append(make("p", "note", text));
  if (run.verdict === "unfinished") warn("This run was cut short. The trace has what was written until then.");
  const lost = new Set(data.notes.filter((note) => note.type === "dropped").map((note) => note.what));
  if (lost.size) warn(`This run outgrew the trace's limits, so its oldest ${[...lost].join(", ")} were dropped.`);
  $("#media-note").hidden = !media.note;
  $("#media-note").textContent = media.note;
}

function drawFailure({ message, location, source }) {
  const [headline, ...details] = String(message).split("\n");
  $("#failure").hidden = false;
  $("#headline").textContent = headline;
  $("#details").textContent = details.join("\n");
  $("#location").textContent = location;
  $("#rerun").textContent = run.rerun;
  source?.text.split("\n").forEach((text, index) => {
    const line = make("div", source.first + index === source.line ? "here" : "", text);
    line.dataset.line = source.first + index;
    $("#source").append(line);
  });
  const nearest = [...details.join("\n").matchAll(/^nearest: "(.*)" at row (\d+), column (\d+)/gm)];
  const marks = nearest.map(([, text, row, col]) => ["nearest", +row, +col, [...text.replace(/\\(.)/g, "$1")].length]);
  $("#failure-screen").append(drawScreen(data.failure ?? chapters.at(-1).after, marks));
}

// Returns a button for each chapter.
function drawTimeline() {
  let open = [];
  return chapters.map(({ step, caption, failed }) => {
    const add = (depth, child) => {
      const item = make("li", "", child);
      item.style.setProperty("--depth", depth);
      $("#timeline").append(item);
    };
    const helpers = step?.helpers ?? [];
    helpers.forEach((helper, depth) => {
      if (open[depth]?.id !== helper.id) add(depth, make("div", "helper", helper.label));
    });
    open = helpers;
    const sign = failed ? "✗" : step?.sent !== undefined ? "›" : step && !step.wait ? "·" : "✓";
    const took = step?.key_to_screen ?? (step?.wait && step.end ? step.end - step.time : undefined);
    const button = make("button", failed ? "failed" : "",
      make("span", "sign", sign),
      make("span", "label", step?.label ?? caption),
      make("span", "quiet", moved(step) || (took === undefined ? "" : duration(took))));
    if (step?.description) button.append(make("span", "purpose", step.description));
    button.tabIndex = -1;
    add(helpers.length, button);
    return button;
  });
}

function drawStep({ step, caption, before, after }) {
  $("#step-title").textContent = step ? [step.description, step.label].filter(Boolean).join(": ") : caption;
  setFacts($("#step-facts"), step ? [
    step.location,
    step.helpers && `in ${step.helpers.map((helper) => helper.label).join(" > ")}`,
    `at ${duration(step.time)}`,
    step.end ? `took ${duration(step.end - step.time)}` : "did not finish",
    step.clock !== undefined && `program's time ${date(step.clock)}`,
    moved(step),
    step.key_to_screen !== undefined && `key to screen ${duration(step.key_to_screen)}`,
  ] : []);
  const [old, now] = [data.screens[before], data.screens[after]];
  const runs = old && now ? changedCells(old, now) : [];
  const marks = runs.map((cells) => ["changed", ...cells]);
  const cells = counted(runs.reduce((sum, cells) => sum + cells[2], 0), "cell");
  const hasNewImages = old && now && JSON.stringify(old.images) !== JSON.stringify(now.images);
  $("#changes").textContent = `${cells}${hasNewImages ? " and the images" : ""} changed`;
  $("#before").replaceChildren(drawScreen(before, marks, step?.clicks));
  $("#after").replaceChildren(drawScreen(after, marks));
}

function drawTables() {
  for (const check of checks) {
    const index = chapters.findIndex(({ step }) => step && step.id === check.step);
    const name = make(index < 0 ? "span" : "a", "", check.name);
    name.href = `#step-${index + 1}`;
    addRow($("#checks"), badge(check.ok ? "passed" : "failed"), name, check.detail ?? "");
  }
  for (const [name, time, screen] of data.stills) {
    const caption = make("figcaption", "", `${name} `, make("span", "quiet", `at ${duration(time)}`));
    $("#stills").hidden = false;
    $("#stills .gallery").append(make("figure", "", caption, drawScreen(screen)));
  }
  for (const note of data.notes) {
    const text = {
      launch: () => `started ${(note.command ?? []).join(" ")}`,
      exit: () => (note.signal ? `was killed by signal ${note.signal}` : `exited with status ${note.code}`),
      notice: () => note.text,
    }[note.type]?.();
    const where = launches.length > 1 ? `terminal ${note.terminal + 1}: ` : "";
    if (text) addRow($("#programs"), make("span", "quiet", duration(note.time)), where + text);
  }
}

drawHeader();
if (run.failure) drawFailure(run.failure);
drawTables();
