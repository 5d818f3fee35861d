// Building the page. Text only ever enters as text nodes, so no name can become markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

export const el = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const fill = (node, ...children) => node.replaceChildren(...present(children));

export const percent = (chance, digits = 0) => `${(100 * chance).toFixed(digits)}%`;

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

export function openDialog(...children) {
  const dialog = byId("dialog");
  fill(dialog, children, el("button", { class: "close", onclick: () => dialog.close() }, "Close"));
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  if (!dialog.open) dialog.showModal();
}
