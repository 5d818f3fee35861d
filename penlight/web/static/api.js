// Talking to the server.

import { learnFaces } from "./cards.js";
import { byId } from "./dom.js";

const MOVED_ON = 409;

/** Return the server's answer. After a fault, show it and return null. */
export async function ask(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const error = byId("error");
  document.body.classList.add("busy");
  try {
    const response = await fetch(`api/${path}`, body && post);
    if (response.status === MOVED_ON) return await ask("view");
    const content = await response.json();
    if (!response.ok) throw new Error(content.detail);
    learnFaces(content.faces);
    error.hidden = true;
    return content;
  } catch (fault) {
    error.textContent = fault instanceof TypeError ? "Penlight is not answering. Is it still running?" : fault.message;
    error.hidden = false;
    return null;
  } finally {
    document.body.classList.remove("busy");
  }
}
