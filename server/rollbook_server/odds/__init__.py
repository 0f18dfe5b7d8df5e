"""The odds of rolls and fights. Most modules here load NumPy, so import them only when asked."""
