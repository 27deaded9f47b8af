// One figure: Plotly's axes and landmarks, between a canvas of still marks and one of moving marks.

const CLEAR = "rgba(0,0,0,0)";
const LETTER_WIDTH = 0.52; // ems
const TIP_REACH = 14; // pixels
const DRAG_EVERY_MS = 120; // how often a dragged start is sent to the page

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Reads the JSON of scene.py, whose arrays are packed in base64.
function parseScene(text) {
  const unpack = (value) => {
    if (typeof value?.floats === "string") {
      const binary = atob(value.floats);
      const bytes = new Uint8Array(binary.length);
      for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
      const flat = new (value.size === 4 ? Float32Array : Float64Array)(bytes.buffer);
      const width = value.columns;
      const row = (_, i) => flat.subarray(i * width, (i + 1) * width);
      return width ? Array.from({ length: flat.length / width }, row) : flat;
    }
    if (value && typeof value === "object") for (const key in value) value[key] = unpack(value[key]);
    return value;
  };
  return unpack(JSON.parse(text));
}

function shown(value, digits) {
  if (typeof value === "string") return value;
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "–" : value > 0 ? "∞" : "−∞";
  const size = Math.abs(value);
  if (size >= 1e7 || (size && size < 1e-4)) return value.toExponential(digits - 1).replace(/\.?0*e\+?/, "e");
  return size >= 1000 ? Math.round(value).toLocaleString("en-US") : String(+value.toPrecision(digits));
}

// A title such as "w1 (area)" that is longer than `ems` keeps its first word.
function shorten(title, ems) {
  if (title.text.length * LETTER_WIDTH > ems) title.text = title.text.replace(/^(w\d+) .*/, "$1");
}

class FigureView {
  constructor(stage) {
    this.stage = stage;
    const tool = (text, title, onclick) => element("button", { title, onclick }, text);
    this.reset = tool("Reset zoom", "Show the whole figure", () => this.setZoom(null));
    this.reset.hidden = true;
    this.title = element("h2");
    this.plot = element("div", { className: "dl-plot" });
    [this.under, this.over] = [element("canvas"), element("canvas")];
    this.tip = element("div", { className: "dl-tip", hidden: true });
    const layers = [this.under, this.plot, this.over, this.tip];
    this.picture = element("div", { className: "dl-picture", role: "img" }, ...layers);
    this.legend = element("div", { className: "dl-legend" });
    this.note = element("p", { className: "dl-note" });
    this.options = element("div", { className: "dl-options" });
    const saves = ["png", "svg"].map((format) =>
      tool(`Save as ${format.toUpperCase()}`, "", () => (saveFigure(this, format), (this.menu.open = false))),
    );
    this.magnified = element("input", { type: "checkbox", onchange: () => this.move() });
    this.magnify = element("label", {}, this.magnified, "Magnify the last steps");
    const items = element("div", {}, this.options, this.magnify, ...saves);
    this.menu = element("details", { className: "dl-menu", name: "dl-menu" }, element("summary", {}, "⋯"), items);
    this.enlarge = tool("⤢", "Show this chart large", () => stage.arrange(stage.views.indexOf(this)));
    this.enlarge.className = "dl-enlarge";
    this.inView = element("div", { className: "dl-options" });
    const header = element("header", {}, this.title, this.inView, this.reset, this.enlarge, this.menu);
    this.node = element("figure", {}, header, this.picture, this.legend, this.note);
    this.picture.onclick = (event) => this.click(event);
    this.picture.onpointerdown = this.picture.onpointermove = (event) => this.point(event);
    this.handle = element("div", { className: "dl-handle", hidden: true });
    this.handle.onpointerdown = this.handle.onpointermove = this.handle.onpointerup = (event) => this.drag(event);
    this.handle.onclick = (event) => event.stopPropagation();
    this.picture.append(this.handle);
    this.picture.onpointerleave = () => (this.tip.hidden = true);
    this.sizes = new ResizeObserver(() => this.figure && this.draw());
    this.sizes.observe(this.picture);
  }

  show(figure) {
    this.figure = figure;
    this.title.textContent = this.title.title = figure.title;
    this.picture.ariaLabel = figure.alt;
    this.menu.firstChild.ariaLabel = `Menu of ${figure.title}`;
    this.enlarge.ariaLabel = `Show ${figure.title} large`;
    this.magnify.hidden = !figure.inset.length;
    this.picture.dataset.pointer = figure.pointer;
    this.note.textContent = figure.note;
    this.legend.replaceChildren(
      ...figure.legend.map(({ label, color, mark }) =>
        element("span", {}, element("i", { className: `dl-${mark}`, style: `color:${color}` }), label),
      ),
    );
    const options = JSON.stringify(this.stage.send ? figure.options : []);
    if (options !== this.shownOptions) this.showOptions(JSON.parse((this.shownOptions = options)));
  }

  showOptions(options) {
    const focused = this.node.contains(document.activeElement) && document.activeElement.name;
    const control = ({ name, label, value, choices }) => {
      const set = (value) => this.stage.send({ type: "set", name, value });
      if (!choices) {
        const box = element("input", { type: "checkbox", name, checked: value, onchange: () => set(box.checked) });
        return element("label", {}, box, label);
      }
      const items = Object.entries(choices).map(([key, text]) => new Option(text, key, false, key === value));
      return element("select", { name, ariaLabel: label, onchange: ({ target }) => set(target.value) }, ...items);
    };
    this.options.replaceChildren(...options.filter((each) => !each.in_view).map(control));
    this.inView.replaceChildren(...options.filter((each) => each.in_view).map(control));
    if (focused) this.node.querySelector(`[name="${focused}"]`)?.focus();
  }

  async draw() {
    const style = getComputedStyle(this.node);
    const [width, height] = [this.picture.clientWidth, this.picture.clientHeight];
    const ground = style.getPropertyValue("--st-background-color");
    const look = [width, height, style.color, ground, style.fontSize, JSON.stringify(this.zoom)].join();
    if (width && (this.drawn !== this.figure.plot || this.look !== look)) {
      [this.drawn, this.look] = [this.figure.plot, look];
      const { data, layout } = parseScene(this.figure.plot);
      if (layout.meta !== this.units) [this.units, this.zoom] = [layout.meta, null];
      this.reset.hidden = !this.zoom;
      for (const axis in this.zoom) Object.assign(layout[axis], { range: this.zoom[axis], autorange: false });
      const size = parseFloat(style.fontSize);
      shorten(layout.xaxis.title, (width - 4 * size) / size);
      shorten(layout.yaxis.title, (height - 3 * size) / size);
      const scale = this.stage.scene.large ? 1.5 : 1;
      const lettering = size * (width > 520 ? 1.15 : 1);
      const font = (strong) => `${strong ? 700 : 550} ${lettering}px ${style.fontFamily}`;
      this.pens = { scale, ground, ink: style.color, size: lettering, font };
      for (const side in layout.margin) layout.margin[side] *= size / 12;
      for (const { line, marker } of data) {
        if (line?.width) line.width *= scale;
        if (marker?.size) marker.size *= scale;
      }
      const noZoom = this.figure.pointer === "scrub" || matchMedia("(pointer: coarse)").matches;
      Object.assign(layout, { width, height, paper_bgcolor: CLEAR, plot_bgcolor: CLEAR, showlegend: false });
      Object.assign(layout, { font: { color: style.color, size, family: style.fontFamily } });
      layout.dragmode = noZoom ? false : "zoom";
      const config = { displayModeBar: false, showSendToCloud: false, doubleClick: false, showTips: false };
      await Plotly.react(this.plot, data, layout, config);
      this.plot.removeAllListeners("plotly_relayout");
      this.plot.on("plotly_relayout", (change) => this.zoomed(change));
      this.stillText = null;
      for (const canvas of [this.under, this.over]) {
        Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
      }
    }
    if (this.pens && this.stillText !== this.figure.still) {
      this.still = parseScene((this.stillText = this.figure.still));
      this.paint(this.under, this.still);
    }
    this.move();
  }

  move() {
    if (!this.pens) return;
    const inPrelude = this.stage.prelude !== null && this.figure.prelude.length > 0;
    this.under.hidden = inPrelude;
    if (inPrelude) this.paint(this.over, this.figure.prelude, this.stage.prelude * (this.figure.prelude[0].x.length - 1));
    else this.paint(this.over, this.movingMarks);
    const ring = this.figure.pointer === "click" && this.stage.send && this.figure.marks.find(({ kind }) => kind === "ring");
    this.handle.hidden = !ring || !this.axes.length;
    if (this.handle.hidden || this.dragged) return;
    const [[left], [top]] = this.pixelsOf(ring, 0, 0);
    this.handle.style.translate = `${left}px ${top}px`;
  }

  get movingMarks() {
    const { frame, timeline } = this.stage;
    const marks = this.figure.marks.filter((mark) => frame >= (mark.since ?? 0));
    const faint = !timeline || frame === this.stage.last ? [] : marks.filter((mark) => mark.kind === "trail").map(wholeOf);
    return [...faint, ...marks, ...(this.magnified.checked ? this.figure.inset : [])];
  }

  // The pixels within the axes.
  get frameBox() {
    const [x, y] = this.axes;
    return x && { left: x._offset, right: x._offset + x._length, top: y._offset, bottom: y._offset + y._length };
  }

  get ranges() {
    return { xaxis: [...this.plot.layout.xaxis.range], yaxis: [...this.plot.layout.yaxis.range] };
  }

  get axes() {
    const { xaxis, yaxis } = this.plot._fullLayout ?? {};
    return xaxis ? [xaxis, yaxis] : [];
  }

  pixelsOf(mark, frame, fraction) {
    // Plotly's own conversion rounds to a hundredth of a pixel, which would bend short arrows.
    const place = (axis) => (value) => axis._offset + axis._b + axis._m * axis.c2l(value);
    return pointsOf(mark, frame, fraction, ...this.axes.map(place));
  }

  paint(canvas, marks, place) {
    const [pen, box] = [canvas.getContext("2d"), this.frameBox];
    pen.reset();
    if (!box) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineJoin = pen.lineCap = "round";
    pen.roundRect(box.left, box.top, box.right - box.left, box.bottom - box.top, 6);
    pen.clip();
    this.paintMarks(pen, marks, place);
  }

  // `place` is a frame's number and the fraction of the way to the next.
  paintMarks(pen, marks, place = this.stage.frame + this.stage.fraction) {
    const [frame, fraction] = [Math.floor(place), place % 1];
    const [labels, lines] = [[], []];
    for (const mark of marks) {
      const pixels = this.pixelsOf(mark, frame, fraction);
      if (isLabel(mark)) {
        const [[x], [y]] = pointsOf(mark, frame, 0);
        const numbers = { x, y, n: mark.numbers?.[frame] };
        const text = mark.text.map((line) => (mark.numbers ? filledIn(line, numbers, 4) : line));
        labels.push({ mark, text, at: pixels.map(([value]) => value) });
        continue;
      }
      if (mark.kind === "trail" || mark.kind === "line") lines.push(pixels);
      pen.globalAlpha = mark.opacity ?? 1;
      paint(pen, mark, pixels, this.pens);
    }
    pen.globalAlpha = 1;
    if (!this.magnified.checked || this.magnify.hidden) paintLabels(pen, labels, lines, this.frameBox, this.pens);
  }

  zoomed(change) {
    if (!Object.keys(change).some((key) => /^[xy]axis\./.test(key))) return;
    this.setZoom(this.ranges);
  }

  setZoom(zoom) {
    this.zoom = zoom;
    this.draw();
  }

  // Under the pointer: its pixels, and its values if it is within the axes.
  locate(event) {
    const box = this.picture.getBoundingClientRect();
    const pixels = [event.clientX - box.left, event.clientY - box.top];
    const inside = (axis, i) => pixels[i] >= axis._offset && pixels[i] <= axis._offset + axis._length;
    const values = this.axes.map((axis, i) => axis.p2c(pixels[i] - axis._offset));
    return [pixels, values.length && this.axes.every(inside) ? values : null];
  }

  click(event) {
    const [, place] = this.locate(event);
    if (place && this.figure.pointer === "click" && this.stage.send) this.moveStart(place);
  }

  // The view stays as it is, or the start would jump away from the pointer.
  moveStart(place) {
    this.zoom = this.ranges;
    this.stage.send({ type: "click", value: place });
  }

  drag(event) {
    event.stopPropagation();
    if (event.type === "pointerdown") {
      this.handle.setPointerCapture(event.pointerId);
      this.dragged = { sent: event.timeStamp };
    }
    if (!this.dragged || event.type === "pointerdown") return;
    const [[left, top], place] = this.locate(event);
    const ended = event.type === "pointerup";
    if (place) this.handle.style.translate = `${left}px ${top}px`;
    this.dragged.place = place ?? this.dragged.place;
    if (this.dragged.place && (ended || event.timeStamp > this.dragged.sent + DRAG_EVERY_MS)) {
      this.dragged.sent = event.timeStamp;
      this.moveStart(this.dragged.place);
    }
    if (ended) this.dragged = null;
  }

  point(event) {
    const [pixels, place] = this.locate(event);
    this.tip.hidden = true;
    if (place && !event.buttons) this.showTip(pixels);
    if (place && event.buttons === 1 && this.figure.pointer === "scrub") {
      this.picture.setPointerCapture(event.pointerId); // or Plotly's drag cover takes the moves
      this.stage.jump(place[0]);
    }
  }

  showTip([left, top]) {
    let nearest = TIP_REACH;
    for (const mark of [...this.still, ...this.figure.marks].filter((each) => each.tip)) {
      const [xs, ys] = this.pixelsOf(wholeOf(mark), 0, 0);
      const distances = xs.map((x, i) => Math.hypot(x - left, ys[i] - top) || Infinity);
      const least = Math.min(...distances);
      if (least >= nearest) continue;
      const i = distances.indexOf((nearest = least));
      const numbers = { n: mark.numbers[i], x: mark.x[i], y: mark.y[i] };
      this.tip.textContent = filledIn(mark.tip, numbers, 5);
      this.tip.hidden = false;
    }
  }

  remove() {
    this.sizes.disconnect();
    Plotly.purge(this.plot);
    this.node.remove();
  }
}
