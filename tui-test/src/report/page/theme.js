"use strict";
// Light or dark: as the reader has chosen on any of these pages, or else as the address or the system says.

const theme = (() => {
  const { style } = document.documentElement;
  // A viewer of CI artifacts may forbid storage.
  const stored = (use) => {
    try {
      return use(localStorage);
    } catch {}
  };
  const chosen = stored((it) => it.getItem("tui-test theme")) ?? location.hash.split(",")[1];
  if (["light", "dark"].includes(chosen)) style.colorScheme = chosen;
  return {
    chosen: () => style.colorScheme,
    switch() {
      const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
      style.colorScheme = isDark ? "light" : "dark";
      stored((it) => it.setItem("tui-test theme", style.colorScheme));
    },
  };
})();
