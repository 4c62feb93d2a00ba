// Joins the stage and its companions to Streamlit.

import { Stage } from "./stage.js";
export { slider } from "./slider.js";

const PHONE = matchMedia("(max-width: 760px)");

const plotlyLoaded = new Promise((resolve, reject) => {
  const script = document.createElement("script");
  script.src = new URL("plotly.min.js", import.meta.url);
  // Keep this copy: Streamlit may put its own in window.Plotly later.
  script.onload = () => resolve(window.Plotly);
  script.onerror = () => reject(new Error("plotly.js did not load. Reload the page."));
  document.head.append(script);
});

// The address follows every flip. Without this, Back would have to wade through them all.
const pushState = history.pushState.bind(history);
history.pushState = (state, title, address) =>
  new URL(address, location).pathname === location.pathname
    ? history.replaceState(state, title, address)
    : pushState(state, title, address);

// One stage serves every page, so nothing is lost when Streamlit mounts it afresh.
let theStage, trigger, ticking;

function fillWindow() {
  const { element } = theStage;
  const main = element.closest("[data-testid=stMain]");
  if (!main || document.fullscreenElement) return;
  const rail = main.querySelector(".st-key-rail")?.parentElement;
  if (PHONE.matches) rail?.style.setProperty("--height", `${rail.offsetHeight}px`);
  const top = element.getBoundingClientRect().top + main.scrollTop;
  element.style.height = PHONE.matches ? "" : `${Math.floor(innerHeight - top - 10)}px`;
}

const pageSize = new ResizeObserver(() => requestAnimationFrame(fillWindow));

export async function stage({ data, parentElement, setTriggerValue }) {
  const Plotly = await plotlyLoaded;
  if (!parentElement.isConnected) return;
  const { board, cue, clicker, tick_ms } = JSON.parse(new TextDecoder().decode(data));
  trigger = setTriggerValue;
  if (!theStage) {
    theStage = new Stage(Plotly, (field, value) => trigger(field === "position" ? "rested" : "picked", [field, value]));
    addEventListener("resize", fillWindow);
    document.addEventListener("fullscreenchange", () => requestAnimationFrame(fillWindow));
  }
  if (theStage.element.parentNode !== parentElement) {
    parentElement.append(theStage.element);
    pageSize.disconnect();
    pageSize.observe(parentElement.closest("[data-testid=stMainBlockContainer]"));
  }
  theStage.clicker = clicker && ((direction) => trigger("clicked", direction));
  // Dialogs and popovers stand outside the app's element, and need its theme for our colours.
  document.body.style.colorScheme = getComputedStyle(parentElement).colorScheme;
  fillWindow();
  theStage.show(board, cue);
  theStage.element.dataset.shown = +(theStage.element.dataset.shown ?? 0) + 1;
  clearTimeout(ticking);
  if (tick_ms) ticking = setTimeout(() => theStage.element.isConnected && trigger("ticked", true), tick_ms);
}

// A PNG and an SVG button for each chart on the stage, as it stands now.
export function pictures({ parentElement }) {
  const list = parentElement.querySelector(".pc-pictures") ?? parentElement.appendChild(document.createElement("div"));
  list.className = "pc-pictures";
  list.replaceChildren();
  for (const { plot, chart } of theStage?.charts ?? []) {
    list.appendChild(document.createElement("span")).textContent = chart.name;
    for (const format of ["png", "svg"]) {
      const button = list.appendChild(document.createElement("button"));
      button.textContent = format.toUpperCase();
      button.ariaLabel = `${chart.name} as ${button.textContent}`;
      const filename = chart.name.toLowerCase().replace(/[^\p{L}\d]+/gu, "-");
      const size = { width: plot.layout.width, height: plot.layout.height, scale: format === "png" ? 3 : 1 };
      button.onclick = async () => {
        const href = await theStage.Plotly.toImage(plot, { format, ...size });
        Object.assign(document.createElement("a"), { href, download: `${filename}.${format}` }).click();
      };
    }
  }
}
