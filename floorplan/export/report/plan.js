// One sheet of the plan: its cameras can be clicked, and any two other points are measured.

const SVG = "http://www.w3.org/2000/svg";
const REACH = 12; // pixels from a camera within which a click means it
const SNAP = 7; // pixels from a room's edge within which a point is put on it

class Sheet {
  // `floors` are the numbers of those on it. `mm` is a metre in the drawing's units.
  constructor(element, floors, mm, { onCamera, onMeasure }) {
    this.element = element;
    this.svg = element.querySelector("svg");
    this.mm = mm;
    this.ends = [];
    this.cameras = floors.flatMap((floor) =>
      [...this.layer(floor, "cameras").children].map((mark, camera) => ({ mark, floor, camera })),
    );
    for (const { mark } of this.cameras) mark.classList.add("camera");
    this.rooms = floors.flatMap((floor) => [...this.layer(floor, "rooms").children]);
    this.gaze = this.add("path", "gaze");
    this.ruler = this.add("g", "ruler");
    this.svg.addEventListener("click", (event) => {
      const hit = this.cameraAt(event);
      if (hit) onCamera(hit.floor, hit.camera);
      else onMeasure(this.measure(event));
    });
  }

  layer(floor, name) {
    return this.svg.getElementById(`floor-${floor + 1}-${name}`);
  }

  add(tag, name, parent = this.svg, attributes = {}) {
    const element = parent.appendChild(document.createElementNS(SVG, tag));
    for (const [key, value] of Object.entries({ class: name, ...attributes })) {
      element.setAttribute(key, value);
    }
    return element;
  }

  toDrawing(point) {
    return new DOMPoint(point.x, point.y).matrixTransform(this.svg.getScreenCTM().inverse());
  }

  cameraAt(event) {
    const gap = ({ mark }) => distance(middleOf(mark), event);
    const [nearest] = [...this.cameras].sort((a, b) => gap(a) - gap(b));
    return nearest && gap(nearest) < REACH ? nearest : null;
  }

  // The metres between the last two points, or null after the first of them.
  measure(event) {
    this.ends = [...(this.ends.length === 1 ? this.ends : []), this.toDrawing(this.snapped(event))];
    this.ruler.replaceChildren();
    for (const { x, y } of this.ends) this.add("circle", "", this.ruler, { cx: x, cy: y, r: 0.3 });
    if (this.ends.length < 2) return null;
    const [a, b] = this.ends;
    this.add("line", "", this.ruler, { x1: a.x, y1: a.y, x2: b.x, y2: b.y });
    return distance(a, b) / this.mm;
  }

  snapped(point) {
    let best = point;
    let least = SNAP;
    for (const [a, b] of this.rooms.flatMap(sidesOf)) {
      const [dx, dy] = [b.x - a.x, b.y - a.y];
      const along = clamp(((point.x - a.x) * dx + (point.y - a.y) * dy) / (dx * dx + dy * dy), 0, 1);
      const foot = { x: a.x + along * dx, y: a.y + along * dy };
      if (distance(foot, point) < least) [best, least] = [foot, distance(foot, point)];
    }
    return best;
  }

  // Marks a camera, or none, and the way that it looks: radians clockwise from up the page.
  showGaze(floor, camera, bearing) {
    this.gaze.removeAttribute("d");
    for (const each of this.cameras) {
      const current = each.floor === floor && each.camera === camera;
      each.mark.classList.toggle("current", current);
      if (!current || this.element.hidden) continue;
      const { x, y } = this.toDrawing(middleOf(each.mark));
      const ray = (angle) => `${x + this.mm * Math.sin(angle)},${y - this.mm * Math.cos(angle)}`;
      this.gaze.setAttribute("d", `M${x},${y} L${[-0.6, 0, 0.6].map((a) => ray(bearing + a)).join(" L")} Z`);
    }
  }
}

// A path's sides, on the screen.
function sidesOf(path) {
  const toScreen = (pair) => new DOMPoint(...pair.split(",").map(Number)).matrixTransform(path.getScreenCTM());
  return path.getAttribute("d").split("M").slice(1).flatMap((ring) => {
    const corners = ring.match(/[-\d.]+,[-\d.]+/g).map(toScreen);
    return corners.map((corner, k) => [corners.at(k - 1), corner]);
  });
}

function middleOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}
