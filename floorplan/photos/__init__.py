"""From the files on a camera's card to level panoramas, or to the reason why a file is none."""
