// One position on the timeline moves the list of steps, the replay, the video and the step's two screens.

const buttons = drawTimeline();
const video = $("#video");
const shown = { tick: 0, shot: -1, chapter: -1, timer: null };

function showChapter(index) {
  if (index === shown.chapter) return;
  const [old, now, list] = [buttons[shown.chapter], buttons[index], $("#timeline")];
  const hadFocus = old === document.activeElement;
  shown.chapter = index;
  old?.removeAttribute("aria-current");
  if (old) old.tabIndex = -1;
  now.setAttribute("aria-current", "step");
  now.tabIndex = 0;
  if (hadFocus) now.focus({ preventScroll: true });
  // Not `scrollIntoView`, which would move the page too.
  const lowest = now.offsetTop + now.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(now.offsetTop, Math.max(list.scrollTop, lowest));
  $("#caption").textContent = chapters[index].caption;
  drawStep(chapters[index]);
}

function seek(tick, chapter) {
  shown.tick = Math.max(0, Math.min(tick, data.ticks - 1));
  const shot = data.shots.findLastIndex(([start]) => start <= shown.tick);
  const [, screen, owner, clock] = data.shots[shot] ?? [0, null, chapters.length - 1];
  showChapter(chapter ?? owner);
  const isShown = shown.chapter === owner;
  if (shot !== shown.shot || !isShown) {
    $("#replay").replaceChildren(drawScreen(isShown ? screen : null, [], chapters[owner].step?.clicks));
  }
  shown.shot = isShown ? shot : -1;
  $("#date").textContent = Number.isFinite(clock) ? `program's time ${date(clock)}` : "";
  $("#position").value = shown.tick;
  $("#clock").textContent = `step ${Math.min(shown.chapter + 1, chapters.length - 1)} of ${chapters.length - 1}`;
  // The middle of a frame, so that rounding cannot show the one before.
  if (media.video) video.currentTime = Math.max(0, shown.tick - media.video.from + 0.5) / data.rate;
  showView();
}

function showView() {
  const wanted = $("#switch").getAttribute("aria-pressed") === "true";
  video.hidden = !(wanted && shown.tick >= media.video.from);
  $("#replay").hidden = $("#caption").hidden = !video.hidden;
}

function pause() {
  clearInterval(shown.timer);
  shown.timer = null;
  $("#play").textContent = "Play";
}

function playOrPause() {
  if (shown.timer) return pause();
  if (shown.chapter === chapters.length - 1) seek(0);
  $("#play").textContent = "Pause";
  shown.timer = setInterval(() => (shown.tick + 1 < data.ticks ? seek(shown.tick + 1) : pause()), 1000 / data.rate);
}

function goTo(index) {
  pause();
  index = Math.max(0, Math.min(index, chapters.length - 1));
  seek(chapters[index].result, index);
}

function moveByShot(count) {
  pause();
  const shot = data.shots[shown.shot + count];
  if (shot) seek(shot[0]);
}

function switchView() {
  if (!media.video) return;
  $("#switch").setAttribute("aria-pressed", $("#switch").getAttribute("aria-pressed") !== "true");
  showView();
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

const firstFailure = chapters.findIndex((chapter) => chapter.failed);
const linked = () => location.hash.match(/^#step-(\d+)$/)?.[1] - 1;
const KEYS = {
  j: () => goTo(shown.chapter + 1),
  k: () => goTo(shown.chapter - 1),
  ".": () => moveByShot(1),
  ",": () => moveByShot(-1),
  f: () => firstFailure >= 0 && goTo(firstFailure),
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
addEventListener("hashchange", () => {
  if (!(linked() >= 0)) return;
  goTo(linked());
  $(".columns").scrollIntoView();
});
buttons.forEach((button, index) => button.addEventListener("click", () => goTo(index)));
$("#play").addEventListener("click", playOrPause);
$("#theme").addEventListener("click", switchTheme);
$("#switch").addEventListener("click", switchView);
$("#position").max = Math.max(0, data.ticks - 1);
$("#position").addEventListener("input", (event) => {
  pause();
  seek(+event.target.value);
});

if (media.video) {
  const bytes = media.video.base64 && Uint8Array.from(atob(media.video.base64), (byte) => byte.charCodeAt(0));
  video.src = bytes ? URL.createObjectURL(new Blob([bytes], { type: "video/mp4" })) : media.video.file;
  $("#switch").hidden = false;
}
goTo(linked() >= 0 ? linked() : Math.max(firstFailure, 0));
