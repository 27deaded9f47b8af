// The table of numbers and bars under the figures.

const MANY_BARS = 6; // more than these go in two columns; half as many in large type
const percent = (fraction) => `${100 * fraction}%`;

class Readout {
  constructor() {
    this.table = element("table");
    this.node = element("div", { className: "dl-readout", tabIndex: 0, role: "group", ariaLabel: "Numbers" }, this.table);
  }

  show(rows, large) {
    this.updates = [];
    const hasBars = rows.some((cells) => cells.some((cell) => cell.positions));
    this.node.hidden = !rows.length;
    this.node.classList.toggle("dl-with-bars", hasBars);
    this.node.classList.toggle("dl-many-bars", hasBars && rows.length > (large ? MANY_BARS / 2 : MANY_BARS));
    const row = (cells, i) => {
      const isHeading = (content, j) => content !== "" && (!j || !(i || hasBars));
      const nodes = cells.map((content, j) => element(isHeading(content, j) ? "th" : "td", {}, ...this.partsOf(content)));
      nodes.forEach((node) => (node.role = node.tagName === "TH" ? (i || hasBars ? "rowheader" : "columnheader") : "cell"));
      return element("tr", { role: "row" }, ...nodes);
    };
    this.table.replaceChildren(...rows.map(row));
    this.table.role = "table"; // which a browser forgets once CSS lays it out as a grid
  }

  partsOf(content) {
    const inFrame = (values, frame) => values[Math.min(frame, values.length - 1)];
    if (content.values) {
      const text = new Text("–");
      this.updates.push((frame) => (text.data = shown(inFrame(content.values, frame), content.digits)));
      return [text];
    }
    if (!content.positions) return [content];
    const [way, goal] = [element("i"), element("b", { style: `left:${percent(content.goal)}` })];
    this.updates.push((frame) => {
      const now = inFrame(content.positions, frame);
      way.className = now <= 0 ? "dl-off-left" : now >= 1 ? "dl-off-right" : "";
      Object.assign(way.style, { left: percent(Math.min(now, content.start)), width: percent(Math.abs(now - content.start)) });
    });
    return [element("span", { className: "dl-bar" }, way, goal)];
  }

  move(frame) {
    this.updates.forEach((update) => update(frame));
  }
}
