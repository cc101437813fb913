// Draws a screen as selectable text.

// The emulator's cell, in pixels, and its palette.
const CELL = [10, 20];
const BASIC = ("000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5 " +
  "7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff").split(" ");
const UNDERLINES = { single: "solid", curly: "wavy" };

function color(value) {
  if (typeof value !== "number") return value;
  if (value < 16) return "#" + BASIC[value];
  const level = (unit) => Math.floor((value - 16) / unit) % 6;
  const channel = (unit) => (value >= 232 ? 8 + 10 * (value - 232) : level(unit) && 55 + 40 * level(unit));
  return `rgb(${[36, 6, 1].map(channel)})`;
}

function drawSpan(span, text, width) {
  // The placeholder character stands for a piece of an image.
  const element = make("span", "", text.startsWith("\u{10eeee}") ? " " : text);
  const { style } = element;
  let [fg, bg] = [color(span.fg) ?? "var(--fg)", color(span.bg)];
  if (span.inverse) [fg, bg] = [bg ?? "var(--bg)", fg];
  style.color = span.dim ? `color-mix(in srgb, ${fg} 60%, ${bg ?? "var(--bg)"})` : fg;
  style.width = `${width}ch`;
  if (bg) style.backgroundColor = bg;
  if (span.bold) style.fontWeight = "bold";
  if (span.italic) style.fontStyle = "italic";
  style.textDecorationLine = `${span.underline ? "underline" : ""} ${span.strikethrough ? "line-through" : ""}`;
  style.textDecorationStyle = UNDERLINES[span.underline] ?? span.underline ?? "";
  style.textDecorationColor = color(span.underline_color) ?? "";
  return element;
}

function drawRow(spans) {
  const row = make("div", "row");
  for (const span of spans) {
    // A glyph from a fallback font has another width, so each gets a box of its own.
    const parts = span.width ? [span.text] : span.text.match(/[ -~]+|[─━═]+|./gsu) ?? [];
    for (const part of parts) row.append(drawSpan(span, part, span.width ?? [...part].length));
  }
  if (!spans.length) row.append(make("br"));
  return row;
}

// The part of an image that shows, to be placed over its `clip`.
function drawImage({ file, source, target, clip, z }) {
  const { url, width, height } = data.images[file];
  const image = Object.assign(make("img"), { src: url, alt: "An image that the program drew" });
  [["left", "width", width], ["top", "height", height]].forEach(([edge, side, size], axis) => {
    const scale = target[axis + 2] / source[axis + 2];
    image.style[edge] = `${(100 * (target[axis] - source[axis] * scale - clip[axis])) / clip[axis + 2]}%`;
    image.style[side] = `${(100 * size * scale) / clip[axis + 2]}%`;
  });
  return make("div", z < 0 ? "over image under" : "over image", image);
}

const cellAt = ([x, y]) => [Math.floor(y / CELL[1]), Math.floor(x / CELL[0])];

// `marks` are [class, row, column, length].
function drawScreen(index, marks = []) {
  const screen = data.screens[index];
  if (!screen) return make("p", "quiet", "The trace has no screen from this moment.");
  const rows = screen.rows.length;
  const grid = make("div", "screen", ...screen.rows.map((row) => drawRow(data.rows[row])));
  const place = (element, row, col, height, width) => {
    const percent = (part, whole) => `${(100 * part) / whole}%`;
    Object.assign(element.style, {
      top: percent(row, rows), height: percent(height, rows),
      left: percent(col, screen.cols), width: percent(width, screen.cols),
    });
    grid.append(element);
  };
  for (const piece of screen.images ?? []) {
    const [x, y, width, height] = piece.clip.map((pixels, index) => pixels / CELL[index % 2]);
    place(drawImage(piece), y, x, height, width);
  }
  const cursor = screen.cursor ? [["cursor", ...screen.cursor, 1]] : [];
  for (const [kind, row, col, length] of [...cursor, ...marks]) {
    if (row < rows && col < screen.cols) place(make("div", `over ${kind}`), row, col, 1, Math.min(length, screen.cols - col));
  }

  const heading = [terminalName(screen.terminal), `${screen.cols}x${rows}`, screen.title].filter(Boolean).join("  ·  ");
  const frame = make("div", screen.light ? "window light" : "window", make("div", "bar", heading), make("div", "scroll", grid));
  frame.style.setProperty("--cols", screen.cols);
  return frame;
}

// Two screens that scroll together: side by side if most of each then shows, or else one above the other.
// Each is [class, caption, screen].
function drawPair(...sides) {
  const figures = sides.map(([kind, caption, screen]) => make("figure", kind, make("figcaption", "", ...caption), screen));
  const pair = make("div", "pair", ...figures);
  pair.style.setProperty("--cols", Math.max(...sides.map(([, , it]) => +it.style.getPropertyValue("--cols"))));
  const views = [...pair.querySelectorAll(".scroll")];
  let follower;
  for (const view of views) {
    view.addEventListener("scroll", () => {
      // A narrower one stops short, and must not pull the other back.
      if (follower === view) return (follower = null);
      const other = views.find((it) => it !== view);
      const place = () => `${other?.scrollLeft} ${other?.scrollTop}`;
      const was = place();
      other?.scrollTo(view.scrollLeft, view.scrollTop);
      follower = place() === was ? null : other;
    });
  }
  return pair;
}
