"""How Blocksworld is drawn."""
