# %% [markdown]
# # 4. The learning rate
#
# **How big a step?** About 30 minutes.
#
# Here are the dots of lesson 3 again, with a new start and only 100 steps to spend. At a learning
# rate of 0.01 the run does not get far. **Before you touch the slider:** will a rate ten times as
# large do better? A hundred times?
#
# Move the **Learning rate** slider, and find the largest rate at which the error still falls. You
# can also type a rate into the box. When you have it to two decimal places, press **Reveal**.

# %%
from lesson_lib import check, datasets, explore

data = datasets.synthetic()
explore(
    data,
    start=(0, 4),
    learning_rate=0.01,
    max_steps=100,
    controls=["learning_rate"],
    rates=(0.005, 2),
    hidden=True,
)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# Ten times as large is much better, and a hundred times is a disaster. At 0.96 the path crosses the
# valley on every step, and lands a little lower each time. At 0.97 it lands a little higher, and
# never comes back.
#
# </details>

# %% [markdown]
# ## Four ways to run
#
# The border between runs that settle and runs that do not is the *stability limit*. Reveal marks it
# on the slider. Type each of these rates into the box above, and look at the path and the error
# curve together.
#
# | Rate | The run | Its path | Its error |
# |---|---|---|---|
# | 0.01 | crawls | tiny steps, which run out on the way | is still falling at the end |
# | 0.48 | converges | drops into the valley and follows it | falls and levels off |
# | 0.9 | zigzags | overshoots the valley's floor on every step, by less each time | falls and levels off |
# | 1 | diverges, or "blows up" | overshoots by more each time | climbs without end |
#
# Every one of these steps sets off downhill, even in the last run. But the gradient describes only
# the ground under your feet. A long step carries on past the floor and up the other side. The
# numbers can then grow so large that they are written with an `e`: `2e6` is 2 followed by six
# zeros.
#
# ### Exercise: is it diverging?
#
# A program should notice a blow-up without being shown a picture. A simple test is whether the run
# ended worse than it began.


# %%
def is_diverging(errors):
    """Return True if the last error in the list is above the first, else False."""
    ### BEGIN SOLUTION
    return errors[-1] > errors[0]
    ### END SOLUTION


# %%
check("is_diverging", is_diverging)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `a[0]` is the first entry of a list and `a[-1]` is the last. A comparison such as `3 > 2` is
# already True or False, so you can return it as it is.
#
# </details>

# %% [markdown]
# ## Where the limit comes from
#
# The limit here is 0.968. Why that number? It is easiest to see with one parameter, so go back to
# the three points of lesson 2, with the intercept held at 1. The best slope was 2. Call the slope
# minus 2 the *gap*: a slope of 0.5 has a gap of −1.5.
#
# | Slope | Gap | Derivative |
# |---|---|---|
# | 0.5 | −1.5 | −7 |
# | 2 | 0 | 0 |
# | 3.5 | 1.5 | 7 |
# | 5 | 3 | 14 |
#
# The derivative is always the same multiple of the gap, here 14/3, or about 4.67. That multiple is
# the parabola's *curvature*. A tight, narrow parabola has a large curvature, and a wide, flat one
# has a small curvature. It comes from the data: 14/3 is the mean of $x^2$ for our three points,
# (1 + 4 + 9) / 3.
#
# $$\text{derivative} = \text{curvature} \times \text{gap}$$
#
# A step subtracts the rate times the derivative from the slope, and so from the gap:
#
# $$\text{new gap} = \text{gap} - \text{rate} \times \text{curvature} \times \text{gap} = (1 - \text{rate} \times \text{curvature}) \times \text{gap}$$
#
# So every step multiplies the gap by the same *factor*, $1 - \text{rate} \times \text{curvature}$.
# That one number decides how the run goes.
#
# | Factor | What each step does to the gap |
# |---|---|
# | between 0 and 1 | shrinks it; if the factor is near 1, so little that the run crawls |
# | 0 | closes it: the run lands on the minimum at once |
# | between 0 and −1 | turns its sign and shrinks it: a zigzag |
# | −1 | turns its sign and keeps its size: the run bounces for ever |
# | below −1 | turns its sign and enlarges it: a blow-up |
#
# **Before you move the Learning rate slider:** with a curvature of 4.67, which rate lands on the
# minimum in one step? Which bounces for ever? Try your answers, and press **Next** for more steps.

# %%
from lesson_lib import scenes

scenes.parabola(datasets.three_points(), intercept=1, slope=0.5, learning_rate=0.1)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# At about 0.214 the factor is 0, and the first step lands on the bottom. At twice that, about
# 0.429, the factor is −1: the slope jumps from 0.5 to 3.5 and back, with the same error on both
# sides. Any higher, and the run climbs out of the parabola.
#
# </details>

# %% [markdown]
# ### Exercise: the stability limit
#
# Now do it for any curvature. At which rate is the factor exactly −1?


# %%
def stability_limit(curvature):
    """Return the learning rate at which descent on a parabola bounces for ever."""
    ### BEGIN SOLUTION
    return 2 / curvature
    ### END SOLUTION


# %%
check("stability_limit", stability_limit)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Solve $1 - \text{rate} \times \text{curvature} = -1$ for the rate, on paper. What must the rate
# times the curvature come to?
#
# </details>

# %% [markdown]
# ## A valley has two curvatures
#
# With two parameters, cut the bowl across its valley and you get a tight parabola. Cut it along the
# valley and you get a wide one. Descent goes down both at once, each with its own factor, but with
# **one rate for the two**.
#
# The library's `forecast` works out both curvatures from the data.

# %%
from lesson_lib import SquaredError, forecast

along, across = forecast(SquaredError(data)).curvatures
print(f"curvature along the valley:  {along:.3f}")
print(f"curvature across the valley: {across:.3f}")
print(f"factor along, at rate 0.9:   {1 - 0.9 * along:.3f}")
print(f"factor across, at rate 0.9: {1 - 0.9 * across:.3f}")

# %% [markdown]
# There is the zigzag that you saw at 0.9. The negative factor flips the path from side to side of
# the valley, while the positive one draws it steadily along.
#
# As the rate rises, the factor across the valley is the first to reach −1. So the larger curvature
# sets the limit: 2 / 2.066 = 0.968, the number that you found by hand. The smaller curvature sets
# the pace. You would like a far larger rate for the journey along the valley, and the steep sides
# forbid it.
#
# The larger curvature divided by the smaller is called the *condition number*. Here it is about 13.
# The greater it is, the narrower the valley, and the more steps even the best rate needs.
#
# ## How many steps?
#
# Beside the next path is a dot, whose height is the number of steps that the rate would need to
# converge. **Before you move the Learning rate slider:** a rate of 0.01 needs 4,255 steps from this
# start. How many will 0.1 need? Is the fastest rate the one just under the limit? Try a few, then
# press **Reveal** for the whole curve.

# %%
explore(
    data,
    start=(0, 4),
    learning_rate=0.01,
    max_steps=100,
    controls=["learning_rate"],
    panels=["path", "steps"],
    rates=(0.005, 2),
    hidden=True,
)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# Ten times the rate needs a tenth of the steps: 423 at 0.1. The gain goes on until about 0.88,
# which needs 46. After that the zigzag takes longer and longer to die away, and 0.96 needs 441.
#
# The fastest rate is close to the cliff. That is why verdicts advise about half the limit, which
# here takes about twice the steps and is much safer.
#
# </details>

# %% [markdown]
# ### A challenge: the minimum in ten steps
#
# No rate gets that run home in ten steps. Here are five other points, with a rounder bowl. Their
# curvatures are 1 and 2.
#
# Find a rate that converges within ten steps. Think about the two factors before you touch the
# **Learning rate** slider, and press **Reveal** to have your choice judged.

# %%
from lesson_lib import Dataset

rounder = Dataset([-2, -1, 0, 1, 2], [1, 2, 6, 7, 9])
explore(
    rounder,
    start=(0, 0),
    learning_rate=0.1,
    max_steps=10,
    controls=["learning_rate"],
    rates=(0.05, 1.5),
    hidden=True,
)

# %% [markdown]
# <details><summary>Hint</summary>
#
# The factors are $1 - \text{rate}$ and $1 - 2 \times \text{rate}$. You cannot make both 0. The one
# that is further from 0 holds the run back.
#
# </details>
#
# <details><summary>An answer</summary>
#
# Any rate from 0.53 to 0.75 does it. At 2/3 the factors are 1/3 and −1/3, so both gaps shrink to a
# third at every step, and the run converges in 7 steps.
#
# </details>

# %% [markdown]
# ## With only the error curve
#
# A real model has too many parameters to draw, and nobody knows its curvatures or its minimum. All
# you have is the error curve. Here are four runs, at rates of 0.01, 0.1, 0.8 and 1, shuffled.

# %% alt="Four error curves over 100 steps. A climbs off the chart. B falls and is still falling at 0.09. C sinks slowly and stays above 1. D drops to a floor of 0.038 by step 20."
import matplotlib.pyplot as plt
import numpy as np

from lesson_lib import descend
from lesson_lib.views.style import ORANGE

shuffled = np.random.RandomState(3).permutation([0.01, 0.1, 0.8, 1])
figure, panels = plt.subplots(1, 4, figsize=(9, 2.4), sharey=True)
for panel, letter, rate in zip(panels, "ABCD", shuffled, strict=True):
    run = descend(SquaredError(data), (0, 4), rate, max_steps=100)
    panel.plot(run.errors, color=ORANGE)
    panel.set(title=letter, xlabel="step", yscale="log", ylim=(0.02, 100))
panels[0].set_ylabel("error")
plt.show()

# %% [markdown]
# **Question.** Which rate made which curve?
#
# <details><summary>A is 1, B is 0.01, C is 0.1, D is 0.8</summary>
#
# No. A and D are right, but B and C are both still falling, and of two such runs the one with the
# larger rate has gone further in the same number of steps. Which is lower at step 100?
#
# </details>
#
# <details><summary>A is 1, B is 0.1, C is 0.01, D is 0.8</summary>
#
# Right. A climbs, so it is past the limit. Among the other three, the larger the rate, the faster
# the fall.
#
# </details>
#
# <details><summary>A is 0.8, B is 0.1, C is 0.01, D is 1</summary>
#
# No. B and C are right, but if 0.8 blew up, every larger rate would too. A climbing curve belongs
# to the largest rate.
#
# </details>

# %% [markdown]
# **Question.** Suppose that you had run only C. Its error falls smoothly, and more slowly towards
# the end. What should you do next?
#
# <details><summary>Try a rate about three times as large</summary>
#
# Right. It costs one short run, and if the curve falls further you have learned that C was
# crawling. Go on until a curve climbs, and then come back to the rate before that one.
#
# </details>
#
# <details><summary>Stop, since the curve is flattening</summary>
#
# No. At step 100, C's error is nearly 30 times the least. A curve flattens at the minimum, but it
# also flattens when a run has dropped into a valley and begun to creep along it.
#
# </details>
#
# <details><summary>Lower the rate, to be more exact</summary>
#
# No. Every rate under the limit heads for the same minimum. A smaller one only takes longer.
#
# </details>

# %% [markdown]
# ## Recap
#
# - Each step multiplies the gap to the minimum by 1 − rate × curvature.
# - The greatest curvature sets the stability limit, 2 / curvature. The least sets the pace.
# - With only error curves to go by, try rates about three times apart (0.001, 0.003, 0.01 and so
#   on), and keep the largest whose curve falls steadily.
# - A curve that has gone flat does not prove that the run has arrived.
#
# | Here | In Python | As others write it |
# |---|---|---|
# | learning rate | `learning_rate` | $\alpha$, `lr`; a *hyperparameter*, since you choose it and descent does not |
# | curvature | `forecast(...).curvatures` | second derivative; eigenvalues $\lambda$ of the Hessian |
# | stability limit | `stability_limit(...)` | $2 / \lambda_{\max}$, or $2 / L$ |
# | zigzag | | oscillation |
# | a narrow valley | | an ill-conditioned problem, a ravine |
#
# You now know enough to read the textbook's program.
#
# Next: [5. Height and weight](05_height_and_weight.ipynb)
