"""One adapter for each platform. They never import each other."""
