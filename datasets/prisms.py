"""A room as LGT-Net's measures take it: a floor polygon, raised to one ceiling."""

from dataclasses import dataclass

from shapely import Polygon


@dataclass(frozen=True, eq=False)
class Prism:
    """About its camera, in camera heights."""

    polygon: Polygon
    ceiling: float  # above the floor

    def ious(self, other: Prism) -> tuple[float, float]:
        """Of the floors, and of the volumes."""
        area = self.polygon.intersection(other.polygon).area
        volume = area * min(self.ceiling, other.ceiling)
        areas = self.polygon.area + other.polygon.area
        volumes = self.polygon.area * self.ceiling + other.polygon.area * other.ceiling
        return area / (areas - area), volume / (volumes - volume)
