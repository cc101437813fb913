// Compares screens, cell by cell.

// One string a column, which differs when the cell looks different.
function cellsOf(screen, row) {
  return (data.rows[screen.rows[row]] ?? []).flatMap(({ text, width, ...style }) => {
    const { fg, bg, inverse, underline, underline_color, strikethrough } = style;
    const hasLine = underline || strikethrough;
    const blank = hasLine ? { fg, bg, inverse, underline, underline_color, strikethrough } : inverse ? { fg, inverse } : { bg };
    const [look, blankLook] = [style, blank].map((it) => JSON.stringify(it));
    const cell = (character) => (character !== " " ? character + look : blankLook === "{}" ? undefined : blankLook);
    return width ? Array(width).fill(cell(text)) : [...text].map(cell);
  });
}

// Joins cells, each [row, column] and in reading order, into runs of [row, column, length].
function runsOf(cells) {
  const runs = [];
  for (const [row, col] of cells) {
    const last = runs.at(-1);
    if (last && last[0] === row && last[1] + last[2] === col) last[2]++;
    else runs.push([row, col, 1]);
  }
  return runs;
}

function changedCells(before, after) {
  const cells = [];
  for (let row = 0; row < Math.max(before.rows.length, after.rows.length); row++) {
    if (before.rows[row] === after.rows[row]) continue;
    const [old, now] = [cellsOf(before, row), cellsOf(after, row)];
    for (let col = 0; col < Math.max(old.length, now.length); col++) {
      if (old[col] !== now[col]) cells.push([row, col]);
    }
  }
  return cells;
}

// So many outlines would hide the text.
const MAX_OUTLINED = 60;

function marksOf(kind, cells) {
  const runs = runsOf(cells);
  return runs.map((run) => [runs.length > MAX_OUTLINED ? `${kind} many` : kind, ...run]);
}

// How many columns `length` characters take, from a cell on. A wide one takes two.
function columnsOf(screen, row, col, length) {
  const widths = (data.rows[screen?.rows[row]] ?? []).flatMap(({ text, width }) =>
    width ? [width, ...Array(width - 1).fill(0)] : [...text].map(() => 1));
  let end = col;
  while (length-- > 0) end += widths[end] || 1;
  return end - col;
}
