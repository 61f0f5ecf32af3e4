// Shows frames drawn in advance, by standing in for Python behind the notebook's own script.
window.showRecording = async (target, packed) => {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const recording = await new Response(unpacked).json();
  const state = { _opening: recording, ...recording.frames[0].settings };
  const nothing = () => {};
  const model = { get: (name) => state[name], set: nothing, save_changes: nothing, on: nothing, send: nothing };
  target.replaceChildren();
  render({ model, el: target });
};

// The style sheet takes its theme from JupyterLab's attribute. Here the device chooses.
const darkDevice = matchMedia("(prefers-color-scheme: dark)");
const followDevice = () => (document.documentElement.dataset.jpThemeLight = !darkDevice.matches);
darkDevice.addEventListener("change", followDevice);
followDevice();
