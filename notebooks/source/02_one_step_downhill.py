# %% [markdown]
# # 2. One step downhill
#
# **Which way is down?** About 30 minutes, with a place to pause halfway.
#
# You improved a line by looking at it. A program cannot look, so it needs a calculation that says
# which way to move. To keep the sums small we use three points, (1, 4), (2, 3) and (3, 8). For now
# the intercept is held at 1, and only the slope can change.
#
# The second picture plots the error for every slope. **Before you move the Slope slider:** how will
# the straight blue line lean when the error is least? And when the slope is too steep?

# %%
from lesson_lib import check, datasets, scenes

points = datasets.three_points()
scenes.parabola(points, intercept=1, slope=0.5)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# The error is least at a slope of 2, and there the blue line is level. Before that it runs down to
# the right, and after that it runs up.
#
# </details>

# %% [markdown]
# ## The steepness of the error
#
# Each line in the first picture is a single point in the second, and together those points make a
# U-shaped curve, a *parabola*.
#
# The blue dash-dotted line is the *tangent*: the straight line that touches the curve at your point
# and leans just as the curve does there. Its steepness is called the *derivative*. It answers one
# question: if I raise the slope a little, how fast does the error change?
#
# - A **negative** derivative means that the error falls to the right. Raise the slope.
# - A **positive** derivative means that the error rises to the right. Lower the slope.
# - At the bottom, the *minimum*, the tangent is level and the derivative is **zero**.
#
# Move the slider again and watch the derivative, under the picture. The nearer you are to the
# bottom, the nearer it is to zero.
#
# Many books call the derivative "the slope of the error". That gives one word two meanings, so we
# keep *slope* for the line through the data.
#
# ## Measure it by nudging
#
# You need no calculus to find a derivative. Nudge the slope, see how much the error changes, and
# divide by the size of the nudge:
#
# $$\text{derivative} \approx \frac{\text{error after the nudge} - \text{error before}}{\text{size of the nudge}}$$

# %%
x, y = points.x, points.y


def error_at(slope):
    residuals = y - (1 + slope * x)
    return (residuals**2).mean() / 2


print(f"at 0.5: {error_at(0.5):.4f}")
print(f"at 0.6: {error_at(0.6):.4f}")

# %% [markdown]
# A nudge of 0.1 changed the error by −0.677, so the derivative is about −6.77. It is only "about",
# because the curve bends a little during the nudge. Smaller nudges leave it less room to bend.

# %%
for size in [0.1, 0.01, 0.001, 0.0001]:
    change = error_at(0.5 + size) - error_at(0.5)
    print(f"nudge {size:<6}  derivative about {change / size:.4f}")

# %% [markdown]
# The answers close in on −7. That number is the derivative at a slope of 0.5, and it is the one
# that the picture showed.
#
# ### Exercise: nudge
#
# The same trick works for any function of one number. In Python a function can be handed to another
# function, so `nudge(error_at, 0.5, 0.001)` should come out close to −7.


# %%
def nudge(function, at, size):
    """Return the derivative of `function` at `at`, using a nudge of `size`."""
    ### BEGIN SOLUTION
    return (function(at + size) - function(at)) / size
    ### END SOLUTION


# %%
check("nudge", nudge)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `function(at)` is the value before the nudge. What is the value after it? Subtract first, in
# brackets, and then divide.
#
# </details>

# %% [markdown]
# ## Work it out by algebra
#
# Nudging is approximate, and a model with a million parameters would need a million nudges. School
# algebra gives the exact answer, once and for all.
#
# Take one point, at position $x$ and with residual $r$. Nudge the slope up by a small amount $h$.
# The prediction rises by $xh$, so the residual becomes $r - xh$. Multiply out half its square:
#
# $$\tfrac{1}{2}(r - xh)^2 = \tfrac{1}{2}r^2 - rxh + \tfrac{1}{2}x^2h^2$$
#
# The first term, $\tfrac{1}{2}r^2$, is what we had before the nudge, so the other two are the
# change. Divide the change by $h$, as we did above:
#
# $$\frac{\text{change}}{h} = -rx + \tfrac{1}{2}x^2h$$
#
# As $h$ shrinks, the last term fades away and leaves $-rx$. (Without the half in the error it would
# be $-2rx$. That is all the half is for.) The error is a mean over the points, so its derivative is
# a mean too:
#
# $$\text{derivative by the slope} = -\,\text{mean}(\text{residual} \times x)$$
#
# "By the slope" names the parameter that was nudged. Try the formula on our line, $1 + 0.5x$:
#
# | $x$ | $y$ | Prediction | Residual | Residual × $x$ |
# |---|---|---|---|---|
# | 1 | 4 | 1.5 | 2.5 | 2.5 |
# | 2 | 3 | 2 | 1 | 2 |
# | 3 | 8 | 2.5 | 5.5 | 16.5 |
#
# The last column adds up to 21, so its mean is 7 and the derivative is −7, just as nudging found.
#
# ## Take a step
#
# Downhill is against the derivative's sign, so we subtract the derivative from the slope.
# Subtracting the whole of −7 would fling the slope to 7.5, far up the other side. To keep the move
# short, we first multiply the derivative by a small number of our choosing, the *learning rate*:
#
# $$\text{new slope} = \text{slope} - \text{learning rate} \times \text{derivative}$$
#
# That is one *step*. Repeating it is *gradient descent*.
#
# **Question.** The slope is 0.5, the derivative is −7 and the learning rate is 0.1. Work the step
# by hand. What is the new slope?
#
# <details><summary>−0.2</summary>
#
# No: that is 0.5 − 0.7. The derivative is itself negative, and subtracting a negative number adds.
# Your step went uphill, which is one of the commonest slips in real programs too.
#
# </details>
#
# <details><summary>1.2</summary>
#
# Right: 0.5 − 0.1 × (−7) = 1.2. The error falls from 6.25 to 2.49.
#
# </details>
#
# <details><summary>0.7</summary>
#
# No: that is the size of the move. Add it to the slope that you began with.
#
# </details>

# %% [markdown]
# ### Exercise: next value


# %%
def next_value(value, derivative, learning_rate):
    """Return a parameter's value after one step downhill."""
    ### BEGIN SOLUTION
    return value - learning_rate * derivative
    ### END SOLUTION


# %%
check("next_value", next_value)

# %% [markdown]
# <details><summary>Hint</summary>
#
# It is the formula for the new slope, with `value` in place of the slope. You need no `if`: the
# derivative's own sign picks the direction.
#
# </details>

# %% [markdown]
# The next picture shows the step that you worked by hand.
#
# **Before you press Next:** the learning rate stays at 0.1. Will the second step be longer than the
# first, shorter, or the same? Press **Next** a few times, and leave the learning rate alone for
# now.

# %%
scenes.parabola(points, intercept=1, slope=0.5, learning_rate=0.1)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# Shorter. The slope goes 0.5, 1.2, 1.573, 1.772, and on towards 2. Each step is the rate times the
# derivative, and the derivative shrinks as the curve flattens. Descent slows down of its own
# accord.
#
# </details>

# %% [markdown]
# ---
#
# **This is a good place to pause.** You have seen the whole idea. What follows is the same thing,
# with two parameters in place of one. If you come back later, run the cells above first.
#
# ---
#
# ## Both parameters at once
#
# Now let the intercept move too. Every pair (intercept, slope) is a line, and every line has an
# error. Think of the pair as a place on a map and of the error as the height of the ground there.
# The parabola becomes a bowl, shown in the first picture below. It is a stretched bowl, with steep
# sides and a long, low *valley* between them.
#
# The second picture is that bowl from above. As on a walker's map, each grey loop, or *contour*,
# joins places of equal height, which here means equal error. The third picture is the line that
# your place stands for.
#
# **Before you drag the ring on the contours:** can two different lines have the same error? And
# does the blue arrow, which points straight downhill, always point at the minimum, the green star?

# %%
scenes.bowl(points, start=(1, 0.5))

# %% [markdown]
# <details><summary>What you should see</summary>
#
# Follow one contour round, and the line changes while its error stays the same.
#
# The arrow seldom points at the star. It crosses the contours squarely, which is the steepest way
# down from where you stand. It knows nothing about the ground further off. That is why descent
# takes many steps, and works out the direction afresh at each.
#
# </details>

# %% [markdown]
# ## The gradient
#
# With two parameters there are two derivatives. For each, we nudge one parameter and hold the other
# still. We have the one by the slope already. Nudging the intercept by $h$ raises every prediction
# by $h$ instead of $xh$, so the algebra is the same with 1 in place of $x$:
#
# $$\text{derivative by the intercept} = -\,\text{mean}(\text{residual})$$
#
# $$\text{derivative by the slope} = -\,\text{mean}(\text{residual} \times x)$$
#
# The pair of them is the *gradient*. It points straight uphill, so descent goes the opposite way.
#
# The formulas make sense in words. If most dots lie above the line, the mean residual is positive,
# the first derivative is negative, and the step raises the line. The second formula gives more say
# to dots with a large $x$, because a change of slope moves the line most out there.
#
# At (1, 0.5) the residuals in our table were 2.5, 1 and 5.5, whose mean is 3. So the gradient is
# (−3, −7). A step moves both parameters, each by its own derivative, and both derivatives are
# worked out before either parameter moves:
#
# | Parameter | Now | Derivative | After a step at rate 0.1 |
# |---|---|---|---|
# | intercept | 1 | −3 | 1 − 0.1 × (−3) = 1.3 |
# | slope | 0.5 | −7 | 0.5 − 0.1 × (−7) = 1.2 |
#
# Type 1.3 and 1.2 into the boxes beside the sliders above, and you will see the error fall from
# 6.25 to 2.06.
#
# ### Exercise: gradient


# %%
def gradient(x, y, intercept, slope):
    """Return a pair: the error's derivative by the intercept, then by the slope."""
    ### BEGIN SOLUTION
    residuals = y - (intercept + slope * x)
    return -residuals.mean(), -(residuals * x).mean()
    ### END SOLUTION


# %%
check("gradient", gradient)

# %% [markdown]
# <details><summary>Hint</summary>
#
# This notebook does not know your functions from lesson 1, so write out the array of residuals:
# `y` minus the predictions. Multiplying two arrays multiplies them row by row, so `residuals * x`
# is the last column of the table that we made for the slope.
#
# </details>
#
# <details><summary>Another hint</summary>
#
# `(a * b).mean()` is the mean of a product, and `return first, second` returns a pair. Both
# derivatives begin with a minus sign.
#
# </details>

# %% [markdown]
# ## Recap
#
# - A derivative says how fast the error changes when one parameter is nudged.
# - The gradient is the list of derivatives, one for each parameter. It points uphill.
# - A step subtracts the learning rate times the derivative from each parameter.
#
# | Here | In Python | As others write it |
# |---|---|---|
# | derivative by the slope | `gradient(...)[1]` | partial derivative, $\partial J / \partial w$ |
# | gradient | `gradient(...)` | $\nabla J$ ("grad J") |
# | nudging | `nudge(...)` | finite differences |
# | learning rate | `learning_rate` | step size, $\alpha$ ("alpha"), $\eta$ ("eta") |
# | step | `next_value(...)` | update, iteration, $\theta \leftarrow \theta - \alpha \nabla J$ |
#
# Many books subtract the other way, predicted minus actual. Their derivatives then have no minus
# sign in front, and come to the same numbers.
#
# Next: [3. Synthetic data](03_synthetic_data.ipynb)
