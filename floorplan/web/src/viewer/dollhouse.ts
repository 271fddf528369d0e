// model.glb in three.js. Its frame is glTF's: the home's, with y up and -z up the page.

import {
  Box3,
  type BufferGeometry,
  CircleGeometry,
  Color,
  Group,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  PerspectiveCamera,
  Raycaster,
  Scene,
  Sphere,
  Spherical,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import {
  apply,
  bearingOf,
  distance,
  flat,
  inverse,
  type Point,
  type Point3,
  radians,
  raised,
} from "./geometry.ts";
import type { Floor, Home } from "./home.ts";
import type { Lens } from "./lens.ts";
import { perspective } from "./perspective.ts";

const FOV = 40; // degrees
const SPOT = new CircleGeometry(0.13, 24).rotateX(-Math.PI / 2);
// Photo Sphere Viewer turns three.js's colour management off, so this is linear: the plan's red.
const RED = new MeshBasicMaterial({ color: new Color(0.578, 0.06, 0.025) });

type Part = Mesh<BufferGeometry, MeshBasicMaterial>;

export class Dollhouse {
  private readonly renderer = new WebGLRenderer({ antialias: true, alpha: true });
  private readonly camera = new PerspectiveCamera(FOV, 1, 0.1, 2000);
  private readonly controls: OrbitControls;
  private readonly spots = new Group();
  private readonly scene = new Scene().add(this.spots);
  private parts: Part[] = [];
  private size: Point = [1, 1];

  constructor(
    element: HTMLElement,
    private readonly onDraw: () => void,
  ) {
    element.append(this.renderer.domElement);
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.controls = new OrbitControls(this.camera, this.renderer.domElement);
    this.controls.maxPolarAngle = Math.PI / 2;
    this.controls.addEventListener("change", () => this.draw());
  }

  async load(glb: ArrayBuffer): Promise<void> {
    const { scene } = await new GLTFLoader().parseAsync(glb, "");
    this.forget();
    scene.traverse((part) => part instanceof Mesh && this.parts.push(part as Part));
    this.scene.add(...this.parts);
  }

  /** A storey stands on those below it. */
  show(home: Home, floor: Floor): void {
    const number = home.floors.indexOf(floor);
    for (const part of this.parts) {
      const own = Number(part.material.name.split("-").at(-1)) - 1;
      part.visible = own === number || (own < number && floor.joined && !!home.floors[own]?.joined);
    }
    this.spots.clear();
    for (const { position } of floor.cameras) {
      const spot = new Mesh(SPOT, RED);
      spot.position.copy(inModel(floor, raised(position, 0.03)));
      this.spots.add(spot);
    }
    const box = new Box3();
    for (const part of this.shown) box.expandByObject(part);
    const { center, radius } = box.getBoundingSphere(new Sphere());
    const range = (2.7 * radius) / Math.min(1, this.camera.aspect);
    Object.assign(this.controls, { minDistance: range / 12, maxDistance: range * 2 });
    this.controls.target.copy(center);
    this.place(new Spherical(range, 0.62, -floor.homeFromFloor[2] - 0.35));
  }

  resize(size: Point): void {
    this.size = size;
    this.renderer.setSize(...size);
    this.camera.aspect = size[0] / size[1];
    this.camera.updateProjectionMatrix();
    this.draw();
  }

  orbit(right: number, up: number, factor: number): void {
    const now = new Spherical().setFromVector3(
      this.camera.position.clone().sub(this.controls.target),
    );
    this.place(new Spherical(now.radius * factor, now.phi - up, now.theta + right).makeSafe());
  }

  lens(floor: Floor): Lens {
    const [eye, target] = [
      onFloor(floor, this.camera.position),
      onFloor(floor, this.controls.target),
    ];
    const pitch = Math.atan2(target[2] - eye[2], distance(flat(eye), flat(target)));
    const { size } = this;
    const lens = perspective({
      eye,
      bearing: bearingOf([flat(eye), flat(target)]),
      pitch,
      fov: radians(FOV),
      size,
    });
    return {
      ...lens,
      kind: "model",
      pick: ([x, y], reach) => {
        const caster = new Raycaster();
        caster.setFromCamera(
          new Vector2((2 * x) / size[0] - 1, 1 - (2 * y) / size[1]),
          this.camera,
        );
        const [hit] = caster.intersectObjects(this.shown);
        return (
          hit && {
            point: onFloor(floor, hit.point),
            on: "model",
            reach: (reach * hit.distance) / lens.focal,
          }
        );
      },
    };
  }

  dispose(): void {
    this.forget();
    this.controls.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private get shown(): Object3D[] {
    return this.parts.filter((part) => part.visible);
  }

  private forget(): void {
    for (const part of this.parts) {
      part.removeFromParent().geometry.dispose();
      part.material.map?.dispose();
    }
    this.parts = [];
  }

  private place(offset: Spherical): void {
    this.camera.position.setFromSpherical(offset).add(this.controls.target);
    if (!this.controls.update()) this.draw();
  }

  private draw(): void {
    this.renderer.render(this.scene, this.camera);
    this.onDraw();
  }
}

function inModel(floor: Floor, point: Point3): Vector3 {
  const [x, y] = apply(floor.homeFromFloor, flat(point));
  return new Vector3(x, point[2] + floor.elevation, -y);
}

function onFloor(floor: Floor, { x, y, z }: Vector3): Point3 {
  return raised(apply(inverse(floor.homeFromFloor), [x, -z]), y - floor.elevation);
}
