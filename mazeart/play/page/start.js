// Takes the still picture away, and goes on from any stored progress.

const RIDER_PIXELS = 240;

byId("still").remove();
if (contents.rider) {
  const { marks, box } = contents.rider;
  const scale = RIDER_PIXELS / Math.max(box.right - box.left, box.bottom - box.top);
  byId("head").append(new Print().paint(await marksOf(marks, pack), "transparent", box, scale).canvas);
}
page.hidden = false;
board.resize();
resume(stored() ?? {});
trail.catchUp(Infinity);
canvas.focus();
onresize = () => {
  if (!canvas.clientWidth || !canvas.clientHeight) return;
  board.resize();
  redraw();
};
setInterval(showClock, 250);
document.onvisibilitychange = onpagehide = () => {
  stopClock();
  store();
};
