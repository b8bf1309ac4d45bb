"""The default prompts: one template for each puzzle and role."""
