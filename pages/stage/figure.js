// One figure: Plotly's axes and landmarks, between a canvas of still marks and one of moving marks.

const CLEAR = "rgba(0,0,0,0)";
const TIP_REACH = 14; // pixels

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

function shown(value, digits) {
  if (typeof value === "string") return value;
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "–" : value > 0 ? "∞" : "−∞";
  const size = Math.abs(value);
  if (size >= 1e7 || (size && size < 1e-4)) return value.toExponential(digits - 1).replace(/\.?0*e\+?/, "e");
  return size >= 1000 ? Math.round(value).toLocaleString("en-US") : String(+value.toPrecision(digits));
}

class FigureView {
  constructor(stage) {
    this.stage = stage;
    const tool = (text, title, onclick) => element("button", { title, onclick }, text);
    this.reset = tool("Reset zoom", "Show the whole figure", () => this.setZoom(null));
    this.reset.hidden = true;
    this.title = element("h3");
    this.plot = element("div", { className: "dl-plot" });
    [this.under, this.over] = [element("canvas"), element("canvas")];
    this.tip = element("div", { className: "dl-tip", hidden: true });
    const layers = [this.under, this.plot, this.over, this.tip];
    this.picture = element("div", { className: "dl-picture", role: "img" }, ...layers);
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
    this.picture.onpointerleave = () => (this.tip.hidden = true);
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
      const scale = this.stage.scene.large ? 1.5 : 1;
      this.pens = { scale, ground, ink: style.color, font: `${Math.min(0.92 * size, height / 23)}px ${style.fontFamily}` };
      for (const side in layout.margin) layout.margin[side] *= scale;
      for (const { line, marker } of data) {
        if (line?.width) line.width *= scale;
        if (marker?.size) marker.size *= scale;
      }
      const still = this.figure.pointer === "scrub" || matchMedia("(pointer: coarse)").matches;
      Object.assign(layout, { width, height, paper_bgcolor: CLEAR, plot_bgcolor: CLEAR, showlegend: false });
      Object.assign(layout, { font: { color: style.color, size, family: style.fontFamily } });
      if (!layout.scene) layout.dragmode = still ? false : "zoom";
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
    const { marks } = this.figure;
    const ended = !this.stage.timeline || this.stage.frame === this.stage.last;
    const faint = ended ? [] : marks.filter((mark) => mark.kind === "trail").map(wholeOf);
    this.paint(this.over, [...faint, ...marks]);
  }

  get axes() {
    const { xaxis, yaxis } = this.plot._fullLayout ?? {};
    return xaxis && !this.plot.layout.scene ? [xaxis, yaxis] : [];
  }

  pixelsOf(mark, frame, fraction) {
    // Plotly's own conversion rounds to a hundredth of a pixel, which would bend short arrows.
    const place = (axis) => (value) => axis._offset + axis._b + axis._m * axis.c2l(value);
    return pointsOf(mark, frame, fraction, ...this.axes.map(place));
  }

  paint(canvas, marks) {
    const [x, y] = this.axes;
    const pen = canvas.getContext("2d");
    pen.reset();
    if (!x) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineJoin = pen.lineCap = "round";
    pen.rect(x._offset, y._offset, x._length, y._length);
    pen.clip();
    for (const mark of marks) {
      pen.globalAlpha = mark.opacity ?? 1;
      paint(pen, mark, this.pixelsOf(mark, this.stage.frame, this.stage.fraction), this.pens);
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
    if (place && this.figure.pointer === "click") this.stage.send?.({ type: "click", value: place });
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
      this.tip.textContent = mark.tip.replace(/{([nxy])}/g, (_, name) => shown(numbers[name], 5));
      this.tip.hidden = false;
    }
  }

  save(format) {
    const { ground } = this.pens;
    const traces = (marks) => marks.map((mark) => traceOf(mark, this.stage.frame, ground));
    const plain = (text) => element("span", {}, text).innerHTML;
    const key = ({ label, color, mark }) => {
      const symbol = { dot: "circle", ring: "circle-open", star: "star", cross: "x" }[mark];
      const line = { color, dash: mark === "dash" ? "dash" : "solid" };
      return { x: [null], y: [null], name: plain(label), mode: symbol ? "markers" : "lines", line, marker: { color, symbol } };
    };
    const moving = this.figure.marks.filter((mark) => mark.kind !== "arrow");
    const marks = [...traces(this.still), ...this.plot.data, ...traces(moving)];
    const data = [...marks.map((trace) => ({ ...trace, showlegend: false })), ...this.figure.legend.map(key)];
    const layout = { ...this.plot.layout, title: { text: plain(this.figure.title) }, showlegend: true };
    Object.assign(layout, { margin: { ...layout.margin, t: 50 }, paper_bgcolor: ground });
    Plotly.downloadImage({ data, layout }, { format, width: 900, height: 560, scale: 2, filename: "descent-lab" });
  }

  remove() {
    this.sizes.disconnect();
    Plotly.purge(this.plot);
    this.node.remove();
  }
}
