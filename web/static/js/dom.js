// Pages are described as plain objects and patched into place, so focus, scrolling and a half-typed word survive a
// push. Text only ever becomes text nodes.

const SVG = "http://www.w3.org/2000/svg";
/** Set on the element, since the attribute is only where a control starts. */
const LIVE = new Set(["value", "checked"]);
/** @type {WeakMap<Node, VNode>} */
const drawn = new WeakMap();

/**
 * @param {string} selector A tag and its classes, such as `button.primary`.
 * @param {Props | null} [props] Attributes, `on…` listeners, a `key`, `style` as an object, and `drawn(element)`.
 * @param {Content[]} children
 * @returns {VNode}
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, ...[props?.class].flat()].filter(Boolean).join(" ");
  return { tag: tag || "div", props: { ...props, class: names || null }, children: flatten(children) };
}

/** @param {Content} content @returns {(VNode | string)[]} */
function flatten(content) {
  if (Array.isArray(content)) return content.flatMap(flatten);
  if (content === null || content === undefined || content === false || content === "") return [];
  return [typeof content === "number" ? String(content) : content];
}

/** @param {Element} element @param {Props} old @param {Props} props */
function setProps(element, old, props) {
  const live = /** @type {HTMLElement & Props} */ (element);
  for (const name of Object.keys({ ...old, ...props })) {
    const value = props[name];
    if (name.startsWith("on")) {
      // A listener that happened to return false would cancel its event, such as a click on a link inside it.
      live[name] = value ? (/** @type {Event} */ event) => void value(event) : null;
    } else if (LIVE.has(name)) {
      if (live[name] !== value) live[name] = value ?? null;
    } else if (name === "style") {
      for (const key of Object.keys({ ...old.style, ...value })) live.style.setProperty(key, value?.[key] ?? null);
    } else if (name !== "key" && name !== "drawn" && value !== old[name]) {
      const isAria = name.startsWith("aria-");
      if (value === null || value === undefined || (value === false && !isAria)) element.removeAttribute(name);
      else element.setAttribute(name, value === true && !isAria ? "" : value);
    }
  }
}

/** @param {VNode | string | undefined} node */
const identity = (node) => (typeof node === "object" ? `${node.tag} ${node.props.key ?? ""}` : "text");

/** Makes `parent` hold `content`, keeping the nodes that it can. @param {Element} parent @param {Content} content */
export function patch(parent, content) {
  /** @type {Map<string, Node[]>} */
  const spare = new Map();
  for (const node of [...parent.childNodes].reverse()) {
    const id = identity(drawn.get(node));
    spare
      .set(id, spare.get(id) ?? [])
      .get(id)
      ?.push(node);
  }
  const wanted = flatten(content).map((child) => ({ child, kept: spare.get(identity(child))?.pop() }));
  // Leftovers go first, since moving a node to get past them would take its focus away.
  for (const node of [...spare.values()].flat()) parent.removeChild(node);
  let next = parent.firstChild;
  for (const { child, kept } of wanted) {
    const node = kept ?? create(parent, child);
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
    if (typeof child === "string") {
      if (node.nodeValue !== child) node.nodeValue = child;
    } else if (node instanceof Element) {
      patch(node, child.children);
      setProps(node, drawn.get(node)?.props ?? {}, child.props);
      drawn.set(node, child);
      // It may measure the page, which is whole only once the patch is.
      if (child.props.drawn) queueMicrotask(() => child.props.drawn(node));
    }
  }
}

/** @param {Element} parent @param {VNode | string} child @returns {Node} */
function create(parent, child) {
  if (typeof child === "string") return document.createTextNode("");
  const isSvg = child.tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

/** What has been typed or picked in the control that an event came from. @param {Event} event */
export const typed = (event) => /** @type {HTMLInputElement} */ (event.target).value;
