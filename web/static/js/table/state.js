// What this page knows of the match, and the commands that change it.

import { post } from "../api.js";
import { closeDialog, confirmed } from "../dialogs.js";
import { t, tn } from "../words.js";

/** `live` is the server's latest word, and `game` the script of the game being played. */
export const now = { live: null, game: null };

const COUNTING = ["adjust", "end-round"]; // the commands that ask before they take an unlikely count
let show;
export const onChange = (listener) => (show = listener);

/** A command's answer and the feed's can arrive in either order. */
function isStale({ version }) {
  const [[run, count], [shownRun, shownCount]] = [version, now.live?.version ?? ""].map((text) => text.split("-"));
  return run === shownRun && Number(count) < Number(shownCount);
}

export async function take(live) {
  const game = live.match && (await import(`/static/${live.match.script}`));
  if (isStale(live)) return;
  // An open dialog is about the table as it was. Only one that names its round outlasts the next deal.
  const [before, after] = [now.live?.match, live.match];
  if (before?.id !== after?.id || (before?.round !== after?.round && !document.querySelector("dialog [data-round]")))
    closeDialog();
  Object.assign(now, { live, game });
  show();
}

/**
 * The match as the player sees it at this moment, with the commands that act on it.
 * Each command says what was `seen`, so that two people who tap the same fix apply it once.
 */
export function openTable() {
  const { match, camera } = now.live;
  const send = async (command, body = {}) => {
    const ask = (more) => post(`/api/match/${match.id}/${command}`, { seen: match.seen, ...body, ...more });
    const live = await ask(COUNTING.includes(command) && { sure: false }).catch(async (refusal) => {
      if (!refusal.unlikely) throw refusal;
      return (await confirmed(refusal.message)) && ask({ sure: true });
    });
    if (!live) return openTable();
    await take(live);
    closeDialog();
    return openTable();
  };
  return {
    match,
    view: match.view,
    players: match.players,
    watched: Boolean(camera?.refereeing && !camera.finished),
    send,
    play: (move) => send("play", { move }),
    adjust: (patch) => send("adjust", { patch }),
  };
}

export const send = (command, body) => openTable().send(command, body);

export const together = (names) =>
  names.length > 1 ? t`${names.slice(0, -1).join(", ")} and ${names[names.length - 1]}` : names[0];

export const wins = (names) => tn("{1} wins", "{1} win", names.length, together(names));

export const winsMatch = (names) => tn("{1} wins the match!", "{1} win the match!", names.length, together(names));

export const winsRound = (tally) =>
  tn("{1} wins round {2}", "{1} win round {2}", tally.winners.length, together(winnersOf(tally)), tally.round);

export const winnersOf = (tally) => tally.winners.map((seat) => tally.players[seat]);
