"""The panels that scenes are made of. Each has a still part and a moving part."""
