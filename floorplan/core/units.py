"""Lengths and areas as people read them. Files for programs stay in metres."""

from enum import StrEnum

FOOT = 0.3048


class Units(StrEnum):
    METRIC = "metric"
    IMPERIAL = "imperial"

    def length(self, metres: float) -> str:
        if self is Units.METRIC:
            return f"{metres:.2f} m"
        feet, inches = divmod(round(metres / FOOT * 12), 12)
        return f"{feet}' {inches}\""

    @property
    def square(self) -> tuple[str, float]:
        """The unit of area in a table's heading, and its square metres."""
        return ("m2", 1.0) if self is Units.METRIC else ("sq ft", FOOT**2)

    def size(self, width: float, depth: float) -> str:
        return f"{self.length(width).removesuffix(' m')} × {self.length(depth)}"

    def area(self, square_metres: float) -> str:
        if self is Units.METRIC:
            return f"{square_metres:.1f} m²"
        return f"{square_metres / FOOT**2:.0f} sq ft"
