// How screens are viewed: their zoom, their marks, and which part of a large one shows.

// At 0 each screen fits its room, however small that makes it.
const ZOOMS = [0, 1, 1.25, 1.5, 2, 3];
let zoom = 1;

// Scrolls each screen in `parent` to what matters most on it.
function reveal(parent) {
  for (const view of parent.querySelectorAll(".scroll")) {
    const marks = [".nearest", ".click", ".changed", ".wanted", ".cursor"].map((kind) => view.querySelector(kind));
    const mark = marks.find(Boolean);
    if (!mark) continue;
    const place = (start, size, room) => (start + size + 16 <= room ? 0 : start - Math.max(0, room - size) / 2);
    view.scrollTo(place(mark.offsetLeft, mark.offsetWidth, view.clientWidth), place(mark.offsetTop, mark.offsetHeight, view.clientHeight));
  }
}

function zoomBy(steps) {
  zoom = Math.max(0, Math.min(zoom + steps, ZOOMS.length - 1));
  const { style } = document.documentElement;
  style.setProperty("--zoom", ZOOMS[zoom] || 1);
  style.setProperty("--smallest", zoom ? "" : "1px");
  $("#zoom").textContent = zoom ? `${ZOOMS[zoom] * 100}%` : "Fit";
  reveal(document);
}

function switchMarks() {
  $("#marks").setAttribute("aria-pressed", !document.body.classList.toggle("unmarked"));
}

let viewWidth = innerWidth;
addEventListener("resize", () => {
  // A phone's height changes as it scrolls.
  if (viewWidth !== innerWidth) reveal(document);
  viewWidth = innerWidth;
});
$("#smaller").addEventListener("click", () => zoomBy(-1));
$("#larger").addEventListener("click", () => zoomBy(1));
$("#marks").addEventListener("click", switchMarks);
