// Light or dark: as the system has it, until the user chooses.

import { button } from "./dom.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

/** A browser that blocks cookies throws at the mere mention of its storage. */
function storage() {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

export function themeButton() {
  root.style.colorScheme = storage()?.getItem("theme") ?? "";
  system.addEventListener("change", () => dispatchEvent(new Event("theme")));
  const change = () => {
    const isDark = root.style.colorScheme ? root.style.colorScheme === "dark" : system.matches;
    root.style.colorScheme = isDark ? "light" : "dark";
    storage()?.setItem("theme", root.style.colorScheme);
    dispatchEvent(new Event("theme"));
  };
  return button("", change, { id: "theme", "aria-label": "Switch between light and dark", title: "Light or dark" });
}

/**
 * A colour of style.css, as `rgb(…)` for a canvas, which cannot read `light-dark(…)`.
 * @param {string} name
 */
export function colour(name) {
  document.head.style.color = `var(--${name})`;
  return getComputedStyle(document.head).color;
}
