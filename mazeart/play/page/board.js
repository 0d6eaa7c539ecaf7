// Painting each frame. The poster is painted only now and then; in between, its prints are moved about.

const BEYOND_THE_SCREEN = 200;  // Pixels of the poster that are kept ready on each side.
const MOST_PIXELS = 12e6;  // Phones refuse a canvas of over 16 million.
const THINNEST_LINE = 1.6;  // Pixels.
const ROUNDING = 2;  // A corner is rounded over so many nodes on each side.
const VEIL = 0.35, VEIL_FOR_A_FIGURE = 0.8;
const CELEBRATION = 3200;  // Milliseconds.

const ease = (share) => clamp(share, 0, 1) ** 2 * (3 - 2 * clamp(share, 0, 1));

class Board {
  overview = new Print();
  detail = new Print();
  answer = new Print();
  effort = 0;

  constructor(canvas, view, network, { paper, line, glow, marks, figure }) {
    Object.assign(this, { canvas, view, network, paper, line, glow, marks, figure });
    this.pen = canvas.getContext("2d");
  }

  resize() {
    const { canvas, view } = this;
    view.resize(canvas.clientWidth, canvas.clientHeight);
    this.density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / view.width / view.height));
    canvas.width = Math.round(view.width * this.density);
    canvas.height = Math.round(view.height * this.density);
    this.overview.paint(this.marks, this.paper, view.poster, view.whole().scale * this.density);
    this.answer.box = null;
    this.sharpen();
  }

  // For where the view is going. `effort` is the milliseconds that it last took.
  sharpen() {
    const { detail } = this;
    const view = Object.assign(Object.create(this.view), this.view.goal);
    const began = performance.now();
    const box = view.box(BEYOND_THE_SCREEN);
    const area = (box.right - box.left) * (box.bottom - box.top);
    const scale = Math.min(view.scale * this.density, Math.sqrt(MOST_PIXELS / area));
    const seen = view.box(BEYOND_THE_SCREEN / 4);
    const covers = ({ left, top, right, bottom }) => left <= seen.left && top <= seen.top && right >= seen.right && bottom >= seen.bottom;
    if (view.isWhole) {
      if (!this.view.goal) detail.box = null;
    } else if (!detail.box || Math.abs(detail.scale / scale - 1) > 0.02 || !covers(detail.box)) {
      detail.paint(this.marks, this.paper, box, scale);
      detail.show(this.pen);  // A browser puts off the work until its result is used.
      this.effort = performance.now() - began;
    }
  }

  // `won` is the milliseconds since the finish, and `hint` a way with the share of its time that has gone.
  paint(nodes, hint, won) {
    const { pen, view, density } = this;
    const corner = view.onScreen({ x: 0, y: 0 });
    pen.resetTransform();
    pen.globalAlpha = 1;
    pen.fillStyle = this.paper;
    pen.fillRect(0, 0, this.canvas.width, this.canvas.height);
    pen.setTransform(view.scale * density, 0, 0, view.scale * density, Math.round(corner.x * density), Math.round(corner.y * density));
    pen.lineCap = pen.lineJoin = "round";
    this.overview.show(pen);
    if (this.detail.scale < 3 * view.scale * density) this.detail.show(pen);
    if (won !== null) return this.celebrate(nodes, won);
    // Browsers disagree on whether a line of no length is a dot.
    if (nodes.length > 1) this.stroke(this.paths(nodes), this.line);
    if (hint) this.dots(hint);
  }

  // The line that is in sight, as a path for each width. One of width 0 goes under bridges.
  paths(nodes, first = 0, last = nodes.length - 1) {
    const { network, view } = this;
    const { x, y } = network;
    const box = view.box(100);
    const byWidth = new Map();
    let path, before;
    for (let i = first; i <= last; i++) {
      const node = nodes[i];
      const isOutside = x[node] < box.left || x[node] > box.right || y[node] < box.top || y[node] > box.bottom;
      if (isOutside || network.isStair(node, nodes[i - 1])) {
        before = path = null;
        if (!network.stairs.has(node)) continue;
      }
      const here = this.rounded(nodes, i);
      const isHidden = network.hidden[node] || network.hidden[nodes[i - 1]];
      const halfPixels = Math.round(network.width[node] * view.scale * 2);
      const width = isHidden ? 0 : Math.max(halfPixels / 2, THINNEST_LINE);
      if (!byWidth.has(width)) byWidth.set(width, new Path2D());
      if (byWidth.get(width) !== path) {
        path = byWidth.get(width);
        path.moveTo(...before ?? here);
      }
      path.lineTo(...here);
      before = here;
    }
    return byWidth;
  }

  rounded(nodes, i) {
    const { network } = this;
    let x = network.x[nodes[i]];
    let y = network.y[nodes[i]];
    let count = 1;
    for (let k = 1; k <= ROUNDING && i - k >= 0 && i + k < nodes.length; k++) {
      if (network.isStair(nodes[i - k], nodes[i - k + 1]) || network.isStair(nodes[i + k], nodes[i + k - 1])) break;
      x += network.x[nodes[i - k]] + network.x[nodes[i + k]];
      y += network.y[nodes[i - k]] + network.y[nodes[i + k]];
      count += 2;
    }
    return [x / count, y / count];
  }

  stroke(byWidth, colour, { alpha = 1, times = 1, plus = 0 } = {}) {
    const { pen } = this;
    pen.strokeStyle = colour;
    for (const [width, path] of byWidth) {
      pen.globalAlpha = width ? alpha : 0.4 * alpha;
      pen.lineWidth = (width ? width * times + plus : THINNEST_LINE) / this.view.scale;
      pen.stroke(path);
    }
  }

  // They run out from the head, stay, and fade.
  dots({ way, share }) {
    const { pen, network, view } = this;
    pen.globalAlpha = ease((1 - share) * 6);
    pen.fillStyle = this.paper;
    pen.strokeStyle = this.line;
    let walked = 0;
    for (let i = 1; i < way.length * Math.min(share * 5, 1); i++) {
      const node = way[i];
      const radius = Math.max(0.45 * network.width[node], 0.13 * network.room[node], 2.5 / view.scale);
      walked += network.distance(node, network.place(way[i - 1]));
      if (walked < 3 * radius) continue;
      walked = 0;
      pen.lineWidth = 0.6 * radius;
      pen.beginPath();
      pen.arc(...this.rounded(way, i), radius, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
    }
  }

  // The poster stands back, a spark runs down the route and leaves it glowing, and any figure comes up.
  celebrate(nodes, milliseconds) {
    const { pen, view, figure } = this;
    const share = milliseconds / CELEBRATION;
    pen.globalAlpha = ease(share * 3) * (figure.length ? VEIL_FOR_A_FIGURE : VEIL);
    pen.fillRect(view.poster.left, view.poster.top, view.poster.width, view.poster.height);
    const spark = Math.round(ease((share - 0.1) / 0.7) * (nodes.length - 1));
    const lit = this.paths(nodes, 0, spark);
    for (const plus of [15, 10, 6, 3]) this.stroke(lit, this.glow, { alpha: figure.length ? 0.04 : 0.11, plus });
    this.stroke(this.paths(nodes), this.line);
    if (figure.length) {
      if (!this.answer.box) this.answer.paint(figure, "transparent", this.overview.box, this.overview.scale);
      pen.globalAlpha = ease((share - 0.3) / 0.5);
      this.answer.show(pen);
    } else {
      this.stroke(lit, "#fff", { alpha: 0.55, times: 0.3 });
    }
    if (share < 0.8) this.stroke(this.paths(nodes, Math.max(0, spark - (nodes.length >> 5)), spark), "#fff", { alpha: ease(share * 8) });
    if (share < 1) this.confetti(share);
  }

  confetti(share) {
    const { pen, view, density } = this;
    const colours = [this.line, "#ffc933", "#2bb3c0", "#ff7a59", "#7ac74f"];
    const chance = (piece, which) => (Math.sin(piece * 12.99 + which * 78.23) * 43758.55 % 1 + 1) % 1;
    pen.globalAlpha = ease((1 - share) * 5);
    for (let piece = 0; piece < 90; piece++) {
      const flung = 1 - Math.exp(-6 * share);
      const x = view.width * (0.5 + (chance(piece, 1) - 0.5) * 1.1 * flung) + 12 * Math.sin(14 * share + piece);
      const y = view.height * (1.02 - (0.45 + 0.7 * chance(piece, 2)) * flung + 0.55 * share ** 2);
      pen.setTransform(density, 0, 0, density, x * density, y * density);
      pen.rotate(piece + 9 * share * (chance(piece, 3) - 0.5));
      pen.fillStyle = colours[piece % colours.length];
      pen.fillRect(-5, -3, 10, 6 * Math.cos(25 * share + piece));
    }
  }
}
