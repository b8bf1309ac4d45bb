"""Building blocks that know nothing of searches: styled text, the panel widget, plots and background jobs."""
