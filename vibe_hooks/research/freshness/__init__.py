"""Whether a result still follows from the data and the code that are there now."""
