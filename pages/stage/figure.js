// One figure: Plotly draws what stands still, and a canvas over it draws what moves.

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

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

// A mover's points in a frame, or `share` of the way to the next one, on Plotly's axes.
function pointsOf(mover, frame, share, toX = (x) => x, toY = (y) => y) {
  const between = (from, to) => (share && Number.isFinite(to) ? from + share * (to - from) : from);
  const along = (values, place) => {
    if (mover.kind === "trail") {
      const last = (at) => Math.min(mover.upto?.[at] ?? at, values.length - 1);
      const drawn = Array.from(values.subarray(0, last(frame) + 1), (value) => place(value));
      return [...drawn, between(drawn.at(-1), place(values[last(frame + (share > 0))]))];
    }
    const row = (at) => (Array.isArray(values) ? values[Math.min(at, values.length - 1)] : values);
    return Array.from(row(frame), (value, i) => between(place(value), place(row(frame + 1)[i])));
  };
  return [along(mover.x, toX), along(mover.y, toY)];
}

function paint(pen, mover, [xs, ys], scale) {
  const width = mover.width * scale;
  const dot = (i, radius) => {
    pen.moveTo(xs[i] + radius, ys[i]);
    pen.arc(xs[i], ys[i], radius, 0, 2 * Math.PI);
  };
  Object.assign(pen, { strokeStyle: mover.color, fillStyle: mover.color, lineWidth: width });
  pen.beginPath();
  if (mover.kind === "dots") {
    xs.forEach((_, i) => dot(i, width));
    return pen.fill();
  }
  if (mover.kind === "arrow") {
    // Only its direction has meaning, so every arrow is drawn the same length.
    const angle = Math.atan2(ys[1] - ys[0], xs[1] - xs[0]);
    if (xs[0] === xs[1] && ys[0] === ys[1]) return;
    const from = (x, y, turn, length) => [x + length * Math.cos(angle + turn), y + length * Math.sin(angle + turn)];
    const tip = from(xs[0], ys[0], 0, 20 * width);
    [xs, ys] = [0, 1].map((axis) =>
      [[xs[0], ys[0]], tip, from(...tip, 2.7, 9), tip, from(...tip, -2.7, 9)].map((point) => point[axis]),
    );
  }
  let down = false;
  xs.forEach((x, i) => {
    const finite = Number.isFinite(x + ys[i]);
    if (finite) pen[down ? "lineTo" : "moveTo"](x, ys[i]);
    down = finite;
  });
  pen.stroke();
  if (mover.kind === "trail") {
    pen.beginPath();
    dot(xs.length - 1, width + 3 * scale);
    pen.fill();
  }
}

class FigureView {
  constructor(stage) {
    this.stage = stage;
    const tool = (text, title, onclick) => element("button", { title, onclick }, text);
    this.reset = tool("Reset zoom", "Show the whole figure", () => this.setZoom(null));
    this.reset.hidden = true;
    this.title = element("h3");
    this.plot = element("div", { className: "dl-plot" });
    this.canvas = element("canvas");
    this.picture = element("div", { className: "dl-picture", role: "img" }, this.plot, this.canvas);
    this.legend = element("div", { className: "dl-legend" });
    this.note = element("p", { className: "dl-note" });
    this.options = element("div", { className: "dl-options" });
    const saves = ["png", "svg"].map((format) =>
      tool(format.toUpperCase(), `Save this chart as ${format.toUpperCase()}`, () => this.save(format)),
    );
    const header = element("header", {}, this.title, this.reset, ...saves);
    this.node = element("figure", {}, header, this.picture, this.legend, this.options, this.note);
    this.picture.onclick = (event) => this.click(event);
    this.picture.onpointerdown = this.picture.onpointermove = (event) => this.point(event);
    this.sizes = new ResizeObserver(() => this.figure && this.draw());
    this.sizes.observe(this.picture);
  }

  show(figure) {
    this.figure = figure;
    this.title.textContent = this.title.title = figure.title;
    this.picture.ariaLabel = figure.alt;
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
    const focused = this.options.contains(document.activeElement) && document.activeElement.name;
    const control = ({ name, label, value, choices }) => {
      const set = (value) => this.stage.send({ type: "set", name, value });
      if (!choices) {
        const box = element("input", { type: "checkbox", name, checked: value, onchange: () => set(box.checked) });
        return element("label", {}, box, label);
      }
      const items = Object.entries(choices).map(([key, text]) => new Option(text, key, false, key === value));
      const list = element("select", { name, ariaLabel: label, onchange: () => set(list.value) }, ...items);
      return list;
    };
    this.options.replaceChildren(...options.map(control));
    if (focused) this.options.querySelector(`[name="${focused}"]`)?.focus();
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
      this.scale = this.stage.scene.large ? 1.5 : 1;
      for (const side in layout.margin) layout.margin[side] *= this.scale;
      for (const { line, marker } of data) {
        if (line?.width) line.width *= this.scale;
        if (marker?.size) marker.size *= this.scale;
      }
      const still = this.figure.pointer === "scrub" || matchMedia("(pointer: coarse)").matches;
      Object.assign(layout, { width, height, paper_bgcolor: ground, plot_bgcolor: ground, showlegend: false });
      Object.assign(layout, { font: { color: style.color, size, family: style.fontFamily } });
      if (!layout.scene) layout.dragmode = still ? false : "zoom";
      const config = { displayModeBar: false, showSendToCloud: false, doubleClick: false, showTips: false };
      await Plotly.react(this.plot, data, layout, config);
      this.plot.removeAllListeners("plotly_relayout");
      this.plot.on("plotly_relayout", (change) => this.zoomed(change));
      this.canvas.width = width * devicePixelRatio;
      this.canvas.height = height * devicePixelRatio;
    }
    this.move();
  }

  axes(inset) {
    const layout = this.plot._fullLayout ?? {};
    return inset ? [layout.xaxis2, layout.yaxis2] : [layout.xaxis, layout.yaxis];
  }

  move() {
    const pen = this.canvas.getContext("2d");
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineJoin = pen.lineCap = "round";
    for (const mover of this.figure.movers) {
      const [x, y] = this.axes(mover.inset);
      if (!x) continue;
      pen.save();
      pen.translate(x._offset, y._offset);
      pen.beginPath();
      pen.rect(0, 0, x._length, y._length);
      pen.clip();
      // Plotly's own conversion rounds to a hundredth of a pixel, which would bend short arrows.
      const place = (axis) => (value) => axis._b + axis._m * axis.c2l(value);
      paint(pen, mover, pointsOf(mover, this.stage.frame, this.stage.share, place(x), place(y)), this.scale);
      pen.restore();
    }
  }

  zoomed(change) {
    if (!Object.keys(change).some((key) => /^[xy]axis\./.test(key))) return;
    this.setZoom({ xaxis: [...this.plot.layout.xaxis.range], yaxis: [...this.plot.layout.yaxis.range] });
  }

  setZoom(zoom) {
    this.zoom = zoom;
    this.draw();
  }

  placeOf(event) {
    const box = this.picture.getBoundingClientRect();
    const pixels = [event.clientX - box.left, event.clientY - box.top];
    const inside = (axis, i) => axis && pixels[i] >= axis._offset && pixels[i] <= axis._offset + axis._length;
    if (!this.axes().every(inside) || this.axes(true).every(inside)) return null;
    return this.axes().map((axis, i) => axis.p2c(pixels[i] - axis._offset));
  }

  click(event) {
    const place = this.figure.pointer === "click" && this.placeOf(event);
    if (place) this.stage.send?.({ type: "click", value: place });
  }

  point(event) {
    const place = this.figure.pointer === "scrub" && event.buttons === 1 && this.placeOf(event);
    if (!place) return;
    this.picture.setPointerCapture(event.pointerId); // or Plotly's drag cover takes the moves
    this.stage.jump(place[0]);
  }

  save(format) {
    const still = (mover) => {
      const [x, y] = pointsOf(mover, this.stage.frame, 0);
      const { color, width, kind, inset } = mover;
      const axes = inset ? { xaxis: "x2", yaxis: "y2" } : {};
      const size = kind === "dots" ? 2 * width : x.map((_, i) => (kind === "trail" && i === x.length - 1 ? 10 : 0));
      const marker = { color, size, opacity: 1, line: { width: 0 } };
      return { x, y, ...axes, mode: kind === "dots" ? "markers" : "lines+markers", line: { color, width }, marker };
    };
    const plain = (text) => element("span", {}, text).innerHTML;
    const key = ({ label, color, mark }) => {
      const symbol = { dot: "circle", ring: "circle-open", star: "star", cross: "x" }[mark];
      const line = { color, dash: mark === "dash" ? "dash" : "solid" };
      return { x: [null], y: [null], name: plain(label), mode: symbol ? "markers" : "lines", line, marker: { color, symbol } };
    };
    const marks = [...this.plot.data, ...this.figure.movers.filter((mover) => mover.kind !== "arrow").map(still)];
    const data = [...marks.map((trace) => ({ ...trace, showlegend: false })), ...this.figure.legend.map(key)];
    const layout = { ...this.plot.layout, title: { text: plain(this.figure.title) }, showlegend: true };
    layout.margin = { ...layout.margin, t: 50 };
    Plotly.downloadImage({ data, layout }, { format, width: 900, height: 560, scale: 2, filename: "descent-lab" });
  }

  remove() {
    this.sizes.disconnect();
    Plotly.purge(this.plot);
    this.node.remove();
  }
}
