// Records, replays and standings come sealed, each by a channel of its own.

import { Channel, fromBase64 } from "./channel.js";
import { t, words } from "./words.js";

/**
 * Gives an address for the file within this browser. An error's message is for the player.
 * @param {string} file
 * @param {string} type
 * @returns {Promise<string>}
 */
export function fetchFile(file, type) {
  return new Promise((resolve, reject) => {
    const channel = new Channel();
    /** @type {BlobPart[]} */
    const parts = [];
    channel.onclose = (wrongLink) => reject(new Error(wrongLink ? t("wrong_link") : t("offline")));
    channel.onmessage = (message) => {
      if (message.type === "bye") reject(new Error(message.message));
      else parts.push(fromBase64(message.data));
      if (message.last) resolve(URL.createObjectURL(new Blob(parts, { type })));
    };
    channel.send({ do: "hello", file, language: words.language });
  });
}
