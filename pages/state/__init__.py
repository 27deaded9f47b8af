"""The Experiment and its changes, caches, links, lessons and samples. No Streamlit here."""
