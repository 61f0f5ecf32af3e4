// Text only ever enters the page through `append` and `textContent`, so it stays text.
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  if (made.matches("input, select, button")) keepKeys(made);
  return made;
}

// JupyterLab would take a control's arrow keys. It may still have Shift+Enter, Ctrl+S and the like.
function keepKeys(control) {
  control.setAttribute("data-lm-suppress-shortcuts", true);
  control.addEventListener("keydown", ({ key, shiftKey, ctrlKey, metaKey }) => {
    const forJupyter = (key === "Enter" && shiftKey) || ((ctrlKey || metaKey) && ["Enter", "s"].includes(key));
    control.toggleAttribute("data-lm-suppress-shortcuts", !forJupyter);
  });
}

function button(text, action, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, text);
  made.addEventListener("click", action);
  return made;
}

// Writing the same text again would make the browser lay the page out again.
function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}
