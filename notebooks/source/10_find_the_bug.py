# %% [markdown]
# # 10. Find the bug
#
# **What is wrong with this run?** About 30 minutes.
#
# A broken descent seldom stops with an error message. It runs, and gives you numbers. Here are
# seven such programs, all on the data of lesson 3. First, to compare them with, a healthy run.

# %% alt="A healthy error curve. It falls steeply, then more gently, and flattens on the dashed line of the least error."
import matplotlib.pyplot as plt
import numpy as np

from lesson_lib import Dataset, SquaredError, check, datasets, descend, explore
from lesson_lib.views.style import BEST, RUN

data = datasets.synthetic()
x, y, error = data.x, data.y, SquaredError(data)


def show(history):
    """Plot the true error of each (intercept, slope) in a history, and print the last pair."""
    intercept, slope = history[-1]
    print(f"Last intercept and slope: {intercept:.3g}, {slope:.3g}")
    plt.figure(figsize=(5, 2.2))
    plt.semilogy(error.value(np.array(history)), label="this run", **RUN)
    plt.axhline(error.least, label="least error", **BEST)
    plt.gca().set(xlabel="step", ylabel="error (log scale)")
    plt.legend()
    plt.show()


show(descend(error, start=(0, 0), learning_rate=0.1, max_steps=200).parameters)

# %% [markdown]
# The error falls at every step and flattens out at the least error. The line is close to the best
# one, (4.56, 2.97).
#
# For each program below, **look at the picture before you study the code**, and say what is odd
# about it. The symptom tells you where to look.
#
# ## Program 1: it climbs


# %% alt="The error rises from the first step, in a straight line on the log scale."
def step_1(x, y, intercept, slope, learning_rate):
    residuals = y - (intercept + slope * x)
    new_intercept = intercept - learning_rate * np.mean(residuals)
    new_slope = slope - learning_rate * np.mean(residuals * x)
    return new_intercept, new_slope


def repeat(step, learning_rate, steps):
    """Start at (0, 0), call step again and again, and return the history. This part is right."""
    history = [(0.0, 0.0)]
    for _ in range(steps):
        intercept, slope = history[-1]
        history.append(step(x, y, intercept, slope, learning_rate))
    return history


show(repeat(step_1, learning_rate=0.1, steps=20))

# %% [markdown]
# A rising error suggests too large a rate. Test that first: change the rate to 0.001 and run the
# cell again. The error climbs more slowly, but it still climbs. A small enough step downhill always
# lowers the error, so these steps are not downhill.
#
# ### Exercise: mend program 1
#
# Copy the body of `step_1` here, and mend it.


# %%
def mended_step(x, y, intercept, slope, learning_rate):
    """Return the (intercept, slope) after one step downhill."""
    ### BEGIN SOLUTION
    residuals = y - (intercept + slope * x)
    by_intercept, by_slope = -np.mean(residuals), -np.mean(residuals * x)
    return intercept - learning_rate * by_intercept, slope - learning_rate * by_slope
    ### END SOLUTION


# %%
check("step", mended_step)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Suppose the line is too low, so that every residual is positive. Which way should the intercept
# move? Which way does `step_1` move it?
#
# </details>
#
# ## Program 2: it climbs, but not always


# %% alt="The error rises from the first step, far faster than in program 1."
def gradient_2(x, y, intercept, slope):
    by_intercept, by_slope = 0, 0
    for i in range(len(x)):
        residual = y[i] - (intercept + slope * x[i])
        by_intercept -= residual
        by_slope -= residual * x[i]
    return by_intercept, by_slope


def step_2(x, y, intercept, slope, learning_rate):
    by_intercept, by_slope = gradient_2(x, y, intercept, slope)
    return intercept - learning_rate * by_intercept, slope - learning_rate * by_slope


show(repeat(step_2, learning_rate=0.1, steps=20))

# %% [markdown]
# The same symptom, only worse: `e+26` means 26 more digits. So try the same test, a rate of 0.001.
# This time the error falls, so the direction is right. But lesson 4 showed that these data are safe
# at any rate under 0.968, and 0.1 blew up. The steps must be much longer than they should be.
#
# Here `gradient_2` takes the steps, beside a dotted correct run at the same rate. **Before you move
# the Learning rate slider:** at about which rate will the orange run begin to blow up?

# %%
explore(
    data,
    start=(0, 0),
    learning_rate=0.001,
    max_steps=20,
    gradient=gradient_2,
    controls=["learning_rate"],
    rates=(0.0003, 0.3),
)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# At about 0.01, where the dotted run has hardly left the start. The orange run always sets off in
# the right direction, and always goes far too far for its rate.
#
# </details>
#
# ### Exercise: mend program 2
#
# Copy the body of `gradient_2` here, and mend it.


# %%
def mended_gradient(x, y, intercept, slope):
    """Return the derivatives of half the mean squared residual: (by intercept, by slope)."""
    ### BEGIN SOLUTION
    by_intercept, by_slope = 0, 0
    for i in range(len(x)):
        residual = y[i] - (intercept + slope * x[i])
        by_intercept -= residual
        by_slope -= residual * x[i]
    return by_intercept / len(x), by_slope / len(x)
    ### END SOLUTION


# %%
check("gradient", mended_gradient)

# %% [markdown]
# <details><summary>Hint</summary>
#
# At 0.001 this program takes exactly the steps that the healthy one takes at 0.1. That is a
# factor of 100. What else in these data is 100? Your mend should work for other data too.
#
# </details>
#
# ## Program 3: perfect from the start
#
# The next three programs take their gradient from the library, where you may trust it. It is an
# array: the derivative by the intercept, then by the slope.


# %% alt="The error is a level line, on the least error from step 0."
def descent_3(x, y, start, learning_rate, steps):
    gradient = SquaredError(Dataset(x, y)).gradient
    parameters = start.copy()
    history = [parameters]
    for _ in range(steps):
        parameters -= learning_rate * gradient(parameters)
        history.append(parameters)
    return history


show(descent_3(x, y, np.array([0.0, 0.0]), learning_rate=0.1, steps=200))

# %% [markdown]
# The answer is as good as the healthy run's. But the history claims that the run was already there
# at step 0, and we know that it started at (0, 0). The descent is sound, and the record is false.
#
# ### Exercise: mend program 3
#
# Copy the body of `descent_3` here, and mend it.


# %%
def mended_descent(x, y, start, learning_rate, steps):
    """Return the history: steps + 1 pairs of intercept and slope, with the start first."""
    ### BEGIN SOLUTION
    gradient = SquaredError(Dataset(x, y)).gradient
    history = [start]
    for _ in range(steps):
        history.append(history[-1] - learning_rate * gradient(history[-1]))
    return history
    ### END SOLUTION


# %%
check("descent", mended_descent)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `append` does not copy an array. It notes where the array is. On arrays, `a -= b` changes `a`
# where it stands, while `a = a - b` makes a new one. How many different arrays does `history` hold?
#
# </details>
#
# ## Program 4: down, and up again

# %% alt="The error falls for five steps and then rises smoothly, far past where it began."
parameters = np.array([0.0, 0.0])
gradient = error.gradient(parameters)
history_4 = [parameters]
for _ in range(30):
    parameters = parameters - 0.1 * gradient
    history_4.append(parameters)

show(history_4)

# %% [markdown]
# **Question.** What is wrong? Choose, and then mend the cell to see whether you were right.
#
# <details><summary>The rate is too large</summary>
#
# No. Try 0.03: the error turns upward later, but it still turns. Too large a rate makes the
# parameters swing to and fro. Print `history_4`, and you will see these march one way.
#
# </details>
#
# <details><summary>It has overfitted</summary>
#
# No. Overfitting shows on held-out rows. This is the error on the training rows, the very thing
# that descent should be lowering.
#
# </details>
#
# <details><summary>It never looks at the ground again</summary>
#
# Right. The gradient is worked out once, before the loop. The run sets off downhill, crosses the
# valley and walks up the other side. Move the line `gradient = ...` inside the loop.
#
# </details>
#
# ## Program 5: it stalls

# %% alt="The error falls for two steps and then stays exactly level, well above the least error."
parameters = np.array([0, 0])
history_5 = [parameters.copy()]
for _ in range(30):
    gradient = error.gradient(parameters)
    parameters[0] = parameters[0] - 0.2 * gradient[0]
    parameters[1] = parameters[1] - 0.2 * gradient[1]
    history_5.append(parameters.copy())

show(history_5)

# %% [markdown]
# **Question.** What is wrong? The printed parameters are a clue.
#
# <details><summary>The parameters cannot hold fractions</summary>
#
# Right. `np.array([0, 0])` is an array of whole numbers, and whatever is stored in it loses its
# fraction without a warning. Once a step upward is smaller than 1, it vanishes. Start from
# `np.array([0.0, 0.0])`.
#
# </details>
#
# <details><summary>It has found a local minimum</summary>
#
# No. The squared error of a line has none. Print `gradient`: it is far from zero, so the ground
# here is not level.
#
# </details>
#
# <details><summary>It is crawling along a flat valley, and x needs scaling</summary>
#
# No, though the curve would look much like this. In a crawl the parameters still change a little
# at each step. These do not change at all, and they are suspiciously round.
#
# </details>
#
# ## Program 6: it settles on a level line
#
# Many libraries hand you `y` as a column: a table with 100 rows of one number each.

# %% alt="The error falls, then rises again and levels off far above the least error."
y_column = y.reshape(100, 1)
intercept, slope = 0.0, 0.0
history_6 = [(intercept, slope)]
for _ in range(200):
    residuals = y_column - (intercept + slope * x)
    by_intercept, by_slope = -np.mean(residuals), -np.mean(residuals * x)
    intercept, slope = intercept - 0.3 * by_intercept, slope - 0.3 * by_slope
    history_6.append((intercept, slope))

show(history_6)

# %% [markdown]
# The slope has gone to nearly 0, as if x told us nothing about y.
#
# **Question.** Which would you print first?
#
# <details><summary>The learning rate</summary>
#
# That will not help. A rate decides whether a run settles and how soon, but on a bowl it cannot
# change where. This run has settled, in the wrong place.
#
# </details>
#
# <details><summary>The shape of the residuals</summary>
#
# Right. `residuals.shape` is (100, 100), and should be (100,). Given a column and a flat array,
# NumPy takes *every* prediction from *every* y. This is called *broadcasting*. With each y paired
# with each x, no trend is left, and the best line is level at the mean of y. Use
# `y_column.ravel()`, which makes it flat again.
#
# </details>
#
# <details><summary>The first few values of y</summary>
#
# They are the right numbers. The extra square brackets around each might give you the idea, though:
# the trouble is in how they are arranged.
#
# </details>
#
# ## Program 7: nothing seems wrong


# %% alt="The error falls smoothly and flattens, looking healthy, but a little above the least error."
def gradient_7(x, y, intercept, slope):
    residuals = y - (intercept + slope * x)
    by_intercept = -np.mean(residuals)
    by_slope = -np.mean(residuals)
    return by_intercept, by_slope


def step_7(x, y, intercept, slope, learning_rate):
    by_intercept, by_slope = gradient_7(x, y, intercept, slope)
    return intercept - learning_rate * by_intercept, slope - learning_rate * by_slope


show(repeat(step_7, learning_rate=0.1, steps=200))

# %% [markdown]
# This is the dangerous kind. In real training nobody knows the least error, so there is no dashed
# line. Without it, would you have doubted this curve?
#
# There is a test that needs no known answer. A gradient claims to say how fast the error changes,
# so nudge each parameter, as in lesson 9, and see whether it does. This is a *gradient check*.


# %%
def compare(gradient, intercept, slope, size=0.00001):
    point = np.array([intercept, slope])
    nudges = np.array([size, 0]), np.array([0, size])
    rises = [error.value(point + nudge) - error.value(point - nudge) for nudge in nudges]
    print("by nudging:", (np.array(rises) / (2 * size)).round(4))
    print("by formula:", np.array(gradient(x, y, intercept, slope)).round(4))


compare(gradient_7, intercept=1.3, slope=0.7)

# %% [markdown]
# **Question.** What does the comparison tell you?
#
# <details><summary>Nothing: nudging is only approximate</summary>
#
# No. With so small a nudge the two should agree to many digits, as the first pair does. A gap in
# the first or second digit is a bug.
#
# </details>
#
# <details><summary>The residuals are wrong</summary>
#
# No. Both derivatives are made from the same residuals, and the first is right.
#
# </details>
#
# <details><summary>The fault is in the line for the slope</summary>
#
# Right. The derivative by the intercept agrees, and the one by the slope does not. It lacks its
# factor x, and should be `-np.mean(residuals * x)`. Mend it, and run both cells again.
#
# </details>
#
# Check at an untidy point such as (1.3, 0.7). At zero, or at the minimum, a wrong formula can give
# the right number. Try `compare(gradient_2, 1.3, 0.7)` as well: a fixed ratio between the two rows
# points to a missing division.
#
# The course's `check` works in a similar way. It tries a function on a few inputs, and compares
# the results with those of known mistakes. Here is what it makes of program 2.

# %%
diagnosis = check("gradient", gradient_2)
diagnosis

# %% [markdown]
# ## Recap
#
# Outside this course there is no `check`. There is still the error curve, and the gradient check.
#
# | Symptom | Suspect | Test |
# |---|---|---|
# | Climbs at every rate | A turned sign | Try a tiny rate |
# | Climbs unless the rate is tiny | A sum for a mean, or unscaled features | Gradient check; look at the size of x |
# | Level from step 0, with a good answer | One array, recorded many times | Print the first entry |
# | Falls, then climbs steadily | A gradient that is never renewed | Print it at each step |
# | Stalls on round numbers | An array of whole numbers | Print `parameters.dtype` |
# | Settles with a slope near 0 | Broadcasting | Print `residuals.shape` |
# | Looks healthy | Anything | Gradient check; try data whose answer you know |
#
# | Here | As others write it |
# |---|---|
# | error curve | loss curve, or training curve |
# | one array under several names | aliasing |
# | gradient check | `gradcheck`, or a finite-difference test |
#
# Next: [11. Your own data](11_your_own_data.ipynb)
