// Frames, which are painted only while something moves.

const RESTING = 90;  // Milliseconds without a move, after which the poster is painted afresh.
const SMOOTH = 30;  // Milliseconds that painting it may take, and not be felt as a stutter.

let lastFrame = null;
let sharpening = null;
let viewBefore = null;

function redraw() {
  if (lastFrame !== null) return;
  lastFrame = performance.now() - 16;
  requestAnimationFrame(frame);
}

function frame() {
  const now = performance.now();
  const milliseconds = isCalm ? 1e6 : now - lastFrame;
  trail.catchUp(gesture?.tracing ? 3 * milliseconds : milliseconds);
  view.advance(milliseconds);
  if (hint && now - hint.since > HINT_TIME) hint = null;
  const won = wonAt === null ? null : now - wonAt;
  board.paint(trail.drawn, hint && { way: hint.way, share: (now - hint.since) / HINT_TIME }, won);
  placePins();
  const isMoving = view.goal || !trail.isDrawn || hint || (won !== null && won < CELEBRATION);
  page.ariaBusy = Boolean(view.goal || !trail.isDrawn);
  lastFrame = isMoving ? now : null;
  if (isMoving) requestAnimationFrame(frame);
  sharpenSoon();
}

// While the view moves, the poster is painted afresh now and then; or, if that would stutter, only once it rests.
function sharpenSoon() {
  const state = [view.x, view.y, view.scale].join();
  if (state === viewBefore) return;
  viewBefore = state;
  if (sharpening && board.effort < SMOOTH) return;
  clearTimeout(sharpening);
  sharpening = setTimeout(() => {
    sharpening = null;
    board.sharpen();
    redraw();
  }, RESTING);
}

function pin(element, { x, y }, size, angle = 0) {
  element.style.transform = `translate(${x}px, ${y}px) rotate(${angle}rad)`;
  if (size) element.style.setProperty("--size", `${size}px`);
}

function placePins() {
  const onScreen = (node) => view.onScreen(network.place(node));
  const across = (node) => network.room[node] * view.scale;
  const head = trail.drawn.at(-1);
  const rides = Boolean(contents.rider) && trail.drawn.length > 1;
  const dot = clamp(Math.max(0.5 * across(head), 1.3 * network.width[head] * view.scale), 10, 28);
  pin(byId("head"), onScreen(head), rides ? clamp(1.25 * across(head), 30, 90) : dot);
  byId("head").classList.toggle("riding", rides);
  const [exit] = network.exits.values();
  const finish = onScreen(exit);
  pin(byId("finish"), finish, clamp(1.2 * across(exit), 26, 70));
  const edge = { x: clamp(finish.x, 22, view.width - 22), y: clamp(finish.y, 22, view.height - BELOW - 16) };
  byId("compass").hidden = view.isWhole || apart(edge, finish) < 40;
  pin(byId("compass"), edge, 0, Math.atan2(finish.y - view.height / 2, finish.x - view.width / 2));
  const stair = trail.isDrawn && wonAt === null ? stairNear() : undefined;
  byId("stairs").hidden = byId("landing").hidden = stair === undefined;
  if (stair !== undefined) pin(byId("landing"), onScreen(network.stairs.get(stair)), across(stair));
  const branches = usesKeys && trail.isDrawn ? branchesOf(trail) : [];
  byId("keys").replaceChildren(...branches.map(({ angle, sign, isBack }) => {
    const label = Object.assign(document.createElement("div"), { className: "pin", textContent: sign });
    const { x, y } = onScreen(head);
    const reach = Math.max(24, 0.7 * across(head));
    label.style.opacity = isBack ? 0.5 : 1;
    pin(label, { x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle) });
    return label;
  }));
  page.classList.toggle("idle", !gesture?.tracing && !usesKeys);
  page.classList.toggle("close", !view.isWhole);
  canvas.classList.toggle("panning", Boolean(gesture && !gesture.tracing));
}
