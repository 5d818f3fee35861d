// Both sides of the table, and the log.

import { blades, card, chip, hearts, yellHeart } from "./cards.js";
import { byId, el, fill, openDialog } from "./dom.js";

const AREAS = ["Left", "Centre", "Right"];
const LIVES_TO_WIN = 3;
const NO_CHOICE = { buttons: () => [], picked: [] };

function pile(title, numbers) {
  const show = () => openDialog(el("h2", {}, title), el("div", { class: "cards" }, numbers.map((each) => card(each))));
  return el("button", { class: "pile", onclick: show, disabled: !numbers.length }, `${title} ${numbers.length}`);
}

function counters(side, seat, isFirst) {
  const stars = "★".repeat(side.success.length).padEnd(LIVES_TO_WIN, "☆");
  return el("div", { class: "counters" },
    el("span", { class: "who" }, el("b", {}, seat.player), " ", seat.deck, isFirst && el("i", {}, " first")),
    el("span", { class: "stars", title: `${side.success.length} Lives won` }, stars),
    el("span", { class: "energy", title: "Active energy" }, `⚡${side.energy}/${side.energy + side.waited_energy}`),
    el("span", { class: "totals" }, hearts(side.hearts), blades(side.blades)),
    el("span", {}, `Hand ${side.hand_size}`),
    el("span", {}, `Deck ${side.deck_size}`),
    pile("Waiting room", side.waiting_room),
    pile("Success", side.success));
}

const strip = (title, items) => items.length > 0 && el("div", { class: "strip" }, el("h3", {}, title), items);

const heartCheck = (live) =>
  el("span", { class: "strip heart-check" },
    el("span", {}, "needed ", hearts(live.need)),
    el("span", {}, "had ", hearts(live.have)),
    live.yell.length > 0 && el("span", { class: "hearts" }, "yell ", live.yell.map(yellHeart)));

/** The last performance stays on the table, since it passes between two decisions. */
function lastLive(log, owner, turn) {
  const index = log.findLastIndex((line) => line.live && line.who === owner);
  const live = log[index]?.live;
  if (!live || live.turn < turn - 1) return null;
  const score = log.slice(index).find((line) => line.who === owner && "score" in line)?.score;
  const verdict = live.cleared ? `cleared${score === undefined ? "" : `, score ${score}`}` : "failed";
  return el("div", { class: `strip last-live ${live.cleared ? "cleared" : "failed"}` },
    el("h3", {}, `Turn ${live.turn}: ${verdict}`), live.lives.map((each) => chip(each.card)), heartCheck(live));
}

/** Copies share their buttons, which go on the first that is not picked. */
function hand(numbers, owner, choice) {
  const picked = [...choice.picked];
  const served = new Set();
  return numbers.map((number) => {
    if (picked.includes(number)) {
      picked.splice(picked.indexOf(number), 1);
      return card(number, {}, [], true);
    }
    const buttons = served.has(number) ? [] : choice.buttons(owner, "hand", number);
    served.add(number);
    return card(number, {}, buttons);
  });
}

function half({ table, seats, log, viewer }, owner, isNear, choice) {
  const side = table.sides[owner];
  const isOpen = viewer === null || viewer === owner;
  // Across the table, a player's left is on the viewer's right.
  const stage = (isNear ? [0, 1, 2] : [2, 1, 0]).map((area) => {
    const member = side.stage[area];
    if (!member) return el("div", { class: "card empty" }, AREAS[area]);
    return card(member.card, member, choice.buttons(owner, area, member.card));
  });
  const unseen = Array.from({ length: side.face_down_size - side.face_down.length }, () =>
    el("span", { class: "chip back" }, "?"));
  const rows = [
    lastLive(log, owner, table.turn),
    strip("Face down", [...side.face_down.map(chip), ...unseen]),
    side.lives.length > 0 && el("div", { class: "cards" }, side.lives.map((live) => card(live.card, live))),
    strip("Yell", side.yell.map((number) => el("span", {}, chip(number), yellHeart(number)))),
    strip("Revealed", side.resolution.map(chip)),
    el("div", { class: "stage" }, stage),
    counters(side, seats[owner], table.leader === owner),
    strip("Known in the deck", side.known_in_deck.map((each) => el("span", {}, `${each.depth}. `, chip(each.card)))),
    isOpen && isNear
      ? el("div", { class: "cards hand" }, hand(side.hand, owner, choice))
      : strip(isOpen ? "Hand" : "Known in hand", side.hand.map(chip)),
  ];
  return el("section", { class: `half ${isNear ? "near" : "far"}` }, isNear ? rows : rows.reverse());
}

function logLine(line, seats) {
  if (line.who === null) return el("li", { class: "turn" }, line.text);
  const [before, after] = line.text.split("{}");
  return el("li", { class: `by-${line.who}` }, el("b", {}, seats[line.who].player), " ", before, line.cards.map(chip), after,
    line.live && heartCheck(line.live));
}

export function resultText({ table, seats }) {
  if (table.winner !== null) return `${seats[table.winner].player} won`;
  return table.result === "drawn" ? "A draw" : "Stopped at the cap on turns";
}

/** `scene` has the `table`, the `seats`, the `log` and the `viewer`, who is null if both hands are open. */
export function drawTable(scene, choice = NO_CHOICE) {
  const { table, seats, log, viewer } = scene;
  const near = viewer ?? 0;
  fill(byId("status"), table.result ? resultText(scene) : [table.turn > 0 && `Turn ${table.turn} · `, table.phase]);
  const slid = document.querySelector(".hand")?.scrollLeft ?? 0;
  fill(byId("table"), half(scene, 1 - near, false, choice), half(scene, near, true, choice));
  document.querySelector(".hand").scrollLeft = slid;
  fill(byId("log"), log.map((line) => logLine(line, seats)).reverse()); // Laid out from the foot, so that the newest stays in view.
}
