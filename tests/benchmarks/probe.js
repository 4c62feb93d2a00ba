// Watches what reaches the screen, in the same way for the stage and for the baseline.

const PANELS = ".pc-grid > div, .st-key-answer [data-testid=stElementContainer]";
const QUIET_MS = 250;

const panels = () => [...document.querySelectorAll(PANELS)];
const drawnCharts = () =>
  [...document.querySelectorAll(".js-plotly-plot")].filter((plot) => plot.querySelector(".trace, .hm"));

// Resolves once the browser has laid out and painted its next frame.
const painted = (atFrame) =>
  new Promise((resolve) =>
    requestAnimationFrame(() => {
      const channel = new MessageChannel();
      const seen = atFrame?.();
      channel.port1.onmessage = () => resolve(seen);
      channel.port2.postMessage(null);
    }),
  );

// Every frame from now until the pointer has been released and the panels have answered and come to rest.
async function frames() {
  const before = panels();
  const charts = drawnCharts().length;
  const touched = new Set();
  let fresh = false;
  let pressed, released;
  addEventListener("pointerdown", (event) => (pressed = event.timeStamp), { capture: true, once: true });
  addEventListener("pointerup", (event) => (released = event.timeStamp), { capture: true, once: true });
  const changes = new MutationObserver((records) => {
    for (const { target } of records) {
      const panel = (target.closest ? target : target.parentElement)?.closest(PANELS);
      if (!panel) continue;
      touched.add(panel);
      fresh = true;
    }
  });
  changes.observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ["d"] });

  const log = [];
  const look = () => {
    const changed = panels().filter((panel) => touched.has(panel) || !before.includes(panel)).length;
    const frame = { fresh, changed, blank: drawnCharts().length < charts };
    fresh = false;
    return frame;
  };
  let busy = performance.now();
  while (!released || performance.now() - Math.max(busy, released) < QUIET_MS) {
    const frame = { ...(await painted(look)), time: performance.now() };
    const running = !document.querySelector("[data-test-script-state=notRunning]");
    if (frame.fresh || frame.blank || !frame.changed || running) busy = frame.time;
    log.push(frame);
  }
  changes.disconnect();
  return log.map(({ time, ...frame }) => ({ ...frame, sincePress: time - pressed, sinceRelease: time - released }));
}

// Seconds to paint the first `count` frames of the stage's film, one after another.
async function playStage(count) {
  const scrubber = document.querySelector(".pc-player input");
  const began = performance.now();
  for (let at = 0; at < count; at++) {
    await new Promise(requestAnimationFrame);
    scrubber.value = at;
    scrubber.dispatchEvent(new Event("input"));
  }
  await painted();
  return (performance.now() - began) / 1000;
}

// The same for Plotly's frames, played by Plotly with no pause between them.
async function playPlotly(count) {
  const moving = drawnCharts().filter((plot) => plot._transitionData._frames.length);
  let played = 0;
  const began = performance.now();
  await Promise.all(
    moving.map((plot) => {
      plot.removeAllListeners("plotly_animatingframe");
      plot.on("plotly_animatingframe", () => played++);
      const frame = { duration: 0, redraw: plot.layout.meta.redraw };
      return Plotly.animate(plot, null, { frame, transition: { duration: 0 } });
    }),
  );
  await painted();
  if (!played || played !== count * moving.length) throw new Error(`Plotly played ${played} frames`);
  return (performance.now() - began) / 1000;
}

window.probe = { watch: () => void (window.probe.frames = frames()), panels, drawnCharts, playStage, playPlotly };
