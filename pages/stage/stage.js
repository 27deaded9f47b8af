// The stage keeps time for its figures and reports events. `send` is absent when there is no page.

const stages = [];
let lastTouched = null;
let byPointer = false;
addEventListener("pointerdown", () => (byPointer = true), true);
addEventListener("keydown", ({ key }) => (byPointer &&= key !== "Tab"), true);

addEventListener("pointerdown", ({ target }) => {
  for (const menu of document.querySelectorAll(".dl-menu[open]")) menu.open = menu.contains(target);
});

const PRELUDE_SECONDS = 1.8;
const OWN_PLAY_SECONDS = 7; // at most, for a run that plays itself

const ICONS = {
  back: "M15 5l-7 7 7 7 1.5-1.5L11 12l5.5-5.5z",
  play: "M8 4v16l12-8z",
  pause: "M7 5h4v14H7zM13 5h4v14h-4z",
  forward: "M9 5l7 7-7 7-1.5-1.5L13 12 7.5 6.5z",
};

// The last index whose value is at most `value`.
function indexAt(values, value) {
  const after = values.findIndex((each) => each > value);
  return after < 0 ? values.length - 1 : Math.max(after - 1, 0);
}

// `frame` is the frame on screen, and `wanted` a step between frames that the page has yet to send.
// `prelude` runs from 0 to 1 while the figures' preludes play, and is otherwise null.
class Stage {
  constructor(parent) {
    Object.assign(this, { views: [], frame: 0, fraction: 0, playing: false, prelude: null });
    this.figures = element("div", { className: "dl-figures" });
    [this.readout, this.dial] = [new Readout(), new Dial(this)];
    this.heading = element("div", { className: "dl-heading", role: "status" });
    const controls = element("div", { className: "dl-controls" }, this.buildTransport(), this.dial.node);
    this.node = element("div", { className: "dl-stage" }, this.heading, this.figures, controls, this.readout.node);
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
    const speeds = [0.25, 0.5, 1, 2, 4].map((speed) => new Option(`${speed}×`, speed, false, speed === 1));
    this.speed = element("select", { ariaLabel: "Speed" }, ...speeds);
    this.action = element("button", { className: "dl-action" });
    this.action.onclick = () => this.send({ type: "action", value: this.value });
    this.copy = element("button", { className: "dl-copy", onclick: () => this.copyLink() }, "Copy link");
    this.flags = element("div", { className: "dl-flags" });
    const more = element("div", {}, this.box, this.speed);
    const menu = element("details", { className: "dl-menu" }, element("summary", { ariaLabel: "More playback controls" }, "⋯"), more);
    return (this.transport = element(
      "div",
      { className: "dl-transport" },
      button("back", "Back one", () => this.nudge(-1)),
      this.play,
      button("forward", "Forward one", () => this.nudge(1)),
      element("div", { className: "dl-track" }, this.scrubber, this.flags),
      this.label,
      this.action,
      this.copy,
      menu,
    ));
  }

  get timeline() {
    return this.scene.timeline;
  }

  get last() {
    return this.timeline ? this.timeline.values.length - 1 : 0;
  }

  get value() {
    return this.timeline.values[this.frame];
  }

  get leader() {
    return stages.find((stage) => !stage.scene.follows);
  }

  // A finished run of the family, at its end. The page's exact run follows on release.
  preview(scene) {
    const { dial, large, hero } = this.scene;
    return this.show({ ...scene, dial, large, hero, isPreview: true });
  }

  async show(scene) {
    if (this.dial.held && this.dial.scenes.length && !scene.isPreview) return; // it would be out of date
    const same = this.scene?.id === scene.id && this.timeline;
    const value = same ? (this.wanted ?? this.value) : (scene.timeline?.cursor ?? Infinity);
    if (!same) {
      this.wanted = null;
      this.refuse("");
    }
    this.scene = scene;
    const timeline = this.timeline;
    this.node.classList.toggle("dl-large", scene.large);
    this.transport.hidden = !timeline || scene.follows || !this.last;
    this.showHeading(scene.heading);
    if (!scene.isPreview) this.dial.show(scene.dial);
    [this.frame, this.fraction] = [timeline ? indexAt(timeline.values, value) : 0, 0];
    if (timeline) {
      if (this.value === this.wanted) this.wanted = null;
      if (scene.follows && this.leader?.timeline) this.frame = indexAt(timeline.values, this.leader.value);
      this.showTransport();
    }
    if (!same) this.setPlaying(false);
    this.readout.show(scene.readout, scene.large);
    this.showFigures();
    this.showFrame();
    if (!same && scene.plays_itself && this.last && !matchMedia("(prefers-reduced-motion)").matches) this.playItself();
    if (this.request && scene.go_to?.request === this.request) this.follow(scene.go_to);
    await Promise.all(this.views.map((view) => view.draw()));
    this.node.dataset.scene = scene.id;
  }

  showTransport() {
    const { scene, timeline } = this;
    this.scrubber.max = timeline.times.at(-1);
    if (!scene.isPreview) this.label.style.minWidth = `${0.5 * timeline.labels.reduce((most, text) => Math.max(most, text.length), 0)}em`;
    const flag = ([time, title]) => element("i", { title, style: `left:${percent(time / this.scrubber.max)}` });
    this.flags.replaceChildren(...timeline.flags.map(flag));
    this.scrubber.ariaLabel = timeline.name;
    this.box.ariaLabel = `Go to ${timeline.name.toLowerCase()}`;
    this.box.type = this.send ? "text" : "number";
    this.action.textContent = timeline.action;
    this.action.hidden = !(timeline.action && this.send);
    this.copy.hidden = !this.send;
  }

  showFigures() {
    const { scene } = this;
    while (this.views.length > scene.figures.length) this.views.pop().remove();
    while (this.views.length < scene.figures.length) this.views.push(new FigureView(this));
    const square = this.views.length === 4 && !scene.large;
    const columns = square ? 2 : Math.min(this.views.length, scene.large ? 4 : 3);
    this.figures.style.cssText = `--columns:${columns};--rows:${Math.ceil(this.views.length / columns)}`;
    this.views.forEach((view, i) => {
      if (!view.node.isConnected) this.figures.append(view.node);
      view.show(scene.figures[i]);
    });
    this.arrange(scene.hero === null ? null : (this.hero ?? scene.hero));
  }

  showHeading(heading) {
    this.heading.hidden = !heading;
    if (!heading || JSON.stringify(heading) === this.shownHeading) return;
    this.shownHeading = JSON.stringify(heading);
    const word = element("b", { className: "dl-word", style: `--tone:${heading.color}` }, heading.word);
    const parts = [element("span", { className: "dl-lead" }, word, " ", heading.lead), " ", element("span", { className: "dl-cause" }, heading.rest)];
    this.heading.replaceChildren(element("div", { className: "dl-headline" }, ...parts));
  }

  // One figure large and the others beside it, or with no `hero`, all alike.
  arrange(hero) {
    this.hero = hero;
    this.node.classList.toggle("dl-with-hero", hero !== null);
    this.views.forEach((view, i) => view.node.classList.toggle("dl-hero", i === hero));
  }

  showFrame() {
    if (!this.timeline) return this.readout.move(0);
    const label = this.timeline.labels[this.frame];
    this.dial.update();
    this.scrubber.value = this.playing ? this.time : this.timeline.times[this.frame];
    this.label.textContent = this.scrubber.ariaValueText = label;
    this.readout.move(this.frame);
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
    if (reason) this.box.after(this.refusal);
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
    if (!this.timeline.exact || !this.send || this.scene.isPreview) return;
    clearTimeout(this.reporting);
    const id = this.scene.id;
    const send = () => id === this.scene.id && this.send({ type: "cursor", value: this.wanted ?? this.value });
    this.reporting = setTimeout(send, this.wanted === null ? 150 : 0);
  }

  setPlaying(playing) {
    [this.playing, this.prelude] = [playing, null];
    this.play.ariaLabel = this.play.title = playing ? "Pause" : "Play";
    this.play.querySelector("path").setAttribute("d", ICONS[playing ? "pause" : "play"]);
    cancelAnimationFrame(this.ticking);
  }

  toggle() {
    if (this.playing) this.goTo(this.frame);
    else this.playFrom(this.frame === this.last ? 0 : this.frame);
  }

  playItself() {
    this.playFrom(0, Math.max(this.timeline.times.at(-1) / OWN_PLAY_SECONDS, 1), false);
    if (this.scene.figures.some((figure) => figure.prelude.length)) this.prelude = 0;
    this.setFrame(0);
  }

  playFrom(first, haste = 1, reportsItsEnd = true) {
    this.time = this.timeline.times[first];
    this.setPlaying(true);
    let before;
    const tick = (now) => {
      const { times, tween } = this.timeline;
      const seconds = Math.min(now - (before ?? now), 100) / 1000;
      if (this.prelude === null) this.time += seconds * haste * this.speed.value;
      else this.prelude = this.prelude < 1 ? Math.min(this.prelude + seconds / PRELUDE_SECONDS, 1) : null;
      before = now;
      const frame = indexAt(times, this.time);
      if (frame === this.last) return this.goTo(frame, reportsItsEnd);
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
    if (this.scene.turns_pages && (page || arrow)) this.turn(page || arrow);
    else if (this.transport.hidden) return;
    else if (arrow) this.nudge(arrow);
    else if (event.key === "Home" || event.key === "End") this.goTo(event.key === "Home" ? 0 : this.last);
    else if (event.key === " " && !within("button, summary, a, input")) this.toggle();
    else return;
    event.preventDefault();
    event.stopPropagation();
    if (!keeps) target.blur?.();
  }

  turn(by) {
    this.send({ type: "turn", value: by });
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
