// Ties the controls to the frames. It knows no mathematics: Python draws everything.
const GONE = "Python was restarted or stopped. Run this cell again to bring the picture back to life.";

function render({ model, el }) {
  const opening = model.get("_opening");
  const names = Object.keys(opening.frames[0].settings);
  const store = new FrameStore(model, names);
  store.keep(opening);

  let settings = Object.fromEntries(names.map((name) => [name, model.get(name)]));
  let shown = opening.frames[0];
  let inUse = null; // the control along which frames are fetched ahead
  let playing = null;
  let refused = null; // the settings that Python could not draw
  let [onScreen, gone, slow, resting] = [false, false, opening.slow, false];
  let urgent = false; // whether the request under way is for what is in view
  const jobs = []; // drags and downloads, which only Python can answer
  const timers = {};
  const later = (name, delay, action) => {
    clearTimeout(timers[name]);
    timers[name] = setTimeout(action, delay);
  };

  const controls = new Controls({
    change(changes) {
      if (playing in changes) playing = null;
      change(changes);
    },
    use(name) {
      [inUse, slow, resting] = [name, slow && name === inUse, false];
      fetchNext();
    },
    play,
    complain: (text) => setText(status, text),
    settings: () => settings,
  });
  const picture = new Picture(shown.layers.length, opening.description, (drag) => {
    if (drag.action === "move" && jobs.at(-1)?.drag?.action === "move") jobs.pop();
    jobs.push({ drag });
    // Fetching ahead would only get in the way of the next move.
    rest(1500);
    fetchNext();
  });
  const readout = element("p", { class: "gd-readout" });
  const verdict = element("p", { class: "gd-verdict" });
  const status = element("span", { class: "gd-status", role: "status" });
  const spoken = element("span", { class: "gd-spoken", "aria-live": "polite" });
  const saves = opening.files.map((save) =>
    button(`Save ${save.toUpperCase()}`, () => (jobs.push({ save }), fetchNext())),
  );
  const root = element(
    "div",
    // JupyterLab would otherwise typeset any text between two $.
    { class: "gd-explorer mathjax_ignore tex2jax_ignore" },
    controls.element,
    picture.element,
    readout,
    verdict,
    element("div", { class: "gd-footer" }, status, spoken, ...saves),
  );
  el.append(root);

  const sliders = () => shownControls.filter(({ kind }) => kind === "Slider");
  let shownControls = [];

  function show(frame) {
    shown = frame;
    shownControls = store.parts.get(frame.controls);
    picture.show(frame, store.parts.get(frame.background), jobs.length > 0);
    setText(readout, frame.readout);
    setText(verdict, frame.verdict);
    verdict.dataset.outcome = frame.outcome;
  }

  function refresh() {
    const frame = store.find(settings);
    if (frame && frame !== shown) show(frame);
    controls.show(shownControls, settings, playing);
    if (frame && !gone) setText(status, "");
    fetchNext();
  }

  function change(changes) {
    if (gone) return;
    settings = { ...settings, ...changes };
    refused = null;
    refresh();
    // Python hears of it a few times a second, and a screen reader once the hand has stopped.
    timers.tell ??= setTimeout(tellPython, 200);
    later("speak", 900, speak);
  }

  function speak() {
    if (store.find(settings) === shown) setText(spoken, shown.verdict || shown.readout);
    else if (!gone && refused !== store.key(settings)) later("speak", 300, speak);
  }

  function tellPython() {
    timers.tell = null;
    if (gone) return;
    for (const name of names) model.set(name, settings[name]);
    model.save_changes();
  }

  function fetchNext() {
    root.dataset.ready = !jobs.length && !urgent && Boolean(store.find(settings));
    if (store.request || gone || refused === store.key(settings)) return;
    if (jobs.length || !store.find(settings)) return fetchInView(jobs.shift() ?? {});
    if (!onScreen || slow || resting) return;
    const used = shownControls.find(({ name }) => name === inUse);
    const likely = used?.kind === "Slider" ? [used] : [used, sliders()[0]];
    const wanted = likely
      .filter((control) => control?.ahead)
      .map((control) => store.missingAlong(control, settings))
      .find((missing) => missing.length);
    if (!wanted) return;
    waitForPython();
    const began = performance.now();
    store.ask({ wanted }, (reply) => {
      // A short batch that comes late means a busy machine, such as a whole class's. Make way.
      if (performance.now() - began > 150) rest(1000);
      slow = Boolean(reply.slow || reply.problem);
      store.find(settings) === shown ? fetchNext() : refresh();
    });
  }

  function rest(delay) {
    resting = true;
    later("rest", delay, () => ((resting = false), fetchNext()));
  }

  function fetchInView(job) {
    const [asked, before] = [settings, shown];
    urgent = true;
    root.dataset.ready = false;
    waitForPython();
    store.ask({ wanted: [asked], ...job }, ({ problem, frames, slow: costly }, files) => {
      urgent = false;
      if (problem) {
        [playing, jobs.length] = [null, 0];
        if (!job.save && !job.drag) refused = store.key(asked);
        refresh();
        return setText(status, problem);
      }
      if (job.save) return download(files[0], job.save), refresh();
      slow = costly;
      // While the hand runs ahead of Python, the latest frame to arrive is the best there is.
      if (shown === before) show(frames[0]);
      const moved = Object.entries(frames[0].settings).filter(
        ([name, value]) => JSON.stringify(value) !== JSON.stringify(asked[name]),
      );
      job.drag ? change(Object.fromEntries(moved)) : refresh();
    });
  }

  // A reply may be behind a running cell, so a long wait does not mean that the kernel is gone.
  function waitForPython() {
    clearInterval(timers.wait);
    timers.wait = setInterval(() => {
      if (!store.request || gone) clearInterval(timers.wait);
      else if (root.dataset.ready === "false") setText(status, "Waiting for Python…");
    }, 500);
  }

  function play(name) {
    playing = playing === name ? null : name;
    inUse = name;
    const stops = () => sliders().find((slider) => slider.name === name).values;
    if (playing && (shown.finished || settings[name] >= stops().at(-1))) change({ [name]: stops()[0] });
    const pace = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1000 : 130;
    const advance = () => {
      if (playing !== name || gone) return;
      if (store.find(settings)) {
        const next = stops().find((stop) => stop > settings[name]);
        if (next === undefined || shown.finished) playing = null;
        // A run that has finished rests at the far end, so that a longer one shows whole.
        change({ [name]: playing ? next : stops().at(-1) });
      }
      later("play", pace, advance);
    };
    later("play", 3 * pace, advance);
    refresh();
  }

  function download(content, kind) {
    const href = URL.createObjectURL(new Blob([content]));
    element("a", { href, download: `gradient-descent.${kind}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  function loseKernel() {
    gone = true;
    setText(status, GONE);
    for (const control of root.querySelectorAll("input, select, button")) control.disabled = true;
  }

  for (const name of names) {
    model.on(`change:${name}`, () => {
      if (JSON.stringify(model.get(name)) !== JSON.stringify(settings[name])) change({ [name]: model.get(name) });
    });
  }
  const kernel = model.widget_manager?.kernel;
  const onKernel = (_, state) => ["restarting", "autorestarting", "terminating", "dead"].includes(state) && loseKernel();
  // A reply can be lost with the connection, as when a laptop sleeps.
  const onConnection = (_, state) => state === "connected" && (([store.request, urgent] = [null, false]), fetchNext());
  kernel?.statusChanged?.connect(onKernel);
  kernel?.disposed?.connect(loseKernel);
  kernel?.connectionStatusChanged?.connect(onConnection);
  const watcher = new IntersectionObserver((changes) => {
    onScreen = changes.at(-1).isIntersecting;
    fetchNext();
  });
  watcher.observe(root);
  show(shown);
  refresh();

  return () => {
    gone = true;
    watcher.disconnect();
    kernel?.statusChanged?.disconnect(onKernel);
    kernel?.disposed?.disconnect(loseKernel);
    kernel?.connectionStatusChanged?.disconnect(onConnection);
  };
}
