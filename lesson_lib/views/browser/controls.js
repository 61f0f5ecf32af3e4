// Native controls. Each builder returns its element and a way to bring it up to date.
// `actions` is how a control reaches the explorer: change, use, play, complain and settings.
const BUILDERS = { Slider: buildSlider, Toggle: buildToggle, Menu: buildMenu, Button: buildButton };

class Controls {
  constructor(actions) {
    this.actions = actions;
    this.built = new Map();
    this.sliders = element("div", { class: "gd-sliders" });
    this.others = element("div", { class: "gd-others" });
    this.element = element("div", {}, this.sliders, this.others);
  }

  // Elements are kept from frame to frame, so that focus and a drag in progress survive.
  show(controls, settings, playing) {
    const keys = controls.map(({ kind, name, copies }) => `${kind} ${name} ${copies ?? ""}`);
    for (const [key, { node }] of this.built) {
      if (keys.includes(key)) continue;
      if (node.contains(document.activeElement)) node.previousElementSibling?.focus();
      node.remove();
      this.built.delete(key);
    }
    controls.forEach((control, place) => {
      if (!this.built.has(keys[place])) {
        const made = BUILDERS[control.kind](control, this.actions);
        for (const type of ["focusin", "pointerenter"]) {
          made.node.addEventListener(type, () => this.actions.use(control.name));
        }
        const row = control.kind === "Slider" ? this.sliders : this.others;
        const next = keys.slice(place).map((key) => this.built.get(key)?.node);
        row.insertBefore(made.node, next.find((node) => node?.parentNode === row) ?? null);
        this.built.set(keys[place], made);
      }
      this.built.get(keys[place]).update(control, settings[control.name], playing);
    });
  }
}

function shortNumber(value) {
  if (Number.isInteger(value) && Math.abs(value) < 1e15) return value.toLocaleString("en");
  const rounded = Number(Number(value).toPrecision(5));
  return rounded && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded);
}

// Commas are thousands in 1,000 and a decimal mark in 0,5.
function typedNumber(text) {
  const grouped = /^-?[1-9]\d{0,2}(,\d{3})+$/.test(text.trim());
  return text.trim() ? Number(text.replace("−", "-").replaceAll(",", grouped ? "" : ".")) : NaN;
}

function buildSlider(first, actions) {
  const { name, label } = first;
  const set = (value) => actions.change({ [name]: value });
  const range = element("input", { type: "range", min: 0, "aria-label": label });
  const box = element("input", { type: "text", "aria-label": `${label}, as a number` });
  const ticks = element("div", { class: "gd-ticks", "aria-hidden": true });
  const buttons = element("div", { class: "gd-marks" });
  const track = element("div", { class: "gd-track" }, ticks, range);
  const node = element("div", { class: "gd-slider" }, element("span", {}, label), track, box, buttons);
  let control, shown, written, play;

  range.addEventListener("input", () => set(control.values[range.valueAsNumber]));
  const enter = () => {
    if (box.value === written) return; // untouched: keep the digits that it does not show
    const value = typedNumber(box.value);
    if (Number.isFinite(value)) set(value);
    else actions.complain(`${label} must be a number, such as ${written}.`);
  };
  box.addEventListener("change", enter);
  box.addEventListener("keydown", ({ key }) => key === "Enter" && enter());
  if (first.playable) {
    const move = (by) => {
      const beyond = control.values.filter((stop) => (stop - shown) * by > 0);
      if (beyond.length) set(beyond.at(by > 0 ? 0 : -1));
    };
    play = button("Play", () => actions.play(name), { class: "gd-play" });
    box.addEventListener("focus", () => set(shown)); // pauses, so that typing is not overwritten
    buttons.append(
      play,
      button("Back", () => move(-1), { "aria-label": `Back: previous ${label.toLowerCase()}` }),
      button("Next", () => move(1), { "aria-label": `Next ${label.toLowerCase()}` }),
    );
  }

  function showMarks({ values, marks }) {
    const share = (mark) => `${(100 * nearestStop(values, mark.value)) / (values.length - 1)}%`;
    const onTrack = marks.filter(({ value }) => values[0] <= value && value <= values.at(-1));
    ticks.replaceChildren(
      ...onTrack.map((mark) => element("span", { style: `left: ${share(mark)}`, "data-symbol": mark.symbol })),
      ...onTrack.filter((mark) => mark.danger).map((mark) => element("div", { style: `left: ${share(mark)}` })),
    );
    for (const old of buttons.querySelectorAll("[data-symbol]")) old.remove();
    for (const { label, value, symbol } of marks) {
      buttons.append(button(`${label} ${shortNumber(value)}`, () => set(value), { "data-symbol": symbol }));
    }
  }

  function update(next, value, playing) {
    if (next === control && value === shown && !play) return;
    if (next !== control) {
      if (JSON.stringify([next.marks, next.values]) !== JSON.stringify([control?.marks, control?.values])) showMarks(next);
      range.max = next.values.length - 1;
      box.readOnly = !next.typed;
    }
    const reads = shortNumber(value === next.values.at(-1) ? (next.last_reads ?? value) : value);
    if (value !== shown || reads !== written) {
      box.value = written = reads;
      range.setAttribute("aria-valuetext", box.value);
    }
    [control, shown] = [next, value];
    range.value = nearestStop(control.values, value);
    if (play) setText(play, playing === name ? "Pause" : "Play");
  }
  return { node, update };
}

function buildToggle({ name, label }, actions) {
  const box = element("input", { type: "checkbox" });
  box.addEventListener("change", () => actions.change({ [name]: box.checked }));
  return { node: element("label", {}, box, label), update: (_, value) => (box.checked = value) };
}

function buildMenu({ name, label, options }, actions) {
  const menu = element("select", { "aria-label": label }, ...options.map((one) => element("option", {}, one)));
  menu.addEventListener("change", () => actions.change({ [name]: options[menu.selectedIndex] }));
  return {
    node: element("label", {}, label, menu),
    update: (_, value) => (menu.selectedIndex = options.indexOf(value)),
  };
}

function buildButton(control, actions) {
  const node = button("", () => {
    const copy = Object.fromEntries(control.copies.map((name) => [name, actions.settings()[name]]));
    actions.change({ [control.name]: control.copies.length ? copy : control.value });
  });
  return { node, update: (next) => setText(node, (control = next).label) };
}
