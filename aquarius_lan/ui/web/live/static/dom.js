// Screens describe themselves as trees, and `patch` makes the document agree. Nodes that stay are
// kept, and with them the focus, what is being typed, and running animations. A string is always
// text: nothing here parses markup.

/** @typedef {Record<string, any>} Props */
/** @typedef {{name: string, identity: string, props: Props, children: (Tree | string)[]}} Tree */
/** @typedef {Tree | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Child */

export const SVG = "http://www.w3.org/2000/svg";
const RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]";
const END_OF_RUN = RegExp(`${RIGHT_TO_LEFT}(?!(?:[ '-]|\u200c|\u200d)*${RIGHT_TO_LEFT})`, "g");
/** @type {WeakMap<Node, Tree>} */
const drawn = new WeakMap();

/**
 * @param {string} spelling A tag with its classes, as in `p.note.small`.
 * @param {Props} [props] Attributes, `on…` handlers, and three more: `key` tells siblings apart,
 *   `is` maps classes to whether they apply, and `css` holds custom properties.
 * @param {...Child} children
 * @returns {Tree}
 */
export function h(spelling, { is = {}, ...props } = {}, ...children) {
  const [name, ...classes] = spelling.split(".");
  classes.push(...Object.keys(is).filter((each) => is[each]));
  if (classes.length) props.class = classes.join(" ");
  const identity = `${name} ${props.key ?? props.id ?? classes[0]}`;
  return { name, identity, props, children: flatten(children) };
}

/**
 * @param {Child[]} children
 * @param {(Tree | string)[]} [flat]
 */
function flatten(children, flat = []) {
  for (const child of children) {
    if (Array.isArray(child)) flatten(child, flat);
    else if (child || child === 0) flat.push(typeof child === "object" ? child : `${child}`);
  }
  return flat;
}

/**
 * @param {Element} parent
 * @param {...Child} children
 */
export function patch(parent, ...children) {
  const spare = [...parent.childNodes];
  const nodes = flatten(children).map((child) => {
    const at = spare.findIndex((node) => fits(node, child));
    const node = at < 0 ? create(parent, child) : spare.splice(at, 1)[0];
    if (typeof child !== "string") update(/** @type {HTMLElement} */ (node), child);
    else write(node, parent, child);
    return node;
  });
  for (const node of spare) node.remove();
  nodes.forEach((node, at) => {
    if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
  });
}

/**
 * Unless the parent has a direction of its own, a left-to-right mark follows each stretch of Hebrew
 * or Arabic, which would otherwise draw the numbers and names after it into its own direction.
 * @param {Node} node
 * @param {Element} parent
 * @param {string} text
 */
function write(node, parent, text) {
  const own = parent.localName === "bdi" || parent.hasAttribute("dir");
  const shown = own ? text : text.replace(END_OF_RUN, "$&\u200e");
  if (node.nodeValue !== shown) node.nodeValue = shown;
}

/**
 * @param {Node} node
 * @param {Tree | string} child
 */
function fits(node, child) {
  if (typeof child === "string") return node instanceof Text;
  return drawn.get(node)?.identity === child.identity;
}

/**
 * @param {Element} parent
 * @param {Tree | string} child
 */
function create(parent, child) {
  if (typeof child === "string") return new Text();
  const svg = child.name === "svg" || parent.namespaceURI === SVG;
  return svg ? document.createElementNS(SVG, child.name) : document.createElement(child.name);
}

/**
 * @param {HTMLElement} node
 * @param {Tree} tree
 */
function update(node, tree) {
  const old = drawn.get(node)?.props ?? {};
  drawn.set(node, tree);
  for (const name of Object.keys({ ...old, ...tree.props })) {
    const value = tree.props[name];
    if (name === "key" || value === old[name]) continue;
    if (name.startsWith("on")) Reflect.set(node, name, value || null);
    else if (name === "css") {
      for (const key in { ...old.css, ...value })
        if (value?.[key] !== old.css?.[key]) node.style.setProperty(`--${key}`, value?.[key] ?? "");
    } else if (
      value === undefined ||
      value === null ||
      (value === false && !name.startsWith("aria-"))
    ) {
      node.removeAttribute(name);
    } else node.setAttribute(name, value);
  }
  patch(node, tree.children);
}

/** @type {Set<() => void>} */
const measuring = new Set();

/**
 * For whatever asks where things are, which makes the browser lay the page out. However many
 * changes come within one frame, it then does that once.
 * @param {() => void} job
 */
export function beforeFrame(job) {
  if (!measuring.size)
    requestAnimationFrame(() => {
      const jobs = [...measuring];
      measuring.clear();
      for (const each of jobs) each();
    });
  measuring.add(job);
}

/** @param {string} selector */
export function find(selector) {
  return /** @type {HTMLElement | null} */ (document.querySelector(selector));
}

/** @param {string} selector */
export function findAll(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/** For a screen reader. @param {string[]} sentences */
export function announce(sentences) {
  const region = find("#announcer");
  for (const text of sentences)
    region?.append(Object.assign(document.createElement("p"), { textContent: text }));
  while (region && region.children.length > 10) region.firstChild?.remove();
}
