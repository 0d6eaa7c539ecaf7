// Fingers and the mouse. One that lands on the head traces, any other pans, and two pinch.

const GRASP = { touch: 40, mouse: 18 };  // Pixels from the head within which a press takes hold of it.
const TAP = 8;  // Pixels that a tap may move.
const AT_THE_EDGE = 46;  // Pixels from the side at which a dragged line pushes the view.
const PINCH_DELAY = 250;  // Milliseconds in which a second finger shows that the first was not tracing.
const ON_THE_WAY = 0.6, ON_A_STAIR = 0.7;  // In corridors: how near to them a press must be.

const fingers = new Map();

const placeOf = (event) => ({ x: event.clientX, y: event.clientY });
const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

function takesHold(place) {
  const point = view.onPoster(place);
  const room = network.room[trail.head];
  if (wonAt !== null || (view.isWhole && room * view.scale < CRAMPED[device] / 2)) return false;
  if (network.distance(trail.head, point) < Math.max(GRASP[device] / view.scale, room)) return true;
  return network.distance(wayTowards(network, trail.head, point).at(-1) ?? trail.head, point) < ON_THE_WAY * room;
}

// A drag of the dot, where corridors are too fine to trace, zooms in under the finger and goes on from there.
function zoomsToTrace({ from }, place) {
  if (wonAt !== null || !view.isWhole || apart(place, from) <= TAP) return false;
  const head = network.place(trail.head);
  if (apart(view.onScreen(head), from) > GRASP[device]) return false;
  view.hold(head, from, COMFORTABLE[device] / network.room[trail.head]);
  return true;
}

function grip() {
  const [one, other = one] = fingers.values();
  return { middle: { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2 }, spread: apart(one, other) };
}

function beginMoving() {
  const { middle, spread } = grip();
  view.goal = null;
  return { held: view.onPoster(middle), spread, scale: view.scale };
}

function beginTracing(event) {
  view.goal = null;
  return { tracing: true, began: event.timeStamp, before: trail.saved(), stair: stairNear() };
}

canvas.onpointerdown = (event) => {
  if (event.button) return;
  const place = placeOf(event);
  canvas.setPointerCapture(event.pointerId);
  fingers.set(event.pointerId, place);
  device = event.pointerType === "mouse" ? "mouse" : "touch";
  usesKeys = false;
  if (fingers.size > 1) {
    if (gesture?.tracing && event.timeStamp - gesture.began < PINCH_DELAY) trail.restore(gesture.before);
    gesture = beginMoving();
  } else if (takesHold(place)) {
    gesture = { ...beginTracing(event), from: place };
  } else {
    gesture = { ...beginMoving(), from: place };
  }
  redraw();
};

canvas.onpointermove = (event) => {
  if (!fingers.has(event.pointerId) || !gesture) return;
  const coalesced = event.getCoalescedEvents?.() ?? [];
  for (const place of (coalesced.length ? coalesced : [event]).map(placeOf)) {
    // With nothing to pan, a stroke that began on the arrow or the picture picks the line up as it passes.
    if (!gesture.tracing && !gesture.from && fingers.size === 1 && view.isWhole && !gesture.pinched && takesHold(place)) {
      gesture = beginTracing(event);
    }
    if (!gesture.tracing && gesture.from && zoomsToTrace(gesture, place)) gesture = beginTracing(event);
    if (gesture.tracing) drag(trail, view.onPoster(fingers.get(event.pointerId)), view.onPoster(place));
    fingers.set(event.pointerId, place);
    if (gesture.from && apart(place, gesture.from) > TAP) gesture.from = null;
  }
  if (gesture.tracing) {
    view.glide(view.showing(network.place(trail.head), AT_THE_EDGE));
    return moved();
  }
  const { middle, spread } = grip();
  view.hold(gesture.held, middle, gesture.spread ? gesture.scale * spread / gesture.spread : gesture.scale);
  redraw();
};

canvas.onpointerup = canvas.onpointercancel = (event) => {
  if (!fingers.delete(event.pointerId)) return;
  const ended = gesture;
  gesture = fingers.size ? { ...beginMoving(), pinched: true } : null;
  redraw();
  if (!ended || wonAt !== null || event.type === "pointercancel") return;
  if (ended.from) tap(ended);
  else if (ended.tracing && stairNear() !== ended.stair) takeStair();
  if (ended.tracing && wonAt === null) approach();
  store();
};

// A tap takes the stair at the head, leads the line a short way on, or cuts it back to where it was tapped.
function tap({ from, tracing, stair }) {
  const point = view.onPoster(from);
  const room = network.room[trail.head];
  if (room * view.scale < CRAMPED[device] && view.isWhole) return approach();
  if (stair !== undefined && network.distance(stair, point) < ON_A_STAIR * room) return takeStair();
  if (tracing) {
    trail.follow(wayTowards(network, trail.head, point));
    return moved();
  }
  const distances = trail.nodes.map((node) => network.distance(node, point) / network.room[node]);
  const nearest = distances.reduce((best, distance, place) => (distance < distances[best] ? place : best), 0);
  if (distances[nearest] > AT_HAND) return approach();
  offerUndo();
  trail.cut(nearest + 1);
}

// Or the browser takes a quick stroke for a fling, and swallows the next tap on a button to stop it.
for (const kind of ["touchstart", "touchmove"]) canvas.addEventListener(kind, (event) => event.preventDefault(), { passive: false });

canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  // A pinch on a touchpad comes as a wheel with the control key, in far smaller steps.
  const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
  view.hold(view.onPoster(placeOf(event)), placeOf(event), view.scale * Math.exp(-clamp(pixels, -240, 240) / 500));
  redraw();
}, { passive: false });
