// One tap is one act. The first half of a double tap changes the screen, and the second would land
// on whatever has come under the finger. So that spot is covered for a moment after every tap.

const COVERED_MS = 450;

addEventListener(
  "click",
  ({ detail, target, clientX, clientY }) => {
    // A key's click has no `detail`, and a double click in a field selects a word.
    if (!detail || !(target instanceof Element) || target.matches("input, .tapped")) return;
    const cover = Object.assign(document.createElement("div"), { className: "tapped" });
    Object.assign(cover.style, { left: `${clientX}px`, top: `${clientY}px` });
    cover.onmousedown = () => false; // The focus stays where the first tap put it.
    document.body.append(cover);
    setTimeout(() => cover.remove(), COVERED_MS);
  },
  true,
);

// A key that is held would likewise press each button that the focus comes to.
addEventListener(
  "keydown",
  (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
  true,
);
