"""The checks of a trace. Each rests on something that every sound search does, and is silent when in doubt."""
