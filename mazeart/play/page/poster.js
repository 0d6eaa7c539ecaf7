// Painting the poster's marks, or just those parts of them that lie in a box. Lengths are millimetres.

const STRAYING_PIXELS = 0.1;
const WIDTH_STEP_PIXELS = 0.25;

class Curves {
  constructor({ counts, closed, points, sweeps }, pack) {
    this.counts = pack.column(counts);
    this.closed = pack.column(closed);
    [this.x, this.y] = points.map(pack.lengths);
    this.sweeps = new Float32Array(pack.column(sweeps)).map((sweep) => sweep * Math.PI / 720);
  }

  // Calls `visit(point, segment, isFirst, closes)` for each segment, which runs from that point to the next.
  each(visit) {
    let point = 0;
    let segment = 0;
    this.counts.forEach((count, path) => {
      for (let i = 0; i < count; i++) visit(point++, segment++, i === 0, i === count - 1 && this.closed[path]);
      point++;
    });
  }

  chord(point) {
    return Math.hypot(this.x[point + 1] - this.x[point], this.y[point + 1] - this.y[point]);
  }

  misses(point, segment, box, spare) {
    const { x, y } = this;
    const sweep = this.sweeps[segment];
    const reach = sweep ? spare + this.chord(point) * Math.abs(Math.tan(sweep / 4)) : spare;
    return Math.max(x[point], x[point + 1]) < box.left - reach || Math.min(x[point], x[point + 1]) > box.right + reach
      || Math.max(y[point], y[point + 1]) < box.top - reach || Math.min(y[point], y[point + 1]) > box.bottom + reach;
  }

  // How many straight parts a segment needs, to look curved at so many pixels to the millimetre.
  parts(point, segment, scale) {
    const sweep = Math.abs(this.sweeps[segment]);
    if (!sweep) return 1;
    const radius = this.chord(point) / 2 / Math.sin(sweep / 2);
    return Math.max(1, Math.ceil(sweep * Math.sqrt(radius * scale / 8 / STRAYING_PIXELS)));
  }

  at(point, segment, share) {
    const { x, y } = this;
    const half = this.sweeps[segment] / 2;
    const length = half ? Math.sin(half * share) / Math.sin(half) : share;
    const cos = length * Math.cos(half * (share - 1));
    const sin = length * Math.sin(half * (share - 1));
    const dx = x[point + 1] - x[point];
    const dy = y[point + 1] - y[point];
    return [x[point] + dx * cos - dy * sin, y[point] + dx * sin + dy * cos];
  }

  follow(path, point, segment, scale) {
    const parts = this.parts(point, segment, scale);
    for (let part = 1; part < parts; part++) path.lineTo(...this.at(point, segment, part / parts));
    path.lineTo(this.x[point + 1], this.y[point + 1]);
  }

  // What lies outside the box is pressed onto its border, which fills the same pixels with far fewer corners.
  area(box, scale) {
    const path = new Path2D();
    let lastX, lastY;
    this.each((point, segment, isFirst) => {
      if (isFirst) path.moveTo(this.x[point], this.y[point]);
      if (!this.misses(point, segment, box, 0)) {
        if (lastX !== undefined && !isFirst) path.lineTo(this.x[point], this.y[point]);
        lastX = undefined;
        return this.follow(path, point, segment, scale);
      }
      const x = pressed(this.x[point + 1], box.left, box.right);
      const y = pressed(this.y[point + 1], box.top, box.bottom);
      if (isFirst || x !== lastX || y !== lastY) path.lineTo(x, y);
      lastX = x;
      lastY = y;
    });
    return path;
  }

  lines(box, scale, width) {
    const path = new Path2D();
    let joined = false;
    let first;
    this.each((point, segment, isFirst, closes) => {
      if (isFirst) {
        joined = false;
        first = [point, segment];
      }
      if (this.misses(point, segment, box, width)) {
        joined = false;
        return;
      }
      if (!joined) path.moveTo(this.x[point], this.y[point]);
      joined = true;
      this.follow(path, point, segment, scale);
      // Going over the first segment again makes the last corner. closePath takes time that grows with the path.
      if (closes) this.follow(path, ...first, scale);
    });
    return path;
  }

  // A line whose width varies, as one path for each width that can be told apart.
  tapered(box, scale, width, taper) {
    const byWidth = new Map();
    const step = WIDTH_STEP_PIXELS / scale;
    this.each((point, segment) => {
      if (this.misses(point, segment, box, width)) return;
      const from = taper[2 * segment] * width / 100;
      const growth = taper[2 * segment + 1] * width / 100 - from;
      const parts = Math.max(this.parts(point, segment, scale), Math.ceil(Math.abs(growth) / step / 2));
      for (let part = 0; part < parts; part++) {
        const steps = Math.round((from + growth * (part + 0.5) / parts) / step);
        if (!steps) continue;
        if (!byWidth.has(steps * step)) byWidth.set(steps * step, new Path2D());
        const path = byWidth.get(steps * step);
        path.moveTo(...this.at(point, segment, part / parts));
        path.lineTo(...this.at(point, segment, (part + 1) / parts));
      }
    });
    return byWidth;
  }
}

// Itself if it lies in the range, or else just beyond the nearer end.
const pressed = (value, low, high) => clamp(value, low - 1, high + 1);

async function marksOf(marks, pack) {
  return Promise.all(marks.map(async (mark) => {
    if (mark.picture) return { ...mark, picture: await createImageBitmap(new Blob([bytesOf(mark.picture)])) };
    const clip = mark.clip && new Curves(mark.clip, pack);
    const taper = "taper" in mark && pack.steps(mark.taper);
    return { ...mark, paths: new Curves(mark.paths, pack), clip, taper };
  }));
}

function paintMark(pen, mark, box, scale) {
  if (mark.picture) {
    const [left, top, right, bottom] = mark.box;
    pen.imageSmoothingEnabled = !mark.flat || (right - left) * scale < 2 * mark.picture.width;
    pen.imageSmoothingQuality = "high";
    return pen.drawImage(mark.picture, left, top, right - left, bottom - top);
  }
  pen.fillStyle = pen.strokeStyle = mark.colour;
  pen.globalAlpha = mark.alpha;
  if (!mark.width) return pen.fill(mark.paths.area(box, scale));
  if (mark.clip) pen.clip(mark.clip.area(box, scale));
  pen.lineCap = mark.taper ? "round" : mark.cap;
  pen.lineJoin = pen.lineCap === "square" ? "miter" : "round";
  const { paths, width, taper } = mark;
  for (const [wide, path] of taper ? paths.tapered(box, scale, width, taper) : [[width, paths.lines(box, scale, width)]]) {
    pen.lineWidth = wide;
    pen.stroke(path);
  }
}

// A picture of the marks within a box, to be kept and moved about.
class Print {
  canvas = document.createElement("canvas");

  paint(marks, paper, box, scale) {
    const { canvas } = this;
    canvas.width = Math.max(1, Math.ceil((box.right - box.left) * scale));
    canvas.height = Math.max(1, Math.ceil((box.bottom - box.top) * scale));
    this.box = box;
    this.scale = scale;
    const pen = canvas.getContext("2d");
    pen.fillStyle = paper;
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.setTransform(scale, 0, 0, scale, -box.left * scale, -box.top * scale);
    for (const mark of marks) {
      pen.save();
      paintMark(pen, mark, box, scale);
      pen.restore();
    }
    return this;
  }

  show(pen) {
    const { box, canvas, scale } = this;
    if (box) pen.drawImage(canvas, box.left, box.top, canvas.width / scale, canvas.height / scale);
  }
}
