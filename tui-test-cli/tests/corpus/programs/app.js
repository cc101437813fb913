// A search box, a list that draws on a tick, or a save. The arguments say which, and how.
const has = (word) => process.argv.includes(word);
const show = (...lines) => console.log(["\x1b[H\x1b[2Jready", ...lines].join("\n"));
const onKey = (handle) => process.stdin.on("data", (keys) => [...String(keys)].forEach(handle));
process.stdin.setRawMode(true);

if (has("search")) {
  const fruit = ["apple", "banana", "cherry"];
  const errors = has("broken") ? ["Error: no index"] : [];
  let query = "", timer;
  onKey((key) => {
    query += key;
    show(`> ${query}`, ...fruit);
    clearTimeout(timer);
    timer = setTimeout(() => show(`> ${query}`, ...fruit.filter((it) => it.includes(query)), ...errors), 300);
  });
  show("> ", ...fruit);
} else if (has("list")) {
  let at = 0, shown;
  onKey(() => (at += has("broken") ? 2 : 1));
  setInterval(() => {
    if (at !== shown) show(...["alpha", "beta", "gamma", "delta"].map((it, i) => `${i === at ? ">" : " "} ${it}`));
    shown = at;
  }, 100);
} else {
  const finish = () => {
    if (has("broken")) throw new Error(["the journal has no room", "for another entry"].join(" "));
    process.exit(0);
  };
  onKey(() => {
    if (has("quotes")) console.log("Saved", has("broken") ? count : 2);
    else console.log("Saved");
    if (has("rejects")) Promise.resolve().then(finish);
    else if (has("late")) setTimeout(finish, 200);
    else finish();
  });
  show();
}
