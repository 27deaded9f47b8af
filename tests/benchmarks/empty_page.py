"""The page's peer: three Plotly charts, and nothing to compute."""

import plotly.graph_objects as go
import streamlit as st

st.set_page_config(layout="wide")
rate = st.sidebar.text_input("Learning rate", "1e-7")
for index, column in enumerate(st.columns(3)):
    column.plotly_chart(go.Figure(go.Scatter(y=[index, float(rate)], name=rate)))
