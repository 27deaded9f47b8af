// Words beside their points, each where it covers least. One that has no room is left out.

const SIDES = [[1, 0], [0, -1], [0, 1], [-1, 0], [1, -1], [-1, -1], [1, 1], [-1, 1]];
const LABEL_GAP = 15; // pixels from the point
const LINE_HEIGHT = 1.25;

const isLabel = ({ kind }) => kind === "label" || kind === "note";
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

const filledIn = (text, numbers, digits) => text.replace(/{([nxy])}/g, (_, name) => shown(numbers[name], digits));

// Whether a line passes through a box: some segment's bounds meet it, with corners on both sides.
function crosses(box, [xs, ys]) {
  for (let i = 1; i < xs.length; i++) {
    const [x0, y0, x1, y1] = [xs[i - 1], ys[i - 1], xs[i], ys[i]];
    if (Math.max(x0, x1) < box.left || Math.min(x0, x1) > box.right) continue;
    if (Math.max(y0, y1) < box.top || Math.min(y0, y1) > box.bottom) continue;
    const side = (x, y) => Math.sign((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0));
    const sum = side(box.left, box.top) + side(box.right, box.top) + side(box.left, box.bottom) + side(box.right, box.bottom);
    if (Math.abs(sum) < 4) return true;
  }
  return false;
}

// `labels` have a mark, its lines of text and its pixel. `lines` are the paths to keep clear of.
function paintLabels(pen, labels, lines, frame, { scale, ink, ground, font, size }) {
  const inside = ([x, y]) => overlap({ left: x, right: x, top: y, bottom: y }, frame);
  labels = labels.filter(({ at }) => inside(at));
  const room = 0.6 * LABEL_GAP * scale;
  const strong = labels.filter(({ mark }) => mark.kind === "label");
  const taken = strong.map(({ at: [x, y] }) => ({ left: x - room, right: x + room, top: y - room, bottom: y + room }));
  for (const { mark, text, at } of [...strong, ...labels.filter((each) => !strong.includes(each))]) {
    const fonts = text.map((_, i) => font(mark.kind === "label" && !i));
    const width = Math.max(...text.map((line, i) => ((pen.font = fonts[i]), pen.measureText(line).width)));
    const height = text.length * size * LINE_HEIGHT;
    const boxes = SIDES.map(([across, down], side) => {
      const gap = LABEL_GAP * scale * (across && down ? 0.65 : 1);
      let left = at[0] + across * (gap + width / 2) - width / 2;
      if (!across) left = Math.max(frame.left + 3, Math.min(left, frame.right - width - 3));
      const top = at[1] + down * (gap + height / 2) - height / 2;
      return { left, right: left + width, top, bottom: top + height, side };
    }).filter((box) => inside([box.left, box.top]) && inside([box.right, box.bottom]) && !taken.some((each) => overlap(box, each)));
    // The side of the frame before comes first, so that a moving label does not flicker.
    boxes.sort((a, b) => (b.side === mark.side) - (a.side === mark.side));
    const box = boxes.find((each) => !lines.some((line) => crosses(each, line))) ?? boxes[0];
    if (!box) continue;
    mark.side = box.side;
    taken.push(box);
    const tone = mark.color === "ink" ? ink : `color-mix(in srgb, ${mark.color} 50%, ${ink})`;
    Object.assign(pen, { fillStyle: tone, strokeStyle: ground, lineWidth: 3 * scale, textAlign: "left", textBaseline: "middle" });
    pen.setLineDash([]);
    text.forEach((line, i) => {
      const y = box.top + (i + 0.5) * size * LINE_HEIGHT;
      pen.font = fonts[i];
      pen.strokeText(line, box.left, y);
      pen.fillText(line, box.left, y);
    });
  }
}
