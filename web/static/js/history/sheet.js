// A sheet as it was written, with what each of its rows and columns was taken for.

import { h } from "../dom.js";
import { t, tn } from "../words.js";

const OUT = "out";
const NO_SCORES = [OUT, "note", "total", "subtotal"];
const WORDS = {
  out: t`Left out`,
  player: t`Player`,
  names: t`Names`,
  points: t`Points`,
  date: t`Date`,
  day: t`Day`,
  month: t`Month`,
  year: t`Year`,
  time: t`Time`,
  number: t`Number`,
  round: t`Round`,
  first: t`First round`,
  match: t`Match`,
  game: t`Game`,
  winner: t`Winner`,
  header: t`Headings`,
  note: t`Remark`,
  total: t`Total`,
  subtotal: t`Subtotal`,
  carried: t`Carried over`,
  in: t`Counts`,
  columns: t`A column each`,
  rows: t`A row each`,
  list: t`A list of names and points`,
  either: t`As their numbers say`,
  rounds: t`Rounds`,
  matches: t`Whole matches`,
  running: t`Running totals`,
  highest: t`The highest total`,
  lowest: t`The lowest total`,
  update: t`A correction`,
  new: t`Another match`,
  "day-first": t`The day comes first`,
  "month-first": t`The month comes first`,
};
const SETTINGS = { sheet: t`This sheet`, players: t`Players`, lines: t`Lines`, numbers: t`Numbers`, wins: t`Who wins` };

/** @param {string} option */
export const inWords = (option) => WORDS[option] ?? option;

/** `answer(part, option)` changes a part; with no option, it is taken as the sheet says again. */
export function drawSheet({ name, settings, columns, rows, not_shown: notShown }, { answers, questions }, answer) {
  const asked = new Set(questions.map(({ part }) => part));

  const choice = ({ part, taken, options }, label) =>
    h(
      "select",
      { "aria-label": label, "data-key": part, onchange: ({ target }) => answer(part, target.value) },
      options.map((option) => h("option", { value: option, selected: option === taken }, inWords(option))),
    );

  function toggle({ part, taken, options }, label) {
    const [out, back] = [taken === OUT, answers[part] === OUT ? undefined : options[0]];
    const says = out ? t`Bring back: ${label}` : t`Leave out: ${label}`;
    const attributes = { type: "button", class: "toggle", "aria-label": says, title: says, "data-key": `${part}-out` };
    return h("button", { ...attributes, onclick: () => answer(part, out ? back : OUT) }, out ? "+" : "×");
  }

  const head = (mark, scope, label) =>
    h(
      "th",
      { scope, class: asked.has(mark.part) && "asked" },
      h("div", {}, h("span", {}, mark.label), mark.options.length > 1 && [choice(mark, label), toggle(mark, label)]),
    );

  const cell = (row) => (text, place) => {
    const marks = [row, columns[place]];
    const left = marks.some(({ taken }) => NO_SCORES.includes(taken));
    return h("td", { class: [left && "left-out", marks.some(({ part }) => asked.has(part)) && "asked"] }, text);
  };

  const line = (row) => h("tr", { class: `is-${row.taken}` }, head(row, "row", t`Row ${row.label}`), row.cells.map(cell(row)));
  const setting = (mark) => h("label", { class: "field" }, SETTINGS[mark.label], choice(mark));
  const isLeftOut = settings.some(({ label, taken }) => label === "sheet" && taken === OUT);
  const title = name || t`The sheet`;
  return h(
    "section",
    { class: "stack" },
    h("h3", {}, title),
    !isLeftOut &&
      h(
        "div",
        { class: "grid-frame", tabindex: 0, role: "group", "aria-label": title },
        h(
          "table",
          { class: "grid" },
          h("thead", {}, h("tr", {}, h("td"), columns.map((column) => head(column, "col", t`Column ${column.label}`)))),
          h("tbody", {}, rows.map(line)),
        ),
      ),
    !isLeftOut && notShown > 0 && h("p", { class: "muted" }, tn("{0} row in the middle is not shown.", "{0} rows in the middle are not shown.", notShown)),
    h("div", { class: "grid-settings" }, settings.map(setting)),
  );
}
