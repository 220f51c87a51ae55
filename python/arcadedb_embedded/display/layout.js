// Forces give a round heap in which separate parts overlap, and a notebook's frame is wide. This sets the parts side by side.
"use strict";

const GAP = 90, USUAL_EDGE = 150, AREA_OF_A_NODE = 13000, MOST_CAPTIONED = 150;

function connectedParts(points, edges) {
  const leaders = points.map((_, id) => id), parts = new Map();
  const leader = (id) => {
    while (leaders[id] !== id) id = leaders[id] = leaders[leaders[id]];
    return id;
  };
  for (const { from, to } of edges) leaders[leader(from)] = leader(to);
  points.forEach((point, id) => (parts.get(leader(id)) ?? parts.set(leader(id), []).get(leader(id))).push(point));
  return [...parts.values()];
}

const total = (items, of) => items.reduce((sum, item) => sum + of(item), 0);
const extent = (points, axis) => points.reduce((most, point) => Math.max(most, point[axis]), 0);

// Turns a part so that its long axis is level, and moves its corner to the origin.
function levelled(points) {
  const [x, y] = ["x", "y"].map((axis) => total(points, (point) => point[axis]) / points.length);
  const angle = Math.atan2(2 * total(points, (p) => (p.x - x) * (p.y - y)), total(points, (p) => (p.x - x) ** 2 - (p.y - y) ** 2)) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  for (const p of points) [p.x, p.y] = [p.x * cos + p.y * sin, p.y * cos - p.x * sin];
  for (const axis of ["x", "y"]) {
    const least = points.reduce((low, point) => Math.min(low, point[axis]), Infinity);
    for (const point of points) point[axis] -= least;
  }
  return { points, width: extent(points, "x") + GAP, height: extent(points, "y") + GAP };
}

// Fills shelves of a width with the parts, which come tallest first.
function shelved(parts, room) {
  let x = 0, y = 0, shelf = 0, width = 0;
  const corners = parts.map((part) => {
    if (x > 0 && x + part.width > room) [x, y, shelf] = [0, y + shelf, 0];
    [x, shelf, width] = [x + part.width, shelf || part.height, Math.max(width, x + part.width)];
    return { x: x - part.width, y: y + (shelf - part.height) / 2 };
  });
  return { corners, width, height: y + shelf };
}

// Returns a place for each point, in the frame's shape. roominess is how much more space than a dot a node needs.
function arranged(settled, edges, width, height, roominess) {
  const points = settled.map((point) => ({ ...point }));
  const parts = connectedParts(points, edges).map(levelled).sort((a, b) => b.height - a.height);
  const ideal = Math.sqrt((total(parts, (part) => part.width * part.height) * width) / height);
  const fill = (packing) => Math.min(width / packing.width, height / packing.height);
  const best = [0.8, 1, 1.2, 1.5, 2].map((share) => shelved(parts, share * ideal)).sort((a, b) => fill(b) - fill(a))[0];
  parts.forEach((part, at) => part.points.forEach((p) => ([p.x, p.y] = [p.x + best.corners[at].x, p.y + best.corners[at].y])));

  // Many nodes get a larger canvas, and so look smaller. A few are not spread further than is natural.
  const zoom = Math.min(1, Math.sqrt((width * height) / (points.length * AREA_OF_A_NODE * roominess)));
  const lengths = edges.filter((e) => e.from !== e.to).map((e) => Math.hypot(points[e.from].x - points[e.to].x, points[e.from].y - points[e.to].y));
  const most = (roominess * 1.5 * USUAL_EDGE) / (lengths.length ? total(lengths, (length) => length) / lengths.length : USUAL_EDGE);
  const across = Math.min(most, Math.max(width / zoom - 170, GAP) / (extent(points, "x") || 1));
  const down = Math.min(most, Math.max(height / zoom - 100, GAP) / (extent(points, "y") || 1));
  return points.map(({ x, y }) => ({ x: x * Math.min(across, 2 * down), y: y * Math.min(down, 1.5 * across) }));
}

// Pushes apart the nodes whose boxes, which hold their captions and are relative to their places, overlap.
function separate(places, boxes) {
  const SPACE = 10;
  for (let round = 0, moved = places.length <= MOST_CAPTIONED; moved && round < 150; round++) {
    moved = false;
    places.forEach((a, i) => places.slice(0, i).forEach((b, j) => {
      const overlap = (axis, low, high) => {
        const forward = b[axis] + boxes[j][high] + SPACE - a[axis] - boxes[i][low];
        const back = a[axis] + boxes[i][high] + SPACE - b[axis] - boxes[j][low];
        return Math.min(forward, back) < 1 ? 0 : forward < back ? forward : -back;
      };
      const x = overlap("x", "left", "right"), y = overlap("y", "top", "bottom");
      if (!x || !y) return;
      const [axis, push] = Math.abs(x) < 1.6 * Math.abs(y) ? ["x", x] : ["y", y];
      [a[axis], b[axis], moved] = [a[axis] + push / 2, b[axis] - push / 2, true];
    }));
  }
}
