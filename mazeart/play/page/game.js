// The state of the game, and its moves: the line, the clock and the stored progress.

const COMFORTABLE = { touch: 30, mouse: 22 };  // Pixels across a corridor, to which the view zooms by itself.
const CRAMPED = { touch: 17, mouse: 9 };  // Below this it does so.
const AT_HAND = 0.45;  // In corridors: a node so near to a point is taken to be at it.
const HINT_TIME = 4500, UNDO_TIME = 6000;  // Milliseconds.

const byId = (id) => document.getElementById(id);
const contents = JSON.parse(byId("contents").textContent);
const pack = await unpack(contents);
const network = new Network(contents.tracks, pack);
const trail = new Trail(network);
const view = new View(contents.box, network.room.reduce((least, room) => (room ? Math.min(least, room) : least), Infinity));
const canvas = byId("board");
const board = new Board(canvas, view, network, {
  ...contents, marks: await marksOf(contents.marks, pack), figure: await marksOf(contents.figure, pack),
});
const page = document.querySelector("main");
const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
const storageKey = `mazeart-${contents.checksum}`;

let device = matchMedia("(pointer: coarse)").matches ? "touch" : "mouse";
let score = { milliseconds: 0, hints: 0 };
let runningSince = null;
let wonAt = null;
let hint = null;
let undoable = null;
let usesKeys = false;
let gesture = null;

// The clock, and what is stored.

const elapsed = () => score.milliseconds + (runningSince === null ? 0 : performance.now() - runningSince);
const progress = () => ({ ...trail.saved(), hints: score.hints, milliseconds: elapsed() });

function stopClock() {
  score.milliseconds = elapsed();
  runningSince = null;
}

function showClock() {
  const seconds = Math.floor(elapsed() / 1000);
  const two = (number) => String(number % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  const front = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes)}`;
  byId("clock").textContent = byId("time").textContent = `${front}:${two(seconds)}`;
}

function store() {
  try {
    localStorage.setItem(storageKey, JSON.stringify(progress()));
  } catch {
    // A private window stores nothing, and the game goes on.
  }
}

function stored() {
  try {
    return JSON.parse(localStorage.getItem(storageKey));
  } catch {
    return null;
  }
}

function resume({ length = 1, choices = [], hints = 0, milliseconds = 0 }) {
  trail.restore({ length, choices });
  score = { hints, milliseconds };
  runningSince = wonAt = hint = null;
  page.classList.toggle("begun", trail.nodes.length > 1);
  page.classList.remove("won");
  byId("won").hidden = true;
  showClock();
  if (trail.isHome) win();
  else if (trail.nodes.length > 1) approach();
  redraw();
}

// Moves.

function moved() {
  if (wonAt !== null) return;
  if (trail.nodes.length > 1) {
    runningSince ??= performance.now();
    page.classList.add("begun");
    byId("undo").hidden = true;
  }
  if (trail.isHome) win();
  redraw();
}

function win() {
  stopClock();
  showClock();
  store();
  gesture = hint = null;
  wonAt = performance.now() - (isCalm ? CELEBRATION : 0);
  const label = contents.labels.hints;
  const hints = label.includes("{n}") ? label.replaceAll("{n}", score.hints) : label && `${label} ${score.hints}`;
  byId("hints").textContent = score.hints ? hints : "";
  byId("won").hidden = false;
  page.classList.add("won");
  view.goal = view.whole(byId("won").offsetHeight + 24, 8);
}

// Brings the head well into sight, and zooms in if its corridor is too narrow to trace.
function approach(always = false) {
  const head = network.place(trail.head);
  const room = network.room[trail.head];
  const isCramped = room * (view.goal ?? view).scale < CRAMPED[device];
  if (isCramped || always) view.glide({ ...head, scale: Math.max(COMFORTABLE[device] / room, 1.6 * view.whole().scale) });
  else view.glide(view.showing(head, 0.3 * Math.min(view.width, view.height)));
  redraw();
}

// The stair at the head, or a step from it.
function stairNear() {
  const { head } = trail;
  const isNear = (node) => network.distance(node, network.place(head)) < AT_HAND * network.room[head];
  return [...network.stairs.keys()].find((node) => isNear(node) && (node === head || wayTowards(network, head, network.place(node)).at(-1) === node));
}

function takeStair() {
  const stair = stairNear();
  if (stair === undefined || wonAt !== null) return;
  trail.follow([...wayTowards(network, trail.head, network.place(stair)), network.stairs.get(stair)]);
  approach();
  moved();
  store();
}

function giveHint() {
  if (wonAt !== null) return;
  hint = { way: hintFor(trail), since: performance.now() };
  score.hints++;
  runningSince ??= performance.now();
  approach();
  store();
}

function offerUndo() {
  const before = undoable = progress();
  byId("undo").hidden = false;
  setTimeout(() => { if (undoable === before) byId("undo").hidden = true; }, UNDO_TIME);
}

function restart() {
  if (trail.nodes.length > 1 && wonAt === null) offerUndo();
  resume({});
  view.glide(view.whole());
  store();
}
