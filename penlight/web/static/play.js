// Playing: the question, its answers, hints and odds.

import { ask } from "./api.js";
import { card, chip, reading } from "./cards.js";
import { byId, capitalised, el, fill, openDialog, percent } from "./dom.js";
import { showReplay } from "./replay.js";
import { drawTable, resultText } from "./table.js";

const PERSON = 0;
const FAIRNESS = "The opponent knows your deck list, but not your hand, your face-down cards or the order of either deck.";
let lastWish = { deck: 0, opponent_deck: 1, strength: 0 };

async function send(path, body) {
  const view = await ask(path, body);
  if (view) showPlay(view);
}

function menu(view) {
  const choices = { deck: view.decks, opponent_deck: view.decks, strength: view.strengths };
  const titles = { deck: "Your deck", opponent_deck: "The opponent's deck", strength: "Opponent" };
  const fields = Object.entries(choices).map(([name, texts]) =>
    el("label", {}, titles[name],
      el("select", { name }, texts.map((text, value) => el("option", { value, selected: value === lastWish[name] }, text)))));
  const onsubmit = (event) => {
    event.preventDefault();
    lastWish = Object.fromEntries([...new FormData(event.target)].map(([name, value]) => [name, Number(value)]));
    byId("dialog").close();
    send("new", lastWish);
  };
  return el("form", { class: "menu", onsubmit }, el("h2", {}, "New game"), fields, el("p", { class: "faint" }, FAIRNESS),
    el("button", { class: "primary", id: "deal" }, "Deal"));
}

function optionButton(view, index, text) {
  const option = view.decision.options[index];
  const onclick = () => send("choose", { serial: view.serial, option: index });
  return el("button", { class: "option", "data-option": !text && index, title: option.text, "aria-label": option.text, onclick }, text ?? option.label);
}

/** Each way to play a member is a row, with a column for each area. */
function cardButtons(view, concerns) {
  const own = [...(view.decision?.options ?? []).entries()].filter(([, option]) => concerns(option));
  const ways = [...new Set(own.map(([, option]) => option.way).filter(Boolean))].sort();
  const cell = (way, area) => {
    const found = own.find(([, option]) => option.way === way && option.area === area);
    return found ? optionButton(view, found[0]) : el("span");
  };
  return [
    ...ways.map((way) => el("div", { class: "way" }, el("small", {}, way), [0, 1, 2].map((area) => cell(way, area)))),
    ...own.filter(([, option]) => !option.way).map(([index]) => optionButton(view, index)),
  ];
}

/** Show the answer to a request under the question, unless the game has moved on meanwhile. */
function helper(view, path, title, draw) {
  const onclick = async () => {
    const answer = await ask(path);
    if (answer?.serial === view.serial) fill(byId("help"), draw(answer[path], view));
    else if (answer) send("view");
  };
  return el("button", { id: path, onclick }, title);
}

function drawHints(hints, view) {
  const row = ({ option, text, chance, then }) =>
    el("li", {}, optionButton(view, option, [el("b", {}, percent(chance)), " ", capitalised(text),
      then.length > 0 && el("span", { class: "faint" }, `, then ${then.join("; ")}`)]));
  return [el("h3", {}, "The champion's estimate of your chance to win"), el("ul", {}, hints.map(row))];
}

function drawOdds(odds) {
  if (!odds.length) return el("p", { class: "faint" }, "You have no Live still to be yelled for.");
  const leftOut = [...new Set(odds.flatMap((each) => each.left_out))];
  return [
    el("h3", {}, `The chance to clear, as things stand, with a yell of ${odds[0].yell}`),
    el("ul", {}, odds.map((each) => el("li", {}, el("b", {}, percent(each.chance, 1)), " ", each.lives.map(chip)))),
    odds.some((each) => each.yell > each.deck) &&
      el("p", { class: "faint" }, "The deck will run out. Cards that you have yet to set and draw would change these a little."),
    leftOut.length > 0 && el("p", { class: "faint" }, "Left out: the triggered abilities of ", leftOut.map(chip)),
  ];
}

function question(view, buttons) {
  const { source, picked, options, can_undo: canUndo } = view.decision;
  const elsewhere = new Map(options.filter((each) => each.place === "elsewhere").map((each) => [`${each.owner} ${each.card}`, each]));
  const offered = [...elsewhere.values()].map(({ owner, card: number }) =>
    el("div", {}, owner !== PERSON && el("small", {}, "The opponent's"), card(number, {}, buttons(owner, "elsewhere", number))));
  return [
    el("h2", { "data-prompt": view.decision.prompt }, source && [chip(source), " "], view.decision.question),
    source && reading(source),
    picked.length > 0 && el("p", {}, "So far: ", picked.map(chip)),
    offered.length > 0 && el("div", { class: "cards" }, offered),
    el("div", { class: "buttons" },
      options.map((each, index) => !each.card && optionButton(view, index)),
      canUndo && el("button", { id: "undo", onclick: () => send("undo", { serial: view.serial }) }, "Undo"),
      el("span", { class: "helpers" }, helper(view, "hints", "Hint", drawHints), helper(view, "odds", "Live odds", drawOdds))),
    el("div", { id: "help" }),
  ];
}

function ending(view) {
  const review = async () => {
    const replay = await ask("review");
    if (replay) showReplay(replay);
  };
  return [
    el("h2", { id: "result" }, resultText(view)),
    el("button", { class: "primary", id: "review", onclick: review }, "Review the game"),
    view.saved && el("p", { class: "faint" }, "With both hands open: ", el("code", {}, `penlight replay "${view.saved}"`)),
  ];
}

export function showPlay(view) {
  document.body.dataset.serial = view.serial;
  document.onkeydown = null;
  byId("fairness").textContent = view.table ? FAIRNESS : "";
  byId("new-game").hidden = !view.table;
  byId("new-game").onclick = () => openDialog(menu(view));
  document.body.classList.toggle("starting", !view.table);
  if (!view.table) return fill(byId("table"), menu(view));
  const options = view.decision?.options ?? [];
  const buttons = (owner, place, number) =>
    cardButtons(view, (each) => each.owner === owner && each.place === place && each.card === number);
  const isFromHand = options.every((each) => !each.card || each.place === "hand");
  drawTable({ ...view, viewer: PERSON }, { buttons, picked: (isFromHand && view.decision?.picked) || [] });
  fill(byId("panel"), view.decision ? question(view, buttons) : ending(view));
}
