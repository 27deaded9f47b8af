// The rate's slider. With a family of finished runs it shows one at once; otherwise it asks the page.

const RETRY_MS = 500; // a long run is abandoned for the newer rate
const ANSWER_MS = 500; // within this time, a scene with another rate answers an earlier request
const NAMED_STRETCH = 0.17; // of the track: a verdict that holds for so long is named under it
const THUMB = 16; // pixels

class Dial {
  constructor(stage) {
    this.stage = stage;
    this.slider = element("input", { type: "range", min: 0, step: "any", ariaLabel: "Learning rate slider" });
    this.text = element("span", { className: "dl-rate" });
    this.words = element("div", { className: "dl-outcomes", ariaHidden: true });
    this.fromHere = element("input", { type: "checkbox", onchange: () => (this.update(), this.place()) });
    this.midway = element("label", { title: "Keep the path so far, and change the rate from this step on" }, this.fromHere, "from here");
    this.typed = element("input", { type: "text", ariaLabel: "Rate from here", placeholder: "Rate" });
    this.typed.onchange = () => (this.send(this.typed.value), (this.typed.value = ""));
    const track = element("div", { className: "dl-track" }, this.slider, this.words);
    this.node = element("div", { className: "dl-dial" }, element("span", {}, "Learning rate"), this.text, track, this.midway, this.typed);
    this.slider.onpointerenter = this.slider.onfocus = () => this.want();
    this.slider.onpointerdown = () => (this.held = true);
    this.slider.onpointerup = this.slider.onpointercancel = () => (this.held = false);
    this.slider.onkeydown = (event) => this.pressed(event);
    this.slider.oninput = () => this.dragged();
    this.slider.onchange = () => this.released();
  }

  get stop() {
    return Math.round(this.slider.value);
  }

  get scenes() {
    return this.family?.id === this.dial.id && this.dial.previews && !this.fromHere.checked ? this.family.scenes : [];
  }

  show(dial) {
    this.node.hidden = !dial;
    if (!(this.dial = dial)) return;
    this.slider.max = dial.rates.length - 1;
    this.place();
    if (this.family?.id !== dial.id) this.paintTrack([], []);
    this.asking = false;
    if (this.unsent) this.ask();
  }

  // The thumb goes to the rate in force, unless the visitor has already moved on from it.
  place() {
    const changed = ([after]) => this.fromHere.checked && after <= this.stage.value;
    const [, rate, text] = this.dial.changes.findLast(changed) ?? [0, this.dial.rate, this.dial.text];
    const isBehind = this.sent && this.sent.rate !== rate && performance.now() < this.sent.at + ANSWER_MS;
    if (this.held || this.unsent || isBehind) return;
    const { rates } = this.dial;
    const before = Math.min(indexAt(rates, rate), rates.length - 2);
    this.slider.value = before + Math.log(rate / rates[before]) / Math.log(rates[before + 1] / rates[before]);
    this.say(text);
    [this.shownStop, this.sent] = [null, null];
  }

  // The thumb may stand between stops, so the browser's own steps would not reach the next one.
  pressed(event) {
    const by = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    this.slider.value = this.stop + by;
    for (const type of ["input", "change"]) this.slider.dispatchEvent(new Event(type));
  }

  say(text) {
    this.text.textContent = this.slider.ariaValueText = text;
  }

  // A change from here needs a pause in mid-run.
  update() {
    const { playing, frame, last, send } = this.stage;
    this.midway.hidden = !(this.dial?.can_change_midway && send && !playing && 0 < frame && frame < last);
    if (this.midway.hidden && this.fromHere.checked) {
      this.fromHere.checked = false;
      if (this.dial) this.place();
    }
    this.typed.hidden = !this.fromHere.checked;
  }

  load(text) {
    if (text === this.loaded) return this.paintTrack(this.family.colors, this.family.words);
    const { family } = JSON.parse(text);
    if (family.id !== this.family?.id || family.scenes.length) [this.family, this.loaded] = [family, text];
    this.paintTrack(family.colors, family.words);
    this.node.dataset.family = this.family.scenes.length ? family.id : "";
    // From now on the stage ignores the page's answers to this drag, so the held stop must be drawn here.
    if (this.held && this.scenes.length) this.stage.preview(sceneOf(this.family, this.stop));
  }

  paintTrack(colors, words) {
    const place = (stop) => `calc(${THUMB / 2}px + (100% - ${THUMB}px) * ${stop / this.slider.max})`;
    const stops = colors.map((color, i) => `color-mix(in srgb, ${color} 60%, transparent) 0 ${i < colors.length - 1 ? place(i + 0.5) : "100%"}`);
    this.slider.style.background = stops.length ? `linear-gradient(to right, ${stops})` : "";
    const names = [];
    for (let first = 0, after; first < words.length; first = after) {
      for (after = first; words[after] === words[first]; ) after++;
      const style = `left:${place((first + after - 1) / 2)}`;
      if (after - first > NAMED_STRETCH * words.length) names.push(element("span", { style }, words[first]));
    }
    this.words.replaceChildren(...names);
  }

  want() {
    if (this.scenes.length || !this.dial.previews || this.wantedFor === this.dial.id) return;
    this.wantedFor = this.dial.id;
    this.stage.send?.({ type: "family" });
  }

  dragged() {
    if (this.stop === this.shownStop) return;
    this.shownStop = this.stop;
    this.say(this.dial.texts[this.stop]);
    if (this.scenes.length) return this.stage.preview(sceneOf(this.family, this.stop));
    this.unsent = !this.fromHere.checked;
    if (this.unsent && !this.asking) this.ask();
  }

  // The next rate goes once the last one has been drawn.
  ask() {
    clearTimeout(this.retry);
    [this.asking, this.unsent] = [true, false];
    this.send(this.dial.texts[this.stop]);
    this.retry = setTimeout(() => ((this.asking = false), this.unsent && this.ask()), RETRY_MS);
  }

  released() {
    [this.held, this.unsent, this.wantedFor] = [false, false, null];
    this.sent = this.stage.send && { rate: this.dial.rates[this.stop], at: performance.now() };
    this.send(this.dial.texts[this.stop]);
  }

  send(text) {
    this.stage.send?.({ type: "rate", value: { text, after: this.fromHere.checked ? this.stage.value : null } });
  }
}

function sceneOf({ scenes, shared }, index) {
  const scene = parseScene(scenes[index]);
  for (const figure of scene.figures) [figure.plot, figure.still] = [shared[figure.plot], shared[figure.still]];
  return scene;
}
