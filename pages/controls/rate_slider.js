// A slider that reports while it is dragged: the next value goes once the last one has been drawn.

export default function ({ data, parentElement, setTriggerValue }) {
  const slider = parentElement.querySelector("input");
  const state = (slider.state ??= {});
  const send = () => {
    clearTimeout(state.timer);
    state.waiting = state.moved;
    if (!state.moved) return;
    state.moved = false;
    setTriggerValue("power", +slider.value);
    state.timer = setTimeout(send, 500); // a long run is abandoned for the newer value
  };
  slider.oninput = () => {
    state.moved = true;
    if (!state.waiting) send();
  };
  slider.onpointerdown = () => (state.held = true);
  slider.onpointerup = slider.onpointercancel = () => (state.held = false);

  if (!state.held && !state.moved) Object.assign(slider, { min: data.low, max: data.high, value: data.power });
  slider.ariaValueText = data.text;
  const marks = data.marks.map(({ power, label, title, color, side }) => {
    const mark = Object.assign(document.createElement("span"), { textContent: label, title, className: side });
    const percent = (100 * (power - slider.min)) / (slider.max - slider.min);
    mark.style.cssText = `border-color:${color};${side === "left" ? `right:${100 - percent}%` : `left:${percent}%`}`;
    return mark;
  });
  parentElement.querySelector("p").replaceChildren(...marks);
  send();
}
