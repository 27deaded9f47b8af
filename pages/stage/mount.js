// Puts the stage into a Streamlit page. PLOTLY_URL is defined by component.py.

const mounted = new WeakMap();

window.plotlyLoaded ??= new Promise((onload, onerror) =>
  document.head.append(element("script", { src: PLOTLY_URL, onload, onerror })),
);

// Streamlit adds a history entry each time the address gains new settings, which would trap Back.
history.pushState = (state, title, url) => {
  const samePage = new URL(url, location.href).pathname === location.pathname;
  History.prototype[samePage ? "replaceState" : "pushState"].call(history, state, title, url);
};

export default function ({ data, parentElement, setTriggerValue }) {
  const slot = mounted.get(parentElement) ?? {};
  mounted.set(parentElement, slot);
  slot.text = new TextDecoder().decode(data);
  window.plotlyLoaded.then(() => {
    if (!slot.text) return;
    slot.stage ??= new Stage(parentElement);
    slot.stage.send = (event) => setTriggerValue("event", event);
    slot.stage.show(parseScene(slot.text));
  });
  return () => {
    slot.stage?.remove();
    slot.stage = slot.text = null;
  };
}
