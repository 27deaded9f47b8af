// Marks on a canvas, which is many times quicker than Plotly's SVG. scene.py describes them.

const FEW_STEPS = 31; // a trail this short marks each step

// A trail as a whole, to go faintly under the part that has been played.
const wholeOf = (mark) => ({ ...mark, kind: "line", opacity: 0.25 });

// A mark's points in a frame, or `fraction` of the way to the next one.
function pointsOf(mark, frame, fraction, toX = (x) => x, toY = (y) => y) {
  const between = (from, to) => (fraction && Number.isFinite(to) ? from + fraction * (to - from) : from);
  const along = (values, place) => {
    if (mark.kind === "trail") {
      const last = (at) => Math.min(mark.upto?.[at] ?? at, values.length - 1);
      const drawn = Array.from(values.subarray(0, last(frame) + 1), (value) => place(value));
      return [...drawn, between(drawn.at(-1), place(values[last(frame + (fraction > 0))]))];
    }
    const row = (at) => (Array.isArray(values) ? values[Math.min(at, values.length - 1)] : values);
    return Array.from(row(frame), (value, i) => between(place(value), place(row(frame + 1)[i])));
  };
  return [along(mark.x, toX), along(mark.y, toY)];
}

// Only an arrow's direction has meaning, so its length goes by its width.
function arrowOf([x, towardX], [y, towardY], width) {
  const angle = Math.atan2(towardY - y, towardX - x);
  const from = ([x, y], turn, length) => [x + length * Math.cos(angle + turn), y + length * Math.sin(angle + turn)];
  const tip = from([x, y], 0, 20 * width);
  const points = [[x, y], tip, from(tip, 2.7, 9), tip, from(tip, -2.7, 9)];
  return [points.map((point) => point[0]), points.map((point) => point[1])];
}

function paint(pen, mark, [xs, ys], { scale, ink, ground, font }) {
  const width = mark.width * scale;
  const dot = (i, radius) => {
    pen.beginPath();
    pen.arc(xs[i], ys[i], radius, 0, 2 * Math.PI);
    pen.fill();
  };
  Object.assign(pen, { strokeStyle: mark.color, fillStyle: mark.color, lineWidth: width });
  if (mark.kind === "dots") return xs.forEach((_, i) => dot(i, width));
  if (mark.kind === "text") {
    Object.assign(pen, { fillStyle: ink, font, textAlign: "center", textBaseline: "middle" });
    return xs.forEach((x, i) => pen.fillText(mark.text[i], x, ys[i]));
  }
  if (mark.kind === "arrow") [xs, ys] = arrowOf(xs, ys, width);
  pen.beginPath();
  let down = false;
  xs.forEach((x, i) => {
    const finite = Number.isFinite(x + ys[i]);
    if (finite) pen[down ? "lineTo" : "moveTo"](x, ys[i]);
    down = finite;
  });
  if (mark.fill) {
    pen.fillStyle = mark.fill === "page" ? ground : mark.fill;
    pen.fill();
  }
  pen.stroke();
  if (mark.kind !== "trail") return;
  if (mark.x.length <= FEW_STEPS) xs.forEach((_, i) => dot(i, width + scale));
  dot(xs.length - 1, width + 3 * scale);
}

// The same mark as a Plotly trace, for a saved picture.
function traceOf(mark, frame, ground) {
  const [x, y] = pointsOf(mark, frame, 0);
  const { color, width, kind, text } = mark;
  const size = kind === "dots" ? 2 * width : x.map((_, i) => (kind === "trail" && i === x.length - 1 ? 10 : 0));
  const mode = { dots: "markers", trail: "lines+markers", text: "text" }[kind] ?? "lines";
  const fill = mark.fill ? { fill: "toself", fillcolor: mark.fill === "page" ? ground : mark.fill } : {};
  return { x, y, mode, text, ...fill, line: { color, width }, marker: { color, size, opacity: 1, line: { width: 0 } } };
}
