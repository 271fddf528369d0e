// Ties the tabs, the plan and the viewer together. Names are only ever set as text.

const byId = (id) => document.getElementById(id);
const home = JSON.parse(byId("home").textContent);
const tabs = [...byId("sheets").children];
const MODEL_NOTE = "Drag to turn. Click two points to measure.";
let [current, standing, viewer, zoom] = [0, [], null, 1];

function length(metres) {
  if (home.units === "metric") return `${metres.toFixed(2)} m`;
  const inches = Math.round(metres / 0.0254);
  return `${Math.floor(inches / 12)}' ${inches % 12}"`;
}

function reporter(id) {
  return (metres) => {
    byId(id).textContent = metres === null ? "Now the second point." : `Distance: ${length(metres)}`;
  };
}

const sheets = [...document.querySelectorAll(".sheet")].map(
  (element, k) => new Sheet(element, home.sheets[k], home.mm, { onCamera: look, onMeasure: reporter("plan-note") }),
);

function showSheet(number) {
  current = number;
  tabs.forEach((tab, k) => tab.setAttribute("aria-pressed", k === number));
  sheets.forEach((sheet, k) => (sheet.element.hidden = k !== number));
}

function setMode(mode, note) {
  byId("view").dataset.mode = mode;
  byId("view-note").textContent = note;
  byId("show-model").hidden = byId("walls-choice").hidden = mode !== "panorama";
}

function showGaze(yaw) {
  const [floor, camera] = standing;
  for (const sheet of sheets) sheet.showGaze(floor, camera, yaw - home.floors[floor]?.turn);
}

function showModel() {
  if (!viewer) return;
  standing = [];
  viewer.showModel(home.sheets[current]);
  setMode("model", MODEL_NOTE);
}

async function look(floor, number) {
  const { file, room } = home.floors[floor].cameras[number];
  const picture = byId(`picture-${floor}-${number}`);
  if (!viewer) return;
  if (!picture) {
    byId("view-note").textContent = `${file} is not in this report.`;
    return;
  }
  showSheet(home.sheets.findIndex((floors) => floors.includes(floor)));
  standing = [floor, number];
  if (await viewer.showPanorama(floor, number, picture.textContent)) {
    setMode("panorama", `${room}: ${file}`);
    byId("viewer").scrollIntoView({ block: "nearest" });
  }
}

function zoomPlan(factor) {
  const plan = byId("plan");
  const before = zoom;
  zoom = clamp(zoom * factor, 1, 8);
  const middle = [plan.scrollLeft + plan.clientWidth / 2, plan.scrollTop + plan.clientHeight / 2];
  plan.style.setProperty("--zoom", zoom);
  const [x, y] = middle.map((at) => (at * zoom) / before);
  plan.scrollTo(x - plan.clientWidth / 2, y - plan.clientHeight / 2);
}

tabs.forEach((tab, k) =>
  tab.addEventListener("click", () => {
    showSheet(k);
    showModel();
  }),
);
for (const button of document.querySelectorAll("[data-camera]")) {
  button.addEventListener("click", () => look(+button.dataset.floor, +button.dataset.camera));
}
byId("zoom-in").addEventListener("click", () => zoomPlan(1.5));
byId("zoom-out").addEventListener("click", () => zoomPlan(1 / 1.5));
byId("show-model").addEventListener("click", showModel);
byId("show-walls").addEventListener("change", (event) => {
  viewer.showsLines = event.target.checked;
  viewer.draw();
});
showSheet(0);

try {
  const handlers = { onCamera: look, onMeasure: reporter("view-note"), onTurn: showGaze };
  const made = new Viewer(byId("view"), home.floors, handlers);
  await made.load(byId("model").textContent);
  viewer = made;
  showModel();
} catch (error) {
  setMode("failed", `The model and the panoramas need WebGL: ${error.message}`);
}
