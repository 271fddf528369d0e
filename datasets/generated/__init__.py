"""Random homes, and panoramas of them with exact labels.

`shoots.training_shoot` places and labels cameras, `photography.photograph` renders them, and
`writer.write_home` writes a whole home in ZInD's form. Lengths are in metres throughout.
"""
