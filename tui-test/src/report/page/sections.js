// The header, and the lists below the timeline.

const checks = notesOf("check");

function addRow(section, ...cells) {
  section.hidden = false;
  section.querySelector("tbody").append(make("tr", "", ...cells.map((cell) => make("td", "", cell))));
}

const median = (sorted) => (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;

function drawHeader() {
  $("#verdict").append(badge(run.verdict));
  $("#name").textContent = run.name;
  const times = chapters.map(({ step }) => step?.key_to_screen).filter(Number.isFinite).sort((a, b) => a - b);
  const clock = chapters.find(({ step }) => step?.clock !== undefined)?.step.clock;
  setFacts($("#facts"), [
    run.suite,
    counted(chapters.length - 1, "step"),
    checks.length && link("#checks", `${checks.filter((check) => check.ok).length} of ${counted(checks.length, "check")} passed`),
    data.files.logs.length && link("#logs", counted(data.files.logs.length + data.files.more_logs, "log")),
    run.duration && duration(run.duration),
    times.length && `key to screen: median ${duration(median(times))}, slowest ${duration(times.at(-1))}`,
    run.started && new Date(run.started * 1000).toLocaleString(),
    clock !== undefined && `virtual clock from ${date(clock)}`,
  ]);
  const warn = (text) => $("#warnings").append(make("p", "note", text));
  if (run.verdict === "unfinished") warn("This run was cut short. The trace has what was written until then.");
  const lost = new Set(notesOf("dropped").map((note) => note.what));
  if (lost.size) warn(`This run outgrew the trace's limits, so its oldest ${[...lost].join(", ")} were dropped.`);
  $("#media-note").hidden = !media.note;
  $("#media-note").textContent = media.note;
}

// An index says in its links where it is. Only a relative path is taken from the address.
const askedIndex = location.search.match(/^\?index=([\w.%-][\w.%/-]*)$/)?.[1];

function drawIndexLink() {
  const index = askedIndex ?? data.index;
  if (index) Object.assign($("#index"), { href: index, hidden: false });
}

function drawTables() {
  for (const check of checks) {
    addRow($("#checks"), badge(check.ok ? "passed" : "failed"), stepLink(check.step, check.name), check.detail ?? "");
  }
  for (const [name, time, screen] of data.stills) {
    const caption = make("figcaption", "", `${name} `, make("span", "quiet", `at ${duration(time)}`));
    $("#stills").hidden = false;
    $("#stills .gallery").append(make("figure", "", caption, drawScreen(screen)));
  }
  for (const note of data.notes) {
    const text = {
      launch: () => `started ${data.commands[note.terminal ?? 0]}`,
      exit: () => (note.signal ? `was killed by signal ${note.signal}` : `exited with status ${note.code}`),
      notice: () => note.text,
    }[note.type]?.();
    const line = [terminalName(note.terminal), text].filter(Boolean).join(": ");
    if (text) addRow($("#programs"), make("span", "quiet", duration(note.time)), line);
  }
}

function drawFiles({ links, logs, more_logs }) {
  $("#logs").hidden = !logs.length;
  for (const { path, url, text, left_out } of logs) {
    const note = left_out ? `Its first ${left_out} bytes are only in the file.` : text ? "" : "It is empty.";
    // Many loggers colour their lines even in a file.
    const contents = make("pre", "", text.replace(/\x1b\[[\d;]*m/g, ""));
    $("#logs").append(make("h3", "", url ? link(url, path) : path), make("p", "quiet", note), contents);
    contents.scrollTop = contents.scrollHeight;
  }
  if (more_logs) $("#logs").append(make("p", "quiet", `The folder logs/ has ${more_logs} more.`));
  setFacts($("#files p"), links.map((name) => link(name, name)));
}

drawHeader();
drawIndexLink();
drawTables();
drawFiles(data.files);
