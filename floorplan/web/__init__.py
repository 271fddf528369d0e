"""What runs in a browser: its TypeScript in src/, and the bundles that are made of that."""
