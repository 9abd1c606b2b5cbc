// The modules of a game are nearly half of the page. Joining does not wait for them.

import { address } from "./address.js";
import { find } from "./dom.js";

const RETRY_MS = 2000;

/** @type {typeof import("./play.js") | undefined} Once it has come. */
export let play;
/** @type {typeof import("./television.js") | undefined} */
export let television;
let asked = false;

export async function fetchPlay() {
  if (asked) return;
  asked = true;
  document.head.append(/** @type {HTMLTemplateElement} */ (find("#later")).content);
  try {
    if (address.screen) television = await import("./television.js");
    play = await import("./play.js");
  } catch {
    reloadWhenReachable();
    return;
  }
  play.takeNews({});
}

/** The review and the list of games come only when somebody asks. @param {"openReview" | "openGames"} what */
export function lookBack(what) {
  import("./review.js").then((module) => module[what](), reloadWhenReachable);
}

/** A browser never asks again for a module that has failed. A reload leads to the same seat. */
function reloadWhenReachable() {
  setTimeout(async () => {
    const answer = await fetch("play.js").catch(() => null);
    if (answer?.ok) location.reload();
    else reloadWhenReachable();
  }, RETRY_MS);
}
