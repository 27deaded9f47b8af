"""Pure functions from the engine's values to figures and scenes. No Streamlit here."""
