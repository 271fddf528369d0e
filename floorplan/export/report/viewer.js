// The model from outside, or a panorama from within it, drawn with three.js.

const COLOURS = { walls: 0x1fd65f, doors: 0xffa000, windows: 0x2896ff, ruler: 0x1769d2 };
const DRAG = 5; // pixels from which a press is no click
const UP = new THREE.Vector3(0, 1, 0);

class Viewer {
  constructor(element, floors, { onCamera, onMeasure, onTurn }) {
    Object.assign(this, { floors, onCamera, onMeasure, onTurn, ends: [], visits: 0 });
    this.renderer = new THREE.WebGLRenderer({ antialias: true, preserveDrawingBuffer: true });
    this.renderer.outputEncoding = THREE.sRGBEncoding;
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.canvas = element.appendChild(this.renderer.domElement);
    this.eye = new THREE.PerspectiveCamera(40, 1, 0.05, 2000);
    this.scene = new THREE.Scene();
    this.scene.background = new THREE.Color(0xffffff);
    const ball = new THREE.SphereGeometry(100, 96, 48).scale(-1, 1, 1);
    this.sphere = new THREE.Mesh(ball, new THREE.MeshBasicMaterial({ depthWrite: false }));
    this.sphere.renderOrder = -2;
    [this.lines, this.spots, this.ruler] = [0, 1, 2].map(() => new THREE.Group());
    this.scene.add(this.sphere, this.lines, this.spots, this.ruler);
    this.listen();
    new ResizeObserver(() => this.draw()).observe(element);
  }

  async load(base64) {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const gltf = await new Promise((done, failed) =>
      new THREE.GLTFLoader().parse(bytes.buffer, "", done, failed),
    );
    const meshes = [];
    gltf.scene.traverse((part) => part.isMesh && meshes.push(part));
    // A floor's meshes share a material, whose name ends with its number.
    this.meshes = this.floors.map((_, k) => meshes.filter((m) => m.material.name.endsWith(`-${k + 1}`)));
    for (const mesh of meshes) mesh.renderOrder = -1;
    this.scene.add(gltf.scene);
  }

  // A floor is shown on top of those below it.
  showModel(numbers) {
    this.visits++;
    const stacked = (k) => this.floors[k].joined && this.floors[numbers[0]].joined && k < numbers[0];
    this.show((k) => numbers.includes(k) || stacked(k), numbers, null);
    const box = new THREE.Box3();
    for (const mesh of this.shown) box.expandByObject(mesh);
    this.bounds = box.getBoundingSphere(new THREE.Sphere());
    this.target = this.bounds.center.clone();
    Object.assign(this, { yaw: this.floors[numbers[0]].turn + 0.35, pitch: -0.95, zoom: 1 });
    this.draw();
  }

  // False if another view was asked for meanwhile.
  async showPanorama(floor, number, base64) {
    const visit = ++this.visits;
    const camera = this.floors[floor].cameras[number];
    const picture = await new THREE.TextureLoader().loadAsync(`data:image/jpeg;base64,${base64}`);
    if (visit !== this.visits) return false;
    Object.assign(picture, { encoding: THREE.sRGBEncoding, minFilter: THREE.LinearFilter });
    this.sphere.material.map?.dispose();
    Object.assign(this.sphere.material, { map: picture, needsUpdate: true });
    this.sphere.position.fromArray(camera.position);
    this.sphere.rotation.y = -Math.PI / 2 - camera.heading;
    if (!this.inside) Object.assign(this, { yaw: camera.heading, zoom: 1 });
    this.pitch = -0.15;
    this.show((k) => k === floor, [floor], camera);
    for (const space of camera.spaces) {
      for (const [kind, segments] of Object.entries(this.floors[floor].spaces[space])) {
        for (const ends of segments) {
          const [a, b] = ends.map((end) => new THREE.Vector3(...end));
          this.lines.add(this.rod(a, b, COLOURS[kind], kind === "walls" ? 0.002 : 0.003));
        }
      }
    }
    this.draw();
    return true;
  }

  // From inside, the model is not painted, but still hides lines and stops clicks.
  show(isShown, withSpots, inside) {
    Object.assign(this, { inside, ends: [], shown: this.meshes.filter((_, k) => isShown(k)).flat() });
    this.sphere.visible = Boolean(inside);
    for (const mesh of this.meshes.flat()) {
      mesh.visible = this.shown.includes(mesh);
      mesh.material.colorWrite = !inside;
    }
    [this.lines, this.spots, this.ruler].forEach(empty);
    for (const floor of withSpots) {
      this.floors[floor].cameras.forEach((camera, number) => {
        if (camera === inside) return;
        const disc = new THREE.CylinderGeometry(0.13, 0.13, 0.02, 24);
        const spot = new THREE.Mesh(disc, paint(0xc8452c));
        spot.position.fromArray(camera.position).y -= camera.height - 0.02;
        spot.userData = { floor, number };
        this.spots.add(spot);
      });
    }
  }

  // `width` is a share of its distance from the eye, so that all look about as thick.
  rod(a, b, colour, width) {
    const eye = this.inside ? this.sphere.position : this.eye.position;
    const [top, bottom] = [b, a].map((end) => width * end.distanceTo(eye));
    const rod = new THREE.Mesh(new THREE.CylinderGeometry(top, bottom, a.distanceTo(b), 6), paint(colour));
    rod.position.lerpVectors(a, b, 0.5);
    rod.quaternion.setFromUnitVectors(UP, b.clone().sub(a).normalize());
    return rod;
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!this.shown || !width) return;
    this.renderer.setSize(width, height, false);
    this.eye.rotation.set(this.pitch, -this.yaw, 0, "YXZ");
    this.eye.aspect = width / height;
    if (this.inside) {
      Object.assign(this.eye, { fov: 85 / this.zoom, near: 0.05 });
      this.eye.position.copy(this.sphere.position);
    } else {
      const range = (2.7 * this.bounds.radius) / Math.min(1, this.eye.aspect) / this.zoom;
      Object.assign(this.eye, { fov: 40, near: range / 50 });
      this.eye.position.copy(this.target);
      this.eye.translateZ(range);
    }
    this.eye.updateProjectionMatrix();
    this.renderer.render(this.scene, this.eye);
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
    const step = new THREE.Vector3(-dx, dy, 0).applyEuler(this.eye.rotation);
    this.target.addScaledVector(step, (2 * this.bounds.radius) / this.zoom);
  }

  zoomBy(factor) {
    this.zoom = clamp(this.zoom * factor, 0.75, this.inside ? 4 : 12);
  }

  pick(event) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const ray = new THREE.Raycaster();
    ray.setFromCamera({ x: (2 * (event.x - left)) / width - 1, y: 1 - (2 * (event.y - top)) / height }, this.eye);
    const [hit] = ray.intersectObjects([...this.spots.children, ...this.shown]);
    if (!hit) return;
    if (hit.object.parent === this.spots) {
      this.onCamera(hit.object.userData.floor, hit.object.userData.number);
      return;
    }
    this.ends = [...(this.ends.length === 1 ? this.ends : []), hit.point];
    empty(this.ruler);
    const [a, b] = this.ends;
    for (const end of this.ends) {
      const dot = new THREE.Mesh(new THREE.SphereGeometry(0.006 * end.distanceTo(this.eye.position)), paint(COLOURS.ruler));
      dot.position.copy(end);
      this.ruler.add(dot);
    }
    if (b) this.ruler.add(this.rod(a, b, COLOURS.ruler, 0.002));
    for (const part of this.ruler.children) {
      part.material.depthTest = false;
      part.renderOrder = 1;
    }
    this.onMeasure(b ? a.distanceTo(b) : null);
    this.draw();
  }
}

function paint(colour) {
  return new THREE.MeshBasicMaterial({ color: new THREE.Color(colour).convertSRGBToLinear() });
}

function empty(group) {
  for (const part of group.children) {
    part.geometry.dispose();
    part.material.dispose();
  }
  group.clear();
}
