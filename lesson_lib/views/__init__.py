"""Pictures. Python draws every frame; the browser only shows them."""
