// The only code that touches the page. A string always becomes a text node, never markup.

const SVG = "http://www.w3.org/2000/svg";
const SVG_TAGS = new Set(["svg", "path"]);
const drawn = new WeakMap();

/** Describes an element, as in h("a.card.wide", { href }, "text"). Absent children are left out. */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const all = [...classes, props.class].filter(Boolean).join(" ");
  return { tag, props: { ...props, class: all || null }, children: present(children) };
}

/** Changes only what differs, so that focus, selection and scrolling outlast a refresh. */
export function draw(parent, ...children) {
  reconcile(parent, present(children));
}

function present(children) {
  return children.flat(Infinity).filter((child) => child != null && child !== false);
}

function reconcile(parent, children) {
  let node = parent.firstChild;
  for (const child of children) {
    if (!(node && fits(node, child))) {
      const made = create(child);
      node ? node.replaceWith(made) : parent.append(made);
      node = made;
    }
    update(node, child);
    node = node.nextSibling;
  }
  while (node) {
    const surplus = node;
    node = node.nextSibling;
    surplus.remove();
  }
}

// With a key, a button that is being pressed never turns into another process's.
function fits(node, child) {
  return child.tag
    ? node.localName === child.tag && drawn.get(node)?.key === child.props.key
    : node.nodeType === Node.TEXT_NODE;
}

function create({ tag }) {
  if (!tag) return document.createTextNode("");
  return SVG_TAGS.has(tag) ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function update(node, child) {
  if (!child.tag) {
    if (node.data !== String(child)) node.data = child;
    return;
  }
  const before = drawn.get(node) ?? {};
  for (const name of Object.keys({ ...before, ...child.props })) {
    if (name !== "key" && before[name] !== child.props[name]) set(node, name, child.props[name]);
  }
  drawn.set(node, child.props);
  reconcile(node, child.children);
}

function set(element, name, value) {
  if (name.startsWith("on")) element[name] = value;
  else if (name === "style") element.style.cssText = value ?? "";
  else if (value == null || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value);
}
