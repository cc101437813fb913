// A snapshot that did not match: its stored and new screens, and how they differ.

const snapshotAt = (chapter) => data.snapshots.find(({ step }) => chapterOf(step) === chapter);

// Gives the marks, and the same in words.
function compareSnapshot({ screens, cells, first_difference }) {
  const [stored, now] = screens.map((index) => data.screens[index]);
  if (!stored) return [[], ""];
  const changed = cells ?? changedCells(stored, now);
  const size = (screen) => `${screen.cols}x${screen.rows.length}`;
  const cursor = (screen) => screen.cursor?.join(":") ?? "hidden";
  const hasMoved = cursor(stored) !== cursor(now);
  const words = [
    changed.length && `${counted(changed.length, "cell")} ${changed.length === 1 ? "differs" : "differ"}`,
    size(stored) !== size(now) && `the size was ${size(stored)}, and is ${size(now)}`,
    hasMoved && `the cursor was ${cursor(stored)}, and is ${cursor(now)}`,
  ].filter(Boolean);
  if (!words.length && first_difference) {
    words.push(`the file has ${JSON.stringify(first_difference[0])} in place of ${JSON.stringify(first_difference[1])}`);
  }
  const cursors = hasMoved ? [stored.cursor, now.cursor].filter(Boolean) : [];
  return [marksOf("changed", [...changed, ...cursors]), words.join("; ")];
}

function drawSides(snapshot) {
  const [stored, now] = snapshot.screens;
  if (now === null) {
    return make("p", "note", "This page does not have its pictures. A secret was declared after they were taken.");
  }
  const [marks, words] = compareSnapshot(snapshot);
  const none = make("p", "quiet", "Nothing is stored, or it could not be read.");
  return drawPair(
    ["stored", ["Stored"], stored === null ? none : drawScreen(stored, marks)],
    ["new", ["New ", make("span", "quiet", words)], drawScreen(now, marks)]);
}

function drawSnapshot(snapshot) {
  const facts = make("p", "facts");
  const file = `snapshots/${snapshot.file}`;
  setFacts(facts, [!$("#headline").textContent.includes(file) && file, snapshot.step !== null && chapterOf(snapshot.step) >= 0 && stepLink(snapshot.step, "Go to its step")]);
  const purpose = data.snapshots.length > 1
    ? `If all ${data.snapshots.length} new screens are right, accept them`
    : "If the new screen is right, accept it";
  const accept = run.rerun ? [drawCommand(purpose, `INSTA_UPDATE=always ${run.rerun}`)] : [];
  return make("div", "snapshot", facts, drawSides(snapshot), ...accept);
}

// Each but the one in the headline gets a card of its own.
function drawSnapshots(inHeadline) {
  for (const snapshot of data.snapshots.filter((it) => it !== inHeadline)) {
    const title = `The snapshot "${snapshot.name}" ${snapshot.screens[0] === null ? "is new" : "has changed"}`;
    $("#snapshots").append(make("section", "card", make("h2", "", title), drawSnapshot(snapshot)));
  }
}
