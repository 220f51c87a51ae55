// Draws the Scene of drawing.py. Stored text reaches the page only as textContent, or as a plain label on the canvas.
"use strict";

const byId = (id) => document.getElementById(id);
const scene = JSON.parse(byId("scene").textContent);
const PALETTE = ["#4c8fe0", "#f2913d", "#45b36b", "#e5646a", "#a47be0", "#2fb5c0", "#d9b226", "#e07bb9", "#b08563", "#8fb83a"];
const FACE = "system-ui, sans-serif";

function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

// A type has one colour in all drawings, if the palette has enough for the database. A lone type of edge needs none.
const colours = new Map();
const edgeTypes = scene.legend.filter(([, kind]) => kind === "arrow").length;
const known = scene.types.length <= PALETTE.length && scene.legend.every(([name]) => scene.types.includes(name));
for (const [name, kind] of scene.legend) {
  const at = known ? scene.types.indexOf(name) : colours.size;
  if (kind === "node" || edgeTypes > 1) colours.set(name, PALETTE[at] ?? `hsl(${Math.round(at * 137.5) % 360}, 55%, 62%)`);
}

// Arrows between the same two nodes fan out to both sides, and a node's loops go around it.
function bends() {
  const bundles = new Map(), shapes = [];
  scene.arrows.forEach(({ ends }, at) => {
    const key = JSON.stringify([...ends].sort());
    (bundles.get(key) ?? bundles.set(key, []).get(key)).push(at);
  });
  for (const bundle of bundles.values()) {
    bundle.forEach((at, place) => {
      const [from, to] = scene.arrows[at].ends;
      const bend = (place - (bundle.length - 1) / 2) * Math.min(0.26, 1.2 / bundle.length);
      const type = bend > 0 === from < to ? "curvedCW" : "curvedCCW";
      const loop = { size: 24 + 14 * Math.floor(place / 2), angle: (place % 2 ? 0.85 : 0.15) * Math.PI, renderBehindTheNode: false };
      shapes[at] = from === to ? { selfReference: loop } : { smooth: bend !== 0 && { enabled: true, type, roundness: Math.abs(bend) } };
    });
  }
  return shapes;
}

function themed() {
  const style = getComputedStyle(document.documentElement);
  const [paper, ink, faint, line] = ["paper", "ink", "faint", "line"].map((name) => style.getPropertyValue(`--${name}`).trim());
  const shapes = bends();
  const nodes = scene.nodes.map((mark, at) => {
    const fill = colours.get(mark.type), lit = { background: fill, border: ink };
    return {
      id: at,
      label: mark.caption,
      color: { background: fill, border: scene.boxes ? fill : paper, hover: lit, highlight: lit },
      font: scene.boxes ? { color: "#11151a", size: 15 } : { color: ink, strokeColor: paper, strokeWidth: 3 },
      shapeProperties: { borderRadius: mark.style === "document" ? 0 : 16 },
    };
  });
  const places = new Map(scene.nodes.map((mark, at) => [mark.id, at]));
  const edges = scene.arrows.map((mark, at) => ({
    id: at,
    from: places.get(mark.ends[0]),
    to: places.get(mark.ends[1]),
    label: mark.caption,
    dashes: mark.style === "inherits",
    color: { color: colours.get(mark.type) ?? line, hover: ink, highlight: ink },
    font: { color: scene.boxes ? ink : faint, strokeColor: paper },
    ...shapes[at],
  }));
  return { nodes, edges };
}

const marks = themed();
const data = { nodes: new vis.DataSet(marks.nodes), edges: new vis.DataSet(marks.edges) };
const network = new vis.Network(byId("graph"), data, {
  nodes: {
    shape: scene.boxes ? "box" : "dot",
    size: 13,
    margin: { top: 9, bottom: 9, left: 16, right: 16 },
    borderWidth: 1.5,
    widthConstraint: { maximum: scene.boxes ? 240 : 115 },
    font: { face: FACE, size: 13 },
    scaling: { label: { drawThreshold: 6 } },
  },
  edges: {
    arrows: { to: { enabled: true, scaleFactor: 0.65 } },
    arrowStrikethrough: false,
    width: scene.boxes ? 1.6 : 1.2,
    smooth: false,
    font: { face: FACE, size: 12, strokeWidth: 5 },
    scaling: { label: { drawThreshold: 6 } },
  },
  layout: { randomSeed: 1, improvedLayout: scene.nodes.length <= 100 },
  physics: {
    solver: "forceAtlas2Based",
    forceAtlas2Based: { springLength: 90, gravitationalConstant: -60, centralGravity: 0.005 },
    stabilization: { iterations: scene.nodes.length > 1000 ? 100 : 300, fit: false },
  },
  interaction: { hover: true },
});

let settled = null; // where the forces left the nodes

// All at once, since moveNode draws the whole graph again for each.
function move(places) {
  data.nodes.update(places.map((place, id) => ({ id, ...place })));
  network.redraw(); // until which a node that was out of view is taken to be so still
}

// Returns each node's box, around its centre. A caption has a size only once it has been drawn in view.
function measured() {
  if (settled.length > MOST_CAPTIONED) return settled.map(() => ({ left: -30, right: 30, top: -15, bottom: 45 }));
  move(settled.map(() => ({ x: 0, y: 0 })));
  network.moveTo({ position: { x: 0, y: 0 }, scale: 1 });
  network.redraw();
  return settled.map((_, id) => ({ ...network.getBoundingBox(id) }));
}

function fit() {
  const { clientWidth: width, clientHeight: height } = byId("graph");
  if (!settled || !width || !height) return;
  const places = arranged(settled, marks.edges, width, height, scene.boxes ? 2.2 : 1), boxes = measured();
  separate(places, boxes);
  move(places);
  const margin = marks.edges.some((edge) => edge.smooth !== false) ? 55 : 14; // curves and loops reach past their nodes
  const span = (axis, low, high) => {
    const [from, to] = [Math.min(...places.map((p, id) => p[axis] + boxes[id][low])), Math.max(...places.map((p, id) => p[axis] + boxes[id][high]))];
    return { middle: (from + to) / 2, size: to - from + 2 * margin };
  };
  const across = span("x", "left", "right"), down = span("y", "top", "bottom");
  network.moveTo({ position: { x: across.middle, y: down.middle }, scale: Math.min(1.1, width / across.size, height / down.size) });
}

// The layout is worked out once. After that, a node stays where it is put.
network.once("stabilizationIterationsDone", () => {
  network.setOptions({ physics: false });
  settled = marks.nodes.map(({ id }) => network.getPosition(id));
  fit();
  byId("summary").textContent = scene.summary;
  document.body.dataset.ready = "true";
});
// A notebook may build the frame before it has a size.
addEventListener("resize", () => {
  network.setSize("100%", "100%");
  fit();
});
byId("fit").onclick = fit;
byId("summary").textContent = scene.nodes.length ? "Laying out…" : scene.summary;

for (const [name, kind, count] of scene.legend) {
  const entry = add(byId("legend"), "span"), swatch = add(entry, "i");
  swatch.className = kind;
  swatch.style.background = colours.get(name) ?? "var(--line)";
  add(entry, "bdi", name);
  add(entry, "small", count.toLocaleString("en"));
}

const details = byId("details");
function describe(mark, event) {
  details.replaceChildren();
  add(details, "b", mark.heading);
  const table = add(details, "table");
  for (const pair of mark.details) {
    const row = add(table, "tr");
    pair.forEach((text) => add(row, "td", text));
  }
  details.hidden = false;
  details.style.left = details.style.top = "0";
  const { clientX: x, clientY: y } = event, { offsetWidth: width, offsetHeight: height } = details;
  details.style.left = `${Math.max(4, x + width + 20 < innerWidth ? x + 16 : x - width - 16)}px`;
  details.style.top = `${Math.max(4, Math.min(y + 12, innerHeight - height - 4))}px`;
}
network.on("hoverNode", ({ node, event }) => describe(scene.nodes[node], event));
network.on("hoverEdge", ({ edge, event }) => describe(scene.arrows[edge], event));
network.on("click", ({ nodes, edges, event }) => { // a finger cannot hover
  const mark = scene.nodes[nodes[0]] ?? scene.arrows[edges[0]];
  if (mark) describe(mark, event.srcEvent);
  else details.hidden = true;
});
for (const name of ["blurNode", "blurEdge", "dragStart", "zoom"]) network.on(name, () => (details.hidden = true));
byId("graph").onmouseleave = () => (details.hidden = true);

// In a notebook the wheel scrolls the page, until the drawing is clicked or Ctrl is held.
let clicked = false;
addEventListener("pointerdown", () => (clicked = true), true);
document.documentElement.onmouseleave = () => (clicked = false);
byId("graph").addEventListener("wheel", (event) => {
  if (parent !== window && !clicked && !event.ctrlKey) event.stopPropagation();
}, true);

matchMedia("(prefers-color-scheme: dark)").onchange = () => {
  const { nodes, edges } = themed();
  data.nodes.update(nodes);
  data.edges.update(edges);
};
