# %% [markdown]
# # 8. Batches and momentum
#
# **What do large models do differently?** About 30 minutes.
#
# Every step so far has read every row. With a billion rows, that is a long wait for one step. This
# run, on the 100 rows of lesson 3, reads only 5 rows for each step.
# **Before you move the Batch size slider:** what will the path do with 1 row? With all 100?

# %%
import numpy as np

from lesson_lib import Adam, Momentum, SquaredError, check, datasets, descend, explore, scenes

data = datasets.synthetic()
view = {"start": (0, 4), "panels": ["path", "error"]}  # **view hands these to each picture
explore(data, learning_rate=0.5, batch_size=5, controls=["batch_size", "step"], **view)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# With all 100 rows the path is smooth and ends on the star. With fewer it staggers, but it still
# finds its way down the valley. Then it never comes to rest: the error keeps jumping about above
# the least error. With 1 row the jumps are largest. The verdict calls this *jittering*.
#
# </details>
#
# ## A gradient from a few rows
#
# The rows used for one step are a *batch*. The gradient is a mean over rows, and the mean of a few
# rows is a rough estimate of the mean of all, just as an opinion poll estimates an election.
# Here is the gradient at the start from all rows, and from three different batches. Each is a
# pair: by intercept, by slope. `error.batch(rows)` is the error of just those rows.

# %%
error = SquaredError(data)
print("all rows     ", error.gradient((0, 4)).round(1))
for first in [10, 20, 30]:
    rows = np.arange(first, first + 5)  # five row numbers
    print(f"rows {first} to {first + 4}", error.batch(rows).gradient((0, 4)).round(1))

# %% [markdown]
# None is exact, but each points roughly the right way, for a twentieth of the work.
#
# ### Exercise: the gradient of a batch


# %%
def batch_gradient(x, y, intercept, slope, rows):
    """Return the pair (by intercept, by slope), using only the rows with these numbers."""
    ### BEGIN SOLUTION
    residuals = y[rows] - (intercept + slope * x[rows])
    return -np.mean(residuals), -np.mean(residuals * x[rows])
    ### END SOLUTION


# %%
check("batch_gradient", batch_gradient)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `x[rows]` picks those rows out of `x`. Pick them out of `y` too, and work out the usual gradient
# from what is left: −mean(residual), and −mean(residual × x).
#
# </details>
#
# To give every row its turn, shuffle the rows and deal them out in batches. One pass through all
# the rows is an *epoch*. Then shuffle again.

# %%
random = np.random.RandomState(0)  # the 0 makes it the same shuffle each time
parameters = np.array([0.0, 4.0])
for _ in range(50):  # epochs
    order = random.permutation(data.rows)  # the row numbers, shuffled
    for first in range(0, data.rows, 5):
        rows = order[first : first + 5]
        parameters = parameters - 0.5 * error.batch(rows).gradient(parameters)

parameters.round(3)

# %% [markdown]
# Fifty epochs of 20 batches are the 1,000 steps of the picture above. The method is called
# *stochastic gradient descent*; stochastic means random. It ended near the best line,
# (4.558, 2.968), and not on it.
#
# **Question.** Why does it never come to rest?
#
# <details><summary>The learning rate is above the stability limit</summary>
#
# No. Above the limit the swings grow without end. These stay the same size, and at the same rate
# the run on all rows converges.
#
# </details>
#
# <details><summary>Each batch has a best line of its own</summary>
#
# Right. At the minimum the pulls of all 100 rows cancel, but those of 5 rows do not. Each batch
# drags the line towards itself, and the next drags it somewhere else.
#
# </details>
#
# <details><summary>It needs more steps</summary>
#
# No. The error curve has stopped falling long before the end. A million more steps would jump
# about in the same band.
#
# </details>
#
# ## A race on equal work
#
# Why put up with jitter? Because the fair measure of work is rows read, not steps taken. Here are
# the 4,928 adults of lesson 7, scaled. In one epoch, or *pass*, one racer takes a single exact step.
# The other takes 77 rough steps, in batches of 64.
#
# Move the **Pass** slider to 1 to see who is ahead, and then back to 10. **Before you move the
# Learning rate slider:** could a larger rate change the winner?

# %%
scenes.race(
    datasets.adults(),
    {"All rows": {}, "Batches": {"batch_size": 64}},
    scaling=True,
    learning_rate=0.1,
    max_steps=10,
    rates=(0.01, 1),
    controls=["step", "learning_rate"],
)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# The batches have all but arrived after one pass. At this rate the exact steps are still far away
# after ten.
#
# At a rate of 1 the exact steps catch up within a few passes, because this bowl is nearly
# round and allows huge steps. The errors of large models are nothing like round. Their steps must
# be small, and then many rough steps beat a few exact ones.
#
# </details>
#
# ## Let the rate decay
#
# Long steps cover ground, and short steps jitter less. We can have both: start with a large rate,
# and shrink it as the run goes on. One common rule is
#
# $$\text{rate} = \frac{\text{first rate}}{1 + \text{step} \,/\, \text{halfway}}$$
#
# where *halfway* is the step by which the rate has halved. In this picture it is step 20.
# **Before you tick Let the rate decay:** which part of the error curve will change most?

# %%
explore(data, learning_rate=0.5, batch_size=5, controls=["decay", "learning_rate"], **view)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# The end. The first steps are much as before, but the jitter dies away. The run finishes 0.0027
# from the best line, where it was 0.25 away. That is too little to see, though the verdict is
# strict and still calls it jittering.
#
# Leave the box ticked and lower the rate to 0.1. Now the steps shrink before the run has arrived,
# and it is stranded on the valley floor. Decay is one more setting that can be wrong.
#
# </details>
#
# ### Exercise: a decaying rate


# %%
def decay(first_rate, step, halfway):
    """Return the learning rate to use at this step."""
    ### BEGIN SOLUTION
    return first_rate / (1 + step / halfway)
    ### END SOLUTION


# %%
check("decay", decay)

# %% [markdown]
# <details><summary>Hint</summary>
#
# All that is under the long line of the fraction needs brackets. At step 0 you should get the
# first rate, and at step `halfway` half of it.
#
# </details>
#
# ## Momentum
#
# Go back to using all rows, and to the trouble with long valleys. Across the valley the gradient
# is large and keeps changing sign. Along it the gradient is small and always points the same way.
#
# *Momentum* makes use of that. It keeps a running total of the gradients, the *velocity*, in which
# older ones slowly fade. It then steps by the velocity in place of the gradient:
#
# $$\text{velocity} \leftarrow \text{carry} \times \text{velocity} + \text{gradient}$$
#
# $$\text{parameters} \leftarrow \text{parameters} - \text{rate} \times \text{velocity}$$
#
# The arrow means "becomes". The velocity starts at 0, and *carry* is the share of it that is kept,
# usually 0.9. See what that does to two kinds of gradient:
#
# | Gradients | Velocity after step 1 | 2 | 3 | 4 | In the long run |
# |---|---|---|---|---|---|
# | Along the valley: 1, 1, 1, 1, … | 1 | 1.9 | 2.71 | 3.44 | 10 |
# | Across it: 1, −1, 1, −1, … | 1 | −0.1 | 0.91 | −0.18 | ±0.53 |
#
# Gradients that agree add up, and gradients that disagree cancel. A rule like this, which turns
# gradients into moves, is an *optimizer*.
#
# Below is plain descent. **Before you set Optimizer to Momentum:** think of a heavy ball rolling
# into this valley. Will it turn the corner as neatly as the path does now?

# %%
explore(data, learning_rate=0.05, controls=["optimizer", "learning_rate", "step"], **view)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# It swings wide, overshoots and comes back, so its error sometimes rises. Yet it converges at step
# 145, where plain descent takes 849.
#
# Momentum has its own stability limit, 1 + carry times the plain one. The mark on the slider
# moves from 0.968 to 1.84.
#
# </details>
#
# ### Exercise: the new velocity


# %%
def momentum(velocity, gradient, carry):
    """Return the new velocity. velocity and gradient are arrays, with a number per parameter."""
    ### BEGIN SOLUTION
    return carry * velocity + gradient
    ### END SOLUTION


# %%
check("momentum", momentum)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Only the first of the two formulas is needed. Return a new array: `*=` or `+=` would change the
# one that you were given.
#
# </details>
#
# ## Adam
#
# One rate has to serve every parameter, though one may have gradients a thousand times the size of
# another's. *RMSProp* evens that out: it divides each parameter's gradient by the recent size of
# that same gradient. *Adam* does this and adds momentum:
#
# $$\text{move} = -\text{rate} \times \frac{\text{recent mean of the gradient}}{\text{recent size of the gradient}}$$
#
# While a gradient holds steady the fraction is near 1 or −1, so each parameter moves by about the
# rate itself, however steep the ground. That makes a workable rate easier to guess, and Adam is
# the usual first choice for training large models.
#
# The words under this race say who converges first at a rate of 0.05. **Before you move the
# Learning rate slider:** will the same racer win at 0.5? And at 1.5?

# %%
scenes.race(
    data,
    {"Plain": {}, "Momentum": {"optimizer": Momentum()}, "Adam": {"optimizer": Adam()}},
    start=(0, 4),
    learning_rate=0.05,
    max_steps=1000,
)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# | Steps to converge | Plain | Momentum | Adam |
# |---|---|---|---|
# | Rate 0.05 | 849 | 145 | 542 |
# | Rate 0.5 | 82 | 144 | 141 |
# | Rate 1.5 | diverges | 158 | 142 |
#
# Each wins once, and the quickest of all is plain descent with a well-chosen rate. What the other
# two offer here is that they forgive a badly chosen one. Be wary of any race run at a single rate.
#
# </details>
#
# ## Take it with you
#
# `descend` is the library's loop, and takes all of this lesson's settings. A run's `history()` has
# a column for each thing it recorded, which the pandas library shows as a table.

# %%
import pandas as pd

run = descend(error, start=(0, 4), learning_rate=0.05, optimizer=Momentum(0.9), batch_size=20)
history = pd.DataFrame(run.history())
print(history.head().round(3))

# %% [markdown]
# To keep the table or a picture, copy these lines into a cell. The files appear beside this
# notebook. The buttons under each picture save it too.
#
# ```python
# history.to_csv("history.csv", index=False, mode="x")  # "x": never replace a file
#
# picture = explore(data, learning_rate=0.05, optimizer=Momentum(), **view)
# picture.save("momentum.png")  # or .svg, or .gif for the whole run
# ```
#
# ## Recap
#
# - A batch gives a rough gradient cheaply. Compare runs by the rows they read.
# - Batches jitter around the minimum. A decaying rate or a larger batch calms them.
# - Momentum adds up gradients that agree. Adam also evens out their sizes.
# - The loop has not changed: find a gradient, make a move, repeat.
#
# | Here | As others write it |
# |---|---|
# | a batch | a mini-batch |
# | descent on all rows | batch, or full-batch, gradient descent |
# | descent on batches | SGD, or mini-batch gradient descent |
# | a decaying rate | a learning rate schedule |
# | carry | the momentum, $\beta$ or $\mu$ |
#
# Next: [9. Any function](09_any_function.ipynb)
