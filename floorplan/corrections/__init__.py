"""corrections.txt: what the user says of a tour, by photograph."""
