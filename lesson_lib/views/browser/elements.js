// Text only ever enters the page through `append` and `textContent`, so it stays text.
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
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
