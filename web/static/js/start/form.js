// Starting a match, or changing who sits where in the one that is under way.

import { get, post } from "../api.js";
import { $, button, fill, h, icon, toast } from "../dom.js";
import { t } from "../words.js";
import { drawEarlier } from "./earlier.js";
import { hasNoTarget, lengthOf } from "./lengths.js";

const LONGEST_NAME = 60;
const COLOURS = 8;
const reseating = "reseating" in $("#match").dataset;
const colours = JSON.parse($("#match").dataset.colours);

let setup; // what the server offers: the games, the saved players and the house rules
let scripts; // by game
let earlier; // the match that the form starts as
let game;
let seats;
let chosen;

const choices = () => game.choices[seats.length] ?? {};
const called = (seat) => seat.name.trim() || t`Player ${seats.indexOf(seat) + 1}`;

/** A table's first match is the rule sheet's basic game, which is one round. */
const usualRules = ({ name, lengths }) => ({
  ...(setup.house_rules[name] ?? (name === earlier?.game ? earlier.setup.rules : lengths[0].rules)),
});

/** `onStarted` is given the live state, once a match is on the table. */
export async function offerMatch(onStarted) {
  const [offered, { match, simulated }] = await Promise.all([get("/api/setup"), get("/api/live")]);
  if (reseating && !match) return location.replace("/new");
  setup = offered;
  scripts = Object.fromEntries(
    await Promise.all(setup.games.map(async ({ name, view }) => [name, await import(`/static/${view}`)])),
  );
  // The form starts as the last match was set up: most nights have the same players and rules.
  earlier = reseating ? { game: match.game, players: match.next_players, setup: match.next_setup } : setup.last;
  game = setup.games.find(({ name }) => name === earlier?.game) ?? setup.games[0];
  const sizes = [earlier?.setup.stock].flat();
  seats = (earlier?.players ?? ["", ""]).map((name, seat) => ({ name, stock: sizes[seat] ?? sizes[0] }));
  const usualSize = ["default", "short"].find((size) => sizes.every((one) => !one || one === choices().stock[size]));
  chosen = {
    opener: (reseating && seats[earlier.setup.first]) || null,
    teams: Boolean(earlier?.setup.teams),
    stock: usualSize ?? "each",
    rules: reseating ? earlier.setup.rules : usualRules(game),
  };
  $("#match").onsubmit = (event) => {
    event.preventDefault();
    $("#match").inert = true; // against a second tap while the first is on its way
    return send(match)
      .finally(() => ($("#match").inert = false))
      .then(onStarted);
  };
  fill($("#games"), setup.games.map(drawGame));
  fill($("#earlier"), !reseating && !simulated && drawEarlier(setup, onStarted));
  $("#match").hidden = false;
  show();
}

function changed(change) {
  return (event) => {
    change(event.target);
    show();
  };
}

function number(label, holder, key, attributes) {
  const input = h("input", { type: "number", inputmode: "numeric", value: holder[key], ...attributes });
  input.oninput = () => (holder[key] = input.value === "" ? null : input.valueAsNumber);
  return h("label", { class: "check spread" }, label, input);
}

const select = (label, key, options, isChosen, choose) =>
  h(
    "label",
    { class: "field" },
    label,
    h(
      "select",
      { "data-key": key, onchange: changed((list) => choose(options[list.selectedIndex][0])) },
      options.map(([value, words]) => h("option", { selected: value === isChosen }, words)),
    ),
  );

function check(label, holder, key) {
  const onchange = changed((box) => (holder[key] = box.checked));
  return h(
    "label",
    { class: "check" },
    h("input", { type: "checkbox", checked: holder[key], "data-key": key, onchange }),
    label,
  );
}

function drawSeat(seat, index) {
  const tool = (name, words, disabled, act) =>
    button(icon(name), changed(act), {
      class: "quiet",
      disabled,
      "aria-label": words,
      "data-key": `${name}${index}`,
    });
  const rename = ({ target }) => {
    seat.name = target.value;
    showOptions();
  };
  const input = {
    "aria-label": t`Player ${index + 1}`,
    placeholder: t`Name`,
    required: true,
    maxlength: LONGEST_NAME,
    autocomplete: "off",
  };
  return h(
    "li",
    { class: `colour-${colours[seat.name] ?? (setup.players.length + index) % COLOURS}` },
    h("span", { class: "avatar", "aria-hidden": true }, index + 1),
    h("input", { ...input, value: seat.name, "data-key": `name${index}`, oninput: rename }),
    tool("up", t`Move up player ${index + 1}`, index === 0, () =>
      seats.splice(index - 1, 0, ...seats.splice(index, 1)),
    ),
    tool("close", t`Remove player ${index + 1}`, seats.length <= game.seats[0], () => seats.splice(index, 1)),
  );
}

function drawAdding() {
  const blank = seats.find((seat) => !seat.name.trim());
  const room = seats.length < Math.max(...game.seats);
  const seated = seats.map((seat) => seat.name.trim().toLowerCase());
  const offer = (name) => {
    const sit = () => (blank ? (blank.name = name) : seats.push({ name }));
    return button(name, changed(sit), { class: `saved colour-${colours[name]}`, "aria-label": t`Seat ${name}` });
  };
  const add = () => {
    seats.push({ name: "" });
    show();
    $("#seating li:last-child input").focus();
  };
  return [
    room && button([icon("plus"), t`Add a player`], add),
    (room || blank) && setup.players.filter((name) => !seated.includes(name.toLowerCase())).map(offer),
    seats.length > Math.max(...game.seats) &&
      h("p", { class: "problem" }, t`${game.title} is for ${Math.max(...game.seats)} players at most.`),
  ];
}

function showOptions() {
  const { stock, teams } = choices();
  const openers = [
    ...(reseating ? [[null, t`Whoever is next by the rules`]] : []),
    ...seats.map((seat) => [seat, called(seat)]),
  ];
  const stocks = stock && [
    ["default", t`${stock.default} cards, as usual`],
    ["short", t`${stock.short} cards, for a short game`],
    ["each", t`A size for each player`],
  ];
  const ownStock = (seat) => {
    seat.stock ??= stock.default;
    return number(t`${called(seat)}’s stock`, seat, "stock", {
      min: 1,
      max: chosen.rules.big_stocks ? stock.big : stock.most,
      required: true,
    });
  };
  const partners = teams?.map(([one, other]) => t`${called(seats[one])} with ${called(seats[other])}`).join(", ");
  fill($("#adding"), drawAdding());
  fill(
    $("#options"),
    select(t`Who opens`, "opener", openers, chosen.opener, (seat) => (chosen.opener = seat)),
    stock && select(t`Each stock has`, "stock", stocks, chosen.stock, (size) => (chosen.stock = size)),
    stock && chosen.stock === "each" && seats.map(ownStock),
    teams && check(t`Play in teams: ${partners}`, chosen, "teams"),
  );
  if (reseating) return;
  const about = t`${scripts[game.name].counted}. Under “Who opens”, choose whose turn it is.`;
  fill(
    $("#counts"),
    h("p", { class: "muted" }, about),
    seats.map((seat) => number(t`Left for ${called(seat)}`, seat, "left", { min: 1 })),
  );
  fill(
    $("#carried"),
    seats.map((seat) => number(t`Points for ${called(seat)}`, seat, "total", { min: 0 })),
  );
}

function drawSwitch({ name, label, least, most, default: usual, needs }) {
  chosen.rules[name] ??= usual;
  if (needs && !(chosen.rules[needs] ?? (chosen[needs] && choices()[needs]))) return null; // it would change nothing
  if (name === "target" && hasNoTarget(game, chosen.rules)) return null;
  return typeof usual === "boolean"
    ? check(label, chosen.rules, name)
    : number(label, chosen.rules, name, { min: least, max: most, onchange: showLengths });
}

function showLengths() {
  const current = lengthOf(game, chosen.rules);
  const choice = ({ name, label, rules }) => {
    const onchange = changed(() => Object.assign(chosen.rules, rules));
    return h(
      "label",
      { class: "choice" },
      h("input", { type: "radio", name: "length", checked: name === current.name, "data-key": name, onchange }),
      label,
    );
  };
  fill($("#lengths"), [...new Set([...game.lengths, current])].map(choice));
}

function drawGame(offered) {
  const { blurb, teachingRow } = scripts[offered.name];
  const choose = () => ([game, chosen.rules] = [offered, usualRules(offered)]);
  return h(
    "label",
    { class: "choice game" },
    h("input", { type: "radio", name: "game", checked: offered === game, onchange: changed(choose) }),
    h("span", {}, h("h2", {}, offered.title), h("small", {}, blurb)),
    h("div", { "aria-hidden": true }, teachingRow()[6]),
  );
}

function show() {
  fill($("#seating"), seats.map(drawSeat));
  showOptions();
  const keep = async () => {
    Object.assign(
      setup.house_rules,
      (await post("/api/house-rules", { game: game.name, rules: givenRules() })).house_rules,
    );
    toast(t`New matches will start with these rules.`);
  };
  const standard = changed(() => (chosen.rules = { ...lengthOf(game, chosen.rules).rules }));
  fill(
    $("#switches"),
    game.switches.map(drawSwitch),
    h("div", { class: "row" }, button(t`Keep as our house rules`, keep), button(t`Standard rules`, standard)),
  );
  showLengths();
}

const givenRules = () => Object.fromEntries(Object.entries(chosen.rules).filter(([, value]) => value !== null));

function send(match) {
  const { stock, teams } = choices();
  const table = {
    players: seats.map((seat) => seat.name),
    first: seats.includes(chosen.opener) ? seats.indexOf(chosen.opener) : null,
    stock: stock && (chosen.stock === "each" ? seats.map((seat) => seat.stock) : stock[chosen.stock]),
    teams: teams && chosen.teams,
    rules: givenRules(),
  };
  if (reseating) return post(`/api/match/${match.id}/seat`, { ...table, seen: match.seen });
  const left = seats.some((seat) => seat.left) ? seats.map((seat) => seat.left ?? null) : null;
  const totals = seats.some((seat) => seat.total) ? seats.map((seat) => seat.total ?? 0) : null;
  return post("/api/match", { ...table, game: game.name, left, totals });
}
