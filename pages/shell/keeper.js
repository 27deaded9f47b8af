// Keeps a visitor's saved scenes in this browser, and notices when the server has forgotten them.

const KEY = "descent-lab-scenes";
const kept = (window.descentLabKeeper ??= {});

export default function ({ data, setTriggerValue }) {
  kept.send = (event) => setTriggerValue("event", event);
  if (!kept.visit) {
    addEventListener("storage", ({ key, newValue }) => key === KEY && kept.send({ scenes: newValue ?? "" }));
    // Streamlit would wait for the next action before it ran the page again, and then drop that.
    const app = document.querySelector("[data-test-connection-state]");
    const wake = () => app.dataset.testConnectionState === "CONNECTED" && kept.send({});
    new MutationObserver(wake).observe(app, { attributeFilter: ["data-test-connection-state"] });
  }
  if (kept.visit !== data.visit) {
    const scenes = localStorage.getItem(KEY);
    if (scenes || kept.visit) kept.send({ scenes, lost: kept.visit && kept.serverOnly });
  } else if (data.scenes !== kept.scenes) {
    localStorage.setItem(KEY, data.scenes);
  }
  Object.assign(kept, { visit: data.visit, scenes: data.scenes, serverOnly: data.serverOnly });
}
