// The model from outside, or a panorama from within it.

const COLOURS = { walls: 0x1fd65f, doors: 0xffa000, windows: 0x2896ff, ruler: 0x1769d2, spots: 0xc8452c };
const DRAG = 5; // pixels from which a press is no click

class Viewer {
  constructor(element, floors, { onCamera, onMeasure, onTurn }) {
    Object.assign(this, { floors, onCamera, onMeasure, onTurn, visits: 0, showsLines: true });
    this.canvas = document.createElement("canvas");
    this.renderer = new Renderer(this.canvas);
    element.append(this.canvas);
    this.listen();
    new ResizeObserver(() => this.draw()).observe(element);
  }

  async load(base64) {
    const textures = [];
    this.meshes = await readModel(base64);
    for (const mesh of this.meshes) mesh.texture = textures[mesh.floor] ??= this.renderer.texture(mesh.picture);
  }

  // A floor is shown on top of those below it.
  showModel(numbers) {
    this.visits++;
    const stacked = (k) => this.floors[k].joined && this.floors[numbers[0]].joined && k < numbers[0];
    this.show((k) => numbers.includes(k) || stacked(k), numbers, null);
    const corners = this.shown.flatMap((mesh) => mesh.shape);
    const [low, high] = [Math.min, Math.max].map((pick) => corners.reduce((a, b) => a.map((own, k) => pick(own, b[k]))));
    Object.assign(this, { target: plus(low, minus(high, low), 0.5), radius: span(low, high) / 2 });
    Object.assign(this, { yaw: this.floors[numbers[0]].turn + 0.35, pitch: -0.95, zoom: 1 });
    this.draw();
  }

  // False if another view was asked for meanwhile.
  async showPanorama(floor, number, base64) {
    const visit = ++this.visits;
    const camera = this.floors[floor].cameras[number];
    const picture = Object.assign(new Image(), { src: `data:image/jpeg;base64,${base64}` });
    await picture.decode();
    if (visit !== this.visits) return false;
    this.panorama = { texture: this.renderer.texture(picture, this.panorama?.texture), heading: camera.heading };
    if (!this.inside) Object.assign(this, { yaw: camera.heading, zoom: 1 });
    this.pitch = -0.15;
    this.show((k) => k === floor, [floor], camera);
    this.lines = camera.spaces.flatMap((space) =>
      Object.entries(this.floors[floor].spaces[space]).map(([kind, segments]) => ({
        shape: segments.flatMap((ends) => rod(ends, camera.position, kind === "walls" ? 0.002 : 0.003)),
        colour: COLOURS[kind],
      })),
    );
    this.draw();
    return true;
  }

  show(isShown, withSpots, inside) {
    Object.assign(this, { inside, ends: [], lines: [], shown: this.meshes.filter((mesh) => isShown(mesh.floor)) });
    this.spots = withSpots.flatMap((floor) =>
      this.floors[floor].cameras.flatMap((camera, number) => {
        const [low, high] = [0.01, 0.03].map((above) => plus(camera.position, [0, above - camera.height, 0]));
        return camera === inside ? [] : { shape: cone(low, high, [0.13, 0.13], 24), colour: COLOURS.spots, floor, number };
      }),
    );
  }

  get lens() {
    const aspect = this.canvas.clientWidth / this.canvas.clientHeight;
    const level = Math.cos(this.pitch);
    const ahead = [Math.sin(this.yaw) * level, Math.sin(this.pitch), -Math.cos(this.yaw) * level];
    const right = [Math.cos(this.yaw), 0, Math.sin(this.yaw)];
    const range = this.inside ? 0 : (2.7 * this.radius) / Math.min(1, aspect) / this.zoom;
    const focal = 1 / Math.tan(((this.inside ? 85 / this.zoom : 40) * Math.PI) / 360);
    return {
      eye: this.inside?.position ?? plus(this.target, ahead, -range),
      axes: [right, cross(right, ahead), ahead],
      focal: [focal / aspect, focal],
      near: range / 50 || 0.05,
    };
  }

  // From inside, the model is not painted, but still hides lines and stops clicks.
  draw() {
    if (!this.shown || !this.canvas.clientWidth) return;
    const { lens, renderer, ends } = this;
    renderer.begin(lens, this.inside && this.panorama);
    for (const mesh of this.shown) renderer.draw(mesh, { painted: !this.inside });
    for (const part of [...this.spots, ...(this.showsLines ? this.lines : [])]) renderer.draw(part);
    const dots = ends.flatMap((end) => rod([end, plus(end, minus(lens.eye, end), 0.01)], lens.eye, 0.006));
    const shape = ends.length === 2 ? [...dots, ...rod(ends, lens.eye, 0.002)] : dots;
    renderer.draw({ shape, colour: COLOURS.ruler }, { onTop: true });
    this.onTurn(this.yaw);
  }

  // One finger turns. Two, or the right button, move the model. A pinch or the wheel zooms.
  listen() {
    const pressed = new Map();
    let travelled = 0;
    const on = (name, act) => this.canvas.addEventListener(name, act, { passive: false });
    on("pointerdown", (event) => {
      travelled = pressed.size ? Infinity : 0;
      pressed.set(event.pointerId, event);
      this.canvas.setPointerCapture(event.pointerId);
    });
    on("pointermove", (event) => {
      const last = pressed.get(event.pointerId);
      if (!last) return;
      const other = [...pressed.values()].find((each) => each !== last);
      const [dx, dy] = [event.x - last.x, event.y - last.y].map((d) => d / this.canvas.clientHeight);
      travelled += distance(event, last);
      pressed.set(event.pointerId, event);
      if (other) this.zoomBy(distance(event, other) / Math.max(1, distance(last, other)));
      if (other || event.buttons > 1) this.slide(dx / pressed.size, dy / pressed.size);
      else this.turn(dx, dy);
      this.draw();
    });
    on("pointercancel", (event) => pressed.delete(event.pointerId));
    on("pointerup", (event) => {
      if (pressed.delete(event.pointerId) && travelled < DRAG && !event.button) this.pick(event);
    });
    on("contextmenu", (event) => event.preventDefault());
    on("wheel", (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-clamp(event.deltaY, -100, 100) / 500));
      this.draw();
    });
  }

  turn(dx, dy) {
    const rate = this.inside ? -1.5 / this.zoom : 3;
    this.yaw += rate * dx;
    this.pitch = clamp(this.pitch - rate * dy, -1.55, this.inside ? 1.55 : 0);
  }

  slide(dx, dy) {
    if (this.inside) return;
    const [right, up] = this.lens.axes;
    const rate = (2 * this.radius) / this.zoom;
    this.target = plus(plus(this.target, right, -dx * rate), up, dy * rate);
  }

  zoomBy(factor) {
    this.zoom = clamp(this.zoom * factor, 0.75, this.inside ? 4 : 12);
  }

  pick(event) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const { eye, axes: [right, up, ahead], focal } = this.lens;
    const [x, y] = [(2 * (event.x - left)) / width - 1, 1 - (2 * (event.y - top)) / height];
    const way = plus(plus(ahead, right, x / focal[0]), up, y / focal[1]);
    const hits = [...this.spots, ...this.shown].map((part) => ({ part, range: reach(part.shape, eye, way) }));
    const { part, range } = hits.reduce((a, b) => (b.range < a.range ? b : a));
    if (range === Infinity) return;
    if (this.spots.includes(part)) {
      this.onCamera(part.floor, part.number);
      return;
    }
    this.ends = [...(this.ends.length === 1 ? this.ends : []), plus(eye, way, range)];
    this.onMeasure(this.ends.length === 2 ? span(...this.ends) : null);
    this.draw();
  }
}

// `width` is a share of its distance from the eye, so that all look about as thick.
function rod(ends, eye, width) {
  return cone(...ends, ends.map((end) => width * span(end, eye)), 8);
}
