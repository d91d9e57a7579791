// The commands that change the match.

import { post } from "../api.js";
import { closeDialog, confirmed } from "../dialogs.js";
import { isWatched } from "../scoreboard/calls.js";
import { now, take } from "../scoreboard/screen.js";

const COUNTING = ["adjust", "end-round"]; // the commands that ask before they take an unlikely count

/**
 * The match as the player sees it at this moment, with the commands that act on it.
 * Each command says what was `seen`, so that two people who tap the same fix apply it once.
 */
export function openTable() {
  const { match } = now.live;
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
    watched: isWatched(now.live),
    send,
    play: (move) => send("play", { move }),
    adjust: (patch) => send("adjust", { patch }),
  };
}

export const send = (command, body) => openTable().send(command, body);
