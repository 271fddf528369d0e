// Points are arrays [x, y, z], and a shape is a list of them, three to a triangle.

const plus = (a, b, times = 1) => a.map((own, k) => own + times * b[k]);
const minus = (a, b) => plus(a, b, -1);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
const span = (a, b) => Math.hypot(...minus(a, b));
const unit = (a) => a.map((own) => own / (Math.hypot(...a) || 1));

// From `a` to `b`, with a radius at each, and closed at both ends.
function cone(a, b, radii, sides) {
  const along = unit(minus(b, a));
  const u = unit(cross(along, Math.abs(along[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0]));
  const v = cross(along, u);
  const rim = (k) => {
    const angle = (2 * Math.PI * k) / sides;
    return [a, b].map((end, e) => plus(plus(end, u, radii[e] * Math.cos(angle)), v, radii[e] * Math.sin(angle)));
  };
  return Array.from({ length: sides }, (_, k) => {
    const [[p, q], [r, s]] = [rim(k), rim(k + 1)];
    return [p, r, s, p, s, q, a, r, p, b, q, s];
  }).flat();
}

// How far along a ray it first meets the front of a shape, or Infinity.
function reach(shape, from, way) {
  let nearest = Infinity;
  for (let k = 0; k < shape.length; k += 3) {
    const [a, b, c] = shape.slice(k, k + 3).map((corner) => minus(corner, from));
    if ([cross(a, b), cross(b, c), cross(c, a)].some((side) => dot(side, way) > 0)) continue;
    const normal = cross(minus(b, a), minus(c, a));
    const range = dot(normal, a) / dot(normal, way);
    if (range > 0 && range < nearest) nearest = range;
  }
  return nearest;
}

// The meshes of our own model.glb, with the number of each one's floor.
async function readModel(base64) {
  const { buffer } = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const length = new DataView(buffer).getUint32(12, true);
  const gltf = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 20, length)));
  const bytes = ({ bufferView, byteOffset = 0 }) => {
    const view = gltf.bufferViews[bufferView];
    const start = 28 + length + (view.byteOffset ?? 0);
    return buffer.slice(start + byteOffset, start + view.byteLength);
  };
  const pictures = await Promise.all(gltf.images.map((image) => createImageBitmap(new Blob([bytes(image)]))));
  return gltf.meshes.map(({ primitives: [{ attributes, indices, material }] }) => {
    const order = [...new Uint32Array(bytes(gltf.accessors[indices]))];
    const rows = (accessor, width) => {
      const values = new Float32Array(bytes(gltf.accessors[accessor]));
      return order.map((k) => [...values.subarray(width * k, width * (k + 1))]);
    };
    const { name, pbrMetallicRoughness: { baseColorTexture } } = gltf.materials[material];
    return {
      floor: name.split("-").at(-1) - 1,
      shape: rows(attributes.POSITION, 3),
      coordinates: rows(attributes.TEXCOORD_0, 2),
      picture: pictures[gltf.textures[baseColorTexture.index].source],
    };
  });
}
