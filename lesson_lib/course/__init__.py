"""Turn the lesson sources into notebooks, a handout and a site."""
