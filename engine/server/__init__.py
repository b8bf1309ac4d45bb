"""A language model on an OpenAI-compatible server, as the policy, the value or the world model."""
