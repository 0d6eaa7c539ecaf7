// Keeps the picture up with the state. A change that cannot be drawn stays in its control, and all the others are shown.
import { offerPresets, openFile, pickFile, recrop, upload, whenDropped } from "./choosing.js";
import { ask, button, byId, make, opening, plainName, post } from "./common.js";
import { TABS, buildControls } from "./controls.js";
import { beforeSearches, forgetSearches, offerAdvice, offerCures } from "./curing.js";
import { animate, coverPage, markStart, whenChosen } from "./overlay.js";
import { clearNotes, note, plotSummary, showPens, showVerdict, warn } from "./reports.js";
import { asKind, changed, fromAddress, remember, restored, without } from "./state.js";

const TOOLS = {
  ends: { label: "Choose ends", hint: "Click two points to solve between them." },
  turn: { label: "Turn a tile", hint: "Click a tile to turn it." },
  open: { label: "Open a wall", hint: "Click a wall to open it. A perfect maze stays perfect." },
  shut: { label: "Shut a passage", hint: "Click a passage to shut it. Another opens if it must." },
};
const PAUSE_MS = 600;
let state = fromAddress();
let tab = "Design";
// What a click does, and the first of two ends once it has been clicked.
let tool = "ends", start = null;
// The last preview, with its preset's name; the making of the next; and the clicks that wait for it.
let shown, drawing, clicking = Promise.resolve();
let working = new AbortController();
// Changes on which the server gave up, with why. They stay out until they are touched again.
const tooHeavy = new Map();

const onScreen = () => ({ preset: shown.preset, changes: shown.applied });
const mend = (changes) => go(changed(state, changes));
const complain = (error) => note("error", error.problem);

async function drawn() {
  for (let awaited; awaited !== drawing;) await (awaited = drawing);
}

async function preview(signal) {
  const pixels = Math.round(Math.max(innerHeight - 140, 500) * devicePixelRatio);
  const before = shown?.preset === state.preset ? shown.applied : null;
  const heavy = [...tooHeavy].filter(([setting, { value }]) => state.changes[setting] === value);
  const { preset, changes } = heavy.reduce((rest, [setting]) => restored(rest, setting, before ?? {}), state);
  try {
    const answer = await ask("preview", { preset, changes, drawn: before, pixels, view: tab === "Pen" ? "pen" : "picture" }, signal);
    answer.faults.push(...heavy.map(([setting, { problem }]) => ({ setting, problem, heavy: true })));
    return { ...answer, preset };
  } catch (error) {
    // The latest change that has never been drawn is blamed, and one of colour only if there is no other.
    const isFault = (key) => shown?.faults.some((fault) => fault.setting === key);
    const untried = Object.keys(changes).filter((key) => changes[key] !== before?.[key] && !isFault(key));
    const setting = untried.findLast((key) => !key.startsWith("style.")) ?? untried.at(-1);
    if (!error.heavy || !setting || signal.aborted) throw error;
    const label = opening.settings[setting]?.label ?? "Your last change";
    tooHeavy.set(setting, { value: changes[setting], problem: `${label}: with this it ${error.problem}` });
    return preview(signal);
  }
}

async function refresh(keepsTyping = false) {
  working.abort();
  forgetSearches();
  const { signal } = working = new AbortController();
  document.body.ariaBusy = true;
  byId("preset").textContent = plainName(state.preset);
  byId("undo").disabled = !history.state;
  byId("redo").disabled = window.navigation?.canGoForward === false;
  const began = performance.now();
  drawing = preview(signal).then(
    (answer) => !signal.aborted && show(answer, keepsTyping),
    (error) => !signal.aborted && fail(error),
  );
  if (await drawing) {
    // A report cannot be stopped, and would hold up the next step of a slider. The slower the piece, the longer the pause.
    if (keepsTyping) await new Promise((resolve) => setTimeout(resolve, Math.min(performance.now() - began, PAUSE_MS)));
    const report = await ask("report", onScreen(), signal).catch(({ problem }) => ({ verdict: problem }));
    if (signal.aborted) return;
    showVerdict(report);
    warn(report.warnings ?? []);
  }
  if (!signal.aborted) document.body.ariaBusy = false;
}

function fail(error) {
  clearNotes();
  const text = error.heavy ? `${plainName(state.preset)} ${error.problem}` : error.problem;
  note("error", text, { buttons: error.stopped ? {} : { "Open a file": openOne, "Choose a preset": browse } });
  if (error.stopped || shown?.preset === state.preset) return;
  shown = null;
  byId("picture").hidden = true;
  byId("status").textContent = "";
  byId("tools").replaceChildren();
  showVerdict({ verdict: "" });
}

function show(answer, keepsTyping) {
  const { settings, faults } = shown = answer;
  clearNotes();
  Object.assign(byId("picture"), { src: answer.picture, hidden: false });
  coverPage(answer.page);
  start = null;
  const typed = Object.fromEntries(faults.map(({ setting }) => [setting, state.changes[setting]]));
  showSettings(answer, typed, keepsTyping);
  if (!keepsTyping || document.activeElement !== byId("seed")) byId("seed").value = typed.seed ?? settings.seed;
  for (const each of byId("kinds").children) each.ariaPressed = each.textContent === answer.kind;
  for (const each of byId("downloads").querySelectorAll("button")) each.hidden = !answer.downloads.includes(each.value);
  document.body.classList.toggle("photo", answer.is_photo);
  if (answer.is_photo && tab !== "Route") openTab("Route");
  byId("solved").checked = Boolean(settings.solution);
  byId("walk").hidden = !answer.tools.includes("ends") || answer.lacks_ends;
  byId("solved").parentElement.hidden = !answer.tools.includes("ends") && !settings.sudoku;
  byId("own-ends").hidden = !("ends" in answer.applied || settings.solution?.start);
  showTools();
  showPens(answer.plot);
  explain(answer);
  return true;
}

function explain({ faults, obstacle, lacks_ends: lacksEnds, adapted, warnings, advice, applied }) {
  for (const { setting, problem, heavy } of faults) {
    const buttons = { "Leave it out": () => go(restored(state, setting, applied)) };
    if (heavy) buttons["Try again"] = () => tryAgain(setting);
    const offer = note("error", problem, { setting, buttons });
    if (!heavy) offerCures(offer, { ...changed(onScreen(), { [setting]: state.changes[setting] }), setting }, mend);
  }
  if (obstacle) {
    const setting = Object.keys(applied).findLast((key) => key.startsWith("plot."));
    const offer = note("error", `This cannot be plotted yet. ${obstacle.problem}`, { setting });
    offerCures(offer, { ...onScreen(), view: "pen", setting }, mend);
  }
  if (lacksEnds) note("hint", "Click where the maze starts, and then where it ends.");
  const others = adapted.filter((label) => label !== "Maze by");
  if (others.length && Object.keys(applied).at(-1) === "kind") note("hint", `Set aside until you go back: ${others.join(", ").toLowerCase()}.`);
  for (const text of warnings) {
    const offer = note("warning", text);
    for (const each of advice[text]) offerAdvice(offer, shown, each, mend);
  }
}

function tryAgain(setting) {
  tooHeavy.delete(setting);
  refresh();
}

function showTools() {
  const { tools, plot, solution } = shown;
  if (!tools.includes(tool)) tool = tools[0];
  const buttonOf = (name) => button(TOOLS[name].label, () => chooseTool(name), { id: `tool-${name}`, ariaPressed: name === tool });
  byId("tools").replaceChildren(...tools.map(buttonOf));
  byId("tools").hidden = tools.length < 2;
  byId("overlay").hidden = !tool;
  byId("status").textContent = plot ? plotSummary(plot) : (tool === "ends" && solution) || (TOOLS[tool]?.hint ?? "");
}

function chooseTool(name) {
  tool = name;
  start = null;
  coverPage(shown.page);
  showTools();
  byId(`tool-${name}`).focus();
}

// Each click is made on the picture that the one before it gave.
async function clicked(point) {
  await drawn();
  const before = state, answer = await ask("click", { ...onScreen(), tool, point });
  if (state !== before) return;
  if (answer.changes) return go(changed(state, answer.changes));
  if (start) return go(changed(state, { ends: String([...start, ...answer.shares]) }));
  start = answer.shares;
  markStart(answer.point);
  byId("status").textContent = "Now choose where to finish.";
}

function go(next, setting) {
  remember(state = next, setting);
  refresh(Boolean(setting));
}

function change(setting, value) {
  tooHeavy.delete(setting);
  const rest = /^solution\.(start|end)$/.test(setting) ? without(state, "ends") : state;
  go(changed(rest, { [setting]: value }), setting);
}

function openTab(name) {
  const wasPen = tab === "Pen";
  if (shown && tab === "Film" && name !== "Film") stopFilm();
  tab = name;
  for (const each of Object.keys(TABS)) {
    Object.assign(byId(`tab-${each}`), { ariaSelected: each === name, tabIndex: each === name ? 0 : -1 });
    byId(`panel-${each}`).hidden = each !== name;
  }
  if (wasPen !== (name === "Pen")) refresh();
}

async function take(file) {
  try {
    const { preset, changes, warnings = [] } = await openFile(file, shown);
    // A file that is opened again, after the playground has stopped, gets back its changes.
    if (preset) go(preset === state.preset && !shown ? state : { preset, changes });
    else go(changed(state, changes));
    await drawn();
    warn(warnings);
  } catch (error) {
    complain(error);
  }
}

const openOne = async () => take(await pickFile());

async function pick(setting) {
  try {
    go(changed(state, { [setting]: await upload(await pickFile()) }));
  } catch (error) {
    complain(error);
  }
}

// Work that is done aside waits for the picture, so that it is of the latest change.
async function aside(control, work) {
  control.ariaBusy = true;
  await drawn();
  if (shown) await beforeSearches(() => work(onScreen()));
  control.ariaBusy = false;
}

async function download(asked) {
  try {
    const answer = await post("download", JSON.stringify(asked));
    const { name, warnings } = JSON.parse(answer.headers.get("Mazeart-Download"));
    const href = URL.createObjectURL(await answer.blob());
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    warn(warnings);
    if (asked.download === "toml" && name.endsWith(".zip")) note("hint", "The ZIP holds the preset and its files. Open it here as it is, or unpack it for mazeart render.");
  } catch (error) {
    const failed = `No ${opening.offers[asked.download].label} was made`;
    if (error.problem === shown?.obstacle?.problem) return note("error", `${failed}, for the reason below.`);
    const offer = note("error", `${failed}. ${error.heavy ? "It " : ""}${error.problem}`);
    if (!error.heavy && !error.stopped) offerCures(offer, asked, mend);
  }
}

async function playFilm(asked) {
  const before = shown;
  try {
    const { picture } = await ask("film", asked, working.signal);
    if (shown !== before || tab !== "Film") return;
    byId("picture").removeAttribute("src");
    byId("picture").src = picture;
    byId("status").textContent = "A small copy of the film. The download has the full size and every frame.";
  } catch (error) {
    if (shown !== before || error.stopped) return;
    const { heavy, problem, setting } = error;
    const offer = note("error", heavy ? `The film ${problem}` : problem, { setting });
    if (setting === "motion.kind") offerCures(offer, { ...asked, view: "film", setting }, mend);
  }
}

function stopFilm() {
  byId("picture").src = shown.picture;
  showTools();
}

function stepSeed(by) {
  const typed = Number(byId("seed").value);
  byId("seed").value = (Number.isInteger(typed) ? typed : shown?.settings.seed ?? 0) + by;
  go(changed(state, { seed: byId("seed").value }));
}

const crop = () => recrop(onScreen(), shown).then(mend, complain);
const showSettings = buildControls(byId("controls"), { change, pick, crop });
const browse = offerPresets((preset) => go({ preset, changes: {} }));
const names = Object.keys(TABS);
byId("tabs").append(...names.map((name) => button(name, () => openTab(name), { id: `tab-${name}`, role: "tab" })));
byId("tabs").onkeydown = ({ key }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!step || shown?.is_photo) return;
  openTab(names.at((names.indexOf(tab) + step) % names.length));
  byId(`tab-${tab}`).focus();
};
byId("kinds").append(...opening.kinds.map((kind) => button(kind, async () => {
  await drawn();
  if (shown && shown.kind !== kind) go(asKind(state, kind, shown.kind));
})));
byId("downloads").append(...Object.entries(opening.offers).map(([value, { label, group }], place, all) => {
  const className = place && all[place - 1][1].group !== group ? "apart" : "";
  return button(label, ({ target }) => aside(target, (asked) => download({ ...asked, download: value })), { value, className });
}));
for (const name of ["Route", "Pen", "Film"]) byId(`panel-${name}`).prepend(byId(`${name.toLowerCase()}-tools`));
byId("browse").onclick = browse;
byId("open").onclick = openOne;
byId("open-first").onclick = async () => {
  const file = await pickFile();
  byId("presets").close();
  take(file);
};
byId("undo").onclick = () => history.back();
byId("redo").onclick = () => history.forward();
byId("reset").onclick = () => go({ preset: state.preset, changes: {} });
byId("seed").oninput = () => change("seed", byId("seed").value || "0");
byId("previous").onclick = () => stepSeed(-1);
byId("next").onclick = () => stepSeed(1);
byId("solved").onchange = ({ target }) => go(changed(state, target.checked ? { "solution.show": state.changes["solution.show"] ?? "[]" } : { solution: "none" }));
byId("own-ends").onclick = () => go(changed(without(state, "ends"), { "solution.start": "", "solution.end": "" }));
byId("walk").onclick = () => drawn().then(() => ask("walk", onScreen())).then(animate).catch(complain);
byId("film").onclick = ({ target }) => aside(target, playFilm);
byId("controls").onsubmit = (event) => event.preventDefault();
whenDropped(take);
whenChosen((point) => { clicking = clicking.then(() => clicked(point)).catch(complain); });
onpopstate = () => { state = fromAddress(); refresh(); };
openTab(tab);
if (!location.hash && !opening.chosen) browse();
refresh();
