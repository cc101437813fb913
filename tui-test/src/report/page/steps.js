// The list of steps, and one step's screens.

const clockMoved = (step) => step?.clock_end > step?.clock && `clock +${duration(step.clock_end - step.clock)}`;

function drawTerminalTag(step) {
  const name = terminalName(step?.terminal);
  if (!name) return "";
  const tag = Object.assign(make("span", "terminal", name), { title: data.commands[step.terminal] ?? "" });
  tag.style.setProperty("--hue", 150 + step.terminal * 137);
  return tag;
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
      make("span", "label", drawTerminalTag(step), step?.label ?? caption),
      make("span", "quiet", clockMoved(step) || (took === undefined ? "" : duration(took))));
    if (step?.description) button.append(make("span", "purpose", step.description));
    button.tabIndex = -1;
    add(helpers.length, button);
    return button;
  });
}

// The cells that a step clicked. A wait shows those of the input whose effect it waits for.
function clickedCells(index) {
  const [{ step }, earlier] = [chapters[index], chapters[index - 1]?.step];
  const input = step?.wait && earlier?.terminal === step.terminal ? earlier : step;
  return [...new Map((input?.clicks ?? []).map(cellAt).map((cell) => [`${cell}`, cell])).values()];
}

const clickMarks = (index) => clickedCells(index).map((cell) => ["click", ...cell, 1]);

function cellsChangedIn(index) {
  const [old, now] = [data.screens[chapters[index].before], data.screens[chapters[index].after]];
  return old && now ? changedCells(old, now) : [];
}

function drawBeforeAndAfter(index) {
  const { before, after } = chapters[index];
  const [old, now, cells] = [data.screens[before], data.screens[after], cellsChangedIn(index)];
  const marks = [...marksOf("changed", cells), ...clickMarks(index)];
  const hasNewImages = old && now && JSON.stringify(old.images) !== JSON.stringify(now.images);
  const changes = make("span", "quiet", `${counted(cells.length, "cell")}${hasNewImages ? " and the images" : ""} changed`);
  return drawPair(["before", ["Before"], drawScreen(before, marks)], ["after", ["After ", changes], drawScreen(after, marks)]);
}

function drawStep(index) {
  const { step, caption, failed } = chapters[index];
  const snapshot = snapshotAt(index);
  const check = step && checks.find((check) => check.step === step.id);
  const title = step ? [step.description, step.label].filter(Boolean).join(": ") : caption;
  $("#step-title").replaceChildren(...(step && failed ? [badge("failed"), " "] : []), title);
  setFacts($("#step-facts"), step ? [
    check?.detail,
    terminalName(step.terminal),
    step.location,
    step.helpers && `in ${step.helpers.map((helper) => helper.label).join(" > ")}`,
    `at ${duration(step.time)}`,
    step.end ? `took ${duration(step.end - step.time)}` : "did not finish",
    ...clickedCells(index).map(([row, col]) => `mouse at row ${row}, column ${col}`),
    step.clock !== undefined && `program's time ${date(step.clock)}`,
    clockMoved(step),
    step.key_to_screen !== undefined && `key to screen ${duration(step.key_to_screen)}`,
  ] : []);
  $("#step-screens").replaceChildren(snapshot ? drawSides(snapshot) : drawBeforeAndAfter(index));
  reveal($("#step-screens"));
}
