// Draws a notebook's output in a frame of its own, which keeps its keys, styles and Plotly apart.
// Only constants are declared here, since a function would leak into the notebook's page.

const SCREEN_HEIGHT = 780; // the stage sizes its charts as for a window this tall
const NO_PLOTLY =
  "The charts need a script that was stored with an earlier output. " +
  "Scroll up to load it, or if it was cleared, restart the kernel and run the cells again.";

// The browser's own copy of Plotly outlives the output that carried it. Storage may be forbidden.
const inStorage = (use) =>
  new Promise((resolve, reject) => {
    const opening = indexedDB.open("descent-lab");
    opening.onupgradeneeded = () => opening.result.createObjectStore("scripts");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const request = use(opening.result.transaction("scripts", "readwrite").objectStore("scripts"));
      Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject });
      opening.result.close();
    };
  }).catch(() => undefined);

// Plotly, packed: from this output, from another or from storage, whichever comes first.
const findPlotly = async (name, carried, onMissing) => {
  const shared = ((window.descentLabScripts ??= {})[name] ??= {});
  shared.arrival ??= new Promise((resolve) => (shared.deliver = resolve));
  if (carried) inStorage((scripts) => scripts.put(carried, name));
  shared.packed ??= carried ?? (await inStorage((scripts) => scripts.get(name))) ?? shared.packed;
  if (shared.packed) shared.deliver(shared.packed);
  else onMissing();
  return shared.arrival;
};

// Inside a frame, `prefers-color-scheme` follows the frame's own `color-scheme`.
const followTheme = (frame) => {
  const [red, green, blue] = getComputedStyle(frame).color.match(/[\d.]+/g) ?? [];
  frame.style.colorScheme = +red + +green + +blue > 384 ? "dark" : "light";
};

const draw = (place, page) => {
  const frame = Object.assign(document.createElement("iframe"), { title: "Descent Lab", srcdoc: page });
  frame.style.cssText = `display: block; width: 100%; height: ${SCREEN_HEIGHT}px; border: 0`;
  place.style.overflow = "clip";
  const themes = new MutationObserver(() => followTheme(frame));
  frame.onload = () => {
    const { body } = frame.contentDocument;
    Object.assign(body.style, { padding: "2px", background: "none" });
    // The frame is cropped, not shrunk, or the stage would shrink with it.
    new frame.contentWindow.ResizeObserver(() => {
      place.style.height = `${body.offsetHeight}px`;
      frame.style.height = `${Math.max(body.offsetHeight + 1, SCREEN_HEIGHT)}px`;
    }).observe(body);
    followTheme(frame);
    themes.observe(document.body, { attributes: true });
    frame.contentWindow.onpagehide = () => themes.disconnect();
  };
  place.replaceChildren(frame);
  followTheme(frame);
};

const embed = async ({ id, page, slot, plotlyName, plotly }) => {
  // A copied cell has the same id, and runs this script too.
  const places = [...document.querySelectorAll(`#${id}`)].filter((place) => !place.taken);
  const say = (text) => places.forEach((place) => (place.firstChild.textContent = text));
  places.forEach((place) => (place.taken = true));
  say("Drawing…");
  try {
    const script = await unpack(await findPlotly(plotlyName, plotly, () => say(NO_PLOTLY)));
    const whole = (await unpack(page)).replace(slot, () => script);
    places.forEach((place) => draw(place, whole));
  } catch (error) {
    say(`The charts could not be drawn (${error.message}). Try a newer browser.`);
  }
};
