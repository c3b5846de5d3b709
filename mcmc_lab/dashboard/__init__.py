"""The Streamlit side: the page frame, controls, links and the player."""
