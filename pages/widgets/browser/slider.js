// A slider that reports while it is dragged: one request in flight, and the latest value wins.

const GIVE_UP_MS = 1000;
let serial = Date.now();

class Slider {
  constructor(parent) {
    this.element = parent.appendChild(document.createElement("div"));
    this.element.className = "pc-slider";
    this.element.innerHTML = `<span></span><input type="text" inputmode="decimal"><input type="range" min="0">`;
    [this.name, this.box, this.range] = this.element.children;
    this.range.oninput = () => {
      this.held = true;
      this.box.value = this.data.stops[this.range.valueAsNumber];
      if (this.waiting) this.queued = true;
      else this.send(true);
    };
    this.range.onchange = this.range.onpointerup = this.box.onchange = (event) => {
      if (event.target === this.range && !this.held) return;
      this.held = this.typing = false;
      this.send(false);
    };
    this.box.onkeyup = ({ key }) => key === "Enter" && this.box.blur();
    this.box.oninput = () => (this.typing = true);
  }

  send(dragging) {
    this.queued = false;
    this.waiting = ++serial;
    clearTimeout(this.patience);
    this.patience = setTimeout(() => this.answered(), GIVE_UP_MS);
    this.trigger("moved", { text: this.box.value, dragging, serial });
  }

  answered() {
    clearTimeout(this.patience);
    this.waiting = null;
    if (this.queued) this.send(true);
  }

  show({ data, setTriggerValue }) {
    Object.assign(this, { data, trigger: setTriggerValue });
    this.name.textContent = this.range.ariaLabel = data.label;
    this.box.ariaLabel = `${data.label}, typed`;
    this.element.style.setProperty("--role", `var(--${data.role})`);
    this.range.max = data.stops.length - 1;
    if (data.heard === this.waiting) this.answered();
    if (this.held || this.waiting || this.typing) return;
    this.range.value = data.index;
    this.range.ariaValueText = this.box.value = data.text;
  }
}

export function slider(component) {
  const parent = component.parentElement;
  if (!parent.slider?.element.isConnected) parent.slider = new Slider(parent);
  parent.slider.show(component);
}
