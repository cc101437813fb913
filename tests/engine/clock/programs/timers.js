// timers timer|ticker: one timer of a minute, or a tick each second.
const show = (text) => process.stdout.write(`\r${text}`);
show("ready");
let ticks = 0;
if (process.argv[2] === "timer") setTimeout(() => show("fired"), 60000);
else setInterval(() => show(`ticks ${++ticks}.`), 1000);
