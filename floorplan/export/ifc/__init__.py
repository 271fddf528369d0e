"""The plan as an IFC4 building, written by IfcOpenShell."""
