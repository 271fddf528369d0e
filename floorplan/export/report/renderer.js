// Draws unlit shapes, and a panorama behind them, in WebGL 2.

const SHAPES = [
  `layout(location = 0) in vec3 position;
   layout(location = 1) in vec2 coordinates;
   out vec2 at;
   void main() {
     vec3 seen = (position - eye) * axes;
     gl_Position = vec4(seen.xy * focal, seen.z - 2.0 * near, seen.z);
     at = coordinates;
   }`,
  `in vec2 at;
   out vec4 pixel;
   void main() { pixel = vec4(mix(texture(picture, at).rgb, colour.rgb, colour.a), 1); }`,
];
const PANORAMA = [
  `out vec3 ray;
   void main() {
     vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
     gl_Position = vec4(corner, 0, 1);
     ray = axes * vec3(corner / focal, 1);
   }`,
  `in vec3 ray;
   out vec4 pixel;
   void main() {
     vec2 angles = vec2(atan(ray.x, -ray.z) - heading, atan(-ray.y, length(ray.xz)));
     pixel = textureLod(picture, angles / radians(vec2(360, 180)) + 0.5, 0.0);
   }`,
];
const UNIFORMS = `#version 300 es
  precision highp float;
  uniform vec3 eye; uniform mat3 axes; uniform vec2 focal; uniform float near, heading;
  uniform vec4 colour; uniform sampler2D picture;
`;

class Renderer {
  constructor(canvas) {
    const gl = (this.gl = canvas.getContext("webgl2", { preserveDrawingBuffer: true }));
    if (!gl) throw new Error("this browser has it turned off");
    [this.shapes, this.panorama] = [SHAPES, PANORAMA].map((sources) => {
      const program = gl.createProgram();
      sources.forEach((source, k) => {
        const shader = gl.createShader([gl.VERTEX_SHADER, gl.FRAGMENT_SHADER][k]);
        gl.shaderSource(shader, UNIFORMS + source);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
      });
      gl.linkProgram(program);
      return program;
    });
    this.buffers = [gl.createBuffer(), gl.createBuffer()];
  }

  // It wraps round from left to right, as a panorama does. `old` is used again, if given.
  texture(picture, old) {
    const { gl } = this;
    const texture = old ?? gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB, gl.RGB, gl.UNSIGNED_BYTE, picture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    gl.generateMipmap(gl.TEXTURE_2D);
    return texture;
  }

  // `axes` are right, up and ahead. A panorama is a `texture` with its `heading`.
  begin({ eye, axes, focal, near }, panorama) {
    const { gl } = this;
    const scale = Math.min(devicePixelRatio, 2);
    Object.assign(gl.canvas, { width: scale * gl.canvas.clientWidth, height: scale * gl.canvas.clientHeight });
    gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
    gl.colorMask(true, true, true, true);
    gl.clearColor(1, 1, 1, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.CULL_FACE);
    for (const program of [this.panorama, this.shapes]) {
      const at = (name) => gl.getUniformLocation(program, name);
      gl.useProgram(program);
      gl.uniform3fv(at("eye"), eye);
      gl.uniformMatrix3fv(at("axes"), false, axes.flat());
      gl.uniform2fv(at("focal"), focal);
      gl.uniform1f(at("near"), near);
      if (panorama && program === this.panorama) {
        gl.uniform1f(at("heading"), panorama.heading);
        gl.bindTexture(gl.TEXTURE_2D, panorama.texture);
        gl.disable(gl.DEPTH_TEST);
        this.buffers.forEach((_, k) => gl.disableVertexAttribArray(k));
        gl.drawArrays(gl.TRIANGLES, 0, 3);
      }
    }
  }

  // A part has a `shape`, and a `colour` or else a `texture` with `coordinates`.
  draw(part, { painted = true, onTop = false } = {}) {
    const { gl } = this;
    part.arrays ??= [part.shape, part.coordinates ?? part.shape.map(() => [0, 0])].map((rows) => new Float32Array(rows.flat()));
    part.arrays.forEach((values, k) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.buffers[k]);
      gl.bufferData(gl.ARRAY_BUFFER, values, gl.STREAM_DRAW);
      gl.enableVertexAttribArray(k);
      gl.vertexAttribPointer(k, 3 - k, gl.FLOAT, false, 0, 0);
    });
    if (part.texture) gl.bindTexture(gl.TEXTURE_2D, part.texture);
    const colour = [16, 8, 0].map((shift) => ((part.colour >> shift) & 255) / 255);
    gl.uniform4f(gl.getUniformLocation(this.shapes, "colour"), ...colour, part.texture ? 0 : 1);
    gl.colorMask(painted, painted, painted, painted);
    gl[onTop ? "disable" : "enable"](gl.DEPTH_TEST);
    gl.drawArrays(gl.TRIANGLES, 0, part.shape.length);
  }
}
