// Stepping through a game, with a graph of the chance of winning.

import { byId, capitalised, el, fill, percent, svg } from "./dom.js";
import { drawTable } from "./table.js";

const [WIDTH, HEIGHT, MARGIN] = [360, 96, 8];

function graph({ frames, costliest }, near, at, go) {
  const x = (index) => MARGIN + ((WIDTH - 2 * MARGIN) * index) / Math.max(1, frames.length - 1);
  const y = (index) => MARGIN + (HEIGHT - 2 * MARGIN) * (1 - Math.abs(near - frames[index].chance));
  const onclick = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    go(Math.round(((((event.clientX - box.left) / box.width) * WIDTH - MARGIN) / (WIDTH - 2 * MARGIN)) * (frames.length - 1)));
  };
  const turns = frames.flatMap((frame, index) => (frame.table.turn > (frames[index - 1]?.table.turn ?? 0) ? [index] : []));
  return svg("svg", { id: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT + 8}`, role: "img", "aria-label": "Chance of winning", onclick },
    turns.map((index) => [
      svg("line", { class: "grid", x1: x(index), x2: x(index), y1: MARGIN, y2: HEIGHT - MARGIN }),
      svg("text", { x: x(index), y: HEIGHT + 4 }, frames[index].table.turn)]),
    [MARGIN, HEIGHT / 2, HEIGHT - MARGIN].map((level) =>
      svg("line", { class: "grid", x1: MARGIN, x2: WIDTH - MARGIN, y1: level, y2: level })),
    svg("polyline", { points: frames.map((_, index) => `${x(index)},${y(index)}`).join(" ") }),
    svg("line", { class: "cursor", x1: x(at), x2: x(at), y1: 0, y2: HEIGHT }),
    costliest.map((index) => svg("circle", { class: `by-${frames[index].move.who}`, cx: x(index), cy: y(index), r: 4 })));
}

function verdict({ who, text, best, cost }, seats) {
  return el("p", { id: "move" }, el("b", {}, seats[who].player), `: ${text}.`,
    cost >= 0.01 && el("span", { class: "faint" }, ` Better by ${percent(cost)}: ${best}.`));
}

function show(replay, at) {
  const { frames, costliest, viewer } = replay;
  const isMirror = replay.seats[0].player === replay.seats[1].player;
  const seats = replay.seats.map((seat, index) => (isMirror ? { ...seat, player: `Player ${index + 1}` } : seat));
  const [frame, near, last] = [frames[at], viewer ?? 0, frames.length - 1];
  const go = (index) => show(replay, Math.max(0, Math.min(last, index)));
  const step = (id, text, index) => el("button", { id, onclick: () => go(index) }, text);
  const mistake = (index) => {
    const { who, text, cost } = frames[index].move;
    const words = `−${percent(cost)} ${seats[who].player}, turn ${frames[index].table.turn}: ${capitalised(text)}`;
    return el("li", {}, el("button", { class: `mistake by-${who}`, onclick: () => go(index) }, words));
  };
  drawTable({ table: frame.table, seats, viewer, log: frames.slice(0, at + 1).flatMap((each) => each.log) });
  fill(byId("panel"),
    el("h2", {}, `${seats[near].player}: ${percent(Math.abs(near - frame.chance))} to win`),
    graph(replay, near, at, go),
    el("div", { class: "buttons" }, step("first", "Start", 0), step("back", "◀ Back", at - 1),
      step("next", "Next ▶", at + 1), step("last", "End", last), el("span", { class: "faint" }, `${at} of ${last}`)),
    frame.move && verdict(frame.move, seats),
    costliest.length > 0 && [el("h3", {}, "The costliest moves"), el("ul", {}, costliest.map(mistake))]);
  document.onkeydown = ({ key }) => {
    const targets = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last };
    if (key in targets) go(targets[key]);
  };
}

export function showReplay(replay) {
  byId("fairness").textContent = "Chances are the champion's estimates, and too sure for decks new to it. A move is judged by what its player could see.";
  show(replay, 0);
}
