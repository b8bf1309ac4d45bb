"""PDDL problems and domains, in the many encodings of Blocksworld that exist."""
