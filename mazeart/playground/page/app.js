// Keeps the picture up with the state. What cannot be drawn is named and left out, so there is always a picture.
import { askUse, offerPresets, pickFile, upload, whenDropped } from "./choosing.js";
import { byId, make, opening, plainName, post } from "./common.js";
import { TABS, buildControls } from "./controls.js";
import { animate, coverPage, whenPointsAreChosen } from "./overlay.js";
import { clearNotes, note, plotSummary, showPens, showVerdict, warn } from "./reports.js";
import { KINDS, asKind, asRequest, changed, fromAddress, kindOf, movedPoints, remember, withPhotograph, without } from "./state.js";

const HINT = "Click two points to solve between them.";
const isPoint = (key) => /^solution\.(start|end)$/.test(key);
let state = fromAddress(), tab = "Design", working = new AbortController();
// The last preview, with the state that it shows.
let shown;

const ask = (route, asked, extra, signal) => post(route, JSON.stringify({ ...asRequest(asked), ...extra }), signal);

// The state without what the error blames, or else without its latest change; null if nothing is left to give up.
function retreat({ preset, changes }, { setting = "" }) {
  const keys = Object.keys(changes);
  if (/^(start|end) /.test(setting) && keys.some(isPoint)) return { preset, changes: without(changes, isPoint) };
  if (/^(start|end) |^solution$/.test(setting) && changes.solution !== "none") return { preset, changes: { ...changes, solution: "none" } };
  const culprit = keys.findLast((key) => `${setting}.`.startsWith(`${key}.`) && key.includes(".")) ?? keys.at(-1);
  if (!culprit || setting === "preset") return null;
  const before = shown?.state.preset === preset ? shown.state.changes : null;
  if (before && !setting && keys.some((key) => before[key] !== changes[key])) return shown.state;
  // A section that the culprit alone brought in goes with it.
  const section = culprit.split(".")[0], isNew = shown && !shown.settings[section] && culprit.includes(".");
  const rest = without(changes, (key) => key === culprit || (isNew && key.startsWith(`${section}.`)));
  const earlier = before?.[culprit];
  return { preset, changes: earlier === undefined || earlier === changes[culprit] ? rest : { ...rest, [culprit]: earlier } };
}

async function drawable(signal) {
  const errors = [], pixels = Math.round(Math.max(innerHeight - 140, 500) * devicePixelRatio);
  let view = tab === "Pen" ? "pen" : "picture";
  for (let asked = state; asked;) {
    try {
      return { preview: { ...await (await ask("preview", asked, { pixels, view }, signal)).json(), state: asked }, errors };
    } catch (error) {
      if (errors.push(error) > 20 || error.stopped || signal.aborted) break;
      const next = view === "pen" && !(error.setting in asked.changes) ? null : retreat(asked, error);
      if (next || view === "picture") asked = next;
      else view = "picture";
    }
  }
  return { errors };
}

async function refresh(keepsTyping = false) {
  working.abort();
  const { signal } = working = new AbortController();
  document.body.ariaBusy = true;
  byId("preset").textContent = plainName(state.preset);
  const { preview, errors } = await drawable(signal);
  if (signal.aborted) return;
  clearNotes();
  byId("undo").disabled = !history.state;
  if (!preview && !errors[0].stopped && shown?.state.preset !== state.preset) showNothing();
  if (preview && errors.some(({ setting }) => /^(start|end) /.test(setting))) {
    remember(state = { ...state, changes: without(state.changes, isPoint) }, { replace: true });
  }
  if (preview) show(preview, keepsTyping);
  for (const error of errors) explain(error, preview);
  if (preview) {
    const report = await ask("report", preview.state, {}, signal).then((answer) => answer.json()).catch(({ problem }) => ({ verdict: problem }));
    if (signal.aborted) return;
    const isPattern = kindOf(preview.settings) === "Tiling" && report.figures?.regions > 1;
    showVerdict(isPattern ? { ...report, verdict: `A pattern of ${report.figures.regions.toLocaleString()} regions. Tile maze joins them into one.` } : report);
    warn((report.warnings ?? []).filter((text) => !preview.warnings.includes(text)));
  }
  document.body.ariaBusy = false;
}

function explain(error, preview) {
  if (error.setting === "solution") return note("hint", error);
  if (/^(start|end) /.test(error.setting)) return note("error", { problem: `The ${error.setting.split(" ")[0]} ${error.problem.split(";")[0]}. Choose two points in the corridors.` });
  const differs = preview && JSON.stringify(preview.state) !== JSON.stringify(state);
  note("error", error, differs ? { "Leave it out": () => go(preview.state) } : preview ? {} : { "Choose a preset": browse });
}

function showNothing() {
  shown = null;
  byId("picture").hidden = true;
  byId("status").textContent = "";
  showVerdict({ verdict: "" });
}

function show(preview, keepsTyping) {
  const { settings } = shown = preview;
  Object.assign(byId("picture"), { src: preview.picture, hidden: false });
  coverPage(preview.page);
  showSettings(preview, state.changes, keepsTyping);
  if (!keepsTyping || document.activeElement !== byId("seed")) byId("seed").value = state.changes.seed ?? settings.seed;
  for (const button of byId("kinds").children) button.ariaPressed = button.textContent === kindOf(settings);
  const language = settings.plot.device && opening.languages[settings.plot.device];
  for (const [kind, other] of [["hpgl", "gcode"], ["gcode", "hpgl"]]) document.querySelector(`#downloads [value=${kind}]`).disabled = language === other;
  document.body.classList.toggle("photo", preview.is_photo);
  document.body.classList.toggle("square", settings.maze?.grid === "square" && !preview.is_photo);
  if (preview.is_photo && tab !== "Route") openTab("Route");
  byId("solved").checked = Boolean(settings.solution);
  byId("walk").hidden = byId("overlay").hidden = Boolean(settings.sudoku);
  byId("own-ends").hidden = !Object.keys(state.changes).some(isPoint);
  byId("status").textContent = preview.plot ? plotSummary(preview.plot) : preview.solution ?? (settings.sudoku ? "" : HINT);
  showPens(preview.plot);
  // What a preset set for another kind of piece is no slip of the user's.
  const isSwitched = ["truchet", "maze", "truchet.maze", "truchet.image", "maze.image"].some((key) => key in preview.state.changes);
  warn(preview.warnings.filter((text) => !(isSwitched && / has no effect/.test(text) && !(text.split(" ")[0] in state.changes))));
}

function go(next, setting) {
  remember(state = next, { setting });
  refresh(Boolean(setting));
}

// On other paper, a route that was clicked keeps its places in the art.
async function change(setting, value) {
  const next = changed(state, setting, value, shown?.settings), before = shown;
  if (before && /^(page|caption)\./.test(setting) && Object.keys(state.changes).some(isPoint)) {
    working.abort();
    const { signal } = working = new AbortController();
    document.body.ariaBusy = true;
    const bare = { ...next, changes: without(next.changes, isPoint) };
    const after = await ask("preview", bare, { pixels: 100 }, signal).then((answer) => answer.json()).catch(() => null);
    if (signal.aborted) return;
    const points = without(before.state.changes, (key) => !isPoint(key));
    if (after) Object.assign(next.changes, movedPoints(points, before.art, after.art));
  }
  go(next, setting);
}

const opened = (preset) => ({ preset, changes: /^upload:(?!.*\.toml$)/i.test(preset) ? { "solution.solver": "bfs" } : {} });
const complain = (error) => note("error", error);

function openTab(name) {
  const wasPen = tab === "Pen";
  tab = name;
  for (const each of Object.keys(TABS)) {
    Object.assign(byId(`tab-${each}`), { ariaSelected: each === name, tabIndex: each === name ? 0 : -1 });
    byId(`panel-${each}`).hidden = each !== name;
  }
  if (wasPen !== (name === "Pen")) refresh();
}

async function take(file, use) {
  try {
    use ??= await askUse(file, shown?.is_photo ? null : shown?.settings);
    const name = await upload(file);
    if (use.endsWith(".image")) return go(withPhotograph(state, use, name, shown.settings));
    if (use === "start") return go(withPhotograph({ preset: "gaze", changes: {} }, "truchet.image", name, { truchet: { image: true } }));
    if (use !== "preset") return go(changed(state, use, name, shown?.settings));
    go(opened(name));
  } catch (error) {
    complain(error);
  }
}

async function download(button) {
  const { state: asked, settings, needs_files: needsFiles } = shown;
  const kind = button.value === "toml" && needsFiles ? "zip" : button.value;
  button.ariaBusy = true;
  try {
    const answer = await ask("download", asked, { kind }), href = URL.createObjectURL(await answer.blob());
    make("a", { href, download: `${plainName(asked.preset).replace(/\.\w+$/, "")}-${settings.seed}.${kind}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    warn(JSON.parse(answer.headers.get("Mazeart-Warnings")));
    if (kind === "zip") note("hint", { problem: "The ZIP holds the preset and the files that it needs. Unpack it, then: mazeart render preset.toml" });
  } catch (error) {
    complain(error);
  }
  button.ariaBusy = false;
}

const showSettings = buildControls(byId("controls"), change, async (setting) => take(await pickFile(), setting));
const browse = offerPresets((preset) => go({ preset, changes: {} }));
const stepSeed = (by) => go(changed(state, "seed", String((Number(byId("seed").value) || 0) + by)));
const names = Object.keys(TABS);
byId("tabs").append(...names.map((name) => make("button", { id: `tab-${name}`, role: "tab", onclick: () => openTab(name) }, name)));
byId("tabs").onkeydown = ({ key }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!step || shown?.is_photo) return;
  openTab(names.at((names.indexOf(tab) + step) % names.length));
  byId(`tab-${tab}`).focus();
};
byId("kinds").append(...Object.keys(KINDS).map((kind) => make("button", {
  onclick: () => shown && kindOf(shown.settings) !== kind && go(asKind(shown.state, kind, shown)),
}, kind)));
byId("panel-Route").prepend(byId("route-tools"));
byId("panel-Pen").prepend(byId("pen-tools"));
byId("browse").onclick = browse;
byId("open").onclick = async () => take(await pickFile());
byId("undo").onclick = () => history.back();
byId("redo").onclick = () => history.forward();
byId("reset").onclick = () => go(opened(state.preset));
byId("seed").oninput = () => change("seed", byId("seed").value || "0");
byId("previous").onclick = () => { stepSeed(-1); byId("seed").value = state.changes.seed; };
byId("next").onclick = () => { stepSeed(1); byId("seed").value = state.changes.seed; };
byId("solved").onchange = ({ target }) => go(target.checked
  ? changed(state, "solution.solver", byId("solution.solver").value)
  : { ...state, changes: { ...state.changes, "solution.solver": byId("solution.solver").value, solution: "none" } });
byId("own-ends").onclick = () => go({ ...state, changes: without(state.changes, isPoint) });
byId("walk").onclick = () => ask("walk", shown.state).then((answer) => answer.json()).then(animate).catch(complain);
byId("downloads").onclick = ({ target }) => shown && target.value && download(target);
byId("controls").onsubmit = (event) => event.preventDefault();
whenDropped(take);
whenPointsAreChosen((start, end) => {
  const text = (pair) => `[${pair.map((number) => number.toFixed(2))}]`;
  go(changed(changed(state, "solution.start", text(start)), "solution.end", `[${text(end)}]`));
});
onpopstate = () => { state = fromAddress(); refresh(); };
openTab(tab);
if (!location.hash && !opening.chosen) browse();
refresh();
