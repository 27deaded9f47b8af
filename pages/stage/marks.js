// Marks on a canvas, which is many times quicker than Plotly's SVG. scene.py describes them.

const FEW_STEPS = 31; // so many of a trail's first steps get a dot, where there is room
const DOT_ROOM = 7; // pixels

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

const polar = ([x, y], angle, length) => [x + length * Math.cos(angle), y + length * Math.sin(angle)];
const columnsOf = (points) => [points.map((point) => point[0]), points.map((point) => point[1])];

// An arrow shows only a direction, so its length goes by its width. An exit has its own length.
function arrowOf({ kind }, [x, towardX], [y, towardY], width) {
  const angle = Math.atan2(towardY - y, towardX - x);
  const tip = kind === "exit" ? [towardX, towardY] : polar([x, y], angle, 20 * width);
  return columnsOf([[x, y], tip, polar(tip, angle + 2.7, 10), tip, polar(tip, angle - 2.7, 10)]);
}

function starOf(x, y, radius) {
  const corner = (_, i) => polar([x, y], ((i - 2.5) * Math.PI) / 5, i % 2 ? 0.45 * radius : radius);
  return columnsOf(Array.from({ length: 11 }, corner));
}

function trace(pen, xs, ys) {
  pen.beginPath();
  let down = false;
  xs.forEach((x, i) => {
    const finite = Number.isFinite(x + ys[i]);
    if (finite) pen[down ? "lineTo" : "moveTo"](x, ys[i]);
    down = finite;
  });
}

// `pen` is a canvas's, or the SvgPen of saving.js.
function paint(pen, mark, [xs, ys], { scale, ink, ground, font }) {
  const width = mark.width * scale;
  const tone = (color) => ({ page: ground, ink })[color] ?? color;
  const color = tone(mark.color);
  const dot = (i, radius, fill = color) => {
    if (!Number.isFinite(xs[i] + ys[i])) return;
    pen.fillStyle = fill;
    pen.beginPath();
    pen.arc(xs[i], ys[i], radius, 0, 2 * Math.PI);
    pen.fill();
  };
  Object.assign(pen, { strokeStyle: color, fillStyle: color, lineWidth: width });
  pen.setLineDash(mark.dashed ? [width, 3 * width] : []);
  if (mark.kind === "dots") return xs.forEach((_, i) => dot(i, width));
  if (mark.kind === "ring") return xs.forEach((_, i) => (dot(i, width), dot(i, 0.6 * width, ground)));
  if (mark.kind === "text") {
    Object.assign(pen, { fillStyle: ink, font: font(), textAlign: "center", textBaseline: "middle" });
    return xs.forEach((x, i) => pen.fillText(mark.text[i], x, ys[i]));
  }
  if (mark.kind === "star") {
    Object.assign(pen, { strokeStyle: ground, lineWidth: 2.5 * scale, fillStyle: tone(mark.fill ?? color) });
    if (mark.fill) Object.assign(pen, { strokeStyle: color, lineWidth: 3 * scale });
    return xs.forEach((x, i) => (trace(pen, ...starOf(x, ys[i], width)), pen.stroke(), pen.fill()));
  }
  if (mark.kind === "arrow" || mark.kind === "exit") [xs, ys] = arrowOf(mark, xs, ys, width);
  trace(pen, xs, ys);
  if (mark.fill) {
    pen.fillStyle = tone(mark.fill);
    pen.fill();
  }
  pen.stroke();
  if (mark.kind !== "trail") return;
  for (let i = 1; i < Math.min(xs.length - 1, FEW_STEPS); i++) {
    if (Math.hypot(xs[i] - xs[i - 1], ys[i] - ys[i - 1]) > DOT_ROOM * scale) dot(i, width + 1.2 * scale);
  }
  dot(xs.length - 1, width + 4.5 * scale, ground);
  dot(xs.length - 1, width + 3 * scale);
}
