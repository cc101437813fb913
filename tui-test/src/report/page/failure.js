// The failure in the headline.

const headlineSnapshot = run.failure?.soft ? snapshotAt(data.blamed) : undefined;

function drawSource({ first, line, text }) {
  text.split("\n").forEach((text, index) => {
    const element = make("div", first + index === line ? "here" : "", text);
    element.dataset.line = first + index;
    $("#source").append(element);
  });
}

function drawFailureScreen(details) {
  const screen = data.failure ?? chapters.at(-1).after;
  const nearest = [...details.matchAll(/^nearest: "(.*)" at row (\d+), column (\d+)/gm)];
  const marks = nearest.map(([, text, row, col]) =>
    ["nearest", +row, +col, columnsOf(data.screens[screen], +row, +col, [...text.replace(/\\(.)/g, "$1")].length)]);
  $("#failure-screen").style.setProperty("--cols", data.screens[screen]?.cols ?? 0);
  $("#failure-screen").append(drawScreen(screen, marks));
}

function drawCrash(text) {
  const report = make("pre", "", text);
  $("#crash").hidden = false;
  $("#crash").append(report);
  // Python says last what went wrong.
  if (text.includes("most recent call last")) report.scrollTop = report.scrollHeight;
}

function drawFailure({ message, location, source }) {
  const [headline, ...lines] = String(message).split("\n");
  const crashes = new Set(notesOf("crash").map((note) => note.text));
  // The message quotes a crash's report, but perhaps not all of it.
  const details = lines.filter((line) => !(crashes.size && line.startsWith("  |"))).join("\n");
  $("#failure").hidden = false;
  $("#headline").textContent = headline;
  $("#details").textContent = details;
  $("#location").textContent = location;
  if (source) drawSource(source);
  if (run.rerun) $("#rerun").append(drawCommand("Run it again", run.rerun));
  crashes.forEach(drawCrash);
  $("#failure-snapshot").hidden = !headlineSnapshot;
  $("#failure-screen").hidden = !!headlineSnapshot;
  if (headlineSnapshot) $("#failure-snapshot").append(drawSnapshot(headlineSnapshot));
  else drawFailureScreen(details);
}

if (run.failure) drawFailure(run.failure);
drawSnapshots(headlineSnapshot);
