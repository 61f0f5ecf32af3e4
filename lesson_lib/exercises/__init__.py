"""Check a learner's function and name its mistake."""
