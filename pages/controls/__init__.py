"""Widgets that show the experiment's settings and change them."""
