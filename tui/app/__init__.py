"""The application: it joins the screens together, takes the input, and ends cleanly."""
