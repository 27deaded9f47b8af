// The stage keeps time for its figures and reports events. `send` is absent when there is no page.

const stages = [];
let lastTouched = null;
let byPointer = false;
addEventListener("pointerdown", () => (byPointer = true), true);
addEventListener("keydown", ({ key }) => (byPointer &&= key !== "Tab"), true);

const ICONS = {
  first: "M6 5h2v14H6zM19 5v14l-10-7z",
  back: "M15 5l-7 7 7 7 1.5-1.5L11 12l5.5-5.5z",
  play: "M8 4v16l12-8z",
  pause: "M7 5h4v14H7zM13 5h4v14h-4z",
  forward: "M9 5l7 7-7 7-1.5-1.5L13 12 7.5 6.5z",
  last: "M16 5h2v14h-2zM5 5v14l10-7z",
};

// The last index whose value is at most `value`.
function indexAt(values, value) {
  const after = values.findIndex((each) => each > value);
  return after < 0 ? values.length - 1 : Math.max(after - 1, 0);
}

class Stage {
  constructor(parent) {
    Object.assign(this, { views: [], frame: 0, fraction: 0, playing: false, cells: [] });
    this.figures = element("div", { className: "dl-figures" });
    this.readout = element("table");
    const readout = element("div", { className: "dl-readout" }, this.readout);
    this.node = element("div", { className: "dl-stage" }, this.figures, this.buildTransport(), readout);
    this.node.onpointerdown = () => (lastTouched = this.scene.follows ? lastTouched : this);
    this.node.addEventListener("focusin", this.node.onpointerdown);
    this.onKey = (event) => this.key(event);
    document.addEventListener("keydown", this.onKey, true);
    parent.append(this.node);
    stages.push(this);
  }

  buildTransport() {
    const button = (icon, label, onclick) => {
      const node = element("button", { className: `dl-${icon}`, ariaLabel: label, title: label, onclick });
      node.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
      return node;
    };
    this.play = button("play", "Play", () => this.toggle());
    this.scrubber = element("input", { type: "range", min: 0, step: "any" });
    this.scrubber.oninput = () => this.goTo(indexAt(this.timeline.times, +this.scrubber.value + 1e-9), false);
    this.scrubber.onchange = () => this.report();
    this.label = element("output", { ariaLive: "off" });
    this.box = element("input", { inputMode: "decimal", step: "any", placeholder: "Go to…" });
    this.box.onchange = () => this.enter();
    this.box.oninput = () => this.refuse("");
    this.refusal = element("div", { className: "dl-notice dl-refusal", role: "alert" });
    this.refusal.style.flexBasis = "100%";
    const speeds = [0.25, 0.5, 1, 2, 4].map((speed) => new Option(`${speed}×`, speed, false, speed === 1));
    this.speed = element("select", { ariaLabel: "Speed" }, ...speeds);
    this.action = element("button", { className: "dl-action" });
    this.action.onclick = () => this.send({ type: "action", value: this.value });
    this.copy = element("button", { className: "dl-copy", onclick: () => this.copyLink() }, "Copy link");
    return (this.transport = element(
      "div",
      { className: "dl-transport" },
      button("first", "First", () => this.goTo(0)),
      button("back", "Back one", () => this.nudge(-1)),
      this.play,
      button("forward", "Forward one", () => this.nudge(1)),
      button("last", "Last", () => this.goTo(this.last)),
      ...[this.scrubber, this.label, this.box, this.speed, this.action, this.copy],
    ));
  }

  get timeline() {
    return this.scene.timeline;
  }

  get last() {
    return this.timeline.values.length - 1;
  }

  get value() {
    return this.timeline.values[this.frame];
  }

  get leader() {
    return stages.find((stage) => !stage.scene.follows);
  }

  async show(scene) {
    const same = this.scene?.id === scene.id && this.timeline;
    const value = same ? (this.wanted ?? this.value) : (scene.timeline?.cursor ?? Infinity);
    if (!same) (this.wanted = null), this.refuse("");
    this.scene = scene;
    const timeline = this.timeline;
    this.node.classList.toggle("dl-large", scene.large);
    this.transport.hidden = !timeline || scene.follows || !this.last;
    [this.frame, this.fraction] = [timeline ? indexAt(timeline.values, value) : 0, 0];
    if (timeline) {
      if (this.value === this.wanted) this.wanted = null;
      if (scene.follows && this.leader?.timeline) this.frame = indexAt(timeline.values, this.leader.value);
      this.scrubber.max = timeline.times.at(-1);
      this.label.style.minWidth = `${0.5 * timeline.labels.reduce((most, text) => Math.max(most, text.length), 0)}em`;
      this.scrubber.ariaLabel = timeline.name;
      this.box.ariaLabel = `Go to ${timeline.name.toLowerCase()}`;
      this.box.type = this.send ? "text" : "number";
      this.action.textContent = timeline.action;
      this.action.hidden = !(timeline.action && this.send);
      this.copy.hidden = !this.send;
    }
    if (!same) this.setPlaying(false);
    this.showReadout(scene.readout);
    while (this.views.length > scene.figures.length) this.views.pop().remove();
    while (this.views.length < scene.figures.length) this.views.push(new FigureView(this));
    const square = this.views.length === 4 && !scene.large;
    const columns = square ? 2 : Math.min(this.views.length, scene.large ? 4 : 3);
    this.figures.style.cssText = `--columns:${columns};--rows:${Math.ceil(this.views.length / columns)}`;
    this.figures.classList.toggle("dl-compact", square);
    this.views.forEach((view, i) => {
      if (!view.node.isConnected) this.figures.append(view.node);
      view.show(scene.figures[i]);
    });
    this.showFrame();
    if (this.request && scene.go_to?.request === this.request) this.follow(scene.go_to);
    await Promise.all(this.views.map((view) => view.draw()));
    this.node.dataset.scene = scene.id;
  }

  showReadout(rows) {
    this.cells = [];
    const cell = (content, isHeading) => {
      const node = element(isHeading ? "th" : "td", {}, content.values ? "–" : content);
      if (content.values) this.cells.push([node.firstChild, content]);
      return node;
    };
    const row = (cells, i) => element("tr", {}, ...cells.map((content, j) => cell(content, !i || !j)));
    this.readout.replaceChildren(...rows.map(row));
  }

  showFrame() {
    if (!this.timeline) return;
    const label = this.timeline.labels[this.frame];
    this.scrubber.value = this.playing ? this.time : this.timeline.times[this.frame];
    this.label.textContent = this.scrubber.ariaValueText = label;
    for (const [text, { values, digits, suffix }] of this.cells) {
      const value = values[Math.min(this.frame, values.length - 1)];
      text.data = shown(value, digits) + (Number.isFinite(value) ? suffix : "");
    }
  }

  // The page reads what was typed in "Go to". Without a page, the browser's number box has.
  enter() {
    if (!this.box.value.trim()) return;
    if (!this.send) return this.follow({ value: this.box.valueAsNumber });
    clearTimeout(this.reporting);
    this.request = Date.now();
    this.send({ type: "go_to", value: this.box.value, request: this.request });
  }

  follow({ value, refusal }) {
    this.request = null;
    if (refusal) return this.refuse(refusal);
    this.box.value = "";
    this.jump(value, false);
  }

  refuse(reason) {
    this.refusal.textContent = reason;
    if (reason) this.transport.append(this.refusal);
    else this.refusal.remove();
  }

  setFrame(frame, fraction = 0) {
    [this.frame, this.fraction] = [frame, fraction];
    this.showFrame();
    this.views.forEach((view) => view.move());
    if (this !== this.leader) return;
    for (const stage of stages) {
      if (stage.scene.follows && stage.timeline) stage.setFrame(indexAt(stage.timeline.values, this.value), fraction);
    }
  }

  goTo(frame, report = true) {
    this.wanted = null;
    this.refuse("");
    this.setPlaying(false);
    this.setFrame(Math.max(0, Math.min(frame, this.last)));
    if (report) this.report();
  }

  // To any value: the nearest frame at once, and the very value when the page has sent it.
  jump(value, report = true) {
    const { values, exact } = this.timeline;
    const before = indexAt(values, value);
    this.goTo(before + (values[before + 1] - value < value - values[before]), false);
    const wanted = Math.max(0, Math.min(Math.round(value), values.at(-1)));
    if (exact && this.send && wanted !== this.value) this.wanted = wanted;
    if (report) this.report();
  }

  nudge(by) {
    if (this.timeline.exact && this.send) this.jump((this.wanted ?? this.value) + by);
    else this.goTo(this.frame + by);
  }

  report() {
    if (!this.timeline.exact || !this.send) return;
    clearTimeout(this.reporting);
    const id = this.scene.id;
    const send = () => id === this.scene.id && this.send({ type: "cursor", value: this.wanted ?? this.value });
    this.reporting = setTimeout(send, this.wanted === null ? 150 : 0);
  }

  setPlaying(playing) {
    this.playing = playing;
    this.play.ariaLabel = this.play.title = playing ? "Pause" : "Play";
    this.play.querySelector("path").setAttribute("d", ICONS[playing ? "pause" : "play"]);
    cancelAnimationFrame(this.ticking);
  }

  toggle() {
    if (this.playing) return this.goTo(this.frame);
    this.time = this.timeline.times[this.frame === this.last ? 0 : this.frame];
    this.setPlaying(true);
    let before;
    const tick = (now) => {
      const { times, tween } = this.timeline;
      this.time += (Math.min(now - (before ?? now), 100) / 1000) * this.speed.value;
      before = now;
      const frame = indexAt(times, this.time);
      if (frame === this.last) return this.goTo(frame);
      this.setFrame(frame, tween ? (this.time - times[frame]) / (times[frame + 1] - times[frame]) : 0);
      this.ticking = requestAnimationFrame(tick);
    };
    this.ticking = requestAnimationFrame(tick);
  }

  key(event) {
    const mine = (stages.includes(lastTouched) ? lastTouched : this.leader) === this;
    if (!mine || event.ctrlKey || event.metaKey || event.altKey) return;
    const target = event.composedPath()[0];
    // A control that was only clicked gives up its keys; one reached by Tab, or typed in, keeps them.
    const usesKeys = "input[type=text]:not([aria-expanded=false]), input[type=number], input[type=range], textarea";
    const keeps = target.closest?.(`${usesKeys}, [role=option], [data-testid=stDataFrame]`) || !byPointer;
    const within = (selector) => keeps && target !== this.scrubber && target.closest?.(selector);
    const page = this.scene.turns_pages && { PageUp: -1, PageDown: 1 }[event.key];
    const arrow = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const usesArrows = "input:not([type=checkbox]), textarea, select, canvas, [role=radio], [role=option]";
    if (!page && within(usesArrows)) return;
    if (this.scene.turns_pages && (page || arrow)) this.send({ type: "turn", value: page || arrow });
    else if (this.transport.hidden) return;
    else if (arrow) this.nudge(arrow);
    else if (event.key === " " && !within("button, summary, a, input")) this.toggle();
    else return;
    event.preventDefault();
    event.stopPropagation();
    if (!keeps) target.blur?.();
  }

  copyLink() {
    const link = new URL(location.href);
    if (this === this.leader) link.searchParams.set("step", this.value);
    // Unlike navigator.clipboard, this also works on a classroom's plain http address.
    const put = (event) => (event.clipboardData.setData("text/plain", link.href), event.preventDefault());
    document.addEventListener("copy", put, { once: true });
    this.copy.textContent = document.execCommand("copy") ? "Copied" : "Not copied";
    setTimeout(() => (this.copy.textContent = "Copy link"), 1500);
  }

  remove() {
    this.setPlaying(false);
    clearTimeout(this.reporting);
    document.removeEventListener("keydown", this.onKey, true);
    this.views.forEach((view) => view.remove());
    this.node.remove();
    stages.splice(stages.indexOf(this), 1);
  }
}
