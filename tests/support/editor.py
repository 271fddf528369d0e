"""The editor's server, asked as its page asks."""

import shapely
from starlette.testclient import TestClient

from floorplan.editor.server import application
from floorplan.editor.session import Session, Settings

ADDRESS = "http://127.0.0.1:8000"


class Tab:
    def __init__(self, tour, camera_height=1.5, **settings):
        self.file, self.published = tour / "corrections.txt", []
        session = Session(Settings(tour, tour / "floorplan", camera_height, **settings))
        app = application(session, "token", 8000, lambda: self.published.append(True))
        self.client = TestClient(app, f"{ADDRESS}/token/")
        self.state = self.client.get("api/state").json()

    @property
    def floor(self):
        return self.state["plan"]["floors"][0]

    def post(self, path, **options):
        response = self.client.post(f"api/{path}", **options)
        self.state = response.json() if response.is_success else self.state
        return response

    def ask(self, action, **fields):
        request = {"action": action, **fields}
        return self.post("change", json={"frame": self.state["frame"], "request": request})

    def do(self, action, **fields):
        response = self.ask(action, **fields)
        assert response.is_success, response.text

    def rename(self, number, name):
        at = shapely.Polygon(self.floor["rooms"][number]["polygon"]).representative_point()
        self.do("renameroom", floor=0, at=at.coords[0], name=name)

    def delete_door(self):
        self.do("delete", floor=0, thing="door", at=self.floor["doors"][0]["ends"][0])
