// Drawing one chart in the current theme, at the current size of type.

const SCALED = new Set(["size", "width", "standoff", "l", "r", "t", "b"]);
const SCALED_IN = new Set(["font", "tickfont", "textfont", "marker", "line", "margin", "title"]);
const CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: false, showTips: false };

export function lookOf(element, palette) {
  const style = getComputedStyle(element);
  const dark = style.colorScheme === "dark";
  const scale = parseFloat(style.fontSize) / 16;
  return { palette, dark, scale, id: `${dark} ${scale}` };
}

function resolve(name, look) {
  const [, role, percent = 100] = /^var\(--(\w+)(?:-(\d+))?\)$/.exec(name) ?? [];
  if (!role) return name;
  const hex = look.palette[role][+look.dark];
  return `rgba(${[1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16))},${percent / 100})`;
}

// Always a copy: Plotly writes into what it is given, and frames share their parts.
function themed(value, look, key = "", parent = "") {
  if (typeof value === "string") return key.includes("color") ? resolve(value, look) : value;
  if (typeof value === "number") return SCALED.has(key) && SCALED_IN.has(parent) ? value * look.scale : value;
  if (Array.isArray(value)) return value.map((item) => themed(item, look, key, parent));
  if (!value) return value;
  if (typeof value !== "object") return value;
  const copy = {};
  for (const name in value) copy[name] = themed(value[name], look, name, key);
  return copy;
}

export function drawChart(Plotly, element, { traces, layout }, look, [width, height]) {
  const sized = { ...themed(layout, look), width, height, autosize: false };
  return Plotly.react(element, themed(traces, look), sized, CONFIG);
}
