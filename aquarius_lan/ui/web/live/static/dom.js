// Screens describe themselves as trees, and `patch` makes the document agree. Nodes that stay are
// kept, and with them the focus, what is being typed, and running animations. A string is always
// text: nothing here parses markup. A tree that is given again, as the same object, costs nothing.

/** @typedef {Record<string, any>} Props */
/** @typedef {{name: string, key: string, classes: string, props: Props, children: (Tree | string)[]}} Tree */
/** @typedef {Tree | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Child */

const SVG = "http://www.w3.org/2000/svg";
const RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]";
const END_OF_RUN = RegExp(`${RIGHT_TO_LEFT}(?!(?:[ '-]|\u200c|\u200d)*${RIGHT_TO_LEFT})`, "g");
/** @type {WeakMap<Node, Tree>} */
const drawn = new WeakMap();
/** @type {Map<string, string[]>} */
const spellings = new Map();

/**
 * @param {string} spelling A tag with its classes, as in `p.note.small`.
 * @param {Props} [props] Attributes, `on…` handlers, and three more: `key` tells siblings apart,
 *   `is` maps classes to whether they apply, and `css` holds custom properties.
 * @param {...Child} children
 * @returns {Tree}
 */
export function h(spelling, props = {}, ...children) {
  let parts = spellings.get(spelling);
  if (!parts) spellings.set(spelling, (parts = spelling.split(".")));
  let classes = parts[1] ?? "";
  for (let at = 2; at < parts.length; at++) classes += ` ${parts[at]}`;
  for (const each in props.is) if (props.is[each]) classes += classes ? ` ${each}` : each;
  const key = props.key ?? props.id ?? parts[1] ?? classes.split(" ")[0];
  return { name: parts[0], key: `${key}`, classes, props, children: flatten(children) };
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
  fill(parent, flatten(children));
}

/**
 * @param {Element} parent
 * @param {(Tree | string)[]} children
 */
function fill(parent, children) {
  let next = parent.firstChild;
  let at = 0;
  for (; next && at < children.length && fits(next, children[at]); next = next.nextSibling)
    show(next, parent, children[at++]);
  if (!next && at === children.length) return;

  /** @type {ChildNode[]} */
  const spare = [];
  for (; next; next = next.nextSibling) spare.push(next);
  const settled = spare.length ? spare[0].previousSibling : parent.lastChild;
  const nodes = children.slice(at).map((child) => {
    const found = spare.findIndex((node) => fits(node, child));
    const node = found < 0 ? create(parent, child) : spare.splice(found, 1)[0];
    show(node, parent, child);
    return node;
  });
  for (const node of spare) node.remove();
  next = settled ? settled.nextSibling : parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @type {(node: Node, parent: Element, child: Tree | string) => void} */
function show(node, parent, child) {
  if (typeof child !== "string") update(/** @type {HTMLElement} */ (node), child);
  else if (node.nodeValue !== child) write(node, parent, child);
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
  const tree = drawn.get(node);
  return tree?.key === child.key && tree.name === child.name;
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
  const before = drawn.get(node);
  if (before === tree) return;
  drawn.set(node, tree);
  const { classes, props } = tree;
  const old = before?.props ?? {};
  if (classes !== (before?.classes ?? "")) node.setAttribute("class", classes);
  for (const name in old) if (!(name in props)) assign(node, name, undefined, old[name]);
  for (const name in props)
    if (props[name] !== old[name]) assign(node, name, props[name], old[name]);
  fill(node, tree.children);
}

/** @type {(node: HTMLElement, name: string, value: any, old: any) => void} */
function assign(node, name, value, old) {
  if (name === "key" || name === "is") return;
  if (name.startsWith("on")) Reflect.set(node, name, value || null);
  else if (name === "style")
    node.style.cssText = value ?? ""; // The attribute is forbidden.
  else if (name === "css") {
    for (const key in old) if (!(value && key in value)) node.style.removeProperty(`--${key}`);
    for (const key in value)
      if (value[key] !== old?.[key]) node.style.setProperty(`--${key}`, value[key] ?? "");
  } else if (
    value === undefined ||
    value === null ||
    (value === false && !name.startsWith("aria-"))
  )
    node.removeAttribute(name);
  else node.setAttribute(name, value);
}

/**
 * Keeps a tree for as long as its arguments are the same objects. It must depend on nothing else.
 * @template {unknown[]} Given
 * @param {(...given: Given) => Tree} make
 * @returns {(...given: Given) => Tree}
 */
export function kept(make) {
  /** @type {{given: Given, tree: Tree} | undefined} */
  let last;
  return (...given) => {
    if (!last || given.some((each, at) => each !== last?.given[at]))
      last = { given, tree: make(...given) };
    return last.tree;
  };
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
      try {
        for (const each of measuring) each(); // Also those that they add.
      } finally {
        measuring.clear();
      }
    });
  measuring.delete(job); // It goes last, even if it has already run for this frame.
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
