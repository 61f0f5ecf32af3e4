"""The mathematics: objectives, the loop, and what can be said about a run."""
