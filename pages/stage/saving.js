// A figure as a file. The marks are painted by the same code as on screen, so the two agree.

const SVG = "http://www.w3.org/2000/svg";
const PNG_SCALE = 2.5;

function svgNode(tag, attributes = {}, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const name in attributes) node.setAttribute(name, attributes[name]);
  node.append(...children);
  return node;
}

// As much of a canvas's pen as marks.js and labels.js use.
class SvgPen {
  constructor() {
    Object.assign(this, { node: svgNode("g"), globalAlpha: 1, canvas: element("canvas").getContext("2d") });
  }
  beginPath = () => (this.path = "");
  moveTo = (x, y) => (this.path += `M${x.toFixed(2)} ${y.toFixed(2)}`);
  lineTo = (x, y) => (this.path += `L${x.toFixed(2)} ${y.toFixed(2)}`);
  arc = (x, y, r) => (this.moveTo(x - r, y), (this.path += `a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`));
  setLineDash = (dashes) => (this.dashes = dashes.join(" ") || "none");
  measureText = (text) => Object.assign(this.canvas, { font: this.font }).measureText(text);
  fill = () => this.add("path", { d: this.path, ...this.filling });
  stroke = () => this.add("path", { d: this.path, ...this.outline });
  fillText = (text, x, y) => this.add("text", { x, y, ...this.lettering, ...this.filling }, text);
  strokeText = (text, x, y) => this.add("text", { x, y, ...this.lettering, ...this.outline }, text);

  add(tag, attributes, ...text) {
    this.node.append(svgNode(tag, { ...attributes, opacity: this.globalAlpha }, ...text));
  }

  // Drawing programs read few of CSS's ways to write a colour, so let the canvas work it out.
  paintOf(color, use) {
    if (color !== this.lastColor) {
      this.canvas.clearRect(0, 0, 1, 1);
      Object.assign(this.canvas, { fillStyle: color }).fillRect(0, 0, 1, 1);
      [this.lastColor, this.channels] = [color, this.canvas.getImageData(0, 0, 1, 1).data];
    }
    return { [use]: `rgb(${this.channels.slice(0, 3)})`, [`${use}-opacity`]: (this.channels[3] / 255).toFixed(3) };
  }

  get filling() {
    return this.paintOf(this.fillStyle, "fill");
  }

  get outline() {
    const ends = { "stroke-linejoin": "round", "stroke-linecap": "round", "stroke-dasharray": this.dashes };
    return { fill: "none", "stroke-width": this.lineWidth, ...ends, ...this.paintOf(this.strokeStyle, "stroke") };
  }

  get lettering() {
    return { style: `font:${this.font}`, "text-anchor": this.textAlign === "center" ? "middle" : "start", dy: "0.35em" };
  }
}

// The title above a picture, and its legend and note below. Returns the height of those below.
function paintCaptions(pen, { title, legend, note }, width, height, pens) {
  const line = 1.6 * pens.size;
  const write = (text, x, y, strong) => {
    Object.assign(pen, { fillStyle: pens.ink, font: pens.font(strong), textAlign: "left" }).fillText(text, x, y);
  };
  write(title, 8, -line / 2 - 2, true);
  let [x, y] = [8, height + line / 2];
  for (const { label, color, mark } of legend) {
    pen.font = pens.font();
    const room = 36 + pen.measureText(label).width;
    if (x > 8 && x + room > width) [x, y] = [8, y + line];
    const kind = { line: "line", dash: "line", dot: "dots", ring: "ring" }[mark];
    const isLine = kind === "line";
    const points = isLine ? [[x, x + 18], [y, y]] : [[x + 9], [y]];
    paint(pen, { kind, color, width: isLine ? 2 : 5, dashed: mark === "dash" }, points, pens);
    write(label, x + 24, y);
    x += room;
  }
  if (note) write(note, 8, (y += legend.length ? line : 0));
  return y - height + line;
}

async function saveFigure(view, format) {
  const { pens, figure, plot } = view;
  const [width, height] = [view.picture.clientWidth, view.picture.clientHeight];
  const marksOf = (marks) => {
    const [pen, box] = [new SvgPen(), view.frameBox];
    if (!box) return "";
    view.paintMarks(pen, marks);
    const [x, y, w, h] = [box.left, box.top, box.right - box.left, box.bottom - box.top];
    return svgNode("svg", { x, y, width: w, height: h, viewBox: [x, y, w, h].join(" ") }, pen.node);
  };
  const drawn = await Plotly.toImage(plot, { format: "svg", width, height, imageDataOnly: true });
  const axes = new DOMParser().parseFromString(drawn, "image/svg+xml").documentElement;
  const captions = new SvgPen();
  const top = 2.2 * pens.size;
  const full = Math.ceil(top + height + paintCaptions(captions, figure, width, height, pens));
  const ground = svgNode("rect", { y: -top, width, height: full, fill: pens.ground });
  const layers = [ground, marksOf(view.still ?? []), axes, marksOf(view.movingMarks), captions.node];
  const picture = svgNode("svg", { width, height: full, viewBox: `0 ${-top} ${width} ${full}` }, ...layers);
  let file = new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
  if (format === "png") {
    const image = element("img", { src: URL.createObjectURL(file) });
    await image.decode();
    const canvas = element("canvas", { width: PNG_SCALE * width, height: PNG_SCALE * full });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    file = await new Promise((done) => canvas.toBlob(done));
  }
  element("a", { href: URL.createObjectURL(file), download: `descent-lab.${format}` }).click();
}
