"""Reading plans. Every part of a file is a step, a comment, or prose that cannot be a step; anything else is refused.

`spellings` finds steps in a line, `lines` tells them from the prose around them, `lists` groups the lines and chooses
the plan, `prose` checks that no step hides in the rest, and `order` sorts the steps. `reader` runs these in turn.
"""
