"""The plan as marks on sheets, laid out once for SVG, PDF, PNG and DXF alike."""
