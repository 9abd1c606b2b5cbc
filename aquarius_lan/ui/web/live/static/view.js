// A tab for a replay or the standings. It fetches the file itself, because a phone stops the tab
// that opened it.

import { address } from "./address.js";
import { fetchFile } from "./files.js";
import { loadWords, t } from "./words.js";

async function show() {
  const note = /** @type {HTMLElement} */ (document.querySelector("p"));
  try {
    await loadWords();
    note.textContent = t("connecting");
    const src = await fetchFile(address.file ?? "", "text/html;charset=utf-8");
    const frame = Object.assign(document.createElement("iframe"), { src, title: "Aquarius" });
    frame.onload = () => {
      document.title = frame.title = frame.contentDocument?.title ?? frame.title;
      frame.focus();
    };
    note.replaceWith(frame);
  } catch (error) {
    note.textContent = /** @type {Error} */ (error).message;
  }
}

addEventListener("hashchange", () => location.reload());
show();
