"""The stage: draws a scene of figures and plays it on a timeline."""
