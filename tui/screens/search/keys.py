"""The search screen's keys, and the legend in its help.

An action such as `setup('edit')` calls the method `edit` of the screen's part `setup`.
"""

from textual.binding import Binding, BindingType

from ...kit.view import HELP, QUIT, TRACEBACK, key

PANELS = ("tree", "moves", "frontier", "world", "blocks")
_PAGE = 10

KEYS: list[BindingType] = [
    key("space,right", "step(1)", "step", "Step forwards one expansion", shown="space", bar=True),
    key("left", "step(-1)", "back", "Step back", shown="←", bar=True),
    key("p", "play", "play", "Play or pause", bar=True),
    key("e", "setup('edit')", "edit", "Edit the problem", bar=True),
    key("a", "setup('pick_search')", "search", "Choose the search and its options", bar=True),
    key("m", "setup('pick_parts')", "models", "Choose the policy, value and world", bar=True),
    key("full_stop", "phase(1)", "phase", "Step forwards one phase", shown=".", bar=True),
    key("comma", "phase(-1)", "", "Step back one phase", shown=","),
    key("up,k", "move(-1)", "tree", "Move up in the active panel", shown="↑", bar=False),
    key("down,j", "move(1)", "tree", "Move down in the active panel", shown="↓", bar=True),
    key("pageup", f"move(-{_PAGE})", "", "Move up ten rows"),
    key("pagedown", f"move({_PAGE})", "", "Move down ten rows"),
    key("left_square_bracket", "along(-1)", "", "Go up the path, to see an earlier choice", shown="["),
    key("right_square_bracket", "along(1)", "", "Go down the path", shown="]"),
    key("g", "setup('gallery')", "examples", "Open an example", bar=True),
    key("v", "inspection('play_back')", "plan", "Play back the plan, or the path to the cursor", bar=True),
    key("w", "inspection('explain')", "", "Explain the true distance: misplaced blocks and deadlocks"),
    key("i", "inspection('transcript')", "", "Show a language model's prompt and raw output"),
    key("f", "setup('switch_family')", "", "Switch between the sequence and the relational models"),
    key("home", "jump(False)", "", "Go to the start"),
    key("end", "jump(True)", "", "Run to the end"),
    key("shift+left", "scrub(-1)", "", "Scrub back along the timeline"),
    key("shift+right", "scrub(1)", "", "Scrub forwards along the timeline; the mouse drags it too"),
    key("r", "setup('restart')", "", "Restart the run"),
    key("plus,equals_sign", "speed(1)", "", "Play faster", shown="+"),
    key("minus", "speed(-1)", "", "Play slower", shown="-"),
    key("tab", "cycle(1)", "", "Activate the next panel; 1 to 5 go straight to one"),
    key("shift+tab", "cycle(-1)", "", "Activate the previous panel"),
    *(Binding(str(number), f"activate('{name}')", show=False) for number, name in enumerate(PANELS, 1)),
    key("z", "zoom", "", "Enlarge the active panel, or shrink it again"),
    key("escape", "follow", "", "Put the cursor back on the search", shown="esc"),
    key("o", "setup('open')", "", "Open a problem or a saved run"),
    key("t", "app.switch_theme", "", "Switch between light and dark"),
    key("x", "branches('what_if')", "", "What if: force a move, give a value, or start afresh from this node"),
    key("c", "branches('compare')", "", "Compare with a copy of this run that has other settings"),
    key("b", "branches('list_runs')", "", "List the branches and copies, to switch to one or compare with it"),
    key("n", "inspection('mistake', 1)", "", "Go to the next mistake of a model: first those that affected the result"),
    key("N", "inspection('mistake', -1)", "", "Go to the previous mistake, in the same order"),
    key("d", "inspection('diagnose')", "", "Diagnose the run: where it went wrong, and which part is to blame"),
    key(TRACEBACK.key, "inspection('traceback')", "", TRACEBACK.tooltip),
    key("u", "inspection('run_until')", "", "Run until a step, a state, a mistake or a comparison"),
    key("slash", "inspection('find')", "", "Find a state in the tree", shown="/"),
    key("enter", "inspection('fold')", "", "Fold or unfold the subtree under the cursor"),
    key("less_than_sign", "inspection('preview', -1)", "", "Preview the table with a lower c", shown="<"),
    key("greater_than_sign", "inspection('preview', 1)", "", "Preview the table with a higher c", shown=">"),
    key("h", "inspection('play_by_hand')", "", "Play by hand from this node"),
    key("l", "inspection('plots')", "", "Plot the value, the progress and the root's statistics"),
    key("s,ctrl+s", "inspection('save')", "", "Save the run, or export it for Posthoc, Graphviz or a spreadsheet"),
    key("S", "app.studies", "", "Run a study over many problems"),
    key("M", "app.lab", "", "Open the CodeMonkeys lab"),
    key("L", "app.lessons", "", "Take a guided lesson"),
    key("ctrl+r", "app.record", "", "Start recording a script from this step, or stop"),
    key("ctrl+t", "app.picture", "", "Save any screen as a PNG or an SVG"),
    HELP,
    QUIT,
]
LEGEND = (
    ("true", "The exact number of moves to the goal. A range gives bounds, where it is not proven."),
    ("value", "The value's estimate of that number. ! marks one that is off by a move or more."),
    ("✓", "The move brings the goal one move nearer, whatever came before it. ? means not known."),
    ("P", "The policy's prior for the move, among the legal moves."),
    ("legal mass", "How much of its probability the policy put on legal moves."),
    ("N, Q", "A move's visits and their mean return. An untried move borrows its node's worth, γ^value."),
    ("U", "c·P·√(ΣN+1)/(1+N). MCTS takes the move with the highest Q+U."),
    ("!", "On the timeline: a step with a mistake of a model, whether or not it changed the result."),
    ("▸3", "A folded node, with three children."),
    ("g", "The moves made so far."),
    ("≠  ►a◄", "A state, or a block, that the world model has got wrong. true and ✓ are for what it imagines."),
    ("cropped", "The picture leaves blocks out. Its arrows count them, or their towers; z enlarges it."),
    ("*  ∘", "In a goal: this tower may stand anywhere; nothing may be on this block."),
)
