// Cards, drawn from their data.

import { el, openDialog } from "./dom.js";

const COLOURS = ["colourless", "pink", "red", "yellow", "green", "blue", "purple", "all"];
const INITIALS = ["any", "Pk", "R", "Y", "G", "B", "Pu", "ALL"];
const faces = new Map();

export function learnFaces(more) {
  for (const [number, face] of Object.entries(more)) faces.set(number, face);
}

function heart(colour, count, title = `${count} ${COLOURS[colour]}`) {
  return el("span", { class: `heart ${COLOURS[colour]}`, title }, `♥${count}`, el("small", {}, INITIALS[colour]));
}

/** Coloured hearts come first. */
export function hearts(counts) {
  const order = [1, 2, 3, 4, 5, 6, 7, 0].filter((colour) => counts[colour]);
  return el("span", { class: "hearts" }, order.map((colour) => heart(colour, counts[colour])));
}

export const blades = (count) => el("span", { class: "blades", title: `${count} blades` }, `✦${count}`);

function yellIcons(face) {
  const icons = [
    face.blade_heart > 0 && heart(face.blade_heart, "", `blade heart: ${COLOURS[face.blade_heart]}`),
    face.draw_icons > 0 && "draw",
    face.score_icons > 0 && "+1",
  ].filter(Boolean);
  return icons.length > 0 && el("span", { class: "yell-icons", title: "What it gives in a yell" }, "yell ", icons);
}

/** `now` has the numbers under all effects, for a card in play. */
function summary(face, now) {
  const shown = { ...face, ...now };
  const isLive = face.kind === "live";
  const notes = [
    now.waited && "waited",
    now.entered && "new",
    now.energy_under > 0 && `⚡${now.energy_under} under`,
    now.under?.length > 0 && `${now.under.length} under`,
  ].filter(Boolean);
  return [
    el("span", { class: "top" },
      el("span", { class: "badge", title: isLive ? "Score" : "Cost" }, isLive ? `♪${shown.score}` : shown.cost),
      el("span", { class: "name", lang: "ja" }, face.name)),
    el("span", { class: "stats" }, hearts(shown.hearts), !isLive && blades(shown.blades)),
    el("span", { class: "reading" }, face.english.join(" ")),
    el("span", { class: "foot" }, el("span", { class: "notes" }, notes.join(", ")), yellIcons(face)),
  ];
}

export function reading(number) {
  const { english } = faces.get(number);
  return el("ol", { class: "english" }, english.map((ability) => el("li", {}, ability)));
}

function showDetails(number, now = {}) {
  const face = faces.get(number);
  const icon = ({ text, icon }) => {
    const colour = COLOURS.indexOf(icon);
    return colour >= 0 ? heart(colour, "", icon) : el("span", { class: icon && "icon" }, text);
  };
  openDialog(
    el("div", { class: `details ${face.kind}` }, summary(face, now)),
    el("p", { class: "faint" }, [number, face.kind, ...face.groups, ...face.units].join(" · ")),
    el("p", { class: "japanese", lang: "ja" }, face.text.map(icon)),
    reading(number),
    now.under?.length > 0 && el("p", {}, "Under it: ", now.under.map(chip)),
  );
}

/** A click on the card shows its text. `buttons` go under it. */
export function card(number, now = {}, buttons = [], isPicked = false) {
  const face = faces.get(number);
  const marks = [face.kind, now.waited && "waited", buttons.length > 0 && "offered", isPicked && "picked"];
  return el("div", { class: ["card", ...marks.filter(Boolean)].join(" ") },
    el("button", { class: "face", onclick: () => showDetails(number, now) }, summary(face, now)),
    buttons.length > 0 && el("div", { class: "options" }, buttons));
}

export function chip(number) {
  const face = faces.get(number);
  const cost = face.kind === "live" ? `♪${face.score}` : face.cost;
  return el("button", { class: `chip ${face.kind}`, title: number, onclick: () => showDetails(number) },
    el("small", {}, cost), " ", el("span", { lang: "ja" }, face.name));
}

export const yellHeart = (number) => {
  const colour = faces.get(number).blade_heart;
  return colour ? heart(colour, "", COLOURS[colour]) : el("span", { class: "heart blank", title: "no heart" }, "–");
};
