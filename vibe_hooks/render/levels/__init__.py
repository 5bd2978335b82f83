"""Advice, calibration and validation as text."""
