// An exported page: a Lab to explore or a lesson to play. It only picks among finished runs.

const main = document.querySelector("main");

async function begin(plotly, content) {
  main.textContent = "Drawing…";
  try {
    const [script, text] = await Promise.all([unpack(plotly), unpack(content)]);
    document.head.append(element("script", { textContent: script }));
    main.replaceChildren();
    const held = JSON.parse(text);
    const { stage } = held.slides ? new Lesson(held) : new Explorer(held);
    matchMedia("(prefers-color-scheme: dark)").onchange = () => stage.views.forEach((view, i) => (view.show(stage.scene.figures[i]), view.draw()));
  } catch (error) {
    main.textContent = `The charts could not be drawn (${error.message}). Try a newer browser.`;
  }
}

const sceneIn = (variant, index) => sceneOf(JSON.parse(variant.scenes).family, index);

class Explorer {
  constructor({ variants, note }) {
    this.variants = variants;
    this.scaling = element("select", { ariaLabel: "Scaling", onchange: () => this.choose("scaling") });
    this.optimizer = element("select", { ariaLabel: "Optimizer", onchange: () => this.choose("optimizer") });
    this.button = element("button", { onclick: () => (this.undo ? this.undo() : this.fix()) });
    this.sentence = element("span", { className: "dl-aside" });
    this.settings = element("p");
    const lists = [element("label", {}, "Scaling", this.scaling), element("label", {}, "Optimizer", this.optimizer)];
    const fix = element("div", { className: "dl-fix" }, this.button, this.sentence);
    main.append(element("div", { className: "dl-bar-of-page" }, ...lists, fix));
    this.stage = new Stage(main);
    main.append(element("footer", {}, this.settings, element("p", {}, note)));
    const { dial } = this.stage;
    dial.slider.addEventListener("input", () => this.say(this.variant.stops[dial.stop]));
    this.open(variants[0]);
  }

  // The pair that the lists name or, if it was left out, any other with the new choice.
  choose(list) {
    const offered = this.variants.filter((each) => each[list] === this[list].value);
    const exact = offered.find((each) => each.scaling === this.scaling.value && each.optimizer === this.optimizer.value);
    if (offered.length) this.open(exact ?? offered[0]);
  }

  open(variant) {
    this.show(variant, sceneIn(variant, 0));
    this.say(variant.opening);
  }

  show(variant, scene, names = variant) {
    this.variant = variant;
    for (const list of ["scaling", "optimizer"]) {
      const choices = new Set([...this.variants, names].map((each) => each[list]));
      this[list].replaceChildren(...[...choices].map((name) => new Option(name, name, false, name === names[list])));
      this[list].disabled = choices.size < 2;
    }
    this.stage.show(scene);
    if (scene.dial) this.stage.dial.load(variant.family);
  }

  say(stop, undo = null) {
    [this.stop, this.undo] = [stop, undo];
    this.button.hidden = !(undo || stop.fix_label);
    this.button.textContent = undo ? "Undo" : `Fix: ${stop.fix_label}`;
    this.button.className = undo ? "" : "dl-primary";
    this.sentence.textContent = stop.fix_sentence ?? "";
    this.settings.textContent = stop.settings;
  }

  fix() {
    const { variant, stop, stage } = this;
    const [before, place] = [stage.scene, stage.dial.stop];
    const fixed = variant.fixes[stop.fixed];
    // The slider stays if the page holds the fixed run's other rates.
    const dialOf = (each) => sceneIn(each, 0).dial;
    const home = this.variants.find((each) => dialOf(each)?.id === fixed.family);
    const scene = sceneIn(variant, 1 + stop.fixed);
    const dial = home && { ...dialOf(home), rate: scene.dial.rate, text: scene.dial.text };
    this.show(home, { ...scene, dial }, fixed);
    this.say(fixed, () => {
      this.open(variant);
      if (!before.isPreview) return;
      stage.dial.slider.value = place;
      stage.dial.slider.dispatchEvent(new Event("input"));
    });
  }
}

class Lesson {
  constructor({ title, slides }) {
    Object.assign(this, { title, slides, place: 0 });
    this.caption = element("span", { className: "dl-aside" });
    this.back = element("button", { onclick: () => this.turn(-1) }, "Back");
    this.next = element("button", { className: "dl-primary", onclick: () => this.turn(1) });
    this.question = element("h1", { className: "dl-question" });
    this.answer = element("p", { className: "dl-answer", role: "status" });
    this.listings = element("div", { className: "dl-listings" });
    main.append(element("div", { className: "dl-bar-of-page" }, this.caption, this.back, this.next), this.question, this.answer, this.listings);
    this.stage = new Stage(main);
    this.stage.turn = (by) => this.turn(by);
    main.append(element("footer", {}, element("p", {}, "→ or Page Down reveals and goes on, ← or Page Up goes back, and space plays.")));
    this.turn(0);
  }

  turn(by) {
    const slide = this.slides[this.place + by];
    if (!slide) return;
    const place = (this.place += by);
    const revealed = place % 2 === 1;
    this.caption.textContent = `${this.title} · scene ${Math.floor(place / 2) + 1} of ${this.slides.length / 2}`;
    this.next.textContent = revealed ? "Next" : "Reveal";
    [this.back.disabled, this.next.disabled] = [place === 0, place === this.slides.length - 1];
    this.question.textContent = slide.question;
    const word = slide.word ? [element("b", { style: `--tone:${slide.color}` }, slide.word), " "] : [];
    this.answer.replaceChildren(...word, slide.answer);
    const listing = ([title, lines]) => element("div", {}, element("b", {}, title), element("pre", { tabIndex: 0 }, lines));
    this.listings.replaceChildren(...slide.listings.map(listing));
    this.stage.show(parseScene(slide.scene));
  }
}
