// Keys and buttons.

function zoomBy(factor) {
  view.glide({ ...network.place(trail.head), scale: (view.goal ?? view).scale * factor });
  redraw();
}

const COMMANDS = { h: giveHint, "?": giveHint, Enter: takeStair, " ": takeStair, "+": () => zoomBy(1.5), "=": () => zoomBy(1.5), "-": () => zoomBy(1 / 1.5) };

onkeydown = (event) => {
  const { key } = event;
  const isForButton = event.target.closest?.("button") && (key === "Enter" || key === " ");
  if (event.ctrlKey || event.metaKey || event.altKey || isForButton) return;
  if (COMMANDS[key]) {
    event.preventDefault();
    return event.repeat || COMMANDS[key]();
  }
  if (!(ARROWS[key] || /^(Backspace|\d)$/.test(key)) || wonAt !== null) return;
  event.preventDefault();
  canvas.focus();
  usesKeys = true;
  if (key === "Backspace" && network.isStair(trail.head, trail.nodes.at(-2))) return takeStair();
  const branch = branchFor(trail, key);
  // A held arrow must not bounce to and fro in a bend.
  if (branch && !(event.repeat && branch.isBack && ARROWS[key])) trail.follow(branch.run);
  approach();
  moved();
  store();
};

byId("hint").onclick = giveHint;
byId("restart").onclick = byId("again").onclick = restart;
byId("stairs").onclick = takeStair;
byId("undo").onclick = () => {
  byId("undo").hidden = true;
  resume(undoable);
  store();
};
byId("zoom").onclick = () => {
  if (view.isWhole) approach(true);
  else view.glide(view.whole());
  redraw();
};
