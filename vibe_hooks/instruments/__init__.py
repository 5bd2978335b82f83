"""The instruments of study: validation, surveys, DORA and retrospectives."""
