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
const CARRIED = [...FIGURES, "font", "image"];
const NEUTRAL_STYLE = {
  "style.fill": "", "style.fill_colour": "", "style.line_width": "", "style.ribbon": "", "style.lines": "1",
  "style.stroke": "ink", "style.ends": "cut", "style.casing": "", "page.cover": "false",
};
export const KINDS = {
  Tiling: { subject: "truchet", changes: { "truchet.maze": "none", solution: "none", reveal: "none" } },
  "Tile maze": { subject: "truchet", changes: { "truchet.maze": "turn" }, clears: {
    "page.cover": "false", "truchet.border": "cut", "truchet.empty": "0", "truchet.wrap": "false",
    "truchet.symmetry": "none", "truchet.frame": "", "truchet.interlace": "", "style.ribbon": "", "style.line_width": "",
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
  const stays = replace || goesOn;
  if (address !== location.hash) history[stays ? "replaceState" : "pushState"](stays ? history.state : "undoable", "", address);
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

const valueOf = (settings, key) => String(key.split(".").reduce((table, name) => table?.[name], settings) ?? "");

// With those of `wanted` that the piece on screen does not have already.
function having(state, wanted, settings) {
  const needed = Object.entries(wanted).filter(([key, value]) => valueOf(settings, key) !== value);
  return { ...state, changes: { ...without(state.changes, (key) => needed.some(([each]) => each === key)), ...Object.fromEntries(needed) } };
}

const isDark = (colour) => {
  const hex = Object.assign(document.createElement("canvas").getContext("2d"), { fillStyle: colour }).fillStyle;
  return hex.startsWith("#") && [1, 3, 5].reduce((sum, at) => sum + parseInt(hex.substr(at, 2), 16), 0) < 330;
};

// Plain lines that can be seen, whatever the piece was drawn with.
function plainStyle({ style }) {
  const isLost = isDark(style.ink) === isDark(style.background);
  return { ...NEUTRAL_STYLE, ...(isLost ? { "style.ink": isDark(style.background) ? "#f4ead5" : "#14324f" } : {}) };
}

// `files` are the names by which the piece's files can be asked for again.
export function asKind(state, kind, { settings, files }) {
  const { subject, changes = {}, clears = {} } = KINDS[kind];
  const [old, ...rest] = ["truchet", "maze", "sudoku"].sort((a, b) => Boolean(settings[b]) - Boolean(settings[a]));
  const kept = without(state.changes, (key) => /^solution\.(start|end)$/.test(key) || key in changes);
  if (old === subject) return having({ ...state, changes: { ...kept, ...changes } }, clears, settings);
  const carried = CARRIED.map((name) => [`${subject}.${name}`, files[`${old}.${name}`] ?? settings[old][name]])
    .filter(([, value]) => value && subject !== "sudoku");
  const subjects = [old, ...rest].map((name) => [name, name === subject ? "{}" : "none"]);
  const next = { ...without(kept, (key) => key.startsWith(`${subject}.`)), ...Object.fromEntries([...subjects, ...carried]), ...changes };
  const captions = [old, subject].includes("sudoku") ? { "caption.title": "", "caption.subtitle": "" } : {};
  const shape = settings[old].image && subject === "truchet" ? { "truchet.columns": "70" } : {};
  return having({ ...state, changes: next }, { ...plainStyle(settings), ...captions, ...shape }, settings);
}

// A photograph shows in the weight of many plain lines, unless the piece has one already.
export function withPhotograph(state, setting, name, settings) {
  const section = sectionOf(setting), next = changed(state, setting, name, settings);
  if (settings[section].image) return next;
  const tiles = settings.truchet?.tiles === "multiscale" ? { "truchet.steer": "size", "truchet.columns": "", "truchet.levels": "4" } : {};
  const fine = { [`${section}.columns`]: "80", [`${section}.rows`]: "", solution: "none" };
  const fill = settings.truchet?.tiles === "triangle" ? "" : "none";
  return having(next, { ...plainStyle(settings), "style.fill": fill, ...fine, ...tiles }, settings);
}

// Points in millimetres, on a page where the art has gone from one box to another.
export function movedPoints(changes, from, to) {
  const moved = (text) => text.replace(/(-?[\d.]+),\s*(-?[\d.]+)/g, (_, ...point) => [0, 1].map(
    (axis) => (to[axis] + (point[axis] - from[axis]) * (to[axis + 2] - to[axis]) / (from[axis + 2] - from[axis])).toFixed(2)));
  return Object.fromEntries(Object.entries(changes).map(([key, text]) => [key, /^solution\.(start|end)$/.test(key) ? moved(text) : text]));
}
