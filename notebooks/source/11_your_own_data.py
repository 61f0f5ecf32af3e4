# %% [markdown]
# # 11. Your own data
#
# **Does it work on mine?** About 25 minutes, with a table of your own or without.
#
# This cell reads a table and fits a line to it. It opens on penguins measured at Palmer Station,
# Antarctica (by Kristen Gorman and the Palmer Station LTER). Practise on them first.

# %%
import numpy as np

from lesson_lib import check, datasets, fit, read_table, scenes

scenes.your_data()

# %% [markdown]
# Read it from the top.
#
# 1. **What was read.** Real tables have gaps. Two of these penguins were never measured, so their
#    lines in the file are named and left out. Always check the number of rows: here, 342.
# 2. **The line.** Each extra millimetre of flipper goes with about 50 g more penguin.
# 3. **The descent**, with x scaled. Press Play to watch it.
# 4. **The finished line and its residuals.** Look for a bend, a band that widens, or a point far
#    from the rest.
# 5. **Predictions.** Type `200` in **Predict at** and press Enter.
#
# **Before you change the features:** will the depth of the bill predict mass better than the
# flipper does? Will its slope be positive? Click `bill_depth_mm` under **Features (x)**.
#
# <details><summary>What you should see</summary>
#
# It predicts far worse, and the slope is negative: deeper bills, lighter penguins. Now look at the
# dots, which form two clouds. The upper left one is the Gentoos, a heavy species with shallow
# bills. *Within* each cloud, deeper bills go with heavier birds. The run converged and the
# arithmetic is right, and the line still misleads. Only the picture tells you.
#
# </details>
#
# ## Bring a table
#
# Press **Upload**, or type a file's path and press Enter. For a very large file, use the path: put
# the file in the same folder as this notebook, and type its name. A CSV file, another text table
# or an Excel `.xlsx` workbook will do. It needs a row for each thing measured, and at least two
# columns of numbers. Put `?` where you want the target predicted:
#
# ```text
# hours of sun,ice creams sold
# 2,41
# 5,77
# 9,130
# 7,?
# ```
#
# If you have no table at hand, paste those lines into a new text file (File, New, Text File), save
# it, and type its name. Check that the target is the column you meant. **Save predictions** writes
# a copy of the table with the gaps filled in, and never replaces a file.
#
# ## The same in code
#
# The menus are convenient, but code is a record that you can run again. For your own file, put its
# name in quotes in place of `datasets.penguins_file()`, and change the columns.

# %%
table = read_table(datasets.penguins_file(), x="flipper_length_mm", y="body_mass_g")
line = fit(table)
line

# %% [markdown]
# Three questions decide whether a line is of use. The verdict answers the first: did the descent
# arrive? The other two are for you.
#
# ## How far off is a prediction?
#
# The error that we descend is in squared units, and nobody has a feel for square grams. Square the
# residuals, take their mean, and then take the square root, and you are back in grams. That is the
# typical residual of lesson 1: here 393 g, on birds of about 4,200 g. Give it with every prediction.
#
# ### Exercise: the typical residual


# %%
def typical_residual(y, predictions):
    """Return the typical residual: one number, in the units of y."""
    ### BEGIN SOLUTION
    return np.sqrt(np.mean((y - predictions) ** 2))
    ### END SOLUTION


# %%
check("typical_residual", typical_residual)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Four things in order: subtract, square, `np.mean`, `np.sqrt`. There is no half in this one.
#
# </details>
#
# Once it passes, `typical_residual(table.y, line.predict(table.x))` should give the 393 above. With
# few rows or many features, measure it on held-out rows, as in lesson 7.
#
# ## Is the question inside the data?
#
# A line answers whatever it is asked. Here are its masses for flippers of 200 mm and of 100 mm.

# %%
line.predict([200, 100]).round()

# %% [markdown]
# **Question.** The second penguin weighs less than nothing. What went wrong?
#
# <details><summary>The descent stopped early, like the textbook's</summary>
#
# No. The verdict says converged. This is the best line there is for these birds.
#
# </details>
#
# <details><summary>No bird in the table is that small</summary>
#
# Right. The flippers run from 172 to 231 mm. A line can be a good summary over that range and
# nonsense beyond it. The intercept, −5,781 g, is the same nonsense at 0 mm.
#
# </details>
#
# <details><summary>The table has too few rows</summary>
#
# No. A million more birds of the same sizes would give much the same line, and would still say
# nothing about a flipper of 100 mm.
#
# </details>
#
# A negative mass is easy to spot. Most predictions from outside the data look reasonable, so let
# the program watch for them.
#
# ### Exercise: outside the data


# %%
def outside(x, new_x):
    """Return True or False for each value in new_x: is it below all of x, or above all of x?"""
    ### BEGIN SOLUTION
    return (new_x < x.min()) | (new_x > x.max())
    ### END SOLUTION


# %%
check("outside", outside)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `x.min()` and `x.max()` are the ends of the data, and the ends themselves count as inside. Loop
# over `new_x` and build a list. Or compare the whole array at once: between arrays, "or" is written
# `|`, with brackets around each comparison.
#
# </details>
#
# One more caution: a slope says what goes with what, and not what causes what. Stretching a
# penguin's flipper would not add 50 g a millimetre.
#
# ## The same fit elsewhere
#
# In a terminal, this prints the line and fills in the `?` rows:
#
# ```text
# lessons fit measurements.csv
# ```
#
# At work you are likely to meet the scikit-learn library. This course does not need it, so
# this code is for reading. You know what each line of it does.
#
# ```python
# from sklearn.linear_model import LinearRegression, SGDRegressor
# from sklearn.pipeline import make_pipeline
# from sklearn.preprocessing import StandardScaler
#
# X = table.columns  # always a table, even for one feature
#
# exact = LinearRegression().fit(X, table.y)  # least squares, with no descent
# print(exact.intercept_, exact.coef_)
#
# # Standardize, then descend on batches of one row, with a decaying rate.
# descent = make_pipeline(StandardScaler(), SGDRegressor(penalty=None)).fit(X, table.y)
# print(descent.predict([[200]]))
# ```
#
# For a line, the exact method is the one to use. Descent earns its place where no formula gives the
# answer, which is nearly everywhere else. We learned it on a line because there we could always
# check it against the truth.
#
# ## Recap
#
# - Check what was read: the columns, the number of rows, and what was left out.
# - Look at the data and the residuals. A converged run can still give a misleading line.
# - Give a prediction with its typical residual, and say when it lies outside the data.
#
# | Here | As others write it |
# |---|---|
# | typical residual | root mean squared error, RMSE |
# | predicting outside the data | extrapolation |
# | a trend that reverses within groups | Simpson's paradox |
# | intercept, slopes | `intercept_`, `coef_` |
#
# That is the whole method: a model, an error, its gradient, and a step of the right size, repeated.
# The [playground](playground.ipynb) has every control in one place, for questions of your own.
