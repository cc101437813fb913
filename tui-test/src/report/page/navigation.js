// The keys, the links to steps and the address. It opens the page on its first step to show.

const chapterIn = (hash) => hash.match(/^#step-(\d+)/)?.[1] - 1;

function writeAddress() {
  const hash = [`#step-${shown.chapter + 1}`, theme.chosen()].filter(Boolean).join(",");
  const query = askedIndex === data.index ? "" : location.search;
  // A sandboxed frame refuses, and so does Safari when it comes too often.
  try {
    history.replaceState(null, "", location.href.replace(/[?#].*/, "") + query + hash);
  } catch {}
}

function switchTheme() {
  theme.switch();
  writeAddress();
}

function follow(hash) {
  if (!(chapterIn(hash) >= 0)) return false;
  goTo(chapterIn(hash));
  writeAddress();
  $("#step").scrollIntoView();
  return true;
}

const KEYS = {
  j: () => goTo(shown.chapter + 1),
  k: () => goTo(shown.chapter - 1),
  ".": () => moveByShot(1),
  ",": () => moveByShot(-1),
  "+": () => zoomBy(1),
  "-": () => zoomBy(-1),
  f: () => failedChapter >= 0 && goTo(failedChapter),
  m: switchMarks,
  p: playOrPause,
  t: switchTheme,
  v: switchView,
};
// Elsewhere these scroll the page.
const TIMELINE_KEYS = { ArrowDown: KEYS.j, ArrowUp: KEYS.k, Home: () => goTo(0), End: () => goTo(Infinity) };

addEventListener("keydown", (event) => {
  const action = KEYS[event.key] ?? ($("#timeline").contains(document.activeElement) && TIMELINE_KEYS[event.key]);
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
addEventListener("hashchange", () => follow(location.hash));
// The address may be the link's already, and then a browser would do nothing.
addEventListener("click", (event) => {
  const href = event.target.closest("a")?.getAttribute("href");
  if (href && !(event.ctrlKey || event.metaKey || event.shiftKey) && follow(href)) event.preventDefault();
});
$("#theme").addEventListener("click", switchTheme);

goTo(chapterIn(location.hash) >= 0 ? chapterIn(location.hash) : failedChapter ?? 0);
shown.onChapter = writeAddress;
zoomBy(0);
// One who was sent a link to a step is to see that step. After a reload the browser restores the place.
if (chapterIn(location.hash) >= 0 && shown.chapter !== failedChapter) $(".columns").scrollIntoView();
