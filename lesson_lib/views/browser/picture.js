// The panels: a still background, the frame's SVG over it, and handles to drag.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Picture {
  constructor(count, description, onDrag) {
    this.onDrag = onDrag;
    this.handles = new Map();
    this.panels = Array.from({ length: count }, (_, place) => this.buildPanel(place));
    const attributes = { class: "gd-panels", style: `--panels: ${count}` };
    this.element = element("div", attributes, ...this.panels.map(({ node }) => node));
    this.panels[0].image.alt = description;
  }

  buildPanel(place) {
    const image = element("img", { alt: "", draggable: false });
    const layer = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    layer.setAttribute("viewBox", "0 0 266.4 266.4"); // a panel's size in points
    layer.setAttribute("aria-hidden", true);
    const node = element("div", { class: "gd-panel" }, image, layer);
    const pointer = ({ clientX, clientY }) => {
      const { left, top, width, height } = node.getBoundingClientRect();
      return [(clientX - left) / width, (clientY - top) / height];
    };
    const nearest = (at) => {
      const away = (handle) => Math.hypot(handle.at[0] - at[0], handle.at[1] - at[1]);
      return [...this.handles.values()].filter(({ panel }) => panel === place).sort((a, b) => away(a) - away(b))[0];
    };
    let held = null;
    node.addEventListener("pointerdown", (event) => {
      held = event.button === 0 && nearest(pointer(event));
      // A finger that misses the handle may be scrolling: it counts only once it has tapped.
      if (!held || (event.pointerType === "touch" && event.target !== held.node)) return;
      event.preventDefault();
      node.setPointerCapture(event.pointerId);
      held.node.focus({ preventScroll: true });
      if (event.target !== held.node) this.drag(held, pointer(event), "grab");
    });
    node.addEventListener("pointermove", (event) => {
      if (held && node.hasPointerCapture(event.pointerId)) this.drag(held, pointer(event), "move");
    });
    node.addEventListener("pointerup", (event) => {
      if (held && !node.hasPointerCapture(event.pointerId)) this.drag(held, pointer(event), "grab");
      held = null;
    });
    return { node, image, layer };
  }

  buildHandle(name, panel) {
    const node = element("button", { type: "button", class: "gd-handle" });
    const handle = { name, panel, node };
    node.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow && (event.key !== "Enter" || event.shiftKey || event.ctrlKey)) return;
      event.preventDefault();
      const stride = event.shiftKey ? 0.05 : 0.01;
      if (arrow) this.drag(handle, handle.at.map((share, axis) => share + stride * arrow[axis]), "move");
      else this.drag(handle, handle.at, "next");
    });
    this.panels[panel].node.append(node);
    this.panels[panel].node.classList.add("gd-draggable");
    return handle;
  }

  drag(handle, at, action) {
    handle.at = at;
    this.onDrag({ name: handle.name, panel: handle.panel, at, action });
  }

  show(frame, backgrounds, dragging) {
    this.panels.forEach((panel, place) => {
      if (panel.background !== frame.background) panel.image.src = `data:image/png;base64,${backgrounds[place]}`;
      if (panel.drawn !== frame.layers[place]) panel.layer.innerHTML = frame.layers[place];
      Object.assign(panel, { background: frame.background, drawn: frame.layers[place] });
    });
    for (const [name, { node }] of this.handles) {
      if (frame.handles.some((handle) => handle.name === name)) continue;
      node.remove();
      this.handles.delete(name);
    }
    for (const { name, label, panel, at } of frame.handles) {
      if (!this.handles.has(name)) this.handles.set(name, this.buildHandle(name, panel));
      const handle = this.handles.get(name);
      if (!dragging || !handle.at) handle.at = at; // key presses still on their way must add up
      Object.assign(handle.node.style, { left: `${100 * at[0]}%`, top: `${100 * at[1]}%` });
      handle.node.setAttribute("aria-label", `${label} Drag it, or use the arrow keys.`);
    }
  }
}
