"""Follows a failure through the changes that an agent makes to mend it."""
