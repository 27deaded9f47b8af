"""The parts of pages around their stages, and what an exported page holds."""
