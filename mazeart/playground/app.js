// The state is a preset's name and the changes made to it, and lives in the address.
import { buildControls, make } from "./controls.js";

const byId = (id) => document.getElementById(id);
const overlay = byId("overlay");
const opening = await (await fetch("api/opening")).json();
const HINT = "Click two points to solve between them.";
let state, shown, firstPoint, cursor, busy = false, version = 0;

function readAddress() {
  const { preset, ...changes } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  state = preset ? { preset, changes } : structuredClone(opening.state);
}

async function ask(action, extra = {}) {
  const response = await fetch(`api/${action}`, { method: "POST", body: JSON.stringify({ ...state, ...extra }) })
    .catch(() => { throw { problem: "The playground has stopped. Start it again with `mazeart playground`." }; });
  if (!response.ok) throw await response.json().catch(() => ({ problem: "The playground could not do that." }));
  return action === "download" ? response.blob() : response.json();
}

function note(className, setting, text) {
  const rows = [...document.querySelectorAll("[data-setting]")];
  const row = rows.find((each) => each.dataset.setting === setting && !each.closest("[hidden]"));
  (row ?? byId("problems")).append(make("p", { className, role: "alert" }, row || !setting ? text : `${setting}: ${text}`));
  if (row && className === "error") {
    row.closest("details")?.setAttribute("open", "");
    byId("status").textContent = `Not drawn: see ${setting}.`;
  }
}

const clearNotes = () => document.querySelectorAll(".error, .warning").forEach((each) => each.remove());
const complain = ({ setting, problem }) => { clearNotes(); note("error", setting, problem); };

// One request is in flight at a time, and when it returns only the newest state is sent.
async function refresh() {
  version += 1;
  history.replaceState(null, "", `#${new URLSearchParams({ preset: state.preset, ...state.changes })}`);
  byId("preset").value = state.preset;
  if (busy) return;
  busy = document.body.ariaBusy = true;
  for (let drawn = 0; drawn !== version;) {
    drawn = version;
    try {
      const preview = await ask("preview", { pixels: Math.round(Math.max(innerHeight - 80, 500) * devicePixelRatio) });
      byId("picture").src = preview.picture;
      if (drawn !== version) continue;
      show(preview);
      showReport(await ask("report"));
    } catch (error) {
      if (drawn === version) complain(error);
    }
  }
  busy = document.body.ariaBusy = false;
}

function show(preview) {
  shown = preview;
  firstPoint = null;
  clearNotes();
  showSettings(preview.settings, state.changes);
  if (document.activeElement !== byId("seed")) byId("seed").value = preview.settings.seed;
  byId("solved").checked = Boolean(preview.settings.solution);
  byId("walk").disabled = Boolean(preview.settings.sudoku);
  byId("status").textContent = preview.solution ?? (preview.settings.sudoku ? "" : HINT);
  for (const warning of preview.warnings) note("warning", warning.match(/(\w+\.\w+) has no/)?.[1] ?? "", warning);
  freshOverlay();
}

function showReport({ verdict, figures }) {
  byId("verdict").textContent = verdict;
  byId("figures").replaceChildren(...Object.entries(figures).filter(([, value]) => typeof value === "number").flatMap(
    ([name, value]) => [make("dt", {}, name.replace("_", " ")), make("dd", {}, value.toLocaleString())]));
}

function change(setting, value) {
  if (setting.startsWith("solution.")) delete state.changes.solution;
  state.changes[setting] = value ?? "auto";
  refresh();
}

// The overlay's context, cleared, in millimetres of the page.
function freshOverlay() {
  const [left, top, right, bottom] = shown.page;
  const scale = 1200 / Math.max(right - left, bottom - top);
  Object.assign(overlay, { width: (right - left) * scale, height: (bottom - top) * scale });
  const context = overlay.getContext("2d");
  context.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
  return Object.assign(context, { lineCap: "round", lineJoin: "round", lineWidth: 3 / scale });
}

function drawPoints() {
  const context = freshOverlay();
  for (const [point, colour] of [[firstPoint, "#1f9d55"], [cursor, "#f2c078"]].filter(([point]) => point)) {
    context.beginPath();
    context.arc(...point, 3 * context.lineWidth, 0, 7);
    Object.assign(context, { fillStyle: colour, strokeStyle: "#000" });
    context.fill();
    context.stroke();
  }
}

function choose(point) {
  if (!firstPoint) {
    firstPoint = point;
    byId("status").textContent = "Now choose where to finish.";
    return drawPoints();
  }
  const text = (pair) => `[${pair.map((number) => number.toFixed(2))}]`;
  state.changes["solution.start"] = text(firstPoint);
  firstPoint = null;
  change("solution.end", `[${text(point)}]`);
}

overlay.onclick = ({ offsetX, offsetY }) => {
  const [left, top, right, bottom] = shown.page;
  cursor = null;
  choose([left + offsetX / overlay.clientWidth * (right - left), top + offsetY / overlay.clientHeight * (bottom - top)]);
};

overlay.onkeydown = (event) => {
  const [, , right, bottom] = shown.page;
  const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!move && event.key !== "Enter") return;
  event.preventDefault();
  cursor ??= [right / 2, bottom / 2];
  if (!move) return choose(cursor);
  cursor = cursor.map((place, axis) => place + move[axis] * right / (event.shiftKey ? 15 : 150));
  drawPoints();
};

async function watch() {
  const { steps, width, total } = await ask("walk");
  const context = Object.assign(freshOverlay(), { lineWidth: width, strokeStyle: "#ff9e3dc0" });
  const started = performance.now(), duration = Math.min(8000, 40 * steps.length), mine = ++version;
  let done = 0;
  (function frame() {
    if (mine !== version) return;
    const due = Math.min(steps.length, Math.ceil(steps.length * (performance.now() - started + 1) / (duration + 1)));
    for (; done < due; done += 1) {
      context.beginPath();
      steps[done].forEach((point) => context.lineTo(...point));
      context.stroke();
    }
    byId("status").textContent = `Step ${done.toLocaleString()} of ${total.toLocaleString()}`;
    if (done < steps.length) requestAnimationFrame(frame);
  })();
}

async function download(kind) {
  const href = URL.createObjectURL(await ask("download", { kind }));
  make("a", { href, download: `${state.preset.replace(/\.\w+$/, "")}-${shown.settings.seed}.${kind}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

const restart = () => { state = { preset: byId("preset").value, changes: {} }; refresh(); };
const stepSeed = (by) => change("seed", byId("seed").value = String(Number(byId("seed").value) + by));
const showSettings = buildControls(byId("controls"), opening.schema, opening.palettes, change);
byId("preset").append(...opening.presets.map((name) => make("option", {}, name)));
byId("preset").onchange = byId("reset").onclick = restart;
byId("seed").oninput = () => change("seed", byId("seed").value || "0");
byId("previous").onclick = () => stepSeed(-1);
byId("next").onclick = () => stepSeed(1);
byId("solved").onchange = ({ target }) => {
  for (const key of Object.keys(state.changes).filter((each) => each.startsWith("solution"))) delete state.changes[key];
  change(...(target.checked ? ["solution.solver", "bfs"] : ["solution", "none"]));
};
byId("walk").onclick = () => watch().catch(complain);
byId("downloads").onclick = ({ target }) => target.value && download(target.value).catch(complain);
byId("controls").onsubmit = (event) => event.preventDefault();
onhashchange = () => { readAddress(); refresh(); };
readAddress();
refresh();
