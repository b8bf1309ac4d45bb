"""Build a problem, run a search, and step another while reading its events."""

from blockstep.engine.api import Options, Phase, Run, Settings, distance, read_problem

problem = read_problem("ac;b", "abc")
print("optimum:", distance(problem.start, problem.goal))

result = Run(problem, Settings("best-first", policy="uniform", value="misplaced")).finish()
print(result.summary(), result.plan)

run = Run(problem, Settings("mcts", policy="uniform", value="noisy:0.5", options=Options(c=0.3)))
for time, event in enumerate(run):
    if event.phase is Phase.SELECT:
        print(event.describe(time), "True distance:", distance(event.node.state, problem.goal))
print(run.result.summary())
