"""OpenVINO, without its telemetry. Import it from here alone.

As it is imported it reports to Google Analytics, unless its telemetry package is missing.
"""

import sys

sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

import openvino  # noqa: E402, TID251

OUTPUT = "output:"  # begins our name for a result, beside those that OpenVINO gives it

__all__ = ["OUTPUT", "openvino"]
