"""Joins the research files of two branches, which both have added claims under the same ids."""
