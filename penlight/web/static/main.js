import { ask } from "./api.js";
import { showPlay } from "./play.js";
import { showReplay } from "./replay.js";

const view = await ask("view");
if (view) (view.mode === "play" ? showPlay : showReplay)(view);
