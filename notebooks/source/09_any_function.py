# %% [markdown]
# # 9. Any function
#
# **When are local minima real?** About 30 minutes.
#
# Descent never needed a line, or data. It needs only a function that turns parameters into one
# number to be made small: an *objective*. It gets its parameters in an array, `p`. This one has a
# single parameter, `p[0]`.

# %%
import numpy as np

from lesson_lib import Objective, check, datasets, descend, explore, landscapes, scenes


def my_function(p):
    return (p[0] ** 2 - 1) ** 2 + 0.3 * p[0]


curve = Objective(my_function, start=[1.6], bounds=[(-2, 2)])  # bounds: the part to draw
explore(curve, learning_rate=0.02, max_steps=200, controls=["learning_rate", "step", "start"])

# %% [markdown]
# ## Two valleys
#
# The run has settled at 0.96. Every small move from there goes uphill, yet the valley on the left
# is deeper. Here at last is a real *local minimum*: the lowest place nearby. The lowest place of
# all is the *global minimum*.
#
# **Before you touch anything:** name two changes that might get the run into the deeper valley.
# Then try them, with the **Learning rate** slider and the ring on the black square.
#
# <details><summary>What you should see</summary>
#
# Any start to the left of the hilltop ends in the deeper valley, at −1.04. From the first start,
# a rate of 0.15 gets there too, because its first step happens to jump the hill. That is luck: at
# 0.3 the run bounces about without settling, and at 0.4 it blows up.
#
# </details>
#
# **Question.** The textbook of lesson 5 blamed a local minimum for its 71.5 kg. Could it have been
# right, with some other five people?
#
# <details><summary>No, not with any data</summary>
#
# Right. As lesson 6 showed, the squared error of a line is always *convex*: it never bends
# downward. The function above does, at the hilltop, and without a hill there cannot be two valleys.
#
# </details>
#
# <details><summary>Yes, if the people fell into two groups</summary>
#
# No. Two clumps in the data do not make two valleys in the error. Each row adds a squared residual
# that curves only upward, and a sum of those curves only upward too.
#
# </details>
#
# <details><summary>Yes, with a bad enough start</summary>
#
# No. On a bowl, a bad start costs steps but leads to the same bottom. The start chooses the valley
# only when there is more than one.
#
# </details>
#
# ## Where did the gradient come from?
#
# We never gave one. `Objective` finds it by nudging, as you did in lesson 2: move a parameter a
# tiny way, and divide the change in the function by the size of the move. Nudging to both sides is
# more accurate than nudging to one. The two points are then two nudges apart.

# %%
size = 0.00001
rise = my_function([1.6 + size]) - my_function([1.6 - size])
round(rise / (2 * size), 3)

# %% [markdown]
# The derivative at the start is positive, so the first step went left. With several parameters,
# nudge each in turn while the others hold still. The result is a *numerical gradient*.
#
# ### Exercise: a gradient for any function
#
# Choose the size of the nudge inside your function. The one above, 0.00001, will do.


# %%
def numerical_gradient(function, point):
    """Return an array with the function's derivative by each parameter. point is an array."""
    ### BEGIN SOLUTION
    derivatives = []
    for place in range(len(point)):
        nudge = np.zeros(len(point))
        nudge[place] = 0.00001
        derivatives.append((function(point + nudge) - function(point - nudge)) / 0.00002)
    return np.array(derivatives)
    ### END SOLUTION


# %%
check("numerical_gradient", numerical_gradient)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Loop with `for place in range(len(point)):`. Each time, make a fresh array of zeros with
# `np.zeros(len(point))`, and set its entry at `place` to the size of the nudge. Add that array to
# `point` for one side, and take it away for the other. Append each derivative to a list, and
# return the list after the loop.
#
# </details>
#
# This costs two calls of the function for each parameter, at every step: fine for two parameters,
# hopeless for a billion. Large models get their derivatives from the rules of algebra, applied by
# a program. Nudging is how people check them, as you will in lesson 10.
#
# ## Which start ends where?
#
# Add a second parameter, as `+ p[1] ** 2`, and the curve becomes a surface with two hollows. The
# library keeps this and other ready-made objectives in `landscapes`. The starts that lead to one
# minimum are its *basin*, like the land that drains into one lake.
#
# **Before you press Reveal:** where is the border between the two basins? Drag the start on the
# map to test your guess.

# %%
explore(
    landscapes.two_valleys(2),
    learning_rate=0.02,
    max_steps=500,
    panels=["surface", "valleys"],
    controls=["step", "start"],
    hidden=True,
)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# The border runs along the ridge, just to the right of `p[0]` = 0. Nearly half of the map drains
# into the worse valley, B. A run that ends there has no way to know that A exists, which is why
# the verdict says only "a minimum". The simplest defence is to run from several starts and keep
# the lowest result.
#
# </details>
#
# ## Level ground that is no minimum
#
# Descent stops moving wherever the gradient is zero. A mountain pass is level too, though the
# ground rises to two sides of it and falls to the other two. Such a place is a *saddle*. This run
# has walked straight into one.
#
# **Before you drag the start a little way up:** where will the run go, and what will the curve of
# its value look like?

# %%
explore(landscapes.saddle(), learning_rate=0.05, max_steps=300, controls=["step", "start"])

# %% [markdown]
# <details><summary>What you should see</summary>
#
# It heads for the saddle, slows, and then slides off into the minimum at (0, 1). The closer to
# the middle line you start, the longer the value lingers near 1 before it falls again. To see a
# long wait, add `start=(1.5, 0.000001)` to the call.
#
# Only a start exactly on the middle line stays stuck. The danger of a saddle is the wait: the
# steps are tiny there, and a stopping rule may take that for the end.
#
# </details>
#
# ## A valley that bends
#
# *Rosenbrock's valley* is a standard test for optimizers. It has one minimum, at (1, 1), on the
# floor of a narrow, curved trench. Rescaling the parameters cannot straighten a bend.
#
# Plain descent and momentum get a rate of 0.001, and Adam gets 0.1. **Before you move the Learning
# rate slider:** can plain descent catch up at ten times its rate? (The slider stretches all three.)

# %%
from lesson_lib import Adam, Momentum

racers = {
    "Plain": {},
    "Momentum": {"optimizer": Momentum()},
    "Adam": {"optimizer": Adam(), "learning_rate": 0.1},
}
scenes.race(landscapes.rosenbrock(), racers, learning_rate=0.001, max_steps=2000)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# No. Set the rate to 0.01 and it blows up. The steep walls limit the rate, and the gentle floor
# then makes it crawl: after 2,000 steps at 0.001 it has only reached (0.72, 0.52). Momentum and
# Adam have both arrived. This is the kind of ground they were made for.
#
# </details>
#
# Now go back to the first cell and put a function of your own in `my_function`. Try
# `np.sin(5 * p[0]) + p[0] ** 2`, which has many valleys, or `abs(p[0])`, whose gradient does not
# shrink near the bottom.
#
# ## The same loop tells penguins apart
#
# Here is an objective with a use. Given only the length of a penguin's flipper, is it an Adélie or
# a Gentoo? We have 274 birds measured at Palmer Station, Antarctica (by Kristen Gorman and the
# Palmer Station LTER). The target is 0 for an Adélie and 1 for a Gentoo.

# %%
adelie, gentoo = datasets.penguins("Adelie").x, datasets.penguins("Gentoo").x
flipper = np.concatenate([adelie, gentoo])  # one list after the other
is_gentoo = np.concatenate([np.zeros(len(adelie)), np.ones(len(gentoo))])
scaled = (flipper - flipper.mean()) / flipper.std()

# %% [markdown]
# We want the *chance* that a bird is a Gentoo, which must lie between 0 and 1. A line runs off to
# any height, so we call its result a *score*, and squeeze that with the *sigmoid* function:
#
# $$\text{score} = \text{intercept} + \text{slope} \times x \qquad\qquad \text{chance} = \frac{1}{1 + e^{-\text{score}}}$$
#
# Here $e$ is the number 2.718…, and `np.exp(3)` is $e^3$. A score of 0 gives a chance of one half.
# A large score gives nearly 1, and a very negative one nearly 0.
#
# ### Exercise: the sigmoid


# %%
def sigmoid(score):
    """Return the chance, between 0 and 1, for each number in the array score."""
    ### BEGIN SOLUTION
    return 1 / (1 + np.exp(-score))
    ### END SOLUTION


# %%
check("sigmoid", sigmoid)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `np.exp` works on a whole array at once. Mind the minus sign, and put brackets around all that is
# under the line.
#
# </details>
#
# We also need an error. For each bird, take the chance that the model gave to its true species,
# and charge minus the logarithm of that. All you need to know of the logarithm is the price list:
# a chance of 1 costs 0, a chance of 0.5 costs 0.69, and a chance of 0.01 costs 4.6. Being sure and
# wrong is dear. The mean charge is the *log loss*.


# %%
def chance_of_gentoo(p, x):
    odds = np.exp(p[0] + p[1] * x)
    return odds / (1 + odds)  # the sigmoid, written another way


def log_loss(p):
    chance = chance_of_gentoo(p, scaled)
    chance_of_truth = np.where(is_gentoo == 1, chance, 1 - chance)  # an "if" for each bird
    return np.mean(-np.log(chance_of_truth))


# The gradients here are small, so the rate can be large.
run = descend(Objective(log_loss), start=(0, 0), learning_rate=20, max_steps=1000)
run.final.round(2)

# %% [markdown]
# Those are the score's intercept and slope. They come from the same `descend` that fitted our
# lines, and it was told nothing about penguins. Here is the curve that they give.

# %% alt="Adélies lie at 0 with short flippers and Gentoos at 1 with long ones. An S-shaped curve rises from 0 to 1 between them, near 205 mm."
import matplotlib.pyplot as plt

from lesson_lib.views.style import INK, ORANGE

lengths = np.linspace(170, 232, 200)
chances = chance_of_gentoo(run.final, (lengths - flipper.mean()) / flipper.std())
plt.figure(figsize=(6, 3))
plt.plot(flipper, is_gentoo, "o", color=INK, alpha=0.15)
plt.plot(lengths, chances, color=ORANGE)
plt.xlabel("flipper length (mm)")
plt.ylabel("chance of Gentoo")
plt.show()

# %% [markdown]
# The curve passes one half near 205 mm. Call every bird above that a Gentoo, and you are right
# about 271 of the 274. (These are the training rows. A fair test would hold some out.)
#
# This model is *logistic regression*, and its log loss is convex: one valley again. Feed the
# outputs of several such models into another, and you have a small *neural network*. Its error is
# not convex. It has local minima and saddles, and it is trained by this same loop.
#
# ## Take it with you
#
# A run on any function keeps its history, as in lesson 8. The first error, 0.693, is the price of
# giving every bird a chance of one half.

# %%
import pandas as pd

print(pd.DataFrame(run.history()).head(3).round(3))

# %% [markdown]
# To save a picture, use the buttons under it, or copy these lines into a cell:
#
# ```python
# picture = explore(landscapes.saddle(), start=(1.5, 0.01), learning_rate=0.05, max_steps=100)
# picture.save("saddle.gif")  # the whole run; .png or .svg for a still
# ```
#
# ## Recap
#
# - Descent works on any function whose gradient you can find, if only by nudging.
# - It finds level ground near its path. That may be a local minimum or a saddle.
# - On a convex function, such as the squared error of a line, any minimum is the global one.
# - Change the model and the error, and the same loop learns something new.
#
# | Here | As others write it |
# |---|---|
# | objective | loss, cost, $J(\theta)$ |
# | nudging to both sides | central differences |
# | derivatives from a program | automatic differentiation, backpropagation |
# | level ground | a stationary or critical point |
# | score, chance, log loss | logit, probability, cross-entropy |
#
# Next: [10. Find the bug](10_find_the_bug.ipynb)
