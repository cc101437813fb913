// One position on the timeline moves the list of steps, the replay, the video and the step's two screens.

const buttons = drawTimeline();
const video = $("#video");
const shown = { tick: 0, shot: -1, chapter: -1, timer: null, onChapter() {} };
const wantsVideo = () => $("#switch").getAttribute("aria-pressed") === "true";

function showChapter(index) {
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
  drawStep(index);
  shown.onChapter();
}

// Within a chapter, a large screen stays where it has been scrolled to.
function showScreen(screen, isNewChapter) {
  const { scrollLeft, scrollTop } = $("#replay .scroll") ?? {};
  const wanted = isNewChapter ? marksOf("wanted", cellsChangedIn(shown.chapter).slice(0, 1)) : [];
  $("#replay").replaceChildren(drawScreen(screen, [...wanted, ...clickMarks(shown.chapter)]));
  if (isNewChapter) reveal($("#replay"));
  else $("#replay .scroll")?.scrollTo(scrollLeft, scrollTop);
}

function seek(tick, chapter) {
  shown.tick = Math.max(0, Math.min(tick, data.ticks - 1));
  const shot = data.shots.findLastIndex(([start]) => start <= shown.tick);
  const [, screen, owner, clock] = data.shots[shot] ?? [0, null, chapters.length - 1];
  const isNewChapter = (chapter ?? owner) !== shown.chapter;
  if (isNewChapter) showChapter(chapter ?? owner);
  showView();
  const isShown = shown.chapter === owner;
  if (shot !== shown.shot || !isShown) showScreen(isShown ? screen : null, isNewChapter);
  shown.shot = isShown ? shot : -1;
  $("#date").textContent = Number.isFinite(clock) ? `program's time ${date(clock)}` : "";
  $("#position").value = shown.tick;
  $("#clock").textContent = `step ${Math.min(shown.chapter + 1, chapters.length - 1)} of ${chapters.length - 1}`;
  // The middle of a frame, so that rounding cannot show the one before.
  if (media.video && video.paused) video.currentTime = Math.max(0, shown.tick - media.video.from + 0.5) / data.rate;
}

function showView() {
  video.hidden = !(wantsVideo() && shown.tick >= media.video.from);
  $("#replay").hidden = $("#caption").hidden = !video.hidden;
}

function pause() {
  clearInterval(shown.timer);
  shown.timer = null;
  video.pause();
  $("#play").textContent = "Play";
}

// A video that plays leads, and the rest follows it.
function nextTick() {
  const tick = video.paused ? shown.tick + 1 : media.video.from + Math.floor(video.currentTime * data.rate);
  if (tick < data.ticks) seek(tick);
  else pause();
}

// From the failure or the end, where there is nothing left to see, it starts again.
function play() {
  pause();
  const first = wantsVideo() ? media.video.from : 0;
  if (shown.chapter === chapters.length - 1 || shown.chapter === failedChapter || shown.tick < first) seek(first);
  $("#play").textContent = "Pause";
  // A browser that cannot play it shows the replay.
  if (wantsVideo()) video.play().catch((error) => error.name === "NotSupportedError" && switchView());
  shown.timer = setInterval(nextTick, 1000 / data.rate);
  $("#player").scrollIntoView({ block: "nearest" });
}

const playOrPause = () => (shown.timer ? pause() : play());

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
  $("#switch").setAttribute("aria-pressed", !wantsVideo());
  showView();
  if (wantsVideo()) play();
  else pause();
}

const failedChapter = run.verdict === "passed" ? undefined : data.blamed;

buttons.forEach((button, index) => button.addEventListener("click", () => goTo(index)));
$("#play").addEventListener("click", playOrPause);
$("#switch").addEventListener("click", switchView);
$("#position").max = Math.max(0, data.ticks - 1);
$("#position").addEventListener("input", (event) => {
  pause();
  seek(+event.target.value);
});

if (media.video) {
  const bytes = media.video.base64 && Uint8Array.from(atob(media.video.base64), (byte) => byte.charCodeAt(0));
  video.src = bytes ? URL.createObjectURL(new Blob([bytes], { type: "video/mp4" })) : media.video.file;
  video.addEventListener("ended", () => goTo(Infinity));
  $("#switch").hidden = false;
}
