// The state is a preset's name and the changes made to it, the latest last. It lives in the address.
import { mayBeAutomatic, opening } from "./common.js";

// Typing or dragging with shorter pauses is one step of the history.
const ONE_STEP_MS = 900;
const FIGURES = ["shape", "mask", "text"];
// What each optional section cannot do without.
const SUBSTANCE = { reveal: FIGURES, inset: ["text", "picture", "size"] };
const EXCLUSIVE = [
  ...["truchet", "maze", "reveal"].map((section) => FIGURES.map((name) => `${section}.${name}`)),
  ["inset.text", "inset.picture"],
];
const NEUTRAL_STYLE = {
  "style.fill": "", "style.fill_colour": "", "style.line_width": "", "style.ribbon": "", "style.lines": "1",
  "style.stroke": "ink", "style.ends": "cut", "style.casing": "", "page.cover": "false",
};
export const KINDS = {
  Tiling: { subject: "truchet", changes: { "truchet.maze": "none", solution: "none", reveal: "none" } },
  "Tile maze": { subject: "truchet", changes: { "truchet.maze": "turn" }, clears: {
    "page.cover": "false", "truchet.border": "cut", "truchet.empty": "0", "truchet.wrap": "false",
    "truchet.symmetry": "none", "truchet.frame": "", "truchet.interlace": "",
  } },
  "Grid maze": { subject: "maze" },
  Sudoku: { subject: "sudoku", changes: { inset: "none", reveal: "none", solution: "none" } },
};
export const kindOf = ({ truchet, maze }) =>
  truchet ? (truchet.maze === "none" ? "Tiling" : "Tile maze") : maze ? "Grid maze" : "Sudoku";

let last = { setting: null, time: 0 };

export function fromAddress() {
  const { preset, ...changes } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return preset ? { preset, changes } : structuredClone(opening.state);
}

export function remember(state, { setting = null, replace = false } = {}) {
  const address = `#${new URLSearchParams({ preset: state.preset, ...state.changes })}`;
  const goesOn = setting && setting === last.setting && performance.now() - last.time < ONE_STEP_MS;
  if (address !== location.hash) history[replace || goesOn ? "replaceState" : "pushState"](null, "", address);
  last = { setting, time: performance.now() };
}

export const without = (changes, unwanted) => Object.fromEntries(Object.entries(changes).filter(([key]) => !unwanted(key)));
const sectionOf = (key) => key.split(".")[0];

// A section that is switched off keeps its settings here, for when it is switched on again.
export function asRequest({ preset, changes }) {
  const entries = Object.entries(without(changes, (key) => key.includes(".") && changes[sectionOf(key)] === "none"));
  entries.sort(([a], [b]) => a.includes(".") - b.includes("."));
  const values = entries.map(([key, value]) => [key, value === "" && mayBeAutomatic(key) ? null : value]);
  return { preset, changes: Object.fromEntries(values) };
}

// `settings` are those on screen.
export function changed(state, setting, value, settings) {
  const section = sectionOf(setting);
  const holds = (key) => Boolean(changes[key] ?? settings?.[section]?.[key.split(".")[1]]);
  const changes = without(state.changes, (key) => key === setting || (key === section && state.changes[key] === "none"));
  for (const rival of (value && EXCLUSIVE.find((group) => group.includes(setting))) || []) {
    if (rival !== setting && holds(rival)) changes[rival] = "";
  }
  changes[setting] = value;
  const substance = SUBSTANCE[section]?.map((name) => `${section}.${name}`);
  if (substance?.includes(setting) && !substance.some(holds)) changes[section] = "none";
  if (section === "reveal" && value && !settings?.reveal) {
    delete changes.solution;
    changes["solution.solver"] ??= "bfs";
  }
  return { ...state, changes };
}

export function asKind(state, kind, settings) {
  const { subject, changes = {}, clears = {} } = KINDS[kind];
  const isNew = !settings[subject];
  const differing = Object.entries({ ...(isNew ? NEUTRAL_STYLE : {}), ...clears }).filter(([key, value]) => {
    const [section, name] = key.split(".");
    return settings[section] && String(settings[section][name] ?? "") !== value;
  });
  const subjects = ["truchet", "maze", "sudoku"].map((name) => [name, name === subject ? "{}" : "none"]);
  const kept = without(state.changes, (key) => /^solution\.(start|end)$/.test(key) || key in changes);
  return { ...state, changes: { ...kept, ...Object.fromEntries([...differing, ...(isNew ? subjects : [])]), ...changes } };
}
