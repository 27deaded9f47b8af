// Puts the stage into a Streamlit page. PLOTLY_FILE is defined by assets.py.

const mounted = new WeakMap();

const NOT_LOADED = `The charts cannot be drawn, because ${PLOTLY_FILE} did not load. Reload the page to try again.`;

// Relative to the page, like Streamlit's own scripts, since a proxy may add a prefix that the server never sees.
window.plotlyLoaded ??= new Promise((resolve) => {
  const done = () => resolve("Plotly" in window);
  document.head.append(element("script", { src: `./${PLOTLY_FILE}`, onload: done, onerror: done }));
});

// Streamlit adds a history entry each time the address gains new settings, which would trap Back.
history.pushState = (state, title, url) => {
  const samePage = new URL(url, location.href).pathname === location.pathname;
  History.prototype[samePage ? "replaceState" : "pushState"].call(history, state, title, url);
};

// A family can arrive before its stage does.
let waitingFamily = null;

function offerFamily(text) {
  const dial = stages.find((stage) => stage.scene?.dial)?.dial;
  waitingFamily = dial ? null : text;
  dial?.load(text);
}

export default function ({ data, parentElement, setTriggerValue }) {
  const slot = mounted.get(parentElement) ?? {};
  mounted.set(parentElement, slot);
  slot.text = new TextDecoder().decode(data);
  window.plotlyLoaded.then((loaded) => {
    if (!slot.text) return;
    if (slot.text.startsWith('{"family"')) return offerFamily(slot.text);
    if (!loaded) {
      slot.failure ??= element("div", { className: "dl-text dl-notice dl-refusal", role: "alert" }, NOT_LOADED);
      return parentElement.append(slot.failure);
    }
    slot.stage ??= new Stage(parentElement);
    slot.stage.send = (event) => setTriggerValue("event", event);
    const scene = parseScene(slot.text);
    const report = () => dispatchEvent(new CustomEvent("dl-painted", { detail: scene.receipt }));
    slot.stage.show(scene).finally(() => scene.receipt && requestAnimationFrame(() => setTimeout(report)));
    if (waitingFamily) offerFamily(waitingFamily);
  });
  return () => {
    if (parentElement.isConnected) return; // Streamlit also cleans up after a call that a newer one overtook
    slot.stage?.remove();
    slot.failure?.remove();
    slot.stage = slot.text = null;
  };
}
